//! Revising the cut, and moving the scene, keep everything in step.

use bevy::prelude::*;
use bevy_director::{edit::*, prelude::*, tracks::*, *};
use proptest::{prelude::*, sample::select};
use serde::{Deserialize, Serialize};

use crate::{
    rail, scene,
    support::{designer::Designer, *},
};
use KeyCode::{Delete, KeyZ, ShiftLeft};

const INTRO: &[u8] = include_bytes!("../../assets/sequences/intro.dir.ron");

/// A game's own kind with keys, which follow by themselves.
#[derive(Reflect, Clone, Debug, Default, Serialize, Deserialize)]
struct Wind {
    keys: Vec<PropertyKey>,
}

impl TrackKind for Wind {
    const NAME: &'static str = "Wind";

    fn curve_keys(&mut self) -> Option<&mut Vec<PropertyKey>> {
        Some(&mut self.keys)
    }
}

/// A game's own kind with times of its own.
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Knocks {
    times: Vec<f32>,
}

impl TrackKind for Knocks {
    const NAME: &'static str = "Knocks";

    fn retime(&mut self, retiming: &Retiming) {
        self.times = self.times.iter().filter_map(|&time| retiming.new_time(time)).collect();
    }
}

/// A game in which sequences are compared, frame by frame.
struct Stage {
    game: Game,
    actors: Vec<Entity>,
}

#[derive(Debug)]
struct Picture {
    numbers: Vec<f32>,
    words: Vec<String>,
}

impl Stage {
    fn playing(sequence: &SequenceAsset, names: &[&str]) -> Self {
        let mut game =
            Game::with(|app| _ = app.add_track_kind::<Wind>().add_track_kind::<Knocks>());
        let actors = names.iter().map(|name| game.spawn_named(name, [1.0, 2.0, 3.0])).collect();
        game.play(sequence.clone());
        Self { game, actors }
    }

    fn picture_at(&mut self, t: f32) -> Picture {
        let game = &mut self.game;
        game.seek(t);
        let places = self.actors.iter().map(|&actor| *game.get(actor)).chain([game.view()]);
        let mut numbers: Vec<_> = places.flat_map(|it| it.to_matrix().to_cols_array()).collect();
        numbers.push(game.fov(game.filming()));
        let wind = game.resource::<ActiveClips<Wind>>().iter();
        numbers.extend(wind.map(|clip| {
            match PropertyKey::sample(&clip.data.keys, clip.local_time) {
                Some(Value::Number(strength)) => strength,
                other => panic!("the wind is {other:?}"),
            }
        }));
        let texts = game.resource::<ActiveTexts>().blocks.iter().map(|it| it.block.text.clone());
        let cues = game.resource::<ActiveActorCues>().cues.iter().map(|it| it.cue.anim.clone());
        let mut words: Vec<_> = texts.chain(cues).collect();
        words.sort();
        Picture { numbers, words }
    }
}

impl Picture {
    fn is_like(&self, other: &Self) -> bool {
        let is_near = |(a, b): (&f32, &f32)| (a - b).abs() < 0.02;
        (&self.words, self.numbers.len()) == (&other.words, other.numbers.len())
            && self.numbers.iter().zip(&other.numbers).all(is_near)
    }
}

fn edited(sequence: &SequenceAsset, edit: Edit) -> SequenceAsset {
    let game = Game::with(|app| _ = app.add_track_kind::<Wind>().add_track_kind::<Knocks>());
    let mut edited = sequence.clone();
    edit.apply(&mut edited, game.resource()).unwrap();
    edited
}

fn ease() -> impl Strategy<Value = EaseFunction> {
    use EaseFunction::*;
    select(&[Linear, SmoothStep, SineInOut, BackInOut, CubicOut][..])
}

/// A start and a duration, in tenths of a second.
fn span() -> impl Strategy<Value = (f32, f32)> {
    (0..60_u8, 1..60_u8).prop_map(|(a, b)| (f32::from(a) / 10.0, f32::from(b) / 10.0))
}

