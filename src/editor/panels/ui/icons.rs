//! Icons, described as strokes and fills on a grid of 16, and drawn at the size they are shown.

use bevy::{
    asset::RenderAssetUsages,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Icon {
    Actor,
    Aim,
    Auto,
    Board,
    Curve,
    Dot,
    Export,
    Eye,
    Face,
    Frame,
    Import,
    Loop,
    NextKey,
    PreviousKey,
    Ring,
    Thirds,
    Warning,
    Camera,
    Check,
    Chevron,
    Close,
    Cut,
    Diamond,
    Fit,
    Flag,
    Freeze,
    Grid,
    Help,
    Lens,
    Magnet,
    New,
    Open,
    Pause,
    Pilot,
    Play,
    Playhead,
    Ramp,
    RampDown,
    Redo,
    Rewind,
    Save,
    Search,
    Shot,
    Text,
    Track,
    Trash,
    Undo,
    ZoomIn,
    ZoomOut,
    ChevronRight,
    Cube,
    Dock,
    Expand,
    Lock,
    Mute,
    PanelLeft,
    PanelRight,
    SaveAs,
    Solo,
    Speaker,
    Fork,
    Globe,
    Path,
    Speech,
    Seat,
    Hand,
}

type Points = &'static [[f32; 2]];

enum Shape {
    Line(Points),
    /// Convex, and clockwise on screen.
    Fill(Points),
    /// A centre and a radius.
    Ring([f32; 2], f32),
    Dot([f32; 2], f32),
}

const STROKE: f32 = 1.4;

#[rustfmt::skip]
fn shapes(icon: Icon) -> &'static [Shape] {
    use Shape::*;
    const GLASS: Shape = Ring([7., 7.], 4.8);
    const HANDLE: Shape = Line(&[[10.6, 10.6], [14., 14.]]);
    const WINDOW: Shape = Line(&[[1.5, 2.5], [14.5, 2.5], [14.5, 13.5], [1.5, 13.5], [1.5, 2.5]]);
    const MINUS: Shape = Line(&[[5., 7.], [9., 7.]]);
    match icon {
        Icon::Actor => &[Ring([8., 5.], 2.6), Line(&[[3., 14.], [3.6, 11.6], [6., 10.2], [10., 10.2], [12.4, 11.6], [13., 14.]])],
        Icon::Aim => &[Ring([8., 8.], 4.2), Line(&[[8., 1.], [8., 5.]]), Line(&[[8., 11.], [8., 15.]]), Line(&[[1., 8.], [5., 8.]]), Line(&[[11., 8.], [15., 8.]])],
        Icon::Board => &[Line(&[[1.5, 3.5], [6.8, 3.5], [6.8, 9.], [1.5, 9.], [1.5, 3.5]]), Line(&[[9.2, 3.5], [14.5, 3.5], [14.5, 9.], [9.2, 9.], [9.2, 3.5]]), Line(&[[1.5, 12.], [6., 12.]]), Line(&[[9.2, 12.], [13.7, 12.]])],
        Icon::Curve => &[Line(&[[1.5, 13.], [4.5, 12.4], [6.8, 10.2], [9.2, 5.8], [11.5, 3.6], [14.5, 3.]])],
        Icon::Fork => &[Line(&[[1.5, 8.], [6., 8.], [10., 3.5], [14.5, 3.5]]), Line(&[[6., 8.], [10., 12.5], [14.5, 12.5]])],
        Icon::Globe => &[Ring([8., 8.], 6.), Line(&[[2., 8.], [14., 8.]]), Line(&[[8., 2.], [5.4, 5.5], [5.4, 10.5], [8., 14.], [10.6, 10.5], [10.6, 5.5], [8., 2.]])],
        Icon::Path => &[Dot([3., 13.], 1.9), Line(&[[3., 13.], [9., 12.], [10.5, 10.], [5.5, 6.5], [7., 4.2], [13., 3.]]), Dot([13., 3.], 1.9)],
        Icon::Speech => &[Line(&[[1.5, 2.5], [14.5, 2.5], [14.5, 10.5], [8., 10.5], [4.5, 14.], [4.5, 10.5], [1.5, 10.5], [1.5, 2.5]]), Line(&[[4.5, 6.5], [11.5, 6.5]])],
        Icon::Seat => &[Line(&[[4.5, 1.8], [4.5, 14.2]]), Line(&[[4.5, 9.], [11.8, 9.], [11.8, 14.2]])],
        Icon::Hand => &[Line(&[[5.5, 3.5], [5.5, 10.], [2.5, 8.], [6., 14.], [11., 14.], [13., 11.], [13., 5.]]), Line(&[[8., 2.], [8., 8.]]), Line(&[[10.5, 2.8], [10.5, 8.]])],
        Icon::Dot => &[Dot([8., 8.], 4.)],
        Icon::Export => &[Line(&[[2.5, 10.], [2.5, 13.5], [13.5, 13.5], [13.5, 10.]]), Line(&[[8., 10.], [8., 2.5]]), Line(&[[5., 5.2], [8., 2.2], [11., 5.2]])],
        Icon::Eye => &[Line(&[[1., 8.], [4., 4.6], [8., 3.4], [12., 4.6], [15., 8.], [12., 11.4], [8., 12.6], [4., 11.4], [1., 8.]]), Dot([8., 8.], 2.2)],
        Icon::Face => &[Ring([8., 8.], 6.3), Dot([5.8, 6.5], 1.), Dot([10.2, 6.5], 1.), Line(&[[5.2, 9.8], [6.8, 11.2], [9.2, 11.2], [10.8, 9.8]])],
        Icon::Frame => &[Line(&[[1.5, 5.5], [1.5, 2.5], [4.5, 2.5]]), Line(&[[11.5, 2.5], [14.5, 2.5], [14.5, 5.5]]), Line(&[[14.5, 10.5], [14.5, 13.5], [11.5, 13.5]]), Line(&[[4.5, 13.5], [1.5, 13.5], [1.5, 10.5]]), Dot([8., 8.], 2.4)],
        Icon::Import => &[Line(&[[2.5, 10.], [2.5, 13.5], [13.5, 13.5], [13.5, 10.]]), Line(&[[8., 2.], [8., 9.5]]), Line(&[[5., 7.], [8., 10.], [11., 7.]])],
        Icon::Loop => &[Line(&[[2., 8.], [2., 4.5], [13., 4.5]]), Line(&[[11., 2.2], [13.5, 4.5], [11., 6.8]]), Line(&[[14., 8.], [14., 11.5], [3., 11.5]]), Line(&[[5., 9.2], [2.5, 11.5], [5., 13.8]])],
        Icon::NextKey => &[Fill(&[[5., 4.], [9., 8.], [5., 12.], [1., 8.]]), Line(&[[11., 4.5], [14.5, 8.], [11., 11.5]])],
        Icon::PreviousKey => &[Fill(&[[11., 4.], [15., 8.], [11., 12.], [7., 8.]]), Line(&[[5., 4.5], [1.5, 8.], [5., 11.5]])],
        Icon::Ring => &[Ring([8., 8.], 4.5)],
        Icon::Thirds => &[Line(&[[1.5, 2.5], [14.5, 2.5], [14.5, 13.5], [1.5, 13.5], [1.5, 2.5]]), Line(&[[5.8, 3.], [5.8, 13.]]), Line(&[[10.2, 3.], [10.2, 13.]])],
        Icon::Warning => &[Line(&[[8., 2.], [14.5, 13.5], [1.5, 13.5], [8., 2.]]), Line(&[[8., 6.3], [8., 9.]]), Dot([8., 11.3], 0.8)],
        Icon::Auto => &[Ring([8., 8.], 5.8), Dot([8., 8.], 3.)],
        Icon::Camera => &[Line(&[[1.5, 4.5], [10.5, 4.5], [10.5, 11.5], [1.5, 11.5], [1.5, 4.5]]), Line(&[[10.5, 7.], [14.5, 5.], [14.5, 11.], [10.5, 9.]])],
        Icon::Check => &[Line(&[[3.5, 8.5], [6.5, 11.5], [12.5, 4.5]])],
        Icon::Chevron => &[Line(&[[4.5, 6.5], [8., 10.], [11.5, 6.5]])],
        Icon::ChevronRight => &[Line(&[[6.5, 4.5], [10., 8.], [6.5, 11.5]])],
        Icon::Cube => &[Line(&[[8., 2.], [13.2, 5.], [13.2, 11.], [8., 14.], [2.8, 11.], [2.8, 5.], [8., 2.]]), Line(&[[3., 5.2], [8., 8.], [13., 5.2]]), Line(&[[8., 8.], [8., 14.]])],
        Icon::Dock => &[WINDOW, Fill(&[[2., 9.5], [14., 9.5], [14., 13.], [2., 13.]])],
        Icon::PanelLeft => &[WINDOW, Fill(&[[2., 3.], [6., 3.], [6., 13.], [2., 13.]])],
        Icon::PanelRight => &[WINDOW, Fill(&[[10., 3.], [14., 3.], [14., 13.], [10., 13.]])],
        Icon::Expand => &[Line(&[[9.5, 2.5], [13.5, 2.5], [13.5, 6.5]]), Line(&[[13., 3.], [9.5, 6.5]]), Line(&[[2.5, 9.5], [2.5, 13.5], [6.5, 13.5]]), Line(&[[3., 13.], [6.5, 9.5]])],
        Icon::Lock => &[Fill(&[[3.5, 7.], [12.5, 7.], [12.5, 14.], [3.5, 14.]]), Line(&[[5.5, 7.], [5.5, 4.4], [6.6, 2.8], [9.4, 2.8], [10.5, 4.4], [10.5, 7.]])],
        Icon::Mute => &[Line(&[[3.5, 12.5], [3.5, 3.5], [8., 10.], [12.5, 3.5], [12.5, 12.5]])],
        Icon::Solo => &[Line(&[[11.5, 4.6], [9.6, 3.2], [6.4, 3.2], [4.6, 4.8], [5.2, 7.], [10.8, 9.], [11.4, 11.2], [9.6, 12.8], [6.4, 12.8], [4.5, 11.4]])],
        Icon::SaveAs => &[Line(&[[7., 13.5], [2.5, 13.5], [2.5, 2.5], [11., 2.5], [13.5, 5.], [13.5, 7.]]), Line(&[[5.5, 5.5], [9., 5.5]]), Line(&[[12., 9.5], [12., 14.5]]), Line(&[[9.5, 12.], [14.5, 12.]])],
        Icon::Speaker => &[Fill(&[[2., 6.], [6., 6.], [6., 10.], [2., 10.]]), Fill(&[[4.5, 6.], [8.5, 2.5], [8.5, 13.5], [4.5, 10.]]), Line(&[[11., 5.], [12.6, 8.], [11., 11.]])],
        Icon::Close => &[Line(&[[4., 4.], [12., 12.]]), Line(&[[12., 4.], [4., 12.]])],
        Icon::Cut => &[Ring([4.5, 12.], 2.), Ring([11.5, 12.], 2.), Line(&[[5.6, 10.2], [11.5, 2.]]), Line(&[[10.4, 10.2], [4.5, 2.]])],
        Icon::Diamond => &[Fill(&[[8., 2.], [14., 8.], [8., 14.], [2., 8.]])],
        Icon::Fit => &[Line(&[[1.5, 3.5], [1.5, 12.5]]), Line(&[[14.5, 3.5], [14.5, 12.5]]), Line(&[[4.5, 8.], [11.5, 8.]]), Line(&[[6.3, 6.], [4.3, 8.], [6.3, 10.]]), Line(&[[9.7, 6.], [11.7, 8.], [9.7, 10.]])],
        Icon::Flag => &[Line(&[[8., 2.], [8., 14.]]), Fill(&[[8., 1.5], [15., 5.], [8., 8.5]])],
        Icon::Freeze => &[Line(&[[8., 1.5], [8., 14.5]]), Line(&[[2.4, 4.8], [13.6, 11.2]]), Line(&[[2.4, 11.2], [13.6, 4.8]]), Line(&[[6., 2.5], [8., 4.5], [10., 2.5]]), Line(&[[6., 13.5], [8., 11.5], [10., 13.5]])],
        Icon::Grid => &[Line(&[[5.5, 2.], [5.5, 14.]]), Line(&[[10.5, 2.], [10.5, 14.]]), Line(&[[2., 5.5], [14., 5.5]]), Line(&[[2., 10.5], [14., 10.5]])],
        Icon::Help => &[Line(&[[5., 5.5], [5.6, 3.6], [8., 2.5], [10.4, 3.6], [11., 5.5], [10., 7.2], [8., 8.6], [8., 10.]]), Dot([8., 13.], 1.)],
        Icon::Lens => &[Ring([8., 8.], 5.8), Ring([8., 8.], 2.4)],
        Icon::Magnet => &[Line(&[[2.5, 2.5], [2.5, 9.], [4., 12.4], [8., 14.], [12., 12.4], [13.5, 9.], [13.5, 2.5], [10., 2.5], [10., 9.], [8., 10.5], [6., 9.], [6., 2.5], [2.5, 2.5]])],
        Icon::New => &[Line(&[[3.5, 1.5], [9., 1.5], [12.5, 5.], [12.5, 14.5], [3.5, 14.5], [3.5, 1.5]]), Line(&[[8., 7.], [8., 11.]]), Line(&[[6., 9.], [10., 9.]])],
        Icon::Open => &[Line(&[[1.5, 3.5], [6., 3.5], [7.5, 5.5], [14.5, 5.5], [14.5, 13.5], [1.5, 13.5], [1.5, 3.5]])],
        Icon::Pause => &[Fill(&[[4., 3.], [7., 3.], [7., 13.], [4., 13.]]), Fill(&[[9., 3.], [12., 3.], [12., 13.], [9., 13.]])],
        Icon::Pilot => &[Line(&[[14., 2.], [9., 14.], [7.2, 8.8], [2., 7.], [14., 2.]])],
        Icon::Play => &[Fill(&[[4., 2.5], [13.5, 8.], [4., 13.5]])],
        Icon::Playhead => &[Fill(&[[2.5, 3.], [13.5, 3.], [13.5, 10.], [8., 16.], [2.5, 10.]])],
        Icon::Ramp => &[Fill(&[[0., 0.], [16., 0.], [0., 16.]])],
        Icon::RampDown => &[Fill(&[[0., 0.], [16., 0.], [16., 16.]])],
        Icon::Redo => &[Line(&[[10.5, 3.], [13.5, 6.], [10.5, 9.]]), Line(&[[13., 6.], [6., 6.], [3.5, 7.], [2.5, 9.5], [3.5, 12.], [6., 13.], [9., 13.]])],
        Icon::Rewind => &[Line(&[[3.5, 3.5], [3.5, 12.5]]), Fill(&[[13., 3.], [13., 13.], [5., 8.]])],
        Icon::Save => &[Line(&[[2.5, 2.5], [11., 2.5], [13.5, 5.], [13.5, 13.5], [2.5, 13.5], [2.5, 2.5]]), Line(&[[5., 13.], [5., 9.], [11., 9.], [11., 13.]]), Line(&[[5.5, 5.5], [9., 5.5]])],
        Icon::Search => &[GLASS, HANDLE],
        Icon::Shot => &[Line(&[[1.5, 3.5], [14.5, 3.5], [14.5, 12.5], [1.5, 12.5], [1.5, 3.5]]), Line(&[[4.5, 3.5], [4.5, 12.5]]), Line(&[[11.5, 3.5], [11.5, 12.5]])],
        Icon::Text => &[Line(&[[3., 5.], [3., 3.], [13., 3.], [13., 5.]]), Line(&[[8., 3.], [8., 13.]]), Line(&[[6., 13.], [10., 13.]])],
        Icon::Track => &[Line(&[[2., 4.], [10., 4.]]), Line(&[[6., 8.], [14., 8.]]), Line(&[[3.5, 12.], [11.5, 12.]])],
        Icon::Trash => &[Line(&[[2.5, 4.5], [13.5, 4.5]]), Line(&[[6., 4.], [6., 2.], [10., 2.], [10., 4.]]), Line(&[[4., 4.5], [4.6, 14.], [11.4, 14.], [12., 4.5]])],
        Icon::Undo => &[Line(&[[5.5, 3.], [2.5, 6.], [5.5, 9.]]), Line(&[[3., 6.], [10., 6.], [12.5, 7.], [13.5, 9.5], [12.5, 12.], [10., 13.], [7., 13.]])],
        Icon::ZoomIn => &[GLASS, HANDLE, MINUS, Line(&[[7., 5.], [7., 9.]])],
        Icon::ZoomOut => &[GLASS, HANDLE, MINUS],
    }
}

