//! The inspector's rows for each kind of selection. A new property is one more row here.

use crate::curve::Pace;
use bevy::prelude::*;

use super::{
    eases::{ease_rows, pace_rows},
    graph::Graph,
    reflected,
    rows::{Cell, Row, Unit},
    shot_rows::{ShotRows, zoom_unit},
};
use crate::{
    authoring::curves::Curve,
    editor::{catalog::List, state::Page},
};
use crate::{
    authoring::{
        Outcome,
        clips::{self, Timing},
        items::{self, Edge},
        keys,
    },
    editor::{DirectorsCutConfig, EditorSelection as Item, KeyTrack},
    sequence::{ProblemSeverity, *},
};
use crate::{
    authoring::{on_frame, rigs::Move},
    editor::state::Tool,
};

/// Problems listed at once.
const LISTED_PROBLEMS: usize = 30;

/// A setter that writes `$place`, with `$it` bound to what `$find` gives, and keeps `$item` selected.
macro_rules! set {
    ($item:expr, |$sequence:ident| $find:expr, |$it:ident, $value:pat_param| $write:expr) => {
        move |$sequence: &mut SequenceAsset, $value| -> Outcome {
            let $it = $find.ok_or("That is no longer there.")?;
            $write;
            Ok($item)
        }
    };
}

/// The rows for the selection, which must be in the document.
pub fn rows(tool: &Tool) -> Vec<Row> {
    let (sequence, item, config, kinds) =
        (&tool.session.sequence, tool.session.selection, &*tool.config, tool.kinds);
    let seconds = Unit::seconds(sequence);
    if let Some(rows) = knot_rows(tool, seconds) {
        return rows;
    }
    if tool.selected().len() > 1 {
        return vec![Row::Note("Drag one to move them all, or nudge them with Alt+← →. Ctrl+C copies, Ctrl+D duplicates, and Delete removes them.".into())];
    }
    let span = items::span(sequence, item).unwrap_or_default();
    let time = |label| {
        Row::one(label, Cell::number(span.start, seconds, move |s, t| items::move_to(s, item, t)))
    };
    let length = Cell::number(span.end - span.start, seconds, move |s, secs| {
        items::trim(s, item, Edge::End, span.start + secs)
    });
    let placed = vec![time("Start"), Row::one("Duration", length)];
    match item {
        Item::None => sequence_rows(sequence, &tool.ui.problems),
        Item::Shot(index) => [placed, shot_rows(tool, index)].concat(),
        Item::Key { shot, track: KeyTrack::Camera, key } => {
            [vec![time("Time")], camera_key_rows(sequence, shot, key, config)].concat()
        }
        Item::Key { shot, track: KeyTrack::Lens, key } => {
            let lens = &sequence.shots[shot].lens.fov;
            let found = &lens.track().keys[key];
            let zoom = set!(item, |s| keys::lens_key_mut(s, shot, key).ok(), |key, value| key
                .value =
                value);
            let pace = set!(
                item,
                |s| keys::lens_key_mut(s, shot, key).ok(),
                |key, Pace { hold, ease, bezier }| *key = ScalarKey { hold, ease, bezier, ..*key }
            );
            [
                vec![time("Time"), zoom_row(lens, found.value, config, zoom)],
                pace_rows(found.pace(), seconds, pace),
            ]
            .concat()
        }
        Item::Text(index) => {
            let words = set!(item, |s| s.texts.get_mut(index), |block, text| block.text = text);
            let content =
                Row::Wide("Content".into(), Cell::text(&sequence.texts[index].text, words));
            [
                vec![content],
                placed,
                fade_rows(sequence, item),
                text_rows(&sequence.texts[index], index),
            ]
            .concat()
        }
        Item::ActorCue { track, cue } => {
            [cue_rows(sequence, track, cue), placed, fade_rows(sequence, item)].concat()
        }
        Item::Clip { track, clip } => {
            let owner = &sequence.tracks[track];
            let data = match kinds.get(&owner.kind) {
                Some(kind) => reflected::rows(kind, &owner.clips[clip].data, item, seconds),
                None => vec![Row::Note(
                    "This game does not know the kind. Its data is saved unchanged.".into(),
                )],
            };
            [
                track_rows(owner, track, item),
                placed,
                fade_rows(sequence, item),
                vec![Row::Heading(owner.kind.clone().into())],
                data,
            ]
            .concat()
        }
        Item::Marker(index) => {
            let name = set!(item, |s| s.markers.get_mut(index), |marker, name| marker.name = name);
            vec![Row::one("Name", Cell::text(&sequence.markers[index].name, name)), time("Time")]
        }
    }
}

