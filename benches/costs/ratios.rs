//! Criterion's measurements, kept so that they can be compared with each other.

use std::{
    collections::HashMap,
    hint::black_box,
    time::{Duration, Instant},
};

use criterion::Criterion;

const SAMPLES: usize = 40;

/// Whether the filter on the command line lets `case` through.
pub fn is_wanted(case: &str) -> bool {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    filter.is_none_or(|filter| case.contains(&filter))
}

pub struct Ratios {
    criterion: Criterion,
    /// The median seconds of each case.
    medians: HashMap<String, f64>,
    rows: Vec<String>,
}

impl Ratios {
    pub fn from_args() -> Self {
        let criterion = Criterion::default()
            .sample_size(SAMPLES)
            .warm_up_time(Duration::from_millis(300))
            .measurement_time(Duration::from_secs(1))
            .nresamples(2000)
            .configure_from_args();
        Self { criterion, medians: HashMap::new(), rows: Vec::new() }
    }

    pub fn time<R>(&mut self, case: &str, mut work: impl FnMut() -> R) {
        let mut samples = Vec::new();
        self.criterion.bench_function(case, |bencher| {
            bencher.iter_custom(|runs| {
                let start = Instant::now();
                for _ in 0..runs {
                    black_box(work());
                }
                let elapsed = start.elapsed();
                samples.push(elapsed.as_secs_f64() / runs as f64);
                elapsed
            });
        });
        // The earlier ones are the warm-up. A case that was filtered out has none.
        if let Some(samples) = samples.last_chunk_mut::<SAMPLES>() {
            samples.sort_by(f64::total_cmp);
            self.medians.insert(case.into(), samples[SAMPLES / 2]);
        }
    }

    /// For cases that are compared, and that a busy machine would slow unequally: short runs of each, in turn.
    pub fn time_in_turn<const N: usize>(&mut self, mut cases: [(&str, impl FnMut()); N]) {
        const ROUNDS: usize = 200;
        const RUN: Duration = Duration::from_millis(5);
        if !cases.iter().any(|(case, _)| is_wanted(case)) {
            return;
        }
        let mut samples = [(); N].map(|()| Vec::new());
        for _ in 0..ROUNDS {
            for ((_, work), samples) in cases.iter_mut().zip(&mut samples) {
                let (start, mut runs) = (Instant::now(), 0);
                while start.elapsed() < RUN {
                    (0..32).for_each(|_| work());
                    runs += 32;
                }
                samples.push(start.elapsed().as_secs_f64() / f64::from(runs));
            }
        }
        for ((case, _), mut samples) in cases.into_iter().zip(samples) {
            samples.sort_by(f64::total_cmp);
            self.medians.insert(case.into(), samples[ROUNDS / 2]);
        }
    }

    /// For work that is too slow to sample: the least of three runs. `work` gives the time that counts.
    pub fn time_slow<const N: usize>(
        &mut self,
        cases: [String; N],
        mut work: impl FnMut() -> [Duration; N],
    ) {
        for times in (0..3).filter(|_| cases.iter().any(|case| is_wanted(case))).map(|_| work()) {
            for (case, time) in cases.iter().zip(times) {
                let least = self.medians.entry(case.clone()).or_insert(f64::MAX);
                *least = least.min(time.as_secs_f64());
            }
        }
    }

    pub fn compare(&mut self, case: &str, baseline: &str, limit: f64) {
        if let (Some(secs), Some(base)) = (self.medians.get(case), self.medians.get(baseline)) {
            let (ratio, [secs, base]) = (secs / base, [*secs, *base].map(Duration::from_secs_f64));
            let verdict = if ratio <= limit { "holds" } else { "OVER" };
            self.rows.push(format!("| {case} | {secs:.1?} | {baseline} | {base:.1?} | {ratio:.2} | {limit} | {verdict} |"));
        }
    }

    /// As [`Self::compare`], against a time that is promised.
    pub fn compare_with_time(&mut self, case: &str, promised: Duration) {
        self.medians.insert("the promise".into(), promised.as_secs_f64());
        self.compare(case, "the promise", 1.0);
    }

    /// Compares what `case` takes beyond `baseline` with a time that is promised.
    #[cfg(feature = "editor")]
    pub fn compare_excess(&mut self, case: &str, baseline: &str, promised: Duration) {
        if let (Some(secs), Some(base)) = (self.medians.get(case), self.medians.get(baseline)) {
            let name = format!("{case}, less \"{baseline}\"");
            self.medians.insert(name.clone(), (secs - base).max(0.0));
            self.compare_with_time(&name, promised);
        }
    }

    pub fn report(self) {
        println!(
            "| case | time | against | time | ratio | limit | |\n|---|---|---|---|---|---|---|"
        );
        println!("{}", self.rows.join("\n"));
    }
}
