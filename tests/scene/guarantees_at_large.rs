//! The two guarantees for every rig, look and loop mode, with nesting, several takes, respawns and reloads.

use bevy::prelude::*;
use bevy_director::{prelude::*, sequence::KeyInterp, tracks::*, *};
use proptest::{prelude::*, sample::select};

use crate::{
    guarantees::{NAMES, sequence, timing},
    support::*,
    takes::*,
};

fn shot(start: f32) -> impl Strategy<Value = Shot> {
    // Few places, so that a camera often rests, or stands over its target.
    let place = || {
        select(vec![Vec3::new(0.0, 4.0, 0.0), Vec3::new(3.0, 4.0, 0.0), Vec3::new(3.0, 1.0, 5.0)])
    };
    let ease = select(
        &[EaseFunction::Linear, EaseFunction::QuinticInOut, EaseFunction::Steps(2, JumpAt::End)][..],
    );
    let keyed = (
        prop::collection::vec(place(), 2..4),
        ease,
        select(&[KeyInterp::Eased, KeyInterp::CatmullRom][..]),
    )
        .prop_map(|(places, ease, interp)| {
            let key = |(n, pos): (usize, Vec3)| {
                Key::at(0.25 + n as f32 * 0.5)
                    .pos(pos)
                    .rot(Quat::from_rotation_y(n as f32))
                    .ease(ease)
            };
            Rig::Keys { keys: places.into_iter().enumerate().map(key).collect(), interp }
        });
    let ramp = |to: f32| ScalarTrack::from([ScalarKey::at(0.5, 0.0), ScalarKey::at(1.25, to)]);
    let rail = prop::collection::vec(place(), 4..6).prop_map(move |points| Rig::Rail {
        points,
        kind: RailKind::CatmullRom,
        constant_speed: true,
        progress: ramp(1.0),
    });
    let orbit = Rig::Orbit {
        center: entity("a"),
        radius: ramp(3.0),
        yaw_deg: ramp(90.0),
        pitch_deg: default(),
    };
    let at = |target| Look::At { target, damping: None };
    let looks =
        vec![Look::Free, Look::Velocity, at(entity("b")), at(TargetRef::Point(Vec3::X * 3.0))];
    (prop_oneof![3 => keyed, 1 => rail, 1 => Just(orbit), 1 => Just(Rig::Held { damping: None })], select(looks), any::<bool>()).prop_map(move |(rig, look, blends)| {
        let look = if matches!((&rig, &look), (Rig::Rail { .. }, Look::Free)) { Look::Velocity } else { look };
        Shot::new(start, 2.0, rig).look(look).blend_in(f32::from(blends) * 0.7, EaseFunction::SmoothStep)
    })
}

/// A file that may nest `inner` a few times, with a cast, and whose shots may leave gaps for that.
fn nesting(inner: Option<&'static str>) -> impl Strategy<Value = SequenceAsset> {
    let clip =
        (timing(), select(&[0.0, 0.3, 2.0][..]), select(&[1.0, 0.4, 3.0][..]), any::<bool>());
    let shots = (prop::option::of(shot(0.0)), prop::option::of(shot(2.0)));
    (
        sequence(),
        shots,
        prop::collection::vec(clip, 0..3),
        prop::collection::vec(0.0_f32..4.0, 0..3),
    )
        .prop_map(move |(mut sequence, shots, clips, markers)| {
            sequence.shots = shots.0.into_iter().chain(shots.1).collect();
            sequence.markers = markers
                .into_iter()
                .chain([4.0])
                .map(|t| Marker::at(t, format!("{inner:?} {t}")))
                .collect();
            sequence.texts = vec![TextBlock::at(0.7, 1.9, format!("{inner:?}")).fades(0.5, 0.5)];
            for (([start, secs, fade_in, fade_out], offset, rate, swaps), inner) in
                clips.into_iter().filter_map(|clip| Some((clip, inner?)))
            {
                let nested = NestedSequence::new(file(inner)).offset(offset).rate(rate);
                let nested = if swaps {
                    nested.cast("a", "b").cast("b", "a").relative_to("post")
                } else {
                    nested
                };
                sequence
                    .tracks
                    .push(Track::of().clip(start, secs, nested).fades(fade_in, fade_out).build());
            }
            sequence
        })
}

/// A cutscene, what it nests two deep, and a take that plays beside it on the same actors.
fn library() -> impl Strategy<Value = [SequenceAsset; 4]> {
    (nesting(Some("middle")), nesting(Some("inner")), nesting(None), nesting(Some("inner")))
        .prop_map(Into::into)
}

struct Set {
    game: Game,
    actors: [Entity; 2],
    /// The cutscene, and the take beside it.
    takes: [Entity; 2],
}

