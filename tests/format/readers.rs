//! What must hold of each reader, whatever its bytes. `cargo fuzz` searches for bytes that break it.

use std::{fs, sync::LazyLock};

use bevy::prelude::*;
use bevy_director::{
    cinematography::SetCheck,
    draft::*,
    eval::{EvalCtx, bake},
    interchange::*,
    loader::rewrite_sequence,
    prelude::*,
    sequence::ProblemSeverity,
    set::Set,
    tracks::TrackKinds,
    *,
};

fn assert_plays(sequence: &SequenceAsset) {
    let baked = bake(sequence).unwrap();
    for step in 0..=8 {
        let pose = baked.pose_at(baked.duration() / 8.0 * step as f32, &EvalCtx::still(&default()));
        let has_lens = pose.zoom.angle().is_some_and(|fov| fov < 3.2)
            || pose.zoom.height().is_some_and(f32::is_finite);
        assert!(pose.position.is_finite() && pose.rotation.is_normalized() && has_lens, "{pose:?}");
    }
}

/// It compares texts, in which a NaN equals itself.
fn assert_survives_a_save(sequence: &SequenceAsset) {
    let text = to_ron_string(sequence).unwrap();
    assert_eq!(to_ron_string(&parse_sequence(text.as_bytes()).unwrap()).unwrap(), text);
}

pub fn sequence(bytes: &[u8]) {
    static KINDS: LazyLock<TrackKinds> = LazyLock::new(TrackKinds::built_in);
    let (found, read) = (KINDS.check(bytes), parse_sequence(bytes));
    let can_play = read.as_ref().is_ok_and(|sequence| bake(sequence).is_ok());
    let only_warns = found.iter().all(|found| found.severity == ProblemSeverity::Warning);
    assert_eq!(only_warns, can_play, "{found:?}");
    let Ok(mut sequence) = read else { return };
    can_play.then(|| assert_plays(&sequence));
    assert_survives_a_save(&sequence);

    assert_eq!(rewrite_sequence(bytes, &sequence).unwrap().bytes, bytes);
    match bytes.len() % 4 {
        0 => sequence.shots.reverse(),
        1 => sequence.markers.push(Marker::at(1.0, "\"//*")),
        2 => sequence.texts.clear(),
        _ => sequence.shots.iter_mut().for_each(|shot| shot.lens = default()),
    }
    let saved = parse_sequence(&rewrite_sequence(bytes, &sequence).unwrap().bytes).unwrap();
    assert_eq!(to_ron_string(&saved).unwrap(), to_ron_string(&sequence).unwrap());
}

pub fn subtitles(bytes: &[u8]) {
    let Ok(read) = read_subtitles(bytes, None) else { return };
    for block in &read.blocks {
        assert!(block.start >= 0.0 && block.duration > 0.0 && !block.text.is_empty(), "{block:?}");
    }
    let letters = |blocks: &[TextBlock]| -> Vec<String> {
        let of = |block: &TextBlock| block.text.chars().filter(char::is_ascii_graphic).collect();
        let mut all: Vec<_> = blocks.iter().map(of).collect();
        // They are written in order of time.
        all.sort();
        all
    };
    for written in [to_srt(&read.blocks), to_webvtt(&read.blocks)] {
        let again = read_subtitles(written.as_bytes(), None).unwrap();
        assert_eq!(letters(&again.blocks), letters(&read.blocks), "{written:?}");
    }
}

