//! The one owner of the frame, and the one writer of [`DirectorState`].

use bevy::prelude::*;

use super::{
    DirectorPhase, DirectorState, GlideHome, Tool, blend_home::Handback, cutscenes::CutsceneQueue,
    filming::Filming,
};
use crate::camera::CameraHandoff;

#[derive(Default)]
pub(super) enum Owner {
    #[default]
    Gameplay,
    Cutscene(Filming),
    GlideHome(Handback),
    Tool(Tool, Filming),
}

impl Owner {
    /// Every way in which the frame changes hands.
    fn may_pass_to(&self, next: &Self) -> bool {
        use Owner::*;
        matches!(
            (self, next),
            (Gameplay, Cutscene(_) | Tool(..))
                | (Cutscene(_), GlideHome(_))
                | (GlideHome(_), Cutscene(_) | Gameplay)
                | (Tool(..), Gameplay)
        )
    }

    fn name(&self) -> &'static str {
        match self {
            Self::Gameplay => "gameplay",
            Self::Cutscene(_) => "a cutscene",
            Self::GlideHome(_) => "the glide home",
            Self::Tool(Tool::Viewfinder, _) => "the viewfinder",
            Self::Tool(Tool::Export, _) => "an export",
        }
    }
}

#[derive(Resource, Default)]
pub(crate) struct Frame {
    owner: Owner,
    /// Whether an export has the frame, or is about to. Cutscenes and the viewfinder give way to it.
    pub is_wanted_for_export: bool,
}

impl Frame {
    /// Whether the game has it.
    pub fn is_free(&self) -> bool {
        matches!(self.owner, Owner::Gameplay)
    }

    /// Whether cutscenes must wait, because the viewfinder or an export has it or wants it.
    pub(super) fn is_reserved(world: &World) -> bool {
        let frame = world.resource::<Self>();
        frame.is_wanted_for_export
            || matches!(frame.owner, Owner::Tool(..))
            || world.resource::<DirectorState>().phase == DirectorPhase::Viewfinder
    }

    /// How the take that has the frame is being filmed, be it a cutscene or a tool's.
    pub fn filming(&self) -> Option<&Filming> {
        match &self.owner {
            Owner::Cutscene(filming) | Owner::Tool(_, filming) => Some(filming),
            _ => None,
        }
    }

    pub(super) fn cutscene(&self) -> Option<Filming> {
        if let Owner::Cutscene(filming) = self.owner { Some(filming) } else { None }
    }

    pub(super) fn set_filming(&mut self, changed: Filming) {
        if let Owner::Cutscene(filming) | Owner::Tool(_, filming) = &mut self.owner {
            *filming = changed;
        }
    }

    pub(super) fn handback(&self) -> Option<&Handback> {
        if let Owner::GlideHome(handback) = &self.owner { Some(handback) } else { None }
    }

    pub(super) fn handback_mut(&mut self) -> Option<&mut Handback> {
        if let Owner::GlideHome(handback) = &mut self.owner { Some(handback) } else { None }
    }

    /// The camera that holds the player, or that a tool films with where a shot names none.
    pub(super) fn anchor(&self) -> Option<Entity> {
        self.filming()
            .map(|filming| filming.anchor)
            .or(self.handback().map(|handback| handback.anchor))
    }

    /// Gives the frame to `next`, and says whether the table allows that. The game gets its cameras back with it.
    pub(super) fn pass(world: &mut World, handoff: &mut CameraHandoff, next: Owner) -> bool {
        let owner = &mut world.resource_mut::<Self>().into_inner().owner;
        if !owner.may_pass_to(&next) {
            return false;
        }
        debug!("the frame passes from {} to {}", owner.name(), next.name());
        let was_tools = matches!(std::mem::replace(owner, next), Owner::Tool(..));
        if matches!(owner, Owner::Gameplay) {
            handoff.release(world);
        }
        if was_tools {
            Self::write_state(world, default());
        }
        true
    }

    /// Tells the game who has the frame.
    pub(super) fn publish(world: &mut World, handoff: &CameraHandoff) {
        let frame = world.resource::<Self>();
        let remaining =
            frame.handback().map_or(0.0, |handback| (1.0 - handback.progress()).clamp(0.0, 1.0));
        let phase = match &frame.owner {
            Owner::Tool(Tool::Viewfinder, _) => Some(DirectorPhase::Viewfinder),
            Owner::Tool(Tool::Export, _) => Some(DirectorPhase::Exporting),
            // The game may have named a camera for the viewfinder that is about to open.
            _ if Self::is_reserved(world) => None,
            Owner::Gameplay => Some(DirectorPhase::Idle),
            Owner::Cutscene(_) => Some(DirectorPhase::Shooting),
            Owner::GlideHome(handback) => {
                Some(handback.phase(world.resource::<CutsceneQueue>().has_waiting()))
            }
        };
        let (anchor, take) = (frame.anchor(), frame.cutscene().map(|filming| filming.take));
        if let Some(phase) = phase {
            let (camera, live_camera) = (handoff.filming().or(anchor), handoff.gameplay());
            Self::write_state(world, DirectorState { phase, camera, live_camera, anchor, take });
        }
        world.resource_mut::<GlideHome>().set_if_neq(GlideHome { remaining });
    }

    /// Only the game and the designer open and close the viewfinder, so that phase stays as they have set it.
    fn write_state(world: &mut World, mut next: DirectorState) {
        let mut state = world.resource_mut::<DirectorState>();
        if DirectorPhase::Viewfinder == state.phase || DirectorPhase::Viewfinder == next.phase {
            next.phase = state.phase;
        }
        state.set_if_neq(next);
    }

    /// An export is over, or will not begin.
    pub fn end_export(world: &mut World) {
        let mut frame = world.resource_mut::<Self>();
        if std::mem::take(&mut frame.is_wanted_for_export) && frame.is_free() {
            Self::write_state(world, default());
        }
    }
}

/// Asks for the viewfinder as a game does. It opens only from gameplay.
pub(crate) fn set_viewfinder_open(state: &mut DirectorState, is_open: bool) {
    state.phase = match (state.phase, is_open) {
        (DirectorPhase::Idle, true) => DirectorPhase::Viewfinder,
        (DirectorPhase::Viewfinder, false) => DirectorPhase::Idle,
        (other, _) => other,
    };
}
