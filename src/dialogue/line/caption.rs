//! A line as one of the texts on screen.

use bevy::{ecs::system::SystemParam, platform::collections::HashMap, prelude::*};
use textwrap::{Options, WordSplitter, core::display_width};

use super::{ActiveLines, Line};
use crate::{
    base::{
        driven::Precedence,
        refill::{Spares, reused},
    },
    camera::ViewerSettings,
    character::Speaker,
    dialogue::{ActiveText, ActiveTexts, translations::Translated, translator::Wording},
    playback::{ActiveClips, DuringCutscene, Survey, TakeTimeline},
    sequence::TextBlock,
};

/// The usual limits of subtitles. A Chinese or Japanese character takes two columns.
const COLUMNS: usize = 42;
pub(super) const COLUMNS_PER_SECOND: f32 = 17.0;

/// Past this, a text is no caption, and is left to wrap where it is drawn.
const LONGEST_WRAPPED: usize = 2000;

pub(super) fn width(text: &str) -> usize {
    display_width(text)
}

/// `text` in as few lines as fit, and those as even as can be. Breaks that the writer has made stay.
///
/// Without the `titles` feature it breaks only at spaces, which spares the core Unicode's tables.
pub(crate) fn balanced(text: &str) -> String {
    if text.contains('\n') || text.len() > LONGEST_WRAPPED {
        return text.into();
    }
    let wrap = |columns| {
        textwrap::wrap(
            text,
            Options::new(columns).break_words(false).word_splitter(WordSplitter::NoHyphenation),
        )
    };
    let fewest = wrap(COLUMNS).len();
    let mut narrower = (width(text) / fewest.max(1)..COLUMNS).map(|columns| wrap(columns.max(1)));
    narrower.find(|lines| lines.len() <= fewest).unwrap_or_else(|| wrap(COLUMNS)).join("\n")
}

/// What decides how a line's caption looks, and whether it has one.
#[derive(SystemParam)]
pub(super) struct Captioning<'w, 's> {
    survey: Res<'w, Survey>,
    settings: Option<Res<'w, ViewerSettings>>,
    takes: Query<
        'w,
        's,
        (&'static TakeTimeline, &'static Precedence, Option<&'static DuringCutscene>),
    >,
    speakers: Query<'w, 's, &'static Speaker>,
}

pub(super) fn show(
    clips: If<Res<ActiveClips<Line>>>,
    lines: Res<ActiveLines>,
    Captioning { survey, settings, takes, speakers }: Captioning,
    mut wording: Wording,
    mut texts: ResMut<ActiveTexts>,
    mut spares: ResMut<Spares<ActiveText>>,
    mut wrapped: Local<HashMap<String, String>>,
) {
    wrapped.retain(|text, _| lines.lines.iter().any(|line| line.text == *text));
    if lines.lines.is_empty() {
        return;
    }
    let settings = ViewerSettings::usable(settings.as_deref());
    for (clip, line) in
        clips.iter().zip(&lines.lines).filter(|(_, it)| !it.text.is_empty() && it.audibility > 0.0)
    {
        let Ok((timeline, _, yields)) = takes.get(clip.take) else { continue };
        if survey.has_cutscene && !clip.has_camera && yields.is_some_and(|it| !it.shows_captions) {
            continue;
        }
        let speaker = clip.entity.and_then(|entity| speakers.get(entity).ok());
        let own_name = Some(&clip.data.name).filter(|name| !name.is_empty());
        let name = own_name.or(speaker.map(|it| &it.name)).filter(|_| settings.shows_speakers);
        let name = name
            .map_or("", |name| wording.of(|it| Translated::wording(timeline, clip.part, name, it)));
        let mut spare = spares.next();
        let text = wrapped.entry_ref(&line.text).or_insert_with(|| balanced(&line.text));
        let mut block =
            TextBlock::at(clip.began.1, clip.duration, reused(&mut spare.block.text, text));
        settings.restyle(&mut block);
        // One that is held at its end must not have faded by then.
        let stays = line.is_held_at_end && clip.local_time > clip.duration / 2.0;
        texts.blocks.push(ActiveText {
            index: clip.clip,
            alpha: line.audibility * if stays { 1.0 } else { clip.weight },
            block,
            take: Some(clip.take),
            is_line: true,
            speaker: reused(&mut spare.speaker, name),
            speaker_color: clip.data.color.or(speaker.map(|it| it.color)),
            is_waiting: line.is_waiting,
        });
    }
    texts.blocks.sort_by_key(|text| text.take.and_then(|take| Some(*takes.get(take).ok()?.1)));
}
