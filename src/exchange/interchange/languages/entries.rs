//! All that there is to translate in a sequence, each thing under a key, and putting translations back.

use std::collections::HashMap;

use bevy::prelude::*;

use crate::{
    base::language::is_same_tag,
    dialogue::{Choice, Line, TranslatedText, Translation, Translations, translations::derived_id},
    exchange::interchange::{InterchangeError, invalid},
    sequence::{
        Clip, DocPath, Payload, SequenceAsset, Track,
        loader::{decode_payload, encode_payload, rewrite_payload},
    },
    timeline::kind::TrackKind,
};

pub(super) struct Entry {
    pub key: String,
    /// The same as Fluent can write it.
    pub fluent_key: String,
    /// The key that its words alone give, which another speaker's line may share.
    plain_key: String,
    /// Who says it, or what sort of thing it is.
    pub context: String,
    pub text: String,
    /// `None` for what is not a line.
    pub voice: Option<String>,
    pub translations: Vec<Translation>,
    /// Each with its file. Never empty. The same words under one key are one entry.
    places: Vec<(usize, Place)>,
    start: f32,
}

/// A clip is given by its track and its place in that.
#[derive(Clone, Copy)]
enum Place {
    Line(usize, usize),
    Option(usize, usize, usize),
    Name(usize, usize),
    Text(usize),
}

impl Entry {
    pub fn translation(&self, language: &str) -> Option<&Translation> {
        self.translations.iter().find(|it| is_same_tag(&it.language, language))
    }

    /// `key`, and after it all that tells this entry from others.
    pub fn words<'a>(&'a self, key: &'a str) -> [&'a str; 4] {
        [key, &self.context, &self.text, self.voice.as_deref().unwrap_or_default()]
    }

    pub fn path(&self) -> DocPath {
        match self.places[0].1 {
            Place::Text(index) => DocPath::item("texts", index),
            Place::Line(track, clip) | Place::Option(track, clip, _) | Place::Name(track, clip) => {
                DocPath::item("tracks", track).field("clips").index(clip)
            }
        }
    }
}

/// Each clip of the kind that can be read, with its track's place and its own.
pub(crate) fn clips_of<K: TrackKind>(
    sequence: &SequenceAsset,
) -> impl Iterator<Item = (usize, usize, &Clip, K)> {
    let tracks = sequence.tracks.iter().enumerate().filter(|(_, track)| track.kind == K::NAME);
    tracks.flat_map(|(track, it)| {
        let clips = it.clips.iter().enumerate();
        clips.filter_map(move |(index, clip)| Some((track, index, clip, clip.data()?)))
    })
}

