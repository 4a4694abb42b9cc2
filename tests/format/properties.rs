//! What holds for any document and any file.

use std::{fs, sync::LazyLock};

use bevy::{prelude::*, reflect::ReflectMut};
use bevy_director::{
    eval::{CameraSnapshot, EvalCtx, bake},
    prelude::*,
    *,
};
use proptest::{
    prelude::*,
    sample::{Index, select},
};

use crate::support::*;

static FILES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    crate::conformance::cases().iter().map(|path| fs::read(path).unwrap()).collect()
});

/// Visits every `f32` field of a document.
pub fn each_number(value: &mut dyn PartialReflect, visit: &mut dyn FnMut(&mut f32)) {
    if let Some(number) = value.try_downcast_mut::<f32>() {
        return visit(number);
    }
    for index in 0.. {
        let part = match value.reflect_mut() {
            ReflectMut::Struct(fields) => fields.field_at_mut(index),
            ReflectMut::Enum(fields) => fields.field_at_mut(index),
            ReflectMut::List(items) => items.get_mut(index),
            _ => None,
        };
        let Some(part) = part else { return };
        each_number(part, visit);
    }
}

fn awkward() -> impl Strategy<Value = f32> {
    select(
        &[0.0, -0.0, 1e-40, 1e-20, -1.0, 0.5, 1e20, f32::MAX, f32::MIN, f32::INFINITY, f32::NAN][..],
    )
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn no_number_makes_an_impossible_camera(
        file: Index,
        changes in prop::collection::vec((any::<Index>(), awkward()), 1..6),
        [outside, dt, odd_time] in [awkward(), awkward(), awkward()],
    ) {
        let mut sequence = parse_sequence(file.get::<Vec<u8>>(&FILES)).unwrap();
        let mut count = 0;
        each_number(&mut sequence, &mut |_| count += 1);
        let mut seen = 0;
        each_number(&mut sequence, &mut |number| {
            *number = changes.iter().find(|(at, _)| at.index(count) == seen).map_or(*number, |change| change.1);
            seen += 1;
        });
        let baked = bake(&sequence);
        prop_assert_eq!(baked.as_ref().err().cloned(), sequence.problems().into_iter().find_map(|p| p.error));
        let Ok(baked) = baked else { return Ok(()) };

        let live = CameraSnapshot { position: Vec3::splat(outside), rotation: Quat::from_array([outside; 4]), zoom: eval::Zoom::Angle(outside) };
        let locate = |_: &str| Some(Vec3::Y * outside);
        let ctx = EvalCtx { dt, prev_rot: Some(live.rotation), resolve_entity: &locate, ..EvalCtx::still(&live) };
        for t in (0..60).map(|step| step as f32 * 0.3).chain([odd_time]) {
            let mut pose = baked.pose_at(t, &ctx);
            prop_assert!(pose.rotation.is_normalized() && (0.008..3.13).contains(&pose.zoom.angle().unwrap()), "{:?}", pose);
            let mut finite = true;
            each_number(&mut pose, &mut |number| finite &= number.is_finite());
            prop_assert!(finite, "{:?}", pose);
        }
    }

    #[test]
    fn a_damaged_file_is_read_or_explained(
        file: Index,
        damage in prop::collection::vec((any::<Index>(), select(&b"()[]{},:\"'/*#r\\\n x0\xc3\xa9"[..])), 1..5),
    ) {
        let mut bytes = file.get(&FILES).clone();
        for (at, byte) in damage {
            *at.get_mut(&mut bytes) = byte;
        }
        let listed = check_sequence(&bytes);
        let plays = parse_sequence(&bytes).is_ok_and(|sequence| bake(&sequence).is_ok());
        prop_assert_eq!(plays, listed.iter().all(|problem| problem.severity == sequence::ProblemSeverity::Warning));
    }

    #[test]
    fn any_text_survives_saving(text in "[\\PC\"'\\\\\r\n\0(),:/*#\\[\\]r]{0,24}") {
        let sequence = SequenceAsset { name: text.clone(), texts: vec![TextBlock::at(0.0, 1.0, text)], ..slider(1.0) };
        prop_assert_eq!(parse_sequence(to_ron_string(&sequence).unwrap().as_bytes()).unwrap(), sequence);
    }
}
