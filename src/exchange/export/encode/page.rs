//! One HTML file: the player, and a compressed `.glb` that holds the scene, its sounds and all its words.
//!
//! No text of the user's stands in the page itself. `web/src/film.ts` describes the data.

use std::{collections::BTreeMap, fs, io::Write, ops::Range, path::Path};

use base64::Engine;
use bevy::{prelude::*, tasks::block_on};
use serde_json::{Value, json};

use super::{ExportError, Plan};
use crate::{
    dialogue::{Choice, Line, translations::Translated},
    exchange::export::{
        branches::{Offer, Segment},
        cue_sheet::{Caption, CueSheet},
        scene::{Glb, Recording, to_png},
    },
    sequence::TextAnchor,
    tracks::{Pcm, Sound, SoundRole},
};

const TEMPLATE: &str = include_str!("../../../../web/page.html");
const STYLE: &str = include_str!("../../../../web/page.css");
/// Of the scene, unpacked, which a tab must hold several times over.
const MOST_BYTES: usize = 256 << 20;
/// Of the packed scene in one element. A tab dies of one long text.
const PART_BYTES: usize = 3 << 20;
/// Seconds that music goes on for while a choice waits.
const CHOOSING: f32 = 30.0;
/// Seconds of a sound file that may go unheard before it is cut.
const SPARE: f32 = 0.5;

struct Film<'a> {
    plan: &'a Plan,
    sheet: &'a CueSheet,
    server: &'a AssetServer,
    glb: Glb,
    /// For each sound file and the milliseconds of it that are heard, its buffer view and the second at which that begins.
    files: BTreeMap<(String, [u32; 2]), Option<(usize, f32)>>,
}

pub(super) fn write(
    plan: &Plan,
    mut recording: Recording,
    script: &str,
    server: &AssetServer,
    path: &Path,
) -> Result<(), ExportError> {
    let glb = recording.write(plan);
    let mut film = Film { plan, sheet: &plan.cue_sheet, server, glb, files: default() };
    let data = film.describe(&recording);
    film.glb.top.insert("extras".into(), json!({"film": data}));
    let scene = film.glb.into_bytes()?;
    if scene.len() > MOST_BYTES {
        return Err(ExportError::Settings(format!(
            "the scene passes a page's limit of {} MiB; export a .glb or a video",
            MOST_BYTES >> 20
        )));
    }
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), default());
    packer.write_all(&scene)?;
    let element = |part: &[u8]| {
        let text = base64::prelude::BASE64_STANDARD.encode(part);
        format!(r#"<script class="data" type="application/octet-stream">{text}</script>"#)
    };
    let data: String = packer.finish()?.chunks(PART_BYTES).map(element).collect();
    let parts = TEMPLATE.split("@@").map(|part| match part {
        "style" => STYLE,
        "data" => &data,
        "script" => script,
        markup => markup,
    });
    Ok(fs::write(path, parts.collect::<String>())?)
}

fn css(color: Color) -> String {
    color.to_srgba().to_hex()
}

