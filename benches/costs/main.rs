//! What things cost, each as a ratio between two cases of one run. The table comes last.

#[cfg(feature = "editor")]
#[path = "../../examples/stage/mod.rs"]
mod stage;
#[path = "../../tests/support/mod.rs"]
mod support;

#[cfg(feature = "editor")]
mod acting;
#[cfg(feature = "editor")]
mod conversing;
#[cfg(feature = "editor")]
mod describing;
#[cfg(feature = "editor")]
mod drafting;
#[cfg(feature = "editor")]
mod editing;
#[cfg(feature = "editor")]
mod exporting;
#[cfg(feature = "editor")]
mod faces;
#[cfg(feature = "editor")]
mod growth;
#[cfg(feature = "editor")]
mod navigating;
mod playback;
mod ratios;
mod sampling;
#[cfg(feature = "editor")]
mod saving;
#[cfg(feature = "editor")]
mod scenes;
#[cfg(feature = "editor")]
mod speaking;
mod updates;

fn main() {
    let mut ratios = ratios::Ratios::from_args();
    sampling::measure(&mut ratios);
    playback::measure(&mut ratios);
    updates::measure(&mut ratios);
    #[cfg(feature = "editor")]
    for measure in [
        acting::measure,
        conversing::measure,
        describing::measure,
        drafting::measure,
        editing::measure,
        faces::measure,
        growth::measure,
        navigating::measure,
        saving::measure,
        scenes::measure,
        speaking::measure,
        exporting::measure,
    ] {
        measure(&mut ratios);
    }
    ratios.report();
}
