//! Every change to a sequence, as data.

use std::ops::Range;

use bevy::prelude::*;

use super::{
    clipboard::Clipping,
    clips, cues,
    curves::Curve,
    cutting, field_keys, groups, items,
    legwork::Sitters,
    numbers::{LATEST, within},
    outcome::{GONE, Outcome, Refusal},
    selection::{Edge, EditorSelection},
    shots, space, tracks,
};
use crate::{
    base::{
        curve::{Bezier, Pace},
        driven::Value,
    },
    sequence::{
        ActorCue, Blend, Clip, LooseItem, Marker, Payload, SequenceAsset, Shot, TargetRef,
        TextBlock, Track, eval::CameraSnapshot,
    },
    timeline::kind::TrackKinds,
};

/// A change to a sequence. Times are seconds on the sequence's clock, and indices are places in its lists.
///
/// ```
/// # use bevy_director::{edit::*, prelude::*, tracks::TrackKinds};
/// let mut scene = SequenceAsset::single_shot("scene", Shot::held(0.0, 4.0));
/// Edit::Rename("arrival".into()).apply(&mut scene, &TrackKinds::built_in())?;
/// assert_eq!(scene.name, "arrival");
/// # Ok::<(), EditError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's sentence names its fields")]
pub enum Edit {
    /// Makes several edits as one. If any is refused, none is made.
    All(Vec<Edit>),
    /// Puts another document in the place of this one.
    Replace(Box<SequenceAsset>),
    /// Sets the sequence's name.
    Rename(String),
    /// Sets the sequence's own fields of these names.
    SetSettings {
        frame_rate: Option<f32>,
        aspect: Option<f32>,
        blend_out: Option<Blend>,
        next: Option<String>,
    },
    /// Replaces the shot at `index`.
    SetShot { index: usize, shot: Box<Shot> },
    /// Replaces the text block at `index`.
    SetText { index: usize, block: TextBlock },
    /// Replaces the marker at `index`.
    SetMarker { index: usize, marker: Marker },
    /// Replaces the cue at `index` of the actor at `track`.
    SetCue { track: usize, index: usize, cue: ActorCue },
    /// Sets the `target` and the `mute` of the track at `track`.
    SetTrack { track: usize, target: Option<TargetRef>, mute: bool },
    /// Replaces the `data` of the clip at `clip` of the track at `track`.
    SetClipData { track: usize, clip: usize, data: Payload },
    /// Moves the point at `index` among the [`handles`](crate::TrackKind::handles) of the clip `item` to `place`.
    MoveHandle { item: EditorSelection, index: usize, place: Vec3 },
    /// Gives one `cue` to the entity named `actor`.
    Recast { cue: EditorSelection, actor: String },

    /// Splits the shot at `time`, which changes no frame. Empty time gets a shot of `view`, keyed with `ease`.
    Cut { time: f32, view: CameraSnapshot, ease: EaseFunction },
    /// Cuts at `time` to `shot`, which then runs up to the next cut.
    CutTo { time: f32, shot: Box<Shot> },
    /// Films `span` with `shot`, in the place of whatever was filmed then. The shot before it is held until it begins.
    Cover { span: Range<f32>, shot: Box<Shot> },
    /// Adds a shot at its own start.
    AddShot(Box<Shot>),
    /// Adds a text block.
    AddText(TextBlock),
    /// Adds a marker.
    AddMarker(Marker),
    /// Adds a `cue` for the entity named `actor`.
    AddCue { actor: String, cue: ActorCue },
    /// Adds a `clip` of a `kind` to the track at `track`, or with `None` to a new track for the entity named `target`.
    AddClip { kind: String, target: Option<String>, track: Option<usize>, clip: Clip },
    /// Adds a `clip` to the first track that is of this `kind` and for the entity named `target`, or else to a new one.
    AddClipFor { kind: String, target: Option<String>, clip: Clip },
    /// Adds copies from `time` on. Shots go in at the next cut, and push all that follows along.
    Paste { clipping: Clipping, time: f32 },
    /// Deletes items. A sequence keeps its last shot, and a shot its last key.
    Delete(Vec<EditorSelection>),

    /// Makes `item` start at `time`. A shot takes along what lies within it, and swaps with a shot whose middle it passes.
    Move { item: EditorSelection, time: f32 },
    /// Moves all `items` by `secs`, or as far as they can go.
    Shift { items: Vec<EditorSelection>, secs: f32 },
    /// Moves one `edge` of `item` to `time`. Where a shot would cover the next, time is inserted.
    Trim { item: EditorSelection, edge: Edge, time: f32 },
    /// Makes two cues of `cue`, which meet at `time` and play as it did.
    SplitCue { cue: EditorSelection, time: f32 },
    /// Moves the cut at the end of `shot` to `time`, so that the next shot gives what this one gains.
    Roll { shot: usize, time: f32 },
    /// Makes the blend or fade at one `edge` of `item` last `secs`. With no item it is the blend home.
    SetFade { item: EditorSelection, edge: Edge, secs: f32 },

