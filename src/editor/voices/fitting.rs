//! Giving the files to their lines, and making room for them.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use super::{VoiceError, files::Found, lines::Saying};
use crate::{
    dialogue::Line,
    editor::authoring::{cutting::lengthen, frame_from, tidy},
    exchange::interchange::{
        Film,
        languages::entries::{change, clips_of},
    },
    sequence::{Clip, Payload, SequenceAsset},
    staging::draft::{
        restamping::{AddedTime, restamp},
        spoken_secs,
    },
    timeline::kind::{TrackKind, TrackKinds},
    tracks::NestedSequence,
};

/// Seconds that are not worth a retiming.
const SLACK: f32 = 1e-3;

/// The files that [`record`](super::record) has made or found.
///
/// It finds a line by its speaker and its words, so it also suits a sequence that was edited meanwhile.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Recorded {
    /// How many files were made.
    pub made: usize,
    /// What was left out, in words.
    pub notices: Vec<String>,
    /// The seconds of each line's own file, by its asset path.
    secs: BTreeMap<String, f32>,
    /// The voices that are no real recording.
    pub(super) replaceable: BTreeSet<String>,
    /// The own files of lines that were reworded, and have been recorded again.
    pub(super) retaken: BTreeSet<String>,
    /// The asset paths of those that were made.
    pub(crate) new_files: Vec<String>,
}

/// What giving lines their voices did to a sequence.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Fitted {
    /// Seconds that it has gained.
    pub added_secs: f32,
    /// Where time was opened and how much, in seconds, one after another.
    openings: Vec<(f32, f32)>,
}

impl Fitted {
    /// Where a moment of the sequence as it was is now.
    fn moment(&self, t: f32) -> f32 {
        self.openings.iter().fold(t, |t, &(at, secs)| if t > at { t + secs } else { t })
    }

    fn lengthen(
        &mut self,
        sequence: &mut SequenceAsset,
        kinds: &TrackKinds,
        [track, clip]: [usize; 2],
        secs: f32,
    ) -> Result<(), VoiceError> {
        let at = lengthen(sequence, kinds, [track, clip], secs).map_err(|cause| {
            VoiceError::Invalid(format!("tracks[{track}].clips[{clip}] cannot be retimed: {cause}"))
        })?;
        self.added_secs += secs;
        self.openings.push((at, secs));
        Ok(())
    }
}

fn changed<K: TrackKind>(data: &mut Payload, work: impl FnOnce(&mut K)) -> Result<(), VoiceError> {
    change(data, work).map_err(|error| VoiceError::Invalid(error.to_string()))
}

impl Recorded {
    pub(super) fn measure(&mut self, lines: &[Saying], assets: &Path) {
        let used = lines.iter().filter(|it| self.is_for(it)).map(Saying::own_file);
        for asset in BTreeSet::from_iter(used) {
            let secs = match Found::at(assets, &asset) {
                Found::Scratch(_, file) | Found::Real(file) => file.secs(),
                Found::Unknown => Err("it is not a file that can be opened".into()),
                Found::Nothing => continue,
            };
            match secs {
                Ok(secs) => _ = self.secs.insert(asset, secs),
                Err(cause) => self.notices.push(format!("{asset:?} cannot be read: {cause}")),
            }
        }
    }

    /// Whether `line` is to play its own file.
    fn is_for(&self, line: &Saying) -> bool {
        line.voice.is_empty()
            || self.replaceable.contains(&line.voice)
            || line.voice == line.own_file()
            || self.retaken.contains(&line.own_file())
    }

    /// Gives the lines of `sequence` their files, and lengthens each that is too short for its longest one.
    /// All that follows comes later, as after a ripple edit. A draft can still be drafted again.
    ///
    /// # Errors
    ///
    /// If such a line has a time that no edit can reach. `sequence` is then unchanged.
    pub fn apply(
        &self,
        sequence: &mut SequenceAsset,
        kinds: &TrackKinds,
    ) -> Result<Fitted, VoiceError> {
        let (mut new, mut fitted) = (sequence.clone(), Fitted::default());
        // A draft times a line by its original, and knows of no translation.
        for (is_original, time) in [(true, AddedTime::Drafted), (false, AddedTime::Kept)] {
            let old = new.clone();
            let lines = Saying::all(&old).into_iter();
            for line in
                lines.filter(|it| it.translation.is_none() == is_original && self.is_for(it))
            {
                self.give(&line, &mut new, kinds, &mut fitted)?;
            }
            restamp(&old, &mut new, time);
        }
        *sequence = new;
        Ok(fitted)
    }

