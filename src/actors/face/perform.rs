//! One frame of acting. Chests turn before hands reach for things, and faces move once heads have been aimed.

use bevy::prelude::*;

use super::{
    Acting,
    cast::{Cast, Member, Mind, Weight},
    expression::{Expression, posture},
    gestures,
    life::{self, Delivery},
    morph::Morph,
    show,
};
use crate::{
    actors::{
        ActiveActorCues, Talker, Talkers,
        body::{smooth, turn_bone},
        gaze::{self, Gaze},
    },
    base::{driven::Precedence, hierarchy::world_transform, warnings::Warnings},
    character::{
        Actor, LastingPose,
        face::{Hinge, Mood, Region, Shape},
    },
    playback::{ActiveClips, Moment, Playhead},
    sequence::file_and_clip,
    speech::Viseme,
};

/// How much more a speaker moves who has no mouth to show it with.
const MOUTHLESS: f32 = 1.7;
/// Degrees that such a speaker's head tips back as the mouth would open, and that a jaw bone drops.
const BOB: f32 = 4.0;
const JAW: f32 = 14.0;
/// Degrees that eyes turn to each side, and up or down.
const EYE_LIMITS: Vec2 = Vec2::new(28.0, 18.0);
/// Degrees that they are turned by a look's morph target at full weight.
const FULL_LOOK: f32 = 30.0;
/// How many times its own height away a listener still nods.
const EARSHOT: f32 = 5.0;

fn radians(degrees: Vec3) -> Vec3 {
    degrees * 1_f32.to_radians()
}

pub(super) fn turn_trunks(world: &mut World, cast: &mut Cast) {
    cast.members.iter_mut().for_each(|member| member.begin_frame(world));
    for cue in &world.resource::<ActiveActorCues>().cues {
        if let Some(Member { mind, .. }) =
            cast.member(cue.entity).filter(|_| is_unconscious(&cue.cue.anim))
        {
            mind.unconscious = mind.unconscious.max(cue.weight * smooth(cue.local_time));
        }
    }
    let talkers = &world.resource::<Talkers>().0;
    for (place, talker) in talkers.iter().enumerate() {
        cast.member(Some(talker.actor)).into_iter().for_each(|it| it.mind.talker = Some(place));
    }
    for gaze in world.get_resource::<ActiveClips<Gaze>>().into_iter().flat_map(|it| it.iter()) {
        let Some(Member { actor, mind, .. }) = cast.member(gaze.entity) else { continue };
        let twist = gaze::chest_share(world, actor, gaze).unwrap_or(0.0);
        mind.chest.y = mind.chest.y.lerp(twist * mind.acting.body, gaze.weight);
        mind.blink = mind.blink.max(life::blink_of_turn(mind.seed, gaze.began.1, gaze.local_time));
    }
    ActiveClips::<Expression>::for_each(world, |world, clip| {
        if let Some(member) = cast.member(clip.entity) {
            member.feel(&clip.data.mood, clip.weight * clip.data.strength);
            warn_of(world, &member.actor, member.actor.character.lack_of_mood(&clip.data.mood));
        }
    });
    for member in &mut cast.members {
        let hands = member.speak_or_listen(world);
        if hands != Vec2::ZERO {
            gestures::raise(world, &member.actor, hands, &mut cast.pose);
        }
        if member.may_turn() {
            member.turn(world, member.actor.character.face.hinges.chest, member.mind.chest);
        }
    }
}

pub(super) fn move_faces(world: &mut World, cast: &mut Cast) {
    let acting = cast.members.iter_mut().filter(|it| it.mind.acting != Acting::OFF);
    acting.for_each(|member| member.move_face(world));
    ActiveClips::<Morph>::for_each(world, |world, clip| {
        let Some(entity) = clip.entity else { return };
        let actor = Actor::of(world, entity);
        warn_of(world, &actor, actor.character.lack_of_morph_target(&clip.data.name));
        let Some(member) = cast.member(clip.entity) else { return };
        let target = member.actor.character.face.target(&clip.data.name);
        if let Some((target, keyed)) = target.zip(clip.data.sample(clip.local_time)) {
            let Weight { added, covered } = &mut member.weights[target];
            (*added, *covered) = (added.lerp(keyed, clip.weight), covered.lerp(1.0, clip.weight));
        }
    });
    cast.members.iter().for_each(|member| show::show(world, member));
}

