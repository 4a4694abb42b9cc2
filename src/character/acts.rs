//! All that a character can play, its own clips and those that it borrows, and what each does to it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bevy::{math::Affine3A, platform::collections::HashMap, prelude::*};

use super::{
    Character, Gait, Library,
    gait::{IDLE, RUN, WALK, plainest},
    library::LibraryClip,
    model::Clip,
    movement::Movement,
    retarget,
    travel::Travel,
    words::Words,
};

/// Moments of a clip at which the place of the eyes is noted.
const GLIMPSES: usize = 5;

/// The share of their height by which somebody's eyes are away from where they stand, in a pose that a camera must allow for.
pub(super) const POSE: f32 = 0.1;

/// What one clip does to one character.
#[derive(Clone, Debug)]
pub(crate) struct Act {
    pub secs: f32,
    pub travel: Option<Travel>,
    /// From its start to its end, in the body's space and without the travel: from where it has its eyes as it stands.
    eyes: [Vec3; GLIMPSES],
}

impl Act {
    pub(super) fn of(character: &Character, clip: &Clip) -> Self {
        let (travel, to_body) =
            (Travel::of(character, clip), Affine3A::from_quat(character.stance.inverse()));
        let eyes = |glimpse: usize| {
            let (t, (_, own)) =
                (clip.secs * glimpse as f32 / (GLIMPSES - 1) as f32, character.eyeline?);
            let head = to_body * character.model.place(character.skeleton.head?, clip, t);
            let carried = travel.as_ref().map_or_else(default, |it| it.carried(t, Vec3::ONE));
            let moved = carried.inverse() * head.transform_point3(own) - character.standing_eyes;
            Some(moved).filter(|it| it.is_finite())
        };
        let eyes = std::array::from_fn(|glimpse| eyes(glimpse).unwrap_or_default());
        Self { secs: clip.secs, eyes, travel }
    }

    /// Whether it ever has `character` far from standing.
    pub fn is_pose_of(&self, character: &Character) -> bool {
        character.height().is_some_and(|own| self.eyes.iter().any(|it| it.length() > POSE * own))
    }

    /// How far it has moved the eyes from where they are in a standing body, `secs` into it.
    pub fn eye_shift(&self, secs: f32) -> Vec3 {
        let place = (secs / self.secs).clamp(0.0, 1.0).max(0.0) * (GLIMPSES - 1) as f32;
        let at = (place as usize).min(GLIMPSES - 2);
        self.eyes[at].lerp(self.eyes[at + 1], place - at as f32)
    }
}

/// A clip of another rig, made to fit.
#[derive(Debug)]
pub(crate) struct Fitted {
    pub movement: Arc<Movement>,
    pub act: Act,
    gait: OnceLock<Gait>,
}

/// The clips that a character knows by what they show.
#[derive(Clone, Debug, Default)]
#[cfg_attr(not(feature = "animation"), allow(dead_code))]
pub(crate) struct Habits {
    pub idle: Option<String>,
    pub walk: Option<String>,
    pub run: Option<String>,
    pub seated: Option<String>,
    pub talk: Option<String>,
    pub seated_talk: Option<String>,
}

impl Habits {
    /// Its own clips come before those that it can borrow.
    pub(super) fn of(own: &[String], borrowed: &[String]) -> Self {
        const SIT: &[&str] = &["sit", "sitting", "seated"];
        const TALK: &[&str] = &["talk", "talking", "speak", "speaking"];
        const NOT_STILL: &[&str] =
            &["down", "up", "standup", "enter", "exit", "to", "start", "end"];
        const NOT_ON_SEAT: &[&str] = &["floor", "ground", "pose", "talk", "talking"];
        let either =
            |find: &dyn Fn(&[String]) -> Option<&String>| find(own).or(find(borrowed)).cloned();
        Self {
            idle: either(&|names| plainest(names, IDLE)),
            walk: either(&|names| plainest(names, WALK)),
            run: either(&|names| plainest(names, RUN)),
            seated: either(&|names| meaning(names, &[SIT], &[NOT_STILL, NOT_ON_SEAT])),
            talk: either(&|names| meaning(names, &[TALK], &[SIT, WALK, &["phone"]])),
            seated_talk: either(&|names| meaning(names, &[SIT, TALK], &[])),
        }
    }

    #[cfg(feature = "animation")]
    pub fn all(&self) -> impl Iterator<Item = &str> {
        let Self { idle, walk, run, seated, talk, seated_talk } = self;
        [idle, walk, run, seated, talk, seated_talk].into_iter().filter_map(Option::as_deref)
    }
}

/// Of `names`, the shortest that has a word of each of `needs`, and none of any of `shuns`.
pub(crate) fn meaning<'a>(
    names: &'a [String],
    needs: &[&[&str]],
    shuns: &[&[&str]],
) -> Option<&'a String> {
    let rated = names.iter().map(|name| (Words::of(name), name)).filter(|(words, _)| {
        needs.iter().all(|any| words.has(any)) && !shuns.iter().any(|any| words.has(any))
    });
    rated.min_by_key(|(words, name)| (words.iter().count(), *name)).map(|(_, name)| name)
}

