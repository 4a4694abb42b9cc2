//! All that a panel works with, as one system parameter.

use std::borrow::Cow;

use bevy::{
    ecs::{
        component::Mutable,
        system::{SystemParam, SystemState},
    },
    prelude::*,
};

use super::{
    level::Level,
    names,
    popup::{OpenPopup, Popup},
    projection::PictureProjection,
    sound_files::SoundFiles,
    thumbnails::Thumbnails,
    time_axis::TimeAxis,
    workspace::{Page, Redraw, Workspace},
};
use crate::{
    editor::{
        authoring::{
            Edit, EditorSelection as Item, GONE, Gesture, LATEST, Refusal, clips,
            curves::{Curve, CurveKey},
            items, on_frame,
            tracks::{ONLY_IN_FILE, changed_fields, clip_at},
            within,
        },
        panels::config::DirectorsCutConfig,
        viewfinder::{AssetRoots, Controls, ViewfinderConfig, ViewfinderSession, capture},
    },
    playback::screen::PreviewBindings,
    sequence::{
        SequenceAsset,
        eval::{CameraSnapshot, EvalCtx},
        usable_length,
    },
    timeline::kind::{TrackKind, TrackKinds},
};

#[derive(SystemParam)]
pub struct Editor<'w, 's> {
    pub workspace: ResMut<'w, Workspace>,
    pub popup: ResMut<'w, OpenPopup>,
    pub redraw: ResMut<'w, Redraw>,
    pub session: ResMut<'w, ViewfinderSession>,
    pub controls: ResMut<'w, Controls>,
    pub config: ResMut<'w, DirectorsCutConfig>,
    pub viewfinder: ResMut<'w, ViewfinderConfig>,
    pub clock: ResMut<'w, Time<Virtual>>,
    pub sounds: ResMut<'w, SoundFiles>,
    pub thumbnails: ResMut<'w, Thumbnails>,
    pub level: Res<'w, Level>,
    pub kinds: Res<'w, TrackKinds>,
    pub roots: Res<'w, AssetRoots>,
    pub bindings: PreviewBindings<'w, 's>,
    /// As they were last drawn.
    pub places: Query<'w, 's, &'static GlobalTransform>,
    pub commands: Commands<'w, 's>,
}

impl Editor<'_, '_> {
    pub fn sequence(&self) -> &SequenceAsset {
        &self.session.sequence
    }

    /// The playhead, on its frame.
    pub fn now(&self) -> f32 {
        on_frame(self.sequence(), self.session.playhead)
    }

    /// Makes `edit` as one undo step. True if it was accepted; if not, the status line says why.
    pub fn apply(&mut self, edit: Edit) -> bool {
        self.apply_in(Gesture::Single, edit)
    }

    pub fn apply_in(&mut self, gesture: Gesture, edit: Edit) -> bool {
        self.apply_as(&edit.name(), gesture, Ok(edit))
    }

    /// Makes `edit` as the undo step `name`, or says why it could not be put together.
    pub fn apply_as(&mut self, name: &str, gesture: Gesture, edit: Result<Edit, Refusal>) -> bool {
        let Some(edit) = self.session.or_warn(edit) else { return false };
        let (before, keeps) = (self.selected().to_vec(), edit.keeps_selection());
        let changed = self.session.apply_as(name, gesture, edit).ok();
        self.set_group(changed.clone().filter(|_| !keeps).unwrap_or(before));
        changed.is_some()
    }

    /// As [`Self::apply`], for the undo step `name`.
    pub fn apply_named(&mut self, name: &str, edit: Edit) -> bool {
        self.apply_as(name, Gesture::Single, Ok(edit))
    }

    /// As [`Self::apply_as`], for one step whose result the lanes then scroll to.
    pub fn add(&mut self, name: &str, edit: Result<Edit, Refusal>) -> bool {
        self.workspace.selection.wants_reveal = self.apply_as(name, Gesture::Single, edit);
        self.workspace.selection.wants_reveal
    }

    /// The edit that makes `change` to the data of the clip `item`, which is of the kind `K`.
    pub fn clip_change<K: TrackKind>(
        &self,
        item: Item,
        change: impl FnOnce(&mut K),
    ) -> Result<Edit, Refusal> {
        let Item::Clip { track, clip } = item else { return Err(GONE) };
        let old = clip_at(self.sequence(), track, clip).ok_or(GONE)?;
        let data = changed_fields(&old.data, self.kinds.get(K::NAME).ok_or(GONE)?, |fields| {
            fields.try_downcast_mut().map(change).ok_or(ONLY_IN_FILE)
        })?;
        Ok(Edit::SetClipData { track, clip, data })
    }

    /// The name of the entity that the clip `item` acts on.
    pub fn target_of(&self, item: Item) -> Option<String> {
        let Item::Clip { track, .. } = item else { return None };
        self.sequence().tracks.get(track)?.entity_name().map(String::from)
    }

    /// As [`Self::target_of`], for a cue too.
    pub fn actor_of(&self, item: Item) -> Option<String> {
        clips::timing(self.sequence(), item)?;
        clips::lane_of(self.sequence(), item).entity
    }

    /// All that is selected. An undo leaves only the item that the inspector shows.
    pub fn selected(&self) -> &[Item] {
        match (&self.workspace.selection.group, &self.session.selection) {
            (_, Item::None) => &[],
            ((group, revision), main)
                if *revision == self.session.current.revision && group.last() == Some(main) =>
            {
                group
            }
            (_, main) => std::slice::from_ref(main),
        }
    }

