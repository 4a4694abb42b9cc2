//! A steady frame allocates nothing, and an idle director touches nothing.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

use bevy::{ecs::resource::IsResource, prelude::*};
use bevy_director::{prelude::*, *};

use crate::support::*;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: it only counts, and leaves the work to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The allocations from the start of the director's sets to their end, in the last frame.
#[derive(Resource, Default)]
pub struct Allocated(pub usize);

pub fn count_allocations(app: &mut App) {
    let start = |mut allocated: ResMut<Allocated>| allocated.0 = ALLOCATIONS.get();
    let end = |mut allocated: ResMut<Allocated>| allocated.0 = ALLOCATIONS.get() - allocated.0;
    let bevys_own = (TransformSystems::Propagate, bevy::asset::AssetEventSystems);
    app.init_resource::<Allocated>()
        .add_systems(PostUpdate, start.before(DirectorSet::Control))
        .add_systems(
            PostUpdate,
            end.after(DirectorSet::Apply).before(bevys_own.0).before(bevys_own.1),
        );
}

#[test]
fn a_steady_frame_of_any_shot_allocates_nothing() {
    assert_each_shot_allocates(Game::with(count_allocations), 0);
}

/// UI over bars has a camera, and Bevy makes a list of one component in enabling that.
#[test]
fn with_a_hud_any_shot_allocates_only_what_bevy_does() {
    let mut game = Game::with(count_allocations);
    game.spawn((Node::default(), HideDuringTake));
    assert_each_shot_allocates(game, 1);
}

fn assert_each_shot_allocates(mut game: Game, allocations: usize) {
    game.spawn_named("hero_head", Vec3::Y);
    game.spawn_named("hero", Vec3::ZERO);
    game.spawn_named("gate_left", Vec3::ZERO);
    game.spawn_named("gate_right", Vec3::ZERO);
    game.spawn((Name::new("sun"), DirectionalLight::default()));
    game.insert(game.camera, DistanceFog::default());

    game.play(parse_sequence(include_bytes!("../../assets/sequences/intro.dir.ron")).unwrap());
    assert!(game.resource::<Allocated>().0 > 0, "starting a take does allocate");
    for t in [0.0, 2.0, 6.5, 10.6, 13.0, 16.0, 19.9] {
        game.seek(t);
        game.run(0.5);
        let before = game.eye();
        game.step();
        assert_eq!(game.resource::<Allocated>().0, allocations, "at {t} s");
        assert_ne!(game.eye(), before);
    }
}

#[test]
fn hiding_the_ui_allocates_nothing_and_drawing_it_over_bars_only_what_bevy_does() {
    for (aspect, allocations) in [(None, 0), (Some(2.39), 1)] {
        let mut game = Game::with(count_allocations);
        game.world().insert_resource(player::HideUiDuringTakes);
        game.spawn((Node::default(), HideDuringTake));
        game.spawn((
            Node::default(),
            children![Node::default(), (Node::default(), player::ShowDuringTake)],
        ));
        game.play(SequenceAsset { aspect, ..slider(4.0) });
        game.run(2.0);
        assert_eq!(game.resource::<Allocated>().0, allocations);
    }
}

#[test]
fn an_idle_director_touches_no_component() {
    let mut game = Game::new();
    game.spawn((Node::default(), HideDuringTake));
    game.spawn_cine(());
    game.play(SequenceAsset { aspect: Some(2.0), ..slider(0.5) });
    game.run(2.0);

    let since = game.world().increment_change_tick();
    game.run(1.0);
    let world = game.app.world();
    let ours = [
        world.component_id::<DirectorState>(),
        world.component_id::<ActiveTexts>(),
        world.component_id::<ActiveActorCues>(),
    ];
    let mut checked = 0;
    for entity in world.iter_entities() {
        let is_watched = |id: &&_| !entity.contains::<IsResource>() || ours.contains(&Some(**id));
        for &id in entity.archetype().components().iter().filter(is_watched) {
            let ticks = entity.get_change_ticks_by_id(id).unwrap();
            assert!(
                !ticks.is_changed(since, world.read_change_tick()),
                "{id:?} of {}",
                entity.id()
            );
            checked += 1;
        }
    }
    assert!(checked > 30);
}

