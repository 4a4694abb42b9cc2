//! The story of `screenplays/key.fountain` in both real levels, from the folder that `DIRECTOR_SAMPLES` names.

use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_director::{
    actors::{Bone, Character},
    draft::draft_screenplay,
    set::Set,
};

use crate::{
    drafted::middle_of,
    eye::*,
    levels::warnings,
    real_files::{PRODUCTIONS, ROLES, folder},
    *,
};

/// `scale` is that of the level, to the tavern's.
fn is_told(production: usize, scale: f32) {
    let ((level, models, _), mut game) = (PRODUCTIONS[production], game_in(&folder()));
    let level = game.spawn_model("level", level, default());
    if production == 1 {
        game.offer(models[0]);
    }
    let places =
        [at(0.0, 6.0).with_rotation(Quat::from_rotation_y(PI)), at(-6.0, -5.2), at(1.0, 0.0)];
    let [knight, mage, rogue] = [0, 1, 2].map(|role| {
        let place = places[role].with_translation(places[role].translation * scale);
        game.spawn_model(ROLES[role], models[role], place)
    });
    game.wait_for(|game| Character::of(game.world(), mage).walk().is_some());
    let page = std::fs::read_to_string(folder().join("screenplays/key.fountain")).unwrap();
    let set = Set::of_meshes(game.world()).unwrap();
    let draft = draft_screenplay(&page, &set, &default()).unwrap();
    // Neither cast has a clip for laughing.
    assert!(draft.notices.iter().all(|it| it.cause.contains("laughing")), "{:#?}", draft.notices);
    assert_eq!(warnings(&set, &draft.sequence), [""; 0]);

    let mut bone = |actor, bone| {
        let name = Character::of(game.world(), actor).bone(bone).unwrap().to_owned();
        game.part(actor, &name)
    };
    let (hips, hand) = (bone(rogue, Bone::Hips), bone(knight, Bone::RightHand));
    let [chair, key, chest] = ["Chair", "Key", "Chest"].map(|name| game.part(level, name));
    let [chair, on_table, chest] = [chair, key, chest].map(|it| {
        (
            game.place(it).translation(),
            extent(posed(&game, it).into_iter().flat_map(|it| it.points)),
        )
    });
    game.begin(draft.sequence.clone());
    // She goes round the furniture, and not over it.
    for tenth in (0..(10.0 * middle_of(&draft.sequence, "a bill")) as u16).step_by(2) {
        game.seek(f32::from(tenth) / 10.0);
        game.step_by(0.0);
        assert!(game.place(rogue).translation().y < 0.1, "at {tenth} tenths of a second");
    }
    for (words, has_key, is_upstairs) in [
        ("a bill", false, false),
        ("my house", false, false),
        ("you think", true, false),
        ("empty", true, true),
        ("I know", true, true),
    ] {
        game.seek(middle_of(&draft.sequence, words));
        game.step_by(0.0);
        let [hips, hand, key, foot] =
            [hips, hand, key, knight].map(|it| game.place(it).translation());
        assert!(hips.xz().distance(chair.0.xz()) < 0.4 * scale, "{words}: her hips are at {hips}");
        assert_eq!(
            [key.distance(hand) < 0.3, key.distance(on_table.0) > 0.01],
            [has_key; 2],
            "{words}"
        );
        let gap = foot.distance(foot.clamp(chest.1[0], chest.1[1]));
        assert_eq!(
            gap < 1.2 && (foot.y - chest.0.y).abs() < 0.1,
            is_upstairs,
            "{words}: he is at {foot}"
        );
    }
}

#[test]
#[ignore = "needs DIRECTOR_SAMPLES"]
fn the_key_tells_its_story_in_the_tavern() {
    is_told(0, 1.0);
}

#[test]
#[ignore = "needs DIRECTOR_SAMPLES"]
fn the_key_tells_its_story_in_the_inn() {
    is_told(1, 0.72);
}
