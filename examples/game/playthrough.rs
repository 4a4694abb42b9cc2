//! Plays the game from its title to its end, by its keys, with no window and no GPU.

use std::time::Duration;

use bevy::{
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput},
    },
    log::LogPlugin,
    prelude::{
        KeyCode::{
            ArrowDown, ArrowUp, Digit1, Digit2, Enter, Escape, KeyA, KeyP, KeyS, KeyT, KeyW,
        },
        *,
    },
    render::{RenderPlugin, settings::WgpuSettings},
    time::TimeUpdateStrategy,
    winit::WinitPlugin,
};
use bevy_director::{
    dialogue::{ActiveChoices, Line},
    prelude::{
        ActiveTexts, CameraDirector, DirectorPhase, DirectorState, SequenceAsset, Shot, Track,
    },
};

use crate::{Screen, saves::SaveFile, story::Progress};

/// Frames before a new menu takes a press.
const READING: u32 = 6;

struct Session(App);

impl Session {
    fn start(folder: &tempfile::TempDir) -> Self {
        let no_gpu = RenderPlugin {
            render_creation: WgpuSettings { backends: None, ..default() }.into(),
            ..default()
        };
        let mut app = App::new();
        app.add_plugins((
            DefaultPlugins.set(no_gpu).disable::<WinitPlugin>().disable::<LogPlugin>(),
            crate::game,
        ))
        // Without it, Bevy panics when a thing that would be drawn is removed.
        .add_plugins(bevy::render::sync_world::SyncWorldPlugin)
        .insert_resource(SaveFile(folder.path().join("save")))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 16));
        app.finish();
        app.cleanup();
        app.update();
        Self(app)
    }

    fn get<R: Resource>(&self) -> &R {
        self.0.world().resource()
    }

    fn screen(&self) -> Screen {
        **self.get::<State<Screen>>()
    }

    fn is_filming(&self) -> bool {
        self.get::<DirectorState>().phase == DirectorPhase::Shooting
    }

    fn caption(&self) -> String {
        self.get::<ActiveTexts>().blocks.iter().map(|it| it.block.text.replace('\n', " ")).collect()
    }

    fn place(&mut self, name: &str) -> Vec3 {
        let mut named = self.0.world_mut().query::<(&Name, &Transform)>();
        named.iter(self.0.world()).find(|(it, _)| it.as_str() == name).unwrap().1.translation
    }

    fn send(&mut self, key_code: KeyCode, state: ButtonState) {
        let (logical_key, window) = (Key::Dead(None), Entity::PLACEHOLDER);
        self.0.world_mut().write_message(KeyboardInput {
            key_code,
            logical_key,
            state,
            text: None,
            repeat: false,
            window,
        });
        self.0.update();
    }

    fn tap(&mut self, keys: &[KeyCode]) {
        keys.iter().for_each(|&key| self.hold(key, |_| true));
    }

    #[track_caller]
    fn hold(&mut self, key: KeyCode, is_done: impl Fn(&mut Self) -> bool) {
        self.send(key, ButtonState::Pressed);
        self.wait(is_done);
        self.send(key, ButtonState::Released);
    }

    #[track_caller]
    fn wait(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        for _ in 0..1000 {
            if is_done(self) {
                return;
            }
            self.0.update();
        }
        panic!("it never happened");
    }

    fn run(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.0.update());
    }

    fn sit_through(&mut self, skips: bool, is_done: impl Fn(&mut Self) -> bool) {
        if skips { self.hold(Escape, is_done) } else { self.wait(is_done) }
    }

    fn meet_guard(&mut self) {
        self.tap(&[Enter]);
        self.hold(KeyW, |it| it.is_filming());
    }

    /// Gives where the hero and the gate are afterwards.
    fn answer(&mut self, key: KeyCode, skips: bool) -> [Vec3; 2] {
        self.sit_through(skips, |it| !it.get::<ActiveChoices>().choices.is_empty());
        self.run(READING);
        self.tap(&[key]);
        self.sit_through(skips, |it| !it.is_filming());
        self.run(32);
        ["hero", "gate"].map(|name| self.place(name))
    }

    fn finish(&mut self, skips: bool) -> Progress {
        self.hold(KeyA, |it| it.place("hero").x < 0.3);
        self.hold(KeyW, |it| it.screen() == Screen::Road);
        self.hold(KeyW, |it| it.is_filming());
        let at_beacon = self.place("beacon").z + 2.0;
        self.wait(|it| it.place("hero").z > at_beacon + 5.0);
        self.sit_through(skips, |it| it.screen() == Screen::Title);
        self.get::<Progress>().clone()
    }
}

#[test]
fn watching_skipping_and_loading_in_mid_scene_all_end_alike() {
    let folder = tempfile::tempdir().unwrap();
    let mut watched = Session::start(&folder);
    watched.meet_guard();
    watched.wait(|it| it.caption().contains("beacon"));
    // Pause, save, and change to French. The scene stands still meanwhile.
    watched.tap(&[KeyP, ArrowDown, Enter, ArrowDown, ArrowDown, Enter]);
    watched.run(100);
    assert!(watched.caption().contains("fanal"), "{}", watched.caption());
    watched.tap(&[KeyP]);

    let mut skipped = Session::start(&folder);
    skipped.meet_guard();

    let mut loaded = Session::start(&folder);
    loaded.tap(&[ArrowDown, Enter]);
    loaded.wait(|it| it.is_filming());
    assert!(loaded.caption().contains("beacon"), "{}", loaded.caption());

    let ends = [(watched, false), (skipped, true), (loaded, false)]
        .map(|(mut it, skips)| (it.answer(Digit1, skips), it.finish(skips)));
    for ([hero, gate], progress) in &ends {
        assert!(hero.distance(ends[0].0[0]) < 0.02 && (gate.y - 4.3).abs() < 1e-3, "{ends:?}");
        assert_eq!(
            *progress,
            Progress { is_hailed: false, is_gate_open: true, is_beacon_reached: true }
        );
    }
}

