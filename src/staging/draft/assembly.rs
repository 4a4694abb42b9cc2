//! From a script to sequences: one for a scene, and a film for several.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{
    Draft, DraftError, DraftOptions, MAX_CHARACTERS, MAX_STEPS,
    film::files_of,
    filming,
    items::{Item, add_all, short_hash},
    matching::pair_steps,
    previous::{KeysById, Previous, is_film},
    revision::Revision,
    script::{Event, Scene, Script},
    spells::spells,
    staging::{Joins, Stager, cast_of},
    step::Step,
};
use crate::{
    actors::Gaze,
    exchange::interchange::Notice,
    sequence::{Blend, Marker, SequenceAsset, Track},
    set::Set,
    staging::cinematography::Blocking,
    tracks::{Sound, SoundRole},
};

/// Seconds over which a head turns to a new gaze.
const GLANCE: f32 = 0.4;
/// Seconds in which a mood comes, and goes.
const ONSET: f32 = 0.3;
const EBB: f32 = 0.8;

struct Assembler<'a> {
    set: &'a Set<'a>,
    options: &'a DraftOptions,
    notices: Vec<Notice>,
    /// Whether to leave the record by which a later draft knows this one.
    leaves_record: bool,
}

/// `is_screenplay` says that it can be drafted again, over the designer's changes.
pub(super) fn assemble(
    script: Script,
    set: &Set,
    options: &DraftOptions,
    is_screenplay: bool,
) -> Result<Draft, DraftError> {
    let Script { title, scenes, music, notices } = script;
    if scenes.iter().map(|scene| 1 + scene.entries.len()).sum::<usize>() > MAX_STEPS {
        return Err(DraftError::TooLarge(format!("{MAX_STEPS} lines and actions")));
    }
    let mut cast: Vec<_> = scenes.iter().flat_map(cast_of).collect();
    cast.sort_unstable();
    cast.dedup();
    if cast.len() > MAX_CHARACTERS {
        return Err(DraftError::TooLarge(format!("{MAX_CHARACTERS} characters")));
    }
    let old = options.previous.as_ref();
    let was_film = old.and_then(is_film).filter(|_| is_screenplay);
    if was_film == Some(true) && options.film.is_none() {
        return Err(DraftError::FilmOfFiles);
    }
    let film =
        options.film.as_deref().filter(|_| is_screenplay && was_film.unwrap_or(scenes.len() > 1));
    let name = title
        .or_else(|| scenes.iter().find_map(|it| it.heading.clone()))
        .unwrap_or_else(|| "draft".into());
    let scenery = Blocking::of_cast(set, cast);
    let stage = |line_ids| {
        let mut stager = Stager::new(&scenery, options.style, &options.sounds, line_ids);
        let steps = match film {
            Some(_) => {
                let joins = |index: usize| Joins {
                    is_own_file: true,
                    is_last: index + 1 == scenes.len(),
                    dissolves_in: false,
                };
                scenes
                    .iter()
                    .enumerate()
                    .map(|(index, it)| stager.stage(it, joins(index)))
                    .collect()
            }
            None => vec![in_one_sequence(&mut stager, &scenes, music.as_deref())],
        };
        (steps, stager.notices)
    };
    let (mut staged, mut staging_notices): (Vec<Vec<Step>>, _) = stage(HashMap::new());

    let mut assembler = Assembler { set, options, notices, leaves_record: is_screenplay };
    let keys = KeysById::of(staged.iter().flatten());
    let previous = match old {
        Some(old) if is_screenplay => Previous::of(old, &keys),
        Some(old) => Previous::kept_whole(old),
        None => Previous::default(),
    };
    let (film, earlier) = match film {
        Some(path) => {
            let (old_files, notices) = (&options.previous_scenes, &mut assembler.notices);
            let (revision, mut files) =
                files_of(&scenes, &staged, path, previous, old_files, &keys, notices);
            let earlier = files.iter_mut().map(|it| std::mem::take(&mut it.previous)).collect();
            (Some((revision, files)), earlier)
        }
        None => (None, vec![previous]),
    };
    let revise = |(previous, steps): (Previous, &Vec<Step>)| {
        let places = pair_steps(&previous.signs(), &Vec::from_iter(steps.iter().map(Step::sign)));
        Revision { previous, places }
    };
    let revisions: Vec<_> = earlier.into_iter().zip(&staged).map(revise).collect();
    // A line's id finds its recording, which decides its length.
    let line_ids = lasting_line_ids(&revisions, &staged);
    if !line_ids.is_empty() {
        (staged, staging_notices) = stage(line_ids);
    }

    let mut parts = staged.into_iter().zip(revisions);
    let mut draft =
        Draft { sequence: SequenceAsset::empty(&name), scenes: vec![], notices: vec![] };
    if let Some((mut revision, files)) = film {
        let mut steps = Vec::new();
        for (index, (file, (own, revision))) in files.iter().zip(parts).enumerate() {
            let line = own[0].line;
            let mut scene = assembler.sequence(&file.heading, own, file.old, revision, true);
            if scene.name == file.old_heading {
                scene.name.clone_from(&file.heading);
            }
            steps.push(file.step(scene.duration(), line, dissolves_in(&scenes, index)));
            draft.scenes.push((file.path.clone(), scene));
        }
        revision.follow_scenes(&files, &steps);
        draft.sequence = assembler.sequence(&name, steps, old, revision, false);
    } else if let Some((steps, revision)) = parts.next() {
        draft.sequence = assembler.sequence(&name, steps, old, revision, true);
    }
    if old.is_none_or(SequenceAsset::has_nothing) {
        draft.sequence.blend_out.get_or_insert_with(Blend::default);
    }
    if old.is_some_and(|old| old.has_nothing() && old.name == "untitled") {
        draft.sequence.name = name;
    }
    draft.notices = [assembler.notices, staging_notices].concat();
    draft.notices.sort_by_key(|notice| notice.line);
    draft.notices.dedup();
    Ok(draft)
}

