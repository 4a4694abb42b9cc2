//! The names that a timeline needs entities for, each with a number.

use bevy::platform::collections::HashMap;

use super::{Part, cuts::CutList};

/// A role's place in [`Roles::all`].
pub(crate) type RoleId = usize;

#[derive(Clone)]
pub(crate) struct Role {
    pub name: String,
    /// Each part that spawns an extra has its own. If several do, this is 1 more than that part's place. Otherwise it is 0.
    pub copy: usize,
    /// Seconds at which a clip first needs it. Infinite if none does.
    pub first_acts: f32,
    /// The same for a shot, whose camera's name does not count.
    pub first_filmed: f32,
    /// The role that the take spawns, if this is that one or a part of it.
    pub spawned_as: Option<RoleId>,
}

#[derive(Clone, Default)]
pub(crate) struct Roles {
    pub all: Vec<Role>,
    /// By name, each copy.
    ids: HashMap<String, Vec<RoleId>>,
    /// The names that are spawned, each with the places of the parts that do it, in order.
    spawners: HashMap<String, Vec<usize>>,
}

impl Roles {
    pub(super) fn new(parts: &[Part]) -> Self {
        let mut spawners = HashMap::<_, Vec<_>>::new();
        for (index, part) in parts.iter().enumerate() {
            let spawning = part.file.clips.iter().filter(|clip| {
                clip.data.plan.spawning.is_some() && part.reaches(part.timing(clip).start)
            });
            for name in spawning.filter_map(|clip| clip.target.as_deref()) {
                spawners.entry(part.outer_name(parts, name).into_owned()).or_default().push(index);
            }
        }
        Self { spawners, ..Self::default() }
    }

    pub fn id(&self, name: &str) -> Option<RoleId> {
        self.id_of_copy(name, 0)
    }

    pub fn id_of_copy(&self, name: &str, copy: usize) -> Option<RoleId> {
        let copies = self.ids.get(name)?;
        copies.binary_search_by_key(&copy, |&id| self.all[id].copy).ok().map(|at| copies[at])
    }

    /// The role of what the take calls `name`, for the part at `part`.
    fn add(&mut self, parts: &[Part], part: usize, name: &str) -> RoleId {
        let ends = name.match_indices('/').map(|(end, _)| end).chain([name.len()]);
        let spawned = ends.rev().find_map(|end| self.spawners.get_key_value(&name[..end]));
        let head = spawned.map(|(head, _)| head.len());
        let own_copy = spawned.and_then(|(_, spawners)| {
            let mut outward =
                std::iter::successors(Some(part), |&it| Some(parts[it].parent.as_ref()?.0));
            outward.find(|it| spawners.len() > 1 && spawners.binary_search(it).is_ok())
        });
        let copy = own_copy.map_or(0, |part| part + 1);
        if let Some(id) = self.id_of_copy(name, copy) {
            return id;
        }
        let spawned_as = head.map(|end| match end == name.len() {
            true => self.all.len(),
            false => self.add(parts, part, &name[..end]),
        });
        let (id, never) = (self.all.len(), f32::INFINITY);
        self.all.push(Role {
            name: name.into(),
            copy,
            first_acts: never,
            first_filmed: never,
            spawned_as,
        });
        let copies = self.ids.entry_ref(name).or_default();
        copies.insert(copies.partition_point(|&it| self.all[it].copy < copy), id);
        id
    }

    /// As [`Self::add`], for a role that acts from `t` seconds on.
    pub(super) fn add_acting(&mut self, parts: &[Part], part: usize, name: &str, t: f32) -> RoleId {
        let id = self.add(parts, part, name);
        self.all[id].first_acts = self.all[id].first_acts.min(t);
        id
    }

    /// Adds what `parts` name outside their clips, and tells each part its roles.
    pub(super) fn add_filmed(&mut self, parts: &mut [Part], cuts: &CutList) {
        for index in 0..parts.len() {
            let (part, mut roles) = (&parts[index], HashMap::new());
            let filmed =
                part.sequence().shots().flat_map(|it| it.entity_names.iter().chain(&it.camera));
            // An actor with no cue still stands in its idle.
            let actors = part.sequence().actors().iter().filter_map(|it| it.target.entity_name());
            for name in filmed.map(String::as_str).chain(actors) {
                roles
                    .entry_ref(name)
                    .or_insert_with(|| self.add(parts, index, &part.outer_name(parts, name)));
            }
            let origin = part
                .origin_name(parts)
                .map(|name| self.add_acting(parts, index, &name, part.start));
            (parts[index].roles, parts[index].origin) = (roles, origin);
        }
        for cut in cuts.all() {
            let part = &parts[cut.part];
            for name in &part.sequence().shot(cut.shot).entity_names {
                let role = &mut self.all[part.roles[name]];
                role.first_filmed = role.first_filmed.min(cut.start);
            }
        }
    }
}
