//! Where a sequence has each entity of a set at each moment, worked out without playing it.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use bevy::prelude::*;

use crate::{
    actors::{Attach, Gaze, Stand, Walk},
    base::{
        driven::Value,
        hierarchy::{facing, isometry, local_rotation},
    },
    sequence::{Clip, SequenceAsset},
    set::{EntityId, Filter, Set, SetEntity, ground::GroundRay},
    timeline::kind::{ClipPlan, Motion, MotionInputs, MotionSetting, TrackKind, TrackKinds},
    tracks::SpawnEntity,
};

/// The fields that put an entity somewhere.
const FIELDS: [&str; 5] = [
    "Transform.translation",
    "Transform.rotation",
    "Transform.translation.x",
    "Transform.translation.y",
    "Transform.translation.z",
];

/// Named ancestors whose movement carries an entity along.
const MAX_DEPTH: usize = 64;

enum Change {
    Motion(Motion),
    /// A place in [`FIELDS`], and its value over the clip.
    Field(usize, Arc<dyn Fn(f32) -> Option<Value> + Send + Sync>),
}

struct Leg {
    span: Range<f32>,
    is_undone_at_end: bool,
    change: Change,
}

/// For each of [`FIELDS`] and then for motions, the clips in order of their start.
type Legs = [Vec<Leg>; FIELDS.len() + 1];

/// What the meshes of an entity move with.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Carrier {
    Nothing,
    /// A figure, or a hand that holds it. Its pose is not known, so its meshes do not count.
    Figure,
    Prop(EntityId),
}

/// A line of dialogue by somebody in the set.
pub(crate) struct SpokenLine {
    pub span: Range<f32>,
    pub speaker: EntityId,
    /// The last other speaker, or else the next.
    pub partner: Option<EntityId>,
    /// The figure that the speaker looks at meanwhile.
    pub addressee: Option<EntityId>,
    /// Its track, and its place in that.
    pub clip: (usize, usize),
}

/// A set, with a sequence's walks and keyed moves laid over it. Branches are taken in the order of the timeline.
pub(crate) struct Blocking<'a> {
    pub set: Set<'a>,
    /// Those who speak, walk or look.
    pub figures: Vec<EntityId>,
    /// In order of their start.
    pub lines: Vec<SpokenLine>,
    legs: BTreeMap<EntityId, Legs>,
    /// Whom each looks at and when, in order of start.
    gazes: BTreeMap<EntityId, Vec<(Range<f32>, EntityId)>>,
    pub(super) carriers: Vec<Carrier>,
    /// When anything is on its way somewhere, in order and apart.
    travels: Vec<Range<f32>>,
}

