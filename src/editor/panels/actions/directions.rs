//! Edits that make one step, where each is timed by how the simulator plays those before it.

use bevy::prelude::*;

use super::adding::{clip_edit, filmed_until};
use crate::{
    actors::{
        Sit, Walk,
        sit::{GETTING_UP, SITTING_DOWN},
    },
    editor::{
        authoring::{
            Edge, Edit, EditorSelection as Item, GONE, Gesture, Refusal, frame_from,
            legwork::Legwork, tracks::clip_at,
        },
        panels::shared::{Editor, catalog, rehearsal::Rehearsal},
    },
    playback::names::find_named,
    sequence::{Clip, SequenceAsset, Track, loader::encode_payload},
    timeline::kind::{TrackKind, TrackKinds},
    tracks::Arrival,
};

/// Seconds that a walk is given until it has been timed, and if it cannot be.
const USUAL_WALK: f32 = 3.0;

/// Seconds that leave the time to walk to any seat.
const AMPLE: f32 = 120.0;

/// Seconds that the sequence goes on after an actor has sat down or got up.
pub(super) const BEAT: f32 = 1.0;

/// The sequence as the edits so far leave it, in the game's world.
pub(super) struct Directions<'w> {
    pub world: &'w mut World,
    pub sequence: SequenceAsset,
    /// The playhead, on its frame.
    pub now: f32,
    kinds: TrackKinds,
    edits: Vec<Edit>,
    warning: Option<String>,
}

/// Makes all the edits of `give` as the undo step `name`, or none of them. `then` follows if they were made.
pub(super) fn direct<T>(
    editor: &mut Editor,
    name: &'static str,
    gesture: Gesture,
    give: impl FnOnce(&mut Directions) -> Result<T, Refusal> + Send + 'static,
    then: impl FnOnce(&mut Editor, T) + Send + 'static,
) {
    let (sequence, now, kinds) = (editor.sequence().clone(), editor.now(), editor.kinds.clone());
    let work_out = move |world: &mut World| {
        let mut all = Directions { world, sequence, now, kinds, edits: Vec::new(), warning: None };
        give(&mut all).map(|result| (result, Edit::All(all.edits), all.warning))
    };
    editor.with_world(work_out, move |editor, outcome| {
        if let Some((result, edit, warning)) = editor.session.or_warn(outcome)
            && editor.apply_as(name, gesture, Ok(edit))
        {
            editor.workspace.selection.wants_reveal = true;
            then(editor, result);
            warning.into_iter().for_each(|warning| editor.session.warn(warning));
        }
    });
}

