//! Helpers for takes as entities, and for sequences that name other files.

use bevy::prelude::*;
use bevy_director::{player::*, prelude::*, tracks::*, *};
use tempfile::TempDir;

use crate::support::*;

/// What takes have announced, each with its take, such as `started`, `marker`, `skipped marker` or `Completed`.
#[derive(Resource, Default)]
pub struct Told(pub Vec<(Entity, String)>);

pub fn listen(app: &mut App) {
    app.init_resource::<Told>()
        .add_observer(|it: On<TakeStarted>, mut told: ResMut<Told>| {
            told.0.push((it.take, "started".into()))
        })
        .add_observer(|it: On<TakeWaiting>, mut told: ResMut<Told>| {
            told.0.push((it.take, format!("waits {}", it.name)))
        })
        .add_observer(|it: On<TakeMarker>, mut told: ResMut<Told>| {
            told.0.push((
                it.take,
                format!("{}{}", if it.is_skipped { "skipped " } else { "" }, it.name),
            ))
        })
        .add_observer(|it: On<TakeEnded>, mut told: ResMut<Told>| {
            let outcome = match &it.outcome {
                TakeOutcome::Finished(reason) => format!("{reason:?}"),
                TakeOutcome::Failed(reason) => format!("Failed: {reason}"),
                other => panic!("{other:?}"),
            };
            told.0.push((it.take, outcome))
        });
}

/// A sequence with no shots.
pub fn of_tracks(tracks: impl Into<Vec<Track>>) -> SequenceAsset {
    SequenceAsset { tracks: tracks.into(), ..default() }
}

/// Holds the x of `name` at `x` from `start` for `secs`.
pub fn hold_x(name: &str, x: f32, (start, secs): (f32, f32), after: AfterTake) -> Track {
    let mut property = Property::new("Transform.translation.x").key(0.0, x);
    property.after = after;
    Track::of().on(name).clip(start, secs, property).build()
}

pub fn nest(start: f32, secs: f32, nested: NestedSequence) -> Track {
    Track::of().clip(start, secs, nested).build()
}

/// A game whose assets are these files, each of which is `<name>.dir.ron` and has been loaded.
pub struct Files {
    pub folder: TempDir,
    names: Vec<String>,
}

#[derive(Resource)]
struct Held(Vec<Handle<SequenceAsset>>);

impl Files {
    pub fn new<'a>(files: impl IntoIterator<Item = (&'a str, SequenceAsset)>) -> Self {
        let mut all = Self { folder: TempDir::new().unwrap(), names: Vec::new() };
        for (name, sequence) in files {
            all.save(name, &sequence);
            all.names.push(file(name));
        }
        all
    }

    pub fn save(&self, name: &str, sequence: &SequenceAsset) {
        loader::save_sequence(sequence, &self.folder.path().join(file(name))).unwrap();
    }

    /// A game that has loaded none of them yet.
    pub fn cold_game(&self) -> Game {
        Game::in_folder(self.folder.path(), listen)
    }

    pub fn game(&self) -> Game {
        let mut game = self.cold_game();
        let handles = self.names.iter().map(|name| game.load(name)).collect();
        game.world().insert_resource(Held(handles));
        game.wait_for(|game| {
            game.resource::<Held>()
                .0
                .iter()
                .all(|it| game.resource::<Assets<SequenceAsset>>().contains(it))
        });
        game
    }
}

pub fn file(name: &str) -> String {
    format!("{name}.dir.ron")
}

impl Game {
    pub fn listening() -> Self {
        Self::with(listen)
    }

    /// Asks for `play`, and runs no frame.
    pub fn ask(&mut self, play: Play) -> Entity {
        let take = self.world().commands().start_take(play).id();
        self.world().flush();
        take
    }

    /// Plays a file as a cutscene, and runs its first frame.
    pub fn play_file(&mut self, name: &str) -> Entity {
        let take = self.ask(Play::new(self.load(&file(name))));
        self.step();
        take
    }

    /// Spawns a player of `sequence`, and runs no frame.
    pub fn spawn_player(&mut self, sequence: SequenceAsset) -> Entity {
        let player = SequencePlayer::new(self.add(sequence));
        self.spawn(player)
    }

    pub fn tell(&mut self, take: Entity, give: impl FnOnce(&mut EntityCommands)) {
        self.command(|commands| give(&mut commands.entity(take)));
    }

    /// What `take` has announced since the last call for it.
    pub fn told(&mut self, take: Entity) -> Vec<String> {
        let told = &mut self.world().resource_mut::<Told>().into_inner().0;
        told.extract_if(.., |(of, _)| *of == take).map(|(_, what)| what).collect()
    }

    pub fn x(&self, entity: Entity) -> f32 {
        self.get::<Transform>(entity).translation.x
    }

    pub fn captions(&self) -> Vec<&str> {
        self.resource::<ActiveTexts>().blocks.iter().map(|text| text.block.text.as_str()).collect()
    }

    pub fn exists(&self, entity: Entity) -> bool {
        self.app.world().get_entity(entity).is_ok()
    }
}
