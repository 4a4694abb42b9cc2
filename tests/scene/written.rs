//! Scenes written as a file has them.

use bevy::prelude::*;
use bevy_director::{dialogue::ActiveChoices, prelude::*, tracks::TrackKinds, *};

use crate::support::*;

/// Ten seconds in which the camera's x is the playhead, with these `tracks` and `markers`.
#[track_caller]
pub fn written(markers: &[(f32, &str)], tracks: &str) -> SequenceAsset {
    let file = format!("(name: \"\", shots: [], tracks: [{tracks}])");
    let sequence = SequenceAsset {
        tracks: parse_sequence(file.as_bytes()).unwrap().tracks,
        markers: markers.iter().map(|&(time, name)| Marker::at(time, name)).collect(),
        ..slider(10.0)
    };
    assert_eq!(TrackKinds::built_in().problems(&sequence), []);
    sequence
}

/// One track with one clip.
pub fn clip(kind: &str, target: &str, timing: &str, data: &str) -> String {
    let target =
        if target.is_empty() { String::new() } else { format!("target: Entity({target:?}),") };
    format!("(kind: {kind:?}, {target} clips: [({timing}, data: ({data}))]),")
}

/// Keys the height of `target`, by pairs of seconds and metres.
pub fn rise(target: &str, timing: &str, keys: &[(f32, f32)]) -> String {
    let keys: String =
        keys.iter().map(|(time, y)| format!("(time: {time}, value: Number({y})),")).collect();
    clip("Property", target, timing, &format!("path: \"Transform.translation.y\", keys: [{keys}]"))
}

impl Game {
    pub fn at(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    pub fn facing(&self, entity: Entity) -> Vec3 {
        *self.get::<GlobalTransform>(entity).forward()
    }

    pub fn spawn_part(&mut self, parent: Entity, name: &str, at: impl Into<Vec3>) -> Entity {
        let part = self.spawn_named(name, at);
        self.insert(part, ChildOf(parent));
        part
    }

    pub fn playhead(&mut self) -> f32 {
        self.player().playhead
    }

    pub fn choose(&mut self, option: usize) {
        self.command(|commands| commands.choose_option(option));
        self.step();
    }

    pub fn press_on(&mut self) {
        self.command(|commands| commands.continue_sequence());
        self.step();
    }

    pub fn options(&self) -> Vec<String> {
        let choices = self.resource::<ActiveChoices>().choices.iter();
        choices.flat_map(|choice| &choice.options).map(|option| option.text.clone()).collect()
    }

    pub fn caption(&self) -> String {
        self.resource::<ActiveTexts>().blocks.iter().map(|text| text.block.text.as_str()).collect()
    }
}
