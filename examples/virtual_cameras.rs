//! Gameplay cameras on the stage, chosen by priority.
//!
//! Walk up to the gate, and a fixed camera takes over. 1 frames the hero with the well and the
//! brazier, X sets off a blast, R plays the intro over it all, 2 splits the screen, and G shows the rigs.

mod stage;

use bevy::{
    camera::Viewport,
    input::common_conditions::{input_just_pressed, input_toggle_active},
    prelude::*,
};
use bevy_director::{gizmos::draw_virtual_cameras, prelude::*, virtual_camera::*};
use stage::{follow::FollowCamera, hero::Hero};

/// Metres from the gate within which its camera takes over.
const GATE_ZONE: f32 = 9.0;

#[derive(Component)]
struct GateCamera;

#[derive(Component)]
struct GroupCamera;

#[derive(Component)]
struct SecondPlayer;

fn main() -> AppExit {
    stage::app("virtual cameras", "1 group  ·  2 split  ·  X blast  ·  R cutscene  ·  G rigs")
        .add_plugins((
            DirectorPlugin,
            #[cfg(feature = "titles")]
            TitlesPlugin,
        ))
        .set_sight_ray_cast(first_obstacle)
        .add_systems(PostStartup, spawn_cameras)
        .add_systems(
            Update,
            (
                watch_gate_zone,
                toggle_group.run_if(input_just_pressed(KeyCode::Digit1)),
                (toggle_split.run_if(input_just_pressed(KeyCode::Digit2)), share_window).chain(),
                blast.run_if(input_just_pressed(KeyCode::KeyX)),
                play_intro.run_if(input_just_pressed(KeyCode::KeyR)),
                draw_virtual_cameras.run_if(input_toggle_active(false, KeyCode::KeyG)),
                log_changes,
            ),
        )
        .run()
}

fn spawn_cameras(
    mut commands: Commands,
    named: Query<(Entity, &Name)>,
    follow: Single<Entity, With<FollowCamera>>,
    real: Single<Entity, With<CameraDirector>>,
) -> Result {
    let find = |wanted: &str| {
        named
            .iter()
            .find(|(_, name)| name.as_str() == wanted)
            .map(|(entity, _)| entity)
            .ok_or("it is not on the stage")
    };
    let hero = find("hero")?;
    commands.entity(*follow).insert(ClearSight::default());
    // The HUD and the cutscene belong to the first player, however the screen is split.
    commands.entity(*real).insert((HandoffCamera, IsDefaultUiCamera));
    commands.spawn((
        (Name::new("gate_camera"), GateCamera, VirtualCamera::new(10.0), DisabledCamera),
        Transform::from_xyz(-4.0, 4.5, -10.0),
        Aim::at(hero).offset(Vec3::Y * 1.2).dead_zone(Vec2::splat(0.15)).damping(5.0),
        CameraLens::fov_deg(35.0),
        Handheld::new(&Shake { amplitude_deg: 0.25, frequency_hz: 0.5, ..default() }),
        FeelsImpulses::default(),
    ));
    let swing = Transition::blend(1.5, EaseFunction::SmootherStep).arc();
    commands.spawn((
        (Name::new("group_camera"), GroupCamera, VirtualCamera::new(20.0), DisabledCamera),
        Transform::default().looking_to(Vec3::new(-0.4, -0.7, -1.0), Vec3::Y),
        FrameGroup::default().member(hero, 2.0, 2.0).member(find("well")?, 1.0, 2.0).member(
            find("brazier")?,
            1.0,
            1.5,
        ),
        Transitions::default().enter(swing).leave(swing),
        FeelsImpulses::default(),
    ));
    Ok(())
}

fn first_obstacle(
    In(sight): In<SightRay>,
    mut meshes: MeshRayCast,
    parents: Query<&ChildOf>,
    heroes: Query<(), With<Hero>>,
) -> Option<f32> {
    let is_scenery = |mesh| !heroes.contains(parents.root_ancestor(mesh));
    let settings = MeshRayCastSettings::default()
        .with_visibility(RayCastVisibility::Visible)
        .with_filter(&is_scenery);
    meshes.cast_ray(sight.ray, &settings).first().map(|(_, hit)| hit.distance)
}

fn set_enabled(commands: &mut Commands, camera: Entity, is_enabled: bool) {
    if is_enabled {
        commands.entity(camera).remove::<DisabledCamera>();
    } else {
        commands.entity(camera).insert(DisabledCamera);
    }
}

fn watch_gate_zone(
    mut commands: Commands,
    hero: Single<&Transform, With<Hero>>,
    named: Query<(&Name, &GlobalTransform)>,
    camera: Single<(Entity, Has<DisabledCamera>), With<GateCamera>>,
) {
    let is_inside = named.iter().any(|(name, place)| {
        name.as_str() == "gate" && place.translation().distance(hero.translation) < GATE_ZONE
    });
    if is_inside == camera.1 {
        set_enabled(&mut commands, camera.0, is_inside);
    }
}

fn toggle_group(
    mut commands: Commands,
    camera: Single<(Entity, Has<DisabledCamera>), With<GroupCamera>>,
) {
    set_enabled(&mut commands, camera.0, camera.1);
}

fn blast(mut impulses: MessageWriter<Impulse>, hero: Single<&Transform, With<Hero>>) {
    impulses.write(Impulse::at(hero.translation, 80.0).strength(2.0).lasting(1.0));
}

fn play_intro(mut commands: Commands, assets: Res<AssetServer>) {
    commands.play_sequence(assets.load("sequences/intro.dir.ron"));
}

/// The second player rides a rail, and shares the gate and group cameras with the first.
fn toggle_split(
    mut commands: Commands,
    second: Query<Entity, With<SecondPlayer>>,
    hero: Single<Entity, With<Hero>>,
) {
    if !second.is_empty() {
        return second.iter().for_each(|part| commands.entity(part).despawn());
    }
    let director = commands
        .spawn((SecondPlayer, stage::follow::real_camera(), Camera { order: 1, ..default() }))
        .id();
    let rail = [Vec3::new(9.0, 2.0, 9.0), Vec3::new(6.0, 3.0, 0.0), Vec3::new(8.0, 2.0, -9.0)];
    commands.spawn((
        (Name::new("rail_camera"), SecondPlayer, VirtualCamera::new(5.0), Serves::only([director])),
        Dolly::through(&rail).tracking(*hero),
        Aim::at(*hero).offset(Vec3::Y).look_ahead(0.4),
    ));
}

fn share_window(window: Single<&Window>, mut cameras: Query<&mut Camera, With<CameraDirector>>) {
    let (is_split, half) = (cameras.count() > 1, window.physical_size() / UVec2::new(2, 1));
    for mut camera in &mut cameras {
        let viewport = Viewport {
            physical_position: UVec2::X * half.x * camera.order as u32,
            physical_size: half,
            ..default()
        };
        camera.viewport = Some(viewport).filter(|_| is_split && half.min_element() > 0);
    }
}

fn log_changes(mut changes: MessageReader<CameraChanged>, names: Query<&Name>) {
    for change in changes.read() {
        let name = change.to.and_then(|camera| names.get(camera).ok());
        info!("{} takes over in {:.2} s", name.map_or("the fallback", Name::as_str), change.secs);
    }
}
