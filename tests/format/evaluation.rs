//! What the conformance files leave out: damping, blends of the lens, and degenerate geometry.

use approx::assert_abs_diff_eq;
use bevy::prelude::*;
use bevy_director::{
    curve::ArcLengthLut,
    eval::{CameraPose, CameraSnapshot, EvalCtx, Zoom, bake},
    prelude::*,
    sequence::ShotWindow,
};

use crate::support::*;

fn pose(shots: &[Shot], t: f32, adjust: impl FnOnce(&mut EvalCtx)) -> CameraPose {
    let baked = bake(&SequenceAsset { shots: shots.to_vec(), ..default() }).unwrap();
    let live = CameraSnapshot {
        position: HOME,
        rotation: Quat::from_rotation_y(1.0),
        zoom: Zoom::Angle(1.0),
    };
    let mut ctx = EvalCtx::still(&live);
    adjust(&mut ctx);
    baked.pose_at(t, &ctx)
}

fn still(shots: &[Shot], t: f32) -> CameraPose {
    pose(shots, t, |_| {})
}

fn aimed(at: Vec3, damping: Option<f32>) -> Shot {
    Shot::keys(0.0, 1.0, [Key::at(0.0)]).look(Look::At { target: TargetRef::Point(at), damping })
}

fn rail(points: &[Vec3]) -> Shot {
    let rig = Rig::Rail {
        points: points.to_vec(),
        kind: RailKind::CatmullRom,
        constant_speed: true,
        progress: default(),
    };
    Shot::new(0.0, 4.0, rig).look(Look::Velocity)
}

#[test]
fn damping_covers_its_share_of_the_turn() {
    let damped = pose(&[aimed(Vec3::NEG_X, Some(2.0))], 0.0, |ctx| {
        (ctx.dt, ctx.prev_rot) = (0.25, Some(Quat::IDENTITY))
    });
    let expected = (1.0 - (-0.5_f32).exp()) * 90_f32.to_radians();
    assert_abs_diff_eq!(damped.rotation.to_euler(EulerRot::YXZ).0, expected, epsilon = 1e-3);
}

#[test]
fn with_nothing_to_face_the_previous_rotation_holds_or_else_the_live_one() {
    let missing = aimed(Vec3::X, None).look(Look::At { target: entity("nobody"), damping: None });
    for shot in [aimed(Vec3::ZERO, None), missing, rail(&[Vec3::ONE; 3])] {
        let shots = [shot];
        assert!(still(&shots, 0.5).rotation.abs_diff_eq(Quat::from_rotation_y(1.0), 1e-6));
        let previous = Quat::from_rotation_x(0.3);
        assert!(
            pose(&shots, 0.5, |ctx| ctx.prev_rot = Some(previous))
                .rotation
                .abs_diff_eq(previous, 1e-6)
        );
    }
}

#[test]
fn a_target_straight_above_is_faced_without_losing_the_heading() {
    let up =
        pose(&[aimed(Vec3::Y, None)], 0.0, |ctx| ctx.prev_rot = Some(Quat::from_rotation_y(2.0)));
    assert_near(up.rotation * Vec3::NEG_Z, Vec3::Y);
    assert_near(up.rotation * Vec3::X, Quat::from_rotation_y(2.0) * Vec3::X);
}

#[test]
fn a_rail_with_uneven_and_repeated_points_is_run_end_to_end() {
    let shots = [rail(&[Vec3::ZERO, Vec3::X, Vec3::X * 3.0, Vec3::X * 8.0])];
    for t in [0.0, 1.0, 2.5, 4.0] {
        assert_near(still(&shots, t).position, Vec3::X * 2.0 * t);
    }
    let repeated = [rail(&[Vec3::ZERO, Vec3::ZERO, Vec3::X, Vec3::X])];
    assert_near(still(&repeated, 4.0).position, Vec3::X);
}

#[test]
fn a_held_shot_is_the_cameras_own() {
    let own = CameraSnapshot {
        position: Vec3::ONE,
        rotation: Quat::from_rotation_z(0.2),
        zoom: Zoom::Angle(0.3),
    };
    assert_eq!(pose(&[Shot::held(0.0, 1.0)], 0.5, |ctx| ctx.held = Some(own)).snapshot(), own);
    assert_eq!(still(&[Shot::held(0.0, 1.0)], 0.5).position, HOME);
}