/// The rows of the key that is selected in the curve view.
fn knot_rows(tool: &Tool, seconds: Unit) -> Option<Vec<Row>> {
    let graph = (tool.ui.page == Page::Curves).then(|| Graph::of(tool))??;
    let (curve, index): (Curve, _) = (graph.curve, graph.selected(tool)?);
    let knot = graph.knots[index];
    let placed = vec![
        Row::Heading(format!("{}: key {}", graph.name, index + 1).into()),
        Row::one(
            "Time",
            Cell::number(knot.time, seconds, move |s, t| curve.set(s, index, |knot| knot.time = t)),
        ),
        Row::one(
            "Value",
            Cell::number(knot.value, Unit::new("", 0.05), move |s, value| {
                curve.set(s, index, |knot| knot.value = value)
            }),
        ),
    ];
    Some(
        [
            placed,
            pace_rows(knot.pace, seconds, move |s, pace| {
                curve.set(s, index, |knot| knot.pace = pace)
            }),
        ]
        .concat(),
    )
}

/// A blend's length, where 0 is a cut, and its ease.
fn blend_rows(
    label: &'static str,
    (item, blend, seconds): (Item, Option<Blend>, Unit),
    find: impl Fn(&mut SequenceAsset) -> Option<&mut Option<Blend>> + Copy + Send + Sync + 'static,
) -> Vec<Row> {
    let now = blend.unwrap_or_default();
    let secs = set!(item, |s| find(s), |blend, secs| *blend =
        Some(Blend { secs, ..now }).filter(Blend::lasts));
    let ease = set!(item, |s| find(s), |blend, ease| *blend = Some(Blend { ease, ..now }));
    let length =
        Row::one(label, Cell::number(blend.map_or(0.0, |blend| blend.secs), seconds, secs));
    [length]
        .into_iter()
        .chain(blend.into_iter().flat_map(|_| ease_rows("Blend ease", now.ease, ease)))
        .collect()
}

fn sequence_rows(sequence: &SequenceAsset, problems: &[Problem]) -> Vec<Row> {
    let item = Item::None;
    let aspects = [
        ("None", None),
        ("2.39 : 1", Some(2.39)),
        ("1.85 : 1", Some(1.85)),
        ("16 : 9", Some(16.0 / 9.0)),
        ("4 : 3", Some(4.0 / 3.0)),
        ("1 : 1", Some(1.0)),
    ];
    let aspect = set!(item, |s| Some(s), |sequence, aspect| sequence.aspect = aspect);
    let rate = set!(item, |s| Some(s), |sequence, rate| sequence.frame_rate =
        Some(rate).filter(|rate| *rate != DEFAULT_FRAME_RATE));
    let mut rows = vec![
        Row::one(
            "Frame rate",
            Cell::number(
                sequence.frames_per_second(),
                Unit::new(" fps", 1.0).within(1.0, 240.0),
                rate,
            ),
        ),
        Row::one("Letterbox", Cell::choice(&sequence.aspect, &aspects, aspect)),
    ];
    rows.extend(sequence.aspect.map(|now| {
        Row::one(
            "Aspect",
            Cell::number(now, Unit::new(" : 1", 0.01).within(0.1, 10.0), move |s, value| {
                aspect(s, Some(value))
            }),
        )
    }));
    rows.extend(blend_rows(
        "Blend home",
        (item, sequence.blend_out, Unit::seconds(sequence)),
        |s| Some(&mut s.blend_out),
    ));
    let next = set!(item, |s| Some(s), |sequence, path| sequence.next = unless_blank(path));
    rows.push(Row::Wide(
        "Followed by".into(),
        Cell::name(sequence.next.as_deref(), List::Sequences, next),
    ));
    if sequence.shots.is_empty() {
        rows.push(Row::Heading("Your first shot".into()));
        rows.push(Row::Note("Press Recipe, and click whom to film. Or press Pilot, fly to a view that you like, and key it; then move the playhead and fly on.".into()));
        return rows;
    }
    rows.push(Row::Note("Click anything on the timeline to edit it.".into()));
    let errors = problems.iter().filter(|problem| problem.severity() == ProblemSeverity::Error);
    rows.extend(errors.take(LISTED_PROBLEMS).map(|problem| Row::Problem(problem.to_string())));
    rows
}

