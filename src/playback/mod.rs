//! One playing of a sequence. Each is an entity, and the systems here run them all.
//!
//! Nothing here knows of cameras, or of any kind of track.

mod active;
mod choices;
mod claims;
mod commands;
mod directed;
mod events;
mod lifecycle;
mod motions;
pub(crate) mod names;
mod options;
mod player;
mod playhead;
mod progress;
mod published;
mod reload;
mod saved;
pub(crate) mod screen;
mod slow_motion;
mod spawned;
mod stepped;
mod survey;
mod without_camera;

pub use active::{ActiveClip, ActiveClips, AddTrackKind};
pub(crate) use active::{add_built_in, is_active};
pub use commands::{DirectorCommands, Play, TakeCommands};
pub use events::{
    FinishReason, TakeChose, TakeEnded, TakeMarker, TakeOutcome, TakeStarted, TakeWaiting,
};
pub(crate) use lifecycle::{
    EndedTakes, Pending, TakeCommand, Upcoming, begin, conclude, finish, obey, poll, settle,
};
pub(crate) use motions::Motions;
pub use options::PlayOptions;
pub use player::{Playback, SequencePlayer};
pub use playhead::Playhead;
pub(crate) use playhead::{Moment, PlayedOut, advance_new};
pub(crate) use progress::{Progress, SavedCast};
pub use published::{ActiveActorCues, ActiveTexts};
pub use saved::{SaveTakeError, SavedTake};
pub(crate) use slow_motion::{SlowMotion, SlowMotionSystems};
pub(crate) use stepped::SteppedTake;
pub(crate) use survey::{ClipsInPlay, Survey};
pub(crate) use without_camera::{MAX_HANDOVERS, OtherRequests, adopt, make_way, play_anew};

use std::sync::Arc;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    base::{
        driven::{self, DrivenFields, Precedence},
        language::Language,
        schedules::{
            self, Awake, CameraSystems, ControlStep, DirectorSchedule, DirectorSet, DriveStep,
            FilmStep, SettleSystems, SteppingSystems, TickStep,
        },
    },
    camera::ViewerSettings,
    sequence::SequenceAsset,
    timeline::{BakedCache, Timeline, kind::SequenceFlags},
};

/// A play of a sequence, from the moment that it is asked for until its [`TakeEnded`].
///
/// It is on the entity that [`start_take`](crate::DirectorCommands::start_take) gives, and on any
/// entity whose [`SequencePlayer`] plays without the camera. Despawning the entity stops the play.
/// While a file is playing, the entity has a [`Playhead`] as well.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// fn report(takes: Query<&Take>) {
///     for take in &takes {
///         info!("playing {:?}", take.sequence().path());
///     }
/// }
/// ```
#[derive(Component)]
pub struct Take {
    sequence: Handle<SequenceAsset>,
    /// The head of its `next` chain.
    first: Handle<SequenceAsset>,
    pub(crate) options: PlayOptions,
    has_camera: bool,
    has_started: bool,
    pub(crate) owns_entity: bool,
    outcome: Option<TakeOutcome>,
}

impl Take {
    /// The file that is playing or loading. It moves along a `next` chain.
    pub fn sequence(&self) -> &Handle<SequenceAsset> {
        &self.sequence
    }

    /// Whether it is a cutscene, which has the camera or is waiting for it.
    pub fn has_camera(&self) -> bool {
        self.has_camera
    }

    /// Whether its first file has begun. Until then it is loading, or waiting for its turn.
    pub fn has_started(&self) -> bool {
        self.has_started
    }

    /// Whether its last file has ended, and only its outcome is still to be told.
    pub(crate) fn is_over(&self) -> bool {
        self.outcome.is_some()
    }

    /// Makes `entity` a play that has been asked for.
    pub(crate) fn ask(
        entity: &mut EntityWorldMut,
        pending: Pending,
        options: PlayOptions,
        asked_as: AskedAs,
    ) {
        let serial = entity.resource_mut::<Serials>().next();
        entity.resource_mut::<Awake>().wake();
        let (sequence, AskedAs { has_camera, owns_entity }) =
            (pending.load.sequence.clone(), asked_as);
        let take = Self {
            first: sequence.clone(),
            sequence,
            options,
            has_camera,
            has_started: false,
            owns_entity,
            outcome: None,
        };
        let precedence =
            Precedence { has_frame: has_camera, rank: 0, serial: pending.serial.unwrap_or(serial) };
        let mut serials = entity.resource_mut::<Serials>();
        serials.0 = serials.0.max(precedence.serial);
        entity.insert((take, pending, precedence));
    }

    /// Changes a play that has not begun to what `player` and `options` say.
    pub(crate) fn ask_instead(
        entity: &mut EntityWorldMut,
        player: &SequencePlayer,
        options: PlayOptions,
    ) {
        if let Ok((mut take, mut pending)) =
            entity.get_components_mut::<(&mut Self, &mut Pending)>()
        {
            if take.sequence != player.sequence {
                take.first = player.sequence.clone();
                (take.sequence, *pending) =
                    (player.sequence.clone(), Pending::new(player.sequence.clone()));
            }
            (take.options, pending.playback) = (options, player.playback);
        }
    }
}

/// How a play was asked for.
#[derive(Clone, Copy)]
pub(crate) struct AskedAs {
    pub has_camera: bool,
    /// Whether the entity is ours, to despawn at the end.
    pub owns_entity: bool,
}

