//! A take in somebody else's game, with its own UI, cameras, effects and windows.

use bevy::{
    anti_alias::taa::TemporalAntiAliasing,
    camera::{Hdr, RenderTarget},
    core_pipeline::tonemapping::Tonemapping,
    post_process::motion_blur::MotionBlur,
    prelude::*,
    window::PrimaryWindow,
};
use bevy_director::{prelude::*, tracks::*, *};

use crate::studio::*;

fn letterboxed(x: f32) -> SequenceAsset {
    SequenceAsset { aspect: Some(2.5), ..SequenceAsset::single_shot("", facing(0.0, 60.0, x)) }
}

#[test]
fn the_games_ui_shows_before_during_and_after_a_take() {
    let mut studio = Studio::new();
    studio.hud();
    studio.run(2);
    let strip = Some(Rect::new(0.0, 0.0, 16.0, 90.0));
    for (aspect, top) in [(None, RED), (Some(2.5), BLACK)] {
        assert_eq!(studio.next_picture().bounds_of(WHITE), strip);
        studio.play(&SequenceAsset { aspect, ..letterboxed(0.0) });
        let first = studio.next_picture();
        assert_eq!(
            (first.bounds_of(WHITE), first.at(0.5, 0.5), first.at(0.5, 0.05)),
            (strip, RED, top)
        );
        studio.command(|commands| commands.stop_sequence());
        let home = studio.next_picture();
        assert_eq!((home.bounds_of(WHITE), home.at(0.5, 0.05)), (strip, BLUE));
    }
}

#[test]
fn no_colour_changes_at_the_swap_and_an_overlay_camera_leaves_the_bars_black() {
    for (msaa, is_hdr, clear_color) in [
        (Msaa::Off, false, ClearColorConfig::None),
        (Msaa::Sample4, true, ClearColorConfig::None),
        (Msaa::Sample4, false, default()),
    ] {
        let mut studio = Studio::new();
        studio.square([150, 110, 70], Vec3::new(200.0, 0.0, -4.0), 1.0);
        let (camera, screen, hud) = (studio.camera, studio.screen.clone(), studio.hud());
        let on_top = Camera { order: 1, clear_color, ..default() };
        let overlay =
            studio.world().spawn((Camera2d, on_top, RenderTarget::from(screen), msaa)).id();
        studio.world().entity_mut(hud).insert(UiTargetCamera(overlay));
        studio.world().entity_mut(camera).insert((msaa, Tonemapping::AcesFitted));
        for camera in [camera, overlay].into_iter().filter(|_| is_hdr) {
            studio.world().entity_mut(camera).insert(Hdr);
        }
        studio.run(3);
        let before = studio.next_picture();
        assert!(
            before.at(0.5, 0.5) != [150, 110, 70] && before.at(0.02, 0.5) == WHITE,
            "it is tone-mapped, under the overlay"
        );

        studio.play(&letterboxed(200.0));
        let during = studio.next_picture();
        for (x, y) in [(0.5, 0.5), (0.9, 0.5), (0.02, 0.5), (0.02, 0.05)] {
            assert!(
                is_like(during.at(x, y), before.at(x, y), 1),
                "at {x}, {y}: {:?} and {:?}",
                during.at(x, y),
                before.at(x, y)
            );
        }
        assert_eq!(during.at(0.5, 0.05), BLACK);
        studio.command(|commands| commands.stop_sequence());
        assert!(studio.next_picture() == before);
    }
}

#[test]
fn the_frame_after_a_cut_a_seek_or_a_stop_holds_no_ghost() {
    let mut studio = Studio::new();
    for n in 0..40 {
        studio.square(
            WHITE,
            Vec3::new(n as f32 * 0.37 - 4.0, (n % 5) as f32 * 0.5 - 1.0, -4.0),
            0.2,
        );
    }
    let camera = studio.camera;
    studio.world().entity_mut(camera).insert((
        TemporalAntiAliasing::default(),
        MotionBlur { shutter_angle: 1.0, samples: 4 },
        Transform::IDENTITY,
    ));
    let pan = |start: f32, x: f32| {
        Shot::keys(
            start,
            1.0,
            [0.0, 1.0].map(|t| Key::at(t).pos(Vec3::X * (x + t)).rot(Quat::IDENTITY)),
        )
    };
    // With no history and no blur, every pixel is one flat colour or the other.
    let smeared = |studio: &mut Studio| {
        studio.next_picture().pixels.iter().filter(|pixel| (25..230).contains(&pixel[1])).count()
    };
    studio.run(8);
    studio.play(&SequenceAsset { shots: vec![pan(0.0, 0.6), pan(1.0, 3.0)], ..default() });
    assert_eq!(smeared(&mut studio), 0, "at the start");
    studio.run(6);
    assert!(smeared(&mut studio) > 100, "a moving picture is smeared");
    assert_eq!((smeared(&mut studio), studio.player().playhead), (0, 1.0), "after the cut");
    studio.run(3);
    studio.player().seek(1.8);
    assert_eq!(smeared(&mut studio), 0, "after a seek");
    studio.command(|commands| commands.stop_sequence());
    assert_eq!(smeared(&mut studio), 0, "after a stop");
}