fn in_one_sequence(stager: &mut Stager, scenes: &[Scene], music: Option<&str>) -> Vec<Step> {
    let mut steps = Vec::new();
    for (index, scene) in scenes.iter().enumerate() {
        let (dissolves_in, is_last) = (dissolves_in(scenes, index), index + 1 == scenes.len());
        let mut own = stager.stage(scene, Joins { is_own_file: false, dissolves_in, is_last });
        let heading = scene.heading.as_ref().filter(|_| scenes.len() > 1);
        own[0].items.extend(heading.map(|heading| Item::Marker(Marker::at(0.0, heading))));
        steps.append(&mut own);
    }
    let secs: f32 = steps.iter().map(|step| step.secs).sum();
    if let Some((file, first)) = music.zip(steps.first_mut()) {
        let mut sound = Sound::new(file, SoundRole::Music).volume(0.6);
        sound.looping = true;
        first.items.push(Item::clip(None, 0.0, secs, &sound).fading(1.0, 2.0_f32.min(secs / 2.0)));
    }
    steps
}

fn dissolves_in(scenes: &[Scene], index: usize) -> bool {
    let before = scenes[..index].last().into_iter().flat_map(|scene| scene.entries.iter().rev());
    let mut events = before.map(|entry| &entry.event);
    matches!(events.find(|event| !matches!(event, Event::Unclear)), Some(Event::Dissolve))
}

/// The ids that lines must get in the place of those that their words give: each keeps its own, and no other takes it.
fn lasting_line_ids(revisions: &[Revision], staged: &[Vec<Step>]) -> HashMap<String, String> {
    let inherited = revisions.iter().zip(staged).flat_map(|(it, steps)| it.line_ids(steps));
    let mut ids: HashMap<_, _> = inherited.collect();
    let mut used: HashSet<_> = ids.values().cloned().collect();
    for own in staged.iter().flatten().flat_map(|step| &step.items).filter_map(Item::line_id) {
        ids.entry(own).or_insert_with_key(|own| {
            let mut id = own.clone();
            while !used.insert(id.clone()) {
                id = format!("line-{}", short_hash(&[&id]));
            }
            id
        });
    }
    ids.retain(|own, id| own != id);
    ids
}

