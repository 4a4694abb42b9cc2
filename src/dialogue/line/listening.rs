//! Finds lines' words in their recordings, on another thread, and keeps what it found while it may be wanted.

use std::sync::Arc;

use bevy::{
    platform::collections::HashMap,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};

use crate::speech::{Hearing, Text, Utterance};

/// The seconds of recordings that are kept though nothing uses them, so that a line that comes again starts at once.
const SPARE_SECS: f32 = 600.0;
/// The least that a recording counts for against that.
const LEAST_SECS: f32 = 2.0;
/// The texts that are kept for one recording though nothing uses them.
const SPARE_TEXTS: usize = 4;
/// The longest recording that is searched within a frame.
const LONGEST_IN_FRAME: f32 = 30.0;

/// While a timeline holds a copy, what it was made for is not forgotten.
#[derive(Clone, Default)]
pub(super) struct Lease(Arc<()>);

impl Lease {
    fn is_held(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}

#[derive(Default)]
pub(super) struct Listener {
    files: HashMap<String, File>,
    /// Counts the times that a file has been asked for.
    clock: u64,
}

#[derive(Default)]
struct File {
    lease: Lease,
    last_asked: u64,
    /// `None` while it loads, or if it could not.
    hearing: Option<Arc<Hearing>>,
    /// The oldest first.
    sayings: Vec<Saying>,
}

struct Saying {
    lease: Lease,
    text: String,
    language: String,
    search: Search,
}

enum Search {
    Running(Task<Found>),
    Done(Found),
}

struct Found {
    utterance: Arc<Utterance>,
    has_words: bool,
}

impl Saying {
    fn start(hearing: Arc<Hearing>, text: Text) -> Self {
        let (text, language) = (text.text.to_owned(), text.language.to_owned());
        let owned = (text.clone(), language.clone());
        let task = AsyncComputeTaskPool::get().spawn(async move {
            let text = Text { text: &owned.0, language: &owned.1 };
            let said = hearing.saying(text);
            let has_words = said.is_some();
            Found { utterance: Arc::new(said.unwrap_or_else(|| hearing.guessed(text))), has_words }
        });
        Self { lease: Lease::default(), text, language, search: Search::Running(task) }
    }

    fn is_of(&self, text: Text) -> bool {
        text == Text { text: &self.text, language: &self.language }
    }
}

impl Listener {
    /// Makes room for a file that has begun to load. Gives the files that it forgot.
    pub fn add(&mut self, voice: &str) -> Vec<String> {
        let mut unused: Vec<_> = self.files.iter().filter(|it| !it.1.lease.is_held()).collect();
        unused.sort_by_key(|it| std::cmp::Reverse(it.1.last_asked));
        let mut room = SPARE_SECS;
        let beyond_room = unused.into_iter().skip_while(|(_, file)| {
            room -= file.hearing.as_ref().map_or(0.0, |it| it.secs()).max(LEAST_SECS);
            room >= 0.0
        });
        let forgotten: Vec<_> = beyond_room.map(|it| it.0.clone()).collect();
        forgotten.iter().for_each(|voice| self.forget(voice));
        self.files.insert(voice.into(), File::default());
        forgotten
    }

    pub fn forget(&mut self, voice: &str) {
        self.files.remove(voice);
    }

    /// Takes in a file that has loaded.
    pub fn hear(&mut self, voice: &str, hearing: Hearing) {
        self.files.entry_ref(voice).or_default().hearing = Some(Arc::new(hearing));
    }

    /// Has `text` searched for in `voice`, if that has loaded. Gives what keeps the result, and whether no search is running.
    pub fn ask(&mut self, voice: &str, text: Text) -> (Vec<Lease>, bool) {
        let Some(file) = self.files.get_mut(voice) else { return (Vec::new(), true) };
        self.clock += 1;
        file.last_asked = self.clock;
        let Some(hearing) = &file.hearing else { return (vec![file.lease.clone()], true) };
        let place = file.sayings.iter().position(|it| it.is_of(text)).unwrap_or_else(|| {
            let unused = file.sayings.iter().filter(|it| !it.lease.is_held()).count();
            let oldest = file.sayings.extract_if(.., |it| !it.lease.is_held());
            oldest.take(unused.saturating_sub(SPARE_TEXTS)).for_each(drop);
            file.sayings.push(Saying::start(hearing.clone(), text));
            file.sayings.len() - 1
        });
        let Saying { lease, search, .. } = &mut file.sayings[place];
        if let Search::Running(task) = search
            && let Some(found) = check_ready(task)
        {
            *search = Search::Done(found);
        }
        (vec![file.lease.clone(), lease.clone()], matches!(search, Search::Done(_)))
    }

    fn found(&self, voice: &str, text: Text) -> Option<&Found> {
        match &self.files.get(voice)?.sayings.iter().find(|it| it.is_of(text))?.search {
            Search::Running(_) => None,
            Search::Done(found) => Some(found),
        }
    }

    pub fn saying(&self, voice: &str, text: Text) -> Option<&Arc<Utterance>> {
        self.found(voice, text).map(|found| &found.utterance)
    }

    /// How `voice` says `shown`, if it says that and not what is `written`, which may be only a translator's key.
    ///
    /// A game's translator is not asked until its text is due, so this search cannot be done ahead.
    pub fn reheard(&self, voice: &str, written: Text, shown: Text) -> Option<Utterance> {
        let hearing = self.files.get(voice)?.hearing.as_ref()?;
        let is_wanted =
            !self.found(voice, written)?.has_words && hearing.secs() <= LONGEST_IN_FRAME;
        is_wanted.then(|| hearing.saying(shown))?
    }
}
