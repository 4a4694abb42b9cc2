//! Writes where the camera is in each frame of a take, so that a test can compare an exported page with the game.

use std::{fs::File, io::Write};

use bevy::prelude::*;
use bevy_director::prelude::*;

/// The environment variable that names the file. Without it, nothing is written.
const VARIABLE: &str = "CAMERA_LOG";

#[derive(Resource)]
struct Log(File);

pub fn plugin(app: &mut App) {
    if let Some(path) = std::env::var_os(VARIABLE) {
        app.insert_resource(Log(
            File::create(path).expect("CAMERA_LOG names a file that can be written")
        ))
        .add_systems(Last, write);
    }
}

/// A line for each frame: the playhead, the position, the rotation and the vertical field of view.
fn write(
    state: Res<DirectorState>,
    players: Query<&SequencePlayer>,
    cameras: Query<(&GlobalTransform, &Projection)>,
    mut log: ResMut<Log>,
) -> Result {
    let (player, camera) = (
        state.take.and_then(|it| players.get(it).ok()),
        state.camera.and_then(|it| cameras.get(it).ok()),
    );
    if let Some((player, (place, Projection::Perspective(lens)))) = player.zip(camera) {
        let numbers = [
            &[player.playhead][..],
            &place.translation().to_array(),
            &place.rotation().to_array(),
            &[lens.fov],
        ];
        writeln!(log.0, "{:?}", numbers.concat())?;
    }
    Ok(())
}
