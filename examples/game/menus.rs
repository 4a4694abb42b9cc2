//! The title screen and the pause menu, in English and French.

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_director::{dialogue::Language, titles::HoldToSkip};

use crate::{Screen, saves, story::Progress};

const MARKED: Color = Color::srgb(1.0, 0.78, 0.35);

pub fn plugin(app: &mut App) {
    let toggle_pause =
        toggle_pause.run_if(input_just_pressed(KeyCode::KeyP)).run_if(not(in_state(Screen::Title)));
    app.init_resource::<Menu>()
        .add_systems(OnEnter(Screen::Title), |mut menu: ResMut<Menu>| *menu = Menu::of(TITLE))
        .add_systems(
            Update,
            (toggle_pause, use_keys, show.run_if(resource_changed::<Menu>)).chain(),
        );
}

#[derive(Clone, Copy, PartialEq)]
enum Item {
    NewGame,
    Resume,
    Save,
    Load,
    Language,
    Quit,
}

const TITLE: &[Item] = &[Item::NewGame, Item::Load, Item::Language];
const PAUSE: &[Item] = &[Item::Resume, Item::Save, Item::Load, Item::Language, Item::Quit];

/// It has no items while the game is being played.
#[derive(Resource, Default)]
struct Menu {
    items: &'static [Item],
    marked: usize,
    /// How saving or loading went, in each language.
    message: [String; 2],
}

impl Menu {
    fn of(items: &'static [Item]) -> Self {
        Self { items, ..default() }
    }
}

impl Item {
    fn words(self) -> [&'static str; 2] {
        match self {
            Self::NewGame => ["New game", "Nouvelle partie"],
            Self::Resume => ["Resume", "Reprendre"],
            Self::Save => ["Save", "Sauvegarder"],
            Self::Load => ["Load", "Charger"],
            Self::Language => ["Français", "English"],
            Self::Quit => ["Back to the title", "Retour au titre"],
        }
    }

    fn run(self, world: &mut World) {
        let failure =
            |error: BevyError| error.to_string().lines().next().unwrap_or_default().to_owned();
        let outcome: Result = match self {
            Self::Save => {
                world.run_system_cached(saves::save).unwrap_or_else(|error| Err(error.into()))
            }
            Self::Load => {
                world.run_system_cached(saves::load).unwrap_or_else(|error| Err(error.into()))
            }
            _ => Ok(()),
        };
        match (self, outcome.map_err(failure)) {
            (_, Err(cause)) => {
                world.resource_mut::<Menu>().message =
                    [format!("That failed: {cause}"), format!("Échec : {cause}")]
            }
            (Self::Save, _) => {
                world.resource_mut::<Menu>().message =
                    ["Saved", "Partie sauvegardée"].map(String::from)
            }
            (Self::Resume | Self::Load, _) => world.insert_resource(Menu::default()),
            (Self::Quit, _) => world.resource_mut::<NextState<Screen>>().set(Screen::Title),
            (Self::NewGame, _) => {
                world.insert_resource(Progress::default());
                world.insert_resource(Menu::default());
                world.resource_mut::<NextState<Screen>>().set(Screen::Yard);
            }
            (Self::Language, _) => {
                let is_english = world.resource::<Language>().0.is_empty();
                world.insert_resource(Language::new(if is_english { "fr" } else { "" }));
                world.resource_mut::<Menu>().set_changed();
            }
        }
    }
}

fn toggle_pause(mut menu: ResMut<Menu>) {
    *menu = Menu::of(if menu.items.is_empty() { PAUSE } else { &[] });
}

fn use_keys(mut commands: Commands, mut menu: ResMut<Menu>, keys: Res<ButtonInput<KeyCode>>) {
    let count = menu.items.len();
    for key in keys.get_just_pressed().filter(|_| count > 0) {
        let item = menu.items[menu.marked];
        match key {
            KeyCode::ArrowUp => menu.marked = (menu.marked + count - 1) % count,
            KeyCode::ArrowDown => menu.marked = (menu.marked + 1) % count,
            KeyCode::Enter => commands.queue(move |world: &mut World| item.run(world)),
            _ => {}
        }
    }
}

/// On the menu, and while there is none on the prompt to skip.
#[derive(Component)]
struct Overlay;

fn show(
    mut commands: Commands,
    (menu, language, progress, assets): (Res<Menu>, Res<Language>, Res<Progress>, Res<AssetServer>),
    mut clock: ResMut<Time<Virtual>>,
    shown: Query<Entity, With<Overlay>>,
    mut font: Local<Handle<Font>>,
) {
    let tongue = usize::from(!language.0.is_empty());
    shown.iter().for_each(|old| commands.entity(old).despawn());
    // A scene stands still with the game's clock.
    if menu.items == PAUSE {
        clock.pause()
    } else {
        clock.unpause()
    }
    if menu.items.is_empty() {
        commands.spawn((
            Overlay,
            HoldToSkip::new(
                KeyCode::Escape,
                ["Hold Esc to skip", "Maintenez Échap pour passer"][tongue],
            ),
        ));
        return;
    }
    // Kept, so that it is not loaded anew for each menu.
    *font = assets.load("fonts/Inter-Medium-subset.otf");
    let label = |text: &str, size: f32| {
        (
            Text::new(text),
            TextFont { font: font.clone().into(), font_size: size.into(), ..default() },
        )
    };
    let heading = match () {
        _ if menu.items == PAUSE => ["Paused", "Pause"],
        _ if progress.is_beacon_reached => ["The End", "Fin"],
        _ => ["The Beacon", "Le Fanal"],
    };
    let help = [
        "WASD walk  ·  Q E look  ·  T talk  ·  P pause",
        "WASD marcher  ·  Q E regarder  ·  T parler  ·  P pause",
    ];
    let column = Node {
        width: percent(100),
        height: percent(100),
        flex_direction: FlexDirection::Column,
        justify_content: JustifyContent::Center,
        align_items: AlignItems::Center,
        row_gap: px(14),
        ..default()
    };
    commands
        .spawn((Overlay, column, BackgroundColor(Color::srgba(0.02, 0.02, 0.04, 0.8))))
        .with_children(|column| {
            column.spawn(label(heading[tongue], 64.0));
            for (index, &item) in menu.items.iter().enumerate() {
                let color = TextColor(if index == menu.marked { MARKED } else { Color::WHITE });
                let click = move |_: On<Pointer<Click>>, mut commands: Commands| {
                    commands.queue(move |world: &mut World| item.run(world))
                };
                column.spawn((label(item.words()[tongue], 28.0), color)).observe(click);
            }
            column.spawn((label(&menu.message[tongue], 18.0), TextColor(MARKED)));
            column.spawn(label(help[tongue], 16.0));
        });
}
