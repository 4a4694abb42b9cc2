//! A game's own kind of wait, in a sequence that plays without the camera.
//!
//! Walk to the well, and the gate opens. Backquote opens the same sequence in the editor.

mod arrival;
#[path = "../stage/mod.rs"]
mod stage;

use bevy::prelude::*;
use bevy_director::prelude::*;

use arrival::Arrival;

fn main() -> AppExit {
    stage::app("a custom wait", "` editor")
        .insert_resource(DirectorsCutConfig { show_grid: false, ..default() })
        .add_plugins((DirectorsCutPlugin, arrival::plugin))
        .add_systems(Startup, begin_errand)
        .run()
}

fn errand() -> SequenceAsset {
    let leaf = |name: &str, degrees: f32| {
        let turned = bevy_director::tracks::Value::Degrees;
        let swing = bevy_director::tracks::Property::new("Transform.rotation")
            .key(0.0, turned(Vec3::ZERO))
            .ease(EaseFunction::SmoothStep)
            .key(3.0, turned(Vec3::X * degrees));
        Track::of().on(name).clip(2.0, 3.0, swing).build()
    };
    let at_the_well = Arrival { place: "well".into(), ..default() };
    SequenceAsset {
        texts: vec![
            TextBlock::at(0.0, 2.0, "Walk to the well.").fades(0.5, 0.0),
            TextBlock::at(2.0, 3.0, "The gate opens.").fades(0.0, 0.5),
        ],
        tracks: vec![
            Track::of().on("hero").clip(0.0, 2.0, at_the_well).build(),
            leaf("gate_left", 85.0),
            leaf("gate_right", -85.0),
        ],
        ..SequenceAsset::empty("errand")
    }
}

fn begin_errand(
    mut commands: Commands,
    mut sequences: ResMut<Assets<SequenceAsset>>,
    mut session: ResMut<ViewfinderSession>,
) {
    session.sequence = errand();
    commands
        .spawn((SequencePlayer::new(sequences.add(errand())), DuringCutscene::MUTED))
        .observe(|ended: On<TakeEnded>| info!("the errand is over: {:?}", ended.outcome));
}