    /// Inserts `secs` of time. Everything from `at` on comes that much later, and keyed values stand still meanwhile.
    InsertTime { at: f32, secs: f32 },
    /// Removes the time between `from` and `to`, with all that lies wholly within it but markers.
    RemoveTime { from: f32, to: f32 },
    /// Moves the end of `item` to `end`, by inserting or removing time there.
    Ripple { item: EditorSelection, end: f32 },
    /// Makes the clip at `clip` of the track at `track` last `secs` longer. All that follows comes later, and the shot there is slowed to fit.
    Lengthen { track: usize, clip: usize, secs: f32 },
    /// As `Ripple` for `shot`, whose whole move is slowed or sped up to fit.
    Stretch { shot: usize, end: f32 },
    /// Deletes a shot or a clip with all that lies within it, and closes the gap.
    RippleDelete(EditorSelection),
    /// Makes the shot or nested scene that is `from` in the order of play the one at `to`, with all that lies within it.
    Reorder { from: usize, to: usize },
    /// Turns the scene by `degrees` round the upright line through `pivot`, and moves it by `offset` metres.
    /// The tracks of the entities in `left_alone` stay, as those of an entity with a parent should.
    MoveScene { offset: Vec3, degrees: f32, pivot: Vec3, left_alone: Vec<String> },

    /// Keys the field at `path` of the `entity` with this name, or with `None` of a resource, to `value` at `time`.
    /// A new key gets `ease`.
    KeyField { entity: Option<String>, path: String, time: f32, value: Value, ease: EaseFunction },
    /// Adds a key at `time` that lies on `curve`.
    AddKey { curve: Curve, time: f32 },
    /// Moves the key at `index` of `curve` to `time`, between its neighbours, and gives it `value`.
    MoveKey { curve: Curve, index: usize, time: f32, value: f32 },
    /// Sets the fields of these names of the key at `index` of `curve`.
    SetKeyEase { curve: Curve, index: usize, ease: EaseFunction, bezier: Option<Bezier>, hold: f32 },
    /// Removes the key at `index` of `curve`, unless it is the only one.
    RemoveKey { curve: Curve, index: usize },
}

/// Why an [`Edit`] was not made, as a sentence for the designer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct EditError(pub(super) Refusal);

impl Edit {
    /// Makes the change, and gives the items that it made or moved. `kinds` says how to follow it inside clips.
    ///
    /// A [`Sit`](crate::tracks::Sit) that lasts to the sequence's end goes on doing so, unless its own end is trimmed.
    ///
    /// # Errors
    ///
    /// If it names something that is not there, or cannot be done. `sequence` is then unchanged.
    pub fn apply(
        self,
        sequence: &mut SequenceAsset,
        kinds: &TrackKinds,
    ) -> Result<Vec<EditorSelection>, EditError> {
        let mut changed = sequence.clone();
        let items = self.apply_in_place(&mut changed, kinds).map_err(EditError)?;
        *sequence = changed;
        Ok(items)
    }

    /// As [`Self::apply`], but a refusal may leave `sequence` half changed.
    pub(super) fn apply_in_place(
        self,
        sequence: &mut SequenceAsset,
        kinds: &TrackKinds,
    ) -> Result<Vec<EditorSelection>, Refusal> {
        let sitters = match self {
            Self::All(_) | Self::Replace(_) => return self.make(sequence, kinds),
            Self::Trim { item, edge: Edge::End, .. } => Sitters::note(sequence, Some(item)),
            _ => Sitters::note(sequence, None),
        };
        self.make(sequence, kinds).inspect(|_| sitters.keep_seated(sequence))
    }

