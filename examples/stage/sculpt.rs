//! Many coloured shapes in one mesh, so that the set draws quickly even without a GPU.

use bevy::prelude::*;

#[derive(Default)]
pub struct Sculpt(Option<Mesh>);

impl Sculpt {
    /// Adds a faceted shape.
    pub fn add(&mut self, shape: impl Into<Mesh>, place: Transform, color: Color) -> &mut Self {
        self.add_smooth(
            shape.into().with_duplicated_vertices().with_computed_flat_normals(),
            place,
            color,
        )
    }

    /// Adds a shape with the normals that it has.
    pub fn add_smooth(&mut self, part: Mesh, place: Transform, color: Color) -> &mut Self {
        let colors = vec![color.to_linear().to_f32_array(); part.count_vertices()];
        let part =
            part.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors).transformed_by(place);
        match &mut self.0 {
            Some(mesh) => mesh.merge(&part).expect("every part has the same attributes"),
            None => self.0 = Some(part),
        }
        self
    }

    pub fn block(&mut self, size: [f32; 3], center: [f32; 3], color: Color) -> &mut Self {
        self.add(Cuboid::from_size(size.into()), at(center), color)
    }

    /// A drum or cone with `sides` sides, standing on `base`. `radii` are its bottom and top.
    pub fn drum(
        &mut self,
        radii: [f32; 2],
        height: f32,
        sides: u32,
        base: [f32; 3],
        color: Color,
    ) -> &mut Self {
        let shape =
            ConicalFrustum { radius_bottom: radii[0], radius_top: radii[1].max(0.001), height };
        let center = Vec3::from(base) + Vec3::Y * height / 2.0;
        self.add(shape.mesh().resolution(sides), at(center), color)
    }

    pub fn ball(&mut self, radius: f32, center: [f32; 3], color: Color) -> &mut Self {
        self.add(Sphere::new(radius).mesh().uv(10, 7), at(center), color)
    }

    /// All that has been added, which leaves it empty.
    pub fn mesh(&mut self) -> Mesh {
        self.0.take().expect("a sculpt has at least one part")
    }

    pub fn finish(&mut self, meshes: &mut Assets<Mesh>) -> Mesh3d {
        Mesh3d(meshes.add(self.mesh()))
    }
}

pub fn at(position: impl Into<Vec3>) -> Transform {
    Transform::from_translation(position.into())
}

/// A number from 0 to 1 that looks random and is the same on every run.
pub fn noise(a: i32, b: i32) -> f32 {
    let mixed = (a.wrapping_mul(374_761_393) ^ b.wrapping_mul(668_265_263)) as u32;
    let mixed = (mixed ^ (mixed >> 13)).wrapping_mul(1_274_126_177);
    (mixed >> 16) as f32 / 65_535.0
}

/// `color`, a little lighter or darker, as stones of one quarry are.
pub fn weathered(color: Color, a: i32, b: i32) -> Color {
    (color.to_linear() * (0.72 + 0.5 * noise(a, b))).with_alpha(1.0).into()
}

/// A material that shows a sculpt's own colours.
pub fn matte() -> StandardMaterial {
    StandardMaterial { perceptual_roughness: 0.9, reflectance: 0.2, ..default() }
}
