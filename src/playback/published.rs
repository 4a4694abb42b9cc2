//! The captions and cues of all takes.

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use super::{DuringCutscene, Moment, Survey, TakeTimeline, names::Bindings};
use crate::{
    base::{driven::Precedence, language::Language},
    camera::{CaptionTranslator, ViewerSettings},
    sequence::eval::{ActiveActorCue, ActiveText},
    timeline::{Part, Timeline},
};

/// The text blocks and the captions of lines under the playheads in this frame.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// // Draws the captions in a game's own UI, without `TitlesPlugin`.
/// fn show_captions(texts: Res<ActiveTexts>, mut label: Single<&mut Text>) {
///     label.0 = texts.blocks.iter().map(|text| text.block.text.as_str()).collect::<Vec<_>>().join("\n");
/// }
/// ```
#[derive(Resource, Reflect, Clone, Debug, Default)]
#[reflect(Resource, Default)]
pub struct ActiveTexts {
    /// Take by take, the cutscene's last, and each take's in document order.
    pub blocks: Vec<ActiveText>,
}

/// The actor cues under the playheads in this frame.
///
/// Where two takes cue one actor, the loser's cues have only the weight that the winner's leave.
#[derive(Resource, Reflect, Clone, Debug, Default)]
#[reflect(Resource, Default)]
pub struct ActiveActorCues {
    /// Take by take, the cutscene's last, and each take's in document order.
    pub cues: Vec<ActiveActorCue>,
}

/// Takes the texts and cues of a take that has ended off the lists.
pub(super) fn withdraw(world: &mut World, take: Entity) {
    world.resource_mut::<ActiveTexts>().blocks.retain(|text| text.take != Some(take));
    world.resource_mut::<ActiveActorCues>().cues.retain(|cue| cue.take != Some(take));
}

/// Fills a list slot by slot. A steady frame gives each slot what it had, and so allocates nothing.
struct Refill<'a, T> {
    slots: &'a mut Vec<T>,
    filled: usize,
}

impl<'a, T: Default> Refill<'a, T> {
    /// What the game has put in the list itself stays, at the front, except during a cutscene.
    fn new(slots: &'a mut Vec<T>, survey: &Survey, is_games: impl Fn(&T) -> bool) -> Self {
        let filled = slots.iter().filter(|slot| !survey.has_cutscene && is_games(slot)).count();
        if !slots[..filled].iter().all(&is_games) {
            slots.sort_by_key(|slot| !is_games(slot));
        }
        Self { slots, filled }
    }

    fn next(&mut self) -> &mut T {
        self.filled += 1;
        self.slots.resize_with(self.filled.max(self.slots.len()), default);
        &mut self.slots[self.filled - 1]
    }

    fn finish(self) {
        self.slots.truncate(self.filled);
    }
}

/// Fills `found` with each part at `t` and what `list` finds in it, in document order.
fn list_by_part<'a, Id: Ord, I: Iterator<Item = Id>>(
    found: &mut Vec<(usize, Id)>,
    timeline: &'a Timeline,
    t: f32,
    list: impl Fn(&'a Part, f32) -> I,
) {
    found.clear();
    for index in timeline.acted.at(t) {
        let part = &timeline.parts[index];
        found.extend(list(part, part.file_time(t)).map(|id| (index, id)));
    }
    found.sort_unstable();
}

