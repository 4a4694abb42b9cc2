//! The inspector's rows for each kind of selection. A new property is one more row here.

use bevy::prelude::*;

use super::{
    clip_rows, cue_rows,
    ease_rows::{ease_rows, pace_rows},
    entity_rows,
    rows::{Cell, Outcome, Row, Set, angles_of, turned, unless_blank},
    shot_rows::{ShotRows, shot_edit, zoom_unit},
    stand_in_rows,
};
use crate::{
    base::curve::Pace,
    editor::{
        authoring::{
            Edge, Edit, EditorSelection as Item, GONE, KeyTrack, clips, curves::Curve, items, keys,
            rigs::CameraPath,
        },
        panels::{
            actions::{Action, selection::is_line},
            shared::{Editor, catalog::List, units::Unit},
        },
    },
    sequence::*,
};

/// Problems listed at once.
const LISTED_PROBLEMS: usize = 30;

/// The rows for the selection, which must be in the document.
pub fn rows(editor: &Editor) -> Vec<Row> {
    let (sequence, item) = (editor.sequence(), editor.session.selection);
    let seconds = Unit::seconds(sequence);
    if let Some(rows) = curve_key_rows(editor, seconds) {
        return rows;
    }
    if editor.selected().len() > 1 {
        let cover = editor
            .selected()
            .iter()
            .any(|it| is_line(editor, *it))
            .then(|| Row::Buttons(vec![Action::Cover]));
        return cover.into_iter().chain([Row::Note("Drag one to move them all, or nudge them with Alt+← →. Ctrl+C copies, Ctrl+D duplicates, and Delete removes them.".into())]).collect();
    }
    let span = items::span(sequence, item).unwrap_or_default();
    let time = |label| {
        Row::number(label, span.start, seconds, move |_, time| Ok(Edit::Move { item, time }))
    };
    // A shot or a scene takes what follows it along.
    let ripples = item.shot().is_some()
        || matches!(item, Item::Clip { track, .. } if sequence.tracks[track].kind == NESTING_KIND);
    let length = Row::number("Duration", span.end - span.start, seconds, move |_, secs| {
        match span.start + secs {
            end if ripples => Ok(Edit::Ripple { item, end }),
            time => Ok(Edit::Trim { item, edge: Edge::End, time }),
        }
    });
    let mut placed = vec![time("Start"), length];
    if let Some(timing) = clips::timing(sequence, item) {
        let fade = |label, now, edge| {
            Row::number(label, now, seconds, move |_, secs| Ok(Edit::SetFade { item, edge, secs }))
        };
        placed.push(fade("Fade in", timing.fade_in, Edge::Start));
        placed.push(fade("Fade out", timing.fade_out, Edge::End));
    }
    match item {
        Item::None => sequence_rows(editor),
        Item::Entity(_) => entity_rows::rows(editor),
        Item::Shot(index) => {
            let mut choices =
                vec![Row::Buttons(vec![Action::AnotherAngle, Action::Wider, Action::Closer])];
            let offers = &editor.workspace.candidates;
            choices.extend(
                offers
                    .place_of(&sequence.shots[index])
                    .filter(|_| offers.all.len() > 1)
                    .map(|_| Row::Candidates(index)),
            );
            [choices, placed, shot_rows(editor, index)].concat()
        }
        Item::Clip { track, .. } if sequence.tracks[track].kind == STAND_IN_KIND => {
            let note =
                Row::Note("The game has an entity of this name, which plays the part.".into());
            [vec![note], stand_in_rows::rows(editor, track, &[])].concat()
        }
        Item::Key { shot, track: KeyTrack::Camera, key } => {
            [vec![time("Time")], camera_key_rows(editor, shot, key)].concat()
        }
        Item::Key { shot, track: KeyTrack::Lens, key } => {
            [vec![time("Time")], lens_key_rows(editor, shot, key)].concat()
        }
        Item::Text(index) => clip_rows::text(sequence, index, placed),
        Item::ActorCue { track, cue } => cue_rows::rows(editor, track, cue, placed),
        Item::Clip { track, clip } => clip_rows::clip(editor, track, clip, placed),
        Item::Marker(index) => {
            let rename = move |s: &SequenceAsset, name| {
                Ok(Edit::SetMarker {
                    index,
                    marker: Marker { name, ..s.markers.get(index).ok_or(GONE)?.clone() },
                })
            };
            vec![Row::one("Name", Cell::text(&sequence.markers[index].name, rename)), time("Time")]
        }
    }
}

