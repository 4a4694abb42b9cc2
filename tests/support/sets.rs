//! Levels made of boxes: as a glTF file, in a world, and as plain arithmetic that shares no code with the crate.

use bevy::{
    math::bounding::{Aabb3d, RayCast3d},
    prelude::*,
};
use bevy_director::{interchange::read_gltf_set, set::Set};

pub const PERSON: Vec3 = Vec3::new(0.5, 1.8, 0.3);

/// A box that stands on its origin.
#[derive(Clone, Debug)]
pub struct Block {
    pub name: String,
    pub foot: Vec3,
    pub size: Vec3,
    pub yaw: f32,
}

impl Block {
    pub fn transform(&self) -> Transform {
        Transform::from_translation(self.foot).with_rotation(Quat::from_rotation_y(self.yaw))
    }

    fn own(&self, point: Vec3) -> Vec3 {
        Quat::from_rotation_y(-self.yaw) * (point - self.foot) - Vec3::Y * self.size.y / 2.0
    }

    pub fn holds(&self, point: Vec3, margin: f32) -> bool {
        self.own(point).abs().cmplt(self.size / 2.0 + margin).all()
    }

    /// Metres from `from` to where the way to `to` meets it.
    pub fn met(&self, from: Vec3, to: Vec3) -> Option<f32> {
        let (way, reach) = Dir3::new_and_length(self.own(to) - self.own(from)).ok()?;
        RayCast3d::new(self.own(from), way, reach)
            .aabb_intersection_at(&Aabb3d::new(Vec3::ZERO, self.size / 2.0))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Level {
    pub scenery: Vec<Block>,
    pub people: Vec<Block>,
    /// Each is a person's place among them, and the name of an animation.
    pub animations: Vec<(usize, &'static str)>,
}

impl Level {
    pub fn ground() -> Self {
        Self::default().with("ground", [0.0, -1.0, 0.0], [200.0, 1.0, 200.0])
    }

    /// Mara and Tom two metres apart, with a well, a gate and a tower.
    pub fn yard() -> Self {
        (Self::ground().person("Mara", -1.0, 0.0).person("tom", 1.0, 0.0))
            .with("well", [-6.0, 0.0, -5.0], [1.6, 1.0, 1.6])
            .with("Castle_Gate", [0.0, 0.0, -14.0], [5.0, 5.0, 1.0])
            .with("tower", [12.0, 0.0, -12.0], [5.0, 16.0, 5.0])
    }

    pub fn with(mut self, name: &str, foot: impl Into<Vec3>, size: impl Into<Vec3>) -> Self {
        self.scenery.push(Block {
            name: name.into(),
            foot: foot.into(),
            size: size.into(),
            yaw: 0.0,
        });
        self
    }

    pub fn person(mut self, name: &str, x: f32, z: f32) -> Self {
        self.people.push(Block {
            name: name.into(),
            foot: Vec3::new(x, 0.0, z),
            size: PERSON,
            yaw: 0.0,
        });
        self
    }

    /// `speakers` people, called p0, p1 and so on, among `count` pillars and walls that leave them room to stand.
    pub fn seeded(seed: u64, speakers: usize, count: usize) -> Self {
        let (mut rng, mut level) = (fastrand::Rng::with_seed(seed), Self::ground());
        let mut within = move |low: f32, high: f32| low + rng.f32() * (high - low);
        while level.people.len() < speakers {
            let foot = Vec3::new(within(-3.0, 3.0), 0.0, within(-3.0, 3.0));
            if level.people.iter().all(|other| other.foot.distance(foot) > 1.3) {
                let name = format!("p{}", level.people.len());
                level.people.push(Block { name, foot, size: PERSON, yaw: within(-3.0, 3.0) });
            }
        }
        let reach = 9.0 * (count as f32 / 24.0).sqrt().max(1.0);
        while level.scenery.len() <= count {
            let is_wall = within(0.0, 1.0) < 0.3;
            let size = if is_wall {
                Vec3::new(within(2.0, 7.0), 3.0, 0.3)
            } else {
                Vec3::splat(within(0.3, 1.2)).with_y(4.0)
            };
            let foot = Vec3::new(within(-reach, reach), 0.0, within(-reach, reach));
            let block = Block {
                name: format!("block{}", level.scenery.len()),
                foot,
                size,
                yaw: within(0.0, 3.2),
            };
            if level.people.iter().all(|it| !block.holds(it.foot + Vec3::Y, 0.6)) {
                level.scenery.push(block);
            }
        }
        level
    }

    pub fn glb(&self) -> Vec<u8> {
        let cube = Mesh::from(Cuboid::from_length(1.0)).translated_by(Vec3::Y * 0.5);
        let points = cube.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
        let mut data: Vec<u8> =
            points.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect();
        data.extend(cube.indices().unwrap().iter().flat_map(|index| (index as u16).to_le_bytes()));
        let node = |block: &Block| {
            let (foot, turn, size) = (
                block.foot.to_array(),
                block.transform().rotation.to_array(),
                block.size.to_array(),
            );
            format!(
                r#"{{"name":{:?},"mesh":0,"translation":{foot:?},"rotation":{turn:?},"scale":{size:?}}}"#,
                block.name
            )
        };
        let animation = |(person, name): &(usize, &str)| {
            format!(
                r#"{{"name":"{name}","samplers":[{{"input":0,"output":0}}],"channels":[{{"sampler":0,"target":{{"node":{person},"path":"scale"}}}}]}}"#
            )
        };
        let nodes: Vec<_> = self.people.iter().chain(&self.scenery).map(node).collect();
        let mut json = format!(
            r#"{{"asset":{{"version":"2.0"}},"scene":0,"scenes":[{{"nodes":{:?}}}],"nodes":[{}],"animations":[{}],
            "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"indices":1}}]}}],
            "accessors":[{{"bufferView":0,"componentType":5126,"count":24,"type":"VEC3","min":[-0.5,0,-0.5],"max":[0.5,1,0.5]}},{{"bufferView":1,"componentType":5123,"count":36,"type":"SCALAR"}}],
            "bufferViews":[{{"buffer":0,"byteLength":288}},{{"buffer":0,"byteOffset":288,"byteLength":72}}],"buffers":[{{"byteLength":360}}]}}"#,
            Vec::from_iter(0..nodes.len()),
            nodes.join(","),
            self.animations.iter().map(animation).collect::<Vec<_>>().join(","),
        );
        json += &" ".repeat(json.len().next_multiple_of(4) - json.len());
        let number = |count: usize| (count as u32).to_le_bytes();
        let total = number(28 + json.len() + data.len());
        [
            b"glTF",
            &number(2),
            &total,
            &number(json.len()),
            b"JSON",
            json.as_bytes(),
            &number(data.len()),
            b"BIN\0",
            &data,
        ]
        .concat()
    }

    pub fn set(&self) -> Set<'static> {
        read_gltf_set(&self.glb(), |_| Err("none".into())).unwrap()
    }

