//! Random films with every kind of track: a file that nests one and leads to another, in a level with a wall, a lift and extras.

use std::path::Path;

use bevy::prelude::*;
use bevy_director::{prelude::*, tracks::AddPrefab, *};
use proptest::{prelude::*, sample::select};

use super::{Game, seeded, slide};

/// The camera's x is the playhead, with this added in the second file.
pub const SECOND_FILE: f32 = 100.0;
pub const SECS: f32 = 6.0;

/// What is compared. The extra is there only for a while.
pub const NAMES: [&str; 8] = ["lift", "rider", "a", "b", "prop", "extra", "head", "hand"];

/// The text of the tracks of each file.
#[derive(Clone, Debug)]
pub struct Film {
    first: String,
    inner: String,
    second: String,
    /// Where the first file branches, whether by a choice, and where that leads.
    fork: Option<(f32, bool, f32)>,
}

fn clip(kind: &str, target: &str, timing: &str, data: &str) -> String {
    let target = if target.is_empty() { default() } else { format!("target: Entity({target:?}),") };
    format!("(kind: {kind:?}, {target} clips: [({timing}, data: ({data}))]),")
}

fn tracks(actors: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    let fade = || select(&[0.0, 0.0, 0.6][..]);
    let timing =
        (0.0_f32..4.0, 0.1_f32..1.9, fade(), fade()).prop_map(|(start, secs, up, down)| {
            format!("start: {start}, duration: {secs}, fade_in: {up}, fade_out: {down}")
        });
    let place = prop_oneof![
        2 => (-9..9, -9..9).prop_map(|(x, z)| format!("Point(({x}, 0, {z}))")),
        1 => select(&["a", "b", "rider", "prop"][..]).prop_map(|name| format!("Entity({name:?})")),
    ];
    let arrive = select(&["OnTime", "OnTime", "Naturally", "AtCut"][..]);
    let place = (place, arrive);
    let then = select(&["PutBack", "Drop", "Keep"][..]);
    let track = (0..16, select(actors), timing, place, then).prop_map(|(kind, who, timing, (place, arrive), then)| {
        let rise = "path: \"Transform.translation.y\", keys: [(time: 0, value: Number(1)), (time: 1, value: Number(4))]";
        let (kind, who, data) = match kind {
            0..5 => ("Move", who, format!("to: [{place}], stop_short: 0.5, arrive: {arrive}")),
            5 | 6 => ("Attach", "prop", format!("to: \"a/hand\", then: {then}")),
            7 => ("Property", "lift", rise.into()),
            8 => ("Property", who, rise.into()),
            9 => ("Gaze", "a", format!("at: {place}")),
            10 => ("Line", who, "text: \"Hello there\"".into()),
            11 => ("Speed", "", "rate: 0.5".into()),
            12 => ("Wait", "", default()),
            13 if who == "a" => ("Expression", who, "mood: \"sad\"".into()),
            13 => ("Fade", "", default()),
            14 => ("Dissolve", "", default()),
            _ => ("Sound", "", "file: \"hum.ogg\"".into()),
        };
        clip(kind, who, &timing, &data)
    });
    prop::collection::vec(track, 1..most).prop_map(|all| all.concat())
}

pub fn film() -> impl Strategy<Value = Film> {
    const CAST: &[&str] = &["a", "b", "rider", "extra"];
    let nested = (0.0_f32..3.0, select(&[0.0, 0.5][..]), select(&[1.0, 2.0][..]), any::<bool>())
        .prop_map(|(start, offset, rate, swaps)| {
            let cast = if swaps { "cast: [(role: \"b\", entity: \"rider\")]" } else { "" };
            let data = format!("file: \"inner.dir.ron\", offset: {offset}, rate: {rate}, {cast}");
            clip("Sequence", "", &format!("start: {start}, duration: 2.5"), &data)
        });
    let fork = prop::option::of((1.0_f32..2.5, any::<bool>(), 2.6_f32..4.0));
    (tracks(CAST, 9), nested, tracks(&CAST[..2], 4), tracks(&CAST[..3], 4), fork).prop_map(
        |(first, nested, inner, second, fork)| Film { first: first + &nested, inner, second, fork },
    )
}

/// The same few films on every run, for a test that is too slow to shrink.
pub fn few_films(count: usize) -> Vec<Film> {
    let mut runner = proptest::test_runner::TestRunner::new(seeded(1));
    (0..count)
        .map(|_| proptest::strategy::ValueTree::current(&film().new_tree(&mut runner).unwrap()))
        .collect()
}

fn sequence(tracks: &str, from: Option<f32>) -> SequenceAsset {
    let parsed = parse_sequence(format!("(name: \"\", shots: [], tracks: [{tracks}])").as_bytes());
    SequenceAsset {
        shots: Vec::from_iter(from.map(|from| slide(0.0, SECS, from))),
        ..parsed.unwrap()
    }
}

