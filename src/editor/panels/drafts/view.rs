//! The Draft page's bar and cards.

use bevy::prelude::*;

use super::{
    Drafts, Wish,
    offer::{Offer, Source},
    wish,
};
use crate::{
    editor::{
        authoring::{EditorSelection as Item, cutting::Card},
        panels::{
            shared::{Editor, Page, catalog, layout::rect, popup::Menu},
            ui::{
                CardGrid, Element, Field, Icon, Panel,
                theme::{self, CONTROL_HEIGHT, PAD},
                widgets::{
                    self, ButtonState, Scroll, filling, label, muted, one_line, text_button,
                },
            },
        },
    },
    staging::draft::Style,
};

const BAR_HEIGHT: f32 = 38.0;
const STYLES: [(&str, Style, &str); 3] = [
    ("Calm", Style::Calm, "Long shots, from a little way off"),
    ("Tense", Style::Tense, "Closer shots, which creep in"),
    ("Action", Style::Action, "Quick cuts, and a handheld camera"),
];

impl Panel for Drafts {
    const LAYER: i32 = 8;

    fn view(&mut self, editor: &mut Editor) -> Vec<Element> {
        if !editor.shows(Page::Draft) {
            return Vec::new();
        }
        let page = editor.workspace.layout.page;
        let room = rect(0.0, page.min.y + BAR_HEIGHT, page.width(), page.height() - BAR_HEIGHT);
        let cards = match self.offer.is_some() {
            true => self.cards(editor, room),
            false => {
                vec![Element::column(6.0).at(room).centred().children(self.advice().map(muted))]
            }
        };
        let board = Element::canvas(room, cards)
            .fill(theme::WELL)
            .named("Shots on offer")
            .on_wheel(Scroll::wheel(|drafts: &mut Self| &mut drafts.scroll));
        vec![board, self.bar().at(rect(0.0, page.min.y, page.width(), BAR_HEIGHT))]
    }
}

fn pick_screenplay(editor: &mut Editor) {
    let anchor = editor.workspace.input.anchor;
    editor.with_world(
        |world| catalog::files(world, &catalog::SCREENPLAY_ENDINGS),
        move |editor, files| {
            if files.is_empty() {
                return editor.session.warn("The assets folder has no .fountain file. Put one there, or drop it on the window.");
            }
            editor.open(Menu::new(anchor, "Screenplay", files, |editor, _, file| {
                wish(editor, Wish::Draft(Source::Screenplay(editor.roots.assets.join(file))))
            }));
        },
    );
}

impl Drafts {
    fn advice(&self) -> [&'static str; 2] {
        match self.awaited {
            Some(_) => ["Drafting…", "You can go on working meanwhile."],
            None => [
                "Pick a screenplay, or say what to film: “Show my kingdom”, or “circle the tower, end on the guard”.",
                "The draft is only offered. Your sequence stays as it is until you accept.",
            ],
        }
    }