    /// Gives the people. Without `has_meshes` the boxes are only names.
    pub fn spawn(&self, world: &mut World, has_meshes: bool) -> Vec<Entity> {
        let mut spawn = |block: &Block| {
            let entity = world.spawn((Name::new(block.name.clone()), block.transform())).id();
            if has_meshes {
                let mesh = Mesh::from(Cuboid::from_size(block.size))
                    .translated_by(Vec3::Y * block.size.y / 2.0);
                let mesh = world.get_resource_or_init::<Assets<Mesh>>().add(mesh);
                world.entity_mut(entity).insert((Mesh3d(mesh), Visibility::default()));
            }
            entity
        };
        self.scenery.iter().for_each(|block| _ = spawn(block));
        self.people.iter().map(spawn).collect()
    }

    /// Metres along `ray` to the scenery.
    pub fn cast(&self, ray: Ray3d, reach: f32) -> Option<f32> {
        self.scenery
            .iter()
            .filter_map(|block| block.met(ray.origin, ray.get_point(reach)))
            .reduce(f32::min)
    }
}

/// `lines` of dialogue between p0, p1 and so on. With `walks`, somebody now and then goes over to another.
pub fn conversation(seed: u64, speakers: usize, lines: usize, walks: bool) -> String {
    let (mut rng, mut page, mut speaker) =
        (fastrand::Rng::with_seed(seed), "INT. HALL - DAY\n\n".to_owned(), 0);
    for line in 0..lines {
        let other = (speaker + rng.usize(1..speakers.max(2))) % speakers;
        if walks && other != speaker && line % 5 == 2 {
            page += &format!(
                "P{speaker} walks to {}.\n\n",
                if line % 2 == 0 {
                    format!("P{other}")
                } else {
                    format!("block{}", rng.usize(1..5))
                }
            );
        }
        page +=
            &format!("P{speaker}\nLine {line} is{} long.\n\n", " very".repeat(rng.usize(0..12)));
        speaker = other;
    }
    page
}
