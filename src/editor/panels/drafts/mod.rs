//! The Draft page: a screenplay or a prompt in, and shots on offer. The sequence changes only when they are accepted.

mod offer;
mod view;

use bevy::prelude::*;

use self::offer::{Offer, Order, Source};
use super::{
    shared::{
        Editor, EditorSystems, Page,
        set_work::{Effort, with_set},
    },
    ui::{AddPanel, widgets::Scroll},
};
use crate::{
    editor::authoring::{Edit, Gesture},
    staging::draft::Style,
};

pub(super) fn plugin(app: &mut App) {
    app.add_panel::<Drafts>().add_systems(Update, follow.in_set(EditorSystems::Drafts));
}

#[derive(Resource, Default)]
struct Drafts {
    source: Option<Source>,
    style: Style,
    seed: u64,
    offer: Option<Offer>,
    /// The number of the order that is awaited. The result of any other is dropped.
    awaited: Option<u64>,
    orders: u64,
    /// What came of the order that is awaited.
    delivered: Option<Result<Offer, String>>,
    wish: Option<Wish>,
    scroll: Scroll,
}

/// What a control has asked for.
enum Wish {
    Draft(Source),
    Style(Style),
    RollAgain,
    Accept,
    Reject,
    ShowNotices,
}

fn wish(editor: &mut Editor, wish: Wish) {
    editor.update(|drafts: &mut Drafts| drafts.wish = Some(wish));
}

fn follow(mut editor: Editor, mut drafts: ResMut<Drafts>) {
    let (editor, drafts) = (&mut editor, &mut *drafts);
    if let Some(result) = drafts.delivered.take() {
        drafts.receive(editor, result);
        editor.redraw.0 = true;
    }
    let dropped = editor.workspace.dropped_screenplay.take().map(Source::Screenplay);
    if let Some(wish) = dropped.map(Wish::Draft).or(drafts.wish.take()) {
        drafts.grant(editor, wish);
        editor.redraw.0 = true;
    }
    let is_shown = editor.workspace.is_open && editor.workspace.page == Page::Draft;
    // Accepting it would undo what has been edited since.
    let is_stale = drafts.offer.as_ref().is_some_and(|offer| !offer.is_current(&editor.session));
    if is_shown && is_stale && !editor.controls.is_piloting && !editor.workspace.input.is_pressing {
        drafts.offer = None;
        drafts.order(editor, Vec::new());
    }
    let offered = drafts.offer.as_ref().filter(|_| is_shown).map(|offer| &offer.offered);
    if !editor.session.previews(offered) {
        editor.session.preview_instead(offered.cloned());
        editor.redraw.0 = true;
    }
}

impl Drafts {
    fn grant(&mut self, editor: &mut Editor, wish: Wish) {
        match wish {
            Wish::Draft(source) => {
                // Another take would cut every shot anew.
                let is_page = matches!(source, Source::Screenplay(_));
                let last =
                    crate::staging::draft::style_and_seed(editor.sequence()).filter(|_| is_page);
                let (style, seed) = last.unwrap_or_default();
                self.style = if self.style == Style::default() { style } else { self.style };
                (self.source, self.seed) = (Some(source), seed);
                self.order(editor, Vec::new());
            }
            Wish::Style(style) => {
                self.style = style;
                if self.offer.is_some() || self.awaited.is_some() {
                    self.order(editor, Vec::new());
                }
            }
            Wish::RollAgain => {
                self.seed += u64::from(self.offer.is_some());
                self.order(editor, self.offer.as_ref().map(Offer::liked_shots).unwrap_or_default());
            }
            Wish::Accept => self.accept(editor),
            Wish::Reject => {
                (self.offer, self.awaited) = (None, None);
                editor.session.say("Rejected the draft. The sequence is as it was");
            }
            Wish::ShowNotices => {
                let notices = self.offer.iter().flat_map(|offer| &offer.notices);
                editor.open_notice("What the draft left out or guessed", notices);
            }
        }
    }

    fn order(&mut self, editor: &mut Editor, liked_shots: Vec<crate::sequence::Shot>) {
        let Some(source) = self.source.clone() else { return };
        self.orders += 1;
        let (number, style, seed) = (*self.awaited.insert(self.orders), self.style, self.seed);
        editor.session.say(format!("Drafting from {}…", source.name()));
        editor.commands.queue(move |world: &mut World| {
            let order = Order::new(world, source, style, seed, liked_shots);
            with_set(
                world,
                Effort::Great,
                |set| order.fulfil(set),
                move |editor, result| {
                    let result = result.map_err(|error| error.to_string()).flatten();
                    editor.update(move |drafts: &mut Drafts| {
                        if drafts.awaited == Some(number) {
                            drafts.delivered = Some(result);
                        }
                    });
                },
            );
        });
    }

    fn receive(&mut self, editor: &mut Editor, result: Result<Offer, String>) {
        self.awaited = None;
        let source = self.source.as_ref().map(Source::name).unwrap_or_default();
        let offer = match result {
            Ok(offer) => self.offer.insert(offer),
            Err(cause) => {
                return editor.session.warn(format!("Cannot draft from {source}: {cause}"));
            }
        };
        if let Some(first) = offer.shots.first().filter(|_| editor.workspace.page == Page::Draft) {
            // Its first frame is often black.
            editor
                .session
                .scrub_to(offer.shot(first).start + (offer.shot(first).duration / 2.0).min(1.5));
        }
        editor.session.say(format!("{} shots are on offer. Space plays them", offer.shots.len()));
    }

    fn accept(&mut self, editor: &mut Editor) {
        let Some(offer) = self.offer.as_ref().filter(|it| it.is_current(&editor.session)) else {
            return;
        };
        let edit =
            offer.accepted(&editor.kinds).map(|it| Edit::Replace(it.into())).map_err(Into::into);
        if editor.apply_as("Accept the draft", Gesture::Single, edit) {
            (self.offer, self.awaited, editor.workspace.page) = (None, None, Page::Timeline);
        }
    }
}
