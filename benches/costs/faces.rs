//! What acting adds to a frame. `DIRECTOR_FACE` can name the glTF file of the speakers.

use std::time::Duration;

use bevy::{mesh::morph::MorphWeights, prelude::*, time::TimeUpdateStrategy};
use bevy_director::{
    actors::Acting,
    dialogue::Line,
    prelude::*,
    tracks::{Expression, Gaze, TrackBuilder},
};

use crate::{acting::crowd_of, ratios::Ratios, support::Game};

const SPEAKERS: usize = 20;
const LINE: &str =
    "Not to me. I've come for what my brother left here, and I mean to have it before morning.";
const LINE_SECS: f32 = 6.0;

/// Everybody speaks, in a mood, and looks at the next. With no acting they only idle, and a narrator has the lines.
fn speakers(acting: Acting) -> Game {
    let (mut game, actors, _) = crowd_of("DIRECTOR_FACE", SPEAKERS);
    let mut scene = SequenceAsset::single_shot("crowd", Shot::held(0.0, LINE_SECS));
    for (n, actor) in actors.into_iter().enumerate() {
        let (name, gaze) =
            (format!("actor {n}"), Gaze::at_entity(format!("actor {}", (n + 1) % SPEAKERS)));
        let line = |track: TrackBuilder<Line>| track.clip(0.0, LINE_SECS, Line::new(LINE)).build();
        scene.actors.push(ActorTrack::entity(&name));
        scene.tracks.extend(match acting == Acting::OFF {
            true => vec![line(Track::of())],
            false => vec![
                line(Track::of().on(&name)),
                Track::of().on(&name).clip(0.0, LINE_SECS, Expression::new("angry")).build(),
                Track::of().on(&name).clip(0.0, LINE_SECS, gaze).build(),
            ],
        });
        game.insert(actor, acting);
    }
    let scene = game.add(scene);
    game.command(|commands| commands.play_sequence(scene));
    game.wait_for(|game| game.phase() == DirectorPhase::Shooting);
    game.player().loop_mode = LoopMode::Loop;
    game.run(1.0);
    game
}

pub fn measure(ratios: &mut Ratios) {
    let [acting, still] = ["update, 20 speakers who act", "update, 20 who idle"];
    if !crate::ratios::is_wanted(acting) {
        return;
    }
    let running = |mut game: Game, moving: usize| {
        let faces = game.all::<MorphWeights>().into_iter();
        let moved =
            faces.filter(|&it| game.get::<MorphWeights>(it).weights().iter().any(|it| *it > 0.0));
        assert_eq!(moved.count().min(SPEAKERS), moving);
        game.world()
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
        move || game.app.update()
    };
    ratios.time_in_turn([
        (acting, running(speakers(default()), SPEAKERS)),
        (still, running(speakers(Acting::OFF), 0)),
    ]);
    ratios.compare_excess(acting, still, Duration::from_micros(200));
}
