//! The rows for an ease, and for a key's way to the next.

use bevy::{
    prelude::*,
    reflect::{Typed, enums::DynamicEnum},
};

use super::rows::{Cell, Row, Set};
use crate::{
    base::curve::{Bezier, Pace},
    editor::panels::shared::{
        eases::{PRESETS, as_bezier},
        units::Unit,
    },
};

/// A list of the presets and all of Bevy's other eases, and the numbers that some of them take.
pub fn ease_rows(label: &str, ease: EaseFunction, set: impl Set<EaseFunction> + Clone) -> Vec<Row> {
    let names =
        EaseFunction::type_info().as_enum().map(|info| info.variant_names()).unwrap_or_default();
    let others = names.iter().filter_map(|name| {
        Some((*name, EaseFunction::from_reflect(&DynamicEnum::new(*name, ()))?))
    });
    let steps = if matches!(ease, EaseFunction::Steps(2.., _)) {
        ease
    } else {
        EaseFunction::Steps(4, JumpAt::End)
    };
    let spring =
        if matches!(ease, EaseFunction::Elastic(_)) { ease } else { EaseFunction::Elastic(20.0) };
    let options: Vec<_> = PRESETS
        .into_iter()
        .chain([("Steps", steps), ("Spring", spring)])
        .chain(others.filter(|(_, other)| PRESETS.iter().all(|(_, preset)| preset != other)))
        .collect();
    let mut rows = vec![Row::choice(label.to_owned(), &ease, &options, set.clone())];
    match ease {
        EaseFunction::Steps(count, jump) => {
            let jumps = [
                ("At the end", JumpAt::End),
                ("At the start", JumpAt::Start),
                ("At both", JumpAt::Both),
                ("At neither", JumpAt::None),
            ];
            let recount = set.clone();
            rows.extend([
                Row::number(
                    "Steps",
                    count as f32,
                    Unit::new("", 1.0).within(1.0, 1e4),
                    move |s, n| recount(s, EaseFunction::Steps(n as usize, jump)),
                ),
                Row::choice("Jumps", &jump, &jumps, move |s, jump| {
                    set(s, EaseFunction::Steps(count, jump))
                }),
            ]);
        }
        EaseFunction::Elastic(omega) => rows.push(Row::number(
            "Stiffness",
            omega,
            Unit::new("", 0.5).within(0.1, 1e3),
            move |s, omega| set(s, EaseFunction::Elastic(omega)),
        )),
        _ => {}
    }
    rows
}

/// How a key makes its way to the next.
pub fn pace_rows(pace: Pace, seconds: Unit, set: impl Set<Pace> + Clone) -> Vec<Row> {
    let [ease, switch, hold] = [(); 3].map(|()| set.clone());
    let mut rows = ease_rows("Ease", pace.ease, move |s, new| {
        ease(s, Pace { ease: new, bezier: None, ..pace })
    });
    rows.push(Row::toggle("Bézier", pace.bezier.is_some(), move |s, is_on| {
        switch(s, Pace { bezier: is_on.then(|| as_bezier(&pace)), ..pace })
    }));
    if let Some(Bezier(a, b, c, d)) = pace.bezier {
        let cells = Cell::numbers([a, b, c, d], Unit::new("", 0.01), move |s, [a, b, c, d]| {
            set(s, Pace { bezier: Some(Bezier(a, b, c, d)), ..pace })
        });
        rows.push(Row::Cells("Handles x1, y1, x2, y2".into(), cells));
    }
    rows.push(Row::number("Hold", pace.hold, seconds, move |s, secs| {
        hold(s, Pace { hold: secs, ..pace })
    }));
    rows
}
