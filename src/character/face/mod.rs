//! What a character's face can do, and with which morph targets, sprite clips and bones.

mod conventions;
mod hinges;
mod map;
mod mood;

pub(crate) use hinges::{Hinge, Hinges};
pub use map::{FaceMap, FaceShape};
pub(crate) use mood::Mood;

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    Character,
    bones::{Rig, Skeleton},
    model::NodeId,
};
use crate::{base::spelling::suggestion, speech::Viseme};
use conventions::{Recipe, plain};

/// A place among a face's targets.
pub(crate) type TargetId = usize;

/// Targets, each with its weight.
pub(crate) type Shape = Vec<(TargetId, f32)>;

/// The morph targets, or the sprite clips, of one name. They move together, on whichever meshes they are.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub name: String,
    pub region: Region,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Region {
    Eyes,
    /// Also the whole face.
    Mouth,
    Other,
}

/// An entity that has morph weights or sprite clips.
#[derive(Clone, Debug)]
pub(crate) struct Holder {
    pub node: NodeId,
    pub is_sprite: bool,
    /// In its own order.
    pub targets: Vec<TargetId>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Face {
    pub targets: Vec<Target>,
    by_name: HashMap<String, TargetId>,
    pub holders: Vec<Holder>,
    pub visemes: [Shape; Viseme::ALL.len()],
    /// Only of a face with no visemes.
    pub open: Shape,
    /// A sprite's mouth between words.
    pub rest: Option<TargetId>,
    pub blink: Shape,
    pub brows: Shape,
    /// To its left, its right, up and down. Only of a face with no eye bones.
    pub looks: [Shape; 4],
    /// The game's first.
    moods: Vec<(String, Shape)>,
    pub hinges: Hinges,
    /// The share of a look by which its eye bones turn.
    pub eye_gain: f32,
    /// What the `FaceMap` names, and the model lacks.
    pub(super) missing: Vec<String>,
}

/// A face's targets, by their plain names.
struct Names(HashMap<String, Vec<TargetId>>);

impl Names {
    /// The first of `names`, which `|` parts, or else both of its sides.
    fn find(&self, names: &str) -> Vec<TargetId> {
        let sides = |name: &str| {
            let all = ["left", "right"].map(|side| self.0.get(&format!("{name}{side}")));
            Some(all.into_iter().flatten().flatten().copied().collect())
                .filter(|it: &Vec<_>| !it.is_empty())
        };
        names
            .split('|')
            .find_map(|it| self.0.get(it).cloned().or_else(|| sides(it)))
            .unwrap_or_default()
    }

    fn has(&self, names: &str) -> bool {
        !self.find(names).is_empty()
    }

    fn make(&self, recipe: &[(&str, f32)]) -> Shape {
        let each = |&(names, weight): &(&str, f32)| {
            self.find(names).into_iter().map(move |it| (it, weight))
        };
        recipe.iter().flat_map(each).collect()
    }

    fn first(&self, recipes: &[Recipe]) -> Shape {
        recipes.iter().find(|it| self.has(it[0].0)).map_or_else(default, |it| self.make(it))
    }