/// The rows of the key that is selected in the curve view, or in a clip's bar.
fn curve_key_rows(editor: &Editor, seconds: Unit) -> Option<Vec<Row>> {
    let (curve, index) = editor.selected_key()?;
    let key = *editor.keys_of(curve).get(index)?;
    let time = Cell::number(key.time, seconds, move |_, time| {
        Ok(Edit::MoveKey { curve, index, time, value: key.value })
    });
    let all = Curve::all_of(editor.sequence(), &editor.kinds, curve.owner());
    let (name, _) = all.iter().find(|(_, other)| *other == curve)?;
    let mut rows =
        vec![Row::Heading(format!("{name}: key {}", index + 1).into()), Row::one("Time", time)];
    // A vector's key has all its numbers, and a colour's or a switch's has none.
    let is_part = |other: &Curve| {
        *other == curve || matches!((other, curve), (Curve::Clip { .. }, Curve::Clip { .. }))
    };
    for &(name, curve) in all.iter().filter(|(name, other)| is_part(other) && *name != "Timing") {
        let set = move |_: &SequenceAsset, value| {
            Ok(Edit::MoveKey { curve, index, time: key.time, value })
        };
        let label = if matches!(curve, Curve::Clip { .. }) { name } else { "Value" };
        rows.push(Row::number(
            label,
            editor.keys_of(curve).get(index)?.value,
            Unit::new("", 0.05),
            set,
        ));
    }
    rows.extend(pace_rows(key.pace, seconds, move |_, Pace { hold, ease, bezier }| {
        Ok(Edit::SetKeyEase { curve, index, ease, bezier, hold })
    }));
    Some(rows)
}

/// A blend's length, where 0 is a cut, and its ease.
fn blend_rows(
    label: &'static str,
    blend: Option<Blend>,
    seconds: Unit,
    set: impl Set<Option<Blend>> + Copy,
) -> Vec<Row> {
    let now = blend.unwrap_or_default();
    let secs =
        move |s: &SequenceAsset, secs| set(s, Some(Blend { secs, ..now }).filter(Blend::lasts));
    let mut rows = vec![Row::number(label, blend.map_or(0.0, |blend| blend.secs), seconds, secs)];
    rows.extend(blend.into_iter().flat_map(|_| {
        ease_rows("Blend ease", now.ease, move |s, ease| set(s, Some(Blend { ease, ..now })))
    }));
    rows
}

/// The edit that makes `change` to the sequence's own fields.
fn settings(sequence: &SequenceAsset, change: impl FnOnce(&mut SequenceAsset)) -> Outcome {
    let SequenceAsset { frame_rate, aspect, blend_out, .. } = *sequence;
    let mut own =
        SequenceAsset { frame_rate, aspect, blend_out, next: sequence.next.clone(), ..default() };
    change(&mut own);
    Ok(Edit::SetSettings {
        frame_rate: own.frame_rate,
        aspect: own.aspect,
        blend_out: own.blend_out,
        next: own.next,
    })
}

fn sequence_rows(editor: &Editor) -> Vec<Row> {
    let sequence = editor.sequence();
    let mut aspects = vec![
        ("None", None),
        ("2.39 : 1", Some(2.39)),
        ("1.85 : 1", Some(1.85)),
        ("16 : 9", Some(16.0 / 9.0)),
        ("4 : 3", Some(4.0 / 3.0)),
        ("1 : 1", Some(1.0)),
    ];
    if aspects.iter().all(|(_, listed)| *listed != sequence.aspect) {
        aspects.push(("Custom", sequence.aspect));
    }
    let aspect = |s: &SequenceAsset, aspect| settings(s, |it| it.aspect = aspect);
    let rate = |s: &SequenceAsset, rate| {
        settings(s, |it| it.frame_rate = Some(rate).filter(|rate| *rate != DEFAULT_FRAME_RATE))
    };
    let mut rows = vec![
        Row::number(
            "Frame rate",
            sequence.frames_per_second(),
            Unit::new(" fps", 1.0).within(1.0, 240.0),
            rate,
        ),
        Row::choice("Letterbox", &sequence.aspect, &aspects, aspect),
    ];
    rows.extend(sequence.aspect.map(|now| {
        Row::number("Aspect", now, Unit::new(" : 1", 0.01).within(0.1, 10.0), move |s, value| {
            aspect(s, Some(value))
        })
    }));
    rows.extend(blend_rows(
        "Blend home",
        sequence.blend_out,
        Unit::seconds(sequence),
        |s, blend| settings(s, |it| it.blend_out = blend),
    ));
    let next = |s: &SequenceAsset, path| settings(s, |it| it.next = unless_blank(path));
    rows.push(Row::Wide(
        "Followed by".into(),
        Cell::name(sequence.next.as_deref(), List::Sequences, next),
    ));
    if sequence.has_nothing() {
        rows.push(Row::Heading("Your first shot".into()));
        rows.push(Row::Note("Press Cast to bring in a model, if nobody is there. Press Recipe, and click whom to film. Or press Pilot, fly to a view that you like, and key it; then move the playhead and fly on. Or open Draft, below, and start from a screenplay or a sentence.".into()));
        return rows;
    }
    rows.extend(placement_rows(editor));
    rows.push(Row::Note(
        "Click anything on the timeline, in the outliner or in the picture to edit it.".into(),
    ));
    let errors =
        editor.level.problems.iter().filter(|problem| problem.severity() == ProblemSeverity::Error);
    rows.extend(errors.take(LISTED_PROBLEMS).map(|problem| Row::Problem(problem.to_string())));
    rows
}

