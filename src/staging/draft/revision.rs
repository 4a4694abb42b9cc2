//! How a designer's changes to an earlier draft carry over into the next. Each moves with its step.

use std::{
    collections::{HashMap, HashSet},
    ops::{Range, RangeInclusive},
};

use super::{
    items::{Item, Spaces, role_code, short_hash, tidy},
    matching::OPENING,
    previous::{OldStep, Previous, SLACK, step_at},
    step::Step,
};
use crate::{
    actors::{Attach, Reach, Sit, Walk},
    dialogue::{Line, Translations},
    exchange::interchange::Notice,
    sequence::Shot,
    tracks::{Drafted, Property},
};

/// An earlier draft, and for each of its steps the place of the new one that it has become.
#[derive(Default)]
pub(super) struct Revision {
    pub previous: Previous,
    pub places: Vec<Option<usize>>,
}

/// Whether the words of a step decide what `item` is, so that new words outdate a designer's version of it.
fn is_scripted(item: &Item) -> bool {
    let kinds = [
        Item::is_clip_of::<Line>,
        Item::is_clip_of::<Walk>,
        Item::is_clip_of::<Sit>,
        Item::is_clip_of::<Reach>,
        Item::is_clip_of::<Attach>,
    ];
    kinds.iter().any(|is_it| is_it(item)) || matches!(item, Item::Cue(..))
}

/// Whether `item` is of a kind that a draft keeps up through many steps. Its end then moves with the step that it is in.
fn may_be_spell(item: &Item) -> bool {
    item.is_clip_of::<Sit>() || item.is_clip_of::<Reach>() || item.is_clip_of::<Property>()
}

/// Whether `entry`, of a step's record, is for something of the same kind and target as `item`.
fn is_entry_for(entry: &str, item: &Item) -> bool {
    (1..=4).any(|count| entry.starts_with(&role_code(&item.role(), count)))
}

fn is_reworded(old: &OldStep, new: &Step) -> bool {
    old.record.key != new.key && !new.key.starts_with(OPENING)
}

/// `item`, of a step that began at `old_start`, in the step's new `span`. If that is shorter, it must not slip into the next.
fn within(item: Item, old_start: f32, span: Range<f32>) -> Item {
    let (late, room) = (item.start() - old_start, span.end - span.start);
    let now = if late + 2.0 * SLACK < room { late } else { (room - 0.1).max(0.0) };
    item.shifted(span.start - old_start + (now - late))
}

fn listing(item: &Item, words: &str, line: usize, change: &str) -> Notice {
    let fate = if matches!(item, Item::Marker(_)) { "moved to where that was" } else { "muted" };
    let cause =
        format!("{words:?} {change}, so {} that was edited there is {fate}", item.describe());
    Notice { line, cause }
}

impl Revision {
    fn pairs(&self) -> impl Iterator<Item = (&OldStep, usize)> {
        let all = self.previous.steps.iter().zip(&self.places);
        all.filter_map(|(old, place)| Some((old, (*place)?)))
    }

    /// For each line of `steps` that the earlier draft had too, the id that it has now and the one that it had then.
    pub fn line_ids(&self, steps: &[Step]) -> Vec<(String, String)> {
        let mut ids = Vec::new();
        for (old, place) in self.pairs().filter(|(old, place)| !is_reworded(old, &steps[*place])) {
            ids.extend(steps[place].items.iter().filter_map(|item| {
                let (_, id) = old.lines.iter().find(|(role, _)| *role == item.role())?;
                Some((item.line_id()?, id.clone()))
            }));
        }
        ids
    }

    /// Each step keeps the id that it had, and a new one gets an id that no other has.
    fn pass_on_ids(&self, steps: &mut [Step]) {
        let mut inherited = vec![None; steps.len()];
        self.pairs().for_each(|(old, place)| inherited[place] = Some(&old.record.id));
        let mut used: HashSet<_> = inherited.iter().flatten().map(|id| id.to_string()).collect();
        for (step, id) in steps.iter_mut().zip(inherited) {
            while id.is_none() && !used.insert(step.id.clone()) {
                step.id = short_hash(&[&step.id]);
            }
            id.into_iter().for_each(|id| step.id.clone_from(id));
        }
    }