fn warn_of(world: &mut World, actor: &Actor, lack: Option<String>) {
    if let Some(lack) = lack.filter(|_| !actor.is_loading) {
        let name = world
            .get::<Name>(actor.entities()[0])
            .map_or("an actor".into(), |it| format!("{it:?}"));
        world.resource_mut::<Warnings>().say(format!("{name} {lack}"));
    }
}

/// Whether a clip of that name shows somebody dying, dead or asleep.
fn is_unconscious(anim: &str) -> bool {
    const WORDS: [&str; 8] =
        ["death", "dead", "die", "dies", "dying", "sleep", "sleeping", "asleep"];
    let is_one_word = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic() && b.is_ascii_lowercase()
            || a.is_ascii_uppercase() && b.is_ascii_uppercase()
    };
    let name = file_and_clip(anim).map_or(anim, |(_, clip)| clip);
    name.as_bytes()
        .chunk_by(is_one_word)
        .any(|word| WORDS.iter().any(|it| word.eq_ignore_ascii_case(it.as_bytes())))
}

fn add(weights: &mut [Weight], shape: &Shape, amount: f32) {
    shape.iter().for_each(|&(target, weight)| weights[target].added += weight * amount);
}

impl Member {
    fn begin_frame(&mut self, world: &World) {
        let (acting, take) = (Acting::of(world, self.entity), world.get_entity(self.take).ok());
        let secs = take.and_then(|it| {
            Some(it.get::<Moment>()?.time + it.get::<Moment>()?.held_here(it.get::<Playhead>()))
        });
        let left = world.get::<LastingPose>(self.entity);
        let left = left.filter(|pose| pose.cues.iter().any(|it| is_unconscious(&it.anim)));
        self.mind = Mind {
            acting: if self.is_part { acting.with_eyes(0.0) } else { acting },
            seed: self.own_seed ^ acting.seed,
            secs: secs.unwrap_or(0.0),
            has_screen: take.and_then(|it| it.get::<Precedence>()).is_some_and(|it| it.has_screen),
            unconscious: left.map_or(0.0, LastingPose::weight),
            ..default()
        };
        self.weights.fill(default());
    }

    fn feel(&mut self, mood: &str, amount: f32) {
        let (face, mind) = (&self.actor.character.face, &mut self.mind);
        let amount = amount * mind.acting.moods;
        if let Some(built_in) = Mood::named(mood) {
            let [head, chest] =
                posture(built_in).map(|it| radians(it) * amount * (1.0 - mind.unconscious));
            (mind.head, mind.chest) = (mind.head + head, mind.chest + chest);
            mind.unwilling += if built_in == Mood::Happy { 0.0 } else { amount };
        }
        match (face.mood(mood), face.target(mood)) {
            (Some(shape), _) => add(&mut self.weights, shape, amount),
            (None, Some(target)) => self.weights[target].added += amount,
            (None, None) => {}
        }
    }

    /// Gives how far its hands are raised.
    fn speak_or_listen(&mut self, world: &World) -> Vec2 {
        let (talkers, face) = (&world.resource::<Talkers>().0, &self.actor.character.face);
        let awake = self.mind.acting.body * (1.0 - self.mind.unconscious);
        let Some(talker) = self.mind.talker.map(|place| &talkers[place]) else {
            let heard = talkers.iter().rfind(|it| it.take == self.take);
            let nod = heard.map_or(0.0, |it| life::nod(self.mind.seed, it) * it.weight * it.acting);
            if let Some(talker) = heard.filter(|_| nod != 0.0) {
                let willing =
                    (1.0 - 2.0 * self.mind.unwilling).max(0.0) * self.attention(world, talker);
                self.mind.head.x += nod.to_radians() * awake * willing;
            }
            return Vec2::ZERO;
        };
        let (mut delivery, mind) = (Delivery::of(self.mind.seed, talker), &mut self.mind);
        let amount = awake * talker.weight * talker.acting;
        if !face.has_mouth() && !talker.has_games_mouth {
            delivery.head = delivery.head * MOUTHLESS + Vec3::X * BOB * talker.mouth.opening();
            delivery.chest *= MOUTHLESS * MOUTHLESS;
        }
        if face.hinges.head.is_none() {
            delivery.chest += 0.6 * delivery.head;
        }
        mind.head += radians(delivery.head) * amount;
        mind.chest += radians(delivery.chest) * amount;
        mind.glance += radians(delivery.glance) * talker.acting;
        (mind.brows, mind.blink) =
            (delivery.brows * amount, mind.blink.max(delivery.blink * talker.acting.ceil()));
        if self.may_turn() { delivery.hands * amount * talker.free_hands } else { Vec2::ZERO }
    }