impl Directions<'_> {
    /// Gives what it made or moved. That of the last edit ends up selected.
    pub fn make(&mut self, edit: Edit) -> Result<Item, Refusal> {
        let made = edit.clone().apply(&mut self.sequence, &self.kinds);
        self.edits.push(edit);
        Ok(made.map_err(|error| error.to_string())?.pop().unwrap_or_default())
    }

    pub fn find(&mut self, name: &str) -> Result<Entity, Refusal> {
        find_named(self.world, name)
            .ok_or_else(|| format!("Nothing in the level is named {name:?}.").into())
    }

    /// Warns that a click may have missed, if what has that name is as large or as flat as scenery.
    pub fn doubt(&mut self, name: &str, expected: &str) {
        let entity = find_named(self.world, name);
        if entity.and_then(|it| catalog::is_thing(self.world, it)) == Some(false) {
            self.warning =
                Some(format!("{name} does not look like {expected}. Ctrl+Z takes it back."));
        }
    }

    pub fn add<K: TrackKind>(
        &mut self,
        target: &str,
        clip: Clip,
        data: &K,
    ) -> Result<Item, Refusal> {
        self.make(clip_edit(&self.kinds, Some(target), clip, data)?)
    }

    /// Adds the clips of `track`, each to the track of that kind that its target has.
    pub fn add_track(&mut self, track: Track) -> Result<(), Refusal> {
        let target = track.entity_name().map(String::from);
        track.clips.into_iter().try_for_each(|clip| {
            self.make(Edit::AddClipFor { kind: track.kind.clone(), target: target.clone(), clip })
                .map(drop)
        })
    }

    /// Lengthens the last shot, if the sequence would end before `end`.
    pub fn film_until(&mut self, end: f32) -> Result<(), Refusal> {
        self.make(filmed_until(&self.sequence, end, Edit::All(Vec::new()))).map(drop)
    }

    /// Moves the end of the clip `item`, within a sequence that is long enough for it.
    pub fn end_at(&mut self, item: Item, time: f32) -> Result<f32, Refusal> {
        self.film_until(time)?;
        self.make(Edit::Trim { item, edge: Edge::End, time }).map(|_| time)
    }

    pub fn frame_from(&self, t: f32) -> f32 {
        frame_from(&self.sequence, t)
    }

    pub fn clip(&self, item: Item) -> Result<&Clip, Refusal> {
        let Item::Clip { track, clip } = item else { return Err(GONE) };
        clip_at(&self.sequence, track, clip).ok_or(GONE)
    }

    /// How the clip `item` would play after `change`. With no way to walk, it notes a warning.
    fn rehearse(&mut self, item: Item, change: Edit, end: f32) -> Option<Rehearsal> {
        let mut trial = self.sequence.clone();
        filmed_until(&trial, end, change).apply(&mut trial, &self.kinds).ok()?;
        let rehearsal = Rehearsal::in_sequence(self.world, &trial, item)?;
        self.warning = (rehearsal.notes().lost_at).map(|_| {
            "There is no way to walk there, so the actor is put there out of sight.".into()
        });
        Some(rehearsal)
    }

    /// Seconds that the walk `item` takes at its walker's own pace, by the way that it finds.
    pub fn natural_secs(&mut self, item: Item) -> Result<f32, Refusal> {
        let (Item::Clip { track, clip }, written) = (item, self.clip(item)?) else {
            return Err(GONE);
        };
        let walk = written.data::<Walk>().ok_or(GONE)?.arriving(Arrival::Naturally);
        let (data, end) =
            (encode_payload(&walk).map_err(|error| error.to_string())?, written.end());
        let rehearsal = self.rehearse(item, Edit::SetClipData { track, clip, data }, end);
        Ok(rehearsal.and_then(|it| it.notes().needed_secs).unwrap_or(USUAL_WALK))
    }

    /// Makes the walk `item` as long as its walker needs, and gives its end.
    pub fn fit_walk(&mut self, item: Item) -> Result<f32, Refusal> {
        let end = self.clip(item)?.start + self.natural_secs(item)?;
        self.end_at(item, self.frame_from(end))
    }

    /// Adds a walk at a natural pace, and gives its end. If it is to an `other` actor, it waits until that has stopped.
    pub fn walk(
        &mut self,
        actor: &str,
        start: f32,
        walk: &Walk,
        other: Option<&str>,
    ) -> Result<f32, Refusal> {
        let start = other.map_or(Ok(start), |other| self.still_by(other, start))?;
        let item = self.add(actor, Clip { start, duration: USUAL_WALK, ..default() }, walk)?;
        let mut end = self.fit_walk(item)?;
        let Some(other) = other else { return Ok(end) };
        // The other may set off again meanwhile.
        for later in Legwork::of(&self.sequence, other) {
            if !later.has_begun(self.clip(item)?.start) && later.has_begun(end) {
                let time = self.still_by(other, later.span.start)?;
                self.make(Edit::Move { item, time })?;
                end = self.fit_walk(item)?;
            }
        }
        Ok(end)
    }

    /// The time from `t` on at which `actor` has stopped walking, or has sat down.
    pub fn still_by(&mut self, actor: &str, mut t: f32) -> Result<f32, Refusal> {
        for work in Legwork::of(&self.sequence, actor) {
            if work.is_on(&self.sequence, t) {
                t = t.max(if work.is_sit { self.seated_by(work.item)? } else { work.span.end });
            }
        }
        Ok(t)
    }

    /// When the `Sit` that is `item` has its actor seated, if nothing hurries it.
    pub fn seated_by(&mut self, item: Item) -> Result<f32, Refusal> {
        let start = self.clip(item)?.start;
        let lengthen = Edit::Trim { item, edge: Edge::End, time: start + AMPLE };
        let seating = self
            .rehearse(item, lengthen, start + AMPLE)
            .and_then(|it| it.sample(0.0)?.stride.seating);
        Ok(self.frame_from(start + seating.map_or(USUAL_WALK, |it| it.walk_secs) + SITTING_DOWN))
    }

    /// The last walk or `Sit` that `actor` has begun by `t`.
    pub fn last_legwork(&self, actor: &str, t: f32) -> Option<Legwork> {
        Legwork::of(&self.sequence, actor).into_iter().rfind(|it| it.has_begun(t))
    }

    /// The first that it begins after `t`.
    pub fn next_legwork(&self, actor: &str, t: f32) -> Option<Legwork> {
        Legwork::of(&self.sequence, actor).into_iter().find(|it| !it.has_begun(t))
    }

    /// The `Sit` that `actor` is in at `t`.
    pub fn sitting(&self, actor: &str, t: f32) -> Option<Legwork> {
        let last = self.last_legwork(actor, t).filter(|_| self.kinds.has::<Sit>());
        last.filter(|it| it.is_sit && it.is_on(&self.sequence, t))
    }

    /// When an actor stands again who begins to get up from the `Sit` that is `item` at `t`, or else as soon as it has sat down.
    pub fn risen_by(&mut self, item: Item, t: f32) -> Result<f32, Refusal> {
        let end = self.seated_by(item)?.max(t) + GETTING_UP;
        Ok(self.frame_from(end))
    }

    /// Ends the `Sit` that is `item` at `time`, and not with the sequence, since that would leave its actor seated.
    pub fn end_sit(&mut self, item: Item, time: f32) -> Result<f32, Refusal> {
        let sit = self.clip(item)?.data::<Sit>().filter(|sit| sit.ends_seated);
        if let (Some(sit), Item::Clip { track, clip }) = (sit, item) {
            let data = encode_payload(&Sit { ends_seated: false, ..sit }).map_err(|_| GONE)?;
            self.make(Edit::SetClipData { track, clip, data })?;
        }
        self.film_until(time + BEAT)?;
        self.end_at(item, time)
    }

    /// Has `actor` get up if it sits at `t`, and gives the time at which it stands.
    pub fn rise(&mut self, actor: &str, t: f32) -> Result<f32, Refusal> {
        let Some(sit) = self.sitting(actor, t) else { return Ok(t) };
        let latest = if sit.stays(&self.sequence) { f32::MAX } else { sit.span.end };
        let end = self.risen_by(sit.item, t)?.min(latest);
        self.end_sit(sit.item, end)
    }

    /// The time from the playhead on at which `actor` can set off: once its walk is over, or it has got up.
    pub fn set_off(&mut self, actor: &str) -> Result<f32, Refusal> {
        let mut t = self.now;
        for _ in Legwork::of(&self.sequence, actor) {
            match self.last_legwork(actor, t).filter(|it| it.is_on(&self.sequence, t)) {
                Some(Legwork { is_sit: true, .. }) => t = self.rise(actor, t)?,
                Some(walk) => t = walk.span.end,
                None => break,
            }
        }
        Ok(t)
    }
}
