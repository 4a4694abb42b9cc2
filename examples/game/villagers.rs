//! Villagers, who can be talked to wherever they are. Their words are in a Yarn file, and nothing here places a camera.

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_director::{dialogue::YarnConversation, prelude::*};
use bevy_yarnspinner::prelude::*;

use crate::hero::Hero;

/// Metres within which a villager can be hailed.
const HAIL: f32 = 6.0;

pub fn plugin(app: &mut App) {
    let script = YarnSpinnerPlugin::with_yarn_source(YarnFileSource::file("dialogue/village.yarn"));
    let talk = talk.run_if(input_just_pressed(KeyCode::KeyT)).run_if(director_ready);
    app.add_plugins(script.with_development_file_generation(DevelopmentFileGeneration::None))
        .add_systems(Update, spawn_runner.run_if(resource_added::<YarnProject>))
        .add_systems(Update, talk);
}

/// With the node of the Yarn file that is theirs.
#[derive(Component)]
pub struct Villager(pub &'static str);

fn spawn_runner(mut commands: Commands, project: Res<YarnProject>) {
    let runner = project.create_dialogue_runner(&mut commands);
    commands.spawn(runner);
}

fn talk(
    mut commands: Commands,
    runner: Single<(Entity, &mut DialogueRunner)>,
    hero: Single<(Entity, &Transform), With<Hero>>,
    villagers: Query<(Entity, &Transform, &Villager)>,
) {
    let ((entity, mut runner), (hero, place)) = (runner.into_inner(), *hero);
    let distance = |it: &Transform| it.translation.distance(place.translation);
    let nearest = villagers.iter().min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
    if let Some((villager, _, node)) =
        nearest.filter(|it| distance(it.1) < HAIL && !runner.is_running())
    {
        commands.entity(entity).insert(YarnConversation::between([hero, villager]));
        runner.start_node(node.0);
    }
}