pub(super) fn publish_texts(
    survey: Res<Survey>,
    takes: Query<(&TakeTimeline, &Moment, &Precedence, Option<&DuringCutscene>)>,
    (settings, mut translator): (Option<Res<ViewerSettings>>, Option<ResMut<CaptionTranslator>>),
    (language, mut texts): (Option<Res<Language>>, ResMut<ActiveTexts>),
    mut found: Local<Vec<(usize, usize)>>,
) {
    let is_games = |text: &ActiveText| text.take.is_none();
    if !(survey.has_texts_or_cues || survey.has_cutscene) && texts.blocks.iter().all(is_games) {
        return;
    }
    let settings = ViewerSettings::usable(settings.as_deref());
    let mut slots = Refill::new(&mut texts.blocks, &survey, is_games);
    for &take in &survey.takes {
        let Ok((timeline, moment, precedence, yields)) = takes.get(take) else { continue };
        if survey.has_cutscene
            && !precedence.has_frame
            && yields.is_some_and(|it| !it.shows_captions)
        {
            continue;
        }
        let t = moment.probe(timeline);
        list_by_part(&mut found, timeline, t, |part, t| part.sequence().texts_at(t));
        for &(part, index) in &*found {
            let (part, slot) = (&timeline.parts[part], slots.next());
            part.sequence().fill_text(slot, index, part.file_time(t));
            (slot.alpha, slot.take) = (slot.alpha * part.weight(t), Some(take));
            let text = &mut slot.block.text;
            if let Some(wording) =
                language.as_ref().and_then(|it| part.file.translation(text, &it.0))
            {
                wording.clone_into(text);
            }
            translator.iter_mut().for_each(|it| it.bypass_change_detection().apply(text));
            settings.restyle(&mut slot.block);
        }
    }
    slots.finish();
}

pub(super) fn publish_cues(
    survey: Res<Survey>,
    takes: Query<(&TakeTimeline, &Moment, &Bindings)>,
    entities: &bevy::ecs::entity::Entities,
    mut cues: ResMut<ActiveActorCues>,
    mut found: Local<Vec<(usize, (usize, usize))>>,
) {
    let is_games = |cue: &ActiveActorCue| cue.take.is_none();
    if !(survey.has_texts_or_cues || survey.has_cutscene) && cues.cues.iter().all(is_games) {
        return;
    }
    let mut slots = Refill::new(&mut cues.cues, &survey, is_games);
    for &take in &survey.takes {
        let Ok((timeline, moment, bindings)) = takes.get(take) else { continue };
        let t = moment.probe(timeline);
        list_by_part(&mut found, timeline, t, |part, t| part.sequence().cues_at(t));
        for &(part, cue) in &*found {
            let (part, slot) = (&timeline.parts[part], slots.next());
            part.sequence().fill_cue(slot, cue, part.file_time(t));
            let role = slot.target.entity_name().and_then(|name| part.roles.get(name));
            let actor = role.and_then(|&role| bindings.entities[role]);
            slot.entity = actor.filter(|&actor| entities.contains_spawned(actor));
            (slot.weight, slot.take) = (slot.weight * part.weight(t), Some(take));
            slot.jumped = moment.jumped;
            if let Some(speeds) = &timeline.clips.world_speeds {
                let passed =
                    speeds.world_time(t) - speeds.world_time(part.take_time(slot.cue.start));
                slot.local_time = (passed * part.rate as f32).max(0.0);
            }
        }
    }
    slots.finish();
}

/// The weight that is left for an actor in one take, and what that take's cues have used of it.
pub(super) struct Share {
    take: Option<Entity>,
    left: f32,
    used: f32,
}

pub(super) fn yield_to_winners(
    (survey, mut cues): (Res<Survey>, ResMut<ActiveActorCues>),
    mut shares: Local<EntityHashMap<Share>>,
) {
    if survey.takes.len() < 2 || cues.cues.iter().all(|cue| cue.take.is_none()) {
        return;
    }
    shares.clear();
    for cue in cues.cues.iter_mut().rev() {
        let Some(actor) = cue.entity else { continue };
        let share = shares.entry(actor).or_insert(Share { take: cue.take, left: 1.0, used: 0.0 });
        if share.take != cue.take {
            *share = Share { take: cue.take, left: (share.left - share.used).max(0.0), used: 0.0 };
        }
        cue.weight *= share.left;
        share.used += cue.weight;
    }
}