    fn set_group(&mut self, group: Vec<Item>) {
        self.session.selection = group.last().copied().unwrap_or_default();
        self.workspace.selection.group = (group, self.session.current.revision);
    }

    /// Selects all of `group` that is not locked. Its last item is the one that the game is told of.
    pub fn select_all(&mut self, mut group: Vec<Item>) {
        group.retain(|&item| item != Item::None && !self.is_locked(item));
        if group.last() != self.selected().last() {
            self.session.end_gesture();
            self.workspace.selection.wants_reveal = matches!(group[..], [Item::Entity(_)]);
        }
        self.workspace.selection.curve_key = None;
        self.set_group(group);
    }

    pub fn select(&mut self, item: Item) {
        self.select_all(vec![item]);
    }

    /// Selects `item`, and takes the playhead there.
    pub fn show(&mut self, item: Item) {
        self.select(item);
        if let Some(span) = items::span(self.sequence(), item) {
            self.session.scrub_to(span.start);
        }
    }

    pub fn select_key(&mut self, curve: Curve, index: usize) {
        self.select(curve.owner());
        self.workspace.selection.curve_key = Some((curve, index));
    }

    /// The curve of the selected key, and its index in that. It may be gone by now.
    pub fn selected_key(&self) -> Option<(Curve, usize)> {
        self.workspace
            .selection
            .curve_key
            .filter(|(curve, _)| curve.owner() == self.session.selection)
    }

    pub fn caption(&self, item: Item) -> Cow<'_, str> {
        names::caption(self.sequence(), &self.kinds, item)
    }

    pub fn keys_of(&self, curve: Curve) -> Vec<CurveKey> {
        curve.keys(self.sequence(), &self.kinds)
    }

    pub fn is_locked(&self, item: Item) -> bool {
        let locked = &self.workspace.locked;
        !locked.is_empty()
            && clips::timing(self.sequence(), item).is_some()
            && locked.contains(&clips::lane_of(self.sequence(), item))
    }

    /// Whether the dock is unfolded and shows `page`.
    pub fn shows(&self, page: Page) -> bool {
        self.workspace.page == page && !self.workspace.layout.page.is_empty()
    }

    pub fn axis(&self) -> TimeAxis {
        let Workspace { layout, timeline_start, .. } = &*self.workspace;
        TimeAxis::new(layout.tracks, *timeline_start, self.config.pixels_per_second)
    }

    /// Seconds that the timeline spans: all that is on it, the blend home included.
    pub fn extent(&self) -> f32 {
        let sequence = self.sequence();
        let blend_home = sequence.blend_out.map_or(0.0, |blend| usable_length(blend.secs));
        let last =
            sequence.other_ends().fold(self.session.baked().duration() + blend_home, f32::max);
        within(last.max(self.config.min_timeline_seconds), 1.0, LATEST)
    }

    pub fn set_axis(&mut self, axis: TimeAxis) {
        self.workspace.timeline_start = axis.start;
        self.config
            .reborrow()
            .map_unchanged(|config| &mut config.pixels_per_second)
            .set_if_neq(axis.scale);
    }

    /// What the picture shows: the free view, or else the shot inside its letterbox.
    pub fn projection(&self) -> PictureProjection {
        let picture = self.workspace.layout.picture;
        let aspect = self.session.baked().aspect().filter(|_| self.controls.free_view.is_none());
        let size = crate::camera::letterbox::fitted(picture.size(), aspect);
        PictureProjection {
            rect: Rect::from_center_size(picture.center(), size),
            view: self.controls.eye(),
            is_2d: self.controls.is_2d,
        }
    }

    /// Makes the shot at the playhead show `view`.
    pub fn capture(&mut self, view: CameraSnapshot, gesture: Gesture) {
        capture(&mut self.session, view, gesture, &self.viewfinder, self.bindings.get());
    }

    /// Runs `work` with each entity where the preview last saw it.
    pub fn in_preview<R>(&self, work: impl FnOnce(&EvalCtx) -> R) -> R {
        self.bindings.get().as_last_seen(&self.controls.view, work)
    }

    pub fn open(&mut self, popup: impl Into<Popup>) {
        (self.popup.0, self.controls.is_piloting) = (Some(popup.into()), false);
    }

    pub fn open_notice(&mut self, title: &str, lines: impl IntoIterator<Item = impl ToString>) {
        let lines = lines.into_iter().map(|line| line.to_string()).collect();
        self.open(Popup::Notice { title: title.into(), lines });
    }

    /// Changes a panel's own state, before it is next drawn.
    pub fn update<P: Resource<Mutability = Mutable>>(
        &mut self,
        change: impl FnOnce(&mut P) + Send + 'static,
    ) {
        self.commands.queue(|world: &mut World| change(&mut world.resource_mut::<P>()));
    }

    /// Has `read` run on the world once this system is over, and `then` on what it found.
    pub fn with_world<T>(
        &mut self,
        read: impl FnOnce(&mut World) -> T + Send + 'static,
        then: impl FnOnce(&mut Editor, T) + Send + 'static,
    ) {
        self.commands.queue(|world: &mut World| {
            let found = read(world);
            Editor::run_in(world, |editor| then(editor, found));
        });
    }

    pub fn run_in(world: &mut World, work: impl FnOnce(&mut Editor)) {
        let mut state = SystemState::<Editor>::new(world);
        if let Ok(mut editor) = state.get_mut(world) {
            editor.redraw.0 = true;
            work(&mut editor);
        }
        state.apply(world);
    }
}
