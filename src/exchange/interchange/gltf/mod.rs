//! An animated glTF camera as a keyed shot.

mod channel;
mod character;
mod choice;
mod document;
mod extras;
mod file;
mod scene;
mod set;
mod vetting;

pub use character::{read_gltf_character, read_gltf_library};
pub use set::read_gltf_set;
pub use vetting::{GltfParts, vet_gltf};

use bevy::{math::Affine3A, prelude::*};

use super::{ImportOptions, InterchangeError, Notice, invalid};
use crate::{
    base::{
        curve::{Sample, Tolerance, thin, unit_rotation},
        hierarchy::rotation_of,
    },
    sequence::Shot,
};
use channel::Channel;
use choice::{Animations, Camera};
use document::Target;
use file::File;

/// The largest glTF file or buffer that is read, in bytes: 256 MiB.
pub const MAX_GLTF_BYTES: usize = 256 << 20;

/// The most moments at which a camera may be keyed: over an hour at 120 keys a second.
const MAX_GLTF_KEYS: usize = 500_000;
/// Seconds.
const LONGEST: f32 = 2.0 * 3600.0;

/// Samples a second at least, and between any two keys at least.
const SAMPLE_RATE: f32 = 120.0;
const SAMPLES_PER_KEY: usize = 3;
/// Samples that are in memory at once, before they are thinned.
const BATCH: usize = 1 << 14;
/// Seconds that a camera which does not move is shown for.
const STILL_SHOT: f32 = 5.0;
/// Together, and with a margin for what happens between the samples, these keep to a centimetre and a tenth of a degree.
const BATCH_TOLERANCE: Tolerance = Tolerance { metres: 0.001, degrees: 0.01, extra: 0.001 };
const TOLERANCE: Tolerance = Tolerance { metres: 0.007, degrees: 0.07, extra: 0.02 };

fn too_many_keys() -> InterchangeError {
    InterchangeError::TooLarge(format!("{MAX_GLTF_KEYS} keys"))
}

/// As [`read_gltf_shot`], for the camera or the object of this `name`, and without the notices.
///
/// # Errors
///
/// As that.
pub fn read_gltf_camera(
    bytes: &[u8],
    name: Option<&str>,
    load: impl Fn(&str) -> Result<Vec<u8>, String>,
) -> Result<Shot, InterchangeError> {
    let options = ImportOptions { camera: name.map(String::from), ..default() };
    read_gltf_shot(bytes, &options, load).map(|(shot, _)| shot)
}

