//! Choosing an actor's clips by what they show: "Death01" for "dies".

use super::{
    script::Posture,
    verbs::{GESTURES, is_among},
    words::{is_form_of, words},
};
use crate::{
    character::acts::{Act, meaning},
    sequence::ActorCue,
    set::SetEntity,
    staging::recipes::rounded_number,
};

type Words = &'static [&'static str];

/// Seconds that a clip is given if its length is not known, and that one which repeats is given at least.
pub(super) const GESTURE: f32 = 2.0;

/// Verbs, and the words in the name of a clip that shows them.
const MEANINGS: &[(Words, Words)] = &[
    (&["wave", "greet"], &["wave", "greet", "hello"]),
    (&["nod"], &["nod", "yes", "agree"]),
    (&["headshake"], &["headshake", "no", "disagree"]),
    (&["bow", "curtsy"], &["bow", "curtsy"]),
    (&["laugh", "chuckle", "giggle"], &["laugh", "chuckle", "giggle"]),
    (&["cheer", "celebrate", "rejoice"], &["cheer", "celebrate", "victory"]),
    (&["clap", "applaud"], &["clap", "applaud", "applause"]),
    (&["cry", "weep", "sob"], &["cry", "weep", "sob"]),
    (&["shout", "yell", "scream"], &["shout", "yell", "scream"]),
    (&["attack", "strike", "slash", "swing", "lunge"], &["attack", "strike", "slash"]),
    // A clip called "Hit" is of the one who is.
    (&["punch", "hit"], &["punch"]),
    (&["flinch", "wince", "reel"], &["flinch", "hit", "hurt"]),
    (&["throw", "toss", "hurl"], &["throw", "toss"]),
    (&["shoot", "fire"], &["shoot"]),
    (&["conjure"], &["spell", "spellcast", "cast"]),
    (&["dodge", "evade", "sidestep"], &["dodge", "evade"]),
    (&["block", "parry"], &["block", "parry"]),
    (&["jump", "leap", "hop"], &["jump", "leap", "hop"]),
    (&["drink", "sip"], &["drink", "sip"]),
];

/// Words in the name of a clip that is only one part of a movement.
const PARTIAL: Words = &["start", "enter", "land", "exit", "end", "idle", "pose"];
const REPEATING: Words = &["loop", "idle", "dance", "dancing"];
const GOING_DOWN: Words = &["down", "enter", "start"];
const GETTING_UP: Words = &["up", "standup", "getup", "exit", "rise"];
const TRAVELLING: Words = &["walk", "walking", "fwd", "forward", "run", "crawl", "attack"];

fn words_of(clip: &str) -> Vec<String> {
    let bare = |word: String| word.trim_matches(|it: char| it.is_ascii_digit()).to_owned();
    words(clip).into_iter().map(bare).filter(|word| !word.is_empty()).collect()
}

fn has_any(clip: &str, any: Words) -> bool {
    words_of(clip).iter().any(|word| any.contains(&word.as_str()))
}

/// Whether `clip` cannot be played by the upper body alone.
pub(super) fn needs_legs(clip: &str) -> bool {
    has_any(clip, &["jump", "leap", "hop", "dance", "dancing", "kick", "dodge", "roll", "spin"])
}

/// Whether `clip` leaves a thing in another state.
pub(super) fn changes_thing(clip: &str) -> bool {
    has_any(clip, &["open", "opening", "close", "closing", "shut"])
}

fn is_borrowed(entity: &SetEntity, clip: &String) -> bool {
    entity.character.as_ref().is_some_and(|it| it.borrowed_clips().binary_search(clip).is_ok())
}

/// As [`meaning`]. Its own clips come before those that it can borrow.
pub(super) fn find<'a>(entity: &'a SetEntity, needs: &[Words], shuns: &[Words]) -> Option<&'a str> {
    let all = entity.animations.as_deref()?;
    let own = &all[..all.iter().take_while(|it| !is_borrowed(entity, it)).count()];
    meaning(own, needs, shuns).or_else(|| meaning(all, needs, shuns)).map(String::as_str)
}

/// A clip for a verb.
pub(super) struct Gesture<'a> {
    pub clip: &'a str,
    /// Whether it has that very verb in its name.
    pub has_verb: bool,
}