/// Ranks a take among those that have no camera. Default: 0.
///
/// Where two takes drive one field or performer, the one with the camera wins, then the higher
/// rank, and then the one that was asked for later. Captions, cues, sounds and clips are listed in
/// that order too, the winner's last.
#[derive(
    Component,
    Reflect,
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
)]
#[reflect(Component, Default)]
pub struct TakeRank(pub i32);

/// How a take without the camera yields while a cutscene plays. Without it, the take goes on as it was.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// fn spawn_gossip(mut commands: Commands, assets: Res<AssetServer>) {
///     let gossip = SequencePlayer::new(assets.load("sequences/gossip.dir.ron"));
///     commands.spawn((gossip, DuringCutscene::MUTED));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct DuringCutscene {
    /// Whether its captions show. Default: true.
    pub shows_captions: bool,
    /// A linear factor on its sounds, from 0 to 1. Default: 1.
    pub volume: f32,
}

impl Default for DuringCutscene {
    fn default() -> Self {
        Self { shows_captions: true, volume: 1.0 }
    }
}

impl DuringCutscene {
    /// No captions and no sound. It still moves and animates things.
    pub const MUTED: Self = Self { shows_captions: false, volume: 0.0 };

    /// Sets the factor on its sounds.
    #[must_use]
    pub fn volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }

    /// Sets whether its captions show.
    #[must_use]
    pub fn captions(self, shows_captions: bool) -> Self {
        Self { shows_captions, ..self }
    }
}

/// What a take is playing.
#[derive(Component, Clone, Deref)]
pub(crate) struct TakeTimeline(pub Arc<Timeline>);

/// Counts the plays that have been asked for.
#[derive(Resource, Default)]
struct Serials(u64);

impl Serials {
    fn next(&mut self) -> u64 {
        self.0 = self.0.saturating_add(1);
        self.0
    }
}

/// Whether an export is stepping the game's clock. Takes on the real clock then keep to that too.
#[derive(Resource, Default)]
pub(crate) struct IsTimeStepped(pub bool);

pub(crate) fn plugin(app: &mut App) {
    use DirectorSchedule::*;
    app.register_type::<SequencePlayer>()
        .register_type::<ActiveTexts>()
        .register_type::<ActiveActorCues>()
        .register_type::<ViewerSettings>()
        .register_type::<TakeRank>()
        .register_type::<DuringCutscene>()
        .init_resource::<ActiveTexts>()
        .init_resource::<ActiveActorCues>()
        .init_resource::<ViewerSettings>()
        .init_resource::<BakedCache>()
        .init_resource::<EndedTakes>()
        .init_resource::<IsTimeStepped>()
        .init_resource::<OtherRequests>()
        .init_resource::<PlayedOut>()
        .init_resource::<Serials>()
        .init_resource::<progress::WorldToken>()
        .init_resource::<Survey>()
        .init_resource::<Language>()
        .init_resource::<SequenceFlags>()
        .init_resource::<driven::FrameClaims>()
        .init_resource::<reload::IsLoadingLanguage>()
        .add_plugins(slow_motion::plugin)
        .add_message::<TakeChose>()
        .add_message::<TakeStarted>()
        .add_message::<TakeMarker>()
        .add_message::<TakeWaiting>()
        .add_message::<TakeEnded>()
        .add_observer(lifecycle::announce_outcome)
        .add_observer(stepped::give_back)
        .add_observer(without_camera::notice_removed_player);

    // A take that played out is still on screen in that frame, and must be settled before the game hears of it.
    let settle_ended = || lifecycle::settle_ended.run_if(any_with_component::<lifecycle::Ending>);
    app.add_systems(First, settle_ended().after(SlowMotionSystems).in_set(SettleSystems))
        .add_systems(
            Control,
            (
                (settle_ended(), reload::notice_changes, without_camera::notice_written_players)
                    .chain()
                    .in_set(ControlStep::Notice),
                (
                    without_camera::control.run_if(without_camera::has_work),
                    reload::poll_reloads.run_if(any_with_component::<reload::Reload>),
                    reload::poll_upcoming.run_if(reload::has_upcoming),
                    reload::follow_language.run_if(reload::has_new_language),
                    playhead::measure_holds.run_if(|survey: Res<Survey>| survey.has_stops),
                )
                    .chain()
                    .in_set(ControlStep::OtherTakes),
            ),
        )
        .add_systems(
            Tick,
            (
                playhead::advance_all.in_set(TickStep::Advance),
                without_camera::hand_over
                    .run_if(PlayedOut::is_any)
                    .in_set(TickStep::HandOverOthers),
                (
                    survey::check_renames,
                    survey::check_bindings.run_if(survey::have_names_changed),
                    survey::survey,
                    spawned::update_all.run_if(|survey: Res<Survey>| survey.has_spawns),
                    motions::prepare_all.run_if(|survey: Res<Survey>| survey.has_motions),
                )
                    .chain()
                    .in_set(TickStep::Survey),
                (published::publish_texts, published::publish_cues)
                    .chain()
                    .in_set(TickStep::Publish),
                (published::yield_to_winners, survey::end_frame).chain().after(TickStep::Read),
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
        .add_systems(Film, directed::mark.in_set(FilmStep::Mark))
        .add_systems(Film, without_camera::end.run_if(PlayedOut::is_any).in_set(FilmStep::End));

    let has_news = |awake: Res<Awake>, written: Query<(), Changed<SequencePlayer>>| {
        awake.is_awake() || !written.is_empty()
    };
    let has_fields =
        |survey: Res<Survey>,
         cues: Res<ActiveActorCues>,
         driven: Query<(), (With<DrivenFields>, Allow<Disabled>)>| {
            survey.has_channels || !cues.cues.is_empty() || survey.kinds != 0 || !driven.is_empty()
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