impl Shape {
    /// Grid units from `point` to the shape. It is below 0 inside.
    fn distance(&self, point: Vec2) -> f32 {
        let edge = |points: Points, n: usize| {
            (Vec2::from(points[n]), Vec2::from(points[(n + 1) % points.len()]))
        };
        match *self {
            Self::Dot(center, radius) => point.distance(center.into()) - radius,
            Self::Ring(center, radius) => {
                (point.distance(center.into()) - radius).abs() - STROKE / 2.0
            }
            Self::Line(points) => (0..points.len() - 1)
                .map(|n| edge(points, n))
                .map(|(a, b)| {
                    point.distance(Segment2d::new(a, b).closest_point(point)) - STROKE / 2.0
                })
                .fold(f32::MAX, f32::min),
            Self::Fill(points) => (0..points.len())
                .map(|n| edge(points, n))
                .map(|(a, b)| (point - a).perp_dot((b - a).normalize()))
                .fold(f32::MIN, f32::max),
        }
    }
}

impl Icon {
    /// The icon in white, `size` physical pixels square.
    pub fn render(self, size: u32) -> Image {
        let unit = size as f32 / 16.0;
        let pixel = |index: u32| {
            let point = (UVec2::new(index % size, index / size).as_vec2() + 0.5) / unit;
            let distance =
                shapes(self).iter().map(|shape| shape.distance(point)).fold(f32::MAX, f32::min);
            [255, 255, 255, ((0.5 - distance * unit).clamp(0.0, 1.0) * 255.0) as u8]
        };
        let mut image = Image::new(
            Extent3d { width: size, height: size, depth_or_array_layers: 1 },
            TextureDimension::D2,
            (0..size * size).flat_map(pixel).collect(),
            TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::default(),
        );
        // Whatever the game's default is.
        image.sampler = bevy::image::ImageSampler::linear();
        image
    }
}
