//! Seeded fuzzing. A test runs a few cases; with `FUZZ_SECS=600` it runs new ones for that long.

use std::{
    collections::HashSet,
    panic::{AssertUnwindSafe, catch_unwind},
    time::{Duration, Instant, SystemTime},
};

use fastrand::Rng;

/// Runs `case` with one generator after another. `FUZZ_SEED` repeats a long run.
pub fn campaign(quick_cases: u64, mut case: impl FnMut(&mut Rng)) {
    let setting =
        |name| std::env::var(name).ok().map(|value| value.parse::<u64>().expect("a whole number"));
    let (start, secs) = (Instant::now(), setting("FUZZ_SECS").map(Duration::from_secs));
    let seed = setting("FUZZ_SEED")
        .or(secs.map(|_| SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() << 24))
        .unwrap_or(0);
    println!("FUZZ_SEED={seed}");
    let (mut count, mut slowest) = (0, Duration::ZERO);
    while secs.map_or(count < quick_cases, |secs| start.elapsed() < secs) {
        let began = Instant::now();
        assert!(
            catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed + count)))).is_ok(),
            "case {count} failed; alone it has the seed {}",
            seed + count
        );
        (count, slowest) = (count + 1, slowest.max(began.elapsed()));
    }
    println!("{count} cases; the slowest took {slowest:.1?}");
}

const NUMBERS: [&str; 16] = [
    "0",
    "-0",
    "1",
    "-1",
    "2",
    "3",
    "0.5",
    "7.25",
    "1e-40",
    "1e9",
    "3e38",
    "-3e38",
    "NaN",
    "inf",
    "4294967296",
    "18446744073709551615",
];

/// One change of the sort that damages a file or means something in it.
pub fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng, donor: &[u8], words: &[&str]) {
    let at = rng.usize(..=bytes.len());
    let from_here = |is_part: fn(&u8) -> bool| {
        let start = at + bytes[at..].iter().position(is_part).unwrap_or(0);
        start..start + bytes[start..].iter().take_while(|byte| is_part(byte)).count()
    };
    let (span, number) = (
        at..(at + rng.usize(1..40)).min(bytes.len()),
        from_here(|byte| byte.is_ascii_digit() || *byte == b'.'),
    );
    let line_start =
        bytes[..at].iter().rposition(|byte| *byte == b'\n').map_or(0, |before| before + 1);
    let line = line_start
        ..bytes[at..]
            .iter()
            .position(|byte| *byte == b'\n')
            .map_or(bytes.len(), |end| at + end + 1);
    let word = words[rng.usize(..words.len())].as_bytes();
    let (place, with) = match rng.u8(..13) {
        0 => (at..(at + 1).min(bytes.len()), vec![rng.u8(..)]),
        1 => (span, vec![]),
        2 => (line, vec![]),
        3 => (line_start..line_start, bytes[line].to_vec()),
        4 => (
            line_start..line_start,
            donor
                .split_inclusive(|byte| *byte == b'\n')
                .nth(rng.usize(..30))
                .unwrap_or_default()
                .to_vec(),
        ),
        5 => (from_here(u8::is_ascii_alphabetic), word.to_vec()),
        6 | 7 => (at..at, word.to_vec()),
        8 => (
            line.end.saturating_sub(1)..line.end.saturating_sub(1),
            word.repeat(if rng.u8(..8) == 0 { 300 } else { 1 }),
        ),
        _ => (number, NUMBERS[rng.usize(..NUMBERS.len())].into()),
    };
    bytes.splice(place, with);
}

/// Gives `read` mutations of `seeds`. One with an outcome that is new, digits aside, is mutated further.
pub fn reader(seeds: &[&[u8]], words: &[&str], mut read: impl FnMut(&[u8], &mut Rng) -> String) {
    let (mut corpus, mut outcomes): (Vec<_>, _) =
        (seeds.iter().map(|seed| seed.to_vec()).collect(), HashSet::new());
    campaign(300, |rng| {
        let pool = if rng.bool() { seeds.len() } else { corpus.len() };
        let mut bytes = corpus[rng.usize(..pool)].clone();
        for _ in 0..rng.usize(1..4) {
            let donor = &corpus[rng.usize(..corpus.len())];
            mutate(&mut bytes, rng, donor, words);
        }
        let outcome = catch_unwind(AssertUnwindSafe(|| read(&bytes, rng)))
            .unwrap_or_else(|_| panic!("the input was:\n{}", String::from_utf8_lossy(&bytes)));
        if bytes.len() < 20_000
            && corpus.len() < 2000
            && outcomes.insert(
                outcome.chars().filter(|c| !c.is_ascii_digit()).take(48).collect::<String>(),
            )
        {
            corpus.push(bytes);
        }
    });
}