    fn bar(&self) -> Element {
        let (file, prompt) = match &self.source {
            Some(source @ Source::Screenplay(_)) => (source.name(), ""),
            Some(Source::Prompt(prompt)) => ("Screenplay".into(), prompt.as_str()),
            None => ("Screenplay".into(), ""),
        };
        let screenplay =
            widgets::drop_down("Screenplay", label(one_line(&file))).size(150.0, CONTROL_HEIGHT);
        let field = Field::new(prompt, |editor, typed, _| {
            if !typed.trim().is_empty() {
                wish(editor, Wish::Draft(Source::Prompt(typed.into())));
            }
            true
        });
        let words =
            if prompt.is_empty() { muted("Or say what to film") } else { label(one_line(prompt)) };
        let styles = STYLES.map(|(name, style, tip)| {
            text_button(name, ButtonState::on_if(style == self.style))
                .tip(tip)
                .on_click(move |editor| wish(editor, Wish::Style(style)))
        });
        let state =
            |is_enabled: bool, state| if is_enabled { state } else { ButtonState::Disabled };
        let (has_offer, is_idle) = (self.offer.is_some(), self.awaited.is_none());
        let notices = self.offer.as_ref().map_or(0, |offer| offer.notices.len());
        let notices = (notices > 0).then(|| {
            widgets::button("Notices", Some(Icon::Warning), &notices.to_string(), ButtonState::On)
                .tip("What was not understood, not found or guessed")
                .on_click(|editor| wish(editor, Wish::ShowNotices))
        });
        let accept = match self.offer.as_ref().filter(|offer| offer.ticked() < offer.shots.len()) {
            Some(offer) => format!("Accept {} of {}", offer.ticked(), offer.shots.len()),
            None => "Accept".into(),
        };
        (Element::row(3.0)
            .fill(theme::PANEL)
            .padding(8.0, 0.0)
            .edges(UiRect::vertical(px(1.0)), theme::LINE)
            .solid())
        .child(screenplay.tip("A .fountain file in the assets folder").on_click(pick_screenplay))
        .child(widgets::field_showing("Prompt", field, words).height(CONTROL_HEIGHT).grow())
        .children([Element::row(0.0).width(5.0)].into_iter().chain(styles))
        .children([Element::row(0.0).width(5.0)].into_iter().chain(notices))
        .children([
            widgets::button(
                "Roll again",
                Some(Icon::Loop),
                "Roll again",
                state(self.source.is_some() && is_idle, ButtonState::Plain),
            )
            .tip("Another take. If some shots are unticked, only those change")
            .on_click(|editor| wish(editor, Wish::RollAgain)),
            text_button("Reject", state(has_offer || !is_idle, ButtonState::Plain))
                .on_click(|editor| wish(editor, Wish::Reject)),
            widgets::button(
                "Accept",
                None,
                &accept,
                state(has_offer && is_idle, ButtonState::Default),
            )
            .tip("Take the ticked shots into the sequence, as one step of undo")
            .on_click(|editor| wish(editor, Wish::Accept)),
        ])
    }

    fn cards(&mut self, editor: &mut Editor, room: Rect) -> Vec<Element> {
        let Some(offer) = &self.offer else { return Vec::new() };
        let count = offer.shots.len();
        let grid = CardGrid::scrolled(room, editor, count, &mut self.scroll);
        let card = |place: usize| {
            let (offered, shot) = (&offer.shots[place], offer.shot(&offer.shots[place]));
            Card { item: Item::Shot(offered.index), span: shot.start..shot.end() }
        };
        editor.thumbnails.want(grid.shown(count).map(card).collect(), grid.thumbnail);
        let cards =
            grid.shown(count).map(|place| offered_card(editor, offer, grid, place, &card(place)));
        cards.chain(self.scroll.bar(room, |drafts: &mut Self| &mut drafts.scroll)).collect()
    }
}

fn offered_card(
    editor: &Editor,
    offer: &Offer,
    grid: CardGrid,
    place: usize,
    card: &Card,
) -> Element {
    let (is_ticked, shot) = (offer.shots[place].is_ticked, offer.shot(&offer.shots[place]));
    let tick =
        widgets::tick_box(format!("Keep shot {}", place + 1), is_ticked).on_click(move |editor| {
            editor.update(move |drafts: &mut Drafts| {
                let shot = drafts.offer.as_mut().and_then(|offer| offer.shots.get_mut(place));
                shot.into_iter().for_each(|shot| shot.is_ticked ^= true);
            })
        });
    let name = one_line(shot.name.as_deref().unwrap_or("Shot"));
    let caption = Element::row(PAD / 2.0)
        .children([tick, filling(if is_ticked { label(name) } else { muted(name) })]);
    let start = shot.start;
    (grid.card_element(editor, place, card, caption, card.span.contains(&editor.session.playhead)))
        .named(format!("Offered shot {}", place + 1))
        .tip("Click to see it. Untick it to leave it out, or to roll only it again")
        .on_click(move |editor| editor.session.scrub_to(start))
}
