//! The table from a pose's lens values to Bevy's components.

use bevy::{
    camera::Exposure,
    core_pipeline::prepass::{DepthPrepass, MotionVectorPrepass},
    ecs::component::Mutable,
    post_process::{
        dof::{DepthOfField, DepthOfFieldMode},
        effect_stack::{ChromaticAberration, LensDistortion, Vignette},
        motion_blur::MotionBlur,
    },
    prelude::*,
    render::view::ColorGrading,
};

use crate::sequence::{
    MotionBlurSpec,
    eval::{DofParams, GradeParams, LensState},
};

/// A camera component that one lens value drives.
trait Effect: Component<Mutability = Mutable> + Clone + Default {
    type Value: PartialEq;

    /// The lens value that gives the same picture as the component does alone.
    fn value(&self) -> Option<Self::Value>;

    /// Lays `value` over the camera's own settings.
    fn with(self, value: Self::Value) -> Self;

    /// Whether the two agree in all that a lens drives.
    fn agrees_with(&self, other: &Self) -> bool {
        self.value() == other.value()
    }
}

/// An effect whose lens value is one field.
macro_rules! number_effect {
    ($($component:ty: $field:ident),*) => {$(
        impl Effect for $component {
            type Value = f32;

            fn value(&self) -> Option<f32> {
                Some(self.$field)
            }

            fn with(mut self, value: f32) -> Self {
                self.$field = value;
                self
            }
        }
    )*};
}

number_effect!(Exposure: ev100, Vignette: intensity, LensDistortion: intensity, ChromaticAberration: intensity);

impl Effect for DepthOfField {
    type Value = DofParams;

    fn value(&self) -> Option<DofParams> {
        Some(DofParams {
            focal_distance: self.focal_distance,
            aperture_f_stops: self.aperture_f_stops,
            sensor_height: self.sensor_height,
            bokeh: self.mode == DepthOfFieldMode::Bokeh,
        })
    }

    fn with(self, dof: DofParams) -> Self {
        Self {
            mode: if dof.bokeh { DepthOfFieldMode::Bokeh } else { DepthOfFieldMode::Gaussian },
            focal_distance: dof.focal_distance,
            aperture_f_stops: dof.aperture_f_stops,
            sensor_height: dof.sensor_height,
            ..self
        }
    }
}

impl Effect for MotionBlur {
    type Value = MotionBlurSpec;

    fn value(&self) -> Option<MotionBlurSpec> {
        Some(MotionBlurSpec { shutter_angle: self.shutter_angle, samples: self.samples })
    }

    fn with(self, blur: MotionBlurSpec) -> Self {
        Self { shutter_angle: blur.shutter_angle, samples: blur.samples }
    }
}

impl Effect for ColorGrading {
    type Value = GradeParams;

    /// A lens's grade is relative, so the camera's own amounts to none.
    fn value(&self) -> Option<GradeParams> {
        None
    }

    fn agrees_with(&self, other: &Self) -> bool {
        let [ours, theirs] = [&self.global, &other.global]
            .map(|g| [g.exposure, g.temperature, g.tint, g.post_saturation]);
        ours == theirs
    }

    fn with(mut self, grade: GradeParams) -> Self {
        self.global.exposure += grade.exposure;
        self.global.temperature += grade.temperature;
        self.global.tint += grade.tint;
        self.global.post_saturation *= grade.saturation;
        self
    }
}

/// One component, and what the camera had of its own while we drive it.
#[derive(Default)]
enum Slot<C> {
    #[default]
    Untouched,
    Driven {
        own: Option<C>,
        written: C,
    },
}

impl<C: Effect> Slot<C> {
    /// The camera's own component, given what is on it `now`. If we did not write that, the game did.
    fn own<'a>(&'a self, now: Option<&'a C>) -> Option<&'a C> {
        match self {
            Self::Driven { own, written } if now.is_some_and(|now| now.agrees_with(written)) => {
                own.as_ref()
            }
            _ => now,
        }
    }

    fn own_value(&self, camera: EntityRef) -> Option<C::Value> {
        self.own(camera.get())?.value()
    }

