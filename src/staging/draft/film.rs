//! A film's main file: which file each scene has, and the clips that play them.

use std::collections::HashSet;

use super::{
    items::{Item, short_hash},
    matching::{OPENING, SceneSign, pair_scenes},
    previous::{KeysById, OldStep, Previous},
    revision::Revision,
    script::{Scene, excerpt},
    step::Step,
    words::words,
};
use crate::{
    exchange::interchange::Notice,
    sequence::{SequenceAsset, loader::EXTENSION},
    tracks::{Dissolve, NestedSequence},
};

/// The file of one scene.
pub(super) struct SceneFile<'a> {
    /// An asset path.
    pub path: String,
    pub heading: String,
    pub old: Option<&'a SequenceAsset>,
    /// Its heading in the earlier draft.
    pub old_heading: String,
    /// What `old` holds.
    pub previous: Previous,
}

/// Gives each scene the file that it had in `film`, or else a new one beside `path`.
pub(super) fn files_of<'a>(
    scenes: &[Scene],
    staged: &[Vec<Step>],
    path: &str,
    film: Previous,
    old_files: &'a [(String, SequenceAsset)],
    keys: &KeysById,
    notices: &mut Vec<Notice>,
) -> (Revision, Vec<SceneFile<'a>>) {
    let old_file =
        |step: &OldStep| old_files.iter().find(|it| it.0 == step.record.file).map(|it| &it.1);
    let read = |step| old_file(step).map(|it| Previous::of(it, keys)).unwrap_or_default();
    let contents: Vec<_> = film.steps.iter().map(read).collect();
    let old = film.steps.iter().zip(&contents);
    let old: Vec<_> =
        old.map(|(step, it)| SceneSign { heading: &step.record.text, steps: it.signs() }).collect();
    let headings: Vec<_> = scenes.iter().map(|it| excerpt(it.title())).collect();
    let new = headings.iter().zip(staged);
    let new: Vec<_> = new
        .map(|(heading, it)| SceneSign { heading, steps: it.iter().map(Step::sign).collect() })
        .collect();
    let places = pair_scenes(&old, &new);

    let mut earlier: Vec<_> = scenes.iter().map(|_| (None, Previous::default())).collect();
    for ((step, previous), place) in film.steps.iter().zip(contents).zip(&places) {
        let (heading, file) = (&step.record.text, &step.record.file);
        match place {
            Some(place) => earlier[*place] = (Some(step), previous),
            None => notices.push(Notice {
                line: 1,
                cause: format!("the scene {heading:?} is no longer in the screenplay, so {file:?} is kept but is not played"),
            }),
        }
    }
    let mut used: HashSet<_> = film.steps.iter().map(|step| step.record.file.clone()).collect();
    let file = |(scene, (step, previous)): (&Scene, (Option<&OldStep>, _))| {
        let own = step.map(|step| step.record.file.clone());
        SceneFile {
            path: own
                .filter(|own| is_beside(own, path))
                .unwrap_or_else(|| new_path(path, scene.title(), &mut used)),
            heading: scene.title().into(),
            old: step.and_then(old_file),
            previous,
            old_heading: step.map(|step| step.record.text.clone()).unwrap_or_default(),
        }
    };
    let files = scenes.iter().zip(earlier).map(file).collect();
    (Revision { previous: film, places }, files)
}

/// Whether `file` is named as a scene of `film` is. No other file is ever written.
fn is_beside(file: &str, film: &str) -> bool {
    let label =
        file.strip_prefix(film.trim_end_matches(EXTENSION)).and_then(|it| it.strip_prefix('.'));
    file != film && label.is_some_and(|it| it.ends_with(EXTENSION) && !it.contains(['/', '\\']))
}

fn new_path(film: &str, heading: &str, used: &mut HashSet<String>) -> String {
    let label = words(heading).into_iter().filter(|word| word != ",").collect::<Vec<_>>().join("-");
    let label: String =
        label.chars().filter(|it| it.is_alphanumeric() || *it == '-').take(40).collect();
    let stem = format!(
        "{}.{}",
        film.trim_end_matches(EXTENSION),
        if label.is_empty() { "scene" } else { &label }
    );
    let (mut path, mut number) = (format!("{stem}{EXTENSION}"), 1);
    while !used.insert(path.clone()) {
        number += 1;
        path = format!("{stem}.{number}{EXTENSION}");
    }
    path
}

impl SceneFile<'_> {
    /// The film's step that plays it, for `secs`. `line` is where it begins in the screenplay.
    pub fn step(&self, secs: f32, line: usize, dissolves_in: bool) -> Step {
        let mut items = vec![Item::clip(None, 0.0, secs, &NestedSequence::new(&self.path))];
        items.extend(dissolves_in.then(|| Item::clip(None, -0.5, 1.0, &Dissolve::default())));
        Step {
            id: short_hash(&[&self.path]),
            key: format!("{OPENING}:{}", short_hash(&[&self.heading])),
            text: excerpt(&self.heading),
            file: self.path.clone(),
            line,
            secs,
            items,
            ..Step::default()
        }
    }
}

impl Revision {
    /// Has each scene's clip that the designer has changed still play to that scene's end, if it did before.
    pub fn follow_scenes(&mut self, files: &[SceneFile], steps: &[Step]) {
        for (old, place) in self.previous.steps.iter_mut().zip(&self.places) {
            let Some(place) = *place else { continue };
            let (secs, drafted) = (steps[place].secs, old.record.secs);
            let lengths = [Some(drafted), files[place].old.map(SequenceAsset::duration)];
            for item in &mut old.touched {
                let scene = item.clip_of::<NestedSequence>().map(|it| it.0);
                let (Some(scene), Item::Clip(_, clip)) =
                    (scene.filter(|it| it.file == old.record.file), item)
                else {
                    continue;
                };
                let reached = scene.offset + clip.duration * scene.rate;
                if lengths.into_iter().flatten().any(|length| (length - reached).abs() < 0.01) {
                    let growth =
                        Some((secs - reached) / scene.rate).filter(|it| clip.duration + it > 0.0);
                    let growth =
                        growth.filter(|it| it.is_finite() && it.abs() > 1e-3).unwrap_or(0.0);
                    clip.duration = super::items::tidy(clip.duration + growth);
                    old.secs += growth;
                }
                old.record.secs = secs;
            }
        }
    }
}