    fn make(
        self,
        sequence: &mut SequenceAsset,
        kinds: &TrackKinds,
    ) -> Result<Vec<EditorSelection>, Refusal> {
        use EditorSelection as Item;
        let usable = |time: f32| within(time, 0.0, LATEST);
        let item = match self {
            Self::All(edits) => {
                return edits
                    .into_iter()
                    .try_fold(Vec::new(), |_, edit| edit.apply_in_place(sequence, kinds));
            }
            Self::Paste { clipping, time } => return clipping.paste(sequence, kinds, usable(time)),
            Self::Replace(new) => put(Some(sequence), *new, Item::None),
            Self::Rename(name) => put(Some(&mut sequence.name), name, Item::None),
            Self::SetSettings { frame_rate, aspect, blend_out, next } => {
                (sequence.frame_rate, sequence.aspect) = (frame_rate, aspect);
                (sequence.blend_out, sequence.next) = (blend_out, next);
                Ok(Item::None)
            }
            Self::SetShot { index, shot } => {
                put(sequence.shots.get_mut(index), *shot, Item::Shot(index))
            }
            Self::SetText { index, block } => {
                put(sequence.texts.get_mut(index), block, Item::Text(index))
            }
            Self::SetMarker { index, marker } => {
                put(sequence.markers.get_mut(index), marker, Item::Marker(index))
            }
            Self::SetCue { track, index, cue } => {
                let place = sequence.actors.get_mut(track).and_then(|it| it.cues.get_mut(index));
                put(place, cue, Item::ActorCue { track, cue: index })
            }
            Self::SetTrack { track, target, mute } => {
                let track = sequence.tracks.get_mut(track).ok_or(GONE)?;
                (track.target, track.mute) = (target, mute);
                Ok(Item::None)
            }
            Self::SetClipData { track, clip, data } => {
                let place = sequence.tracks.get_mut(track).and_then(|it| it.clips.get_mut(clip));
                put(place.map(|clip| &mut clip.data), data, Item::Clip { track, clip })
            }
            Self::Recast { cue, actor } => clips::recast(sequence, cue, &actor),
            Self::Cut { time, view, ease } => shots::cut(sequence, usable(time), &view, ease),
            Self::CutTo { time, shot } => shots::cut_to(sequence, usable(time), *shot),
            Self::Cover { span, shot } => {
                shots::cover(sequence, usable(span.start)..usable(span.end), *shot)
            }
            Self::Lengthen { track, clip, secs } => {
                cutting::lengthen(sequence, kinds, [track, clip], secs)
                    .map(|_| Item::Clip { track, clip })
            }
            Self::AddShot(shot) => Ok(items::add(sequence, LooseItem::Shot(shot))),
            Self::AddText(block) => Ok(items::add(sequence, LooseItem::Text(block))),
            Self::AddMarker(marker) => Ok(items::add(sequence, LooseItem::Marker(marker))),
            Self::AddCue { actor, cue } => clips::add_cue(sequence, &actor, cue),
            Self::AddClip { kind, target, track, clip } => {
                tracks::add_clip(sequence, &kind, target.as_deref(), track, clip)
            }
            Self::AddClipFor { kind, target, clip } => {
                let suits = |track: &Track| {
                    track.kind == kind && track.entity_name() == target.as_deref() && !track.mute
                };
                let track = sequence.tracks.iter().position(suits);
                tracks::add_clip(sequence, &kind, target.as_deref(), track, clip)
            }
            Self::MoveHandle { item, index, place } => {
                tracks::move_handle(sequence, kinds, item, index, place)
            }
            Self::Delete(items) => groups::delete(sequence, &items),
            Self::Move { item, time } => items::move_to(sequence, kinds, item, time),
            Self::Shift { items, secs } => groups::shift(sequence, kinds, &items, secs),
            Self::Trim { item, edge, time } => items::trim(sequence, kinds, item, edge, time),
            Self::SplitCue { cue, time } => cues::split(sequence, kinds, cue, time),
            Self::Roll { shot, time } => shots::roll(sequence, shot, time),
            Self::SetFade { item, edge, secs } => items::set_fade(sequence, item, edge, secs),
            Self::InsertTime { at, secs } => cutting::insert_time(sequence, kinds, at, secs),
            Self::RemoveTime { from, to } => cutting::remove_time(sequence, kinds, from..to),
            Self::Ripple { item, end } => cutting::ripple(sequence, kinds, item, end),
            Self::Stretch { shot, end } => cutting::stretch(sequence, kinds, shot, end),
            Self::RippleDelete(item) => cutting::ripple_delete(sequence, kinds, item),
            Self::Reorder { from, to } => cutting::reorder(sequence, kinds, from, to),
            Self::MoveScene { offset, degrees, pivot, left_alone } => {
                space::move_scene(sequence, kinds, offset, degrees, pivot, &left_alone)
            }
            Self::KeyField { entity, path, time, value, ease } => field_keys::key_field(
                sequence,
                kinds,
                entity.as_deref(),
                &path,
                usable(time),
                value,
                ease,
            ),
            Self::AddKey { curve, time } => curve.add(sequence, kinds, usable(time)),
            Self::MoveKey { curve, index, time, value } => {
                curve.set(sequence, kinds, index, |key| (key.time, key.value) = (time, value))
            }
            Self::SetKeyEase { curve, index, ease, bezier, hold } => {
                curve.set(sequence, kinds, index, |key| key.pace = Pace { hold, ease, bezier })
            }
            Self::RemoveKey { curve, index } => curve.remove(sequence, kinds, index),
        };
        item.map(|item| Vec::from_iter(Some(item).filter(|item| *item != Item::None)))
    }

