//! Exports that need no outside program. `.ci/export.sh` checks video and sound with ffprobe.

use bevy::{anti_alias::taa::TemporalAntiAliasing, prelude::*};
use bevy_director::{export::*, prelude::*, tracks::*};

use crate::studio::*;

/// Red until 0.7 s, and green until 2 s.
fn two_walls() -> SequenceAsset {
    SequenceAsset { shots: vec![facing(0.0, 0.7, 0.0), facing(0.1 + 0.6, 1.3, 100.0)], ..default() }
}

#[test]
fn frames_land_on_their_times_with_titles_and_bars_and_without_the_games_ui() {
    let mut studio = Studio::new();
    studio.hud();
    let style = TextBlockStyle { font_size: 120.0, ..default() };
    let sequence = SequenceAsset {
        aspect: Some(2.5),
        texts: vec![TextBlock::at(1.0, 0.5, "HELLO").anchor(TextAnchor::Center).style(style)],
        tracks: vec![
            Track::of().clip(0.3, 0.1, Wait::default()).build(),
            Track::of().clip(1.9, 1.0, Fade::to(Color::srgb(0.0, 0.0, 1.0))).build(),
        ],
        next: Some("never.dir.ron".into()),
        ..two_walls()
    };
    assert_eq!(studio.export(&sequence, studio.to("all")).unwrap(), 20);
    assert_eq!((studio.files(""), studio.files("all").len()), (vec!["all".into()], 20));
    for number in 0..20 {
        let (frame, wall) = (
            studio.frame("all", number),
            match number {
                ..7 => RED,
                19 => BLUE,
                _ => GREEN,
            },
        );
        assert_eq!(
            (frame.size, frame.at(0.02, 0.5), frame.at(0.5, 0.05)),
            (UVec2::new(160, 90), wall, BLACK),
            "frame {number}"
        );
        assert_eq!(
            frame.bounds_of(WHITE).is_some(),
            (10..15).contains(&number),
            "the title in frame {number}"
        );
    }
    let after = studio.next_picture();
    assert_eq!((after.at(0.02, 0.5), after.at(0.5, 0.05)), (WHITE, BLUE));
}

#[test]
fn the_world_is_stepped_evenly_and_a_range_is_part_of_the_whole() {
    for has_taa in [false, true] {
        let mut studio = Studio::new();
        let (puck, camera) = (studio.square(WHITE, Vec3::Z * -4.0, 0.5), studio.camera);
        has_taa.then(|| {
            studio.world().entity_mut(camera).insert(TemporalAntiAliasing::default()).id()
        });
        studio.app.add_systems(
            Update,
            move |time: Res<Time>, mut places: Query<&mut Transform>| {
                places.get_mut(puck).unwrap().translation.x += time.delta_secs()
            },
        );
        let sequence = SequenceAsset::single_shot(
            "",
            facing(0.0, 1.5, 0.0).lens(Lens { motion_blur: Some(default()), ..default() }),
        );
        for (name, frames) in [("whole", 0..99), ("part", 9..12)] {
            studio.world().get_mut::<Transform>(puck).unwrap().translation.x = 0.0;
            studio.export(&sequence, studio.to(name).frames(frames)).unwrap();
        }
        assert_eq!(studio.files("part"), ["frame_00009.png", "frame_00010.png", "frame_00011.png"]);
        assert!(
            (9..12).all(|number| studio.frame("part", number) == studio.frame("whole", number))
        );
        // One metre along, four metres away, through 45 degrees.
        assert!(
            (studio.frame("whole", 10).bounds_of(WHITE).unwrap().center().x
                - (80.0 + 45.0 / 4.0 / 22.5_f32.to_radians().tan()))
            .abs()
                < 1.5
        );
    }
}

