//! The one owner of the screen, and the one writer of [`DirectorState`].

use bevy::prelude::*;

use super::{
    BlendHome, DirectorPhase, DirectorState, Tool, blend_home::BlendingHome, filming::Filming,
};
use crate::{camera::CameraHandoff, playback::turns::Turns};

#[derive(Default)]
pub(super) enum Owner {
    #[default]
    Gameplay,
    Cutscene(Filming),
    BlendHome(BlendingHome),
    #[cfg_attr(not(any(feature = "export", feature = "viewfinder")), allow(dead_code))]
    Tool(Tool, Filming),
}

impl Owner {
    /// Every way in which the screen changes hands.
    fn may_pass_to(&self, next: &Self) -> bool {
        use Owner::*;
        matches!(
            (self, next),
            (Gameplay, Cutscene(_) | Tool(..))
                | (Cutscene(_), BlendHome(_))
                | (BlendHome(_), Cutscene(_) | Gameplay)
                | (Tool(..), Gameplay)
        )
    }

    fn name(&self) -> &'static str {
        match self {
            Self::Gameplay => "gameplay",
            Self::Cutscene(_) => "a cutscene",
            Self::BlendHome(_) => "the blend home",
            Self::Tool(Tool::Viewfinder, _) => "the viewfinder",
            Self::Tool(Tool::Export, _) => "an export",
        }
    }
}

#[derive(Resource, Default)]
pub(crate) struct ScreenOwner {
    owner: Owner,
    /// Whether an export has the screen, or is about to. Cutscenes and the viewfinder give way to it.
    pub is_wanted_for_export: bool,
}

impl ScreenOwner {
    /// Whether the game has it.
    #[cfg_attr(not(any(feature = "export", feature = "viewfinder")), allow(dead_code))]
    pub fn is_free(&self) -> bool {
        matches!(self.owner, Owner::Gameplay)
    }

    /// Whether cutscenes must wait, because the viewfinder or an export has it or wants it.
    pub fn is_reserved(world: &World) -> bool {
        let screen = world.resource::<Self>();
        screen.is_wanted_for_export
            || matches!(screen.owner, Owner::Tool(..))
            || world.resource::<DirectorState>().phase == DirectorPhase::Viewfinder
    }

    /// How the take that has the screen is being filmed, be it a cutscene or a tool's.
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

    /// Whether a cutscene has it, or the blend home from one.
    pub fn is_takes(&self) -> bool {
        matches!(self.owner, Owner::Cutscene(_) | Owner::BlendHome(_))
    }

    pub(super) fn blend_home(&self) -> Option<BlendingHome> {
        if let Owner::BlendHome(home) = self.owner { Some(home) } else { None }
    }

    pub(super) fn set_blend_home(&mut self, changed: BlendingHome) {
        if let Owner::BlendHome(home) = &mut self.owner {
            *home = changed;
        }
    }

    /// The camera that films the shots which name none.
    pub fn anchor(&self) -> Option<Entity> {
        self.filming().map(|filming| filming.anchor).or(self.blend_home().map(|home| home.anchor))
    }

    /// Gives the screen to `next`. The game gets its cameras back with it.
    pub(super) fn pass(world: &mut World, handoff: &mut CameraHandoff, next: Owner) {
        let owner = &mut world.resource_mut::<Self>().into_inner().owner;
        if !owner.may_pass_to(&next) {
            return error!("the screen cannot pass from {} to {}", owner.name(), next.name());
        }
        debug!("the screen passes from {} to {}", owner.name(), next.name());
        let was_tools = matches!(std::mem::replace(owner, next), Owner::Tool(..));
        if matches!(owner, Owner::Gameplay) {
            handoff.release(world);
        }
        if was_tools {
            Self::write_state(world, default());
        }
    }

    /// Tells the game who has the screen.
    pub(super) fn publish(world: &mut World, handoff: &CameraHandoff) {
        let screen = world.resource::<Self>();
        let remaining =
            screen.blend_home().map_or(0.0, |home| (1.0 - home.progress()).clamp(0.0, 1.0));
        let phase = match &screen.owner {
            Owner::Tool(Tool::Viewfinder, _) => Some(DirectorPhase::Viewfinder),
            Owner::Tool(Tool::Export, _) => Some(DirectorPhase::Exporting),
            // The game may have named a camera for the viewfinder that is about to open.
            _ if Self::is_reserved(world) => None,
            Owner::Gameplay => Some(DirectorPhase::Idle),
            Owner::Cutscene(_) => Some(DirectorPhase::Shooting),
            Owner::BlendHome(home) => Some(home.phase(world.resource::<Turns>().has_waiting())),
        };
        let (anchor, take) = (screen.anchor(), screen.cutscene().map(|filming| filming.take));
        if let Some(phase) = phase {
            let (camera, live_camera) = (handoff.filming().or(anchor), handoff.gameplay());
            Self::write_state(world, DirectorState { phase, camera, live_camera, take });
        }
        world.resource_mut::<BlendHome>().set_if_neq(BlendHome { remaining });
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
    #[cfg_attr(not(feature = "export"), allow(dead_code))]
    pub fn end_export(world: &mut World) {
        let mut screen = world.resource_mut::<Self>();
        if std::mem::take(&mut screen.is_wanted_for_export) && screen.is_free() {
            Self::write_state(world, default());
        }
    }
}

/// Asks for the viewfinder as a game does. It opens only from gameplay.
#[cfg_attr(not(feature = "viewfinder"), allow(dead_code))]
pub(crate) fn set_viewfinder_open(state: &mut DirectorState, is_open: bool) {
    state.phase = match (state.phase, is_open) {
        (DirectorPhase::Idle, true) => DirectorPhase::Viewfinder,
        (DirectorPhase::Viewfinder, false) => DirectorPhase::Idle,
        (other, _) => other,
    };
}