impl Assembler<'_> {
    fn sequence(
        &mut self,
        name: &str,
        mut steps: Vec<Step>,
        old: Option<&SequenceAsset>,
        revision: Revision,
        is_filmed: bool,
    ) -> SequenceAsset {
        let mut layout = revision.carry_over(&mut steps, &mut self.notices);
        let own = steps
            .iter()
            .zip(&layout.starts)
            .flat_map(|(step, start)| step.items.iter().map(|it| it.clone().shifted(*start)));
        let spells = spells(&steps, &layout.starts);
        let mut items: Vec<_> = own.chain(self.gazes(&steps, &layout.starts)).collect();
        items.extend(self.expressions(&steps, &layout.starts));
        layout.end_with(&spells);
        items.extend(spells);
        layout.record(&steps, &mut items);
        items.append(&mut layout.kept);

        let mut sequence = old.cloned().unwrap_or_else(|| SequenceAsset::empty(name));
        (sequence.shots, sequence.markers, sequence.texts, sequence.actors) = Default::default();
        // The tracks keep their order, and one that the designer has not filled yet stays.
        let mut were_empty = Vec::new();
        for Track { clips, .. } in &mut sequence.tracks {
            were_empty.push(std::mem::take(clips).is_empty());
        }
        add_all(&mut sequence, items);
        if is_filmed {
            let Self { set, options, notices, .. } = self;
            let mut shots =
                filming::shots(set, options, &mut sequence, &steps, &mut layout, notices);
            layout.record(&steps, &mut shots);
            add_all(&mut sequence, shots);
        }
        if self.leaves_record {
            add_all(&mut sequence, layout.records(&steps));
        }
        let mut were_empty = were_empty.into_iter();
        sequence.tracks.retain(|it| were_empty.next() == Some(true) || !it.clips.is_empty());
        sequence
    }

    fn gazes(&self, steps: &[Step], starts: &[f32]) -> impl Iterator<Item = Item> {
        runs(steps, starts, |step| &step.gazes, GLANCE).into_iter().map(
            |((who, at), since, secs)| {
                let [who, at] = [who, at].map(|id| self.set.entities.path_of(id));
                Item::clip(Some(who), since, secs, &Gaze::at_entity(at)).fading(GLANCE, GLANCE)
            },
        )
    }

    fn expressions(&self, steps: &[Step], starts: &[f32]) -> impl Iterator<Item = Item> {
        runs(steps, starts, |step| &step.moods, EBB).into_iter().map(
            |((who, feeling), since, secs)| {
                let who = self.set.entities.path_of(who);
                Item::clip(Some(who), since, secs, &feeling.expression())
                    .fading(ONSET, EBB.min(secs / 2.0))
            },
        )
    }
}

/// Each thing that steps in a row list, with its start and its seconds. Within a scene it lasts `lingers` longer.
fn runs<T: Copy + Ord>(
    steps: &[Step],
    starts: &[f32],
    listed: impl Fn(&Step) -> &[T],
    lingers: f32,
) -> Vec<(T, f32, f32)> {
    let (mut open, mut runs) = (BTreeMap::new(), Vec::new());
    let lists =
        steps.iter().map(|step| (listed(step), step.cast.is_some())).chain([(&[][..], true)]);
    for ((list, is_new_scene), &now) in lists.zip(starts) {
        for (thing, since) in open.extract_if(.., |thing, _| is_new_scene || !list.contains(thing))
        {
            runs.push((thing, since, now - since + if is_new_scene { 0.0 } else { lingers }));
        }
        list.iter().for_each(|thing| _ = open.entry(*thing).or_insert(now));
    }
    runs
}
