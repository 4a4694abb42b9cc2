//! Who has the screen: the game, a cutscene, the blend home, the viewfinder or an export.

mod blend_home;
mod cutscene;
mod dissolve;
mod filming;
mod last_view;
mod messages;
mod owner;
mod state;
#[cfg_attr(not(all(feature = "export", feature = "viewfinder")), allow(dead_code))]
mod tool;

pub use blend_home::BlendHome;
pub(crate) use cutscene::ShotChange;
pub(super) use cutscene::{
    change_shot, check, cut_home, cutscene, give_back_projection, has_zoomed_gameplay, leave,
    publish, show, take,
};
pub(super) use filming::CameraMemory;
pub use last_view::KeepLastView;
pub(super) use last_view::turn_player;
pub use messages::{
    MarkerReached, SequenceCut, SequenceFailed, SequenceFinished, SequenceStarted, SequenceWaiting,
};
#[cfg_attr(not(feature = "viewfinder"), allow(unused_imports))]
pub(crate) use owner::{ScreenOwner, set_viewfinder_open};
pub use state::{
    DirectorPhase, DirectorState, director_active, director_idle, director_ready,
    gameplay_camera_free,
};
#[cfg_attr(not(feature = "viewfinder"), allow(unused_imports))]
pub(crate) use tool::{Composed, PreviewBindings, Tool, ToolView};

use bevy::prelude::*;

use crate::{
    base::schedules::{self, Awake, CameraSystems, DirectorSchedule, FilmStep, TickStep},
    camera,
};

pub(super) fn plugin(app: &mut App) {
    app.register_type::<(DirectorState, KeepLastView)>()
        .init_resource::<DirectorState>()
        .init_resource::<ScreenOwner>()
        .init_resource::<BlendHome>()
        .add_message::<SequenceStarted>()
        .add_message::<SequenceFinished>()
        .add_message::<SequenceFailed>()
        .add_message::<SequenceWaiting>()
        .add_message::<SequenceCut>()
        .add_message::<MarkerReached>()
        .add_observer(messages::relay_marker)
        .add_observer(messages::relay_wait)
        .add_systems(
            DirectorSchedule::Tick,
            cutscene::blend_home
                .run_if(|owner: Res<ScreenOwner>| owner.blend_home().is_some())
                .in_set(TickStep::BlendHome),
        )
        .add_systems(
            DirectorSchedule::Film,
            cutscene::film
                .run_if(|owner: Res<ScreenOwner>| owner.is_takes())
                .in_set(FilmStep::Pose),
        )
        .add_systems(
            PostUpdate,
            schedules::run(DirectorSchedule::Film)
                .run_if(|awake: Res<Awake>, tended: camera::Tended| {
                    awake.is_awake() || !tended.is_empty()
                })
                .in_set(CameraSystems::Screen),
        );
}
