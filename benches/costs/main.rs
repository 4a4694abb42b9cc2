//! What things cost, each as a ratio between two cases of one run. The table comes last.

#[path = "../../tests/support/mod.rs"]
mod support;

#[cfg(feature = "editor")]
mod editing;
mod playback;
mod ratios;
mod sampling;

fn main() {
    let mut ratios = ratios::Ratios::from_args();
    sampling::measure(&mut ratios);
    playback::measure(&mut ratios);
    #[cfg(feature = "editor")]
    editing::measure(&mut ratios);
    ratios.report();
}
