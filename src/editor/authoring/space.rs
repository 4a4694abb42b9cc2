//! Moving and turning a whole scene.

use bevy::prelude::*;

use super::{
    handles::add, numbers::tidy, outcome::Outcome, selection::EditorSelection as Item,
    tracks::changed_data,
};
use crate::{
    actors::Attach,
    sequence::{FocusTrack, Look, Rig, SequenceAsset, Shot, TargetRef},
    timeline::kind::{DataChange, TrackKind, TrackKinds},
};

/// Turns the scene by `degrees` round the upright line through `pivot`, and then moves it by `offset`.
pub(super) fn move_scene(
    sequence: &mut SequenceAsset,
    kinds: &TrackKinds,
    offset: Vec3,
    degrees: f32,
    pivot: Vec3,
    left_alone: &[String],
) -> Outcome {
    let turn = Quat::from_rotation_y(degrees.to_radians());
    let change = Isometry3d::new(pivot - turn * pivot + offset, turn);
    if !change.translation.is_finite() {
        return Err("The scene cannot be moved that far.".into());
    }
    sequence.shots.iter_mut().for_each(|shot| move_shot(shot, change, degrees));
    let stays = |name: Option<&str>| left_alone.iter().any(|it| Some(it.as_str()) == name);
    for track in &mut sequence.tracks {
        let (is_attach, target_stays) = (track.kind == Attach::NAME, stays(track.entity_name()));
        let Some(kind) = kinds.get(&track.kind) else { continue };
        // Data that cannot be read is a problem of its own, and plays no part.
        for clip in track.clips.iter_mut().filter(|clip| kind.fault_of(&clip.data).is_none()) {
            // A prop is put down where its carrier reaches.
            let ride = is_attach.then(|| clip.data::<Attach>()).flatten();
            if !ride.map_or(target_stays, |ride| stays(Some(ride.carrier()))) {
                clip.data = changed_data(&clip.data, kind, DataChange::Space(change))?;
            }
        }
    }
    Ok(Item::None)
}

fn move_shot(shot: &mut Shot, change: Isometry3d, degrees: f32) {
    let move_point = |point: &mut Vec3| *point = (change * *point).map(tidy);
    let move_target = |target: &mut TargetRef| {
        if let TargetRef::Point(point) = target {
            move_point(point);
        }
    };
    if let Look::At { target, .. } = &mut shot.look {
        move_target(target);
    }
    if let Some(FocusTrack::Target { target, .. }) = &mut shot.lens.focus {
        move_target(target);
    }
    match &mut shot.rig {
        // A rig that rides on an entity goes where that does.
        _ if shot.mount.is_some() => {}
        Rig::Keys { keys, .. } => keys.iter_mut().for_each(|key| {
            move_point(&mut key.pos);
            key.rot = key.rot.map(|rotation| change.rotation * rotation);
        }),
        Rig::Rail { points, .. } => points.iter_mut().for_each(move_point),
        Rig::Orbit { center, yaw_deg, .. } => {
            move_target(center);
            add(yaw_deg, degrees);
        }
        Rig::Held { .. } => {}
    }
}