    /// What Undo calls it.
    pub fn name(&self) -> String {
        let of = |verb: &str, items: &[EditorSelection]| match items {
            [item] => format!("{verb} the {}", item.noun()),
            _ => format!("{verb} {} items", items.len()),
        };
        let name = match self {
            Self::All(edits) => return edits.first().map(Self::name).unwrap_or_default(),
            Self::Delete(items) => return of("Delete", items),
            Self::Shift { items, .. } => return of("Move", items),
            Self::Move { item, .. } => return of("Move", &[*item]),
            Self::Trim { item, .. } => return of("Trim", &[*item]),
            Self::Ripple { item, .. } => return of("Ripple", &[*item]),
            Self::RippleDelete(item) => return of("Ripple delete", &[*item]),
            Self::KeyField { path, .. } => return format!("Key {path}"),
            Self::Replace(_) => "Replace the sequence",
            Self::Rename(_) => "Rename",
            Self::SetSettings { .. } => "Change the sequence",
            Self::SetShot { .. } => "Change the shot",
            Self::SetText { .. } => "Change the text",
            Self::SetMarker { .. } => "Change the marker",
            Self::SetCue { .. } | Self::Recast { .. } => "Change the cue",
            Self::SetTrack { .. } => "Change the track",
            Self::SetClipData { .. } => "Change the clip",
            Self::Cut { .. } | Self::CutTo { .. } | Self::Cover { .. } | Self::AddShot(_) => {
                "Add a shot"
            }
            Self::AddText(_) => "Add text",
            Self::AddMarker(_) => "Add a marker",
            Self::AddCue { .. } => "Add a cue",
            Self::AddClip { .. } | Self::AddClipFor { .. } => "Add a clip",
            Self::MoveHandle { .. } => "Move the place",
            Self::Paste { .. } => "Paste",
            Self::SplitCue { .. } => "Split the cue",
            Self::Roll { .. } => "Roll the shot",
            Self::SetFade { item: EditorSelection::None | EditorSelection::Shot(_), .. } => {
                "Set the blend"
            }
            Self::SetFade { .. } => "Set the fade",
            Self::InsertTime { .. } => "Insert time",
            Self::RemoveTime { .. } => "Remove time",
            Self::Stretch { .. } => "Stretch the shot",
            Self::Lengthen { .. } => "Lengthen the clip",
            Self::Reorder { .. } => "Reorder",
            Self::MoveScene { .. } => "Move the scene",
            Self::AddKey { .. } => "Add a key",
            Self::MoveKey { .. } => "Move the key",
            Self::SetKeyEase { .. } => "Shape the curve",
            Self::RemoveKey { .. } => "Delete the key",
        };
        name.into()
    }

    /// Whether it changes when things happen besides those that it names.
    pub(super) fn revises(&self) -> bool {
        match self {
            Self::All(edits) => edits.iter().any(Self::revises),
            Self::Move { item, .. } | Self::Trim { item, .. } => {
                matches!(item, EditorSelection::Shot(_))
            }
            Self::InsertTime { .. }
            | Self::RemoveTime { .. }
            | Self::Ripple { .. }
            | Self::Lengthen { .. }
            | Self::Stretch { .. }
            | Self::RippleDelete(_)
            | Self::Reorder { .. } => true,
            _ => false,
        }
    }

    /// Whether what is selected stays selected. After any other edit, what it made or moved is.
    pub(crate) fn keeps_selection(&self) -> bool {
        match self {
            Self::All(edits) => edits.iter().all(Self::keeps_selection),
            Self::Rename(_)
            | Self::SetSettings { .. }
            | Self::SetShot { .. }
            | Self::SetText { .. }
            | Self::SetMarker { .. }
            | Self::SetCue { .. }
            | Self::SetTrack { .. }
            | Self::SetClipData { .. }
            | Self::MoveHandle { .. }
            | Self::Shift { .. }
            | Self::Roll { .. }
            | Self::MoveScene { .. }
            | Self::KeyField { .. }
            | Self::AddKey { .. }
            | Self::MoveKey { .. }
            | Self::SetKeyEase { .. }
            | Self::RemoveKey { .. } => true,
            _ => false,
        }
    }
}

/// Writes `value` to `place`, which is that of `item`.
fn put<T>(place: Option<&mut T>, value: T, item: EditorSelection) -> Outcome {
    *place.ok_or(GONE)? = value;
    Ok(item)
}
