//! The preview bakes again only what an edit has changed, and must still show the document as it now is.

use bevy::prelude::*;
use bevy_director::{prelude::*, tracks::Fade};
use proptest::prelude::*;

use crate::support::{designer::Designer, *};

/// The playhead. A clip that starts at 0 is under it, and one that starts at 4 is not.
const NOW: f32 = 1.0;
const NAMES: [&str; 2] = ["a", "b"];

fn fades(red: f32) -> Track {
    let fade = |green| Fade::to(Color::srgb(red, green, 0.0));
    Track::of().on("a").clip(0.0, 2.0, fade(0.0)).clip(0.0, 2.0, fade(1.0)).build()
}

fn actor(name: &str) -> ActorTrack {
    let cues = ["walk", "run"].map(|anim| ActorCue::at(0.0, 2.0, anim)).into();
    ActorTrack { cues, ..ActorTrack::entity(name) }
}

fn edit(sequence: &mut SequenceAsset, change: u8, [outer, inner]: [usize; 2]) {
    let SequenceAsset { tracks, texts, actors, .. } = sequence;
    let (track, actor) = (&mut tracks[outer], &mut actors[outer]);
    let shift = |start: &mut f32| *start = 4.0 - *start;
    match change {
        0 => shift(&mut track.clips[inner].start),
        1 => track.mute = !track.mute,
        2 => track.target = Some(TargetRef::Entity(NAMES[inner].into())),
        3 => track.kind = ["Fade", "Unknown"][inner].into(),
        4 => track.clips.swap(0, 1),
        5 => tracks.swap(0, 1),
        6 => shift(&mut texts[inner].start),
        7 => texts[inner].text.push('!'),
        8 => texts.insert(inner, TextBlock::at(0.0, 2.0, "new")),
        9 => shift(&mut actor.cues[inner].start),
        10 => actor.target = TargetRef::Entity(NAMES[inner].into()),
        11 => actor.cues.swap(0, 1),
        _ => actors.swap(0, 1),
    }
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn after_any_edit_the_preview_has_the_documents_clips(
        edits in prop::collection::vec((0..13_u8, [0..2_usize, 0..2]), 80),
    ) {
        let mut d = Designer::editing(SequenceAsset {
            shots: vec![slide(0.0, 8.0, 0.0)],
            tracks: vec![fades(0.0), fades(1.0)],
            texts: ["one", "two"].map(|text| TextBlock::at(0.0, 2.0, text)).into(),
            actors: NAMES.map(actor).into(),
            ..SequenceAsset::empty("edited")
        });
        let entities = NAMES.map(|name| d.app.world_mut().spawn((Name::new(name), Transform::default())).id());
        let entity = |target: &TargetRef| Some(entities[usize::from(*target == TargetRef::Entity("b".into()))]);
        d.session_mut().playhead = NOW;
        for (change, places) in edits {
            edit(&mut d.session_mut().sequence, change, places);
            d.step();
            let (world, document) = (d.app.world(), d.take());

            let playing = document.tracks.iter().filter(|it| !it.mute && it.kind == "Fade");
            let written = playing.flat_map(|track| {
                let clips = track.clips.iter().filter(|it| it.start < NOW);
                clips.map(|it| (track.target.as_ref().and_then(entity), it.data::<Fade>().unwrap().color))
            });
            let shown = world.resource::<ActiveClips<Fade>>().iter().map(|it| (it.entity, it.data.color));
            prop_assert_eq!(Vec::from_iter(shown), Vec::from_iter(written));

            let written = document.texts.iter().filter(|it| it.start < NOW).map(|it| &it.text);
            let shown = world.resource::<ActiveTexts>().blocks.iter().map(|it| &it.block.text);
            prop_assert_eq!(Vec::from_iter(shown), Vec::from_iter(written));

            let written = document.actors.iter().flat_map(|actor| {
                actor.cues.iter().filter(|it| it.start < NOW).map(|it| (entity(&actor.target), &it.anim))
            });
            let shown = world.resource::<ActiveActorCues>().cues.iter().map(|it| (it.entity, &it.cue.anim));
            prop_assert_eq!(Vec::from_iter(shown), Vec::from_iter(written));
        }
    }
}