fn shot_rows(tool: &Tool, index: usize) -> Vec<Row> {
    let sequence = &tool.session.sequence;
    let (item, shot) = (Item::Shot(index), &sequence.shots[index]);
    let name = set!(item, |s| s.shots.get_mut(index), |shot, name| shot.name = unless_blank(name));
    let mut rows =
        vec![Row::one("Name", Cell::text(shot.name.as_deref().unwrap_or_default(), name))];
    rows.extend(blend_rows("Blend in", (item, shot.blend_in, Unit::seconds(sequence)), move |s| {
        Some(&mut s.shots.get_mut(index)?.blend_in)
    }));
    let trimmed = shot.window.map(|window| {
        let [from, to, whole] =
            [window.in_point, window.in_point + shot.duration, window.source_length]
                .map(Unit::digits);
        format!("It shows {from} s to {to} s of a {whole} s move; the rest is kept.")
    });
    rows.extend(trimmed.map(Row::Note));
    rows.extend(
        sequence
            .shot_problems(index)
            .iter()
            .take(LISTED_PROBLEMS)
            .map(|problem| Row::Problem(problem.to_string())),
    );
    let now = tool
        .bindings
        .as_last_seen(&tool.controls.view, |ctx| Move::of(shot, index, tool.session.baked(), ctx));
    let local = shot.local_time(on_frame(sequence, tool.session.playhead));
    rows.extend(
        ShotRows {
            shot,
            index,
            local,
            ease: tool.viewfinder.capture_ease,
            config: tool.config,
            now: now.into(),
        }
        .all(),
    );
    rows
}

fn zoom_row(
    lens: &FovSpec,
    value: f32,
    config: &DirectorsCutConfig,
    set: impl Fn(&mut SequenceAsset, f32) -> Outcome + Send + Sync + 'static,
) -> Row {
    let (label, unit) = zoom_unit(lens, config);
    Row::one(label, Cell::number(value, unit, set))
}

fn camera_key_rows(
    sequence: &SequenceAsset,
    shot: usize,
    key: usize,
    config: &DirectorsCutConfig,
) -> Vec<Row> {
    let item = Item::Key { shot, track: KeyTrack::Camera, key };
    let (owner, found) = (&sequence.shots[shot], sequence.shots[shot].camera_keys()[key]);
    let position = set!(item, |s| keys::camera_key_mut(s, shot, key).ok(), |key, pos| key.pos =
        Vec3::from_array(pos));
    let position =
        Cell::numbers(found.pos.to_array(), Unit::new(" m", config.position_step), position);
    let turn = set!(item, |s| keys::camera_key_mut(s, shot, key).ok(), |key, angles| key.rot =
        Some(turned(angles)));
    let turn = Cell::numbers(
        angles_of(found.rot.unwrap_or_default()),
        Unit::new("°", config.angle_step_deg),
        turn,
    );
    let zoom = set!(item, |s| s.shots.get_mut(shot), |shot, value| keys::key_zoom(
        shot, found.time, value, found.ease
    ));
    let pace = set!(
        item,
        |s| keys::camera_key_mut(s, shot, key).ok(),
        |key, Pace { hold, ease, bezier }| *key = Key { hold, ease, bezier, ..*key }
    );
    let mut rows = vec![Row::Cells("Position x, y, z".into(), position)];
    rows.push(match owner.look {
        Look::Free => Row::Cells("Yaw, pitch, roll".into(), turn),
        _ => Row::Note("The shot's look aims the camera, so this key has no rotation.".into()),
    });
    rows.push(zoom_row(&owner.lens.fov, owner.lens.fov.track().sample(found.time), config, zoom));
    rows.extend(pace_rows(found.pace(), Unit::seconds(sequence), pace));
    rows
}

