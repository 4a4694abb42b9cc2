//! A game that was saved in mid-take, and loaded after a patch has changed the file.

use bevy::prelude::*;
use bevy_director::{dialogue::ActiveLines, player::*, prelude::*};
use proptest::prelude::*;

use crate::{support::*, takes::*, written::*};

/// One thing after another. Each takes two seconds, except a marker.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Beat {
    Say(&'static str),
    Mark(&'static str),
    Ask([(&'static str, &'static str); 2]),
    Go(&'static str),
    Open,
}
use Beat::*;

const TOLL: Beat = Ask([("Yes", "yes"), ("No", "no")]);
const GATE: [Beat; 15] = [
    Say("Halt!"),
    Mark("gold"),
    Say("Will you pay?"),
    TOLL,
    Mark("yes"),
    Say("Well."),
    Open,
    Go("end"),
    Mark("no"),
    Say("Well."),
    Mark("curse"),
    Say("Stay out."),
    Mark("end"),
    Say("Move along."),
    Mark("done"),
];

fn scene(beats: &[Beat]) -> SequenceAsset {
    let (mut t, mut markers, mut tracks) = (0.0, Vec::new(), String::new());
    for beat in beats {
        let timing = format!("start: {t}, duration: 2");
        tracks += &match *beat {
            Mark(name) => {
                markers.push((t, name));
                continue;
            }
            Say(text) => clip("Line", "guard", &timing, &format!("text: {text:?}")),
            Ask(options) => {
                let options = options.map(|(text, to)| format!("(text: {text:?}, goto: {to:?}),"));
                clip("Choice", "", &timing, &format!("options: [{}]", options.concat()))
            }
            Go(to) => clip("Jump", "", &timing, &format!("goto: {to:?}")),
            Open => rise("gate", &timing, &[(0.0, 0.0), (1.0, 3.0)]),
        };
        t += 2.0;
    }
    let file = format!("(name: \"\", shots: [], tracks: [{tracks}])");
    SequenceAsset {
        tracks: bevy_director::parse_sequence(file.as_bytes()).unwrap().tracks,
        markers: markers.into_iter().map(|(time, name)| Marker::at(time, name)).collect(),
        ..slider(t + 1.0)
    }
}

/// The markers that have fired, and the places that were lost.
#[derive(Resource, Default)]
struct Log(Vec<String>, Vec<String>);

struct Level {
    game: Game,
    gate: Entity,
    _files: Files,
}

impl Level {
    fn of(beats: &[Beat]) -> Self {
        let files = Files::new([("gate", scene(beats))]);
        let mut game = files.game();
        game.app
            .init_resource::<Log>()
            .add_observer(|it: On<TakeMarker>, mut log: ResMut<Log>| log.0.push(it.name.clone()))
            .add_observer(|it: On<TakeLostPlace>, mut log: ResMut<Log>| {
                log.1.push(it.lost.clone())
            });
        game.spawn_named("guard", Vec3::ZERO);
        Self { gate: game.spawn_named("gate", Vec3::ZERO), game, _files: files }
    }

    /// One frame, in which a choice that waits gets the option `text`, or else its last.
    fn step(&mut self, text: &str) {
        let options = self.game.options();
        if !options.is_empty() && self.game.player().is_waiting() {
            let option = options.iter().position(|it| it == text).unwrap_or(options.len() - 1);
            self.game.command(|it| it.choose_option(option));
        }
        self.game.step();
    }

    fn line(&self) -> String {
        self.game.resource::<ActiveLines>().lines.iter().map(|it| it.text.as_str()).collect()
    }

    fn play(&mut self, answer: &str, frames: usize) {
        self.game.play_file("gate");
        (0..frames).for_each(|_| self.step(answer));
    }

    /// The game that loads a save of this one, after the patch. It remembers the markers.
    fn patched(&self, beats: &[Beat]) -> Self {
        let saved = SavedTake::of(self.game.app.world(), self.game.state().take.unwrap()).unwrap();
        let saved = serde_json::from_value(serde_json::to_value(saved).unwrap()).unwrap();
        let mut loaded = Self::of(beats);
        loaded.game.world().resource_mut::<Log>().0 = self.game.resource::<Log>().0.clone();
        loaded.game.command(|it| _ = it.spawn_empty().resume_take(saved));
        loaded.game.step();
        loaded
    }

    /// The markers in order of name, what was lost, and whether the gate is open.
    fn finish(mut self, answer: &str) -> (String, String, bool) {
        (0..400).for_each(|_| {
            if self.game.state().take.is_some() {
                self.step(answer)
            }
        });
        let Log(mut markers, lost) = self.game.world().remove_resource().unwrap();
        markers.sort();
        (markers.join(" "), lost.concat(), self.game.at(self.gate).y > 1.0)
    }
}

/// In the middle of the "Well." that follows "No".
fn refused() -> Level {
    let mut level = Level::of(&GATE);
    level.play("No", 56);
    assert_eq!(
        (level.line(), level.game.resource::<Log>().0.concat()),
        ("Well.".into(), "goldno".into())
    );
    level
}

fn with(change: impl FnOnce(&mut Vec<Beat>)) -> Vec<Beat> {
    let mut beats = GATE.to_vec();
    change(&mut beats);
    beats
}

const REFUSED: &str = "curse done end gold no";

#[test]
fn it_resumes_at_the_same_line_of_the_same_branch_and_each_marker_fires_once() {
    let patches = [
        with(|it| it.insert(0, Say("A new first line."))),
        with(|it| _ = it.remove(0)),
        with(|it| {
            it[4..12].copy_from_slice(&[
                Mark("no"),
                Say("Well."),
                Mark("curse"),
                Go("end"),
                Mark("yes"),
                Say("Well."),
                Open,
                Say("Pass."),
            ])
        }),
        with(|it| it[3] = Ask([("Never", "no"), ("Gladly", "yes")])),
        // The gold comes later, and the curse earlier.
        with(|it| it.swap(1, 10)),
    ];
    let before = refused();
    for beats in patches {
        let mut loaded = before.patched(&beats);
        assert_eq!(loaded.line(), "Well.", "{beats:?}");
        // Also if it is saved again, before what it owes has come.
        loaded.step("");
        assert_eq!(
            loaded.patched(&beats).finish("Yes"),
            (REFUSED.into(), "".into(), false),
            "{beats:?}"
        );
    }
}

#[test]
fn where_its_line_is_gone_it_says_so_and_goes_on_from_what_came_before_in_its_branch() {
    let loaded = refused().patched(&with(|it| it[9] = Say("So be it.")));
    assert_eq!(loaded.line(), "So be it.");
    assert_eq!(loaded.finish("Yes"), (REFUSED.into(), "Well.".into(), false));
}

#[test]
fn where_its_answer_is_gone_the_choice_is_asked_again() {
    let beats = with(|it| (it[3], it[8]) = (Ask([("Yes", "yes"), ("Run", "run")]), Mark("run")));
    let loaded = refused().patched(&beats);
    assert_eq!(loaded.game.options(), ["Yes", "Run"]);
    assert_eq!(loaded.finish("Yes"), ("done end gold no yes".into(), "No".into(), true));
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn lines_and_markers_that_a_patch_adds_change_nothing_that_was_played(
        frames in 0..100_usize,
        answer in prop::sample::select(&["Yes", "No"][..]),
        added in prop::collection::vec((0..GATE.len(), any::<bool>()), 1..4),
    ) {
        let new = |(place, is_line): (usize, bool), beats: &mut Vec<Beat>| beats.insert(place, if is_line { Say("New.") } else { Mark("new") });
        let beats = with(|beats| added.into_iter().for_each(|it| new(it, beats)));
        let [mut before, mut afresh] = [&GATE[..], &beats].map(Level::of);
        before.play(answer, frames);
        afresh.play(answer, 0);
        let loaded = before.patched(&beats);
        if !before.line().is_empty() {
            prop_assert_eq!(loaded.line(), before.line());
        }
        prop_assert_eq!(loaded.finish(answer), afresh.finish(answer));
    }
}

#[test]
fn a_save_during_a_ride_or_a_gaze_leaves_no_pose_behind() {
    let tracks = clip("Attach", "torch", "start: 1, duration: 2", "to: \"hero/head\"")
        + &clip("Gaze", "guard", "start: 1, duration: 2", "at: Point((9, 0, 0))")
        + &clip("Gaze", "hero", "start: 1, duration: 2", "at: Point((9, 0, 0))");
    let files = Files::new([("gate", written(&[], &tracks))]);
    let level = || {
        let mut game = files.game();
        let [torch, hero, guard] =
            ["torch", "hero", "guard"].map(|it| game.spawn_named(it, [0.0, 0.0, it.len() as f32]));
        let things = [torch, guard, game.spawn_part(hero, "head", Vec3::Y)];
        let rests = things.map(|it| *game.get::<Transform>(it));
        (game, things, rests)
    };
    let (mut game, things, rests) = level();
    let take = game.play_file("gate");
    game.run(2.0);
    let (saved, posed) = (
        SavedTake::of(game.app.world(), take).unwrap(),
        things.map(|it| *game.get::<Transform>(it)),
    );
    assert!(posed.iter().zip(rests).all(|(posed, rest)| *posed != rest));

    let (mut game, things, _) = level();
    things.into_iter().zip(posed).for_each(|(thing, pose)| game.insert(thing, pose));
    game.command(|it| _ = it.spawn_empty().resume_take(saved));
    game.run(3.0);
    assert_eq!(things.map(|it| *game.get::<Transform>(it)), rests);
}

#[test]
fn a_save_states_its_version_and_one_from_a_newer_game_says_so_in_any_format() {
    let level = refused();
    let saved = SavedTake::of(level.game.app.world(), level.game.state().take.unwrap()).unwrap();
    let text = ron::to_string(&saved).unwrap();
    assert!(text.starts_with("(version:\"1\",take:(") && text.len() < 1800, "{text}");
    assert_eq!(ron::from_str(&text), Ok(saved.clone()));
    let newer =
        ron::from_str::<SavedTake>("(version: \"2\", take: [1, 2])").unwrap_err().to_string();
    assert!(newer.contains("version 2") && newer.contains("update"), "{newer}");

    // A format with no field names writes a struct as a list.
    let take = serde_json::to_value(&saved).unwrap()["take"].take();
    assert_eq!(serde_json::from_value::<SavedTake>(serde_json::json!(["1", take])).unwrap(), saved);
    let released = r#"["gate.dir.ron", "Cutscene", 1, [1, "Virtual", "Once", null, null, 3, false], [[], null, null], null, null, "Playing", false, null, null]"#;
    let mut loaded = Level::of(&GATE);
    loaded
        .game
        .command(|it| _ = it.spawn_empty().resume_take(serde_json::from_str(released).unwrap()));
    loaded.game.step();
    assert_eq!(loaded.line(), "Will you pay?");
    assert!(ron::from_str::<SavedTake>("()").is_err());
}

#[test]
fn a_save_of_the_release_finds_its_branch_in_a_file_that_has_moved() {
    let text = include_str!("../fixtures/saves_0.9/no.save");
    let (_, takes): (Vec<Transform>, Vec<SavedTake>) = ron::from_str(text).unwrap();
    let mut loaded = Level::of(&with(|it| it.insert(0, Say("A new first line."))));
    loaded.game.command(|it| _ = it.spawn_empty().resume_take(takes[0].clone()));
    loaded.game.step();
    assert_eq!(loaded.line(), "Well.");
    assert_eq!(loaded.finish("Yes"), ("curse done end".into(), "".into(), false));
}
