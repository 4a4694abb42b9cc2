//! Writes the stage's three figures, the mannequin and an inn to `assets/models`, as glTF files. The figures face +Z.
//!
//! `cargo run --example figures`

mod body;
mod clips;
mod face;
mod glb;
mod inn;
mod mannequin;
#[path = "../stage/sculpt.rs"]
#[expect(dead_code, reason = "the stage uses the rest")]
mod sculpt;

use std::path::Path;

use bevy::prelude::*;

use body::{LEATHER, Outfit, STEEL};

const OUTFITS: [(&str, Outfit); 3] = [
    (
        "hero",
        Outfit {
            tunic: Color::srgb(0.1, 0.45, 0.5),
            cape: Color::srgb(0.85, 0.25, 0.16),
            skin: Color::srgb(0.9, 0.68, 0.53),
            hair: LEATHER,
            has_helmet: false,
        },
    ),
    (
        "guard",
        Outfit {
            tunic: Color::srgb(0.55, 0.12, 0.14),
            cape: Color::srgb(0.85, 0.65, 0.25),
            skin: Color::srgb(0.62, 0.42, 0.3),
            hair: STEEL,
            has_helmet: true,
        },
    ),
    (
        "keeper",
        Outfit {
            tunic: Color::srgb(0.3, 0.27, 0.48),
            cape: Color::srgb(0.5, 0.52, 0.45),
            skin: Color::srgb(0.85, 0.66, 0.58),
            hair: Color::srgb(0.85, 0.85, 0.82),
            has_helmet: false,
        },
    ),
];

fn main() -> std::io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/models");
    let figures = OUTFITS.map(|(name, outfit)| {
        let mut file = glb::Glb::default();
        let joints = body::build(&mut file, &outfit);
        clips::add_all(&mut file, &joints);
        (name, file)
    });
    for (name, file) in
        figures.into_iter().chain([("mannequin", mannequin::build()), ("inn", inn::build())])
    {
        let path = folder.join(name).with_extension("glb");
        std::fs::write(&path, file.bytes())?;
        println!("Wrote {}", path.display());
    }
    Ok(())
}