#[test]
fn every_seed_shakes() {
    for seed in [0, 1 << 24, u32::MAX] {
        let shots = [slide(0.0, 1.0, 0.0).shake(Shake {
            amplitude_deg: 5.0,
            frequency_hz: 1.0,
            seed,
            ..default()
        })];
        let turns = [0.1, 0.2, 0.3]
            .map(|t| still(&shots, t).rotation.angle_between(still(&shots, t - 0.1).rotation));
        assert!(turns.iter().all(|&turn| turn > 0.002), "seed {seed}: {turns:?}");
    }
}

#[test]
fn a_lens_value_on_one_side_of_a_blend_fades_from_and_to_neutral() {
    let lens = Lens {
        focus: Some(default()),
        aperture_f_stops: constant(2.0),
        exposure_ev100: constant(12.0),
        vignette: constant(0.8),
        motion_blur: Some(default()),
        grading: Some(GradeTrack { saturation: constant(0.0), ..default() }),
        ..default()
    };
    let blended = |start| slide(start, 2.0, 0.0).blend_in(1.0, EaseFunction::Linear);
    let shots = [slide(0.0, 2.0, 0.0), blended(2.0).lens(lens), blended(4.0)];
    for (t, share) in [(2.0, 0.0), (2.25, 0.25), (3.0, 1.0), (4.0, 1.0), (4.75, 0.25)] {
        let pose = pose(&shots, t, |ctx| ctx.own_lens.exposure_ev100 = Some(8.0));
        assert_abs_diff_eq!(2.0 / pose.lens.dof.unwrap().aperture_f_stops, share, epsilon = 1e-3);
        assert_abs_diff_eq!(pose.lens.exposure_ev100.unwrap(), 8.0 + 4.0 * share, epsilon = 1e-3);
        assert_abs_diff_eq!(pose.lens.vignette.unwrap(), 0.8 * share, epsilon = 1e-3);
        assert_abs_diff_eq!(
            pose.lens.motion_blur.unwrap().shutter_angle,
            0.5 * share,
            epsilon = 1e-3
        );
        assert_abs_diff_eq!(pose.lens.grading.unwrap().saturation, 1.0 - share, epsilon = 1e-3);
    }
    assert_eq!(still(&shots, 5.0).lens, default());
}

#[test]
fn a_track_with_no_keys_counts_as_unset() {
    let empty = || Some(ScalarTrack::default());
    let lens = Lens {
        focus: Some(FocusTrack::Distance(default())),
        exposure_ev100: empty(),
        grading: Some(GradeTrack { tint: empty(), ..default() }),
        ..default()
    };
    assert_eq!(still(&[slide(0.0, 1.0, 0.0).lens(lens)], 0.5).lens, default());
}

#[test]
fn a_window_shows_part_of_a_shot_without_changing_it() {
    let whole = rail(&[Vec3::ZERO, Vec3::new(3.0, 1.0, 2.0), Vec3::X * 8.0]);
    let window = Some(ShotWindow { in_point: 1.0, source_length: 4.0 });
    let trimmed = Shot { start: 10.0, duration: 2.0, window, ..whole.clone() };
    let (whole, trimmed) = ([whole], [trimmed]);
    for t in [0.0, 0.5, 2.0] {
        assert_eq!(still(&trimmed, 10.0 + t), still(&whole, 1.0 + t));
    }
}

#[test]
fn every_time_has_a_shot() {
    let shots = vec![slide(0.0, 1.0, 0.0), Shot::held(1.0, 1.0)];
    let baked = bake(&SequenceAsset { shots, ..default() }).unwrap();
    assert_eq!([-1.0, 0.9, 1.0, 9.0].map(|t| baked.shot_index(t)), [0, 0, 1, 1]);
}

#[test]
fn an_arc_length_table_measures_and_clamps() {
    let lut =
        ArcLengthLut::new(&FunctionCurve::new(Interval::UNIT, |t| Vec3::X * 4.0 * t * t), 257);
    assert_abs_diff_eq!(lut.total_length(), 4.0, epsilon = 1e-4);
    assert_abs_diff_eq!(lut.t_at_length(1.0), 0.5, epsilon = 1e-3);
    assert_eq!([-1.0, f32::NAN, 7.0].map(|fraction| lut.t_at_fraction(fraction)), [0.0, 0.0, 1.0]);
}

#[test]
fn a_focal_length_gives_its_exact_field_of_view() {
    for millimetres in 1..2000 {
        let exact = 2.0 * (12.0 / f64::from(millimetres)).atan();
        let fov_y = f64::from(Filmback::FullFrame.fov_y(millimetres as f32));
        assert!((fov_y / exact - 1.0).abs() < 3e-7, "{millimetres} mm");
    }
}
