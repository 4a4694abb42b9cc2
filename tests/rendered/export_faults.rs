//! Exports to awkward places, and through an `ffmpeg` that misbehaves.
#![cfg(unix)]

use std::{fs, os::unix::fs::PermissionsExt, path::PathBuf};

use bevy::utils::default;
use bevy_director::{export::*, prelude::*, *};

use crate::studio::*;

fn short() -> SequenceAsset {
    SequenceAsset::single_shot("", facing(0.0, 0.3, 0.0))
}

/// A stand-in that lists `encoders`, and otherwise runs `script`.
fn ffmpeg(folder: &tempfile::TempDir, encoders: &str, script: &str) -> PathBuf {
    let path = folder.path().join("my ffmpeg");
    fs::write(
        &path,
        format!(
            "#!/bin/sh\n[ \"$2\" = -encoders ] && echo ' V..... {encoders}' && exit\n{script}\n"
        ),
    )
    .unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    path
}

#[test]
fn a_link_is_written_through_and_what_cannot_be_written_is_refused_before_the_first_frame() {
    let mut studio = Studio::new();
    let [link, real, locked, abandoned] =
        ["link.gif", "real.gif", "locked.gif", ".director-export-dead"]
            .map(|name| studio.to(name).path);
    std::os::unix::fs::symlink("real.gif", &link).unwrap();
    fs::create_dir(&abandoned).unwrap();
    fs::write(abandoned.join("lock"), "").unwrap();
    studio.export(&short(), studio.to("link.gif")).unwrap();
    assert!(
        link.is_symlink() && fs::read(real).unwrap().starts_with(b"GIF") && !abandoned.exists()
    );

    fs::write(&locked, "precious").unwrap();
    fs::set_permissions(&locked, fs::Permissions::from_mode(0o444)).unwrap();
    let endless = SequenceAsset::single_shot("", facing(0.0, 3000.0, 0.0));
    for (name, cause) in
        [("locked.gif".into(), "read-only"), ("n".repeat(300) + ".gif", "cannot be used")]
    {
        let refusal = studio.export(&endless, studio.to(&name)).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert_eq!((fs::read(locked).unwrap(), studio.files("").len()), (b"precious".into(), 3));
}

#[test]
fn the_game_runs_on_and_can_cancel_wherever_ffmpeg_stalls() {
    let (mut studio, tools) = (Studio::new(), tempfile::tempdir().unwrap());
    for (script, secs) in [("exec sleep 9999", 60.0), ("cat >/dev/null; exec sleep 9999", 0.3)] {
        let settings = studio.to("film.mp4").ffmpeg(ffmpeg(&tools, "libx264", script));
        studio.begin_export(&SequenceAsset::single_shot("", facing(0.0, secs, 0.0)), settings);
        studio.run(60);
        assert!(studio.world().contains_resource::<ExportProgress>());
        studio.command(|commands| commands.cancel_export());
        assert!(matches!(studio.await_export(), Err(ExportError::Cancelled)));
        assert_eq!(studio.files(""), [""; 0]);
    }
}

#[test]
fn an_ffmpeg_without_libx264_uses_what_it_has_or_says_what_it_lacks() {
    let (mut studio, tools) = (Studio::new(), tempfile::tempdir().unwrap());
    let echo = "cat >/dev/null; for last; do :; done; echo \"$@\" >\"$last\"";
    studio
        .export(
            &short(),
            studio.to("film.mp4").size((161, 91)).ffmpeg(ffmpeg(&tools, "libopenh264", echo)),
        )
        .unwrap();
    let arguments = fs::read_to_string(studio.to("film.mp4").path).unwrap();
    assert!(arguments.contains("-c:v libopenh264") && arguments.contains("yuv420p"), "{arguments}");
    for (program, cause) in [
        (ffmpeg(&tools, "gif", echo), "no libx264"),
        (tools.path().join("absent"), "absent cannot be run"),
    ] {
        let refusal = studio
            .export(&short(), studio.to("other.mp4").ffmpeg(program))
            .unwrap_err()
            .to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn sounds_are_found_in_a_game_that_ships_only_processed_assets() {
    let mut studio = Studio::with(bevy::asset::AssetMode::Processed, |_| {});
    let voice = include_bytes!("../../assets/voices/en/halt.ogg");
    fs::write(studio.assets.path().join("halt.ogg"), voice).unwrap();
    let sound = Track::of().clip(0.0, 1.0, tracks::Sound::new("halt.ogg", default())).build();
    let sequence = SequenceAsset {
        tracks: vec![sound],
        ..SequenceAsset::single_shot("", facing(0.0, 1.0, 0.0))
    };
    // Its "film" is the mix that it was given.
    let (tools, copy) = (
        tempfile::tempdir().unwrap(),
        "for last; do :; done; cp sound.wav \"$last\" || cat >\"$last\"",
    );
    studio
        .export(
            &sequence,
            studio.to("film.mp4").ffmpeg(ffmpeg(&tools, "libx264\n A..... aac", copy)),
        )
        .unwrap();
    let mut mix = hound::WavReader::open(studio.to("film.mp4").path).unwrap();
    assert!(mix.samples::<i16>().any(|sample| sample.unwrap() > 1000));
}

#[test]
fn a_png_says_that_it_is_srgb() {
    let mut studio = Studio::new();
    studio.export(&short(), studio.to("film")).unwrap();
    let bytes = fs::read(studio.to("film/frame_00000.png").path).unwrap();
    assert!(
        png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap().info().srgb.is_some()
    );
}