    fn drive(&mut self, camera: &mut EntityWorldMut, value: Option<C::Value>) {
        if value.is_none() && matches!(self, Self::Untouched) {
            return;
        }
        let own = self.own(camera.get()).cloned();
        *self = Self::Untouched;
        match (value, own) {
            (None, Some(own)) => put(camera, own),
            (None, None) => _ = camera.remove::<C>(),
            (Some(value), own) => {
                let written = own.clone().unwrap_or_default().with(value);
                put(camera, written.clone());
                *self = Self::Driven { own, written };
            }
        }
    }
}

fn put<C: Component<Mutability = Mutable>>(camera: &mut EntityWorldMut, component: C) {
    match camera.get_mut::<C>() {
        Some(mut current) => *current = component,
        None => _ = camera.insert(component),
    }
}

/// Pairs each field of [`LensState`] with the component that it drives.
macro_rules! effect_table {
    ($($field:ident: $component:ty,)*) => {
        #[derive(Default)]
        struct Slots {
            $($field: Slot<$component>,)*
        }

        impl Slots {
            fn own_lens(&self, camera: EntityRef) -> LensState {
                LensState { $($field: self.$field.own_value(camera),)* }
            }

            fn drive(&mut self, camera: &mut EntityWorldMut, lens: &LensState) {
                $(self.$field.drive(camera, lens.$field);)*
            }
        }

        /// Gives `to` the lens components of `from`.
        pub(super) fn copy(world: &mut World, from: Entity, to: Entity) {
            $(if let Some(component) = world.get::<$component>(from).cloned() {
                world.entity_mut(to).insert(component);
            })*
        }
    };
}

effect_table! {
    dof: DepthOfField,
    exposure_ev100: Exposure,
    vignette: Vignette,
    distortion: LensDistortion,
    aberration: ChromaticAberration,
    motion_blur: MotionBlur,
    grading: ColorGrading,
}

/// The lens components of one camera, while the director drives them.
#[derive(Default)]
pub(super) struct Effects {
    slots: Slots,
    /// Whether the camera lacked the depth and motion prepasses before motion blur needed them.
    lent_prepasses: [bool; 2],
}

impl Effects {
    /// The lens values that the camera has without the director.
    pub fn own_lens(&self, camera: EntityRef) -> LensState {
        self.slots.own_lens(camera).usable()
    }

    /// `lens` as it is shown in a frame. After a jump, nothing of the last frame may linger.
    pub fn for_frame(
        &self,
        world: &mut World,
        camera: Entity,
        mut lens: LensState,
        jumped: bool,
    ) -> LensState {
        if jumped {
            super::reflected::reset_history(world, camera);
            // Motion blur has no reset, so it sits this frame out.
            let blur = lens
                .motion_blur
                .or_else(|| self.own_lens(world.get_entity(camera).ok()?).motion_blur);
            lens.motion_blur = blur.map(|blur| MotionBlurSpec { shutter_angle: 0.0, ..blur });
        }
        lens
    }

    pub fn drive(&mut self, camera: &mut EntityWorldMut, lens: &LensState) {
        if lens.motion_blur.is_some() && !camera.contains::<MotionBlur>() {
            self.lent_prepasses[0] |= lend::<DepthPrepass>(camera);
            self.lent_prepasses[1] |= lend::<MotionVectorPrepass>(camera);
        }
        self.slots.drive(camera, lens);
    }

    pub fn restore(mut self, camera: &mut EntityWorldMut) {
        self.slots.drive(camera, &LensState::default());
        if self.lent_prepasses[0] {
            camera.remove::<DepthPrepass>();
        }
        if self.lent_prepasses[1] {
            camera.remove::<MotionVectorPrepass>();
        }
    }
}

/// Inserts `C` if the camera lacks it, and says whether it did.
fn lend<C: Component + Default>(camera: &mut EntityWorldMut) -> bool {
    let lacks = !camera.contains::<C>();
    if lacks {
        camera.insert(C::default());
    }
    lacks
}
