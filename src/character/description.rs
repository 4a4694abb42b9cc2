//! All that is known of one model as somebody to direct.

use std::{fmt, sync::PoisonError};

use bevy::{
    math::{Affine3A, bounding::Aabb3d},
    prelude::*,
};

use super::{
    Bone, Gait, Library,
    acts::{Act, Habits, Memory},
    anatomy::Anatomy,
    bones::{Rig, Skeleton},
    face::Face,
    gait::Soles,
    grip::grip,
    model::{Clip, Model, NodeId, corners},
    physique::{Physique, spare_parts},
};
use crate::{
    base::hierarchy::{isometry, looking},
    sequence::BodyPart,
};

/// What a model's skeleton, meshes and clips say about it: the way it faces, its bones, its size and how it walks.
///
/// It is worked out once for each model, and its copies share it. Lengths are metres before the entity's own scale.
/// Printing it gives the report of `director info`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::actors::{Bone, Character};
/// let mut world = World::new();
/// let bone = |name: &'static str, x, y| (Name::new(name), Transform::from_xyz(x, y, 0.0));
/// let bones = children![bone("Head", 0.0, 1.6), bone("foot.L", 0.1, 0.0), bone("foot.R", -0.1, 0.0)];
/// let hero = world.spawn((Transform::default(), bones)).id();
///
/// let character = Character::of(&world, hero);
/// assert_eq!((character.forward(), character.bone(Bone::LeftFoot)), (Dir3::Z, Some("foot.L")));
/// ```
#[derive(Clone, Debug)]
pub struct Character {
    /// Its nodes, without their meshes.
    pub(crate) model: Model,
    /// From the body's space, in which it stands along Y and faces -Z, to the actor's own.
    pub(crate) stance: Quat,
    pub(crate) is_flat: bool,
    pub(crate) physique: Option<Physique>,
    /// In the space of its head bone: the way that it faces, and the point between its eyes.
    pub(crate) eyeline: Option<(Vec3, Vec3)>,
    pub(crate) face: Face,
    /// The names of all that its hands hold, if one holds several things. A pack shows all its weapons at once.
    pub(crate) spare_parts: Vec<String>,
    /// In the space of each hand.
    grips: [Affine3A; 2],
    pub(super) skeleton: Skeleton,
    /// Of a humanoid.
    pub(crate) anatomy: Option<Anatomy>,
    /// For each [`BodyPart`], whether each node belongs to it.
    parts: [Vec<bool>; BodyPart::ALL.len()],
    /// In the body's space.
    pub(super) standing_eyes: Vec3,
    has_skin: bool,
    faces_by_skeleton: bool,
    /// Its own, and what each does. `None` for one that cannot be read.
    pub(super) clips: Vec<String>,
    pub(super) acts: Vec<Option<Act>>,
    pub(super) library: Library,
    pub(super) borrowed: Vec<String>,
    pub(crate) habits: Habits,
    /// Its own walk and run.
    gaits: [Option<Gait>; 2],
    pub(super) soles: Soles,
    pub(super) memory: Memory,
}