    /// `mapped` are the game's.
    fn visemes(&self, mapped: [Option<Shape>; Viseme::ALL.len()]) -> [Shape; Viseme::ALL.len()] {
        use conventions::{
            ARKIT, RHUBARB, VOWELS, of_arkit, of_own, of_rhubarb, of_vowels, own_names,
        };
        // One target called "A" is more likely a variant of the model than a vowel.
        let has_vowels = VOWELS.iter().filter(|&&it| self.has(own_names(it))).count() >= 3;
        let own = |viseme: Viseme| match &mapped[viseme as usize] {
            Some(shape) => Some(shape.clone()),
            None if RHUBARB.iter().all(|it| self.has(it)) => Some(self.make(of_rhubarb(viseme))),
            None if has_vowels => {
                Some(self.make(&of_own(viseme))).filter(|_| self.has(own_names(viseme)))
            }
            None => ARKIT.iter().all(|it| self.has(it)).then(|| self.make(of_arkit(viseme))),
        };
        let stand_in = |&(vowel, share): &(Viseme, f32)| {
            own(vowel).into_iter().flatten().map(move |(target, weight)| (target, weight * share))
        };
        Viseme::ALL
            .map(|it| own(it).unwrap_or_else(|| of_vowels(it).iter().flat_map(stand_in).collect()))
    }
}

impl Face {
    pub(super) fn find(rig: &Rig, skeleton: &Skeleton, stance: Quat) -> Self {
        let map = &rig.model.face_map;
        let (mut face, mut names) = (Self::default(), Names(default()));
        for list in &rig.model.targets {
            let targets = list.names.iter().map(|name| face.add_target(name, &mut names)).collect();
            face.holders.push(Holder { node: list.node, is_sprite: list.is_sprite, targets });
        }
        let mapped =
            |wanted: FaceShape| Some(face.mapped(&map.shapes.iter().rfind(|it| it.0 == wanted)?.1));
        let or_found = |shape, recipes| mapped(shape).unwrap_or_else(|| names.first(recipes));
        let visemes = match mapped(FaceShape::Open) {
            Some(_) => default(),
            None => names.visemes(Viseme::ALL.map(|it| mapped(FaceShape::Viseme(it)))),
        };
        let has_visemes = visemes.iter().any(|it| !it.is_empty());
        let open =
            if has_visemes { Vec::new() } else { or_found(FaceShape::Open, conventions::OPEN) };
        let mut hinges = Hinges::find(rig, skeleton, stance, map);
        hinges.jaw = hinges.jaw.filter(|_| !map.jaw.is_empty() || !has_visemes && open.is_empty());
        let mut ways =
            [FaceShape::LookLeft, FaceShape::LookRight, FaceShape::LookUp, FaceShape::LookDown]
                .into_iter();
        let looks = conventions::LOOKS.map(|recipes| {
            let found = || hinges.eyes.is_empty().then(|| names.first(recipes));
            ways.next().and_then(mapped).or_else(found).unwrap_or_default()
        });
        let own_moods = map.shapes.iter().rev().filter_map(|(shape, targets)| match shape {
            FaceShape::Mood(name) => Some((name.clone(), face.mapped(targets))),
            _ => None,
        });
        let built_in =
            Mood::ALL.map(|it| (it.name().into(), names.first(conventions::of_mood(it))));
        let bones = map
            .eyes
            .iter()
            .chain([&map.jaw])
            .filter(|name| !rig.model.nodes.iter().any(|it| it.name == **name));
        let targets = map.shapes.iter().flat_map(|it| &it.1).map(|it| &it.0);
        Self {
            missing: bones.chain(targets.filter(|it| face.target(it).is_none())).cloned().collect(),
            moods: own_moods.chain(built_in).collect(),
            rest: names.find(conventions::REST).first().copied(),
            blink: or_found(FaceShape::Blink, conventions::BLINK),
            brows: or_found(FaceShape::Brows, conventions::BROWS),
            // VRoid's irises are flat, and lie far in front of their bones.
            eye_gain: if names.has("fcleyeclose") { 0.35 } else { 1.0 },
            visemes,
            open,
            looks,
            hinges,
            ..face
        }
    }

    fn add_target(&mut self, name: &str, names: &mut Names) -> TargetId {
        *self.by_name.entry_ref(name).or_insert_with(|| {
            let plain = plain(name);
            let has = |any: &[&str]| any.iter().any(|it| plain.contains(it));
            let region = match () {
                _ if has(&["brow", "brw", "nose", "cheek"]) => Region::Other,
                _ if has(&["eye", "blink", "lid"]) => Region::Eyes,
                _ => Region::Mouth,
            };
            names.0.entry(plain).or_default().push(self.targets.len());
            self.targets.push(Target { name: name.into(), region });
            self.targets.len() - 1
        })
    }

    fn mapped(&self, targets: &[(String, f32)]) -> Shape {
        let usable = targets.iter().filter(|(_, weight)| weight.is_finite());
        usable.filter_map(|(name, weight)| Some((self.target(name)?, *weight))).collect()
    }