#[test]
fn a_menu_takes_the_keys_from_a_choice_and_loading_replaces_the_running_scene() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Session::start(&folder);
    game.meet_guard();
    game.hold(Escape, |it| !it.get::<ActiveChoices>().choices.is_empty());
    game.tap(&[KeyP, ArrowDown, Enter, ArrowUp, Enter]);
    game.run(READING);
    assert_eq!(game.get::<ActiveChoices>().choices.len(), 1);
    game.tap(&[Digit1]);
    game.wait(|it| it.get::<Progress>().is_gate_open);
    game.tap(&[KeyP, ArrowDown, ArrowDown, Enter]);

    let [_, gate] = game.answer(Digit2, false);
    game.send(KeyA, ButtonState::Pressed);
    game.hold(KeyW, |it| it.place("hero").x < 0.0);
    game.send(KeyA, ButtonState::Released);
    game.send(KeyW, ButtonState::Pressed);
    game.run(64);
    assert!(gate.y == 1.5 && game.screen() == Screen::Yard && !game.get::<Progress>().is_gate_open);
}

#[test]
fn the_keeper_makes_his_rounds_and_the_camera_stays_out_of_the_wall() {
    let mut game = Session::start(&tempfile::tempdir().unwrap());
    game.tap(&[Enter]);
    game.hold(KeyS, |it| it.place("hero").z > 8.0);
    game.wait(|it| it.place("keeper").z > -3.0);
    let mut camera = game.0.world_mut().query_filtered::<&Transform, With<CameraDirector>>();
    let eye = camera.single(game.0.world()).unwrap().translation;
    assert!((8.0..9.5).contains(&eye.z), "{eye}");
}

#[test]
fn a_save_is_loaded_at_its_line_after_the_scene_was_rewritten() {
    let folder = tempfile::tempdir().unwrap();
    let mut before = Session::start(&folder);
    before.meet_guard();
    before.hold(Escape, |it| !it.get::<ActiveChoices>().choices.is_empty());
    before.run(READING);
    before.tap(&[Digit2]);
    before.wait(|it| !it.caption().is_empty());
    let refusal = before.caption();
    before.tap(&[KeyP, ArrowDown, Enter]);

    // The patch puts a new line first, and moves the rest so far that the saved seconds lie in the other branch.
    let mut after = Session::start(&folder);
    let errand = after.get::<AssetServer>().load::<SequenceAsset>("sequences/errand.dir.ron");
    after.wait(|it| it.get::<Assets<SequenceAsset>>().contains(&errand));
    let mut sequences = after.0.world_mut().resource_mut::<Assets<SequenceAsset>>();
    let scene = sequences.get_mut(&errand).unwrap().into_inner();
    let clips = scene.tracks.iter_mut().flat_map(|it| &mut it.clips).map(|it| &mut it.start);
    let cues = scene.actors.iter_mut().flat_map(|it| &mut it.cues).map(|it| &mut it.start);
    let (shots, markers) =
        (scene.shots.iter_mut().map(|it| &mut it.start), scene.markers.iter_mut());
    clips.chain(cues).chain(shots).chain(markers.map(|it| &mut it.time)).for_each(|t| *t += 4.0);
    scene.shots.insert(0, Shot::held(0.0, 4.0));
    scene
        .tracks
        .insert(0, Track::of().on("guard").clip(0.0, 4.0, Line::new("Well, well.")).build());

    after.tap(&[ArrowDown, Enter]);
    after.wait(|it| it.is_filming());
    assert_eq!(after.caption(), refusal);
    after.wait(|it| !it.is_filming());
    assert!(after.place("gate").y == 1.5 && !after.get::<Progress>().is_gate_open);
}

#[test]
fn villagers_are_talked_to_wherever_they_are() {
    let mut game = Session::start(&tempfile::tempdir().unwrap());
    game.tap(&[Enter]);
    game.wait(|it| it.0.world().contains_resource::<bevy_yarnspinner::prelude::YarnProject>());
    game.hold(KeyCode::KeyD, |it| it.place("hero").x > 1.0);
    game.tap(&[KeyT]);
    game.wait(|it| !it.get::<ActiveChoices>().choices.is_empty());
    assert!(game.is_filming() && game.place("hero").distance(game.place("miller")) < 3.0);
    game.run(READING);
    game.tap(&[Digit1]);
    game.wait(|it| it.caption().contains("three sacks"));
    game.hold(Escape, |it| !it.is_filming());

    // The keeper is on his rounds, and goes on with them afterwards.
    game.hold(KeyA, |it| it.place("hero").x < -6.0);
    game.wait(|it| it.place("keeper").distance(it.place("hero")) < 5.5);
    game.tap(&[KeyT]);
    game.wait(|it| it.caption().contains("Forty years"));
    game.run(32);
    let stood = game.place("keeper");
    game.run(64);
    assert_eq!(game.place("keeper"), stood);
    game.hold(Escape, |it| !it.is_filming());
    game.wait(|it| it.place("keeper").distance(stood) > 1.0);
}
