//! The screen in the hands of the viewfinder or an export, which step a take of their own.

use std::sync::Arc;

use bevy::prelude::*;

use super::{ScreenOwner, filming::Filming, owner::Owner};
use crate::{
    base::lend::lend,
    camera::{CameraHandoff, ScreenDissolve},
    playback::{Moment, PlayOptions, SteppedTake, names::Bindings},
    sequence::eval::{CameraPose, CameraSnapshot},
    timeline::Timeline,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tool {
    Viewfinder,
    Export,
}

/// A tool's hold on the screen. It films the way that playback does, so the two cannot disagree.
pub(crate) struct ToolView {
    pub take: SteppedTake,
    pub timeline: Arc<Timeline>,
    options: PlayOptions,
}

/// What a shot shows in one frame.
pub(crate) struct Composed {
    pub pose: CameraPose,
    /// Its view before shake and blending.
    pub steady: CameraSnapshot,
    /// What it looks at or circles.
    pub subject: Option<Vec3>,
}

impl ToolView {
    /// Takes the screen, which must be free. It films with `camera`, or else with a spare one.
    pub fn open(
        world: &mut World,
        handoff: &mut CameraHandoff,
        tool: Tool,
        camera: Option<Entity>,
        timeline: Arc<Timeline>,
        options: PlayOptions,
    ) -> Self {
        handoff.hold(world);
        let anchor =
            camera.unwrap_or_else(|| Filming::spare_camera(world, handoff, &timeline, &options));
        let take = SteppedTake::spawn(world, timeline.clone(), &options);
        let filming = Filming::new(world, handoff, take.0, &timeline, anchor, &options);
        ScreenOwner::pass(world, handoff, Owner::Tool(tool, filming));
        ScreenOwner::publish(world, handoff);
        Self { take, timeline, options }
    }

    pub fn replace_timeline(&mut self, world: &mut World, timeline: Arc<Timeline>) {
        self.take.replace_timeline(world, timeline.clone());
        self.timeline = timeline;
    }

    pub fn step_to(&mut self, world: &mut World, moment: Moment) {
        // A game that clears its level may have taken our entity along.
        if self.take.timeline(world).is_none()
            && let Some(&filming) = world.resource::<ScreenOwner>().filming()
        {
            self.take = SteppedTake::spawn(world, self.timeline.clone(), &self.options);
            world
                .resource_mut::<ScreenOwner>()
                .set_filming(Filming { take: self.take.0, ..filming });
        }
        self.take.step_to(world, moment);
    }

    /// Shows the pose that `choose` makes of the shot's.
    pub fn film(
        &self,
        world: &mut World,
        handoff: &mut CameraHandoff,
        choose: impl FnOnce(&mut World, Composed) -> CameraPose,
    ) {
        let Some(mut filming) = world.resource::<ScreenOwner>().filming().copied() else { return };
        handoff.track_gameplay(world);
        if !CameraHandoff::can_film(world, filming.anchor) {
            filming.anchor = Filming::spare_camera(world, handoff, &self.timeline, &self.options);
        }
        if let Some((composed, is_cut)) = filming.compose(world, handoff) {
            let (filmed, pose) = (composed.pose, choose(world, composed));
            if pose != filmed {
                world.insert_resource(ScreenDissolve::default());
            }
            handoff.show(world, &pose, filming.framing, is_cut);
        }
        world.resource_mut::<ScreenOwner>().set_filming(filming);
        ScreenOwner::publish(world, handoff);
    }

    /// Puts back all that the sequence moved, and the cameras.
    pub fn close(self, world: &mut World) {
        self.take.end(world);
        lend(world, |world, handoff: &mut CameraHandoff| {
            ScreenOwner::pass(world, handoff, Owner::Gameplay)
        });
    }
}

/// Who plays the roles of the take that has the screen, for a tool that draws it.
#[derive(bevy::ecs::system::SystemParam)]
pub(crate) struct PreviewBindings<'w, 's> {
    owner: Res<'w, ScreenOwner>,
    takes: Query<'w, 's, &'static Bindings>,
    nobody: Local<'s, Bindings>,
}

impl PreviewBindings<'_, '_> {
    pub fn get(&self) -> &Bindings {
        self.owner
            .filming()
            .and_then(|filming| self.takes.get(filming.take).ok())
            .unwrap_or(&self.nobody)
    }
}
