//! `director info`.

use std::{collections::BTreeSet, path::Path};

use bevy_director::{
    interchange::{Film, languages, load_gltf_character},
    tracks::TrackKinds,
};

use crate::{Failure, say};

pub fn is_model(file: &Path) -> bool {
    file.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("glb") || it.eq_ignore_ascii_case("gltf"))
}

pub fn print_model(file: &Path) -> Result<(), Failure> {
    let character = load_gltf_character(file).map_err(|error| Failure::of_import(file, error))?;
    character.to_string().lines().for_each(say);
    Ok(())
}

/// The shots are those of the outer file, and the lists are of all.
pub fn print(film: &Film) {
    let (sequence, all) = (&film.sequences[0], || film.sequences.iter());
    let (shots, texts) = (sequence.shots.len(), sequence.texts.len());
    say(format_args!(
        "{}: {} s at {} fps, {shots} shots, {texts} texts",
        sequence.name,
        sequence.duration(),
        sequence.frames_per_second()
    ));
    say("");
    say("Shot     Start    Length  Rig    Enters  Name");
    for (index, shot) in sequence.shots.iter().enumerate() {
        let enters = if shot.blend_in.is_some() { "blend" } else { "cut" };
        let name = shot.name.as_deref().unwrap_or_default();
        let (number, start, secs, rig) = (index + 1, shot.start, shot.duration, shot.rig.name());
        let row = format!("{number:>4} {start:>7.2} s {secs:>7.2} s  {rig:<6} {enters:<7} {name}");
        say(row.trim_end());
    }
    let kinds = TrackKinds::built_in();
    let cues = all().flat_map(|it| &it.actors).flat_map(|actor| {
        let name = actor.target.entity_name().unwrap_or_default();
        actor.cues.iter().map(move |cue| format!("{name}: {}", cue.anim))
    });
    list("Entities", all().flat_map(|it| kinds.entity_names(it)).map(|(_, name)| name));
    list("Animations", cues);
    list("Assets", all().flat_map(|it| kinds.files(it)).map(|(_, file)| file));
    list("Languages", all().flat_map(languages));
    list("Track kinds", all().flat_map(|it| &it.tracks).map(|track| track.kind.clone()));
    list("Markers", all().flat_map(|it| &it.markers).map(|marker| marker.name.clone()));
}

fn list(heading: &str, items: impl Iterator<Item = String>) {
    let items: BTreeSet<_> = items.collect();
    if !items.is_empty() {
        say("");
        say(heading);
        items.iter().for_each(|item| say(format_args!("  {item}")));
    }
}
