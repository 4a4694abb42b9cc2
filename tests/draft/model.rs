//! Prompts that a language model reads, against a server of the test's own.

use std::time::Duration;

use bevy_director::{cinematography::SetCheck, draft::*, tracks::Sound};

use crate::{
    clips, said,
    support::{model_server::*, sets::Level},
};

fn ask(model: LanguageModel) -> Result<Draft, DraftError> {
    let sounds = Sounds::default()
        .with("music/sad.ogg", 60.0)
        .with("music/battle.ogg", 60.0)
        .with("voices/a.ogg", 1.0);
    let options = DraftOptions::default().sounds(sounds).model(model);
    assert!(!format!("{options:?}").contains(KEY));
    draft_prompt("Mara and Tom part for ever", &Level::yard().set(), &options)
}

#[test]
fn a_premise_becomes_a_storyboard_with_lines_and_music() {
    let board = r#"```json
        {"title":"Parting","music":"music/sad.ogg","shots":[{"shot":"establishing","subject":"tower","speaker":"none","line":""},
        {"shot":"medium","subject":"Mara","speaker":"Mara","line":"I must go."},{"shot":"close_up","subject":"TOM","speaker":"tom","line":"\"), (x"}]}```"#;
    let (model, server) = serve(200, saying(board));
    let (sequence, request) = (ask(model).unwrap().sequence, server.join().unwrap());
    assert_eq!(said(&sequence), ["Mara: I must go.", "tom: \"), (x"]);
    assert_eq!(
        (sequence.name.as_str(), sequence.shots[0].name.as_deref()),
        ("Parting", Some("Establishing: tower"))
    );
    assert!(
        matches!(&clips::<Sound>(&sequence)[..], [(_, clip, sound)] if sound.file == "music/sad.ogg" && (clip.end() - sequence.duration()).abs() < 0.01)
    );
    assert_eq!(SetCheck::new(&Level::yard().set()).problems(&sequence), []);

    assert!(
        request.starts_with("POST /v1/chat/completions ")
            && request.contains(&format!("Bearer {KEY}"))
    );
    for offered in [
        r#"["none","Mara","tom"]"#,
        r#"["none","music/battle.ogg","music/sad.ogg"]"#,
        r#"["Mara","tom","tower","Castle_Gate","well"]"#,
    ] {
        assert!(request.contains(offered), "{offered} in {request}");
    }
    assert!(!request.contains("$ref"));
}

#[test]
fn a_timeout_a_refusal_or_nonsense_is_said_clearly_and_without_the_key() {
    let one_shot = |music: &str, shot: &str, subject: &str| {
        saying(&format!(
            r#"{{"music":"{music}","shots":[{{"shot":"{shot}","subject":"{subject}"}}]}}"#
        ))
    };
    for (status, body, expected) in [
        (0, String::new(), "no answer within"),
        (401, format!(r#"{{"error":{{"message":"{KEY} is wrong"}}}}"#), "401: \"[key] is wrong\""),
        (302, String::new(), "302"),
        (
            200,
            r#"{"choices":[{"message":{"content":null,"refusal":"No."}}]}"#.into(),
            "refused: \"No.\"",
        ),
        (200, saying("{\"shots\":[").replace("stop", "length"), "ran out of room"),
        (200, saying("I would rather not."), "but said: \"I would rather not.\""),
        (200, "<html>".into(), "no message"),
        (200, saying(r#"{"shots":[]}"#), "gave 0 shots"),
        (200, saying(r#"{"shots":3}"#), "no storyboard"),
        (200, one_shot("none", "wide", "dragon"), "\"dragon\", which is no entity"),
        (200, one_shot("none", "selfie", "tom"), "\"selfie\", which is no kind of shot"),
        (200, one_shot("../../x.ogg", "wide", "tom"), "no music file"),
    ] {
        let (model, server) = serve(status, body);
        let refusal =
            ask(if status == 0 { model.timeout(Duration::from_millis(500)) } else { model })
                .unwrap_err()
                .to_string();
        assert!(refusal.contains(expected) && !refusal.contains(KEY), "{refusal}");
        server.join().unwrap();
    }
    assert!(
        ask(LanguageModel::new("not an address", "tiny"))
            .unwrap_err()
            .to_string()
            .contains("address")
    );
}

fn one_line(speaker: &str) -> String {
    saying(&format!(
        r#"<think>{{hm}}</think>{{"shots":[{{"shot":"medium","subject":"Mara","speaker":"{speaker}","line":"Next time."}}]}}"#
    ))
}

#[test]
fn a_busy_server_is_asked_again_in_a_way_that_any_model_takes() {
    let (address, server) = serve_in_turn(vec![(429, String::new()), (200, one_line("Mara"))]);
    let draft =
        ask(LanguageModel::new(format!("{address}/openai/?api-version=2"), "tiny").key("x"));
    assert_eq!(said(&draft.unwrap().sequence), ["Mara: Next time."]);
    let request = server.join().unwrap();
    assert!(request.starts_with("POST /openai/chat/completions?api-version=2 "), "{request}");
    assert!(!request.contains("max_tokens") && !request.contains("temperature"));
    assert!(request.find("\"speaker\":").unwrap() < request.find("\"line\":").unwrap());
}

#[test]
fn an_escaped_key_is_hidden_and_a_speaker_must_have_been_offered() {
    for (status, body, expected) in [
        (401, r#"{"detail":"sk\/secret\u002f12345 is wrong"}"#.into(), "[key] is wrong"),
        (500, r"<p>sk\/secret\/12345</p>".into(), "<p>[key]</p>"),
        (200, one_line("tower"), "no speaker that was offered"),
    ] {
        let refusal = ask(serve(status, body).0.key("sk/secret/12345")).unwrap_err().to_string();
        assert!(refusal.contains(expected), "{refusal}");
    }
}
