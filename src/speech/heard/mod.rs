//! The timing of a line by its recording.
//!
//! Each hundredth of a second gets 18 features, from which a linear classifier says how like each of 23 classes of sound it is.
//! The words are believed if they fit clearly better than their own phones in reverse order, which takes more than three or four words.
//!
//! The classifier is fitted on 80 sentences, also with added echo and noise, in three of Flite's voices and two of Piper's that come
//! from public-domain recordings:
//!
//! ```sh
//! python3 tests/lips/speak.py tests/lips/fitting.txt fitting en_US-kristin-medium.onnx en_US-norman-medium.onnx awb rms kal16
//! python3 tests/lips/fit.py fitting > src/speech/heard/weights.rs
//! ```

mod align;
mod features;
mod frames;
mod guess;
mod weights;

use std::ops::Range;

use align::{Unit, align};
use features::{Class, Moment};
use frames::FRAMES_PER_SECOND;

use super::{
    Text, Utterance,
    phone::{Sound, Timed},
    words::{Ending, Word},
};

/// Words are believed only if they take from this share of their usual time to that.
const PACES: Range<f32> = 0.35..4.0;
/// By how much a frame of speech must cost less with the words than with their sounds in reverse order.
const LEAST_ADVANTAGE: f32 = 0.45;
/// With fewer sounds than this, the reverse order proves nothing.
const FEWEST_TO_DOUBT: usize = 14;
/// Where there is nothing to hold the words against, the most that a frame of speech may cost with them.
const MOST_COST: f32 = 2.5;
/// The frames for which a word or two may be shouted or drawn out, and so fit badly.
const LONGEST_CRY: f32 = 200.0;
/// How far the mouth moves for sounds that are only guessed.
const GUESSED_VIGOUR: f32 = 0.7;
/// A guessed sound that lasts more frames than this is a note or a noise.
const LONGEST_GUESS: usize = 50;
/// Sounds that last more frames than this on average are music, unless there are only enough for a cry.
const SLOWEST_SPEECH: usize = 20;
const MOST_IN_CRY: usize = 4;

/// What a recording sounds like, whatever its words are.
pub(crate) struct Hearing {
    /// None at all if it cannot hold speech.
    moments: Vec<Moment>,
    /// The median, in hertz.
    pitch: f32,
}

fn secs_of(frames: &Range<usize>) -> Range<f32> {
    frames.start as f32 / FRAMES_PER_SECOND..frames.end as f32 / FRAMES_PER_SECOND
}

fn median_pitch(moments: &[Moment]) -> Option<f32> {
    let mut pitches: Vec<_> = moments.iter().filter_map(|it| it.pitch).collect();
    pitches.sort_by(f32::total_cmp);
    pitches.get(pitches.len() / 2).copied()
}

impl Hearing {
    /// Listens to mono `samples` from -1 to 1, of which there are `rate` a second.
    pub fn new(samples: impl Iterator<Item = f32>, rate: u32) -> Self {
        let moments = features::classify(&frames::measure(samples, rate));
        Self { pitch: median_pitch(&moments).unwrap_or(1.0), moments }
    }

    /// `text` as the recording says it. `None` if it says something else, or there are no rules for the script.
    pub fn saying(&self, text: Text) -> Option<Utterance> {
        let words = text.words();
        let count = |words: &mut dyn Iterator<Item = &Word>| -> usize {
            words.map(|it| it.sounds.len()).sum()
        };
        let sounds = count(&mut words.iter());
        if 4 * count(&mut words.iter().filter(|it| it.is_made_up)) >= sounds {
            return None;
        }
        let spoken = self.moments.iter().filter(|it| it.cost(Class::Silence) > 1.0).count() as f32;
        let usual: f32 = words.iter().flat_map(Word::usual_lengths).sum();
        let pace = spoken / FRAMES_PER_SECOND / usual;
        if pace < PACES.start || (pace > PACES.end && spoken > LONGEST_CRY) {
            return None;
        }
        let mut units = Unit::chain(&words, pace.clamp(0.6, 2.0));
        let found = align(&units, &self.moments)?;
        // How well the right words fit depends on the voice and the room, so they are held against wrong ones.
        units.reverse();
        let rival = (sounds >= FEWEST_TO_DOUBT).then(|| align(&units, &self.moments)).flatten();
        let limit = rival.map_or(MOST_COST * spoken, |rival| rival.cost - LEAST_ADVANTAGE * spoken);
        if found.cost > limit && (sounds >= FEWEST_TO_DOUBT || spoken > LONGEST_CRY) {
            return None;
        }
        let places =
            words.iter().flat_map(|word| (0..word.sounds.len()).map(move |nth| (word, nth)));
        let timed = places.zip(&found.spans).map(|((word, nth), frames)| {
            word.timed(
                nth,
                secs_of(frames),
                self.effort(frames, word.sounds[nth].usual_secs() * pace),
            )
        });
        Some(Utterance::new(&timed.collect::<Vec<_>>(), self.secs(), 1.0))
    }

    /// By the sound alone. `text` says only whether it is a question.
    pub fn guessed(&self, text: Text) -> Utterance {
        let mut guesses = guess::phones(&self.moments);
        let frames: usize = guesses.iter().map(|it| it.1.len()).sum();
        let is_music = guesses.len() > MOST_IN_CRY && frames > SLOWEST_SPEECH * guesses.len();
        guesses.retain(|it| !is_music && it.1.len() <= LONGEST_GUESS);
        let timed = guesses.into_iter().map(|(phone, frames)| {
            let (Range { start, end }, effort) = (secs_of(&frames), self.effort(&frames, 0.11));
            let sound = Sound { phone, is_stressed: phone.is_vowel() && effort > 0.4 };
            Timed { sound, start, end, effort, importance: 0.4, asks: false }
        });
        let mut timed: Vec<_> = timed.collect();
        if let Some(last) = timed.last_mut() {
            last.asks = text.words().last().is_some_and(|it| it.ending == Ending::Question);
        }
        Utterance::new(&timed, self.secs(), GUESSED_VIGOUR)
    }

    /// Its length, or 0 if it holds no speech.
    pub fn secs(&self) -> f32 {
        self.moments.len() as f32 / FRAMES_PER_SECOND
    }

    /// From 0 to 1, by how loud, how high and how long the sound in `frames` is.
    fn effort(&self, frames: &Range<usize>, usual_secs: f32) -> f32 {
        let moments = &self.moments[frames.clone()];
        let level = moments.iter().map(|it| it.level).fold(-50.0, f32::max);
        let octaves = median_pitch(moments).map_or(0.0, |pitch| (pitch / self.pitch).log2());
        let doublings = (moments.len() as f32 / FRAMES_PER_SECOND / usual_secs).log2();
        let effort =
            0.6 + 0.035 * level + 0.6 * octaves.clamp(-0.3, 0.5) + 0.2 * doublings.clamp(-1.0, 1.0);
        effort.clamp(0.0, 1.0)
    }
}
