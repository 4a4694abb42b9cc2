//! Chooses what a line's lips follow: its recording, or else its caption's words.

use std::sync::Arc;

use super::{Line, Recordings};
use crate::{
    playback::ActiveClip,
    speech::{Fit, Text, Utterance},
};

/// The last utterance that had to be made within a frame, which is kept for as long as its inputs stay the same.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Lips(Option<Made>);

#[derive(Clone, Debug, PartialEq)]
struct Made {
    text: String,
    language: String,
    timing: Timing,
    utterance: Arc<Utterance>,
}

#[derive(Clone, Debug)]
enum Timing {
    Paced(Fit),
    /// By the recording that says this of the line's own text.
    Recorded(Arc<Utterance>),
}

impl PartialEq for Timing {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Paced(a), Self::Paced(b)) => a == b,
            (Self::Recorded(a), Self::Recorded(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl Lips {
    /// How `clip` is said to a player who has chosen `language`, and is shown `caption`.
    pub fn utterance(
        &mut self,
        clip: &ActiveClip<Line>,
        language: &str,
        caption: &str,
        recordings: &Recordings,
    ) -> Arc<Utterance> {
        let (line, in_file) = (&clip.data, clip.data.words_in(language));
        let is_from_translator = caption != in_file.text;
        let shown = if is_from_translator { Text { text: caption, language } } else { in_file };
        let secs = if line.waits { f32::INFINITY } else { line.secs_for(caption, clip.duration) };
        let Some((voice, written)) = line.recording_in(language) else {
            return self.paced(shown, Fit::Within(secs));
        };
        match (recordings.saying(voice, written), recordings.length(voice)) {
            (Some(heard), _) if !is_from_translator => heard.clone(),
            (Some(heard), _) => self.kept(shown, Timing::Recorded(heard.clone()), || {
                recordings.reheard(voice, written, shown).map_or_else(|| heard.clone(), Arc::new)
            }),
            // The game plays it, and has told only its length.
            (None, Some(secs)) if secs > 0.0 => self
                .paced(if written.text.is_empty() { shown } else { written }, Fit::Filling(secs)),
            (None, _) => self.paced(shown, Fit::Within(secs)),
        }
    }

    fn paced(&mut self, text: Text, fit: Fit) -> Arc<Utterance> {
        self.kept(text, Timing::Paced(fit), || Arc::new(Utterance::of_words(text, fit)))
    }

    fn kept(
        &mut self,
        text: Text,
        timing: Timing,
        make: impl FnOnce() -> Arc<Utterance>,
    ) -> Arc<Utterance> {
        let Text { text, language } = text;
        self.0.take_if(|it| (&*it.text, &*it.language, &it.timing) != (text, language, &timing));
        let made =
            || Made { text: text.into(), language: language.into(), timing, utterance: make() };
        self.0.get_or_insert_with(made).utterance.clone()
    }
}
