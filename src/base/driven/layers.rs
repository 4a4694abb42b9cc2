//! The claims on one entity's fields, laid over the game's own values in order.

use std::{cmp::Ordering, sync::Arc};

use bevy::prelude::*;

use super::{AfterTake, Field, OwnValue, Value, field::Fields};

/// Which of two takes wins a field or a performer: the greater.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Precedence {
    pub has_screen: bool,
    pub rank: i32,
    /// Counts up with each play that is asked for.
    pub serial: u64,
}

/// A take, and a number of its own choosing.
pub(crate) type ClaimId = (Entity, u32);

/// What a take wants a field to be.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    pub id: ClaimId,
    pub precedence: Precedence,
    /// Seconds. Of one take's claims on a field, the later wins.
    pub since: f32,
    pub value: Value,
    /// From 0 to 1. The rest is what lies underneath.
    pub weight: f32,
    pub after: AfterTake,
}

/// A take that is letting go.
#[derive(Clone, Copy)]
pub(super) struct Release {
    pub take: Entity,
    pub keeps: bool,
}

struct Layer {
    field: Arc<Field>,
    /// `None` once it is withdrawn, until the field has been put back.
    claim: Option<Claim>,
    /// Whether the claim has changed since it was written.
    is_fresh: bool,
    /// What the field would hold with no claim on it, and what we left in it.
    seen: Option<Seen>,
}

#[derive(Clone, Copy)]
struct Seen {
    own: OwnValue,
    written: OwnValue,
}

impl Layer {
    fn order(&self) -> Option<(Precedence, usize, f32)> {
        self.claim.map(|claim| (claim.precedence, self.field.depth(), claim.since))
    }

    fn is_of(&self, take: Entity) -> bool {
        self.claim.is_some_and(|claim| claim.id.0 == take)
    }
}

/// Fields may overlap, as a translation and its height do. So all are put back before any is read or written.
#[derive(Default)]
pub(super) struct Layers(Vec<Layer>);

impl Layers {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    fn find(&mut self, id: ClaimId) -> Option<&mut Layer> {
        self.0.iter_mut().find(|layer| layer.claim.as_ref().is_some_and(|claim| claim.id == id))
    }

    pub fn add(&mut self, field: &Arc<Field>, claim: Claim) {
        if !self.update(claim) {
            self.0.reserve_exact(1);
            self.0.push(Layer {
                field: field.clone(),
                claim: Some(claim),
                is_fresh: true,
                seen: None,
            });
        }
    }

    #[inline]
    pub fn update(&mut self, claim: Claim) -> bool {
        self.find(claim.id)
            .map(|layer| (layer.claim, layer.is_fresh) = (Some(claim), true))
            .is_some()
    }

    pub fn withdraw(&mut self, id: ClaimId) {
        if let Some(layer) = self.find(id) {
            (layer.claim, layer.is_fresh) = (None, true);
        }
    }

    /// The fields that `take` has claimed, each with the game's own value.
    pub fn own_values(&self, take: Entity) -> impl Iterator<Item = (&Field, OwnValue)> {
        let own = self.0.iter().filter(move |layer| layer.is_of(take));
        own.filter_map(|layer| Some((&*layer.field, layer.seen?.own)))
    }

    /// Lays all the claims over `fields`, written or not.
    pub fn show(&self, fields: &mut impl Fields) {
        Self::lay(self.0.iter().collect(), fields);
    }

    /// Lays over `fields` the claims that `take` keeps, and says whether any of them moves the entity.
    pub fn show_kept(&self, fields: &mut impl Fields, take: Entity) -> bool {
        let kept: Vec<_> = self.0.iter().filter(|it| it.is_of(take) && is_kept(it)).collect();
        let moves = kept.iter().any(|it| it.field.moves_entity());
        Self::lay(kept, fields);
        moves
    }

    fn lay(mut layers: Vec<&Layer>, fields: &mut impl Fields) {
        layers.sort_by(|a, b| a.order().partial_cmp(&b.order()).unwrap_or(Ordering::Equal));
        for (layer, claim) in layers.into_iter().filter_map(|it| Some((it, it.claim?))) {
            fields.mix(&layer.field, claim.value, claim.weight);
        }
    }

    /// The takes whose claims move or turn the entity.
    pub fn movers(&self) -> impl Iterator<Item = Entity> {
        let moving = self.0.iter().filter(|layer| layer.field.moves_entity());
        moving.filter_map(|layer| Some(layer.claim?.id.0))
    }