    fn give(
        &self,
        line: &Saying,
        sequence: &mut SequenceAsset,
        kinds: &TrackKinds,
        fitted: &mut Fitted,
    ) -> Result<(), VoiceError> {
        let file = line.own_file();
        let Some(&secs) = self.secs.get(&file) else { return Ok(()) };
        // Opening time neither splits a line nor removes a track, so it is where it was.
        let clip = &mut sequence.tracks[line.track].clips[line.clip];
        if line.voice != file {
            changed(&mut clip.data, |data: &mut Line| match line.translation {
                Some(place) => data.translations[place].voice = file,
                None => data.voice = file,
            })?;
        }
        let lack = spoken_secs(secs) - (clip.end() - clip.start);
        if lack > SLACK {
            // Whole frames, so that all that follows stays on its own.
            fitted.lengthen(
                sequence,
                kinds,
                [line.track, line.clip],
                frame_from(sequence, lack),
            )?;
        }
        Ok(())
    }

    /// As [`Self::apply`], for each of a film's files. A clip that plays a scene grows with that scene.
    ///
    /// # Errors
    ///
    /// As that. `film` is then unchanged.
    pub fn apply_to_film(
        &self,
        film: &mut Film,
        kinds: &TrackKinds,
    ) -> Result<Vec<Fitted>, VoiceError> {
        let (mut new, mut all) = (film.clone(), vec![None; film.sequences.len()]);
        let all = (0..all.len()).map(|file| self.fit_file(&mut new, file, kinds, &mut all));
        all.collect::<Result<_, _>>().inspect(|_| *film = new)
    }

    /// Fits the file at `place` after those that it nests, unless it is `done`.
    fn fit_file(
        &self,
        film: &mut Film,
        place: usize,
        kinds: &TrackKinds,
        done: &mut [Option<Fitted>],
    ) -> Result<Fitted, VoiceError> {
        if let Some(fitted) = &done[place] {
            return Ok(fitted.clone());
        }
        // Muted clips may nest in a ring.
        done[place] = Some(Fitted::default());
        let (old, mut fitted) = (film.sequences[place].clone(), Fitted::default());
        // The last to end comes first, since opening time splits the other scenes that play then.
        let mut scenes: Vec<_> = clips_of::<NestedSequence>(&old).collect();
        scenes.sort_by(|a, b| b.2.end().total_cmp(&a.2.end()));
        for (track, _, was, scene) in scenes {
            let Some(inner) = film.place_of(place, &scene.file) else { continue };
            let (inner, sequence) =
                (self.fit_file(film, inner, kinds, done)?, &mut film.sequences[place]);
            let is_it = |it: &Clip| (it.start, &it.data) == (was.start, &was.data);
            let Some(clip) = sequence.tracks[track].clips.iter().position(is_it) else { continue };
            let own = &mut sequence.tracks[track].clips[clip];
            let [first, last] =
                [0.0, own.duration].map(|t| inner.moment(scene.offset + t * scene.rate));
            let growth = (last - first) / scene.rate - own.duration;
            if first > scene.offset {
                changed(&mut own.data, |it: &mut NestedSequence| it.offset = tidy(first))?;
            }
            if growth > SLACK && !old.tracks[track].mute {
                fitted.lengthen(sequence, kinds, [track, clip], tidy(growth))?;
            }
        }
        restamp(&old, &mut film.sequences[place], AddedTime::Drafted);
        let Fitted { added_secs, openings } = self.apply(&mut film.sequences[place], kinds)?;
        fitted.added_secs += added_secs;
        fitted.openings.extend(openings);
        Ok(done[place].insert(fitted).clone())
    }
}