fn keys() -> impl Strategy<Value = Vec<PropertyKey>> {
    prop::collection::vec((1..20_u8, -5.0_f32..5.0, ease()), 1..5).prop_map(|steps| {
        let mut time = -0.5;
        let key = |(tenths, value, ease): (u8, f32, _)| {
            time += f32::from(tenths) / 10.0;
            let mut key = PropertyKey::at(time, value);
            key.ease = ease;
            key
        };
        steps.into_iter().map(key).collect()
    })
}

fn track() -> impl Strategy<Value = Track> {
    let path = select(&["Transform.translation.x", "Transform.scale.y"][..]);
    (path, span(), keys()).prop_map(|(path, (start, secs), keys)| {
        let mut property = Property::new(path);
        property.keys = keys;
        Track::of().on("hero").clip(start, secs, property).build()
    })
}

/// Three or four shots of two to three seconds, with much that lies across their cuts.
fn sequence() -> impl Strategy<Value = SequenceAsset> {
    let shots = prop::collection::vec((20..30_u8, ease(), any::<bool>()), 3..5);
    let spans = || prop::collection::vec(span(), 0..3);
    (shots, prop::collection::vec(track(), 0..4), (span(), keys()), spans(), spans()).prop_map(
        |(shots, mut tracks, ((start, secs), keys), texts, cues)| {
            tracks.push(Track::of().clip(start, secs, Wind { keys }).build());
            let mut sequence = SequenceAsset { tracks, frame_rate: Some(10.0), ..default() };
            for (tenths, ease, is_rail) in shots {
                let start = sequence.shots.last().map_or(0.0, |shot| shot.start + shot.duration);
                let mut shot = slide(start, f32::from(tenths) / 10.0, start * 3.0);
                match &mut shot.rig {
                    Rig::Keys { keys, .. } if !is_rail => keys[0].ease = ease,
                    rig => {
                        let points = vec![Vec3::X * start, Vec3::Y * 4.0, Vec3::Z * 4.0];
                        *rig = rail(points);
                        shot.look =
                            Look::At { target: TargetRef::Point(Vec3::NEG_ONE), damping: None };
                    }
                }
                sequence.shots.push(shot);
            }
            for (index, (start, secs)) in texts.into_iter().enumerate() {
                sequence.texts.push(TextBlock::at(start, secs, format!("line {index}")));
            }
            for (index, (start, secs)) in cues.into_iter().enumerate() {
                let cue = ActorCue::at(start, secs, format!("cue {index}"));
                sequence.actors.push(ActorTrack::entity("hero").cue(cue));
            }
            sequence
        },
    )
}

