//! The game's HUD, which hides during a take.

use bevy::prelude::*;
use bevy_director::prelude::*;

pub fn spawn(mut commands: Commands, assets: &AssetServer, keys: &str) {
    let font = assets.load("fonts/Inter-Medium-subset.otf");
    let label = |text: &str, size: f32| {
        (
            Text::new(text),
            TextFont { font: font.clone().into(), font_size: size.into(), ..default() },
        )
    };
    let plate = || {
        let node = Node {
            flex_direction: FlexDirection::Column,
            row_gap: px(6),
            padding: UiRect::axes(px(14), px(10)),
            border_radius: BorderRadius::all(px(6)),
            ..default()
        };
        (node, BackgroundColor(Color::srgba(0.03, 0.03, 0.06, 0.7)))
    };
    let health = Node {
        width: px(200),
        height: px(10),
        border_radius: BorderRadius::all(px(3)),
        ..default()
    };
    commands.spawn((
        Name::new("HUD"),
        HideDuringTake,
        Node {
            width: percent(100),
            height: percent(100),
            padding: UiRect::all(px(20)),
            flex_direction: FlexDirection::Column,
            justify_content: JustifyContent::SpaceBetween,
            align_items: AlignItems::Start,
            ..default()
        },
        children![
            (
                plate(),
                children![
                    label("The Warden", 16.0),
                    (health, BackgroundColor(Color::srgb_u8(46, 204, 113)))
                ]
            ),
            (plate(), children![label(&format!("WASD walk  ·  Q E look  ·  {keys}"), 14.0)]),
        ],
    ));
}