#[test]
fn however_it_ends_the_game_has_its_clock_and_its_things_back() {
    let mut studio = Studio::new();
    let door = studio.world().spawn((Name::new("door"), Transform::default())).id();
    let opening = Track::of()
        .on("door")
        .clip(0.0, 1.0, Property::new("Transform.translation").key(0.0, Vec3::ONE))
        .build();
    let (sequence, old) =
        (SequenceAsset { tracks: vec![opening], ..two_walls() }, studio.to("film.gif").path);
    std::fs::write(&old, "precious").unwrap();
    let mut clock = studio.world().resource_mut::<Time<Virtual>>();
    clock.set_relative_speed(3.0);
    clock.pause();
    for is_cancelled in [true, false] {
        studio.begin_export(&sequence, studio.to("film.gif"));
        while studio.world().resource::<ExportProgress>().done < 3 {
            studio.run(1);
        }
        assert_eq!(studio.world().get::<Transform>(door).unwrap().translation, Vec3::ONE);
        assert_eq!(studio.world().resource::<DirectorState>().phase, DirectorPhase::Exporting);
        assert!(matches!(studio.export(&sequence, studio.to("other")), Err(ExportError::Busy)));
        is_cancelled.then(|| studio.command(|commands| commands.cancel_export()));
        assert_eq!(studio.await_export().is_err(), is_cancelled);
        assert_eq!(
            (studio.files(""), std::fs::read(&old).unwrap() == b"precious"),
            (vec!["film.gif".into()], is_cancelled)
        );
        let world = studio.app.world();
        let clock = world.resource::<Time<Virtual>>();
        assert!(
            clock.is_paused()
                && clock.relative_speed() == 3.0
                && world.resource::<DirectorState>().phase == DirectorPhase::Idle
        );
        assert_eq!(*world.get::<Transform>(door).unwrap(), Transform::IDENTITY);
    }
    let frames: Vec<_> = gif::DecodeOptions::new()
        .read_info(std::fs::File::open(old).unwrap())
        .unwrap()
        .into_iter()
        .map(|frame| frame.unwrap().delay)
        .collect();
    assert_eq!(frames, [10; 20]);

    for (settings, cause) in [
        (studio.to("a.avi"), ".avi"),
        (studio.to("a").size((0, 9)), "0×9"),
        (studio.to("a").fps(f64::NAN), "NaN"),
        (studio.to("a").frames(20..30), "0..20"),
        (studio.to("film.gif/a"), "not a folder"),
    ] {
        let refusal = studio.export(&sequence, settings).unwrap_err().to_string();
        assert!(refusal.contains(cause) && studio.files("") == ["film.gif"], "{refusal}");
    }
}

#[test]
fn a_game_that_unpauses_meanwhile_is_running_afterwards() {
    let mut studio = Studio::new();
    let mut clock = studio.world().resource_mut::<Time<Virtual>>();
    clock.set_relative_speed(3.0);
    clock.pause();
    studio.begin_export(&two_walls(), studio.to("film"));
    while studio.world().resource::<ExportProgress>().done < 3 {
        studio.run(1);
    }
    let mut clock = studio.world().resource_mut::<Time<Virtual>>();
    assert!(clock.is_paused() && clock.delta().as_millis() == 100, "{:?}", *clock);
    clock.unpause();
    clock.set_relative_speed(1.0);
    assert_eq!(studio.await_export().unwrap(), 20);
    let clock = studio.world().resource::<Time<Virtual>>();
    assert_eq!((clock.is_paused(), clock.relative_speed()), (false, 1.0));
}

#[test]
fn a_storyboard_has_a_captioned_frame_of_each_shot() {
    let mut studio = Studio::new();
    assert_eq!(studio.export(&two_walls(), studio.to("sheet.png").size((480, 270))).unwrap(), 2);
    let sheet = Picture::open(studio.to("sheet.png").path);
    let [red, green, words] = [RED, GREEN, WHITE].map(|color| sheet.bounds_of(color).unwrap());
    assert!(
        red.size() == Vec2::new(480.0, 270.0)
            && red.max.x < green.min.x
            && words.min.y > red.max.y
            && words.max.x > green.min.x
    );
}

#[test]
fn the_game_can_show_its_own_ui_meanwhile() {
    let mut studio = Studio::new();
    studio.hud();
    studio.begin_export(&SequenceAsset::single_shot("", facing(0.0, 60.0, 0.0)), studio.to("film"));
    studio.run(3);
    let screen = studio.next_picture();
    assert_eq!((screen.at(0.02, 0.5), screen.at(0.5, 0.5)), (WHITE, BLACK));
}

#[test]
fn the_first_frame_waits_for_a_file_that_is_slow_to_load() {
    let mut studio = Studio::new();
    let (sender, receiver) = std::sync::mpsc::channel::<()>();
    let slow = studio.world().resource::<AssetServer>().add_async(async move {
        receiver.recv().map(|()| Mesh::from(Rectangle::from_length(1.0)))
    });
    let sign = studio.square(WHITE, Vec3::Z * -4.0, 1.0);
    studio.world().entity_mut(sign).insert(Mesh3d(slow));
    studio.begin_export(&two_walls(), studio.to("film").frames(0..1));
    studio.run(30);
    sender.send(()).unwrap();
    studio.await_export().unwrap();
    assert_eq!(studio.frame("film", 0).at(0.5, 0.5), WHITE);
}