impl Character {
    /// `read` gives the clip of one of those names.
    pub(crate) fn describe<'a>(
        mut measured: Model,
        mut clips: Vec<String>,
        mut read: impl FnMut(&str) -> Option<Clip<'a>>,
    ) -> Self {
        clips.sort();
        clips.dedup();
        let (model, rig) = (&measured, Rig::new(&measured));
        let skeleton = rig.skeleton();
        let up = rig.up(&skeleton);
        let by_skeleton = rig.forward(&skeleton, up).filter(|way| way.is_finite());
        let by_format = model.gltf_space.and_then(|node| {
            rig.rest[node].transform_vector3(Vec3::Z).reject_from_normalized(up).try_normalize()
        });
        let by_figure =
            model.forward.and_then(|way| way.reject_from_normalized(up).try_normalize());
        let stance = match by_figure.or(by_skeleton.or(by_format).filter(|_| !model.is_flat)) {
            Some(forward) => looking(forward, up),
            None => Quat::IDENTITY,
        };

        let (habits, own) = (Habits::of(&clips, &[]), clips.iter().map(|name| read(name)));
        let own: Vec<_> = own.collect();
        let find = |name: &Option<String>| own[clips.binary_search(name.as_ref()?).ok()?].as_ref();
        let standing = model.places(find(&habits.idle).zip(Some(0.0)));
        let to_body = Affine3A::from_quat(stance.inverse());
        let standing: Vec<_> = standing.into_iter().map(|place| to_body * place).collect();
        let physique = Physique::measure(&rig, &skeleton, &standing);
        let eyeline = skeleton.head.map(|head| {
            let way = rig.rest[head].inverse().transform_vector3(stance * Vec3::NEG_Z);
            let has_mesh = model.under([head]);
            let has_mesh = model.parts.iter().flat_map(|it| &it.points).any(|it| has_mesh[it.0]);
            let eyes = physique.as_ref().filter(|_| has_mesh).map(|it| it.head.eyes);
            let eyes = eyes.map(|eyes| standing[head].inverse().transform_point3(eyes));
            let way = way.normalize_or(Vec3::NEG_Z);
            let way = if model.nodes[head].is_joint { way } else { face_axis(way) };
            (way, eyes.filter(|eyes| eyes.is_finite()).unwrap_or_default())
        });

        let soles = Soles::of(&rig, &skeleton, stance);
        let gaits = [&habits.walk, &habits.run]
            .map(|name| Some(soles.measure(model, name.as_ref()?, find(name)?)));
        let anatomy = Anatomy::of(&rig, &skeleton, stance).filter(|_| !model.is_flat);
        let parts = BodyPart::ALL.map(|part| model.under(skeleton.roots(part, anatomy.as_ref())));
        let standing_eyes =
            skeleton.head.zip(eyeline).map(|(head, it)| standing[head].transform_point3(it.1));
        let grips =
            skeleton.hands.map(|it| it.map_or_else(default, |hand| grip(&rig, hand, stance)));
        let face = Face::find(&rig, &skeleton, stance);
        let spare_parts = spare_parts(model, &skeleton);
        // A card that is drawn in 3D is a sprite too.
        let is_card = |body: &Physique| body.max.z - body.min.z < 1e-5 * body.height();
        (measured.parts, measured.targets) = default();
        let mut described = Self {
            stance,
            is_flat: measured.is_flat || physique.as_ref().is_some_and(is_card),
            physique,
            eyeline,
            face,
            spare_parts,
            grips,
            skeleton,
            has_skin: measured.nodes.iter().any(|node| node.is_joint),
            faces_by_skeleton: by_skeleton.is_some(),
            clips,
            acts: Vec::new(),
            library: default(),
            borrowed: Vec::new(),
            habits,
            gaits,
            anatomy,
            parts,
            standing_eyes: standing_eyes.unwrap_or_default(),
            soles,
            memory: default(),
            model: measured,
        };
        described.acts = own.iter().map(|clip| Some(Act::of(&described, clip.as_ref()?))).collect();
        described
    }

    /// Whether each node belongs to `part`.
    pub(crate) fn nodes_of(&self, part: BodyPart) -> &[bool] {
        &self.parts[part as usize]
    }

    /// Its own clip of that name, as a way to travel. The first time, `with_clip` is given a way to measure it.
    pub(super) fn gait(
        &self,
        name: &str,
        with_clip: impl FnOnce(&dyn Fn(&Clip) -> Gait) -> Option<Gait>,
    ) -> Option<Gait> {
        let mut others = self.memory.gaits.lock().unwrap_or_else(PoisonError::into_inner);
        let known = self.gaits.iter().flatten().chain(&*others).find(|it| it.clip() == name);
        known.cloned().or_else(|| {
            self.clips.iter().find(|clip| *clip == name)?;
            let gait = with_clip(&|clip| self.soles.measure(&self.model, name, clip))?;
            others.push(gait.clone());
            Some(gait)
        })
    }

    /// The way that it faces, in the entity's own axes.
    pub fn forward(&self) -> Dir3 {
        let forward = (self.stance * Vec3::NEG_Z * 1e4).round();
        Dir3::new(forward).unwrap_or(Dir3::NEG_Z)
    }

    /// The name that its rig gives `bone`.
    pub fn bone(&self, bone: Bone) -> Option<&str> {
        Some(&self.model.nodes[self.skeleton.bone(bone)?].name)
    }

    /// Whether a path's step `name` leads anywhere in it.
    pub(crate) fn has_part(&self, name: &str) -> bool {
        self.model.nodes.iter().any(|node| node.name == name)
            || Bone::named(name).is_some_and(|bone| self.node(bone).is_some())
    }

    /// The node that a path's `bone` stands for. With no neck, the head turns where a neck would.
    pub(crate) fn node(&self, bone: Bone) -> Option<NodeId> {
        self.skeleton.bone(bone).or(self.skeleton.head.filter(|_| bone == Bone::Neck))
    }

    /// Where `bone` holds a prop, in its own space.
    pub(crate) fn grip(&self, bone: Bone) -> Option<Affine3A> {
        Some(self.grips[[Bone::LeftHand, Bone::RightHand].iter().position(|it| *it == bone)?])
    }

    /// From its soles to the top of its head or hat, as it stands. `None` if it has no visible mesh.
    pub fn height(&self) -> Option<f32> {
        self.physique.as_ref().map(Physique::height)
    }

    /// From its soles to its eyes.
    pub fn eye_height(&self) -> Option<f32> {
        self.physique.as_ref().map(|body| body.head.eyes.y - body.min.y)
    }

    /// The names of its own clips, in order.
    pub fn clips(&self) -> &[String] {
        &self.clips
    }

    /// The name of the clip in which it stands.
    pub fn idle(&self) -> Option<&str> {
        self.habits.idle.as_deref()
    }

    /// Its plain walk, straight ahead.
    pub fn walk(&self) -> Option<&Gait> {
        self.usual_gait(0, &self.habits.walk)
    }

    /// Its plain run, straight ahead.
    pub fn run(&self) -> Option<&Gait> {
        self.usual_gait(1, &self.habits.run)
    }

    fn usual_gait(&self, place: usize, name: &Option<String>) -> Option<&Gait> {
        let borrow = || self.borrowed_gait(name.as_ref()?, self.library.find(name.as_ref()?)?);
        self.gaits[place]
            .as_ref()
            .or_else(|| self.memory.borrowed_gaits[place].get_or_init(borrow).as_ref())
    }

    pub(crate) fn has_skin(&self) -> bool {
        self.has_skin
    }

    pub(crate) fn has_legs(&self) -> bool {
        self.skeleton.feet.iter().any(Option::is_some)
    }

    /// Whether it has a head or legs.
    pub(crate) fn is_creature(&self) -> bool {
        self.has_legs() || self.skeleton.head.is_some()
    }

    /// Whether it is a creature, and not a place that holds one.
    pub(crate) fn is_somebody(&self) -> bool {
        self.is_creature() && self.physique.as_ref().is_none_or(|body| !body.is_lodger)
    }

    /// Whether it is a place with a creature in it.
    pub(crate) fn only_holds_somebody(&self) -> bool {
        self.is_creature() && !self.is_somebody()
    }

    /// Metres from its soles up to its origin, under `transform`.
    pub(crate) fn origin_height(&self, transform: GlobalTransform) -> Option<f32> {
        let soles = self.stance * Vec3::Y * self.physique.as_ref()?.min.y;
        Some(-transform.affine().transform_vector3(soles).y)
    }

    /// The box round its body under `transform`, in metres along the axes of that.
    pub(crate) fn bounds(&self, transform: GlobalTransform) -> Option<Aabb3d> {
        let Physique { min, max, .. } = *self.physique.as_ref()?;
        let corners = corners(min, max).map(|it| transform.transform_point(self.stance * it));
        Some(Aabb3d::from_point_cloud(isometry(transform).inverse(), corners.into_iter()))
    }

    /// How `transform` stretches it: across, upward and forward.
    pub(crate) fn scale(&self, transform: GlobalTransform) -> Vec3 {
        let stretch = |axis| transform.affine().transform_vector3(self.stance * axis).length();
        Vec3::AXES.map(stretch).into()
    }

    /// Why a walk of its glides, with the remedy.
    pub(crate) fn lack_of_walk(&self) -> Option<&'static str> {
        let glides = !self.is_flat
            && self.walk().is_none()
            && self.run().is_none()
            && (self.has_legs() || self.has_skin);
        glides.then_some(
            "has no clip with \"walk\" in its name, so it glides. Name the clip in the Move's \
             `anim`, or give it one in a `Repertoire` or a `ClipLibrary`",
        )
    }

    /// What is missing or damaged, each with its remedy.
    pub fn gaps(&self) -> Vec<String> {
        let is_somebody = self.is_creature() || self.has_skin;
        let is_unmeasured = self.walk().is_some_and(|walk| walk.speed().is_none());
        let gaps = [
            (self.has_skin && !self.faces_by_skeleton && self.model.forward.is_none()).then_some(
                "has no bones named left and right, so the way it faces is assumed. If that is \
                 wrong, give it `Figure::facing`",
            ),
            (is_somebody && self.skeleton.head.is_none()).then_some(
                "has no head bone, so a gaze turns its whole body. Name a bone in the Gaze's `head`",
            ),
            self.lack_of_walk(),
            is_unmeasured.then_some(
                "has no feet that move in its walk, so that is taken to cover 1.4 m a second. If \
                 it slides, give it `Figure::walking_at`",
            ),
            (self.has_skin && self.idle().is_none()).then_some(
                "has no clip with \"idle\" in its name, so it stands as it was modelled. Cue a \
                 clip, or give it one in a `Repertoire` or a `ClipLibrary`",
            ),
        ];
        let gaps = gaps.into_iter().flatten().map(|gap| format!("it {gap}"));
        let unmapped = self
            .face
            .missing
            .iter()
            .map(|name| format!("its `FaceMap` names {name:?}, which its model lacks"));
        self.model.damage.iter().cloned().chain(gaps).chain(unmapped).collect()
    }

    /// What was found, as labels and their values.
    pub(crate) fn findings(&self) -> Vec<(&'static str, String)> {
        let forward = *self.forward();
        let axis = forward.abs().max_position();
        let way = match forward[axis] {
            1.0 => format!("+{}", ["X", "Y", "Z"][axis]),
            -1.0 => format!("-{}", ["X", "Y", "Z"][axis]),
            _ => format!("{forward:.2}"),
        };
        let why = match self.model.forward {
            Some(_) => "by its Figure",
            None if self.faces_by_skeleton => "by its skeleton",
            None => "assumed",
        };
        let size = self.height().zip(self.eye_height());
        let gait = |gait: &Gait| match gait.speed() {
            Some(speed) => format!("{}, {speed:.2} m/s", gait.clip()),
            None => gait.clip().into(),
        };
        let mut all = vec![
            ("faces", Some(format!("{way}, {why}"))),
            ("height", size.map(|(height, eyes)| format!("{height:.2} m, eyes at {eyes:.2} m"))),
        ];
        all.extend(Bone::ALL.iter().map(|&bone| (bone.name(), self.bone(bone).map(Into::into))));
        all.extend(self.face_findings());
        all.extend([
            ("idle", self.habits.idle.clone()),
            ("walk", self.walk().map(gait)),
            ("run", self.run().map(gait)),
        ]);
        all.into_iter().map(|(label, value)| (label, value.unwrap_or("none".into()))).collect()
    }
}

impl fmt::Display for Character {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (label, value) in self.findings() {
            writeln!(out, "{label:<11} {}", value.escape_debug())?;
        }
        let clips: Vec<_> = self.clips.iter().map(|it| it.escape_debug().to_string()).collect();
        let clips = if clips.is_empty() { "none".into() } else { clips.join(", ") };
        write!(out, "{:<11} {clips}", "clips")?;
        self.gaps().iter().try_for_each(|gap| write!(out, "\nnote: {gap}"))
    }
}

/// The axis that a rigid head's face is on. It has no rest pose, and may have been caught in a nod or a glance.
pub(crate) fn face_axis(forward: Vec3) -> Vec3 {
    let axis = if forward.z.abs() > 0.5 { 2 } else { forward.abs().max_position() };
    Vec3::AXES[axis] * forward[axis].signum()
}