impl Set {
    fn new(files: &Files, loop_mode: LoopMode) -> Self {
        let mut game = files.game();
        game.spawn_named("post", Vec3::new(5.0, 0.0, -2.0));
        let actors = NAMES.map(|name| Self::spawn_actor(&mut game, name));
        let play = |game: &Game, name| {
            Play::new(game.load(&file(name))).options(PlayOptions { loop_mode, ..default() })
        };
        let takes =
            [game.ask(play(&game, "outer")), game.ask(play(&game, "beside").without_camera())];
        game.step();
        Self { game, actors, takes }
    }

    fn spawn_actor(game: &mut Game, name: &'static str) -> Entity {
        game.spawn((
            Name::new(name),
            Transform::from_xyz(1.0, 2.0, name.as_bytes()[0].into()),
            Visibility::Visible,
        ))
    }

    fn respawn(&mut self) {
        self.game.despawn(self.actors[0]);
        self.actors[0] = Self::spawn_actor(&mut self.game, NAMES[0]);
    }

    /// Saves the files unchanged, which bakes them again.
    fn reload(&mut self) {
        for (_, sequence) in self.game.world().resource_mut::<Assets<SequenceAsset>>().iter_mut() {
            sequence.name.push('!');
        }
        (0..2).for_each(|_| self.game.step_by(0.0));
    }

    fn properties(&self) -> [(Transform, Visibility); 2] {
        self.actors.map(|actor| (*self.game.get(actor), *self.game.get(actor)))
    }

    fn everything(&self) -> impl PartialEq + std::fmt::Debug + use<> {
        let game = &self.game;
        let sounds: Vec<_> = game
            .resource::<ActiveSounds>()
            .sounds
            .iter()
            .map(|it| (it.part, it.track, it.position, it.volume))
            .collect();
        let cues: Vec<_> = game
            .resource::<ActiveActorCues>()
            .cues
            .iter()
            .map(|it| (it.weight, it.local_time))
            .collect();
        let texts: Vec<_> = game
            .resource::<ActiveTexts>()
            .blocks
            .iter()
            .map(|it| (it.alpha, it.block.text.clone()))
            .collect();
        (game.view(), self.properties(), *game.resource::<ScreenFade>(), sounds, cues, texts)
    }
}

fn saved([outer, middle, inner, beside]: [SequenceAsset; 4]) -> Files {
    Files::new([("outer", outer), ("middle", middle), ("inner", inner), ("beside", beside)])
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn skipping_equals_watching(library in library(), frames in 0..15_usize, is_respawned in any::<bool>(), is_reloaded in any::<bool>(), loop_mode in select(&[LoopMode::Once, LoopMode::Loop, LoopMode::PingPong][..])) {
        let files = saved(library);
        let markers = |set: &mut Set| set.takes.map(|take| {
            let told = set.game.told(take).into_iter().map(|what| what.replace("skipped ", "").replace("Skipped", "Completed"));
            told.collect::<Vec<_>>()
        });
        let mut watched = Set::new(&files, LoopMode::Once);
        watched.game.wait_for(|game| {
            game.step_by(0.37);
            game.all::<Take>().is_empty()
        });
        // Of two takes that keep one field, the last to end has the last word.
        let ended = watched.game.resource::<Told>().0.iter().find(|(_, what)| what == "Completed");
        let order = if ended.unwrap().0 == watched.takes[0] { [0, 1] } else { [1, 0] };

        let mut skipped = Set::new(&files, loop_mode);
        (0..frames).for_each(|_| skipped.game.step());
        is_respawned.then(|| skipped.respawn());
        is_reloaded.then(|| skipped.reload());
        for index in order {
            skipped.game.tell(skipped.takes[index], |take| _ = take.skip_take());
            skipped.game.step_by(0.0);
        }
        prop_assert_eq!(skipped.properties(), watched.properties());
        prop_assert_eq!(markers(&mut skipped), markers(&mut watched));
    }

    #[test]
    fn seeking_equals_playing(library in library(), frames in 1..100_usize, detours in prop::collection::vec(0.0_f32..1.9, 0..3), is_respawned in any::<bool>(), is_reloaded in any::<bool>(), loop_mode in select(&[LoopMode::Once, LoopMode::Loop, LoopMode::PingPong][..])) {
        let shortest = library[0].duration().min(library[3].duration());
        let frames = if loop_mode == LoopMode::Once { frames % (shortest / FRAME) as usize } else { frames };
        let files = saved(library);
        let mut played = Set::new(&files, loop_mode);
        (0..frames).for_each(|_| played.game.step());

        let mut sought = Set::new(&files, loop_mode);
        for t in detours {
            sought.takes.iter().for_each(|&take| sought.game.tell(take, |take| _ = take.seek_take(t)));
            sought.game.step();
        }
        is_respawned.then(|| sought.respawn());
        is_reloaded.then(|| sought.reload());
        for (take, like) in sought.takes.into_iter().zip(played.takes) {
            let t = played.game.get::<player::Playhead>(like).secs();
            sought.game.tell(take, |take| _ = take.seek_take(t));
        }
        sought.game.step();
        prop_assert_eq!(sought.everything(), played.everything());
    }
}
