//! The level's named entities, each under its nearest named ancestor.

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use crate::{base::hierarchy::lineage, editor::panels::shared::catalog};

/// An entity, its name, and its nearest named ancestor.
type Named = (Entity, String, Option<Entity>);

pub(super) struct Entry {
    pub entity: Entity,
    pub name: String,
    pub depth: usize,
    pub has_children: bool,
    parent: Option<Entity>,
    lowercase: String,
}

#[derive(Default)]
pub(super) struct LevelTree {
    named: Vec<Named>,
    /// Each followed by all that is under it, in order of name.
    entries: Vec<Entry>,
}

impl LevelTree {
    pub fn named_entities(world: &mut World) -> Vec<Named> {
        let mut named = catalog::named::<With<Transform>>(world);
        named.sort_unstable_by_key(|(entity, _)| *entity);
        let is_listed =
            |entity: &Entity| named.binary_search_by_key(entity, |(other, _)| *other).is_ok();
        let parent = |entity| lineage(world, entity).skip(1).find(is_listed);
        named.iter().map(|(entity, name)| (*entity, name.clone(), parent(*entity))).collect()
    }

    /// Says whether anything has changed.
    pub fn update(&mut self, named: Vec<Named>) -> bool {
        if self.named == named {
            return false;
        }
        let mut children: HashMap<Option<Entity>, Vec<Entry>> = HashMap::new();
        for &(entity, ref name, parent) in &named {
            let entry = Entry {
                entity,
                name: name.clone(),
                depth: 0,
                has_children: false,
                parent,
                lowercase: name.to_lowercase(),
            };
            children.entry(parent).or_default().push(entry);
        }
        children
            .values_mut()
            .for_each(|siblings| siblings.sort_by(|a, b| b.lowercase.cmp(&a.lowercase)));
        let mut waiting = children.remove(&None).unwrap_or_default();
        (self.named, self.entries) = (named, Vec::new());
        while let Some(entry) = waiting.pop() {
            let (own, depth) =
                (children.remove(&Some(entry.entity)).unwrap_or_default(), entry.depth + 1);
            self.entries.push(Entry { has_children: !own.is_empty(), ..entry });
            waiting.extend(own.into_iter().map(|child| Entry { depth, ..child }));
        }
        true
    }

    pub fn ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        // An entry comes after its parent.
        let mut wanted = Some(entity);
        self.entries.iter().rev().filter_map(move |entry| {
            (wanted == Some(entry.entity)).then(|| {
                wanted = entry.parent;
                entry.parent
            })?
        })
    }

    /// Those whose name holds `query`, or with none those that no folded entry hides.
    pub fn shown<'a>(
        &'a self,
        unfolded: &'a HashSet<Entity>,
        query: &'a str,
    ) -> impl Iterator<Item = &'a Entry> {
        let mut deepest = 0;
        self.entries.iter().filter(move |entry| {
            if !query.is_empty() {
                return entry.lowercase.contains(query);
            }
            let is_shown = entry.depth <= deepest;
            if is_shown {
                deepest = entry.depth + usize::from(unfolded.contains(&entry.entity));
            }
            is_shown
        })
    }
}