#[test]
fn a_steady_frame_of_many_takes_allocates_nothing() {
    let mut game = Game::with(count_allocations);
    let rise = |path: &str| tracks::Property::new(path).key(0.0, 0.0).key(9.0, 1.0);
    let handle = game.add(SequenceAsset {
        texts: vec![TextBlock::at(0.0, 9.0, "Hello")],
        actors: vec![ActorTrack::entity("mill").cue(ActorCue::at(0.0, 9.0, "turn"))],
        tracks: vec![
            Track::of().on("mill/sails").clip(0.0, 9.0, rise("Transform.translation.y")).build(),
            Track::of().on("mill").clip(0.0, 9.0, rise("PointLight.range")).build(),
            Track::of()
                .clip(0.0, 9.0, tracks::Sound::new("a.ogg", tracks::SoundRole::Music))
                .build(),
            Track::of().clip(0.0, 1.0, tracks::Wait::default().repeating()).build(),
        ],
        ..slider(9.0)
    });
    game.app.world_mut().entity_mut(game.camera).with_child(PointLight::default());
    for _ in 0..20 {
        let mill = game
            .spawn((PointLight::default(), children![(Name::new("sails"), Transform::default())]));
        game.spawn((SequencePlayer::new(handle.clone()), Casting::default().cast("mill", mill)));
    }
    game.command(|commands| commands.play_sequence(handle));
    game.run(1.5);
    for _ in 0..12 {
        game.step();
        assert_eq!(game.resource::<Allocated>().0, 0);
    }
    assert_eq!(game.resource::<ActiveTexts>().blocks.len(), 21);
}

#[test]
fn a_steady_frame_of_a_conversation_allocates_nothing() {
    use {dialogue::*, tracks::*};
    for language in ["", "fr", "fr_CA.UTF-8", "pt", "de"] {
        let mut game = Game::with(count_allocations);
        game.world().insert_resource(Language::new(language));
        game.world().insert_resource(CaptionTranslator::new(|text| Some(text.to_uppercase())));
        let limbs = children![
            (Name::new("head"), Transform::from_xyz(0.0, 1.6, 0.0), Mouth::jaw(Quat::IDENTITY)),
            (Name::new("hand"), Transform::default()),
        ];
        game.spawn((Name::new("hero"), Transform::default(), limbs));
        game.spawn_named("torch", Vec3::X);
        let mut line = Line::new("Who goes there?");
        (line.name, line.voice) = ("Hero".into(), "who.ogg".into());
        line.translations
            .push(Translation::new("fr", "Qui va là ?").voice("voices/fr/warning.ogg"));
        line.translations
            .extend(["pt-PT", "pt-BR"].map(|tag| Translation::new(tag, "Quem vem lá?")));
        let options =
            [ChoiceOption::new("Run", "").only_with("tired"), ChoiceOption::new("Stay", "")];
        game.play(SequenceAsset {
            texts: vec![TextBlock::at(0.0, 9.0, "Chapter One")],
            actors: vec![ActorTrack::entity("hero").cue(ActorCue::at(0.0, 9.0, "wave"))],
            tracks: vec![
                Track::of().on("hero").clip(0.0, 9.0, line).build(),
                Track::of().on("hero").clip(0.0, 9.0, Walk::to(Vec3::Z * -9.0)).build(),
                Track::of()
                    .on("hero")
                    .clip(0.0, 9.0, Gaze::at(TargetRef::Point(Vec3::NEG_ONE * 9.0)))
                    .build(),
                Track::of().on("torch").clip(0.0, 9.0, Attach::to("hero/hand")).build(),
                Track::of().clip(0.0, 9.0, Choice::between(options)).build(),
                Track::of().clip(0.0, 9.0, Fade::default()).fades(9.0, 0.0).build(),
            ],
            ..slider(9.0)
        });
        game.wait_for(|game| game.state().take.is_some());
        game.run(2.0);
        for _ in 0..8 {
            game.step();
            assert_eq!(game.resource::<Allocated>().0, 0, "in {language:?}");
        }
        assert_eq!(game.resource::<ActiveTexts>().blocks.len(), 2);
        assert_eq!(game.resource::<ActiveActorCues>().cues.len(), 2);
        assert_eq!(game.resource::<ActiveChoices>().choices[0].options[0].text, "STAY");
    }
}