pub(super) fn gesture<'a>(entity: &'a SetEntity, verb: &str) -> Option<Gesture<'a>> {
    let Some(known) = &entity.animations else {
        let clip = GESTURES.into_iter().find(|it| is_form_of(verb, it))?;
        return Some(Gesture { clip, has_verb: true });
    };
    let shown = MEANINGS.iter().find(|(verbs, _)| is_among(verb, verbs)).map(|it| it.1);
    let is_verb = |word: &String| {
        is_form_of(verb, word) || verb.strip_suffix('s').is_some_and(|it| is_form_of(word, it))
    };
    let shows = |word: &String| shown.map_or_else(|| is_verb(word), |any| is_among(word, any));
    let rated = known.iter().filter_map(|clip| {
        let own = words_of(clip);
        let (is_partial, lacks_verb) = (has_any(clip, PARTIAL), !own.iter().any(is_verb));
        own.iter().any(shows).then(|| (is_partial, lacks_verb, is_borrowed(entity, clip), clip))
    });
    let best = rated.min_by_key(|&(a, b, c, clip)| (a, b, c, clip.len()));
    best.map(|(_, lacks_verb, _, clip)| Gesture { clip, has_verb: !lacks_verb })
}

fn secs_of(entity: &SetEntity, clip: &str) -> Option<f32> {
    entity.character.as_ref()?.clip_secs(clip).filter(|secs| (0.1..600.0).contains(secs))
}

/// A cue that plays all of `clip`, as many times as suits it.
pub(super) fn whole(entity: &SetEntity, clip: &str) -> ActorCue {
    let (secs, once) = match secs_of(entity, clip) {
        Some(secs) if has_any(clip, REPEATING) => (secs * (GESTURE / secs).ceil(), false),
        Some(secs) => (secs, true),
        None => (GESTURE, false),
    };
    let fade = rounded_number((secs / 5.0).min(0.3));
    ActorCue { once, ..ActorCue::at(0.0, rounded_number(secs), clip).fades(fade, fade) }
}

/// A cue that plays `clip` once, and stays at its end.
pub(super) fn lasting(entity: &SetEntity, clip: &str) -> ActorCue {
    ActorCue { fade_out: 0.0, ..whole(entity, clip) }.once().staying()
}

/// The cues of one posture. Each starts at 0.
#[derive(Clone)]
pub(super) struct PoseClips {
    /// From standing into it, one after the other. The last stays.
    pub taking: Vec<ActorCue>,
    /// It has the pose from its first frame, and stays.
    pub held: ActorCue,
    pub leaving: Option<ActorCue>,
    /// Whether they were made for something else.
    pub is_makeshift: bool,
}

impl Posture {
    /// Each list has a word that a clip of it needs. The very first is what a game that plays the cues itself is asked for.
    fn needs(self) -> &'static [Words] {
        match self {
            Self::Kneeling => &[&["kneel", "kneeling"]],
            Self::Crouching => &[&["crouch", "crouching", "crouched", "squat"]],
            Self::OnFloor => &[&["sit", "sitting"], &["floor", "ground"]],
            Self::Lying => &[&["lie", "lying", "lay", "laying", "sleep", "sleeping"]],
            Self::Fallen => &[&["fall", "falling", "collapse", "faint", "knockdown", "knocked"]],
            Self::Dead => &[&["die", "death", "dying", "dead"]],
        }
    }

    /// What to call it in a notice.
    pub fn name(self) -> &'static str {
        match self {
            Self::Kneeling => "kneeling",
            Self::Crouching => "crouching",
            Self::OnFloor => "sitting on the floor",
            Self::Lying => "lying down",
            Self::Fallen => "falling",
            Self::Dead => "dying",
        }
    }
}

impl PoseClips {
    /// Seconds in which a body sinks into a pose that no clip leads to.
    const SINKING: f32 = 0.9;

    pub fn of(entity: &SetEntity, posture: Posture) -> Option<Self> {
        let makeshift = |clips: Self| Self { is_makeshift: true, ..clips };
        Self::made_for(entity, posture).or_else(|| match posture {
            Posture::Kneeling => Self::made_for(entity, Posture::Crouching).map(makeshift),
            Posture::Crouching => Self::made_for(entity, Posture::Kneeling).map(makeshift),
            Posture::Fallen => Self::made_for(entity, Posture::Dead),
            Posture::Dead => Self::made_for(entity, Posture::Fallen),
            Posture::Lying => {
                let fall = Self::of(entity, Posture::Fallen)?;
                Some(makeshift(Self { leaving: fall.leaving, ..Self::sinking_into(fall.held) }))
            }
            Posture::OnFloor => None,
        })
    }

