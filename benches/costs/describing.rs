//! Reading a character from its model in a running game. `DIRECTOR_CHARACTER` can name a glTF file of your own.

use std::{path::PathBuf, sync::Arc, time::Duration};

use bevy::prelude::*;
use bevy_director::{actors::Character, tracks::Figure};

use crate::{ratios::Ratios, support::models::game_in};

pub fn measure(ratios: &mut Ratios) {
    let own = std::env::var_os("DIRECTOR_CHARACTER").map(PathBuf::from);
    let path = own.unwrap_or("assets/models/hero.glb".into()).canonicalize().unwrap();
    let (mut game, file) = (game_in(path.parent().unwrap()), path.file_name().unwrap());
    let [first, copy] =
        ["first", "copy"].map(|name| game.spawn_model(name, file.to_str().unwrap(), default()));
    let shared = Character::of(game.world(), first);
    let (fresh, again) = ("describing a model", "describing a copy");
    ratios.time(again, || assert!(Arc::ptr_eq(&shared, &Character::of(game.world(), copy))));

    // Another facing makes it another model.
    let mut yaw = 0.0;
    ratios.time(fresh, || {
        yaw += 0.001;
        game.insert(copy, Figure::facing(Quat::from_rotation_y(yaw) * Dir3::Z));
        assert!(!Arc::ptr_eq(&shared, &Character::of(game.world(), copy)));
    });
    ratios.compare_with_time(fresh, Duration::from_millis(5));
    ratios.compare(again, fresh, 0.5);
}
