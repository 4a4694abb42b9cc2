//! A figure's eyes, brows and mouth, with morph targets that have the names in common use.

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};

use crate::glb::Glb;

/// Metres from the middle of the head to its skin.
pub const RADIUS: f32 = 0.155;

const DARK: Color = Color::srgb(0.08, 0.07, 0.08);
const WHITE: Color = Color::srgb(0.95, 0.93, 0.9);
const THROAT: Color = Color::srgb(0.25, 0.06, 0.07);

/// Lengths are millimetres.
#[derive(Clone, Copy)]
struct Look {
    /// The mouth: half its width, how far it is open, how much of the teeth shows, and how far its corners are raised.
    width: f32,
    open: f32,
    teeth: f32,
    corners: f32,
    /// The share of their height that the eyes have, and where their pupils are.
    lids: f32,
    pupils: Vec2,
    /// How far the inner and the outer end of each brow is raised.
    brows: Vec2,
}

const REST: Look = Look {
    width: 30.0,
    open: 3.0,
    teeth: 0.0,
    corners: 1.0,
    lids: 1.0,
    pupils: Vec2::ZERO,
    brows: Vec2::ZERO,
};

const fn mouth(width: f32, open: f32, teeth: f32) -> Look {
    Look { width, open, teeth, ..REST }
}

const TARGETS: [(&str, Look); 30] = [
    ("viseme_PP", mouth(27.0, 2.0, 0.0)),
    ("viseme_FF", mouth(30.0, 8.0, 6.0)),
    ("viseme_TH", mouth(29.0, 13.0, 5.0)),
    ("viseme_DD", mouth(30.0, 13.0, 6.0)),
    ("viseme_kk", mouth(30.0, 17.0, 5.0)),
    ("viseme_CH", mouth(22.0, 15.0, 9.0)),
    ("viseme_SS", mouth(33.0, 10.0, 7.0)),
    ("viseme_nn", mouth(30.0, 13.0, 5.0)),
    ("viseme_RR", mouth(21.0, 13.0, 4.0)),
    ("viseme_aa", mouth(29.0, 36.0, 6.0)),
    ("viseme_E", mouth(34.0, 24.0, 6.0)),
    ("viseme_I", mouth(35.0, 17.0, 6.0)),
    ("viseme_O", mouth(19.0, 31.0, 2.0)),
    ("viseme_U", mouth(13.0, 17.0, 0.0)),
    ("jawOpen", mouth(16.0, 70.0, 0.0)),
    ("mouthSmile", Look { corners: 22.0, ..mouth(44.0, 12.0, 7.0) }),
    ("mouthFrown", Look { corners: -16.0, ..REST }),
    ("mouthStretch", mouth(40.0, 14.0, 9.0)),
    ("mouthUpperUp", mouth(28.0, 14.0, 11.0)),
    ("eyeBlink", Look { lids: 0.0, ..REST }),
    ("eyeSquint", Look { lids: 0.45, ..REST }),
    ("eyeWide", Look { lids: 1.35, ..REST }),
    ("lookLeft", Look { pupils: Vec2::new(11.0, 0.0), ..REST }),
    ("lookRight", Look { pupils: Vec2::new(-11.0, 0.0), ..REST }),
    ("lookUp", Look { pupils: Vec2::new(0.0, 8.0), ..REST }),
    ("lookDown", Look { pupils: Vec2::new(0.0, -8.0), ..REST }),
    ("browDown", Look { brows: Vec2::new(-15.0, 1.0), ..REST }),
    ("browInnerUp", Look { brows: Vec2::new(17.0, -3.0), ..REST }),
    ("browOuterUp", Look { brows: Vec2::new(2.0, 13.0), ..REST }),
    ("noseSneer", Look { brows: Vec2::new(-3.0, 0.0), lids: 0.9, ..REST }),
];

/// A coloured shape that lies on the skin.
struct Patch {
    points: Vec<Vec3>,
    color: Color,
}

const COLUMNS: u32 = 13;
const ROWS: u32 = 4;

