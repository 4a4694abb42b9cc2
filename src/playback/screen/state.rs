//! What a game reads about who has the screen.

use bevy::prelude::*;

use crate::playback::Take;

/// Who has the screen.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// fn can_open_the_map(director: Res<DirectorState>) -> bool {
///     director.phase == DirectorPhase::Idle
/// }
/// ```
#[derive(Resource, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct DirectorState {
    /// What is going on. Default: [`DirectorPhase::Idle`].
    pub phase: DirectorPhase,
    /// The camera that is filming. It follows cuts.
    pub camera: Option<Entity>,
    /// The gameplay camera that gets the screen back.
    pub live_camera: Option<Entity>,
    /// The entity of the cutscene that is playing, which has its [`SequencePlayer`](crate::SequencePlayer). `None` on the way home.
    pub take: Option<Entity>,
}

impl DirectorState {
    /// The entity that has the cutscene's player, which is [`Self::take`].
    pub fn take_anchor(&self) -> Option<Entity> {
        self.take
    }
}

/// What the director is doing.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DirectorPhase {
    /// Nothing: the game has the screen.
    #[default]
    Idle,
    /// A take is on screen.
    Shooting,
    /// The view is blending back to the gameplay camera.
    Handback,
    /// A designer is authoring.
    Viewfinder,
    /// A sequence is being rendered to a file. An export from the editor stays in `Viewfinder`.
    Exporting,
}

/// Run condition for gameplay input and cursor grabbing: true in `Idle`.
pub fn director_idle(state: Res<DirectorState>) -> bool {
    state.phase == DirectorPhase::Idle
}

/// Run condition for a trigger that starts a cutscene: true in `Idle`, while no cutscene is loading or queued.
pub fn director_ready(state: Res<DirectorState>, takes: Query<&Take>) -> bool {
    director_idle(state) && !takes.iter().any(Take::has_camera)
}

/// Run condition: true in every phase but `Idle`.
pub fn director_active(state: Res<DirectorState>) -> bool {
    !director_idle(state)
}

/// Run condition for the game's camera rig: true in `Idle` and `Handback`.
pub fn gameplay_camera_free(state: Res<DirectorState>) -> bool {
    matches!(state.phase, DirectorPhase::Idle | DirectorPhase::Handback)
}
