//! The animations of a sprite.

use std::ops::RangeInclusive;

use bevy::prelude::*;

/// The animations that a `Sprite` with a texture atlas can be cued with, each a run of its frames.
///
/// Frames do not mix, so a cue shows while it has half the weight or more. The game's own frame comes back afterwards.
///
/// ```
/// # use bevy_director::tracks::SpriteClips;
/// let clips = SpriteClips::default().looping("walk", 1..=4, 8.0).once("fall", 5..=7, 12.0);
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct SpriteClips(Vec<SpriteClip>);

#[derive(Clone, Debug, PartialEq)]
struct SpriteClip {
    name: String,
    frames: RangeInclusive<usize>,
    per_second: f32,
    repeats: bool,
}

impl SpriteClips {
    /// Adds a clip that goes round `frames`, at `per_second` of them.
    #[must_use]
    pub fn looping(
        self,
        name: impl Into<String>,
        frames: RangeInclusive<usize>,
        per_second: f32,
    ) -> Self {
        self.with(SpriteClip { name: name.into(), frames, per_second, repeats: true })
    }

    /// Adds a clip that stays on the last of `frames`.
    #[must_use]
    pub fn once(
        self,
        name: impl Into<String>,
        frames: RangeInclusive<usize>,
        per_second: f32,
    ) -> Self {
        self.with(SpriteClip { name: name.into(), frames, per_second, repeats: false })
    }

    fn with(mut self, clip: SpriteClip) -> Self {
        self.0.retain(|old| old.name != clip.name);
        self.0.push(clip);
        self
    }

    /// The names of its clips.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|clip| clip.name.as_str())
    }

    /// Seconds that the clip `name` takes to show all its frames.
    #[cfg(feature = "editor")]
    pub(crate) fn secs(&self, name: &str) -> Option<f32> {
        let clip = self.0.iter().find(|clip| clip.name == name)?;
        Some(self.last_frame_at(name)? + clip.per_second.recip())
    }

    /// Seconds into the clip `name` from which its last frame shows.
    pub(crate) fn last_frame_at(&self, name: &str) -> Option<f32> {
        let clip = self.0.iter().find(|clip| clip.name == name)?;
        Some(clip.frames.end().saturating_sub(*clip.frames.start()) as f32 / clip.per_second)
    }

    pub(crate) fn repeats(&self, name: &str) -> bool {
        self.0.iter().any(|clip| clip.name == name && clip.repeats)
    }

    /// The atlas index that lies `share` of the way through the clip `name`.
    pub(crate) fn frame_at_share(&self, name: &str, share: f32) -> Option<usize> {
        let (first, last) =
            self.0.iter().find(|clip| clip.name == name)?.frames.clone().into_inner();
        let count = last.saturating_sub(first);
        Some(first + ((count as f32 * share + 0.7) as usize).min(count))
    }

    /// The atlas index of the clip `name`, `secs` seconds into it.
    pub fn frame(&self, name: &str, secs: f32) -> Option<usize> {
        let clip = self.0.iter().find(|clip| clip.name == name)?;
        let last = clip.frames.end().saturating_sub(*clip.frames.start());
        // A hair short of a frame's start is that frame.
        let count = (secs * clip.per_second + 1e-3) as usize;
        Some(
            clip.frames.start()
                + if clip.repeats { count % last.saturating_add(1) } else { count.min(last) },
        )
    }
}
