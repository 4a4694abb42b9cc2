//! The real Yarn Spinner, with one component and no glue.

use bevy::prelude::*;
use bevy_director::{dialogue::*, prelude::*};
use bevy_yarnspinner::prelude::*;

use crate::{conversations::Yard, support::*};

const SCRIPT: &str = "title: Gate
---
<<declare $debt = 12>>
Guard: Halt! You owe me {$debt} crowns. #line:halt #mood:angry #shot:closeup #voice:halt.wav
Hero: Is that so, my friend?
-> Pay
    Guard: Thank you.
    <<play_sequence gate.dir.ron>>
    Guard: Off you go.
-> Bribe <<if false>>
-> Run
    Guard: Come back!
===
";

/// Gives the runner too. The guard that the script means is the nearer of two.
fn at_the_gate() -> (Yard, Entity, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("gate.dir.ron"), ron::to_string(&slider(4.0)).unwrap())
        .unwrap();
    let mut yard = Yard::of(Game::in_folder(folder.path(), |app| {
        let script = YarnFileSource::InMemory(YarnFile::new("gate.yarn", SCRIPT));
        let yarn = YarnSpinnerPlugin::with_yarn_source(script)
            .with_development_file_generation(DevelopmentFileGeneration::None);
        app.init_asset::<Mesh>().add_plugins(yarn);
    }));
    let (hero, near, far) = (yard.hero, yard.smith, yard.person(30.0, 0.0));
    for (person, name) in [(far, "guard"), (near, "guard"), (hero, "Hero")] {
        yard.insert(person, Name::new(name));
    }
    yard.wait_for(|game| game.world().contains_resource::<YarnProject>());
    let start = move |mut commands: Commands, project: Res<YarnProject>| {
        let mut runner = project.create_dialogue_runner(&mut commands);
        runner.start_node("Gate");
        commands.spawn((runner, YarnConversation::between([hero]))).id()
    };
    let start = yard.world().register_system(start);
    let runner = yard.world().run_system(start).unwrap();
    yard.wait_for(|game| {
        game.step();
        !game.resource::<ActiveLines>().lines.is_empty()
    });
    (yard, runner, folder)
}

fn choose(yard: &mut Yard, option: usize) {
    yard.until(|it| it.options() == ["Pay", "Run"]);
    let take = yard.resource::<ActiveChoices>().choices[0].take;
    yard.command(|commands| _ = commands.entity(take).choose_option(option));
}

fn go_on(yard: &mut Yard) {
    let take = yard.state().take.unwrap();
    yard.command(|commands| _ = commands.entity(take).continue_take());
}

#[test]
fn lines_tags_options_and_a_sequence_play_with_no_gameplay_between() {
    let (mut yard, runner, _folder) = at_the_gate();
    yard.run(20.0);
    let line = yard.line().unwrap();
    assert_eq!((&*line.text, line.speaker), ("Halt! You owe me 12 crowns.", Some(yard.smith)));
    assert_eq!((&*line.line.id, &*line.line.voice), ("line:halt", "halt.wav"));
    assert!(yard.shows(yard.smith) && yard.height_at([1.0, 1.65, 0.0]) < 1.2);

    yard.app.add_systems(Last, |state: Res<DirectorState>, runner: Single<&DialogueRunner>| {
        assert!(state.phase == DirectorPhase::Shooting || !runner.is_running());
    });
    go_on(&mut yard);
    choose(&mut yard, 0);
    yard.until(|it| it.says("Thank you."));
    go_on(&mut yard);
    yard.wait_for(|game| {
        game.step();
        game.eye().distance(Vec3::X * 2.0) < 0.1
    });
    yard.until(|it| it.says("Off you go."));
    yard.run(1.0);
    assert!(yard.shows(yard.smith));
    go_on(&mut yard);
    yard.until_idle();
    assert!(!yard.get::<DialogueRunner>(runner).is_running());
}

#[test]
fn a_skip_stops_at_the_options_and_those_that_are_hidden_do_not_count() {
    let (mut yard, runner, _folder) = at_the_gate();
    yard.skip();
    choose(&mut yard, 1);
    yard.until(|it| it.says("Come back!"));
    yard.skip();
    yard.until_idle();
    assert!(!yard.get::<DialogueRunner>(runner).is_running());
    let tracks = &yard.resource::<LastConversation>().sequence.tracks;
    assert!(ron::to_string(tracks).unwrap().contains("angry"));
}

#[test]
fn stopping_either_one_stops_the_other() {
    for stop in 0..3 {
        let (mut yard, runner, _folder) = at_the_gate();
        match stop {
            0 => yard.stop(),
            1 => _ = yard.get_mut::<DialogueRunner>(runner).stop(),
            _ => yard.despawn(runner),
        }
        yard.until_idle();
        yard.run(1.0);
        assert!(yard.world().get::<DialogueRunner>(runner).is_none_or(|it| !it.is_running()));
        assert!(yard.all::<Conversation>().is_empty() && yard.line().is_none());
    }
}

#[cfg(feature = "audio")]
#[test]
fn a_recording_that_an_asset_provider_finds_is_the_lines_voice() {
    use bevy::audio::{AudioLoader, AudioSource};
    use bevy_yarnspinner::{default_impl::FileExtensionAssetProvider, file_extensions};

    let folder = tempfile::tempdir().unwrap();
    let voices = folder.path().join("dialogue/en-US");
    std::fs::create_dir_all(&voices).unwrap();
    std::fs::copy("assets/sounds/intro.ogg", voices.join("halt.ogg")).unwrap();
    let mut game = Game::in_folder(folder.path(), |app| {
        let script = "title: Gate\n---\nGuard: Halt! #line:halt\n===\n";
        let script = YarnFileSource::InMemory(YarnFile::new("gate.yarn", script));
        let languages = Localizations { base_localization: "en-US".into(), translations: vec![] };
        let yarn = YarnSpinnerPlugin::with_yarn_source(script)
            .with_localizations(languages)
            .with_development_file_generation(DevelopmentFileGeneration::None);
        app.init_asset::<AudioSource>().init_asset_loader::<AudioLoader>().add_plugins(yarn);
    });
    game.wait_for(|game| game.world().contains_resource::<YarnProject>());
    let start = |mut commands: Commands, project: Res<YarnProject>| {
        let sounds = FileExtensionAssetProvider::new()
            .with_file_extensions(file_extensions! { AudioSource: ["ogg"], });
        let mut runner =
            project.build_dialogue_runner(&mut commands).add_asset_provider(sounds).build();
        runner.start_node("Gate");
        commands.spawn((runner, YarnConversation::default()));
    };
    game.world().run_system_cached(start).unwrap();
    game.wait_for(|game| {
        game.step();
        !game.resource::<ActiveLines>().lines.is_empty()
    });
    assert_eq!(game.resource::<ActiveLines>().lines[0].line.voice, "dialogue/en-US/halt.ogg");
}
