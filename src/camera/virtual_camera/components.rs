//! Who competes, and who chooses.

use bevy::prelude::*;

use super::Transition;
use crate::{base::clock::ClockSource, sequence::eval::CameraSnapshot};

/// A viewpoint for gameplay, which a real camera with a [`CameraDirector`] shows while it has the highest priority.
/// It is plain data, not a `Camera`.
///
/// Insert it again to change its priority. With a [`CameraDirector`] beside it, it is a group.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// fn look_from_above(mut commands: Commands) {
///     let above = Transform::from_xyz(0.0, 20.0, 10.0).looking_at(Vec3::ZERO, Vec3::Y);
///     commands.spawn((VirtualCamera::new(10.0), above));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[component(immutable)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct VirtualCamera {
    priority: f32,
}

impl VirtualCamera {
    /// The highest priority wins, and of equals the one most recently inserted. NaN is the lowest. Default: 0.
    pub fn new(priority: f32) -> Self {
        Self { priority }
    }

    /// The priority that it was given.
    pub fn priority(&self) -> f32 {
        self.priority
    }
}

/// Has a virtual camera passed over. It keeps its place among its equals. Bevy's `Disabled` does the same.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct DisabledCamera;

/// The directors or groups that a virtual camera competes in. Without it, that is every real camera's director.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[component(immutable)]
#[reflect(Component)]
pub struct Serves(#[entities] pub(super) Vec<Entity>);

impl Serves {
    /// Competes in these, and in no others.
    pub fn only(directors: impl IntoIterator<Item = Entity>) -> Self {
        Self(directors.into_iter().collect())
    }
}

/// A virtual camera's own transitions. A director's rule for a pair wins over them, and `enter` over `leave`.
///
/// ```
/// # use bevy_director::virtual_camera::*;
/// let security_camera = (VirtualCamera::new(10.0), Transitions::default().enter(Transition::CUT));
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct Transitions {
    /// To this camera. Default: none.
    pub enter: Option<Transition>,
    /// Away from it. Default: none.
    pub leave: Option<Transition>,
}

impl Transitions {
    /// Sets the transition to this camera.
    #[must_use]
    pub fn enter(self, transition: Transition) -> Self {
        Self { enter: Some(transition), ..self }
    }

    /// Sets the transition away from it.
    #[must_use]
    pub fn leave(self, transition: Transition) -> Self {
        Self { leave: Some(transition), ..self }
    }
}

/// Put on a real camera, it makes that camera cut or blend to the [`VirtualCamera`] of highest priority.
///
/// With no virtual cameras it is inert: the camera stays where it is, gets its own lens back, and is the game's
/// to move.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::{prelude::*, virtual_camera::Transition};
/// fn setup(mut commands: Commands) {
///     let quick = Transition::blend(0.4, EaseFunction::SmoothStep);
///     commands.spawn((Camera3d::default(), CameraDirector::default().transition(quick)));
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
#[require(Transform, LiveCamera)]
#[non_exhaustive]
pub struct CameraDirector {
    /// For a change that nothing else has a transition for. Default: an eased blend of one second.
    pub transition: Transition,
    /// The view while all its cameras are disabled. Default: `None`, where the camera stood before it was directed.
    pub fallback: Option<CameraSnapshot>,
    /// The clock of its blends, and of its cameras' damping. Default: [`ClockSource::Virtual`].
    pub clock: ClockSource,
    rules: Vec<(Entity, Entity, Transition)>,
}

impl CameraDirector {
    /// Sets the default transition.
    #[must_use]
    pub fn transition(self, transition: Transition) -> Self {
        Self { transition, ..self }
    }

    /// Sets the view for when all its cameras are disabled.
    #[must_use]
    pub fn fallback(self, view: CameraSnapshot) -> Self {
        Self { fallback: Some(view), ..self }
    }

    /// Sets the clock.
    #[must_use]
    pub fn clock(self, clock: ClockSource) -> Self {
        Self { clock, ..self }
    }

    /// Adds a rule for the change from one camera to another.
    #[must_use]
    pub fn rule(mut self, from: Entity, to: Entity, transition: Transition) -> Self {
        self.set_rule(from, to, Some(transition));
        self
    }

    /// Replaces the rule for that change, or with `None` removes it.
    pub fn set_rule(&mut self, from: Entity, to: Entity, transition: Option<Transition>) {
        self.rules.retain(|rule| (rule.0, rule.1) != (from, to));
        self.rules.extend(transition.map(|transition| (from, to, transition)));
    }

    pub(super) fn rule_for(&self, from: Entity, to: Entity) -> Option<Transition> {
        self.rules.iter().find(|rule| (rule.0, rule.1) == (from, to)).map(|rule| rule.2)
    }
}

/// Beside a [`CameraDirector`]: of its 16 best cameras, the first that can see its own target wins.
///
/// If none can, the live one stays. It needs [`SetSightRayCast`](crate::set::sight::SetSightRayCast).
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct PicksClearView {
    /// Seconds for which another camera must be the better one, so that a lamp post causes no change. Default: 0.3.
    pub patience: f32,
}

impl PicksClearView {
    /// Changes cameras once another has been better for `secs` seconds.
    pub fn after(secs: f32) -> Self {
        Self { patience: secs }
    }
}

impl Default for PicksClearView {
    fn default() -> Self {
        Self::after(0.3)
    }
}

/// What a [`CameraDirector`] is showing, for the game to read.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct LiveCamera {
    /// The winner, which may be a group. `None` for the fallback, or while the director is inert.
    pub camera: Option<Entity>,
    /// Whether the view is still on its way there.
    pub is_blending: bool,
}

/// A director changed cameras. A group reports its own changes while it is on screen.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CameraChanged {
    /// The entity with the [`CameraDirector`].
    pub director: Entity,
    /// The camera that was live. `None` for the fallback, or the game's own rig.
    pub from: Option<Entity>,
    /// The camera that is live now. `None` for the fallback, or the game's own rig.
    pub to: Option<Entity>,
    /// Seconds that the change takes: 0 for a cut.
    pub secs: f32,
}
