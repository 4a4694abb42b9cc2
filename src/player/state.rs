//! What a game reads: who has the frame, and what is under the playhead.

use bevy::prelude::*;

use crate::eval::{ActiveActorCue, ActiveText};

/// Who has the frame.
#[derive(Resource, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct DirectorState {
    /// What is going on. Default: [`DirectorPhase::Idle`].
    pub phase: DirectorPhase,
    /// The camera that is filming. It follows cuts.
    pub camera: Option<Entity>,
    /// The gameplay camera that gets the frame back.
    pub live_camera: Option<Entity>,
    /// The camera that holds the [`SequencePlayer`](super::SequencePlayer). Cuts do not change it.
    pub anchor: Option<Entity>,
}

impl DirectorState {
    /// `anchor`, or else `camera`.
    pub fn take_anchor(&self) -> Option<Entity> {
        self.anchor.or(self.camera)
    }
}

/// What the director is doing.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DirectorPhase {
    /// Nothing: the game has the frame.
    #[default]
    Idle,
    /// A take is on screen.
    Shooting,
    /// The view is gliding back to the gameplay camera.
    Handback,
    /// A designer is authoring.
    Viewfinder,
    /// A sequence is being rendered to a file. An export from the editor stays in `Viewfinder`.
    Exporting,
}

/// Whether an export has the frame, or is about to. Takes and the viewfinder's preview give way to it.
#[derive(Resource, Default)]
pub(crate) struct Exporting(pub bool);

/// The text blocks under the playhead in this frame.
#[derive(Resource, Reflect, Clone, Debug, Default)]
#[reflect(Resource, Default)]
pub struct ActiveTexts {
    /// In document order. Empty between takes.
    pub blocks: Vec<ActiveText>,
}

/// The actor cues under the playhead in this frame.
#[derive(Resource, Reflect, Clone, Debug, Default)]
#[reflect(Resource, Default)]
pub struct ActiveActorCues {
    /// In document order. Empty between takes.
    pub cues: Vec<ActiveActorCue>,
}

/// Run condition for gameplay input and cursor grabbing: true in `Idle`.
pub fn director_idle(state: Res<DirectorState>) -> bool {
    state.phase == DirectorPhase::Idle
}

/// Run condition: true in every phase but `Idle`.
pub fn director_active(state: Res<DirectorState>) -> bool {
    !director_idle(state)
}

/// Run condition for the game's camera rig: true in `Idle` and `Handback`.
pub fn gameplay_camera_free(state: Res<DirectorState>) -> bool {
    matches!(state.phase, DirectorPhase::Idle | DirectorPhase::Handback)
}