/// A camera of a `.gltf` or `.glb` file, moved by its parents too, as a shot that starts at 0.
///
/// It stays within a centimetre and a tenth of a degree of the original. `options` can name the camera and the
/// animation, and the notices say what was chosen. `load` gives the bytes of a file beside this one.
///
/// # Errors
///
/// If the file is damaged or compressed, has no such camera, or passes [`MAX_GLTF_BYTES`], 500,000 keys or two hours.
pub fn read_gltf_shot(
    bytes: &[u8],
    options: &ImportOptions,
    load: impl Fn(&str) -> Result<Vec<u8>, String>,
) -> Result<(Shot, Vec<Notice>), InterchangeError> {
    let mut file = File::parse(bytes, &load)?;
    let camera = Camera::find(&file, options.camera.as_deref())?;
    let Animations { sources, notice } =
        Animations::choose(&file, &camera, options.animation.as_deref())?;
    let mut read = |target: Target, width: usize| {
        let source = sources.get(&target);
        source
            .map(|&(animation, sampler)| Channel::read(&mut file, animation, sampler, width))
            .transpose()
    };
    let zoom = read(Target::Zoom(camera.lens), 1)?;
    let of_node = |&node: &usize| {
        Ok([
            read(Target::Node(node, 0), 3)?,
            read(Target::Node(node, 1), 4)?,
            read(Target::Node(node, 2), 3)?,
        ])
    };
    let channels =
        camera.lineage.iter().map(of_node).collect::<Result<Vec<_>, InterchangeError>>()?;
    let nodes = camera.lineage.iter().map(|&node| &file.root.nodes[node]);
    let links: Vec<_> = nodes.zip(channels).map(|(node, it)| Link::new(node, it)).collect();
    let lens = &file.root.cameras[camera.lens];
    let (is_orthographic, own_zoom) = match (&lens.perspective, &lens.orthographic) {
        (Some(lens), _) => (false, lens.yfov),
        (_, Some(lens)) => (true, lens.ymag),
        _ => return Err(invalid("the camera has no lens")),
    };

    let all = || links.iter().flat_map(|link| link.channels.iter().flatten()).chain(&zoom);
    let (keys, first_key) =
        (key_times(all())?, all().map(|channel| channel.times[0]).reduce(f32::min));
    let sample = |(t, just_before): (f32, bool)| {
        let world =
            links.iter().fold(Affine3A::IDENTITY, |below, link| link.at(t, just_before) * below);
        let zoom = zoom.as_ref().map_or(own_zoom, |zoom| zoom.at(t, just_before).x);
        let extra = if is_orthographic {
            Vec3::new(0.0, ops::ln(2.0 * zoom.abs()), 1.0)
        } else {
            Vec3::X * zoom.to_degrees()
        };
        // Finite, and with room left to square.
        let is_usable =
            world.to_cols_array().iter().chain(&extra.to_array()).all(|number| number.abs() < 1e12);
        let (position, rotation) = (world.translation.into(), rotation_of(world.into()));
        is_usable.then_some(Sample { time: t.into(), position, rotation, extra })
    };
    let (mut samples, mut batch) = (Vec::new(), Vec::<Sample>::new());
    for moment in moments(&keys) {
        let now = sample(moment)
            .ok_or_else(|| invalid("the camera's place or lens is impossibly large"))?;
        let is_same = |before: &Sample| {
            before.time == now.time
                && Tolerance { metres: 1e-4, degrees: 1e-3, extra: 1e-3 }
                    .spans(&[*before, now, *before])
        };
        if !batch.last().is_some_and(is_same) {
            batch.push(now);
        }
        if batch.len() == BATCH {
            samples.extend(thin(&batch, BATCH_TOLERANCE));
            batch = samples.pop().into_iter().collect();
        }
    }
    samples.append(&mut batch);

    let secs = keys.last().copied().filter(|secs| *secs > 0.0).unwrap_or(STILL_SHOT);
    let tolerance =
        Tolerance { extra: if is_orthographic { 1e-3 } else { TOLERANCE.extra }, ..TOLERANCE };
    let late = first_key.filter(|secs| *secs > 1.0).map(|secs| {
        format!("the camera stands still until its first key, at {secs:.1} s; in Blender's exporter, tick Set all glTF Animation starting at 0")
    });
    let notices = notice.into_iter().chain(late).map(|cause| Notice { line: 0, cause }).collect();
    Ok((Shot { name: camera.name, ..Shot::from_samples(&samples, secs, tolerance) }, notices))
}

/// One node of the camera's lineage.
struct Link {
    rest: Transform,
    matrix: Option<Affine3A>,
    /// Translation, rotation and scale.
    channels: [Option<Channel>; 3],
}

impl Link {
    fn new(node: &gltf::json::Node, channels: [Option<Channel>; 3]) -> Self {
        let matrix = scene::matrix_of(node).filter(|_| channels.iter().all(Option::is_none));
        Self { rest: scene::parts_of(node), matrix, channels }
    }

    fn at(&self, t: f32, just_before: bool) -> Affine3A {
        let [translation, rotation, scale] =
            self.channels.each_ref().map(|channel| Some(channel.as_ref()?.at(t, just_before)));
        let rotation =
            unit_rotation(rotation.map_or(self.rest.rotation, Quat::from_vec4)).unwrap_or_default();
        self.matrix.unwrap_or_else(|| {
            Affine3A::from_scale_rotation_translation(
                scale.map_or(self.rest.scale, Vec4::truncate),
                rotation,
                translation.map_or(self.rest.translation, Vec4::truncate),
            )
        })
    }
}

/// 0, and each later time at which a channel has a key.
fn key_times<'a>(
    channels: impl Iterator<Item = &'a Channel>,
) -> Result<Vec<f32>, InterchangeError> {
    let times = channels.flat_map(|channel| &channel.times).copied();
    let mut keys: Vec<_> = times.filter(|time| *time > 0.0).chain([0.0]).collect();
    keys.sort_by(f32::total_cmp);
    keys.dedup();
    match keys[keys.len() - 1] {
        last if last > LONGEST => Err(InterchangeError::TooLarge("two hours of animation".into())),
        _ if keys.len() > MAX_GLTF_KEYS + 1 => Err(too_many_keys()),
        _ => Ok(keys),
    }
}

/// When to sample: just before and at each key, and evenly between.
fn moments(keys: &[f32]) -> impl Iterator<Item = (f32, bool)> {
    let later = keys.array_windows().flat_map(|&[from, to]| {
        let steps = (((to - from) * SAMPLE_RATE).ceil() as usize).max(SAMPLES_PER_KEY);
        let between = (1..steps).map(move |step| from + (to - from) * (step as f32 / steps as f32));
        between
            .filter(move |t| from < *t && *t < to)
            .map(|t| (t, false))
            .chain([(to, true), (to, false)])
    });
    [(0.0, false)].into_iter().chain(later)
}