impl<'a> Blocking<'a> {
    pub fn new(set: &Set<'a>, sequence: &SequenceAsset, kinds: &TrackKinds) -> Self {
        let (mut set, mut plans) = (set.clone(), Vec::new());
        kinds.read_clips(&sequence.tracks, |track, index, data| {
            let (owner, clip) = (&sequence.tracks[track], &sequence.tracks[track].clips[index]);
            let Some(name) = owner.entity_name().filter(|_| !owner.mute) else { return };
            if let Some(spawning) = data.plan.spawning.as_ref().filter(|_| !set.has(name)) {
                let spawn = data.value.downcast_ref::<SpawnEntity>();
                let local =
                    spawn.map_or(Transform::from_isometry(spawning.pose), SpawnEntity::place);
                let extra = SetEntity::new(name, None, default(), local);
                set.add_spawned(if spawn.is_some_and(|it| !it.scene.is_empty()) {
                    extra.of_gltf()
                } else {
                    extra
                });
            }
            plans.extend(clip.start.is_finite().then_some((name, (track, index), clip, data.plan)));
        });
        plans.sort_by(|a, b| a.2.start.total_cmp(&b.2.start));
        let plans: Vec<_> = (plans.into_iter())
            .filter_map(|(name, place, clip, plan)| {
                Some((set.entities.find(name)?, place, clip, plan))
            })
            .collect();

        let (mut figures, mut lines) = (Vec::new(), Vec::new());
        let mut carriers = vec![Carrier::Nothing; set.entities.all.len()];
        for &(id, place, clip, ref plan) in &plans {
            let kind = sequence.tracks[place.0].kind.as_str();
            let is_line = kind == crate::dialogue::Line::NAME;
            let is_keyed = plan.drives.iter().any(|drive| FIELDS.contains(&drive.path.as_str()));
            if is_line {
                let span = clip.start..clip.end();
                lines.push(SpokenLine {
                    span,
                    speaker: id,
                    partner: None,
                    addressee: None,
                    clip: place,
                });
            }
            let is_figure = is_line || [Walk::NAME, Gaze::NAME, Stand::NAME].contains(&kind);
            if is_figure || (is_keyed && set.entity(id).is_character) {
                figures.push(id);
                carriers[id] = Carrier::Figure;
            } else if kind == Attach::NAME {
                carriers[id] = Carrier::Figure;
            } else if (is_keyed || plan.motion.is_some()) && carriers[id] == Carrier::Nothing {
                carriers[id] = Carrier::Prop(id);
            }
        }
        pass_down(&set, &mut carriers);
        figures.sort_unstable();
        figures.dedup();
        let gazes =
            plans.iter().filter(|(_, (track, _), ..)| sequence.tracks[*track].kind == Gaze::NAME);
        let mut looks = BTreeMap::<_, Vec<_>>::new();
        for (gazer, _, clip, plan) in gazes {
            let at = plan.entities.first().and_then(|name| set.entities.find(name));
            looks.entry(*gazer).or_default().extend(at.map(|at| (clip.start..clip.end(), at)));
            let first = lines.partition_point(|line| line.span.start < clip.start);
            let during = lines[first..].iter_mut().take_while(|line| line.span.start < clip.end());
            for line in during.filter(|line| line.speaker == *gazer) {
                line.addressee = at.filter(|at| figures.binary_search(at).is_ok());
            }
        }
        pair_speakers(lines.iter_mut());
        pair_speakers(lines.iter_mut().rev());

        let mut blocking =
            Self { set, figures, lines, gazes: looks, legs: default(), carriers, travels: vec![] };
        plans.iter().for_each(|(id, _, clip, plan)| blocking.add_legs(*id, clip, plan));
        blocking
    }

    /// The set at rest, in which `figures` are people and not scenery. They must be in order.
    pub fn of_cast(set: &Set<'a>, figures: Vec<EntityId>) -> Self {
        let mut carriers = vec![Carrier::Nothing; set.entities.all.len()];
        figures.iter().for_each(|&id| carriers[id] = Carrier::Figure);
        pass_down(set, &mut carriers);
        Self {
            set: set.clone(),
            figures,
            lines: vec![],
            gazes: default(),
            legs: default(),
            carriers,
            travels: vec![],
        }
    }

    fn add_legs(&mut self, id: EntityId, clip: &Clip, plan: &ClipPlan) {
        let (span, is_undone_at_end) = (clip.start..clip.end(), clip.fade_out > 0.0);
        let keyed = plan.drives.iter().filter_map(|drive| {
            let field = FIELDS.iter().position(|path| *path == drive.path)?;
            Some((field, Change::Field(field, drive.value_at.clone())))
        });
        let motion = self.motion(id, clip, plan).map(|it| (FIELDS.len(), Change::Motion(it)));
        for (list, change) in keyed.chain(motion) {
            let travels =
                !matches!(&change, Change::Motion(at) if at(clip.duration).travelled == 0.0);
            match self.travels.last_mut().filter(|last| last.end > span.start) {
                _ if !travels => {}
                Some(last) => last.end = last.end.max(span.end),
                None => self.travels.push(span.clone()),
            }
            let leg = Leg { span: span.clone(), is_undone_at_end, change };
            self.legs.entry(id).or_default()[list].push(leg);
        }
    }

