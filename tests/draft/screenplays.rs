//! What a page of Fountain becomes.

use bevy::prelude::*;
use bevy_director::{
    cinematography::SetCheck, dialogue::Line, draft::*, loader::save_sequence, prelude::*,
    tracks::*,
};

use crate::{
    Screening, clips, drafted, said, shot_at,
    support::{Game, sets::Level},
};

const PAGE: &str = "Title: **The Well**
Author: Somebody

# Act one
= They meet.

FADE IN:

EXT. YARD - DUSK #1#

/* MARA
An older line. */

MARA
You *came*. [[too curt?]]
I thought that 2 * 3
was \\*six\\*.

TOM (CONT'D)
(to Mara)
I said so.

MARA
Run!

@tom ^
Stay!

THE CROWN (V.O.)
So it began.

> THE END <
";

#[test]
fn each_element_of_fountain_is_read() {
    let Draft { sequence, notices, .. } = drafted(PAGE, &Level::yard());
    assert_eq!((sequence.name.as_str(), &notices[..]), ("The Well", &[][..]));
    let first = "Mara: You came. I thought that 2 * 3 was *six*.";
    assert_eq!(
        said(&sequence),
        [first, "tom: I said so.", "Mara: Run!", "tom: Stay!", "The Crown: So it began."]
    );
    let lines = clips::<Line>(&sequence);
    assert_eq!(lines[2].1.start, lines[3].1.start);
    assert!(
        lines[0].1.end() < lines[1].1.start
            && lines.iter().all(|(_, clip, line)| clip.duration > Line::reading_secs(&line.text))
    );
    assert_eq!(
        (clips::<Fade>(&sequence)[0].1.start, sequence.texts[0].text.as_str()),
        (0.0, "THE END")
    );
    let looks = |who: &str, at: &str, t: f32| {
        clips::<Gaze>(&sequence).iter().any(|(it, clip, gaze)| {
            it == who && gaze.at.entity_name() == Some(at) && clip.weight_at(t) == 1.0
        })
    };
    assert!(looks("Mara", "tom", lines[1].1.start) && looks("tom", "Mara", lines[1].1.start));
    assert_eq!(TrackKinds::built_in().problems(&sequence), []);
}

#[test]
fn a_page_is_the_same_however_it_was_saved() {
    let (folder, clean) = (tempfile::TempDir::new().unwrap(), drafted(PAGE, &Level::yard()));
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let indented =
        PAGE.replace("\nMARA\nYou", "\n\t\t\tMARA\n\tYou").replace("\nTOM", "\n      TOM");
    for (name, bytes) in [
        ("Windows", PAGE.replace('\n', "\r\n").into_bytes()),
        ("old Mac", PAGE.replace('\n', "\r").into_bytes()),
        ("a byte order mark", format!("\u{feff}{PAGE}").into_bytes()),
        ("UTF-16", utf16(&format!("\u{feff}{PAGE}"))),
        ("spaces at the ends", PAGE.replace('\n', " \n").into_bytes()),
        ("indented", indented.into_bytes()),
        ("no last newline", PAGE.trim_end().into()),
        ("a curly apostrophe", PAGE.replace("CONT'D", "cont’d").into_bytes()),
    ] {
        std::fs::write(folder.path().join("page.fountain"), bytes).unwrap();
        let (text, _) = read_screenplay(&folder.path().join("page.fountain")).unwrap();
        assert!(drafted(&text, &Level::yard()) == clean, "{name}");
    }
}

#[test]
fn action_becomes_walks_looks_and_cues() {
    let mut level = Level::yard().with("cart", [-3.5, 0.0, -2.5], [3.0, 1.2, 1.0]);
    level.animations = vec![(1, "Wave_Hello"), (1, "idle")];
    let page = "Mara walks to the well and looks at\nthe castle gate. Tom waves.\n\nTOM\n(running to Mara)\nWait for me!";
    let Draft { sequence, notices, .. } = drafted(page, &level);
    assert_eq!(notices, []);
    assert_eq!(
        (sequence.actors[0].target.entity_name(), sequence.actors[0].cues[0].anim.as_str()),
        (Some("tom"), "Wave_Hello")
    );
    assert_eq!(clips::<Gaze>(&sequence)[0].2.at.entity_name(), Some("Castle_Gate"));
    let mut screening = Screening::new(&level, &sequence);
    for step in 0..100 {
        let now = &screening.go_to(sequence.duration() * step as f32 / 100.0).level;
        assert!(
            now.scenery[1..]
                .iter()
                .all(|it| now.people.iter().all(|who| !it.holds(who.foot + Vec3::Y * 0.5, 0.2))),
            "{step}"
        );
    }
    let [mara, tom] = [0, 1].map(|person| screening.level.people[person].foot);
    assert!(
        (1.0..2.2).contains(&mara.distance(level.scenery[1].foot))
            && (1.0..1.8).contains(&tom.distance(mara)),
        "{mara} {tom}"
    );
    assert_eq!(SetCheck::new(&level.set()).problems(&sequence), []);
}

#[test]
fn shot_directions_are_obeyed() {
    let page = "INT. YARD\n\nMARA\nOne.\n\nCLOSE ON MARA\n\nMARA\nTwo.\n\nOVER MARA'S SHOULDER\nTOM\nThree.\n\n\
        INSERT - THE WELL\n\n.CLOSE ON MARA\n\nTOM\nFour.\n\nTWO SHOT\n\nMARA\nFive.";
    let Draft { sequence, notices, .. } = drafted(page, &Level::yard());
    assert_eq!(notices, []);
    let names: Vec<_> = sequence.shots.iter().map(|shot| shot.name.as_deref().unwrap()).collect();
    let directed = ["Close-up: Mara", "Over the shoulder: tom", "Close-up: well", "Close-up: Mara"];
    assert!(
        names.windows(4).any(|run| run == directed) && names.ends_with(&["Two-shot"]),
        "{names:?}"
    );
    let second = clips::<Line>(&sequence)[1].1.start;
    assert_eq!(shot_at(&sequence, second).name.as_deref(), Some("Close-up: Mara"));
    let mut screening = Screening::new(&Level::yard(), &sequence);
    assert!(screening.go_to(second).sees(0) && screening.size_of(0) < 0.8);
}

#[test]
fn what_is_not_understood_or_found_is_listed_by_its_line_and_kept_as_a_marker() {
    let page = "EXT. YARD\n\nThe wind howls. Mara walks to the stable.\n\nMARRA\nWho?\n\nTOM\n(juggling)\nMe.\n\n\
        CLOSE ON THE DRAGON\n\nMara does not walk to the well.\nHe looks at the gate.\n\nWIPE TO:\n\nMara waits. [[left open";
    let Draft { sequence, notices, .. } = drafted(page, &Level::yard());
    for (line, words, is_marked) in [
        (3, "The wind howls", true),
        (3, "named \"stable\"", false),
        (5, "did you mean \"Mara\"", false),
        (9, "juggling", true),
        (12, "CLOSE ON THE DRAGON", true),
        (14, "Mara does not walk", true),
        (15, "\"he\" is taken to be \"Mara\"", false),
        (15, "\"gate\" is taken to be \"Castle_Gate\"", false),
        (17, "WIPE TO:", true),
        (19, "[[ is never closed", false),
    ] {
        assert!(
            notices.iter().any(|it| it.line == line && it.cause.contains(words)),
            "{words}: {notices:#?}"
        );
        assert!(!is_marked || sequence.markers.iter().any(|it| it.name.contains(words)), "{words}");
    }
    assert_eq!(said(&sequence), ["Marra: Who?", "tom: Me."]);
    assert!(clips::<Walk>(&sequence).iter().all(|(.., walk)| walk.to.is_empty()));
}

#[test]
fn a_line_is_as_long_as_its_voice() {
    let page = "MARA\nHalt. [[voice: voices/en/warning.ogg]]\n\nTOM\nWho, me?\n\nMARA\nYes. [[voice: ../secret.ogg]]";
    let id = clips::<Line>(&drafted(page, &Level::yard()).sequence)[1].2.id.clone();
    let sounds = Sounds::in_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/assets"))
        .with(format!("vo/{id}.wav"), 7.0);
    let draft =
        draft_screenplay(page, &Level::yard().set(), &DraftOptions::default().sounds(sounds))
            .unwrap();
    let lines = clips::<Line>(&draft.sequence);
    assert!(lines[0].1.duration > 2.0 && lines[0].2.voice == "voices/en/warning.ogg");
    assert_eq!((lines[1].1.duration, &lines[1].2.voice), (7.1, &format!("vo/{id}.wav")));
    assert!(
        lines[2].2.voice.is_empty()
            && draft.notices[0].line == 8
            && draft.notices[0].cause.contains("outside the assets folder")
    );
}

#[test]
fn scenes_become_a_film_and_each_plays_alone_too() {
    let page = "EXT. YARD - DAY\n\nMara walks to the well.\n\nDISSOLVE TO:\n\n.A ../../ROOM\n\nMARA\nHere.\n\nEXT. YARD - DAY\n\nTOM\nThere.";
    let (level, folder) = (Level::yard(), tempfile::TempDir::new().unwrap());
    let film = draft_screenplay(
        page,
        &level.set(),
        &DraftOptions::default().film("sequences/act.dir.ron"),
    )
    .unwrap();
    let paths: Vec<_> =
        film.scenes.iter().map(|(path, _)| path.trim_start_matches("sequences/act.")).collect();
    assert_eq!(paths, ["ext-yard-day.dir.ron", "a-room.dir.ron", "ext-yard-day.2.dir.ron"]);
    assert_eq!(
        film.sequence.duration(),
        film.scenes.iter().map(|(_, scene)| scene.duration()).sum::<f32>()
    );
    assert_eq!(clips::<Dissolve>(&film.sequence)[0].1.start + 0.5, film.scenes[0].1.duration());
    for (path, scene) in &film.scenes {
        assert_eq!(SetCheck::new(&level.set()).problems(scene), [], "{path}");
        save_sequence(scene, &folder.path().join(path)).unwrap();
    }
    let at_well = Screening::new(&level, &film.scenes[1].1).go_to(0.1).level.people[0].foot;
    assert!(at_well.distance(level.scenery[1].foot) < 2.2);

    let mut game = Game::in_folder(folder.path(), |_| {});
    let mara = level.spawn(game.world(), false)[0];
    game.play(film.sequence);
    game.wait_for(|game| game.phase() == DirectorPhase::Shooting);
    game.seek(film.scenes[0].1.duration() + 3.5);
    game.step();
    assert!(game.get::<Transform>(mara).translation.distance(at_well) < 0.01);
    assert_eq!(game.resource::<ActiveTexts>().blocks[0].block.text, "Here.");
}

#[test]
fn a_page_past_a_limit_or_with_nothing_in_it_is_refused() {
    let refusal = |page: &str, level: &Level| {
        draft_screenplay(page, &level.set(), &default()).unwrap_err().to_string()
    };
    let crowd = (0..=MAX_CHARACTERS)
        .fold(Level::ground(), |level, n| level.person(&format!("p{n}"), n as f32, 0.0));
    let chorus: String = (0..=MAX_CHARACTERS).map(|n| format!("P{n}\nAye.\n\n")).collect();
    assert!(refusal(&chorus, &crowd).contains("64 characters"));
    assert!(refusal(&"TOM\nNo.\n\n".repeat(MAX_STEPS), &Level::yard()).contains("10000 lines"));
    assert!(refusal(&"x".repeat(MAX_SCREENPLAY_BYTES + 1), &Level::yard()).contains("bytes"));
    for page in ["", "Title: Only this", "Dear diary, it rained."] {
        assert!(refusal(page, &Level::yard()).contains("no dialogue"));
    }
}

#[test]
fn a_line_is_said_to_whichever_of_the_last_speakers_has_just_acted() {
    let (level, talk) = (Level::yard().person("Ana", 0.0, 3.0), "TOM\nWell?\n\nMARA\nGo.");
    for (action, listener) in [("", "Mara"), ("Tom walks to the well.", "tom")] {
        let sequence = drafted(&format!("{talk}\n\n{action}\n\nANA\nIt is dry."), &level).sequence;
        let gaze = clips::<Gaze>(&sequence).into_iter().rfind(|it| it.0 == "Ana").unwrap().2;
        assert_eq!(gaze.at.entity_name(), Some(listener), "{action}");
    }
}