#[test]
fn any_screen_shows_the_authored_framing_with_captions_inside_it() {
    let mut studio = Studio::new();
    // A tenth of the picture's height across, halfway to its top right corner.
    let half_height = 4.0 * 22.5_f32.to_radians().tan();
    studio.square(GREEN, Vec3::new(1.25 * half_height, 0.5 * half_height, -4.0), 0.2 * half_height);
    let style = TextBlockStyle { font_size: 60.0, ..default() };
    let line =
        TextBlock::at(0.0, 60.0, "A LINE THAT IS FAR TOO LONG TO FIT ACROSS THE PICTURE IN ONE GO")
            .style(style);
    studio.play(&SequenceAsset { texts: vec![line], ..letterboxed(0.0) });
    for (width, height) in [(400, 300), (480, 270), (960, 270), (360, 640)] {
        studio.resize(width, height);
        let picture = studio.next_picture();
        let [frame, marker, words] =
            [RED, GREEN, WHITE].map(|color| picture.bounds_of(color).unwrap());
        assert!(
            (frame.width() / frame.height() - 2.5).abs() < 0.02
                && (frame.center() * 2.0).distance(picture.size.as_vec2()) < 2.0,
            "{frame:?}"
        );
        assert!(frame.width() == width as f32 || frame.height() == height as f32);
        assert!(
            ((marker.center() - frame.min) / frame.size()).distance(Vec2::new(0.75, 0.25)) < 0.01
                && (marker.height() / frame.height() - 0.1).abs() < 0.01
        );
        assert!(
            frame.inflate(-2.0).union(words) == frame.inflate(-2.0),
            "{words:?} is not inside {frame:?}"
        );
    }
}

#[test]
fn a_take_and_an_export_recover_from_a_screen_of_nothing() {
    let mut studio = Studio::new();
    let hud = studio.hud();
    let sequence =
        SequenceAsset { texts: vec![TextBlock::at(0.0, 60.0, "Words")], ..letterboxed(0.0) };
    studio.play(&sequence);
    studio.run(3);
    let before = studio.next_picture();
    studio.resize(1, 1);
    studio.resize(160, 90);
    assert!(studio.next_picture() == before);

    // No image can be 0×0, so for that the camera draws to a window, though one that is on no desktop.
    let (camera, window) =
        (studio.camera, studio.world().spawn((Window::default(), PrimaryWindow)).id());
    studio.command(|commands| commands.stop_sequence());
    studio.world().entity_mut(camera).insert(RenderTarget::default());
    studio.play(&sequence);
    let shrink_and_grow = |studio: &mut Studio| {
        for (width, height) in [(0, 0), (1, 1), (0, 0), (1000, 1000)] {
            studio
                .world()
                .get_mut::<Window>(window)
                .unwrap()
                .resolution
                .set_physical_resolution(width, height);
            studio.world().write_message(bevy::window::WindowResized {
                window,
                width: width as f32,
                height: height as f32,
            });
            studio.run(3);
        }
    };
    shrink_and_grow(&mut studio);
    let filming = studio.world().resource::<DirectorState>().camera.unwrap();
    assert_eq!(
        studio.world().get::<Camera>(filming).unwrap().physical_viewport_rect(),
        Some(URect::new(0, 300, 1000, 700))
    );
    assert_eq!(studio.world().get::<ComputedNode>(hud).unwrap().size, Vec2::new(100.0, 1000.0));

    studio.begin_export(&sequence, studio.to("film").frames(0..30));
    while studio.world().resource::<export::ExportProgress>().done < 2 {
        studio.run(1);
    }
    shrink_and_grow(&mut studio);
    assert_eq!(studio.await_export().unwrap(), 30);
    assert!(
        studio.frame("film", 0).at(0.5, 0.5) == RED
            && (1..30).all(|number| studio.frame("film", number) == studio.frame("film", 0))
    );
}

#[test]
fn a_take_that_was_paused_hurried_faded_and_skipped_leaves_the_next_one_whole() {
    let mut studio = Studio::new();
    let music =
        Track::of().clip(0.0, 60.0, Sound::new("sounds/intro.ogg", SoundRole::Music)).build();
    let to_black = Track::of().clip(0.0, 60.0, Fade::default()).fades(0.5, 0.0).build();
    studio.play(&SequenceAsset {
        tracks: vec![music.clone(), to_black],
        blend_out: Some(default()),
        ..letterboxed(0.0)
    });
    while studio.world().resource::<DirectorState>().camera.is_none() {
        studio.run(1);
    }
    studio.player().rate = 3.0;
    studio.run(4);
    studio.player().playback = Playback::Paused;
    assert_eq!(studio.next_picture().at(0.5, 0.5), BLACK);
    studio.command(|commands| commands.skip_sequence());
    studio.run(2);

    studio.play(&SequenceAsset { tracks: vec![music], ..letterboxed(100.0) });
    // With the `audio` feature, the music is loaded again.
    while studio.world().resource::<ActiveSounds>().sounds.is_empty() {
        studio.run(1);
    }
    assert_eq!(studio.next_picture().at(0.5, 0.5), GREEN);
    studio.run(7);
    let sound = &studio.world().resource::<ActiveSounds>().sounds[0];
    assert_eq!((sound.position, sound.rate, sound.volume), (1.0, 1.0, 1.0));
}