    /// Puts the game's own values in the fields that `take`, or with `None` any take, has claimed.
    pub fn undo(&self, fields: &mut impl Fields, take: Option<Entity>) {
        for layer in self.0.iter().filter(|layer| take.is_none_or(|take| layer.is_of(take))) {
            layer.seen.into_iter().for_each(|seen| fields.set(&layer.field, seen.own));
        }
    }

    /// Whether the fields hold just what the claims ask.
    pub fn is_written(&self, fields: &mut impl Fields) -> bool {
        self.0.iter().all(|layer| {
            !layer.is_fresh && fields.get(&layer.field) == layer.seen.map(|seen| seen.written)
        })
    }

    /// Takes in what the game has written, lets `release` go, and lays the other claims over the game's values.
    #[inline(always)]
    pub fn write(&mut self, fields: &mut impl Fields, release: Option<Release>) {
        // The usual frame: one claim, on a field that the game has left alone.
        if let ([Layer { field, claim: Some(claim), is_fresh, seen: Some(seen) }], None) =
            (&mut self.0[..], release)
            && claim.weight > 0.0
            && fields.get(field) == Some(seen.written)
        {
            if claim.weight < 1.0 {
                fields.set(field, seen.own);
            }
            fields.mix(field, claim.value, claim.weight);
            (seen.written, *is_fresh) = (fields.get(field).unwrap_or(seen.written), false);
        } else {
            self.write_all(fields, release);
        }
    }

    #[inline(never)]
    fn write_all(&mut self, fields: &mut impl Fields, release: Option<Release>) {
        if self.0.len() > 1 && !self.0.is_sorted_by_key(Layer::order) {
            self.0.sort_by(|a, b| a.order().partial_cmp(&b.order()).unwrap_or(Ordering::Equal));
        }
        let last_words = release.map(|release| self.overwritten(fields, release));
        let mut has_news = false;
        for layer in &mut self.0 {
            match (&mut layer.seen, fields.get(&layer.field)) {
                (Some(seen), Some(now)) if now == seen.written => {}
                (Some(seen), Some(now)) => seen.own = seen.own.with_choices(seen.written, now),
                (seen, _) => (*seen, has_news) = (None, true),
            }
            has_news |= layer.claim.is_none();
        }
        for layer in &self.0 {
            if let Some(seen) = layer.seen {
                fields.set(&layer.field, seen.own);
            }
        }
        if let Some((release, last_words)) = release.zip(last_words) {
            self.let_go(fields, release, last_words);
        }
        if has_news || release.is_some() {
            self.note_own_values(fields);
        }
        for layer in &self.0 {
            if let Some(claim) = layer.claim.as_ref().filter(|claim| claim.weight > 0.0) {
                fields.mix(&layer.field, claim.value, claim.weight);
            }
        }
        for layer in &mut self.0 {
            layer.is_fresh = false;
            if let (Some(seen), Some(written)) = (&mut layer.seen, fields.get(&layer.field)) {
                seen.written = written;
            }
        }
    }

    /// The fields that the game has written since the take's last word on them: as they were left, and as they are.
    #[cold]
    fn overwritten(&self, fields: &mut impl Fields, release: Release) -> Vec<Overwritten> {
        let settled = self.0.iter().filter(|layer| layer.is_of(release.take) && !layer.is_fresh);
        let kept = settled.filter(|layer| release.keeps && is_kept(layer));
        kept.filter_map(|layer| {
            Some((layer.field.clone(), layer.seen?.written, fields.get(&layer.field)?))
        })
        .collect()
    }

    /// Makes the values that the take keeps the game's own, except where the game has written since.
    #[cold]
    fn let_go(
        &mut self,
        fields: &mut impl Fields,
        release: Release,
        overwritten: Vec<Overwritten>,
    ) {
        for layer in self.0.iter_mut().filter(|layer| layer.is_of(release.take)) {
            let keeps = release.keeps && is_kept(layer);
            if let Some(claim) = layer.claim.take().filter(|_| keeps) {
                fields.mix(&layer.field, claim.value, claim.weight);
            }
        }
        for (field, written, now) in overwritten {
            if let Some(kept) = fields.get(&field) {
                fields.set(&field, kept.with_changes(written, now));
            }
        }
    }

    /// Drops the withdrawn claims. The fields must hold the game's own values.
    #[cold]
    fn note_own_values(&mut self, fields: &mut impl Fields) {
        self.0.retain(|layer| layer.claim.is_some());
        for layer in &mut self.0 {
            layer.seen = fields.get(&layer.field).map(|own| Seen { own, written: own });
        }
    }
}

type Overwritten = (Arc<Field>, OwnValue, OwnValue);

fn is_kept(layer: &Layer) -> bool {
    layer.claim.is_some_and(|claim| claim.after == AfterTake::Keep)
}
