//! The light on faces that a draft adds when it is asked to.

use super::{
    Draft, DraftOptions,
    items::tidy,
    previous::SLACK,
    words::{sentences, words},
};
use crate::{
    sequence::{Clip, SequenceAsset, Track},
    timeline::kind::TrackKind,
    tracks::FaceLight,
};

/// How a prompt asks for it.
const REQUESTS: [&[&str]; 9] = [
    &["light", "the", "faces"],
    &["light", "their", "faces"],
    &["light", "on", "faces"],
    &["light", "on", "the", "faces"],
    &["light", "faces"],
    &["lit", "faces"],
    &["face", "light"],
    &["face", "lights"],
    &["face", "lighting"],
];

/// Seconds in which it goes out, since the picture may glide back to the game.
const FADE: f32 = 0.3;

/// `sentence`, less the words in which it asks for the light.
pub(super) fn without_request(mut sentence: Vec<String>) -> Vec<String> {
    let found = REQUESTS.iter().find_map(|request| {
        let start = sentence.windows(request.len()).position(|it| it == *request)?;
        // "Her face lights up" asks for no lamp.
        Some(start..start + request.len())
            .filter(|it| sentence.get(it.end).is_none_or(|next| next != "up"))
    });
    if let Some(found) = found {
        let leads_in = |it: &&String| ["with", "and", "add", "use", "a"].contains(&it.as_str());
        let lead = sentence[..found.start].iter().rev().take_while(leads_in).count();
        sentence.drain(found.start - lead..found.end);
    }
    sentence
}

fn is_asked_by(prompt: &str) -> bool {
    let mut all = prompt.lines().flat_map(sentences).map(words);
    all.any(|sentence| sentence.len() != without_request(sentence.clone()).len())
}

/// The clip that lights all of a sequence which lasts `secs`.
fn whole_light(sequence: &mut SequenceAsset, secs: f32) -> Option<&mut Clip> {
    let tracks = sequence.tracks.iter_mut().filter(|it| it.kind == FaceLight::NAME);
    let mut clips = tracks.flat_map(|track| &mut track.clips);
    clips.find(|clip| clip.start < SLACK && (clip.duration - secs).abs() < SLACK)
}

/// Adds the light if the options or the `prompt` ask for it. One that lasted through the earlier draft lasts through this one.
pub(super) fn lit(mut draft: Draft, options: &DraftOptions, prompt: &str) -> Draft {
    let sequence = &mut draft.sequence;
    let old_secs = options.previous.as_ref().map_or(f32::NAN, SequenceAsset::duration);
    // With no length, it does not count toward the length of a film.
    let was_lit = whole_light(sequence, old_secs).map(|clip| clip.duration = 0.0).is_some();
    let secs = tidy(sequence.duration());
    if let Some(clip) = whole_light(sequence, 0.0).filter(|_| was_lit) {
        clip.duration = secs;
    } else if options.lights_faces || is_asked_by(prompt) {
        let light = Track::of().clip(0.0, secs, FaceLight::default()).fades(0.0, FADE.min(secs));
        sequence.tracks.push(light.build());
    }
    draft
}
