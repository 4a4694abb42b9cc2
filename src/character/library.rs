//! Clips that were made for other rigs, which any character can borrow.

use std::{fmt, sync::Arc};

use super::{Character, model::Clip};

/// Clips that any humanoid can play, whatever rig they were made for. Cloning it is cheap.
///
/// A game offers them through a `ClipLibrary`. This is what that loads, and what a tool gives a
/// [`Set`](crate::set::Set::with_library).
///
/// ```
/// # use bevy_director::actors::Library;
/// let both: Library = [Library::default(), Library::default()].into_iter().collect();
/// assert_eq!(both.names().count(), 0);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Library(Arc<[Arc<LibraryClip>]>);

pub(crate) struct LibraryClip {
    /// No other has had it.
    pub id: u64,
    pub name: String,
    /// Whose it is.
    pub(super) rig: Arc<Character>,
    pub(super) clip: Clip<'static>,
}

impl fmt::Debug for LibraryClip {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:?}", self.name)
    }
}

impl Library {
    /// The clips of the file called `stem`, in its order.
    ///
    /// Mixamo gives each clip a file of its own, and all of them one name. Such a clip is called after its file.
    #[cfg(any(feature = "animation", feature = "interchange"))]
    pub(crate) fn of_file(
        stem: &str,
        rig: Arc<Character>,
        clips: Vec<(String, Clip<'static>)>,
    ) -> Self {
        use std::sync::atomic::{AtomicU64, Ordering};
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let is_alone = clips.len() == 1 && !stem.is_empty();
        let named = |(name, clip): (String, _)| {
            let name =
                if is_alone && super::gait::says_nothing(&name) { stem.into() } else { name };
            let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
            Arc::new(LibraryClip { id, name, rig: rig.clone(), clip })
        };
        Self(clips.into_iter().map(named).collect())
    }

    /// The names of its clips. Of two with one name, the first is played.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|clip| clip.name.as_str())
    }

    pub(crate) fn clips(&self) -> &[Arc<LibraryClip>] {
        &self.0
    }

    pub(crate) fn find(&self, name: &str) -> Option<&Arc<LibraryClip>> {
        self.0.iter().find(|clip| clip.name == name)
    }
}

impl FromIterator<Self> for Library {
    fn from_iter<I: IntoIterator<Item = Self>>(all: I) -> Self {
        Self(all.into_iter().flat_map(|library| library.0.to_vec()).collect())
    }
}