impl Patch {
    /// `edges` gives its bottom and its top, for a place across it from -1 to 1. A higher `layer` lies on top.
    fn new(
        middle: Vec2,
        half_width: f32,
        layer: f32,
        color: Color,
        edges: impl Fn(f32) -> [f32; 2],
    ) -> Self {
        let point = |place: u32| {
            // The columns are closer together toward the ends, where a round shape turns.
            let across =
                -ops::cos(std::f32::consts::PI * (place / ROWS) as f32 / (COLUMNS - 1) as f32);
            let [bottom, top] = edges(across);
            let up = bottom.lerp(top, (place % ROWS) as f32 / (ROWS - 1) as f32);
            let flat = (middle + Vec2::new(half_width * across, up)) / 1000.0;
            flat.extend(((RADIUS + 0.0015 * layer).powi(2) - flat.length_squared()).sqrt())
        };
        Self { points: (0..COLUMNS * ROWS).map(point).collect(), color }
    }
}

/// The height of a circle, at a place across it from -1 to 1.
fn round(across: f32) -> f32 {
    (1.0 - across * across).max(0.0).sqrt()
}

fn patches(look: Look, hair: Color) -> Vec<Patch> {
    let lips = |across: f32| {
        let line = look.corners * (across * across - 0.4);
        [line - 0.75 * look.open * round(across), line + 0.25 * look.open * round(across)]
    };
    let teeth =
        |across: f32| [lips(0.8 * across)[1] - look.teeth * round(across), lips(0.8 * across)[1]];
    let place = Vec2::new(0.0, -74.0);
    let mut all = vec![
        Patch::new(place, look.width, 1.5, THROAT, lips),
        Patch::new(place - Vec2::Y, 0.8 * look.width, 2.5, WHITE, teeth),
    ];
    for side in [-1.0, 1.0] {
        let eye = Vec2::new(55.0 * side, 4.0);
        let oval = |height: f32, lash: f32| {
            move |across| [-1.0, 1.0].map(|it| it * (height * look.lids + lash) * round(across))
        };
        let brow = |across: f32| {
            let raised =
                look.brows.x.lerp(look.brows.y, 0.5 + 0.5 * across * side) + 3.0 * round(across);
            [raised - 3.5, raised + 3.5]
        };
        all.extend([
            Patch::new(eye, 24.0, 1.0, DARK, oval(17.0, 2.0)),
            Patch::new(eye, 22.0, 1.6, WHITE, oval(17.0, 0.0)),
            Patch::new(eye + look.pupils, 10.0, 2.4, DARK, oval(11.0, 0.0)),
            Patch::new(eye + Vec2::Y * 33.0, 24.0, 3.0, hair.darker(0.1), brow),
        ]);
    }
    all
}

/// Gives `node` the face, which moves with the joint `head`.
pub fn add(
    file: &mut Glb,
    node: usize,
    joints: &[usize],
    head: usize,
    hair: Color,
    material: usize,
) {
    let points = |look| Vec::from_iter(patches(look, hair).into_iter().flat_map(|it| it.points));
    let (rest, patches) = (points(REST), patches(REST, hair));
    let colors =
        patches.iter().flat_map(|it| it.points.iter().map(|_| it.color.to_linear().to_f32_array()));
    let corners = (0..rest.len() as u32)
        .filter(|at| at % ROWS < ROWS - 1 && at / ROWS % COLUMNS < COLUMNS - 1);
    let triangles =
        corners.flat_map(|at| [at, at + ROWS, at + 1, at + 1, at + ROWS, at + ROWS + 1]);
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_NORMAL,
            Vec::from_iter(rest.iter().map(|it| it.normalize())),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, rest.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, Vec::from_iter(colors))
        .with_inserted_indices(Indices::U32(triangles.collect()))
        .translated_by(file.place(head).translation());
    file.skinned((node, "features"), joints, vec![(head, mesh)], Some(material));
    let moves =
        |look| points(look).into_iter().zip(&rest).map(|(moved, rest)| moved - *rest).collect();
    file.morph_targets(node, TARGETS.map(|(name, look)| (name, moves(look))));
}
