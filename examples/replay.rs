//! Records the last half minute of play, and cuts it into a highlight.
//!
//! Walk about. F spars with the foe, T speaks, and setting off is an action. R replays it all,
//! H plays the highlight, and Enter saves that as `assets/sequences/highlight.dir.ron`, for the editor or an export.

mod stage;

use bevy::{
    asset::io::file::FileAssetReader, input::common_conditions::input_just_pressed, prelude::*,
};
use bevy_director::{prelude::*, replay::*, set::Set};
use stage::hero::Hero;

const SEED: u64 = 7;

#[derive(Component)]
struct Foe;

fn main() -> AppExit {
    stage::app("replay", "F fight  ·  T talk  ·  R replay  ·  H highlight  ·  Enter save")
        .add_plugins((
            DirectorPlugin,
            ReplayPlugin,
            #[cfg(feature = "titles")]
            TitlesPlugin,
        ))
        .insert_resource(Recorder::default().keeping_last(30.0))
        .add_systems(Update, cast.run_if(stage::figure::are_ready.and_then(run_once)))
        .add_systems(
            Update,
            (circle_hero, note_moments, play, save.run_if(input_just_pressed(KeyCode::Enter)))
                .run_if(director_idle),
        )
        .run()
}

fn cast(
    mut commands: Commands,
    hero: Single<Entity, With<Hero>>,
    children: Query<&Children>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
) {
    for part in children.iter_descendants(*hero).chain([*hero]) {
        commands.entity(part).insert(Recorded);
    }
    let (body, paint) =
        (meshes.add(Capsule3d::new(0.35, 0.7)), materials.add(Color::srgb(0.35, 0.2, 0.5)));
    commands.spawn((Name::new("foe"), Foe, Recorded, Mesh3d(body), MeshMaterial3d(paint)));
}

fn circle_hero(
    time: Res<Time>,
    hero: Single<&Transform, (With<Hero>, Without<Foe>)>,
    mut foe: Single<&mut Transform, With<Foe>>,
) {
    let t = time.elapsed_secs_wrapped();
    let place = hero.translation
        + Vec3::new(1.8 * t.sin(), 0.7 + 0.4 * (3.0 * t).sin().abs(), -1.8 * t.cos());
    foe.translation.smooth_nudge(&place, 5.0, time.delta_secs());
}

fn note_moments(
    mut recorder: ResMut<Recorder>,
    keys: Res<ButtonInput<KeyCode>>,
    hero: Single<Entity, With<Hero>>,
    foe: Single<Entity, With<Foe>>,
) {
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::KeyW => recorder.note(Moment::action(*hero)),
            KeyCode::KeyF => recorder.note(Moment::fight([*hero, *foe])),
            KeyCode::KeyT => recorder.note(Moment::line(*hero, "Is that all you have?")),
            _ => {}
        }
    }
}

/// The cameras are placed among the level's meshes, so that none stands in a wall.
fn highlight(world: &World) -> SequenceAsset {
    let recorder = world.resource::<Recorder>();
    Set::of_meshes(world)
        .map_or_else(|_| recorder.highlight(SEED), |set| recorder.highlight_on(&set, SEED))
}

fn play(world: &mut World) {
    let (keys, recorder) = (world.resource::<ButtonInput<KeyCode>>(), world.resource::<Recorder>());
    let replay = keys.just_pressed(KeyCode::KeyR).then(|| recorder.replay());
    if let Some(sequence) =
        replay.or_else(|| keys.just_pressed(KeyCode::KeyH).then(|| highlight(world)))
    {
        let options = recorder.play_options();
        let handle = world.resource_mut::<Assets<SequenceAsset>>().add(sequence);
        world.commands().play_sequence_with(handle, options);
    }
}

fn save(world: &World) {
    let path = FileAssetReader::get_base_path().join("assets/sequences/highlight.dir.ron");
    match bevy_director::loader::save_sequence(&highlight(world), &path) {
        Ok(()) => info!("saved {}", path.display()),
        Err(error) => error!("{}: {error}", path.display()),
    }
}
