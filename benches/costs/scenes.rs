//! A frame of the example stage, without rendering, while it plays the dialogue scene or the intro.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_director::{dialogue::Choice, prelude::*};

use crate::{ratios::Ratios, stage};

fn playing(file: &[u8]) -> App {
    let mut app = stage::without_gpu();
    app.add_plugins((DirectorPlugin, TitlesPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 30));
    app.finish();
    app.cleanup();
    stage::figure::wait_until_ready(&mut app);
    // With nothing to wait for, every frame is one of a moving scene.
    let mut sequence = bevy_director::parse_sequence(file).unwrap();
    sequence.tracks.retain(|track| track.kind != Choice::NAME);
    let sequence = app.world_mut().add_asset(sequence);
    let looping = PlayOptions { loop_mode: LoopMode::Loop, ..default() };
    app.world_mut().commands().play_sequence_with(sequence, looping);
    let has_begun = (0..10_000).any(|_| {
        app.update();
        app.world().resource::<DirectorState>().phase == DirectorPhase::Shooting
    });
    assert!(has_begun);
    app
}

pub fn measure(ratios: &mut Ratios) {
    let cases: [(_, &[u8]); 2] = [
        ("stage, dialogue scene", include_bytes!("../../assets/sequences/watch.dir.ron")),
        ("stage, intro", include_bytes!("../../assets/sequences/intro.dir.ron")),
    ];
    ratios.time_slow(cases.map(|(case, _)| case.into()), || {
        /// Thirty-five seconds: the whole of the longer scene.
        const FRAMES: u32 = 1050;
        cases.map(|(_, file)| {
            let mut app = playing(file);
            crate::growth::timed(|| (0..FRAMES).for_each(|_| app.update())).0 / FRAMES
        })
    });
    ratios.compare(cases[0].0, cases[1].0, 2.0);
}