    fn sinking_into(held: ActorCue) -> Self {
        let taking =
            vec![ActorCue { duration: Self::SINKING, fade_in: Self::SINKING, ..held.clone() }];
        Self { taking, held, leaving: None, is_makeshift: false }
    }

    fn made_for(entity: &SetEntity, posture: Posture) -> Option<Self> {
        let needs = posture.needs();
        let with = |more: Words, shuns: &[Words]| find(entity, &[needs, &[more]].concat(), shuns);
        if entity.animations.is_none() {
            return Self::of_clip(entity, needs[0][0], posture).filter(|_| needs.len() == 1);
        }
        let travelling = if posture.is_flat() { &["crawl"] } else { TRAVELLING };
        let named = [
            with(GOING_DOWN, &[GETTING_UP]),
            find(entity, needs, &[GETTING_UP, travelling, &["pose", "idle", "loop"]]),
            find(entity, needs, &[GETTING_UP, travelling, &["pose"]]),
        ];
        let mut clips =
            named.into_iter().flatten().find_map(|it| Self::of_clip(entity, it, posture))?;
        let is_limp = matches!(posture, Posture::Fallen | Posture::Dead);
        let idle = with(REPEATING, &[GETTING_UP, travelling]).filter(|_| !is_limp);
        if let (Some(idle), [first]) = (idle, &clips.taking[..])
            && idle != first.anim
        {
            clips.held = holding(idle);
            clips.taking.push(clips.held.clone().fades(0.3, 0.0));
        }
        let from_flat = || find(entity, &[Posture::Lying.needs()[0], GETTING_UP], &[]);
        let leaving = with(GETTING_UP, &[]).or_else(|| from_flat().filter(|_| is_limp));
        clips.leaving = leaving.map(|it| whole(entity, it).once()).or(clips.leaving);
        Some(clips)
    }

    /// By when `clip` has the head low. `None` if it never does, as a fall through the air does not.
    fn of_clip(entity: &SetEntity, clip: &str, posture: Posture) -> Option<Self> {
        /// A speed at which a clip as good as stands still.
        const FROZEN: f32 = 0.001;
        let (all, character) = (lasting(entity, clip), entity.character.as_deref());
        let measured = character.filter(|it| it.eyeline.is_some());
        let low = match measured.and_then(|it| it.act(clip).zip(it.eye_height())) {
            Some((act, eyes)) => low_span(&act, if posture.is_flat() { 0.3 } else { 0.1 } * eyes)?,
            None => 1.0..=1.0,
        };
        let secs = secs_of(entity, clip).unwrap_or(GESTURE);
        let [first, last] = [low.start(), low.end()].map(|share| rounded_number(share * secs));
        Some(match (*low.start() == 0.0, *low.end() == 1.0) {
            (true, true) => Self::sinking_into(holding(clip)),
            (false, true) => {
                let all = ActorCue { duration: last, ..all };
                Self {
                    taking: vec![all],
                    ..Self::sinking_into(holding(clip).starting_at(last).once())
                }
            }
            // It gets up again, so it is stopped on the way.
            (starts_low, false) => {
                let stopped = Self::sinking_into(holding(clip).starting_at(first).speed(FROZEN));
                let down =
                    [ActorCue { duration: first, ..all }, stopped.held.clone().fades(0.3, 0.0)];
                let up = ActorCue::at(0.0, rounded_number(secs - last), clip).starting_at(last);
                let taking = if starts_low { stopped.taking.clone() } else { down.into() };
                Self { taking, leaving: Some(up.once().fades(0.3, 0.2)), ..stopped }
            }
        })
    }
}

fn holding(clip: &str) -> ActorCue {
    ActorCue::at(0.0, 0.3, clip).staying()
}

/// The shares of `act` between which it has the eyes about as low as they get, if that is `least` down.
fn low_span(act: &Act, least: f32) -> Option<std::ops::RangeInclusive<f32>> {
    let shares = [0.0, 0.25, 0.5, 0.75, 1.0];
    let depth = |share: &f32| -act.eye_shift(share * act.secs).y;
    let deepest = Some(shares.iter().map(depth).fold(0.0, f32::max)).filter(|it| *it >= least)?;
    let mut low = shares.into_iter().filter(|share| depth(share) >= 0.8 * deepest);
    let first = low.next()?;
    Some(first..=low.next_back().unwrap_or(first))
}