/// Moving and turning the whole scene. The numbers are changes, so they rest at 0.
fn placement_rows(editor: &Editor) -> [Row; 3] {
    let cast = &editor.level.cast;
    // An entity with a parent is keyed in that parent's axes, and goes where it does.
    let left_alone: Vec<_> =
        cast.iter().filter(|member| member.has_parent).map(|member| member.name.clone()).collect();
    let edit = move |offset, degrees| {
        Ok(Edit::MoveScene { offset, degrees, pivot: Vec3::ZERO, left_alone: left_alone.clone() })
    };
    let turn = edit.clone();
    let (metres, degrees) = (
        Unit::new(" m", editor.config.position_step),
        Unit::new("°", editor.config.angle_step_deg),
    );
    [
        Row::Heading("Move the whole scene".into()),
        Row::Cells(
            "Move by x, y, z".into(),
            Cell::numbers([0.0; 3], metres, move |_, offset| edit(offset.into(), 0.0)),
        ),
        Row::number("Turn at origin", 0.0, degrees, move |_, degrees| turn(Vec3::ZERO, degrees)),
    ]
}

fn shot_rows(editor: &Editor, index: usize) -> Vec<Row> {
    let (sequence, shot) = (editor.sequence(), &editor.sequence().shots[index]);
    let rename = shot_edit(index, |shot, name| shot.name = unless_blank(name));
    let mut rows =
        vec![Row::one("Name", Cell::text(shot.name.as_deref().unwrap_or_default(), rename))];
    rows.extend(blend_rows("Blend in", shot.blend_in, Unit::seconds(sequence), move |s, blend| {
        shot_edit(index, |shot, blend| shot.blend_in = blend)(s, blend)
    }));
    rows.extend(shot.window.map(|window| {
        let [from, to, whole] =
            [window.in_point, window.in_point + shot.duration, window.source_length]
                .map(Unit::digits);
        Row::Note(format!("It shows {from} s to {to} s of a {whole} s move; the rest is kept."))
    }));
    rows.extend(
        sequence
            .shot_problems(index)
            .iter()
            .take(LISTED_PROBLEMS)
            .map(|problem| Row::Problem(problem.to_string())),
    );
    let now =
        editor.in_preview(|ctx| CameraPath::of(shot, index, editor.session.baked(), ctx)).into();
    let (local, ease) = (shot.local_time(editor.now()), editor.viewfinder.capture_ease);
    rows.extend(ShotRows { shot, index, local, ease, config: &editor.config, now }.all());
    rows
}

fn lens_key_rows(editor: &Editor, index: usize, key: usize) -> Vec<Row> {
    let lens = &editor.sequence().shots[index].lens.fov;
    let ((label, unit), found) = (zoom_unit(lens, &editor.config), lens.track().keys[key]);
    let set = move |s: &SequenceAsset, new| {
        shot_edit(index, |shot, new| {
            _ = shot.lens.fov.track_mut().keys.get_mut(key).map(|old| *old = new)
        })(s, new)
    };
    let mut rows = vec![Row::number(label, found.value, unit, move |s, value| {
        set(s, ScalarKey { value, ..found })
    })];
    rows.extend(pace_rows(
        found.pace(),
        Unit::seconds(editor.sequence()),
        move |s, Pace { hold, ease, bezier }| set(s, ScalarKey { hold, ease, bezier, ..found }),
    ));
    rows
}

fn camera_key_rows(editor: &Editor, index: usize, key: usize) -> Vec<Row> {
    let (shot, config) = (&editor.sequence().shots[index], &*editor.config);
    let found = shot.camera_keys()[key];
    let set = move |s: &SequenceAsset, new| {
        let mut shot = s.shots.get(index).ok_or(GONE)?.clone();
        if let Rig::Keys { keys, .. } = &mut shot.rig
            && let Some(old) = keys.get_mut(key)
        {
            *old = new;
        }
        Ok(Edit::SetShot { index, shot: shot.into() })
    };
    let position = Cell::numbers(
        found.pos.to_array(),
        Unit::new(" m", config.position_step),
        move |s, pos| set(s, found.pos(pos.into())),
    );
    let angles = angles_of(found.rot.unwrap_or_default());
    let turn = Cell::numbers(angles, Unit::new("°", config.angle_step_deg), move |s, angles| {
        set(s, found.rot(turned(angles)))
    });
    let zoom = shot_edit(index, move |shot, value| {
        _ = keys::key_zoom(shot, found.time, value, found.ease)
    });
    let (label, unit) = zoom_unit(&shot.lens.fov, config);
    let mut rows = vec![Row::Cells("Position x, y, z".into(), position)];
    rows.push(match shot.look {
        Look::Free => Row::Cells("Yaw, pitch, roll".into(), turn),
        _ => Row::Note("The shot's look aims the camera, so this key has no rotation.".into()),
    });
    rows.push(Row::number(label, shot.lens.fov.track().sample(found.time), unit, zoom));
    rows.extend(pace_rows(
        found.pace(),
        Unit::seconds(editor.sequence()),
        move |s, Pace { hold, ease, bezier }| set(s, Key { hold, ease, bezier, ..found }),
    ));
    rows
}
