//! Everything about a sequence that only its level can show to be wrong.

use std::{collections::HashSet, path::PathBuf};

use bevy::math::Isometry3d;

use super::{Blocking, USUAL_ASPECT, aspect_of, framing_check::FramingCheck, walk_check};
use crate::{
    actors::{Gaze, Walk},
    base::spelling::nearest,
    base::spelling::suggestion,
    character::Bone,
    character::Character,
    sequence::{DocPath, Problem, SequenceAsset, asset_path, loader::load_sequence},
    set::{Set, SetEntity},
    timeline::{Timeline, kind::TrackKinds},
    tracks::{Expression, Morph},
};

/// Finds what is wrong with sequences on a [`Set`], for a game's own tests.
///
/// It reports, with times, a name that is not in the set, a camera inside geometry, a subject or
/// speaker who is hidden or out of frame, a crossed line and a jump cut. It reports a walk through furniture, into
/// another actor, to a place with no way, or at a silly speed. It also reports an animation
/// or a bone that an actor lacks, a misspelt property path, and a file that is not in the assets folder.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_director::{cinematography::SetCheck, loader::load_sequence, set::Set};
/// # let app = App::new();
/// let set = Set::of_meshes(app.world())?;
/// let check = SetCheck::new(&set).aspects([16.0 / 9.0, 4.0 / 3.0]).assets("assets");
/// assert_eq!(check.problems(&load_sequence("assets/sequences/intro.dir.ron".as_ref())?), []);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct SetCheck<'a> {
    set: Set<'a>,
    aspect: f32,
    assets: Option<PathBuf>,
    kinds: TrackKinds,
}

impl<'a> SetCheck<'a> {
    /// A check at 16:9, which knows the crate's own kinds of track and looks for no file.
    pub fn new(set: &Set<'a>) -> Self {
        Self { set: set.clone(), aspect: USUAL_ASPECT, assets: None, kinds: TrackKinds::built_in() }
    }

    /// Sets the widths over heights of the screens that the game ships on. A sequence's letterbox takes their place.
    #[must_use]
    pub fn aspects(self, aspects: impl IntoIterator<Item = f32>) -> Self {
        // A lens fixes the picture's height, so the narrowest screen shows the least.
        Self { aspect: aspects.into_iter().reduce(f32::min).unwrap_or(self.aspect), ..self }
    }

    /// Sets the folder in which the files that a sequence names must be. Nested files are read from it.
    #[must_use]
    pub fn assets(self, folder: impl Into<PathBuf>) -> Self {
        Self { assets: Some(folder.into()), ..self }
    }

    /// Sets the kinds of track that are read, as the game's [`TrackKinds`] resource has them.
    #[must_use]
    pub fn kinds(self, kinds: TrackKinds) -> Self {
        Self { kinds, ..self }
    }

    /// All of them are warnings. Those that need no level are [`TrackKinds::problems`].
    pub fn problems(&self, sequence: &SequenceAsset) -> Vec<Problem> {
        let mut problems = self.missing_names(sequence);
        problems.extend(self.problems_besides_names(sequence));
        problems
    }

    /// Where the check takes the entity called `name` to be at `secs` seconds. It is where a seek would show it.
    pub fn pose_of(&self, sequence: &SequenceAsset, name: &str, secs: f32) -> Option<Isometry3d> {
        let blocking = self.blocking(sequence);
        Some(blocking.pose(blocking.set.entities.find(name)?, secs))
    }

