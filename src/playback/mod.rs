//! Takes. Each is an entity with one player and one lifecycle, and a cutscene is one that asks for the screen.
//!
//! Nothing here knows any kind of track.

mod active;
mod claims;
mod commands;
mod events;
mod grounds;
mod improvised;
mod lifecycle;
mod load;
pub(crate) mod names;
mod options;
mod player;
mod playhead;
mod rehearsal;
pub(crate) mod reload;
mod saved;
pub(crate) mod screen;
mod slow_motion;
mod spawned;
mod stage;
pub(crate) mod stand_ins;
#[cfg_attr(not(all(feature = "export", feature = "viewfinder")), allow(dead_code))]
mod stepped;
mod survey;
mod take;
mod turns;
mod written;

pub use active::{ActiveClip, ActiveClips, AddTrackKind};
pub(crate) use active::{add_built_in, is_active};
pub(crate) use claims::GivenBack;
pub use commands::{DirectorCommands, Play, TakeCommands};
pub(crate) use events::announce;
pub use events::{
    ActorPlaced, FinishReason, TakeChose, TakeEnded, TakeLostPlace, TakeMarker, TakeOutcome,
    TakeStarted, TakeWaiting,
};
pub(crate) use grounds::Grounds;
pub(crate) use improvised::{Billing, Improvised, Improviser, Rewrite, Told};
pub(crate) use lifecycle::{EndedTake, EndedTakes, FileEnded, Withdrawn};
pub use load::FailReason;
#[cfg_attr(not(feature = "animation"), allow(unused_imports))]
pub(crate) use load::{PreloadPerformers, TimelineLoad};
pub use options::PlayOptions;
pub use player::{Playback, SequencePlayer};
pub use playhead::Playhead;
#[cfg_attr(not(feature = "export"), allow(unused_imports))]
pub(crate) use playhead::{Moment, Tick};
#[cfg(feature = "export")]
pub(crate) use rehearsal::Holds;
pub use saved::{SaveTakeError, SavedTake};
pub(crate) use screen::ShotChange;
#[cfg_attr(not(feature = "export"), allow(unused_imports))]
pub(crate) use slow_motion::SlowMotion;
pub(crate) use stage::{Held, TakeMotions};
pub(crate) use stepped::SteppedTake;
pub(crate) use survey::{ClipsInPlay, Survey};
pub use take::{DuringCutscene, Take, TakeRank};

use std::sync::Arc;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use crate::{
    base::{
        driven::{self, DrivenFields},
        language::Language,
        lend::Lendable,
        schedules::{
            self, Awake, CameraSystems, ControlStep, DirectorSchedule, DirectorSet, DriveStep,
            FilmStep, SettleSystems, SteppingSystems, TickStep,
        },
    },
    camera::ViewerSettings,
    timeline::{Timeline, kind::SequenceFlags},
};
use playhead::PlayedOut;
use slow_motion::SlowMotionSystems;

/// What a take is playing.
#[derive(Component, Clone, Deref)]
pub(crate) struct TakeTimeline(pub Arc<Timeline>);

/// Whether an export is stepping the game's clock. Takes on the real clock then keep to that too.
#[derive(Resource, Default)]
pub(crate) struct IsTimeStepped(pub bool);

