//! The inspector's rows for each kind of selection. A new property is one more row here.

use bevy::prelude::*;

use super::{
    reflected,
    rows::{Cell, Row, Unit},
    shot_rows::{ShotRows, zoom_unit},
};
use crate::tracks::TrackKinds;
use crate::{
    authoring::{
        Outcome,
        clips::{self, Timing},
        items::{self, Edge},
        keys,
    },
    editor::{DirectorsCutConfig, EditorSelection as Item, KeyTrack},
    sequence::{Severity, *},
};
use crate::{
    authoring::{on_frame, rigs::Move},
    editor::ui::Tool,
};

/// Problems listed at once.
const LISTED_PROBLEMS: usize = 30;

pub(super) const EASES: [(&str, EaseFunction); 9] = [
    ("Linear", EaseFunction::Linear),
    ("Smooth", EaseFunction::SmoothStep),
    ("Smoother", EaseFunction::SmootherStep),
    ("Ease in", EaseFunction::QuadraticIn),
    ("Ease out", EaseFunction::QuadraticOut),
    ("Sine", EaseFunction::SineInOut),
    ("Cubic", EaseFunction::CubicInOut),
    ("Overshoot", EaseFunction::BackOut),
    ("Hold", EaseFunction::Steps(1, JumpAt::End)),
];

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
    let span = items::span(sequence, item).unwrap_or_default();
    let time = |label| {
        Row::one(label, Cell::number(span.start, seconds, move |s, t| items::move_to(s, item, t)))
    };
    let length = Cell::number(span.end - span.start, seconds, move |s, secs| {
        items::trim(s, item, Edge::End, span.start + secs)
    });
    let placed = vec![time("Start"), Row::one("Duration", length)];
    match item {
        Item::None => sequence_rows(sequence, kinds),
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
            let ease = set!(item, |s| keys::lens_key_mut(s, shot, key).ok(), |key, ease| (
                key.ease, key.bezier
            ) =
                (ease, None));
            vec![
                time("Time"),
                zoom_row(lens, found.value, config, zoom),
                Row::one("Ease", Cell::choice(&found.ease, &EASES, ease)),
            ]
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
        .chain(blend.map(|_| Row::one("Blend ease", Cell::choice(&now.ease, &EASES, ease))))
        .collect()
}

fn sequence_rows(sequence: &SequenceAsset, kinds: &TrackKinds) -> Vec<Row> {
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
    rows.extend(blend_rows(
        "Blend home",
        (item, sequence.blend_out, Unit::seconds(sequence)),
        |s| Some(&mut s.blend_out),
    ));
    let next = set!(item, |s| Some(s), |sequence, path| sequence.next = unless_blank(path));
    rows.push(Row::Wide(
        "Followed by (an asset path)".into(),
        Cell::text(sequence.next.as_deref().unwrap_or_default(), next),
    ));
    if sequence.shots.is_empty() {
        rows.push(Row::Heading("Your first shot".into()));
        rows.push(Row::Note("Press Pilot and fly to a view that you like, then key it. Move the playhead, fly on, and the camera moves between the two.".into()));
        return rows;
    }
    let mut problems = kinds.problems(sequence);
    problems.sort_by_key(|problem| std::cmp::Reverse(problem.severity()));
    if problems.is_empty() {
        rows.push(Row::Note("Click anything on the timeline to edit it.".into()));
    } else {
        rows.push(Row::Heading(format!("Problems ({})", problems.len()).into()));
    }
    rows.extend(problems.iter().take(LISTED_PROBLEMS).map(|problem| match problem.severity() {
        Severity::Error => Row::Problem(problem.to_string()),
        Severity::Warning => Row::Note(problem.to_string()),
    }));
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
    let position = (0..3).map(|axis| {
        let set = set!(item, |s| keys::camera_key_mut(s, shot, key).ok(), |key, value| key.pos
            [axis] =
            value);
        Cell::number(found.pos[axis], Unit::new(" m", config.position_step), set)
    });
    let angles = angles_of(found.rot.unwrap_or_default());
    let turn = (0..3).map(|axis| {
        let with = move |degrees| {
            turned(std::array::from_fn(|n| if n == axis { degrees } else { angles[n] }))
        };
        let set = set!(item, |s| keys::camera_key_mut(s, shot, key).ok(), |key, degrees| key.rot =
            Some(with(degrees)));
        Cell::number(angles[axis], Unit::new("°", config.angle_step_deg), set)
    });
    let hold = set!(item, |s| keys::camera_key_mut(s, shot, key).ok(), |key, secs| key.hold = secs);
    let zoom = set!(item, |s| s.shots.get_mut(shot), |shot, value| keys::key_zoom(
        shot, found.time, value, found.ease
    ));
    let ease = set!(item, |s| keys::camera_key_mut(s, shot, key).ok(), |key, ease| (
        key.ease, key.bezier
    ) =
        (ease, None));

    let mut rows = vec![Row::Cells("Position x, y, z".into(), position.collect())];
    rows.push(match owner.look {
        Look::Free => Row::Cells("Yaw, pitch, roll".into(), turn.collect()),
        _ => Row::Note("The shot's look aims the camera, so this key has no rotation.".into()),
    });
    rows.push(zoom_row(&owner.lens.fov, owner.lens.fov.track().sample(found.time), config, zoom));
    rows.push(Row::one("Ease", Cell::choice(&found.ease, &EASES, ease)));
    rows.push(Row::one("Hold", Cell::number(found.hold, Unit::seconds(sequence), hold)));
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
        let parts = color.to_srgba().to_f32_array();
        let cell = |part: usize| {
            let with = move |value| {
                Srgba::from_f32_array(std::array::from_fn(
                    |n| if n == part { value } else { parts[n] },
                ))
            };
            let set = set!(item, |s| s.texts.get_mut(index), |block, value| write(
                &mut block.style,
                with(value).into()
            ));
            Cell::number(parts[part], Unit::new("", 0.02).within(0.0, 1.0), set)
        };
        Row::Cells(label.into(), (0..4).map(cell).collect())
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
            Cell::text(actor.target.entity_name().unwrap_or_default(), move |s, name| {
                clips::recast(s, item, name.trim())
            }),
        ),
        Row::one("Animation", Cell::text(&actor.cues[cue].anim, anim)),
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
        Row::one("Target", Cell::text(owner.entity_name().unwrap_or_default(), target)),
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
