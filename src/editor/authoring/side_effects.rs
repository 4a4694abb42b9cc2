//! What a revision has done to the rest of the scene, in words.

use std::collections::BTreeMap;

use super::numbers::SAME_TIME;
use crate::{
    sequence::SequenceAsset,
    timeline::kind::TrackKind,
    tracks::{Drafted, SetAside},
};

/// By what they are called and whose they are, the start and the length of each thing besides the shots.
pub(super) struct Census(BTreeMap<(String, String), Vec<[f32; 2]>>);

impl Census {
    pub fn of(sequence: &SequenceAsset) -> Self {
        let mut all = BTreeMap::<_, Vec<_>>::new();
        let mut add =
            |noun: &str, owner: Option<&str>, times: &mut dyn Iterator<Item = [f32; 2]>| {
                all.entry((noun.to_owned(), owner.unwrap_or_default().to_owned()))
                    .or_default()
                    .extend(times);
            };
        add("marker", None, &mut sequence.markers.iter().map(|it| [it.time, 0.0]));
        add("text", None, &mut sequence.texts.iter().map(|it| [it.start, it.duration]));
        for actor in &sequence.actors {
            add(
                "cue",
                actor.target.entity_name(),
                &mut actor.cues.iter().map(|it| [it.start, it.duration]),
            );
        }
        let unseen = [Drafted::NAME, SetAside::NAME];
        for track in
            sequence.tracks.iter().filter(|it| it.has_time() && !unseen.contains(&it.kind.as_str()))
        {
            add(
                &format!("{} clip", track.kind),
                track.entity_name(),
                &mut track.clips.iter().map(|it| [it.start, it.duration]),
            );
        }
        Self(all)
    }

    /// Such as "removed 1 Line clip, changed the length of 2 Gaze clips, and moved 9 things". `None` if nothing has changed.
    pub fn changes_to(self, sequence: &SequenceAsset) -> Option<String> {
        let (now, mut moved) = (Self::of(sequence).0, 0);
        let mut counts = [const { BTreeMap::<&str, usize>::new() }; 3];
        for (lane, old) in &self.0 {
            let new = now.get(lane).map_or(&[][..], |it| it);
            let [removed, added] =
                [old.len().saturating_sub(new.len()), new.len().saturating_sub(old.len())];
            let resized = unmatched(old, new, 1).saturating_sub(removed + added);
            moved += unmatched(old, new, 0).saturating_sub(removed);
            for (all, count) in
                counts.iter_mut().zip([removed, added, resized]).filter(|(_, count)| *count > 0)
            {
                *all.entry(&lane.0).or_default() += count;
            }
        }
        let counted = |(noun, count): (&str, usize)| {
            format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
        };
        let listed = ["removed", "split", "changed the length of"]
            .into_iter()
            .zip(counts)
            .filter(|(_, all)| !all.is_empty());
        let listed = listed.map(|(verb, all)| {
            format!("{verb} {}", Vec::from_iter(all.into_iter().map(counted)).join(" and "))
        });
        let parts: Vec<_> = listed
            .chain((moved > 0).then(|| format!("moved {}", counted(("thing", moved)))))
            .collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}

/// How many of `old` have no counterpart in `new` whose number at `part` is the same.
fn unmatched(old: &[[f32; 2]], new: &[[f32; 2]], part: usize) -> usize {
    let [old, new] = [old, new].map(|all| {
        let mut numbers: Vec<_> = all.iter().map(|it| it[part]).collect();
        numbers.sort_by(f32::total_cmp);
        numbers
    });
    let mut new = new.into_iter().peekable();
    let is_lost = |number: &f32| {
        while new.next_if(|it| *it < number - 2.0 * SAME_TIME).is_some() {}
        new.next_if(|it| *it <= number + 2.0 * SAME_TIME).is_none()
    };
    old.into_iter().filter(is_lost).count()
}
