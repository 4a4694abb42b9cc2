//! A take's shots, captions and sounds on its own clock, in every language that it has.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use bevy::prelude::*;

use crate::{
    base::language::nearest,
    character::Speaker,
    dialogue::{Choice, Language, Line, Translations, line::balanced, translations::Translated},
    sequence::{SequenceAsset, TextBlock},
    timeline::{PlacedClip, Timeline},
};

/// A text by language. That of the empty tag is as the file has it.
pub(super) type Wordings = BTreeMap<String, String>;

pub(super) struct Caption {
    /// With its times on the take's clock.
    pub block: TextBlock,
    pub text: Wordings,
    /// For a line, its place among the timeline's clips.
    pub line: Option<usize>,
}

pub(super) struct CueSheet {
    pub title: String,
    pub shots: Vec<(Range<f32>, String)>,
    pub captions: Vec<Caption>,
    /// With the empty tag first.
    pub languages: Vec<String>,
    /// The one that the game is in.
    pub language: String,
}

impl CueSheet {
    pub fn new(timeline: &Timeline, world: &World) -> Self {
        let (documents, cuts) = (world.resource::<Assets<SequenceAsset>>(), timeline.cuts.all());
        let shot = |(index, cut): (usize, &crate::timeline::Cut)| {
            let written = documents
                .get(&timeline.parts[cut.part].file.handle)
                .and_then(|it| it.shots.get(cut.shot));
            let name = written
                .and_then(|shot| shot.name.clone())
                .unwrap_or_else(|| format!("Shot {}", index + 1));
            let end = cuts.get(index + 1).map_or(timeline.duration, |next| next.start);
            (if index == 0 { 0.0 } else { cut.start }..end, name)
        };
        let languages = languages(timeline);
        let tags = languages.iter().skip(1).map(|tag| (tag.as_str(), tag.as_str()));
        let language = nearest(Language::of(world), tags).unwrap_or_default().into();
        let title =
            documents.get(&timeline.file().handle).map_or_else(default, |it| it.name.clone());
        let shots = cuts.iter().enumerate().map(shot).collect();
        let mut sheet = Self { title, shots, captions: Vec::new(), languages, language };
        let mut lines = Vec::new();
        for (index, clip) in timeline.clips.all.iter().enumerate() {
            let [start, risen, falls, end] = clip.clock.corners();
            let (fade_in, fade_out) = (risen - start, end - falls);
            let timed = |block| TextBlock {
                start: clip.start,
                duration: clip.end - clip.start,
                fade_in,
                fade_out,
                ..block
            };
            if let Some(written) = clip.data::<TextBlock>().filter(|_| clip.end > clip.start) {
                let text = sheet.wordings(|tag| {
                    Translated::wording(timeline, clip.part, &written.text, tag).into()
                });
                sheet.captions.push(Caption { block: timed(written.clone()), text, line: None });
            } else if let Some(line) = clip.data::<Line>() {
                let text = sheet.wordings(|tag| balanced(line.text_in(tag)));
                lines.push(Caption { block: timed(default()), text, line: Some(index) });
            }
        }
        sheet.captions.append(&mut lines);
        sheet
    }

    pub fn wordings(&self, text_in: impl Fn(&str) -> String) -> Wordings {
        self.languages.iter().map(|tag| (tag.clone(), text_in(tag))).collect()
    }
}

fn languages(timeline: &Timeline) -> Vec<String> {
    let mut tags = BTreeSet::from([String::new()]);
    for clip in &timeline.clips.all {
        let of_line = clip.data::<Line>().map(|line| &line.translations);
        let options = clip.data::<Choice>().into_iter().flat_map(|it| &it.options);
        let texts = clip.data::<Translations>().into_iter().flat_map(|it| &it.texts);
        let all = options.map(|it| &it.translations).chain(texts.map(|it| &it.translations));
        tags.extend(all.chain(of_line).flatten().map(|it| it.language.clone()));
    }
    tags.into_iter().collect()
}

/// What captions call whoever says the line of `clip`, in the file's language, and in which colour.
pub(super) fn speaker_of(clip: &PlacedClip, own: Option<&Speaker>) -> Option<(String, Color)> {
    let line = clip.data::<Line>()?;
    let name = Some(&line.name).filter(|name| !name.is_empty()).or(own.map(|own| &own.name))?;
    Some((name.clone(), line.color.or(own.map(|own| own.color)).unwrap_or(Color::WHITE)))
}