/// An edit of `sequence`, and where it takes each moment that it keeps.
fn revision(
    sequence: &SequenceAsset,
    (sort, first, second): (u8, usize, usize),
    (at, secs): (f32, f32),
) -> (Edit, Box<dyn Fn(f32) -> Option<f32>>) {
    let inserts = |at: f32, secs: f32| -> Box<dyn Fn(f32) -> Option<f32>> {
        Box::new(move |t| Some(if t < at { t } else { t + secs }))
    };
    let removes = |from: f32, to: f32| -> Box<dyn Fn(f32) -> Option<f32>> {
        Box::new(move |t| {
            (!(from..to).contains(&t)).then_some(if t < from { t } else { t - to + from })
        })
    };
    let spans: Vec<_> = sequence.shots.iter().map(|it| it.start..it.start + it.duration).collect();
    let (item, span) = (EditorSelection::Shot(first), spans[first].clone());
    match sort {
        0 => (Edit::InsertTime { at, secs }, inserts(at, secs)),
        1 => {
            let to = (at + secs).min(5.9).max(at);
            (Edit::RemoveTime { from: at, to }, removes(at, to))
        }
        2 => (Edit::Ripple { item, end: span.end + secs }, inserts(span.end, secs)),
        3 => {
            let end = span.end - secs.min(1.5);
            (Edit::Ripple { item, end }, removes(end, span.end))
        }
        4 => (Edit::RippleDelete(item), removes(span.start, span.end)),
        _ => {
            let mut order = spans;
            let moved = order.remove(first);
            order.insert(second, moved);
            let moves = move |t: f32| {
                let place = order.iter().position(|span| span.contains(&t))?;
                let before: f32 = order[..place].iter().map(|span| span.end - span.start).sum();
                Some(before + t - order[place].start)
            };
            (Edit::Reorder { from: first, to: second }, Box::new(moves))
        }
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn outside_the_edited_span_every_frame_shows_what_it_showed(
        sequence in sequence(),
        choice in (0..7_u8, 0..3_usize, 0..3_usize),
        span in span(),
    ) {
        let (edit, new_time) = revision(&sequence, choice, span);
        let revised = edited(&sequence, edit.clone());
        let [mut before, mut after] = [&sequence, &revised].map(|it| Stage::playing(it, &["hero"]));
        let is_reordered = |t| matches!(edit, Edit::Reorder { from, to } if {
            let [first, last] = [from.min(to), from.max(to)].map(|index| &sequence.shots[index]);
            (first.start..last.start + last.duration).contains(&t)
        });
        let frames = (sequence.duration() * 10.0).round() as u16;
        for old in (0..frames).map(|frame| (f32::from(frame) + 0.5) / 10.0) {
            let Some(new) = new_time(old) else { continue };
            let (was, mut is) = (before.picture_at(old), after.picture_at(new));
            if is_reordered(old) {
                // Between its clips, a field has what the shots that now come earlier have left.
                is.numbers[..16].copy_from_slice(&was.numbers[..16]);
            }
            prop_assert!(
                is.is_like(&was),
                "{edit:?} at {old}, now {new}\n{was:?}\n{is:?}\n{}\n{}",
                to_ron_string(&sequence).unwrap(),
                to_ron_string(&revised).unwrap(),
            );
        }
    }

    #[test]
    fn a_moved_scene_is_seen_as_before(
        offset in prop::array::uniform3(-50.0_f32..50.0),
        degrees in -180.0_f32..180.0,
        t in 0.0_f32..19.9,
    ) {
        // The shake of a camera is in the world's axes.
        let mut intro = parse_sequence(INTRO).unwrap();
        intro.shots.iter_mut().for_each(|shot| shot.shake = None);
        intro.tracks.retain(|track| track.kind == "Property");
        let (offset, pivot) = (Vec3::from(offset), Vec3::X);
        let moved = edited(&intro, Edit::MoveScene { offset, degrees, pivot, left_alone: Vec::new() });
        let turn = Transform::from_rotation(Quat::from_rotation_y(degrees.to_radians()));
        let change = Transform::from_translation(pivot + offset) * turn * Transform::from_translation(-pivot);
        let [before, after] = [&intro, &moved].map(|sequence| {
            let mut stage = Stage::playing(sequence, &["hero"]);
            stage.game.seek(t);
            [stage.game.view(), *stage.game.get(stage.actors[0])]
        });
        for (was, is) in before.into_iter().zip(after) {
            prop_assert!((change * was).to_matrix().abs_diff_eq(is.to_matrix(), 0.01), "{was:?}\n{is:?}");
        }
    }
}

#[test]
fn a_longer_dolly_keeps_the_hero_in_step_with_his_walk() {
    let intro = parse_sequence(INTRO).unwrap();
    let config = DirectorsCutConfig { pixels_per_second: 35.0, ..default() };
    let mut d = Designer::editing_with(intro.clone(), |app| _ = app.insert_resource(config));
    d.holding(&[ShiftLeft], |d| d.drag_control("End of Dolly", [70.0, 0.0]));
    assert_eq!(d.take().shots[1].duration, 6.5);

    let names = ["hero", "gate_left", "gate_right"];
    let [mut before, mut after] = [&intro, d.take()].map(|sequence| {
        let tracks =
            sequence.tracks.iter().filter(|track| track.kind != "Sound").cloned().collect();
        Stage::playing(&SequenceAsset { tracks, ..sequence.clone() }, &names)
    });
    // The blend out of the dolly ends at 11.7 s.
    for t in (0..200_u8).map(|tenths| f32::from(tenths) / 10.0 + 0.05) {
        let (was, is) =
            (before.picture_at(t), after.picture_at(if t < 10.5 { t } else { t + 2.0 }));
        assert!(is.is_like(&was), "at {t}\n{was:?}\n{is:?}");
    }
    let sunset = &d.take().tracks[4].clips[0];
    assert_eq!((sunset.start, sunset.fade_in, sunset.duration), (10.0, 10.0, 12.0));

    d.enter("Duration", "4.5");
    let hero_walks = |take: &SequenceAsset| take.tracks[1].clips[1].data::<Property>();
    assert_eq!((&d.take().actors, &d.take().texts), (&intro.actors, &intro.texts));
    assert_eq!(hero_walks(d.take()), hero_walks(&intro));
}

#[test]
fn a_games_own_times_follow() {
    let knocks = |start, secs, times: &[f32]| {
        vec![Track::of().clip(start, secs, Knocks { times: times.into() }).build()]
    };
    let old = SequenceAsset { tracks: knocks(1.0, 6.0, &[1.0, 2.5, 5.0]), ..scene() };
    let longer = edited(&old, Edit::InsertTime { at: 3.0, secs: 2.0 });
    assert_eq!(longer.tracks, knocks(1.0, 8.0, &[1.0, 4.5, 7.0]));
    let shorter = edited(&old, Edit::RemoveTime { from: 3.0, to: 4.0 });
    assert_eq!(shorter.tracks, knocks(1.0, 5.0, &[1.0, 4.0]));
}

#[test]
fn a_shot_takes_its_lines_along_and_a_ripple_delete_closes_the_gap() {
    let mut d = Designer::editing(SequenceAsset { markers: vec![Marker::at(2.0, "m")], ..scene() });
    d.drag_in("Shots", 2.0, 4.0);
    let starts = |take: &SequenceAsset| {
        [take.texts[0].start, take.actors[0].cues[0].start, take.markers[0].time]
    };
    assert_eq!(starts(d.take()), [5.0, 5.0, 6.0]);
    d.click_in("Shots", 2.0);
    d.chord(&[ShiftLeft, Delete]);
    assert_eq!((starts(d.take()), &d.take().shots), ([1.0, 1.0, 2.0], &vec![slide(0.0, 4.0, 0.0)]));
}

#[test]
fn the_scene_is_moved_from_the_inspector_in_one_step() {
    let mut d = Designer::editing(scene());
    let height = d.cell_under("Move by x, y, z", 1);
    d.enter_at(height, "3");
    d.enter("Turn at origin", "90");
    d.scrub_to(2.0);
    assert_near(d.eye(), [0.0, 3.0, -2.0]);
    (0..2).for_each(|_| d.ctrl(KeyZ));
    assert_eq!(*d.take(), scene());
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut sequence = scene();
    let edits = vec![Edit::Rename("other".into()), Edit::Reorder { from: 0, to: 7 }];
    assert!(Edit::All(edits).apply(&mut sequence, &TrackKinds::built_in()).is_err());
    for secs in [f32::NAN, -1.0, 1e30] {
        let refusal =
            Edit::InsertTime { at: 1.0, secs }.apply(&mut sequence, &TrackKinds::built_in());
        assert_eq!(refusal.unwrap_err().to_string(), "That is not a time within a day.");
    }
    assert_eq!(sequence, scene());
}
