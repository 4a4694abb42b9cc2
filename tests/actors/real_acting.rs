//! Borrowed clips, seats and hands, on the real models that `DIRECTOR_SAMPLES` has. See `real_files`.

use bevy::prelude::*;
use bevy_director::{
    actors::{Bone, Character},
    prelude::*,
    tracks::*,
};

use crate::{business::gap_to_seat, eye::*, real_files::folder, stagehand::*, *};

/// A file, what its rig calls the upper arm, forearm, hand, thigh, shin and foot on each side, and clips to borrow.
struct Humanoid(&'static str, [&'static str; 6], [&'static str; 2], &'static [&'static str]);

const KAYKIT: [&str; 6] =
    ["upperarm.*", "lowerarm.*", "hand.*", "upperleg.*", "lowerleg.*", "foot.*"];
const RIGIFY: [&str; 6] =
    ["DEF-upper_arm.*", "DEF-forearm.*", "DEF-hand.*", "DEF-thigh.*", "DEF-shin.*", "DEF-foot.*"];

/// The first clip of each is its walk, and in the second it stands.
const HUMANOIDS: [Humanoid; 5] = [
    Humanoid(
        "characters/Knight.glb",
        KAYKIT,
        ["l", "r"],
        &["Walking_A", "Interact", "Cheer", "Death_A", "Running_A"],
    ),
    Humanoid("characters/Mage.glb", KAYKIT, ["l", "r"], &[]),
    Humanoid(
        "characters/AnimationLibrary_Godot_Standard.gltf",
        RIGIFY,
        ["L", "R"],
        &["Walk_Loop", "Idle_Talking_Loop", "Dance_Loop", "Death01", "Roll_RM", "Fixing_Kneeling"],
    ),
    Humanoid("animations/human-addon-animations.glb", RIGIFY, ["L", "R"], &["", "YMCA"]),
    Humanoid(
        "characters/brunette.glb",
        ["*Arm", "*ForeArm", "*Hand", "*UpLeg", "*Leg", "*Foot"],
        ["Left", "Right"],
        &[],
    ),
];

impl Humanoid {
    fn bone(&self, limb: usize, side: usize) -> String {
        self.1[limb].replace('*', self.2[side])
    }

    fn limbs(&self, game: &Game, actor: Entity) -> Vec<Vec3> {
        let way = |limb, side| {
            (game.spot(actor, &self.bone(limb + 1, side))
                - game.spot(actor, &self.bone(limb, side)))
            .normalize()
        };
        [0, 1, 3, 4].into_iter().flat_map(|limb| [way(limb, 0), way(limb, 1)]).collect()
    }
}

#[test]
#[ignore = "needs DIRECTOR_SAMPLES"]
fn each_humanoid_plays_the_clips_of_each_other() {
    let mut faults = Vec::new();
    for source in HUMANOIDS.iter().filter(|it| !it.3.is_empty()) {
        for target in HUMANOIDS.iter().filter(|it| it.0 != source.0) {
            let mut game = game_in(&folder());
            let (owner, hero) = (
                game.spawn_model("owner", source.0, default()),
                game.spawn_model("hero", target.0, default()),
            );
            let (soles, mut worst, mut slips) = (soles(&game, hero), 0.0_f32, Vec::new());
            for (place, clip) in source.3.iter().enumerate().filter(|(_, it)| !it.is_empty()) {
                let (anim, secs) = (
                    format!("{}#{clip}", source.0),
                    Character::of(game.world(), owner).clip_secs(clip).unwrap(),
                );
                let mut scene = scene(9.0, [ActorCue::at(0.0, 9.0, &anim)], []);
                scene.actors.push(ActorTrack::entity("owner").cue(ActorCue::at(0.0, 9.0, *clip)));
                game.begin(scene);
                for _ in 0..19 {
                    game.step_by(f64::from(secs) / 20.0);
                    let pairs =
                        source.limbs(&game, owner).into_iter().zip(target.limbs(&game, hero));
                    worst =
                        pairs.map(|(a, b)| a.angle_between(b).to_degrees()).fold(worst, f32::max);
                }
                if place == 0 {
                    game.stop();
                    let mut walk = Walk::to(game.place(hero).translation() + Vec3::Z * 5.0);
                    walk.anim = anim;
                    game.stage(7.0, [Track::of().on("hero").clip(0.0, 6.0, walk).build()]);
                    game.run(1.0);
                }
                slips.extend((place < 2).then(|| slip(&mut game, hero, &soles, 1.2)));
                game.stop();
            }
            let report =
                format!("{} on {}: {worst:.1} degrees, slips {slips:.3?} m/s", source.0, target.0);
            println!("{report}");
            faults.extend((worst > 10.0 || slips.iter().any(|it| *it > 0.1)).then_some(report));
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
#[ignore = "needs DIRECTOR_SAMPLES"]
fn each_humanoid_sits_on_each_seat_and_reaches_the_key() {
    let mut faults = Vec::new();
    for (level, humanoid) in ["levels/tavern.glb", "levels/inn.glb"]
        .into_iter()
        .flat_map(|it| [0, 2, 4].map(|n| (it, &HUMANOIDS[n])))
    {
        let mut game = game_in(&folder());
        game.offer(HUMANOIDS[2].0);
        let (room, hero) = (
            game.spawn_model("level", level, default()),
            game.spawn_model("hero", humanoid.0, default()),
        );
        for seat in ["Chair", "Stool"] {
            game.stage(20.0, [Track::of().on("hero").clip(0.0, 19.0, Sit::on(seat)).build()]);
            game.seek(17.0);
            let hips = Character::of(game.world(), hero).bone(Bone::Hips).unwrap().to_owned();
            let bones =
                [hips, humanoid.bone(3, 0), humanoid.bone(3, 1)].map(|it| game.part(hero, &it));
            let gap = gap_to_seat(&game, hero, &bones, game.part(room, seat));
            let report = format!("{} is {gap:.3} m over the {seat} of {level}", humanoid.0);
            println!("{report}");
            faults.extend((gap.abs() > 0.05).then_some(report));
            game.skip();
        }
        let witness = game.spawn_named("witness", Vec3::ZERO);
        game.stage(
            20.0,
            [
                Track::of()
                    .on("hero")
                    .clip(0.0, 9.0, Walk::default().then_to_entity("Key"))
                    .build(),
                Track::of().on("hero").clip(10.0, 9.0, Reach::to_entity("Key")).build(),
                Track::of().on("witness").clip(0.0, 19.0, Attach::to("hero/right_hand")).build(),
                Track::of().on("Key").clip(18.0, 1.0, Attach::to("hero/right_hand")).build(),
            ],
        );
        game.seek(15.0);
        let miss = game.place(witness).translation().distance(game.spot(room, "Key"));
        let report = format!("{} misses the key of {level} by {miss:.3} m", humanoid.0);
        println!("{report}");
        faults.extend((miss > 0.03).then_some(report));
    }
    assert_eq!(faults, [""; 0]);
}
