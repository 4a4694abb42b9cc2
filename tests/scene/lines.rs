//! Lines, their captions and voices, and languages.

use bevy::prelude::*;
use bevy_director::{dialogue::*, prelude::*, tracks::*};

use crate::{support::*, written::*};

fn line(timing: &str, data: &str) -> String {
    clip("Line", "guard", timing, data)
}

fn stage() -> (Game, Entity) {
    let mut game = Game::new();
    let guard = game.spawn_named("guard", Vec3::ZERO);
    let mut recordings = game.world().resource_mut::<Recordings>();
    [("short.ogg", 1.0), ("long.ogg", 3.5)]
        .into_iter()
        .for_each(|(file, secs)| recordings.set_length(file, secs));
    (game, guard)
}

fn sounds(game: &Game) -> Vec<(String, f32, f32)> {
    let round = |n: f32| (n * 100.0).round() / 100.0;
    game.resource::<ActiveSounds>()
        .sounds
        .iter()
        .map(|it| (it.sound.file.clone(), round(it.position), round(it.volume)))
        .collect()
}

#[test]
fn a_caption_is_balanced_names_its_speaker_and_obeys_the_players_settings() {
    let (mut game, guard) = stage();
    game.insert(guard, Speaker::new("Old Tom", Color::BLACK));
    let tracks = line(
        "start: 1, duration: 2",
        r#"text: "Nobody opens that gate after sunset, not even you.""#,
    ) + &line(
        "start: 3, duration: 2",
        r#"text: "日が沈んだ後にあの門を開ける者は誰もいない、お前でさえも。", name: "Tom""#,
    ) + &line("start: 5, duration: 2", r#"text: "Who goes there?""#);
    game.play(written(&[], &tracks));
    assert_eq!(game.caption(), "");
    let shown = |game: &Game| game.resource::<ActiveTexts>().blocks[0].clone();
    game.seek(2.0);
    assert_eq!(game.caption(), "Nobody opens that gate\nafter sunset, not even you.");
    assert_eq!(
        (&*shown(&game).speaker, shown(&game).speaker_color),
        ("Old Tom", Some(Color::BLACK))
    );
    game.seek(4.0);
    let lengths: Vec<_> = game.caption().lines().map(|line| line.chars().count()).collect();
    assert_eq!((&*lengths, &*shown(&game).speaker), (&[15, 14][..], "Tom"));

    let mut settings = game.world().resource_mut::<ViewerSettings>();
    (settings.subtitle_scale, settings.subtitle_background, settings.shows_speakers) =
        (2.0, 0.5, false);
    game.seek(6.0);
    let ActiveText { block, speaker, .. } = shown(&game);
    assert_eq!((&*block.text, &*speaker, block.style.font_size), ("Who goes there?", "", 56.0));
    assert_eq!(block.style.background, Some(Color::BLACK.with_alpha(0.5)));
}

#[test]
fn a_line_that_fits_never_holds_and_music_ducks_under_its_voice() {
    let (mut game, _) = stage();
    let tracks = line("start: 1, duration: 2", r#"text: "Halt", voice: "short.ogg""#)
        + &clip("Sound", "", "start: 0, duration: 10", r#"file: "theme.ogg", role: Music"#);
    game.play(written(&[], &tracks));
    game.run(0.5);
    assert_eq!(sounds(&game), [("theme.ogg".into(), 0.5, 1.0)]);
    game.run(1.0);
    assert_eq!(sounds(&game), [("theme.ogg".into(), 1.5, 0.4), ("short.ogg".into(), 0.5, 1.0)]);
    game.run(3.5);
    assert_eq!((game.playhead(), sounds(&game)), (5.0, vec![("theme.ogg".into(), 5.0, 1.0)]));
}

#[test]
fn the_take_holds_for_a_longer_recording_or_translation_at_any_frame_rate() {
    let long = "a".repeat(68);
    let data = format!(
        r#"text: "Halt", voice: "short.ogg", translations: [(language: "fr", voice: "long.ogg"), (language: "de", text: "{long}")]"#
    );
    let sequence = written(&[], &line("start: 1, duration: 2, fade_out: 0.5", &data));
    for (language, held) in [("", 0.0), ("fr-CA", 1.5), ("DE", 2.0), ("es", 0.0)] {
        for fps in [4.0, 60.0] {
            let (mut game, _) = stage();
            game.world().insert_resource(Language::new(language));
            game.play(sequence.clone());
            (0..(4.25 * fps) as usize).for_each(|_| game.step_by(1.0 / fps));
            let alphas: Vec<_> =
                game.resource::<ActiveTexts>().blocks.iter().map(|text| text.alpha).collect();
            assert_eq!(
                (alphas, game.player().is_waiting()),
                (vec![1.0; usize::from(held > 0.0)], false)
            );
            if language == "fr-CA" {
                assert_eq!(sounds(&game), [("long.ogg".into(), 3.25, 1.0)]);
            }
            (0..(1.75 * fps) as usize).for_each(|_| game.step_by(1.0 / fps));
            assert!(
                (game.playhead() - (6.0 - held)).abs() < 2e-3,
                "{language} at {fps}: {}",
                game.playhead()
            );
        }
    }
}

#[test]
fn texts_lines_names_options_and_voices_follow_a_change_of_language_in_mid_take() {
    let (mut game, _) = stage();
    let fr = |text: &str| format!("translations: [(language: \"fr\", {text})]");
    let tracks = line(
        "start: 0, duration: 4",
        &format!(
            r#"text: "Halt", name: "Guard", voice: "short.ogg", {}"#,
            fr(r#"text: "Halte", voice: "long.ogg""#)
        ),
    ) + &clip(
        "Choice",
        "",
        "start: 0, duration: 4",
        &format!(r#"options: [(text: "Run", {})]"#, fr(r#"text: "Fuir""#)),
    ) + &clip(
        "Translations",
        "",
        "start: 0, duration: 0",
        &format!(
            r#"texts: [(text: "Dusk. ", {}), (text: "Guard", {})]"#,
            fr(r#"text: "Soir. ""#),
            fr(r#"text: "Garde""#)
        ),
    );
    game.play(SequenceAsset {
        texts: vec![TextBlock::at(0.0, 4.0, "Dusk. ")],
        ..written(&[], &tracks)
    });
    for (language, expected) in [
        ("fr", ["Soir. Halte", "Garde", "Fuir", "long.ogg"]),
        ("", ["Dusk. Halt", "Guard", "Run", "short.ogg"]),
    ] {
        game.world().insert_resource(Language::new(language));
        game.step();
        let speaker = game.resource::<ActiveTexts>().blocks[1].speaker.clone();
        assert_eq!(
            [game.caption(), speaker, game.options().concat(), sounds(&game).remove(0).0],
            expected
        );
    }
}

#[test]
fn a_line_waits_for_a_press_and_a_press_goes_on_to_the_next_line_at_once() {
    let (mut game, _) = stage();
    let tracks = line("start: 0, duration: 1", r#"text: "One", waits: true"#)
        + &line("start: 1.25, duration: 3", r#"text: "Two", waits: true"#)
        + &line("start: 4.5, duration: 2", r#"text: "Three""#)
        + &clip("Sound", "", "start: 0, duration: 10", r#"file: "theme.ogg", role: Music"#);
    game.play(written(&[(4.0, "passed")], &tracks));
    game.run(3.0);
    assert_eq!((&*game.caption(), game.player().is_waiting()), ("One", true));
    game.press_on();
    assert_eq!(game.caption(), "Two");
    game.press_on();
    assert_eq!((&*game.caption(), &*game.markers()), ("Three", "passed"));
    game.press_on();
    assert_eq!((&*game.caption(), game.playhead()), ("", 6.625));
    assert_eq!(sounds(&game)[0].1, 3.38, "the music has not jumped");
}

#[test]
fn a_press_goes_to_a_wait_before_it_cuts_a_line_short() {
    let (mut game, _) = stage();
    game.play(written(
        &[],
        &(line("start: 0, duration: 2", r#"text: "One""#)
            + &clip("Wait", "", "start: 0, duration: 3", "")),
    ));
    game.press_on();
    assert_eq!(game.caption(), "One");
    game.run(4.0);
    assert!(game.playhead() > 4.0);
}

#[test]
fn a_jaw_follows_the_speakers_loudness_and_closes_afterwards() {
    let (mut game, guard) = stage();
    let jaw = game.spawn_part(guard, "jaw", Vec3::ZERO);
    game.insert(jaw, Mouth::jaw(Quat::from_rotation_x(0.5)));
    game.play(written(&[], &line("start: 0, duration: 2", r#"text: "Nobody opens that gate""#)));
    let mut widest = 0.0_f32;
    for _ in 0..30 {
        game.step_by(0.03);
        let (line, angle) = (
            &game.resource::<ActiveLines>().lines[0],
            game.get::<Transform>(jaw).rotation.x.asin() * 2.0,
        );
        assert!(line.speaker == Some(guard) && (angle - 0.5 * line.loudness).abs() < 1e-3);
        widest = widest.max(angle);
    }
    assert!(widest > 0.3);
    game.run(2.0);
    assert_eq!(game.get::<Transform>(jaw).rotation, Quat::IDENTITY);
}

#[cfg(any(feature = "audio", feature = "export"))]
#[test]
fn a_real_recording_is_measured_before_the_take_starts_and_on_a_change_of_language() {
    let mut game = Game::new();
    game.spawn_named("guard", Vec3::ZERO);
    let data = r#"text: "Take it", voice: "voices/en/halt.ogg", translations: [(language: "fr", voice: "voices/fr/warning.ogg")]"#;
    game.play(written(&[], &line("start: 0, duration: 0.5", data)));
    game.wait_for(|game| game.phase() == DirectorPhase::Shooting);
    let length = |game: &Game, file| game.resource::<Recordings>().length(file);
    let secs = length(&game, "voices/en/halt.ogg").unwrap();
    let loudness = (1..(secs / 0.03) as usize)
        .map(|_| (game.step_by(0.03), game.resource::<ActiveLines>().lines[0].loudness).1);
    let loudness: Vec<_> = loudness.collect();
    assert!(
        loudness.iter().any(|&it| it > 0.8) && *loudness.last().unwrap() < 0.05,
        "{loudness:?}"
    );

    game.world().insert_resource(Language::new("fr"));
    game.wait_for(|game| length(game, "voices/fr/warning.ogg").is_some());
    game.run(0.5);
    assert!(game.playhead() < 0.5);
    game.run(3.0);
    assert!(game.playhead() > 0.5);
}