    /// Seconds at which each step starts, and then at which the last ends. Time that the designer gave or took stays so.
    fn starts(&self, steps: &[Step]) -> Vec<f32> {
        let mut secs: Vec<_> = steps.iter().map(|step| step.secs).collect();
        for (old, place) in self.pairs().filter(|(it, _)| (it.secs - it.record.secs).abs() > SLACK)
        {
            secs[place] = match is_reworded(old, &steps[place]) {
                true => secs[place].max(old.secs),
                false => (old.secs + secs[place] - old.record.secs).max(old.secs.min(secs[place])),
            };
        }
        let mut clock = f64::from(self.previous.start);
        let advance = |secs: &f32| {
            let start = tidy(clock as f32);
            clock += f64::from(*secs);
            start
        };
        secs.iter().chain([&0.0]).map(advance).collect()
    }

    /// The untouched shots whose steps are as they were, and so are the step before and the step after.
    fn steady_shots(&self, steps: &[Step], starts: &[f32]) -> Vec<SteadyShot> {
        let old = &self.previous.steps;
        let old_starts: Vec<_> = old.iter().map(|step| step.start).collect();
        let steady = |first: usize, shot: &Shot| {
            let last = step_at(&old_starts, shot.end() - 2.0 * SLACK)?.max(first);
            let place = self.places[first]?;
            let moved = |index: usize| (index + place).checked_sub(first);
            let is_same = |index: usize| {
                self.places[index].filter(|&it| Some(it) == moved(index)).is_some_and(|it| {
                    let secs = starts[it + 1] - starts[it];
                    let is_beside = !(first..=last).contains(&index);
                    !is_reworded(&old[index], &steps[it])
                        && (is_beside || (secs - old[index].secs).abs() < SLACK)
                })
            };
            (first.saturating_sub(1)..old.len().min(last + 2)).all(is_same).then(|| SteadyShot {
                shot: Shot {
                    start: tidy(shot.start + starts[place] - old[first].start),
                    ..shot.clone()
                },
                steps: place..=place + last - first,
            })
        };
        let shots = old
            .iter()
            .enumerate()
            .flat_map(|(index, it)| it.shots.iter().map(move |it| (index, it)));
        shots.filter_map(|(index, shot)| steady(index, shot)).collect()
    }

    /// Lays `steps` out in time, and moves the designer's own items to go with them.
    pub fn carry_over(self, steps: &mut [Step], notices: &mut Vec<Notice>) -> Layout {
        self.pass_on_ids(steps);
        let starts = self.starts(steps);
        let (steady, Self { previous, places }) = (self.steady_shots(steps, &starts), self);
        let (count, end) = (steps.len(), starts[steps.len()]);
        let mut layout = Layout {
            kept: previous.before,
            steady,
            filmed: vec![String::new(); count],
            overruled: vec![Vec::new(); count],
            made: vec![Vec::new(); count],
            starts,
        };
        let old_starts: Vec<_> = previous.steps.iter().map(|step| step.start).collect();
        let starts = layout.starts.clone();
        let moved_end = |t: f32| {
            let step = step_at(&old_starts, t - 2.0 * SLACK)?;
            let (place, next) = (places[step]?, old_starts.get(step + 1).unwrap_or(&previous.end));
            let own = starts[place] + t - old_starts[step];
            Some(if (t - next).abs() < SLACK { starts[place + 1] } else { own })
        };
        let mut next = 0;
        for (old, &place) in previous.steps.into_iter().zip(&places) {
            let index = place.unwrap_or(next);
            next = place.map_or(next, |place| place + 1);
            let (start, new) = (layout.starts[index], place.map(|place| &steps[place]));
            let is_reworded = new.is_some_and(|new| is_reworded(&old, new));
            let room = place.map_or(0.0, |place| layout.starts[place + 1] - start);
            let line = steps.get(index).or(steps.last()).map_or(1, |step| step.line);
            for item in old.touched {
                let is_drafted = old.overruled.iter().any(|entry| is_entry_for(entry, &item));
                let is_outdated = is_reworded && is_drafted && is_scripted(&item);
                let is_spell =
                    is_drafted && may_be_spell(&item) && item.end() > old.start + old.secs - SLACK;
                let new_end = match item.end() {
                    _ if !is_spell => None,
                    last if (last - previous.end).abs() < SLACK => Some(end),
                    last => moved_end(last),
                };
                let mut item = within(item, old.start, start..start + room);
                if let Some(end) =
                    new_end.filter(|it| *it > item.start() && (it - item.end()).abs() > SLACK)
                {
                    item = item.ending_at(end);
                }
                let change = match new {
                    _ if item.is_muted() || item.is_clip_of::<Translations>() => None,
                    Some(_) => is_outdated.then_some("has been reworded"),
                    None => Some("is no longer in the screenplay"),
                };
                notices.extend(change.map(|change| listing(&item, &old.record.text, line, change)));
                layout.kept.push(if change.is_some() { item.muted() } else { item });
            }
            if let Some(new) = new {
                let is_renewed = |entry: &String| {
                    is_reworded
                        && new.items.iter().any(|it| is_scripted(it) && is_entry_for(entry, it))
                };
                layout.overruled[index] =
                    old.overruled.into_iter().filter(|it| !is_renewed(it)).collect();
                layout.filmed[index] = old.record.filmed;
            }
        }
        layout.kept.extend(previous.after.into_iter().map(|it| it.shifted(end - previous.end)));
        layout
    }
}