#[cfg(feature = "animation")]
#[test]
fn a_steady_frame_of_acting_on_borrowed_clips_allocates_nothing() {
    use {puppets::*, tracks::*};
    let folder = tempfile::tempdir().unwrap();
    let bare = Puppet { clips: [""; 3], ..kaykit() };
    for (name, puppet) in [("library.glb", mixamo()), ("bare.glb", bare)] {
        std::fs::write(folder.path().join(name), puppet.file().bytes()).unwrap();
    }
    let mut game = models::game_with(folder.path(), count_allocations);
    game.world().insert_resource(ClipLibrary::new(["library.glb"]));
    let [walker, sitter] =
        ["walker", "sitter"].map(|name| game.spawn_model(name, "bare.glb", default()));
    game.spawn_named("seat", Vec3::Z * 0.4);
    let gesture = ActorCue::at(0.0, 9.0, "library.glb#Running").on(BodyPart::LeftArm);
    let scene = game.add(SequenceAsset {
        actors: vec![ActorTrack::entity("walker").cue(gesture)],
        tracks: vec![
            Track::of().on("walker").clip(0.0, 9.0, Walk::to(Vec3::X * 7.0)).build(),
            Track::of().on("sitter").clip(0.0, 9.0, Sit::on("seat")).build(),
            Track::of().on("sitter").clip(0.0, 9.0, Reach::to_entity("walker")).build(),
        ],
        ..slider(9.0)
    });
    game.command(|commands| commands.play_sequence(scene));
    game.wait_for(|game| game.phase() == DirectorPhase::Shooting);
    game.run(4.0);
    for _ in 0..8 {
        game.step();
        assert_eq!(game.resource::<Allocated>().0, 0);
    }
    let top = |actor| {
        game.family(actor)
            .into_iter()
            .map(|it| game.get::<GlobalTransform>(it).translation().y)
            .fold(0.0, f32::max)
    };
    assert!(top(sitter) < top(walker) - 0.2);
}

#[cfg(feature = "animation")]
#[test]
fn a_steady_frame_of_faces_allocates_nothing() {
    use {bevy::mesh::morph::MorphWeights, dialogue::Line, tracks::*};
    let mut game = models::game_with(
        concat!(env!("CARGO_MANIFEST_DIR"), "/assets/models").as_ref(),
        count_allocations,
    );
    for (name, x) in [("hero", 0.0), ("guard", 2.0)] {
        game.spawn_model(name, &format!("{name}.glb"), Transform::from_xyz(x, 0.0, 0.0));
    }
    let line =
        Line::new("My brother left a bill, and I have come to pay it. Do you want the money?");
    let scene = game.add(SequenceAsset {
        tracks: vec![
            Track::of().on("hero").clip(0.0, 6.0, line).build(),
            Track::of().on("hero").clip(0.0, 6.0, Expression::new("sad")).build(),
            Track::of().on("guard").clip(0.0, 6.0, Morph::new("eyeWide").key(0.0, 1.0)).build(),
            Track::of().on("guard").clip(0.0, 6.0, Gaze::at_entity("hero")).build(),
        ],
        ..slider(6.0)
    });
    game.command(|commands| commands.play_sequence(scene));
    game.wait_for(|game| game.phase() == DirectorPhase::Shooting);
    // Its lists grow to their full size the first time through.
    game.run(5.0);
    game.seek(0.5);
    game.run(0.5);
    for _ in 0..100 {
        game.step_by(0.03);
        assert_eq!(game.resource::<Allocated>().0, 0);
    }
    for face in game.all::<MorphWeights>() {
        assert!(game.get::<MorphWeights>(face).weights().iter().any(|it| *it > 0.5));
    }
}

#[test]
fn a_steady_frame_of_a_walk_round_a_wall_allocates_nothing_while_the_take_waits() {
    let mut game = Game::with(|app| count_allocations(app.init_asset::<Mesh>()));
    for (size, y) in [(Vec3::new(20.0, 1.0, 20.0), -0.5), (Vec3::new(0.5, 2.0, 4.0), 1.0)] {
        let mesh = game.world().add_asset(Cuboid::from_size(size));
        game.spawn((Mesh3d(mesh), Transform::from_xyz(0.0, y, 0.0)));
    }
    let hero = game.spawn_named("hero", Vec3::X * -4.0);
    let walk = tracks::Walk::to(Vec3::X * 4.0).arriving(tracks::Arrival::Naturally);
    let tracks = vec![Track::of().on("hero").clip(0.0, 1.0, walk).build()];
    game.play(SequenceAsset { tracks, ..slider(2.0) });
    game.wait_for(|game| game.state().take.is_some());
    game.run(2.0);
    for _ in 0..12 {
        game.step();
        assert_eq!(game.resource::<Allocated>().0, 0);
    }
    assert!(game.get::<Transform>(hero).translation.z.abs() > 2.0);
}