pub(crate) fn plugin(app: &mut App) {
    use DirectorSchedule::*;
    app.register_type::<SequencePlayer>()
        .register_type::<ViewerSettings>()
        .register_type::<TakeRank>()
        .register_type::<DuringCutscene>()
        .init_resource::<ViewerSettings>()
        .init_resource::<load::BakedCache>()
        .init_resource::<EndedTakes>()
        .init_resource::<IsTimeStepped>()
        .init_resource::<turns::Turns>()
        .init_resource::<PlayedOut>()
        .init_resource::<saved::WorldToken>()
        .init_resource::<Survey>()
        .init_resource::<Lendable<active::Publishers>>()
        .init_resource::<Grounds>()
        .init_resource::<crate::set::navigation::Tiles>()
        .init_resource::<Language>()
        .init_resource::<SequenceFlags>()
        .init_resource::<driven::FrameClaims>()
        .init_resource::<reload::IsLoadingLanguage>()
        .add_plugins((names::plugin, slow_motion::plugin, screen::plugin, written::plugin))
        .add_message::<TakeChose>()
        .add_message::<ActorPlaced>()
        .add_message::<TakeStarted>()
        .add_message::<TakeMarker>()
        .add_message::<TakeWaiting>()
        .add_message::<TakeEnded>()
        .add_message::<TakeLostPlace>()
        .add_observer(lifecycle::announce_outcome)
        .add_observer(stepped::give_back);

    // A take that played out is still on screen in that frame, and must be settled before the game hears of it.
    let settle_ended = || lifecycle::settle_ended.run_if(any_with_component::<lifecycle::Ending>);
    let settling =
        (screen::give_back_projection.run_if(screen::has_zoomed_gameplay), settle_ended()).chain();
    app.add_systems(First, settling.after(SlowMotionSystems).in_set(SettleSystems))
        .add_systems(
            Control,
            (
                (settle_ended(), reload::notice_changes, written::notice_written_players)
                    .chain()
                    .in_set(ControlStep::Notice),
                (
                    turns::control.run_if(turns::has_work),
                    reload::poll_reloads.run_if(any_with_component::<reload::Reload>),
                    reload::poll_upcoming.run_if(reload::has_upcoming),
                    reload::follow_language.run_if(reload::has_new_language),
                    playhead::measure_holds.run_if(|survey: Res<Survey>| survey.has_stops),
                )
                    .chain()
                    .in_set(ControlStep::Obey),
            ),
        )
        .add_systems(
            Tick,
            (
                playhead::advance_all.in_set(TickStep::Advance),
                turns::hand_over.run_if(PlayedOut::is_any).in_set(TickStep::HandOver),
                (
                    survey::check_renames,
                    stand_ins::give_way.run_if(
                        any_with_component::<stand_ins::StandingIn>
                            .and_then(survey::have_names_changed),
                    ),
                    survey::check_bindings.run_if(survey::have_names_changed),
                    survey::survey,
                    spawned::update_all.run_if(|survey: Res<Survey>| survey.has_spawns),
                    (stage::prepare_all, stage::follow_waits, rehearsal::look_ahead)
                        .chain()
                        .run_if(|survey: Res<Survey>| survey.has_motions),
                )
                    .chain()
                    .in_set(TickStep::Survey),
                active::publish_all.after(TickStep::Survey).before(TickStep::Publish),
                (survey::end_frame, grounds::expire).chain().after(TickStep::Read),
            ),
        )
        .add_systems(
            Drive,
            (
                driven::lift_frame_claims,
                claims::update_all,
                driven::write_transforms,
                driven::write_reflected_fields.run_if(driven::has_reflected_fields),
            )
                .chain()
                .in_set(DriveStep::Fields),
        )
        .add_systems(
            Drive,
            stage::hold_dropped
                .run_if(|survey: Res<Survey>| survey.has_rides)
                .in_set(DriveStep::Dropped),
        )
        .add_systems(Film, turns::end.run_if(PlayedOut::is_any).in_set(FilmStep::End));

    let has_news = |awake: Res<Awake>, written: Query<(), Changed<SequencePlayer>>| {
        awake.is_awake() || !written.is_empty()
    };
    let has_fields =
        |survey: Res<Survey>, driven: Query<(), (With<DrivenFields>, Allow<Disabled>)>| {
            survey.has_channels || survey.kinds != 0 || survey.roles > 0 || !driven.is_empty()
        };
    app.add_systems(
        PostUpdate,
        (
            schedules::run(Control).run_if(has_news).in_set(DirectorSet::Control),
            schedules::run(Tick)
                .run_if(schedules::is_awake)
                .after(SteppingSystems)
                .in_set(DirectorSet::Tick),
            // Before the camera, so that it follows an actor in the frame in which they move.
            schedules::run(Drive)
                .run_if(has_fields)
                .before(CameraSystems::Steer)
                .in_set(DirectorSet::Apply),
        ),
    );
}
