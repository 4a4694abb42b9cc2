//! Plays the intro on the stage, then blends back to the player.
//!
//! R replays it and Space skips it. P pauses, and the arrow keys seek by a second.
//! Edit `assets/sequences/intro.dir.ron` while it runs, and the take changes.

mod stage;

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_director::{Playback, prelude::*};

fn main() -> AppExit {
    stage::app("flythrough", "R replay  ·  Space skip")
        .add_plugins((DirectorPlugin, TitlesPlugin))
        .add_systems(Startup, play_intro)
        .add_systems(
            Update,
            (
                play_intro.run_if(input_just_pressed(KeyCode::KeyR)),
                skip.run_if(input_just_pressed(KeyCode::Space)),
                transport,
                log_markers,
            ),
        )
        .run()
}

fn play_intro(mut commands: Commands, assets: Res<AssetServer>) {
    commands.play_sequence(assets.load("sequences/intro.dir.ron"));
}

fn skip(mut commands: Commands) {
    commands.skip_sequence();
}

fn transport(keys: Res<ButtonInput<KeyCode>>, mut player: Single<&mut SequencePlayer>) {
    if keys.just_pressed(KeyCode::KeyP) {
        let is_playing = player.playback == Playback::Playing;
        player.playback = if is_playing { Playback::Paused } else { Playback::Playing };
    }
    for (key, secs) in [(KeyCode::ArrowLeft, -1.0), (KeyCode::ArrowRight, 1.0)] {
        if keys.just_pressed(key) {
            let t = player.playhead + secs;
            player.seek(t);
        }
    }
}

fn log_markers(mut markers: MessageReader<MarkerReached>) {
    for marker in markers.read() {
        info!("marker {:?} at {} s", marker.name, marker.time);
    }
}