impl Film<'_> {
    fn describe(&mut self, recording: &Recording) -> Value {
        let (plan, sheet) = (self.plan, self.sheet);
        let shots: Vec<_> = sheet
            .shots
            .iter()
            .map(|(times, name)| json!({"start": times.start, "end": times.end, "name": name}))
            .collect();
        let shown = sheet
            .captions
            .iter()
            .filter(|it| self.reached(it.block.start..it.block.end()).is_some());
        let captions: Vec<_> = shown.map(|it| self.caption(it, recording)).collect();
        let sounds: Vec<_> =
            (0..plan.timeline.clips.all.len()).filter_map(|clip| self.sound(clip)).collect();
        let sky = self.sky(recording);
        json!({
            "title": sheet.title, "fps": plan.fps, "aspect": plan.size.x as f32 / plan.size.y as f32,
            "languages": sheet.languages, "language": sheet.language,
            "segments": plan.segments.iter().map(|it| self.segment(it)).collect::<Vec<_>>(),
            "shots": shots, "captions": captions, "sounds": sounds, "musicUnderVoice": plan.soundtrack.music_under_voice,
            "cameras": recording.cameras.to_json(), "surroundings": recording.surroundings.as_ref().map(|it| &it.settings), "sky": sky,
            "font": self.glb.add_bytes(crate::dialogue::titles::INTER, None),
        })
    }

    fn sky(&mut self, recording: &Recording) -> Option<Value> {
        let (image, brightness, rotation) = recording.surroundings.as_ref()?.skybox.as_ref()?;
        let Some(faces) = (0..6).map(|layer| to_png(image, layer)).collect::<Option<Vec<_>>>()
        else {
            let notice = "the skybox is compressed, or is kept only on the GPU, and is left out";
            self.plan.notices.add(notice.into());
            return None;
        };
        let faces: Vec<_> = faces.iter().map(|face| self.glb.add_bytes(face, None)).collect();
        Some(json!({"faces": faces, "brightness": brightness, "rotation": rotation}))
    }

    /// With a range of frames, the recording begins in the middle of the only segment.
    fn segment(&self, segment: &Segment) -> Value {
        let (zero, end) =
            (self.plan.secs(self.plan.frames.start), self.plan.secs(self.plan.frames.end - 1));
        let start = segment.start.max(zero);
        let spans = self.plan.itinerary.0[segment.spans.clone()].iter();
        let spans = spans.map(|it| json!({"start": it.start - start, "secs": it.secs, "time": it.time, "isHeld": it.is_held}));
        json!({
            "start": start - zero, "secs": (segment.start + segment.secs).min(end) - start,
            "spans": spans.collect::<Vec<_>>(), "choice": segment.choice.as_ref().map(|it| self.choice(it)),
        })
    }

    fn choice(&self, Offer { stop, exits, preferred }: &Offer) -> Value {
        let stop = &self.plan.timeline.stops[*stop];
        let written = self.plan.timeline.clips.all[stop.clip].data::<Choice>();
        let option = |&(exit, segment): &(usize, Option<usize>)| {
            let own = written.and_then(|choice| choice.options.get(exit));
            let text = self.sheet.wordings(|tag| {
                own.map_or(stop.exits[exit].branch.name.as_str(), |it| it.text_in(tag)).into()
            });
            if segment.is_none() {
                self.plan.notices.add(format!(
                    "the option {:?} leads to another file, so the page ends there",
                    text[""]
                ));
            }
            json!({"text": text, "segment": segment})
        };
        json!({"from": stop.from, "options": exits.iter().map(option).collect::<Vec<_>>(), "preferred": preferred})
    }

    fn caption(&self, Caption { block, text, line }: &Caption, recording: &Recording) -> Value {
        let timeline = &self.plan.timeline;
        let clip = line.map(|line| &timeline.clips.all[line]);
        let speaker = line.and_then(|line| recording.speakers.get(&line));
        let speaker = speaker.zip(clip).map(|((name, color), clip)| {
            let wording = |tag: &str| Translated::wording(timeline, clip.part, name, tag).into();
            json!({"name": self.sheet.wordings(wording), "color": css(*color)})
        });
        let said = clip.and_then(|clip| clip.data::<Line>());
        let needs = said.map(|line| {
            let secs = |tag: &str| line.secs_for(line.text_in(tag), 0.0);
            BTreeMap::from_iter(self.sheet.languages.iter().map(|tag| (tag, secs(tag))))
        });
        let anchor = match block.anchor {
            TextAnchor::TopCenter => "top",
            TextAnchor::Center => "middle",
            TextAnchor::LowerThird => "bottom",
        };
        let style = block.style.usable();
        json!({
            "start": block.start, "end": block.end(), "fadeIn": block.fade_in, "fadeOut": block.fade_out, "text": text, "anchor": anchor,
            "size": style.font_size, "color": css(style.color), "hasShadow": style.shadow, "background": style.background.map(css),
            "speaker": speaker, "needs": needs,
        "line": said.zip(clip).map(|(line, clip)| json!({"id": line.id, "speaker": clip.source.target.as_deref().unwrap_or_default(), "text": line.text})),
        })
    }

    fn sound(&mut self, index: usize) -> Option<Value> {
        let (sheet, clip) = (self.sheet, &self.plan.timeline.clips.all[index]);
        let line = clip.data::<Line>();
        let spoken = line.map(|line| Sound::new("", SoundRole::Voice).volume(line.volume));
        let sound = spoken.or_else(|| clip.data::<Sound>().cloned())?;
        let plays_on =
            line.is_some() || matches!(sound.role, SoundRole::Music | SoundRole::Ambience);
        let offset = sound.offset + clip.clock.local_time(clip.start);
        let (times, waits) = self.reached(clip.start..clip.end)?;
        let in_file = |t: f32| offset + (t - clip.start) * clip.clock.rate;
        let heard = match line {
            // A line is never cut off.
            Some(_) => 0.0..f32::MAX,
            None => in_file(times.start)..in_file(times.end + if plays_on { waits } else { 0.0 }),
        };
        let mut skipped = 0.0;
        let file = |tag: &String| {
            let path = line.map_or(Some(&sound.file[..]), |line| line.voice_in(tag))?;
            let (view, start) = self.file(path, heard.clone(), sound.looping)?;
            skipped = start;
            Some((tag.clone(), view))
        };
        let files: BTreeMap<_, _> = sheet.languages.iter().filter_map(file).collect();
        let [start, risen, falls, end] = clip.clock.corners();
        let fades = if line.is_some() { [0.0; 2] } else { [risen - start, end - falls] };
        (!files.is_empty()).then(|| {
            json!({
                "start": clip.start, "end": clip.end, "fadeIn": fades[0], "fadeOut": fades[1], "files": files, "volume": sound.volume,
                "offset": offset - skipped, "rate": clip.clock.rate, "loops": sound.looping,
                "isLine": line.is_some(), "isMusic": sound.role == SoundRole::Music, "playsOn": plays_on,
            })
        })
    }

    /// The part of `times`, on the take's clock, that the page shows, and the seconds for which that clock may stand still in it.
    fn reached(&self, times: Range<f32>) -> Option<(Range<f32>, f32)> {
        let plan = self.plan;
        let [first, last] = [plan.frames.start, plan.frames.end].map(|frame| plan.secs(frame));
        let (mut all, mut waits) = (f32::MAX..f32::MIN, 0.0);
        for span in plan.itinerary.0.iter().filter(|it| it.start <= last && it.end() >= first) {
            let [from, to] =
                [span.start.max(first), span.end().min(last)].map(|it| span.time_at(it) as f32);
            if from <= times.end && to >= times.start {
                all = all.start.min(from.max(times.start))..all.end.max(to.min(times.end));
                waits += if span.is_held { span.secs as f32 } else { 0.0 };
            }
        }
        let mut offers = plan.segments.iter().filter_map(|it| it.choice.as_ref());
        waits +=
            CHOOSING * f32::from(offers.any(|it| plan.timeline.stops[it.stop].from <= times.end));
        (all.start <= all.end).then_some((all, waits))
    }

    /// The buffer view that holds the seconds of a sound file that are `heard`, and the second at which it begins.
    fn file(&mut self, path: &str, heard: Range<f32>, loops: bool) -> Option<(usize, f32)> {
        let key = (path.into(), [heard.start, heard.end].map(|secs| (secs * 1e3) as u32));
        *self.files.entry(key).or_insert_with(|| {
            let bytes = block_on(Pcm::read(self.server.clone(), path.into()))
                .and_then(|it| Some(it).filter(|it| !it.is_empty()).ok_or("it is empty".into()));
            let part = |bytes: Vec<u8>| {
                let pcm =
                    (heard.end < f32::MAX).then(|| Pcm::decode(bytes[..].into())).transpose()?;
                let unheard = |pcm: &Pcm| heard.start.max(0.0) + (pcm.secs() - heard.end).max(0.0);
                let is_cut = |it: &Pcm| unheard(it) > SPARE && !(loops && heard.end > it.secs());
                let Some(pcm) = pcm.filter(is_cut) else { return Ok((bytes, 0.0)) };
                Ok((pcm.to_wav(heard.start..heard.end + 0.1)?, heard.start.max(0.0)))
            };
            let (bytes, start) = bytes
                .and_then(part)
                .map_err(|cause| {
                    self.plan.notices.add(format!("the sound {path:?} stays silent: {cause}"))
                })
                .ok()?;
            Some((self.glb.add_bytes(&bytes, None), start))
        })
    }
}