    /// The target of exactly that name.
    pub fn target(&self, name: &str) -> Option<TargetId> {
        self.by_name.get(name).copied()
    }

    /// How it shows a built-in mood, or one of the game's.
    pub fn mood(&self, name: &str) -> Option<&Shape> {
        self.moods.iter().find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| &it.1)
    }

    fn has_visemes(&self) -> bool {
        self.visemes.iter().any(|it| !it.is_empty())
    }

    pub fn has_mouth(&self) -> bool {
        self.has_visemes() || !self.open.is_empty() || self.hinges.jaw.is_some()
    }

    pub fn has_eyes(&self) -> bool {
        !self.hinges.eyes.is_empty() || self.looks.iter().any(|it| !it.is_empty())
    }

    /// Whether there is anything to act with.
    pub fn can_act(&self) -> bool {
        !self.targets.is_empty()
            || self.has_mouth()
            || self.hinges.head.or(self.hinges.chest).is_some()
    }
}

impl Character {
    /// The names of its morph targets, in the model's order. A name that several meshes have is listed once.
    pub fn morph_targets(&self) -> Vec<&str> {
        let mut is_morph = vec![false; self.face.targets.len()];
        let meshes = self.face.holders.iter().filter(|it| !it.is_sprite);
        meshes.flat_map(|it| &it.targets).for_each(|&target| is_morph[target] = true);
        self.face.targets.iter().zip(is_morph).filter(|it| it.1).map(|it| &*it.0.name).collect()
    }

    /// The moods that it can show: the built-in ones, and then those of its [`FaceMap`].
    pub fn moods(&self) -> Vec<&str> {
        let own = self.face.moods.iter().map(|it| &*it.0).filter(|it| Mood::named(it).is_none());
        Mood::ALL.map(Mood::name).into_iter().chain(own.rev()).collect()
    }

    /// What to say of it, if an `Expression` of that mood means nothing to it.
    pub(crate) fn lack_of_mood(&self, mood: &str) -> Option<String> {
        let is_known = self.face.mood(mood).is_some() || self.face.target(mood).is_some();
        (!is_known)
            .then(|| format!("has no mood {mood:?}{}", suggestion(mood, self.moods().into_iter())))
    }

    pub(crate) fn lack_of_morph_target(&self, name: &str) -> Option<String> {
        let hint = || suggestion(name, self.morph_targets().into_iter());
        self.face.target(name).is_none().then(|| format!("has no morph target {name:?}{}", hint()))
    }

    /// What was found of its face, as labels and their values.
    pub(super) fn face_findings(&self) -> [(&'static str, Option<String>); 4] {
        let face = &self.face;
        let bone = |hinge: &Hinge| &*self.model.nodes[hinge.node].name;
        let names = |shapes: &[Shape]| {
            let mut targets: Vec<_> = shapes.iter().flatten().map(|it| it.0).collect();
            targets.sort_unstable();
            targets.dedup();
            Vec::from_iter(targets.into_iter().map(|it| &*face.targets[it].name))
        };
        let listed = |names: Vec<&str>| match names[..] {
            [] => None,
            [first, _, _, _, ..] => Some(format!("{first} and {} more", names.len() - 1)),
            _ => Some(names.join(", ")),
        };
        let mouth = [
            names(&face.visemes),
            names(std::slice::from_ref(&face.open)),
            face.hinges.jaw.iter().map(bone).collect(),
        ];
        let eyes = [face.hinges.eyes.iter().map(bone).collect(), names(&face.looks)];
        let shown: Vec<_> = self
            .moods()
            .into_iter()
            .filter(|it| face.mood(it).is_some_and(|it| !it.is_empty()))
            .collect();
        [
            ("mouth", listed(mouth.concat())),
            ("eyes", listed(eyes.concat())),
            ("blink", listed(names(std::slice::from_ref(&face.blink)))),
            ("moods", Some(shown.join(", ")).filter(|it| !it.is_empty())),
        ]
    }
}