    fn motion(&self, id: EntityId, clip: &Clip, plan: &ClipPlan) -> Option<Motion> {
        let prepare = &plan.motion.as_ref().filter(|motion| !motion.is_for_end)?.prepare;
        let entity = self.set.entity(id);
        let alone = MotionInputs::of(
            self.transform(id, clip.start),
            entity.stance,
            entity.character.as_deref(),
        );
        let named = |name: &String| {
            let other = self.set.entities.find(name)?;
            Some((self.transform(other, clip.end()), Some(self.set.entity(other).pose())))
        };
        let inputs = MotionInputs {
            origin_height: entity.figure.origin_height,
            entities: plan.entities.iter().map(named).collect(),
            airborne_above: alone.airborne_above.filter(|_| self.set.knows_owners()),
            ..alone
        };
        let ground = &mut |GroundRay { ray, reach, .. }| {
            Some(self.cast_at_scenery(ray.origin, ray.get_point(reach), Some(id))? * reach)
        };
        let (names, duration) = (&plan.entities[..], clip.end() - clip.start);
        prepare(&mut MotionSetting { ground, inputs: &inputs, names, target: None, duration })
    }

    pub(super) fn is_scenery(&self, owner: Option<EntityId>) -> bool {
        owner.is_none_or(|owner| self.carriers[owner] == Carrier::Nothing)
    }

    /// The share of the way to the first thing that never moves.
    pub fn cast_at_scenery(&self, from: Vec3, to: Vec3, ignored: Option<EntityId>) -> Option<f32> {
        let filter = Filter { ignored, counts: &|owner| self.is_scenery(owner), ..Filter::NONE };
        self.set.cast(from, to, filter).map(|hit| hit.share)
    }

    /// Whether [`Self::cast_at_scenery`] would find anything.
    pub(super) fn is_scenery_between(
        &self,
        from: Vec3,
        to: Vec3,
        ignored: Option<EntityId>,
    ) -> bool {
        let counts = &|owner| self.is_scenery(owner);
        self.set
            .cast(from, to, Filter { ignored, counts, takes_any: true, ..Filter::NONE })
            .is_some()
    }

    pub fn pose(&self, id: EntityId, t: f32) -> Isometry3d {
        isometry(self.transform(id, t))
    }

    pub(super) fn transform(&self, id: EntityId, t: f32) -> GlobalTransform {
        self.transform_within(id, t, MAX_DEPTH)
    }

    fn transform_within(&self, id: EntityId, t: f32, depth: usize) -> GlobalTransform {
        let entity = self.set.entity(id);
        let space = match entity.parent.filter(|&it| depth > 0 && !self.is_scenery(Some(it))) {
            Some(parent) => {
                let from_rest = self.set.entity(parent).transform().affine().inverse();
                self.transform_within(parent, t, depth - 1)
                    * GlobalTransform::from(from_rest)
                    * entity.space
            }
            None => entity.space,
        };
        let Some(lists) = self.legs.get(&id) else { return space * entity.local };
        let mut latest = lists.each_ref().map(|legs| {
            let begun = legs[..legs.partition_point(|leg| leg.span.start <= t)].iter();
            begun.rev().take(MAX_DEPTH).find(|leg| !(leg.is_undone_at_end && leg.span.end <= t))
        });
        latest.sort_by_key(|leg| leg.map(|leg| bevy::math::FloatOrd(leg.span.start)));
        let mut local = entity.local;
        for Leg { span, change, .. } in latest.into_iter().flatten() {
            let secs = t.min(span.end) - span.start;
            match change {
                Change::Motion(motion) => {
                    let pose = motion(secs).pose;
                    local.translation =
                        space.affine().inverse().transform_point3(pose.translation.into());
                    if entity.character.as_ref().is_none_or(|it| !it.is_flat) {
                        local.rotation = local_rotation(
                            space,
                            pose.rotation,
                            facing(local.scale, entity.stance),
                        );
                    }
                }
                Change::Field(field, value_at) => {
                    match (*field, value_at(secs).map(Value::plain)) {
                        (0, Some(Value::Vec3(point))) => local.translation = point,
                        (1, Some(Value::Rotation(rotation))) => local.rotation = rotation,
                        (2.., Some(Value::Number(metres))) => local.translation[field - 2] = metres,
                        _ => {}
                    }
                }
            }
        }
        Some(space * local).filter(|it| it.affine().is_finite()).unwrap_or(entity.transform())
    }