impl Film {
    /// Writes its files to `folder`, and gives the first.
    pub fn save(&self, folder: &Path) -> SequenceAsset {
        let spawn =
            clip("Spawn", "extra", "start: 0.5, duration: 5", "prefab: \"extra\", at: (4, 0, 4)");
        let fork = self.fork.map_or(default(), |(from, is_choice, _)| {
            let timing = format!("start: {from}, duration: 0");
            match is_choice {
                true => clip(
                    "Choice",
                    "",
                    &timing,
                    "options: [(text: \"On\", goto: \"on\"), (text: \"Stay\")]",
                ),
                false => clip("Jump", "", &timing, "goto: \"on\""),
            }
        });
        let first = SequenceAsset {
            markers: Vec::from_iter(self.fork.map(|(.., to)| Marker::at(to, "on"))),
            texts: vec![TextBlock::at(0.7, 3.0, "Title")],
            actors: vec![ActorTrack::entity("a").cue(ActorCue::at(1.0, 3.0, "wave"))],
            next: Some("second.dir.ron".into()),
            ..sequence(&(spawn + &fork + &self.first), Some(0.0))
        };
        let (inner, second) =
            (sequence(&self.inner, None), sequence(&self.second, Some(SECOND_FILE)));
        for (name, file) in [("first", &first), ("inner", &inner), ("second", &second)] {
            loader::save_sequence(file, &folder.join(format!("{name}.dir.ron"))).unwrap();
        }
        first
    }
}

/// Keeps the files loaded.
#[derive(Resource)]
pub struct FilmFiles(pub [Handle<SequenceAsset>; 3]);

/// Spawns the level, and asks for the files.
pub fn build_level(app: &mut App) {
    let thing = |name, at: [f32; 3]| (Name::new(name), Transform::from_translation(at.into()));
    let world = app.add_prefab("extra", |_| {}).world_mut();
    world.spawn((thing("lift", [5.0, 0.0, 0.0]), children![thing("rider", [0.5, 0.0, 0.0])]));
    let limbs = children![thing("head", [0.0, 1.6, 0.0]), thing("hand", [0.4, 1.0, 0.0])];
    world.spawn((thing("a", [1.0, 0.0, 1.0]), limbs));
    world.spawn_batch([thing("b", [-2.0, 0.0, -2.0]), thing("prop", [0.0, 3.0, 0.0])]);
    let block = |size: [f32; 3], at: [f32; 3]| {
        (Cuboid::from_size(size.into()), Transform::from_translation(at.into()))
    };
    for (mesh, place) in
        [block([22.0, 1.0, 22.0], [0.0, -0.5, 0.0]), block([7.0, 2.0, 0.4], [-0.5, 1.0, -0.5])]
    {
        let mesh = world.get_resource_or_init::<Assets<Mesh>>().add(mesh);
        world.spawn((Mesh3d(mesh), place));
    }
    let files =
        ["first", "inner", "second"].map(|name| world.load_asset(format!("{name}.dir.ron")));
    world.insert_resource(FilmFiles(files));
}

pub fn has_files(world: &World) -> bool {
    world
        .resource::<FilmFiles>()
        .0
        .iter()
        .all(|it| world.resource::<Assets<SequenceAsset>>().contains(it))
}

pub fn find(world: &World, name: &str) -> Option<Entity> {
    let is_it = |it: &EntityRef| it.get::<Name>().is_some_and(|it| it.as_str() == name);
    world.iter_entities().find(is_it).map(|it| it.id())
}

/// Where each of [`NAMES`] is.
#[derive(Clone, Debug)]
pub struct Places(pub [Option<GlobalTransform>; NAMES.len()]);

impl Places {
    pub fn of(world: &World) -> Self {
        Self(NAMES.map(|name| world.get(find(world, name)?).copied()))
    }

    /// The first that is elsewhere in `other`.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let is_alike = |pair| match pair {
            (Some(a), Some(b)) => {
                GlobalTransform::affine(&a).abs_diff_eq(GlobalTransform::affine(&b), 5e-3)
            }
            (a, b) => a == b,
        };
        let mut pairs = NAMES.iter().zip(self.0.into_iter().zip(other.0));
        let (name, (a, b)) = pairs.find(|(_, pair)| !is_alike(*pair))?;
        let [a, b] = [a, b].map(|it| it.map(|it| it.to_isometry()));
        Some(format!("{name} is at {b:?} and not at {a:?}"))
    }
}

impl Game {
    /// The level, with the files of the film in `folder` loaded.
    pub fn for_film(folder: &Path) -> Self {
        let mut game = Self::in_folder(folder, |_| {});
        build_level(&mut game.app);
        game.wait_for(|game| has_files(game.app.world()));
        game
    }

    pub fn playing_film(folder: &Path) -> Self {
        let mut game = Self::for_film(folder);
        let first = game.resource::<FilmFiles>().0[0].clone();
        game.command(|commands| commands.play_sequence(first));
        game.step();
        game.wait_for(|game| game.state().take.is_some());
        game
    }

    /// A frame, for a player who presses on at once and takes the first option.
    pub fn step_eagerly(&mut self) {
        if self.state().take.is_some() && self.player().is_waiting() {
            let is_asked = !self.resource::<dialogue::ActiveChoices>().choices.is_empty();
            self.command(|it| if is_asked { it.choose_option(0) } else { it.continue_sequence() });
        }
        self.step();
    }

    /// Whether the playhead stands still for a walk. A seek to there shows the walk as the wait began.
    pub fn waits_for_walk(&self) -> bool {
        self.resource::<ActiveClips<tracks::Walk>>().iter().any(|clip| clip.is_holding)
    }

    pub fn places(&self) -> Places {
        Places::of(self.app.world())
    }
}