    /// From 0 to 1, by how near `talker` is. An animal or a thing does not follow what is said.
    fn attention(&self, world: &World, talker: &Talker) -> f32 {
        let character = &self.actor.character;
        let heights = || {
            let [own, other] = [self.entity, talker.actor].map(|it| world_transform(world, it));
            let height = character.height()? * character.scale(own?).y;
            Some(own?.translation().distance(other?.translation()) / height)
        };
        let is_person = character.anatomy.is_some() || character.face.has_mouth();
        heights().filter(|_| is_person).map_or(0.0, |heights| smooth(EARSHOT + 1.0 - heights))
    }

    fn may_turn(&self) -> bool {
        self.mind.has_screen || !self.actor.character.face.hinges.carry_camera
    }

    fn turn(&self, world: &mut World, hinge: Option<Hinge>, radians: Vec3) {
        if let Some(hinge) = hinge.filter(|_| radians != Vec3::ZERO) {
            turn_bone(world, self.take, self.actor.entities()[hinge.node], hinge.turn(radians));
        }
    }

    fn move_face(&mut self, world: &mut World) {
        let (face, mind) = (&self.actor.character.face, &self.mind);
        if self.may_turn() {
            self.turn(world, face.hinges.head, mind.head);
        }
        let eyes = if face.has_eyes() { self.eyes(world) } else { Vec3::ZERO };
        face.hinges.eyes.iter().for_each(|&eye| self.turn(world, Some(eye), eyes * face.eye_gain));

        let talker = mind.talker.map(|place| &world.resource::<Talkers>().0[place]);
        let talker = talker.filter(|it| !it.has_games_mouth);
        let (mouth, lips) =
            talker.map_or_else(default, |it| (it.mouth, it.acting * mind.acting.lips));
        // A mood makes room for the words, and must not keep the lips from meeting.
        let speaking = talker.map_or(0.0, |it| it.weight) * lips;
        let for_mouth = (1.0 - 0.4 * speaking) * (1.0 - 0.8 * lips * mouth.weight(Viseme::Pp));
        self.turn(
            world,
            face.hinges.jaw,
            Vec3::NEG_X * (JAW * lips * mouth.opening()).to_radians(),
        );

        let looks = eyes / FULL_LOOK.to_radians();
        // Lids follow the eyes down. A look's morph target has that in it.
        let lowered =
            if face.hinges.eyes.is_empty() { 0.0 } else { (-0.5 * looks.x - 0.05).max(0.0) };
        let blink = life::blink(mind.seed, mind.secs).max(mind.blink).max(lowered);
        let blink = blink.max(mind.unconscious) * mind.acting.eyes.ceil();
        for (weight, target) in self.weights.iter_mut().zip(&face.targets) {
            weight.added *= match target.region {
                Region::Eyes => 1.0 - blink,
                Region::Mouth => for_mouth,
                Region::Other => 1.0,
            };
        }
        let looks = [looks.y, -looks.y, looks.x, -looks.x].map(|it| it.max(0.0) * (1.0 - blink));
        let visemes = Viseme::ALL.map(|it| lips * mouth.weight(it));
        let shapes = face.visemes.iter().zip(visemes).chain(face.looks.iter().zip(looks));
        let others =
            [(&face.open, lips * mouth.opening()), (&face.blink, blink), (&face.brows, mind.brows)];
        shapes
            .chain(others)
            .filter(|it| it.1 > 0.0)
            .for_each(|(shape, it)| add(&mut self.weights, shape, it));
    }

    /// How they are turned in the head. They stay on what they look at while it nods.
    fn eyes(&self, world: &World) -> Vec3 {
        let (mind, (way, weight)) = (&self.mind, self.mind.look);
        let aimed = || {
            let head = self.actor.character.face.hinges.head.filter(|_| weight > 0.0)?;
            let to_world =
                world_transform(world, self.actor.entities()[head.node])?.affine().matrix3;
            let angles = gaze::within(
                gaze::angles_of(head.to_body * (to_world.inverse() * way))?,
                EYE_LIMITS,
            );
            Some(angles.yx().extend(0.0))
        };
        let steady = -0.7 * mind.head.with_z(0.0);
        let turn = aimed().map_or(steady, |it| steady.lerp(it, weight));
        let turn = turn + mind.glance + radians(life::wander(mind.seed, mind.secs));
        let limits = radians(EYE_LIMITS.yx().extend(0.0));
        turn.clamp(-limits, limits) * mind.acting.eyes * (1.0 - mind.unconscious)
    }
}