#[test]
fn an_export_films_nested_files_and_can_follow_next_round_a_ring_once() {
    let mut studio = Studio::new();
    let wall = |x: f32| SequenceAsset::single_shot("", facing(0.0, 0.4, x));
    let nested = Track::of().clip(0.0, 0.2, NestedSequence::new("green.dir.ron").rate(2.0)).build();
    studio.save(
        "green.dir.ron",
        &SequenceAsset { next: Some("ignored.dir.ron".into()), ..wall(100.0) },
    );
    studio.save("a.dir.ron", &SequenceAsset { next: Some("b.dir.ron".into()), ..wall(0.0) });
    let second = SequenceAsset::single_shot("", facing(0.2, 0.3, 200.0));
    studio.save(
        "b.dir.ron",
        &SequenceAsset { next: Some("a.dir.ron".into()), tracks: vec![nested], ..second },
    );

    let first = studio.world().resource::<AssetServer>().load("a.dir.ron");
    for (name, walls) in
        [("one", &[RED; 4][..]), ("all", &[RED, RED, RED, RED, GREEN, GREEN, BLUE, BLUE, BLUE])]
    {
        let settings =
            if name == "all" { studio.to(name).following_next() } else { studio.to(name) };
        studio.command(|commands| commands.export_sequence(first.clone(), settings));
        let count = studio.await_export().unwrap();
        assert_eq!(
            Vec::from_iter((0..count).map(|number| studio.frame(name, number).at(0.5, 0.5))),
            walls
        );
    }
}

#[test]
fn an_export_keeps_the_games_limit_on_blur_and_gives_it_back() {
    use bevy::post_process::dof::DepthOfField;

    for is_games_own in [false, true] {
        let mut studio = Studio::new();
        let blur = DepthOfField { max_circle_of_confusion_diameter: 16.0, ..default() };
        let camera = if is_games_own {
            studio
                .world()
                .spawn((CineCamera, Camera3d::default(), Camera { is_active: false, ..default() }))
                .id()
        } else {
            studio.camera
        };
        studio.world().entity_mut(camera).insert(blur);
        let focused = facing(1.0, 1.0, 0.0).lens(Lens { focus: Some(default()), ..default() });
        studio.begin_export(
            &SequenceAsset { shots: vec![facing(0.0, 1.0, 0.0), focused], ..default() },
            studio.to("film"),
        );
        let limit = |studio: &mut Studio, camera| {
            studio.world().get::<DepthOfField>(camera).unwrap().max_circle_of_confusion_diameter
        };
        for frames in [2, 12] {
            while studio.world().resource::<ExportProgress>().done < frames {
                studio.run(1);
            }
            let filming = studio.world().resource::<DirectorState>().camera.unwrap();
            // It is written for a picture 720 high, and this one is 90.
            assert_eq!(limit(&mut studio, filming), 2.0);
        }
        studio.await_export().unwrap();
        assert_eq!(limit(&mut studio, camera), 16.0);
    }
}

#[test]
fn an_export_can_be_begun_from_any_observer() {
    let mut studio = Studio::new();
    let sequence = SequenceAsset {
        markers: vec![Marker::at(0.1, "m")],
        ..SequenceAsset::single_shot("", facing(0.0, 0.3, 0.0))
    };
    let handle = studio.world().add_asset(sequence.clone());
    let exporter = |name: &str| {
        let (mut asked, handle) = (Some(studio.to(name)), handle.clone());
        move |commands: &mut Commands| {
            asked.take().map(|settings| commands.export_sequence(handle.clone(), settings))
        }
    };
    let [mut at_start, mut at_marker, mut at_end] = ["start", "marker", "end"].map(exporter);
    studio.world().add_observer(move |_: On<Add, CineCamera>, mut commands: Commands| {
        _ = at_start(&mut commands)
    });
    studio.world().add_observer(move |_: On<TakeMarker>, mut commands: Commands| {
        _ = at_marker(&mut commands)
    });
    studio.world().add_observer(move |_: On<Remove, ExportProgress>, mut commands: Commands| {
        _ = at_end(&mut commands)
    });
    studio.play_on_copy(&sequence);
    assert!(matches!(studio.await_export(), Err(ExportError::Busy)));
    assert_eq!([(); 2].map(|()| studio.await_export().unwrap()), [3, 3]);
    assert_eq!(studio.files(""), ["end", "start"]);
}

#[test]
fn the_worlds_clock_stands_still_from_the_request_to_the_first_frame() {
    let mut studio = Studio::new();
    studio.run(2);
    let elapsed = |studio: &mut Studio| studio.world().resource::<Time<Virtual>>().elapsed();
    let before = elapsed(&mut studio);
    assert!(!before.is_zero());
    studio.export(&two_walls(), studio.to("still").frames(0..1)).unwrap();
    assert_eq!(elapsed(&mut studio), before);
}