    /// The level way from `place` to whom `id` is looking at.
    pub(super) fn gaze(&self, id: EntityId, t: f32, place: Vec3) -> Option<Vec3> {
        let own = self.gazes.get(&id)?;
        let (span, at) = own[..own.partition_point(|(span, _)| span.start <= t)].last()?;
        (t < span.end)
            .then(|| self.transform(*at, t).translation() - place)?
            .with_y(0.0)
            .try_normalize()
    }

    /// If `id` is taking steps with something in its hand: how far, in its heights, those may swing that about.
    ///
    /// A still stretch is judged by its middle, which may fall just after a turn. Then it is `afterward`.
    pub(super) fn swing(&self, id: EntityId, t: f32, afterward: f32) -> Option<f32> {
        self.physique(id).filter(|it| !it.held.is_empty())?;
        let motions = &self.legs.get(&id)?[FIELDS.len()];
        let leg = motions[..motions.partition_point(|leg| leg.span.start <= t)].last()?;
        let Change::Motion(motion) = &leg.change else { return None };
        let end = motion(leg.span.end - leg.span.start);
        let swing = if t < leg.span.end { 0.4 } else { afterward };
        (t < leg.span.end + 0.5 && (end.travelled > 0.0 || end.stride.whole_turn > 0.0))
            .then_some(swing)
    }

    pub(super) fn props(&self) -> impl Iterator<Item = EntityId> {
        self.legs.keys().copied().filter(|&id| self.carriers[id] == Carrier::Prop(id))
    }

    /// If all stand still throughout `span`, a number that is the same for as long as they do.
    pub fn stillness(&self, span: &Range<f32>) -> Option<usize> {
        let over = self.travels.partition_point(|travel| travel.end <= span.start + 1e-3);
        self.travels.get(over).is_none_or(|next| next.start >= span.end - 1e-3).then_some(over)
    }

    /// The place in `lines` of the one that is heard at `t`, or else of the next, or else of the last.
    pub fn line_near(&self, t: f32) -> Option<usize> {
        let begun = self.lines.partition_point(|line| line.span.start <= t);
        let heard = begun.checked_sub(1).filter(|&last| self.lines[last].span.end > t);
        heard.or(self.lines.len().checked_sub(1).map(|last| begun.min(last)))
    }
}

/// Has each entity move with its parent, unless it moves by itself.
fn pass_down(set: &Set, carriers: &mut [Carrier]) {
    for (id, entity) in set.entities.all.iter().enumerate() {
        let above = entity.parent.map_or(Carrier::Nothing, |parent| carriers[parent]);
        if above == Carrier::Figure || carriers[id] == Carrier::Nothing {
            carriers[id] = above;
        }
    }
}

/// Gives each line that has no partner yet the last other speaker before it in `lines`.
fn pair_speakers<'a>(lines: impl Iterator<Item = &'a mut SpokenLine>) {
    let (mut last, mut before) = (None, None);
    for line in lines {
        if last != Some(line.speaker) {
            (before, last) = (last, Some(line.speaker));
        }
        line.partner = line.partner.or(before);
    }
}