pub fn gltf(bytes: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.glb");
    fs::write(&path, bytes).unwrap();
    _ = (vet_gltf(&path), load_gltf_library(&path));
    if let Ok(character) = load_gltf_character(&path) {
        let (stand_in, mut scene) =
            (tracks::StandIn::suited_to("model.glb", &character), default());
        stand_in.cast_in(&mut scene, "Hero");
        assert_survives_a_save(&scene);
        let set = yard().with_stand_in("Hero", &stand_in, character, false);
        let draft = draft_screenplay("The Hero walks to the well and waves.", &set, &default());
        draft.iter().for_each(|it| assert_plays(&it.sequence));
    }
    if let Ok(shot) = read_gltf_camera(bytes, None, |_| Ok(vec![0x3f; 400])) {
        assert_plays(&SequenceAsset::single_shot("", shot));
    }
    if let Ok(set) = read_gltf_set(bytes, |_| Ok(vec![0x3f; 400]))
        && let Ok(draft) = draft_prompt("close on Mara", &set, &default())
    {
        assert_plays(&draft.sequence);
        _ = SetCheck::new(&set).problems(&draft.sequence);
    }
}

fn table(name: &str, bytes: &[u8]) {
    const SCENE: &[u8] = br#"(name: "gate", shots: [], texts: [(start: 0, duration: 1, text: "Dusk")], tracks: [
        (kind: "Line", clips: [(start: 1, duration: 1, data: (id: "halt", text: "Halt")), (start: 2, duration: 1, data: (id: "sum", text: "=2+2"))]),
        (kind: "Choice", clips: [(start: 3, duration: 1, data: (options: [(id: "run", text: "Run")]))])])"#;
    let (folder, before) = (tempfile::tempdir().unwrap(), parse_sequence(SCENE).unwrap());
    let (path, mut sequence) = (folder.path().join(name), before.clone());
    fs::write(&path, bytes).unwrap();
    match import(&path, &mut sequence, &default()) {
        Ok(_) => {
            assert_survives_a_save(&sequence);
            assert_eq!(captions(&sequence, ""), captions(&before, ""));
        }
        Err(_) => assert_eq!(sequence, before),
    }
}

pub fn csv(bytes: &[u8]) {
    table("gate.csv", bytes);
}

pub fn fluent(bytes: &[u8]) {
    table("gate.ftl", bytes);
}

pub fn notes(bytes: &[u8]) {
    table("gate.notes.json", bytes);
}

/// Mara, Tom and a well.
fn yard() -> Set<'static> {
    read_gltf_set(include_bytes!("../fuzzed/gltf/binary"), |_| Err("none".into())).unwrap()
}

pub fn screenplay(bytes: &[u8]) {
    let (text, set) = (String::from_utf8_lossy(bytes), yard());
    // Drafted over its first half, as after a revision.
    let half =
        draft_screenplay(&text[..text.floor_char_boundary(text.len() / 2)], &set, &default());
    let options = half.map(|half| DraftOptions::default().over(half.sequence)).unwrap_or_default();
    if let Ok(draft) = draft_screenplay(&text, &set, &options) {
        assert_survives_a_save(&draft.sequence);
        assert_plays(&draft.sequence);
    }
}

pub fn prompt(bytes: &[u8]) {
    if let Ok(draft) = draft_prompt(&String::from_utf8_lossy(bytes), &yard(), &default()) {
        assert_survives_a_save(&draft.sequence);
        assert_plays(&draft.sequence);
    }
}

/// What a language model says, or if it has `"choices"`, all that its server sends.
#[cfg(feature = "llm")]
pub fn answer(bytes: &[u8]) {
    use crate::support::model_server::{KEY, saying, serve};

    let text = String::from_utf8_lossy(bytes);
    let body = if text.contains("\"choices\"") { text.into() } else { saying(&text) };
    let (model, server) = serve(200, body);
    let sounds = Sounds::default().with("music/sad.ogg", 60.0);
    let options = DraftOptions::default().sounds(sounds).model(model);
    match draft_prompt("Mara and Tom part", &yard(), &options) {
        Ok(draft) => {
            assert_survives_a_save(&draft.sequence);
            assert_plays(&draft.sequence);
            assert!(!to_ron_string(&draft.sequence).unwrap().contains(KEY));
        }
        Err(error) => assert!(!error.to_string().contains(KEY), "{error}"),
    }
    server.join().unwrap();
}