/// Whether Fluent takes `id` as a message's.
pub(super) fn is_key(id: &str) -> bool {
    id.starts_with(|c: char| c.is_ascii_alphabetic())
        && id.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

/// Finds the entry that a row is for.
pub(super) struct Index(HashMap<String, Vec<usize>>);

impl Index {
    pub fn of(entries: &[Entry]) -> Self {
        let mut places = HashMap::<_, Vec<_>>::new();
        for (place, entry @ Entry { key, fluent_key, plain_key, .. }) in entries.iter().enumerate()
        {
            // The last is the key of the second speaker of some words, in a table whose keys hold no speakers.
            let shared = derived_id(plain_key, &entry.words(plain_key));
            for key in [key.clone(), fluent_key.clone(), plain_key.clone(), shared] {
                let known = places.entry(key).or_default();
                known.extend((known.last() != Some(&place)).then_some(place));
            }
        }
        Self(places)
    }

    /// The error is a notice.
    pub fn find(&self, entries: &[Entry], key: &str, speaker: &str) -> Result<usize, String> {
        let all = self.0.get(key).map_or(&[][..], Vec::as_slice);
        let only = |is_it: &dyn Fn(&Entry) -> bool| {
            let mut found = all.iter().copied().filter(|&place| is_it(&entries[place]));
            found.next().filter(|_| found.next().is_none())
        };
        let found = only(&|it| it.key == key || it.fluent_key == key)
            .or(only(&|_| true))
            .or(only(&|it| it.context == speaker));
        found.ok_or_else(|| match all {
            [] => format!("the sequence has nothing with the key {key:?}, so this is left out"),
            _ => format!("several lines could have the key {key:?}, so this is left out; write the table again"),
        })
    }
}

/// File by file, in order of time.
pub(super) fn list(sequences: &[SequenceAsset]) -> Vec<Entry> {
    // Keys are handed out in the order of the file, which a retiming does not change.
    let mut entries =
        with_unique_keys(sequences.iter().enumerate().flat_map(|(file, it)| entries_of(file, it)));
    entries.sort_by(|a, b| a.places[0].0.cmp(&b.places[0].0).then(a.start.total_cmp(&b.start)));
    entries
}

fn entries_of(file: usize, sequence: &SequenceAsset) -> Vec<Entry> {
    let of_file = clips_of::<Translations>(sequence).flat_map(|(.., all)| all.texts);
    let mut of_texts = HashMap::<_, Vec<_>>::new();
    of_file.for_each(|it| of_texts.entry(it.text).or_default().extend(it.translations));
    let plain = |(start, place), context: &str, text: &str| Entry {
        key: derived_id("text", &[text]),
        fluent_key: String::new(),
        plain_key: derived_id("text", &[text]),
        context: context.into(),
        text: text.into(),
        voice: None,
        translations: of_texts.get(text).cloned().unwrap_or_default(),
        places: vec![(file, place)],
        start,
    };
    let keyed = |entry: Entry, prefix, id: &str| {
        let plain_key = derived_id(prefix, &[if id.is_empty() { &entry.text } else { id }]);
        let key = match id.trim() {
            "" if entry.voice.is_some() => derived_id(prefix, &[&entry.context, &entry.text]),
            "" => plain_key.clone(),
            id => id.into(),
        };
        Entry { key, plain_key, ..entry }
    };

    let texts = sequence.texts.iter().enumerate();
    let mut all: Vec<_> = texts
        .map(|(index, it)| plain((it.start, Place::Text(index)), "(text)", &it.text))
        .collect();
    for (track, index, clip, Line { text, voice, name, id, translations, .. }) in clips_of(sequence)
    {
        all.push(plain((clip.start, Place::Name(track, index)), "(name)", &name));
        let speaker = sequence.tracks[track].entity_name().unwrap_or_default();
        let line = plain((clip.start, Place::Line(track, index)), speaker, &text);
        all.push(keyed(Entry { voice: Some(voice), translations, ..line }, "line", &id));
    }
    for (track, index, clip, Choice { options, .. }) in clips_of(sequence) {
        all.extend(options.into_iter().enumerate().map(|(place, option)| {
            let entry =
                plain((clip.start, Place::Option(track, index, place)), "(option)", &option.text);
            keyed(Entry { translations: option.translations, ..entry }, "option", &option.id)
        }));
    }
    all.retain(|it| {
        !it.text.trim().is_empty() || it.voice.as_ref().is_some_and(|voice| !voice.is_empty())
    });
    all
}

/// A copied clip has the id of its original. Once it differs, it gets one of its own.
fn with_unique_keys(all: impl Iterator<Item = Entry>) -> Vec<Entry> {
    let (mut entries, mut places) = (Vec::<Entry>::new(), HashMap::<String, usize>::new());
    for mut entry in all {
        let is_plain = matches!(entry.places[0].1, Place::Text(_) | Place::Name(..));
        let is_same = |other: &Entry, entry: &Entry| {
            (&other.text, &other.voice, &other.translations)
                == (&entry.text, &entry.voice, &entry.translations)
                && (is_plain || other.context == entry.context)
        };
        let first_key = entry.key.clone();
        while places.get(&entry.key).is_some_and(|&place| !is_same(&entries[place], &entry)) {
            entry.key = derived_id(&first_key, &entry.words(&entry.key));
        }
        match places.get(&entry.key) {
            Some(&place) => entries[place].places.append(&mut entry.places),
            None => {
                let prefix = if entry.voice.is_some() { "line" } else { "option" };
                entry.fluent_key = if is_key(&entry.key) {
                    entry.key.clone()
                } else {
                    derived_id(prefix, &[&entry.key])
                };
                places.insert(entry.key.clone(), entries.len());
                entries.push(entry);
            }
        }
    }
    entries
}

/// Changes a clip's data, and keeps the layout and the comments of whoever wrote it.
pub(crate) fn change<K: TrackKind>(
    data: &mut Payload,
    change: impl FnOnce(&mut K),
) -> Result<(), InterchangeError> {
    let mut value = decode_payload::<K>(data).map_err(|(_, cause)| invalid(cause))?;
    change(&mut value);
    let new = encode_payload(&value).map_err(|error| invalid(error.to_string()))?;
    *data =
        rewrite_payload(data, new, |data| encode_payload(&decode_payload::<K>(data).ok()?).ok());
    Ok(())
}

/// Writes the translations of `entries`, which [`list`] gave. A key that is in use becomes an id, so that it outlasts a rewording.
pub(super) fn store(
    sequences: &mut [SequenceAsset],
    entries: &[Entry],
) -> Result<(), InterchangeError> {
    let changed =
        sequences.iter().enumerate().map(|(file, it)| translated_tracks(file, it, entries));
    let changed = changed.collect::<Result<Vec<_>, _>>()?;
    sequences.iter_mut().zip(changed).for_each(|(sequence, tracks)| sequence.tracks = tracks);
    Ok(())
}

fn translated_tracks(
    file: usize,
    sequence: &SequenceAsset,
    entries: &[Entry],
) -> Result<Vec<Track>, InterchangeError> {
    let (mut tracks, mut texts) = (sequence.tracks.clone(), Vec::new());
    for Entry { key, text, translations, places, .. } in
        entries.iter().filter(|it| !it.translations.is_empty())
    {
        let places = || places.iter().filter(|(own, _)| *own == file).map(|(_, place)| place);
        for place in places() {
            match *place {
                Place::Line(track, clip) => {
                    change(&mut tracks[track].clips[clip].data, |line: &mut Line| {
                        line.translations.clone_from(translations);
                        line.id.clone_from(key);
                    })?
                }
                Place::Option(track, clip, index) => {
                    change(&mut tracks[track].clips[clip].data, |choice: &mut Choice| {
                        choice.options[index].translations.clone_from(translations);
                        choice.options[index].id.clone_from(key);
                    })?
                }
                Place::Name(..) | Place::Text(_) => {}
            }
        }
        if places().any(|place| matches!(place, Place::Name(..) | Place::Text(_))) {
            texts.push(TranslatedText { text: text.clone(), translations: translations.clone() });
        }
    }
    if !texts.is_empty() {
        let known =
            clips_of::<Translations>(sequence).next().map(|(track, clip, ..)| (track, clip));
        let (track, clip) = known.unwrap_or_else(|| {
            let (kind, clips) = (Translations::NAME.into(), vec![default()]);
            tracks.push(Track { kind, clips, ..default() });
            (tracks.len() - 1, 0)
        });
        change(&mut tracks[track].clips[clip].data, |all: &mut Translations| {
            // Those of texts that are gone stay, in case the wording comes back.
            let places: HashMap<_, _> =
                all.texts.iter().map(|it| it.text.clone()).zip(0..).collect();
            texts.into_iter().for_each(|new| match places.get(&new.text) {
                Some(&place) => all.texts[place] = new,
                None => all.texts.push(new),
            });
        })?;
    }
    Ok(tracks)
}
