//! Lays a face's weights over the game's own morph weights, and gives those back as the next frame begins.

use std::fmt::Write;

use bevy::{
    camera::visibility::{SetViewVisibility, VisibilitySystems},
    ecs::entity_disabling::Disabled,
    mesh::morph::{MeshMorphWeights, MorphWeights},
    prelude::*,
};

use super::cast::{Cast, Member, has_members};
use crate::{
    base::{
        driven::{DrivenFields, drive_for_frame},
        lend::Lendable,
        schedules::{DirectorSet, SettleSystems, UnposeSystems},
    },
    character::face::Holder,
};

struct Change {
    holder: Entity,
    place: usize,
    /// The game's own weight, and the one that has taken its place.
    own: f32,
    shown: f32,
}

/// The weights that were changed in this frame.
#[derive(Resource, Default)]
struct Borrowed {
    weights: Vec<Change>,
    /// Memory to work in.
    path: String,
}

pub(super) fn plugin(app: &mut App) {
    let has_any = |borrowed: Res<Borrowed>| !borrowed.weights.is_empty();
    app.init_resource::<Borrowed>()
        .add_systems(First, give_back.run_if(has_any).in_set(UnposeSystems).after(SettleSystems));
    let keep_in_view =
        keep_in_view.run_if(has_members).after(DirectorSet::Apply).ambiguous_with_all();
    app.add_systems(PostUpdate, keep_in_view.in_set(VisibilitySystems::CheckVisibility));
}

/// Bevy draws a mesh without its morph targets in the frame in which it comes into view, so a face would go blank at each cut.
/// This keeps it known to the renderer, and draws nothing more.
fn keep_in_view(
    cast: Res<Lendable<Cast>>,
    children: Query<&Children>,
    mut meshes: Query<(&mut ViewVisibility, &InheritedVisibility), With<MeshMorphWeights>>,
) {
    for Member { actor, .. } in cast.members.iter().filter(|it| it.mind.has_screen) {
        for holder in actor.character.face.holders.iter().map(|it| actor.entities()[it.node]) {
            for &mesh in children.get(holder).into_iter().flatten().chain([&holder]) {
                if let Ok((mut in_view, &InheritedVisibility::VISIBLE)) = meshes.get_mut(mesh) {
                    in_view.set_visible();
                }
            }
        }
    }
}

fn weights<'a>(
    shared: Option<Mut<'a, MorphWeights>>,
    own: Option<Mut<'a, MeshMorphWeights>>,
) -> &'a mut [f32] {
    match (shared, own.map(Mut::into_inner)) {
        (_, Some(MeshMorphWeights::Value { weights })) => weights,
        (Some(shared), _) => shared.into_inner().weights_mut(),
        _ => &mut [],
    }
}

type Weights<'a> = (Option<&'a mut MorphWeights>, Option<&'a mut MeshMorphWeights>);

fn give_back(mut borrowed: ResMut<Borrowed>, mut holders: Query<Weights, Allow<Disabled>>) {
    for changes in borrowed.weights.chunk_by(|a, b| a.holder == b.holder).rev() {
        let Ok((shared, own)) = holders.get_mut(changes[0].holder) else { continue };
        let weights = weights(shared, own);
        for &Change { place, own, shown, .. } in changes.iter().rev() {
            // What the game has written since then stays.
            weights
                .get_mut(place)
                .into_iter()
                .filter(|now| **now == shown)
                .for_each(|now| *now = own);
        }
    }
    borrowed.weights.clear();
}

pub(super) fn show(world: &mut World, member: &Member, holder: &Holder, entity: Entity) {
    let changes = holder.targets.iter().map(|&it| member.weights[it]).enumerate();
    let mut changes = changes.filter(|(_, it)| *it != default()).peekable();
    if changes.peek().is_none() {
        return;
    }
    let mut borrowed = std::mem::take(&mut *world.resource_mut::<Borrowed>());
    let first = borrowed.weights.len();
    // A track that keys this mesh would take a weight that was written directly for the game's own.
    let is_claimed =
        world.get::<DrivenFields>(entity).is_some() && world.get::<MorphWeights>(entity).is_some();
    if let Ok(mut holder) = world.get_entity_mut(entity)
        && let Ok((shared, own)) = holder.get_components_mut::<Weights>()
    {
        let weights = weights(shared, own);
        for (place, change) in changes {
            let Some(now) = weights.get_mut(place) else { break };
            let under = *now * (1.0 - change.covered);
            let most = if change.covered > 0.0 { f32::MAX } else { under.max(1.0) };
            let (own, shown) = (*now, (under + change.added).min(most));
            *now = if is_claimed { own } else { shown };
            borrowed.weights.push(Change { holder: entity, place, own, shown });
        }
    }
    for Change { place, shown, .. } in
        borrowed.weights.drain(if is_claimed { first.. } else { borrowed.weights.len().. })
    {
        borrowed.path.clear();
        _ = write!(borrowed.path, "MorphWeights.weights[{place}]");
        drive_for_frame(world, member.take, entity, &borrowed.path, shown, 1.0);
    }
    *world.resource_mut::<Borrowed>() = borrowed;
}