/// What is worked out when it is first wanted. A copy of a character begins anew.
#[derive(Debug, Default)]
pub(super) struct Memory {
    /// By the id of the library's clip. `None` if it fits no bone.
    fitted: Mutex<HashMap<u64, Arc<OnceLock<Option<Arc<Fitted>>>>>>,
    /// Of its own clips, by name.
    #[cfg(feature = "animation")]
    movements: Mutex<HashMap<String, Arc<Movement>>>,
    pub gaits: Mutex<Vec<Gait>>,
    /// Its walk and its run, where it has borrowed them.
    pub borrowed_gaits: [OnceLock<Option<Gait>>; 2],
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Character {
    /// The same character, which can also play the clips of `library`.
    #[must_use]
    pub fn with_library(&self, library: &Library) -> Self {
        let is_new = |name: &&str| !self.clips.iter().any(|own| own == name);
        let offered = library.names().filter(is_new).filter(|_| self.anatomy.is_some());
        let mut borrowed: Vec<_> = offered.map(String::from).collect();
        borrowed.sort();
        borrowed.dedup();
        let mut with = self.clone();
        with.habits = Habits::of(&self.clips, &borrowed);
        (with.borrowed, with.library) = (borrowed, library.clone());
        with
    }

    /// The names of the library's clips that it can play besides its own, in order.
    pub fn borrowed_clips(&self) -> &[String] {
        &self.borrowed
    }

    /// Seconds that one of its own clips lasts, or one of the library's.
    pub fn clip_secs(&self, name: &str) -> Option<f32> {
        self.own_act(name).map(|it| it.secs).or_else(|| Some(self.library.find(name)?.clip.secs))
    }

    pub(crate) fn own_act(&self, name: &str) -> Option<&Act> {
        self.acts[self.clips.binary_search_by(|it| it.as_str().cmp(name)).ok()?].as_ref()
    }

    /// What one of its own clips does, or one of the library's.
    pub(crate) fn act(&self, name: &str) -> Option<Act> {
        // With no assets to load from, a file's clip is looked for in the library.
        let borrowed = || {
            self.library.find(crate::sequence::file_and_clip(name).map_or(name, |(_, clip)| clip))
        };
        self.own_act(name).cloned().or_else(|| Some(self.fitted(borrowed()?)?.act.clone()))
    }

    fn slot(&self, clip: &LibraryClip) -> Arc<OnceLock<Option<Arc<Fitted>>>> {
        let mut all = self.memory.fitted.lock().unwrap_or_else(PoisonError::into_inner);
        all.entry(clip.id).or_default().clone()
    }

    /// `None` if it fits no bone. The first time takes a while, and any thread may be the first.
    pub(crate) fn fitted(&self, clip: &LibraryClip) -> Option<Arc<Fitted>> {
        let fit = || {
            let movement = Arc::new(retarget::fit(self, &clip.rig, &clip.clip)?);
            let act = Act::of(self, &movement.as_clip());
            Some(Arc::new(Fitted { movement, act, gait: OnceLock::new() }))
        };
        self.slot(clip).get_or_init(fit).clone()
    }

    /// Has another thread fit `clip`, and says whether [`Self::fitted`] would answer at once.
    #[cfg(feature = "animation")]
    pub(crate) fn fit_soon(self: &Arc<Self>, clip: &Arc<LibraryClip>) -> bool {
        let mut all = self.memory.fitted.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(slot) = all.get(&clip.id) {
            return slot.get().is_some();
        }
        all.insert(clip.id, default());
        drop(all);
        let (character, clip) = (self.clone(), clip.clone());
        let fit = async move {
            character.fitted(&clip);
            if [&character.habits.walk, &character.habits.run].contains(&&Some(clip.name.clone())) {
                character.borrowed_gait(&clip.name, &clip);
            }
        };
        bevy::tasks::AsyncComputeTaskPool::get_or_init(default).spawn(fit).detach();
        false
    }

    /// `clip` as a way to travel, under the name that a walk gives it.
    pub(crate) fn borrowed_gait(&self, name: &str, clip: &LibraryClip) -> Option<Gait> {
        let fitted = self.fitted(clip)?;
        let measure = || self.soles.measure(&self.model, name, &fitted.movement.as_clip());
        Some(fitted.gait.get_or_init(measure).clone())
    }

    /// One of its own clips. The first time, `with_clip` is given a way to sample it.
    #[cfg(feature = "animation")]
    pub(super) fn own_movement(
        &self,
        name: &str,
        with_clip: impl FnOnce(&dyn Fn(&Clip) -> Movement) -> Option<Movement>,
    ) -> Option<Arc<Movement>> {
        let mut all = self.memory.movements.lock().unwrap_or_else(PoisonError::into_inner);
        if !all.contains_key(name) {
            all.insert(
                name.into(),
                with_clip(&|clip| Movement::of_clip(&self.model, clip))?.into(),
            );
        }
        all.get(name).cloned()
    }
}
