//! The text blocks of all takes.

use bevy::prelude::*;

use super::{translations::Translated, translator::Wording};
use crate::{
    base::{
        driven::Precedence,
        refill::{Refill, Spares, reused},
        schedules::{DirectorSchedule, TickStep},
    },
    camera::ViewerSettings,
    playback::{ClipsInPlay, DuringCutscene, Moment, Survey, TakeTimeline, Withdrawn},
    sequence::TextBlock,
    timeline::kind::TrackKinds,
};

/// The text blocks and the captions of lines under the playheads in this frame.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// // Draws the captions in a game's own UI, without `TitlesPlugin`.
/// fn show_captions(texts: Res<ActiveTexts>, mut label: Single<&mut Text>) {
///     label.0 = texts.blocks.iter().map(|text| text.block.text.as_str()).collect::<Vec<_>>().join("\n");
/// }
/// ```
#[derive(Resource, Reflect, Clone, Debug, Default)]
#[reflect(Resource, Default)]
pub struct ActiveTexts {
    /// Take by take, the cutscene's last, and each take's in document order.
    pub blocks: Vec<ActiveText>,
}

/// A text block that is on screen.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ActiveText {
    /// Its place in the document's `texts`, or a line's in its track.
    pub index: usize,
    /// Its opacity, from 0 to 1.
    pub alpha: f32,
    /// The block itself.
    pub block: TextBlock,
    /// The take that shows it. `None` for a block that the game has put there itself.
    pub take: Option<Entity>,
    /// Whether it is the caption of a [`Line`](crate::dialogue::Line).
    pub is_line: bool,
    /// The name to show with a line. Empty for none.
    pub speaker: String,
    /// The colour of that name. With `None` it is the text's.
    pub speaker_color: Option<Color>,
    /// Whether the take is waiting at this line until the game continues.
    pub is_waiting: bool,
}

impl ActiveText {
    /// A block to show, for games that fill [`ActiveTexts`](crate::ActiveTexts) themselves.
    pub fn new(index: usize, alpha: f32, block: TextBlock) -> Self {
        Self { index, alpha, block, ..default() }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.register_type::<ActiveTexts>()
        .init_resource::<ActiveTexts>()
        .init_resource::<Spares<ActiveText>>()
        .add_systems(DirectorSchedule::Tick, publish.in_set(TickStep::Publish))
        .add_observer(|ended: On<Withdrawn>, mut texts: ResMut<ActiveTexts>| {
            texts.blocks.retain(|text| text.take != Some(ended.0))
        });
}

fn publish(
    survey: Res<Survey>,
    takes: Query<(&TakeTimeline, &ClipsInPlay, &Moment, &Precedence, Option<&DuringCutscene>)>,
    settings: Option<Res<ViewerSettings>>,
    mut wording: Wording,
    mut texts: ResMut<ActiveTexts>,
    mut spares: ResMut<Spares<ActiveText>>,
) {
    let (has_texts, is_games) =
        (survey.kinds & TrackKinds::TEXTS != 0, |text: &ActiveText| text.take.is_none());
    if !(has_texts || survey.has_cutscene) && texts.blocks.iter().all(is_games) {
        return;
    }
    let settings = ViewerSettings::usable(settings.as_deref());
    // What the game has put in the list itself stays, except during a cutscene.
    let mut slots = Refill::keeping(&mut texts.blocks, |it| is_games(it) && !survey.has_cutscene);
    for &take in survey.takes.iter().filter(|_| has_texts) {
        let Ok((timeline, in_play, moment, precedence, yields)) = takes.get(take) else { continue };
        if survey.has_cutscene
            && !precedence.has_screen
            && yields.is_some_and(|it| !it.shows_captions)
        {
            continue;
        }
        for (clip, block) in in_play.of_kind::<TextBlock>(timeline) {
            let slot = slots.next(default);
            let text = wording.of(|it| Translated::wording(timeline, clip.part, &block.text, it));
            let text = reused(&mut slot.block.text, text);
            let block = TextBlock { text, style: block.style.clone(), ..*block };
            let alpha = clip.clock.weight(moment.probe(timeline));
            *slot =
                ActiveText { take: Some(take), ..ActiveText::new(clip.source.index, alpha, block) };
            settings.restyle(&mut slot.block);
        }
    }
    slots.finish_into(&mut spares);
}
