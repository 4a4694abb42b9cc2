//! Where a hand holds a prop.

use bevy::{math::Affine3A, prelude::*};

use super::{
    bones::Rig,
    model::{NodeId, bounds},
};

/// In the space of `hand`: the middle of its fist, with +Y toward the thumb, where a blade would point.
///
/// `stance` takes -Z and Y to the way that the body faces and to its up.
pub(super) fn grip(rig: &Rig, hand: NodeId, stance: Quat) -> Affine3A {
    let (model, under) = (rig.model, rig.model.under([hand]));
    let below =
        |words: &[&str]| (hand + 1..under.len()).find(|&id| under[id] && rig.words[id].has(words));
    let to_hand = rig.rest[hand].inverse();
    let held = match below(&["slot", "handslot", "socket", "grip"]) {
        Some(slot) => rig.rest[slot],
        None => {
            let (wrist, [forward, up]) =
                (rig.at(hand), [Vec3::NEG_Z, Vec3::Y].map(|it| stance * it));
            let knuckle = |words: &[&str]| below(words).map(|id| rig.at(id));
            let (index, little) = (knuckle(&["index"]), knuckle(&["pinky", "little"]));
            let thumbward = index.zip(little).map_or(forward, |(index, little)| index - little);
            let middle = match knuckle(&["middle", "index", "finger", "fingers"]) {
                Some(knuckle) => {
                    // At rest a palm is turned down, or toward the body.
                    let (along, side) = (knuckle - wrist, stance * Vec3::X);
                    let palm = along.cross(thumbward).normalize_or_zero();
                    let inward = -up - side * wrist.dot(side).signum();
                    wrist + along * 0.9 + palm * palm.dot(inward).signum() * 0.25 * along.length()
                }
                None => {
                    let points = model.parts.iter().flat_map(|part| &part.points);
                    let points = points.filter(|(node, _)| under[*node]);
                    let [min, max] =
                        bounds(points.map(|&(node, it)| rig.rest[node].transform_point3(it)));
                    // A limb of one piece ends in its hand.
                    let reach =
                        if rig.words[hand].has(&["hand", "palm", "fist"]) { 1.0 } else { 1.7 };
                    if min.x <= max.x { wrist.lerp(min.midpoint(max), reach) } else { wrist }
                }
            };
            let turn = Transform::IDENTITY.aligned_by(Vec3::Y, thumbward, Vec3::Z, up).rotation;
            Affine3A::from_rotation_translation(turn, middle)
        }
    };
    Some(to_hand * held).filter(Affine3A::is_finite).unwrap_or_default()
}
