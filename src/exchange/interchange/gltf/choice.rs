//! Which of a glTF file's cameras is taken, and which of its animations.

use std::collections::{HashMap, HashSet};

use super::{document::Target, file::File, invalid};
use crate::exchange::interchange::InterchangeError;

/// Nodes from the camera up to the top.
const MAX_DEPTH: usize = 64;
/// Names in a message.
const LISTED: usize = 20;

pub(super) struct Camera {
    /// Its node, and then that node's parents.
    pub lineage: Vec<usize>,
    pub lens: usize,
    pub name: Option<String>,
}

impl Camera {
    /// `wanted` is the name of a lens, of its node, or of an object that this hangs from. With none it is the first that moves.
    pub fn find(file: &File, wanted: Option<&str>) -> Result<Self, InterchangeError> {
        let root = &file.root;
        let mut parents = vec![None; root.nodes.len()];
        for (parent, node) in root.nodes.iter().enumerate() {
            for child in node.children.iter().flatten() {
                _ = parents.get_mut(child.value()).map(|slot| *slot = Some(parent));
            }
        }
        let channels = file.animations.iter().flat_map(|animation| &animation.channels);
        let animated: HashSet<_> = channels.filter_map(|(target, _)| target.node()).collect();
        let cameras = root.nodes.iter().enumerate().filter_map(|(index, node)| {
            let (lens, name) = (node.camera?.value(), root.get(node.camera?)?.name.clone());
            let lineage =
                std::iter::successors(Some(index), |&node| parents[node]).take(MAX_DEPTH + 1);
            Some(Self { lineage: lineage.collect(), lens, name: name.or(node.name.clone()) })
        });
        let names = |camera: &Self| {
            let of_nodes = camera.lineage.iter().map(|&node| root.nodes[node].name.as_deref());
            let mut all: Vec<_> = of_nodes.collect();
            all.insert(1, root.cameras[camera.lens].name.as_deref());
            all
        };
        let rank = |camera: Self| {
            let nearness =
                wanted.map_or(Some(0), |_| names(&camera).iter().position(|it| *it == wanted))?;
            Some(((nearness, !camera.lineage.iter().any(|node| animated.contains(node))), camera))
        };
        match (cameras.clone().filter_map(rank).min_by_key(|(rank, _)| *rank), wanted) {
            (Some((_, camera)), _) if camera.lineage.len() > MAX_DEPTH => {
                Err(InterchangeError::TooLarge(format!(
                    "{MAX_DEPTH} nodes above a camera, or its parents form a cycle"
                )))
            }
            (Some((_, camera)), _) => Ok(camera),
            (None, Some(wanted)) => {
                let mut known: Vec<_> = cameras
                    .take(LISTED)
                    .flat_map(|it| names(&it).into_iter().take(2).flatten())
                    .collect();
                known.dedup();
                Err(invalid(format!("it has no camera called {wanted:?}; it has {known:?}")))
            }
            (None, None) => {
                Err(invalid("it has no camera; in Blender's exporter, tick Include > Cameras"))
            }
        }
    }
}

/// The animations that a camera is taken with.
pub(super) struct Animations {
    /// For each thing that changes, its animation and its sampler.
    pub sources: HashMap<Target, (usize, usize)>,
    /// Which were taken and left, if the file offered a choice.
    pub notice: Option<String>,
}

impl Animations {
    /// The `wanted` one, or the first. Blender writes one for each object, so those of other parents and of the lens go with it.
    pub fn choose(
        file: &File,
        camera: &Camera,
        wanted: Option<&str>,
    ) -> Result<Self, InterchangeError> {
        let channels = |animation: usize| {
            file.animations[animation].channels.iter().filter(|(target, _)| match *target {
                Target::Node(node, _) => camera.lineage.contains(&node),
                target => target == Target::Zoom(camera.lens),
            })
        };
        let label = |animation: &usize| {
            file.animations[*animation].name.clone().unwrap_or(animation.to_string())
        };
        let mut offered: Vec<_> =
            (0..file.animations.len()).filter(|&it| channels(it).next().is_some()).collect();
        let list =
            |all: &[usize]| format!("{:?}", all.iter().take(LISTED).map(label).collect::<Vec<_>>());
        if let Some(wanted) = wanted {
            let place = offered.iter().position(|it| label(it) == wanted);
            let place = place.or_else(|| offered.iter().position(|it| it.to_string() == wanted));
            let place = place.ok_or_else(|| {
                invalid(format!(
                    "the camera has no animation called {wanted:?}; it has {}",
                    list(&offered)
                ))
            })?;
            offered[..=place].rotate_right(1);
        }
        let (mut sources, mut owned, mut taken, mut left) =
            (HashMap::new(), HashSet::new(), Vec::new(), Vec::new());
        for animation in offered {
            if channels(animation).any(|(target, _)| owned.contains(&target.node())) {
                left.push(animation);
                continue;
            }
            taken.push(animation);
            for (target, sampler) in channels(animation) {
                owned.insert(target.node());
                sources.entry(*target).or_insert((animation, *sampler));
            }
        }
        let notice = match left.len() {
            // Blender gives a camera's movement and its zoom the same name.
            0 if taken.iter().all(|it| label(it) == label(&taken[0])) => None,
            0 => Some(format!(
                "the animations {} move different parts of the camera, and are taken together",
                list(&taken)
            )),
            _ => Some(format!(
                "of the camera's animations, {} is taken and {} is left out; name one to take that",
                list(&taken),
                list(&left)
            )),
        };
        Ok(Self { sources, notice })
    }
}
