//! The things that a script need not name, as in "sits down" and "exits". They are known by the words in their names.

use super::words::words;
use crate::set::{EntityId, Naming, Set, SetEntity};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sort {
    Seat,
    Bed,
    Table,
    Door,
    Stairs,
}

impl Sort {
    const ALL: [Self; 5] = [Self::Seat, Self::Bed, Self::Table, Self::Door, Self::Stairs];

    pub fn is_called(self, word: &str) -> bool {
        let nouns: &[&str] = match self {
            Self::Seat => &[
                "chair", "stool", "bench", "seat", "throne", "sofa", "couch", "pew", "armchair",
                "settee", "barstool",
            ],
            Self::Bed => &["bed", "cot", "bunk"],
            Self::Table => &["table", "desk", "counter", "bar", "shelf", "altar", "workbench"],
            Self::Door => &["door", "doorway", "gate", "gateway", "entrance", "exit", "archway"],
            Self::Stairs => &["stair", "stairs", "staircase", "stairway", "steps", "ramp"],
        };
        nouns.contains(&word.trim_end_matches(|it: char| it.is_ascii_digit()))
    }

    pub fn has(self, entity: &SetEntity) -> bool {
        words(&entity.name).iter().any(|word| self.is_called(word))
    }
}

/// Whether `entity` is a bare name or an upright shape, which could stand for somebody.
pub(super) fn may_be_person(entity: &SetEntity) -> bool {
    /// Metres.
    const HEIGHTS: std::ops::Range<f32> = 1.0..2.7;
    let size = entity.size();
    let is_figure = HEIGHTS.contains(&size.y) && size.y > 1.4 * size.x.max(size.z);
    (is_figure || entity.bounds.is_none()) && !Sort::ALL.iter().any(|sort| sort.has(entity))
}

/// All of it that a set has.
pub(super) struct Furniture(Vec<(Sort, EntityId)>);

impl Furniture {
    pub fn of(set: &Set) -> Self {
        let mut found = Vec::new();
        let all = set.entities.all.iter().enumerate();
        for (id, entity) in all.filter(|(_, it)| it.naming == Naming::Own && !it.is_somebody()) {
            let own = words(&entity.name);
            for sort in Sort::ALL.into_iter().filter(|sort| own.iter().any(|it| sort.is_called(it)))
            {
                // A chair's leg is no second chair.
                let is_part = entity.parent.is_some_and(|it| sort.has(set.entity(it)));
                found.extend((!is_part).then_some((sort, id)));
            }
        }
        Self(found)
    }

    /// Those of `sort` to which `distance` gives one, the nearest first.
    pub fn nearest(&self, sort: Sort, distance: impl Fn(EntityId) -> Option<f32>) -> Vec<EntityId> {
        let own = self.0.iter().filter(|it| it.0 == sort);
        let mut all: Vec<_> = own.filter_map(|&(_, id)| Some((distance(id)?, id))).collect();
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        all.into_iter().map(|(_, id)| id).collect()
    }
}