fn fade_rows(sequence: &SequenceAsset, item: Item) -> Vec<Row> {
    let timing = clips::timing(sequence, item).unwrap_or_default();
    let row = |label, secs, write: fn(&mut Timing, f32)| {
        Row::one(
            label,
            Cell::number(secs, Unit::seconds(sequence), move |s, secs| {
                clips::retime(s, item, |timing| write(timing, secs))
            }),
        )
    };
    vec![
        row("Fade in", timing.fade_in, |t, secs| t.fade_in = secs),
        row("Fade out", timing.fade_out, |t, secs| t.fade_out = secs),
    ]
}

fn text_rows(block: &TextBlock, index: usize) -> Vec<Row> {
    let item = Item::Text(index);
    let anchors = [
        ("Lower third", TextAnchor::LowerThird),
        ("Centre", TextAnchor::Center),
        ("Top", TextAnchor::TopCenter),
    ];
    let size = set!(item, |s| s.texts.get_mut(index), |block, size| block.style.font_size = size);
    let anchor = set!(item, |s| s.texts.get_mut(index), |block, anchor| block.anchor = anchor);
    let shadow =
        set!(item, |s| s.texts.get_mut(index), |block, shadow| block.style.shadow = shadow);
    let color_row = |label: &'static str, color: Color, write: fn(&mut TextBlockStyle, Color)| {
        let set = set!(item, |s| s.texts.get_mut(index), |block, parts| write(
            &mut block.style,
            Srgba::from_f32_array(parts).into()
        ));
        Row::Cells(
            label.into(),
            Cell::numbers(
                color.to_srgba().to_f32_array(),
                Unit::new("", 0.02).within(0.0, 1.0),
                set,
            ),
        )
    };
    vec![
        Row::Heading("Style".into()),
        Row::one(
            "Size",
            Cell::number(block.style.font_size, Unit::new(" px", 1.0).within(4.0, 400.0), size),
        ),
        Row::one("Anchor", Cell::choice(&block.anchor, &anchors, anchor)),
        Row::one("Shadow", Cell::toggle(block.style.shadow, shadow)),
        color_row("Colour (r, g, b, a)", block.style.color, |style, color| style.color = color),
        color_row(
            "Plate (r, g, b, a)",
            block.style.background.unwrap_or(Color::NONE),
            |style, color| {
                style.background =
                    Some(color).filter(|color| color.to_linear() != LinearRgba::NONE);
            },
        ),
    ]
}

fn cue_rows(sequence: &SequenceAsset, track: usize, cue: usize) -> Vec<Row> {
    let (item, actor) = (Item::ActorCue { track, cue }, &sequence.actors[track]);
    let anim =
        set!(item, |s| s.actors.get_mut(track).and_then(|a| a.cues.get_mut(cue)), |cue, anim| {
            cue.anim = anim
        });
    let speed =
        set!(item, |s| s.actors.get_mut(track).and_then(|a| a.cues.get_mut(cue)), |cue, speed| {
            cue.speed = speed
        });
    vec![
        Row::one(
            "Target",
            Cell::name(actor.target.entity_name(), List::Entities, move |s, name| {
                clips::recast(s, item, name.trim())
            }),
        ),
        Row::one(
            "Animation",
            Cell::name(Some(&actor.cues[cue].anim), List::Animations { track }, anim),
        ),
        Row::one(
            "Speed",
            Cell::number(actor.cues[cue].speed, Unit::new(" ×", 0.05).within(0.01, 100.0), speed),
        ),
    ]
}

fn track_rows(owner: &Track, track: usize, item: Item) -> Vec<Row> {
    let target = set!(item, |s| s.tracks.get_mut(track), |track, name| track.target =
        unless_blank(name).map(TargetRef::Entity));
    let mute = set!(item, |s| s.tracks.get_mut(track), |track, mute| track.mute = mute);
    vec![
        Row::one("Target", Cell::name(owner.entity_name(), List::Entities, target)),
        Row::one("Mute track", Cell::toggle(owner.mute, mute)),
    ]
}

pub(super) fn unless_blank(text: String) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// Yaw, pitch and roll, in degrees.
pub(super) fn angles_of(rotation: Quat) -> [f32; 3] {
    <[f32; 3]>::from(
        crate::curve::unit_rotation(rotation).unwrap_or_default().to_euler(EulerRot::YXZ),
    )
    .map(f32::to_degrees)
}

pub(super) fn turned(degrees: [f32; 3]) -> Quat {
    let [yaw, pitch, roll] = degrees.map(f32::to_radians);
    Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll)
}
