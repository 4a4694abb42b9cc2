//! Skipping equals watching, and seeking equals playing, for random sequences and moments.

use bevy::prelude::*;
use bevy_director::{prelude::*, tracks::*, *};
use proptest::{prelude::*, sample::select};

use crate::support::*;

pub const NAMES: [&str; 2] = ["a", "b"];
const PATHS: [&str; 5] = [
    "Transform.translation",
    "Transform.translation.y",
    "Transform.rotation",
    "Transform.scale.x",
    "Visibility",
];

/// A start, a duration and two fades. Clips overlap, have no length, and reach past the end.
pub fn timing() -> impl Strategy<Value = [f32; 4]> {
    let fade = || select(&[0.0, 0.0, 0.7, 3.0][..]);
    (-0.5_f32..4.5, prop_oneof![Just(0.0), 0.0_f32..4.0], fade(), fade())
        .prop_map(|(a, b, c, d)| [a, b, c, d])
}

fn timed<K: TrackKind>([start, duration, fade_in, fade_out]: [f32; 4], data: K) -> TrackBuilder<K> {
    Track::of().clip(start, duration, data).fades(fade_in, fade_out)
}

fn track() -> impl Strategy<Value = Track> {
    let numbers = prop::collection::vec(-9.0_f32..9.0, 1..4);
    let property = (select(&NAMES[..]), select(&PATHS[..]), timing(), numbers, any::<bool>())
        .prop_map(|(name, path, timing, numbers, restores)| {
            let value = |n: f32| match path {
                "Transform.translation" => Value::Vec3(Vec3::new(n, -n, 1.0)),
                "Transform.rotation" => Value::Degrees(Vec3::splat(n * 20.0)),
                "Visibility" => Value::Bool(n > 0.0),
                _ => Value::Number(n),
            };
            let keyed = |property: Property, (index, n): (usize, &f32)| {
                property.key(index as f32 * 0.8, value(*n)).ease(EaseFunction::BackInOut)
            };
            let property = numbers.iter().enumerate().fold(Property::new(path), keyed);
            timed(timing, if restores { property.restored() } else { property }).on(name).build()
        });
    prop_oneof![
        6 => property,
        1 => (timing(), 0.0_f32..1.0).prop_map(|(timing, red)| timed(timing, Fade::to(Color::srgb(red, 0.0, 0.5))).build()),
        1 => timing().prop_map(|timing| timed(timing, Sound::new("a.ogg", SoundRole::Music).offset(3.0)).build()),
    ]
}

pub fn sequence() -> impl Strategy<Value = SequenceAsset> {
    (prop::collection::vec(track(), 0..12), timing()).prop_map(
        |(tracks, [start, duration, fade_in, fade_out])| {
            let shake = Shake { amplitude_deg: 2.0, frequency_hz: 1.0, ..default() };
            let riding = slide(2.0, 2.0, 3.0)
                .mount("a")
                .look(Look::At { target: entity("b"), damping: None });
            SequenceAsset {
                shots: vec![
                    slide(0.0, 3.0, 0.0).shake(shake),
                    riding.blend_in(1.0, EaseFunction::SmoothStep),
                ],
                actors: vec![
                    ActorTrack::entity("a")
                        .cue(ActorCue::at(start, duration, "cue").fades(fade_in, fade_out)),
                ],
                tracks,
                ..default()
            }
        },
    )
}

/// Plays `first`, whose file names `second` to follow.
fn playing(
    first: &SequenceAsset,
    second: Option<&SequenceAsset>,
    folder: &std::path::Path,
) -> (Game, [Entity; 2]) {
    second
        .into_iter()
        .for_each(|second| loader::save_sequence(second, &folder.join("second.dir.ron")).unwrap());
    let mut problems = TrackKinds::built_in().problems(first);
    // Clips past the end are part of what is tried.
    problems.retain(|problem| !problem.cause.contains("after the last shot"));
    assert!(problems.is_empty(), "a clip that does not play proves nothing: {problems:?}");
    let mut game = Game::in_folder(folder, |_| {});
    let actors = NAMES.map(|name| {
        game.spawn((
            Name::new(name),
            Transform::from_xyz(1.0, 2.0, name.as_bytes()[0].into()),
            Visibility::Visible,
        ))
    });
    game.play(SequenceAsset { next: second.map(|_| "second.dir.ron".into()), ..first.clone() });
    (game, actors)
}

fn properties(game: &Game, actors: [Entity; 2]) -> [(Transform, Visibility); 2] {
    actors.map(|actor| (*game.get(actor), *game.get(actor)))
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn skipping_equals_watching(first in sequence(), second in prop::option::of(sequence()), frames in 0..64_usize, seek in prop::option::of(0.0_f32..3.9)) {
        let folder = tempfile::tempdir().unwrap();
        let (mut watched, actors) = playing(&first, second.as_ref(), folder.path());
        watched.wait_for(|game| {
            game.step_by(0.37);
            game.phase() == DirectorPhase::Idle
        });
        let expected = properties(&watched, actors);

        let (mut skipped, actors) = playing(&first, second.as_ref(), folder.path());
        seek.into_iter().for_each(|t| skipped.seek(t));
        (0..frames).for_each(|_| skipped.step());
        skipped.skip();
        skipped.wait_for(|game| game.phase() == DirectorPhase::Idle);
        prop_assert_eq!(properties(&skipped, actors), expected);
    }

    #[test]
    fn seeking_equals_playing(sequence in sequence(), frames in 1..32_usize, detours in prop::collection::vec(0.0_f32..4.0, 0..4)) {
        let folder = tempfile::tempdir().unwrap();
        let state = |game: &Game, actors| {
            let sounds: Vec<_> = game.resource::<ActiveSounds>().sounds.iter().map(|sound| (sound.track, sound.position, sound.volume)).collect();
            let cues: Vec<_> = game.resource::<ActiveActorCues>().cues.iter().map(|cue| (cue.weight, cue.local_time)).collect();
            (game.view(), properties(game, actors), *game.resource::<ScreenFade>(), sounds, cues)
        };
        let (mut played, actors) = playing(&sequence, None, folder.path());
        (0..frames).for_each(|_| played.step());
        let expected = state(&played, actors);

        let (mut sought, actors) = playing(&sequence, None, folder.path());
        detours.into_iter().for_each(|t| sought.seek(t));
        sought.seek(frames as f32 * FRAME);
        prop_assert_eq!(state(&sought, actors), expected);
    }
}
