use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

fn english(text: &str) -> Text<'_> {
    Text { text, language: "en" }
}

/// What must hold of any utterance that is over by `secs`.
fn check(utterance: &Utterance, secs: f32) {
    let Utterance { phrases, stresses, .. } = utterance;
    assert!(phrases.is_sorted_by(|a, b| a.end < b.start), "{phrases:?}");
    assert!(phrases.iter().all(|it| 0.0 <= it.start && it.start < it.end && it.end <= secs));
    assert!(stresses.is_sorted_by(|a, b| b.secs - a.secs > 0.44), "{stresses:?}");
    for stress in stresses {
        assert!(phrases.iter().any(|it| (it.start..it.end).contains(&stress.secs)));
        assert!((0.0..=1.0).contains(&stress.strength));
    }
    let mut last = MouthShape::default();
    for step in 0..(secs.min(8.0) * 240.0) as usize + 2 {
        let mouth = utterance.mouth(step as f32 / 240.0);
        assert!(mouth.0.iter().all(|&it| it >= 0.0) && mouth.0.iter().sum::<f32>() < 1.001);
        let jump = mouth.0.iter().zip(last.0).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        assert!(jump < 0.2, "a jump of {jump} at step {step}");
        last = mouth;
    }
    for outside in [-0.01, secs, f32::NAN] {
        assert_eq!(utterance.mouth(outside), MouthShape::default());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_moves_the_mouth_smoothly_within_its_time(
        text in "([a-z]{1,9}[ ,.?']{1,2}|[0-9.,]{1,14}|[ぁ-ヿ가-힣Ạ-ỹ]|[(\\[<{}>\\])]|\\PC){0,24}",
        language in "|en|fr|de|pt|\\PC{2}",
        secs in 0.0..8_f32,
    ) {
        let text = Text { text: &text, language: &language };
        check(&Utterance::of_words(text, Fit::Within(secs)), secs);
        check(&Utterance::of_words(text, Fit::Filling(secs)), secs);
    }
}

#[test]
fn phrases_follow_the_punctuation_and_accents_the_words_that_matter() {
    let text =
        "Nobody opens that gate after sunset. Do you hear me, soldier? It is for the KING to say.";
    let said = Utterance::of_words(english(text), Fit::Within(f32::INFINITY));
    let questions: Vec<_> = said.phrases.iter().map(|it| it.is_question).collect();
    assert_eq!(questions, [false, false, true, false]);
    let spoken: f32 = said.phrases.iter().map(|it| it.end - it.start).sum();
    assert!((1.0..1.8).contains(&(said.stresses.len() as f32 / spoken)), "{:?}", said.stresses);
    // Four little words come before "KING".
    let last = said.phrases[3];
    assert!(said.stresses.iter().all(|it| !(last.start..last.start + 0.5).contains(&it.secs)));
}

#[cfg(any(feature = "audio", feature = "export"))]
mod recorded {
    use std::f32::consts::TAU;

    use super::*;

    /// Bursts of a buzz or of noise, each with its seconds, its volume and its pitch.
    fn bursts(all: &[(f32, f32, f32)], rate: u32) -> Vec<f32> {
        let mut noise = fastrand::Rng::with_seed(1);
        let mut samples = Vec::new();
        for &(secs, volume, hertz) in all {
            samples.extend((0..(secs * rate as f32) as usize).map(|nth| {
                let phase = TAU * hertz * nth as f32 / rate as f32;
                let buzz = (1..6).map(|it| (phase * it as f32).sin()).sum::<f32>() / 5.0;
                volume * if hertz < 70.0 { noise.f32() * 2.0 - 1.0 } else { buzz }
            }));
        }
        samples
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_sound_moves_the_mouth_smoothly_within_its_time(
            all in prop::collection::vec((0.0..0.25_f32, prop_oneof![Just(0.0), 0.0..1_f32], 0.0..400_f32), 0..10),
            rate in prop_oneof![1..100_u32, 4000..50_000_u32],
            text in "([a-z]{1,5} ){0,5}",
        ) {
            let samples = bursts(&all, rate);
            let secs = samples.len() as f32 / rate as f32 + 1e-3;
            let hearing = Hearing::new(samples.into_iter(), rate);
            check(&hearing.guessed(english(&text)), secs);
            hearing.saying(english(&text)).inspect(|said| check(said, secs));
        }
    }

    #[test]
    fn the_louder_higher_and_longer_of_two_words_is_the_stronger() {
        let (gap, weak, strong) = ((0.3, 0.0, 0.0), (0.2, 0.3, 120.0), (0.3, 0.9, 170.0));
        for (first, second) in [(weak, strong), (strong, weak)] {
            let samples = bursts(&[gap, first, gap, second, gap], 16_000);
            let said =
                Hearing::new(samples.into_iter(), 16_000).saying(english("Ah, ah.")).unwrap();
            let strongest = said.stresses.iter().max_by(|a, b| a.strength.total_cmp(&b.strength));
            assert_eq!(strongest.unwrap().secs < 0.7, first == strong, "{:?}", said.stresses);
        }
    }
}