    fn blocking(&self, sequence: &SequenceAsset) -> Blocking<'a> {
        let read = |file: &str| {
            let path = asset_path(file).ok().filter(|path| path.source().as_str().is_none())?;
            load_sequence(&self.assets.as_ref()?.join(path.path())).ok()
        };
        let set = self.set.clone();
        #[cfg(feature = "interchange")]
        let set = self.assets.iter().fold(set, |set, folder| set.with_extras(sequence, folder));
        Blocking::of_timeline(
            &set,
            Timeline::of_tracks_and_shots(sequence, &self.kinds, read),
            Vec::new(),
        )
    }

    pub(crate) fn problems_besides_names(&self, sequence: &SequenceAsset) -> Vec<Problem> {
        let blocking = self.blocking(sequence);
        let set = &blocking.set;
        let mut problems =
            FramingCheck::new(&blocking, sequence, aspect_of(sequence, self.aspect)).problems();
        problems.extend(walk_check::problems(&blocking));
        problems.extend(missing_animations(set, sequence));
        problems.extend(self.missing_parts(set, sequence));
        problems.extend(self.kinds.misspelt_paths(sequence));
        if let Some(folder) = &self.assets {
            problems.extend(self.kinds.missing_files(sequence, |file| folder.join(file).is_file()));
        }
        problems
    }

    fn missing_names(&self, sequence: &SequenceAsset) -> Vec<Problem> {
        /// Each hint compares the name with all of the set's.
        const MOST_HINTS: usize = 20;
        let spawned = self.kinds.spawned_names(sequence);
        let is_spawned =
            |name: &str| spawned.iter().any(|it| name.split('/').next() == Some(it) || it == name);
        let names = self.kinds.entity_names(sequence).into_iter();
        let missing = names.filter(|(_, name)| !self.set.has(name) && !is_spawned(name));
        let problem = |(index, (path, name)): (usize, (DocPath, String))| {
            let hint = suggestion(&name, self.set.names().filter(|_| index < MOST_HINTS));
            Problem::timed(sequence, path, format!("nobody in the set is named {name:?}{hint}"))
        };
        missing.enumerate().map(problem).collect()
    }

    /// What walks and gazes need of their actors. Each lack is said once.
    fn missing_parts(&self, set: &Set, sequence: &SequenceAsset) -> Vec<Problem> {
        let (mut problems, mut said) = (Vec::new(), HashSet::new());
        self.kinds.read_clips(&sequence.tracks, |track, clip, data| {
            let name =
                sequence.tracks[track].entity_name().filter(|_| !sequence.tracks[track].mute);
            let Some((name, id)) = name.and_then(|name| Some((name, set.entities.find(name)?)))
            else {
                return;
            };
            let entity = set.entity(id);
            let of_walk =
                data.value.downcast_ref::<Walk>().and_then(|walk| match &entity.character {
                    // With no clip at all, the game may well have them elsewhere.
                    _ if walk.anim.is_empty()
                        || walk.to.is_empty()
                        || entity.animations.is_none() =>
                    {
                        None
                    }
                    own if walk.has_usual_anim() => own.as_ref()?.lack_of_walk().map(String::from),
                    _ => lack_of_animation(entity, &walk.anim),
                });
            let gaze = data.value.downcast_ref::<Gaze>().filter(|gaze| !gaze.head.is_empty());
            let of_gaze =
                gaze.filter(|gaze| !set.has(&format!("{name}/{}", gaze.head))).map(|gaze| {
                    let own = entity.character.as_ref().and_then(|it| it.bone(Bone::Head));
                    let hint = own.map(|own| format!("; its head is {own:?}")).unwrap_or_default();
                    format!("has no bone {:?}{hint}", gaze.head)
                });
            let of_face = || lack_of_face(entity.character.as_ref()?, &*data.value);
            if let Some(lack) =
                of_walk.or(of_gaze).or_else(of_face).filter(|lack| said.insert((id, lack.clone())))
            {
                let path = DocPath::item("tracks", track).field("clips").index(clip);
                problems.push(Problem::timed(sequence, path, format!("{:?} {lack}", entity.name)));
            }
        });
        problems
    }
}

/// A file does not have the game's `FaceMap`, so of moods only a slip of the finger counts.
fn lack_of_face(character: &Character, data: &dyn std::any::Any) -> Option<String> {
    let is_misspelt = |it: &&Expression| nearest(&it.mood, character.moods().into_iter()).is_some();
    let of_mood =
        data.downcast_ref().filter(is_misspelt).and_then(|it| character.lack_of_mood(&it.mood));
    of_mood.or_else(|| character.lack_of_morph_target(&data.downcast_ref::<Morph>()?.name))
}

fn lack_of_animation(entity: &SetEntity, anim: &str) -> Option<String> {
    let is_lacking = |known: &&Vec<String>| {
        !known.iter().any(|it| it == anim) && crate::sequence::file_and_clip(anim).is_none()
    };
    let known = entity.animations.as_ref().filter(is_lacking)?;
    Some(format!("has no animation {anim:?}{}", suggestion(anim, known.iter().map(String::as_str))))
}

fn missing_animations(set: &Set, sequence: &SequenceAsset) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (track, actor) in sequence.actors.iter().enumerate() {
        let entity = actor.target.entity_name().and_then(|name| set.entities.find(name));
        let Some(entity) = entity.map(|id| set.entity(id)) else { continue };
        for (index, cue) in actor.cues.iter().enumerate() {
            let Some(lack) = lack_of_animation(entity, &cue.anim) else { continue };
            let path = DocPath::item("actors", track).field("cues").index(index);
            let cause = format!("at {:.1} s {:?} {lack}", cue.start, entity.name);
            problems.push(Problem::warning(path, cause));
        }
    }
    problems
}