/// A shot of the earlier draft, at its new time.
pub(super) struct SteadyShot {
    pub shot: Shot,
    /// The new steps that it shows.
    pub steps: RangeInclusive<usize>,
}

/// The steps of a new draft in time.
pub(super) struct Layout {
    /// Seconds at which each starts, and then at which the last ends.
    pub starts: Vec<f32>,
    /// The designer's own items.
    pub kept: Vec<Item>,
    pub steady: Vec<SteadyShot>,
    /// For each step, its [`Drafted::filmed`]. At first it is that of the earlier draft.
    pub filmed: Vec<String>,
    overruled: Vec<Vec<String>>,
    made: Vec<Vec<String>>,
}

impl Layout {
    /// Ends the designer's version of each of `spells` with that, if it would go on: the writer has had him get up sooner.
    pub fn end_with(&mut self, spells: &[Item]) {
        for spell in spells {
            let step = step_at(&self.starts, spell.start());
            let is_version = |it: &&mut Item| {
                it.end() > spell.end() + SLACK
                    && step_at(&self.starts, it.start()) == step
                    && it.start() < spell.end()
                    && it.role() == spell.role()
                    && step.is_some_and(|step| {
                        self.overruled[step].iter().any(|entry| is_entry_for(entry, it))
                    })
            };
            for own in self.kept.iter_mut().filter(is_version) {
                *own = own.clone().ending_at(spell.end());
            }
        }
    }

    /// Takes out of `items` those that the designer has overruled, and notes the rest as made.
    pub fn record(&mut self, steps: &[Step], items: &mut Vec<Item>) {
        let mut uses = HashMap::<_, usize>::new();
        items.retain(|item| {
            let index = step_at(&self.starts[..steps.len()], item.start()).unwrap_or(0);
            let print = item.fingerprint(&steps[index].id, self.starts[index], Spaces::Counted);
            // Shots are cut anew round the designer's own, so they need no role.
            if matches!(item, Item::Shot(_)) {
                self.made[index].push(print);
                return true;
            }
            let count = uses.entry((index, item.role())).or_default();
            *count += 1;
            let role = role_code(&item.role(), *count);
            let overruled = self.overruled[index].iter().find(|entry| entry.starts_with(&role));
            self.made[index].push(overruled.cloned().unwrap_or(format!("{role}:{print}")));
            overruled.is_none()
        });
    }

    pub fn records(self, steps: &[Step]) -> Vec<Item> {
        let record = |(index, step): (usize, &Step)| {
            let Step { text, id, key, file, secs, .. } = step.clone();
            let (made, filmed) = (self.made[index].join(" "), self.filmed[index].clone());
            let record = Drafted { text, id, key, secs, made, filmed, file };
            let start = self.starts[index];
            Item::clip(None, start, self.starts[index + 1] - start, &record)
        };
        steps.iter().enumerate().map(record).collect()
    }
}
