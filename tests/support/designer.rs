//! A designer at the editor: real pointer and keyboard messages, aimed by reading the screen.

use std::{
    ops::{Deref, DerefMut},
    path::PathBuf,
    sync::Arc,
};

use bevy::{
    input::{
        ButtonState,
        keyboard::{Key as Logical, KeyboardInput, NativeKey},
        mouse::{MouseButtonInput, MouseMotion, MouseScrollUnit, MouseWheel},
        touch::TouchPhase,
    },
    prelude::*,
    window::WindowEvent,
};
use bevy_director::{prelude::*, sequence::Clip};
use tempfile::TempDir;

use super::{Game, ui};

pub struct Designer {
    pub game: Game,
    /// The game's assets folder.
    pub assets: Arc<TempDir>,
    /// Clicks, drags, turns of the wheel, chords and typed phrases so far.
    pub gestures: usize,
}

impl Deref for Designer {
    type Target = Game;

    fn deref(&self) -> &Game {
        &self.game
    }
}

impl DerefMut for Designer {
    fn deref_mut(&mut self) -> &mut Game {
        &mut self.game
    }
}

impl Designer {
    /// A game with UI and the plugins that `setup` adds. Nothing is open yet.
    pub fn start(assets: Arc<TempDir>, setup: impl FnOnce(&mut App)) -> Self {
        let game = Game::in_folder(assets.path(), |app| setup(app.add_plugins(ui::plugin)));
        Self { game, assets, gestures: 0 }
    }

    pub fn with(setup: impl FnOnce(&mut App)) -> Self {
        Self::start(Arc::new(TempDir::new().unwrap()), setup)
    }

    /// The viewfinder alone, up, with an empty take.
    pub fn viewfinder() -> Self {
        Self::with(|app| _ = app.add_plugins(ViewfinderPlugin)).opened()
    }

    /// The editor, open on `sequence`.
    pub fn editing(sequence: SequenceAsset) -> Self {
        Self::editing_with(sequence, |_| {})
    }

    pub fn editing_with(sequence: SequenceAsset, setup: impl FnOnce(&mut App)) -> Self {
        let mut designer = Self::with(|app| setup(app.add_plugins(DirectorsCutPlugin)));
        designer.session_mut().sequence = sequence;
        designer.opened()
    }

    /// The editor, open in a second run of the same game while this one goes on.
    pub fn second_editor(&self) -> Self {
        Self::start(self.assets.clone(), |app| _ = app.add_plugins(DirectorsCutPlugin)).opened()
    }

    /// The editor, open in the next run of the same game.
    pub fn restarted(self) -> Self {
        let assets = self.assets.clone();
        drop(self);
        Self::start(assets, |app| _ = app.add_plugins(DirectorsCutPlugin)).opened()
    }

    pub fn opened(mut self) -> Self {
        self.tap(KeyCode::Backquote);
        self.step();
        self
    }

    pub fn session(&self) -> &ViewfinderSession {
        self.resource()
    }

    pub fn session_mut(&mut self) -> Mut<'_, ViewfinderSession> {
        self.world().resource_mut()
    }

    pub fn take(&self) -> &SequenceAsset {
        &self.session().sequence
    }

    pub fn editor(&self) -> &DirectorsCutState {
        self.resource()
    }

    #[track_caller]
    pub fn assert_says(&self, words: &str) {
        assert!(self.editor().status.contains(words), "the status is {:?}", self.editor().status);
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.assets.path().join("sequences").join(name)
    }

    /// The names of the files in the sequences folder.
    pub fn files(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.file("")).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// With no `text`, the key is as a US keyboard has it.
    pub fn send_key(&mut self, key_code: KeyCode, state: ButtonState, text: Option<&str>) {
        let logical_key =
            text.map_or_else(|| on_us_keyboard(key_code), |text| Logical::Character(text.into()));
        let input = KeyboardInput {
            key_code,
            logical_key,
            state,
            text: text.map(Into::into),
            repeat: false,
            window: self.window,
        };
        self.world().write_message(input.clone());
        self.world().write_message(WindowEvent::KeyboardInput(input));
    }

    pub fn hold(&mut self, code: KeyCode) {
        self.send_key(code, ButtonState::Pressed, None);
    }

    pub fn let_go(&mut self, code: KeyCode) {
        self.send_key(code, ButtonState::Released, None);
    }

    pub fn tap(&mut self, code: KeyCode) {
        self.chord(&[code]);
    }

    /// Holds the keys for one frame, and lets them go in order over the next.
    pub fn chord(&mut self, codes: &[KeyCode]) {
        self.gestures += 1;
        codes.iter().for_each(|&code| self.hold(code));
        self.step();
        for &code in codes {
            self.let_go(code);
            self.step();
        }
    }

    pub fn ctrl(&mut self, code: KeyCode) {
        self.chord(&[KeyCode::ControlLeft, code]);
    }

    /// Types with the keys that would otherwise eject, preview, key and cut.
    pub fn type_text(&mut self, text: &str) {
        self.gestures += 1;
        self.type_without_waiting(text);
        self.step();
    }

    pub fn type_without_waiting(&mut self, text: &str) {
        let keys = [KeyCode::Backquote, KeyCode::Space, KeyCode::KeyK, KeyCode::KeyC];
        for (character, code) in text.chars().zip(keys.into_iter().cycle()) {
            self.send_key(code, ButtonState::Pressed, Some(&character.to_string()));
            self.let_go(code);
        }
    }

    pub fn point_at(&mut self, position: Vec2) {
        let moved = CursorMoved { window: self.window, position, delta: None };
        self.world().write_message(WindowEvent::CursorMoved(moved));
    }

    pub fn button(&mut self, button: MouseButton, state: ButtonState) {
        let input = MouseButtonInput { button, state, window: self.window };
        self.world().write_message(input);
        self.world().write_message(WindowEvent::MouseButtonInput(input));
        self.step();
    }

    pub fn press_at(&mut self, position: Vec2) {
        self.gestures += 1;
        self.point_at(position);
        self.button(MouseButton::Left, ButtonState::Pressed);
    }

    pub fn release(&mut self) {
        self.button(MouseButton::Left, ButtonState::Released);
    }

    pub fn click_at(&mut self, position: Vec2) {
        self.press_at(position);
        self.release();
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        let position = self.find(label).center();
        self.click_at(position);
    }

    pub fn drag(&mut self, from: Vec2, by: impl Into<Vec2>) {
        let by = by.into();
        self.press_at(from);
        for share in [0.3, 0.6, 1.0] {
            self.point_at(from + by * share);
            self.step();
        }
        self.release();
    }

    pub fn wheel(&mut self, notches: f32) {
        self.gestures += 1;
        let wheel = MouseWheel {
            unit: MouseScrollUnit::Line,
            x: 0.0,
            y: notches,
            window: self.window,
            phase: TouchPhase::Moved,
        };
        self.world().write_message(wheel);
        self.world().write_message(WindowEvent::MouseWheel(wheel));
        self.step();
    }

    pub fn move_mouse(&mut self, delta: Vec2) {
        self.world().write_message(MouseMotion { delta });
        self.step();
    }

    /// The editor's labels, each with its place in logical pixels.
    pub fn labels(&mut self) -> Vec<(String, Rect)> {
        let mut nodes = self.all::<Text>();
        nodes.retain(|&node| self.get::<Camera>(self.ui_camera(node)).order > 1000);
        let label = |node| Some((self.get::<Text>(node).0.clone(), self.visible_part(node)?));
        nodes.into_iter().filter_map(label).collect()
    }

    /// What no scrolling or clipping hides of a node.
    fn visible_part(&self, node: Entity) -> Option<Rect> {
        let scale = self.get::<Window>(self.window).scale_factor();
        let clip = self.app.world().get::<CalculatedClip>(node).map(|it| it.clip);
        let rect = clip.map_or(self.rect(node), |clip| self.rect(node).intersect(clip));
        Some(Rect { min: rect.min / scale, max: rect.max / scale }).filter(|rect| !rect.is_empty())
    }

    /// Where each control stands that assistive tools know by `name`, from the back to the front.
    pub fn controls(&mut self, name: &str) -> Vec<Rect> {
        let mut nodes = self.all::<AccessibleLabel>();
        nodes.retain(|&node| self.get::<AccessibleLabel>(node).0 == name);
        nodes.sort_by_key(|&node| self.get::<bevy::ui::ComputedStackIndex>(node).0);
        nodes.into_iter().filter_map(|node| self.visible_part(node)).collect()
    }

    /// The middle of the control in front that has this name.
    #[track_caller]
    pub fn control(&mut self, name: &str) -> Vec2 {
        self.controls(name)
            .last()
            .unwrap_or_else(|| panic!("no control is named {name:?}"))
            .center()
    }

    #[track_caller]
    pub fn press(&mut self, name: &str) {
        let position = self.control(name);
        self.click_at(position);
    }

    #[track_caller]
    pub fn drag_control(&mut self, name: &str, by: impl Into<Vec2>) {
        let position = self.control(name);
        self.drag(position, by);
    }

    pub fn right_click_at(&mut self, position: Vec2) {
        self.gestures += 1;
        self.point_at(position);
        self.button(MouseButton::Right, ButtonState::Pressed);
        self.button(MouseButton::Right, ButtonState::Released);
    }

    pub fn place_of(&self, node: Entity) -> Rect {
        let (rect, scale) = (self.rect(node), self.get::<Window>(self.window).scale_factor());
        Rect { min: rect.min / scale, max: rect.max / scale }
    }

    pub fn shows(&mut self, words: &str) -> bool {
        self.labels().iter().any(|(text, _)| text.contains(words))
    }

    /// Where `label` stands. Of several, it is the one nearest to the bottom left, above the status line.
    #[track_caller]
    pub fn find(&mut self, label: &str) -> Rect {
        let (labels, height) = (self.labels(), self.get::<Window>(self.window).height());
        let places = labels
            .iter()
            .filter(|(text, place)| text == label && place.max.y < height * 0.97)
            .map(|(_, place)| *place);
        let place = places.min_by(|a, b| (a.min.x - a.min.y).total_cmp(&(b.min.x - b.min.y)));
        place.unwrap_or_else(|| {
            panic!(
                "no {label:?} among {:?}",
                labels.iter().map(|label| &label.0).collect::<Vec<_>>()
            )
        })
    }

    /// Where the picture stands.
    pub fn picture(&mut self) -> Rect {
        *self.controls("Picture").first().expect("the editor is open")
    }

    pub fn pixels_per_second(&self) -> f32 {
        self.resource::<DirectorsCutConfig>().pixels_per_second
    }

    /// The point at `t` seconds in the lane with this header, while the timeline shows its start.
    #[track_caller]
    pub fn at(&mut self, lane: &str, t: f32) -> Vec2 {
        // A tick's label stands five pixels after it.
        Vec2::new(
            self.find("0s").min.x - 5.0 + t * self.pixels_per_second(),
            self.find(lane).center().y,
        )
    }

    #[track_caller]
    pub fn click_in(&mut self, lane: &str, t: f32) {
        let position = self.at(lane, t);
        self.click_at(position);
    }

    #[track_caller]
    pub fn drag_in(&mut self, lane: &str, from: f32, secs: f32) {
        let (position, pixels) = (self.at(lane, from), secs * self.pixels_per_second());
        self.drag(position, [pixels, 0.0]);
    }

    pub fn scrub_to(&mut self, t: f32) {
        self.click_in("0s", t);
    }

    /// The inspector's cell for `label`. Of several, it is the first.
    #[track_caller]
    pub fn cell(&mut self, label: &str) -> Vec2 {
        let inspector = self.controls("Inspector")[0];
        let mut cells = self.controls(label).into_iter().map(|cell| cell.center());
        cells.find(|cell| inspector.contains(*cell)).unwrap_or_else(|| panic!("no row {label:?}"))
    }

    /// One of the cells under `label`.
    #[track_caller]
    pub fn cell_under(&mut self, label: &str, column: usize) -> Vec2 {
        let numbered = format!("{label} {}", column + 1);
        if self.controls(&numbered).is_empty() { self.cell(label) } else { self.cell(&numbered) }
    }

    pub fn enter_at(&mut self, position: Vec2, text: &str) {
        self.click_at(position);
        self.type_text(text);
        self.tap(KeyCode::Enter);
    }

    #[track_caller]
    pub fn enter(&mut self, label: &str, text: &str) {
        let position = self.cell(label);
        self.enter_at(position, text);
    }

    /// Does `work` with `keys` held.
    pub fn holding(&mut self, keys: &[KeyCode], work: impl FnOnce(&mut Self)) {
        keys.iter().for_each(|&key| self.hold(key));
        self.step();
        work(self);
        keys.iter().for_each(|&key| self.let_go(key));
        self.step();
    }

    /// Clicks the last label that says `words`, which is that of an open menu if there is one.
    #[track_caller]
    pub fn pick(&mut self, words: &str) {
        let mut nodes = self.all::<Text>();
        nodes
            .retain(|&node| self.get::<Text>(node).0 == words && self.visible_part(node).is_some());
        let front =
            nodes.into_iter().max_by_key(|&node| self.get::<bevy::ui::ComputedStackIndex>(node).0);
        let place =
            self.visible_part(front.unwrap_or_else(|| panic!("no {words:?} to pick"))).unwrap();
        self.click_at(place.center());
    }

    /// A named box with a mesh, standing on `foot`.
    pub fn spawn_box(
        &mut self,
        name: &str,
        foot: impl Into<Vec3>,
        size: impl Into<Vec3>,
    ) -> Entity {
        let (size, whole) = (size.into(), self.spawn_named(name, foot));
        let mesh = self.world().resource_mut::<Assets<Mesh>>().add(Cuboid::from_size(size));
        self.insert(whole, Visibility::default());
        self.spawn((
            Name::new(format!("{name} body")),
            Mesh3d(mesh),
            Visibility::default(),
            Transform::from_xyz(0.0, size.y / 2.0, 0.0),
            ChildOf(whole),
        ));
        self.step();
        whole
    }

    /// Where `point` shows in the picture of `camera`.
    pub fn in_picture(&mut self, camera: Entity, point: impl Into<Vec3>) -> Vec2 {
        let (picture, seen) = (
            self.picture(),
            self.get::<GlobalTransform>(camera).affine().inverse().transform_point3(point.into()),
        );
        let height = match self.get::<Projection>(camera).clone() {
            Projection::Orthographic(mut lens) => {
                bevy::camera::CameraProjection::update(
                    &mut lens,
                    picture.width(),
                    picture.height(),
                );
                lens.area.height()
            }
            _ => -seen.z * 2.0 * (self.fov(camera) / 2.0).tan(),
        };
        picture.center() + Vec2::new(seen.x, -seen.y) * picture.height() / height
    }

    /// Selects an entity in the outliner.
    pub fn select(&mut self, name: &str) {
        self.press(&format!("Select {name}"));
    }

    /// Runs a command from the palette.
    pub fn order(&mut self, command: &str) {
        self.ctrl(KeyCode::KeyP);
        self.type_text(command);
        self.tap(KeyCode::Enter);
        self.step();
    }

    pub fn go_to(&mut self, t: f32) {
        self.session_mut().playhead = t;
        self.step();
    }

    /// The clips of a kind that `target` has.
    pub fn clips<K: TrackKind>(&self, target: &str) -> Vec<(Clip, K)> {
        let tracks = self
            .take()
            .tracks
            .iter()
            .filter(|it| it.kind == K::NAME && it.entity_name() == Some(target));
        tracks.flat_map(|it| &it.clips).map(|it| (it.clone(), it.data().unwrap())).collect()
    }

    /// Drops a file on the window.
    pub fn drop_file(&mut self, path_buf: PathBuf) {
        self.gestures += 1;
        let window = self.window;
        self.world().write_message(FileDragAndDrop::DroppedFile { window, path_buf });
        self.step();
        self.step();
    }

    /// The camera of the free view or the plan.
    pub fn outside_camera(&mut self) -> Entity {
        self.all::<Camera3d>()
            .into_iter()
            .find(|&camera| self.get::<Camera>(camera).order < 0)
            .expect("the free view or the plan is up")
    }

    /// Picks `option` from the list beside `label`.
    #[track_caller]
    pub fn choose(&mut self, label: &str, option: &str) {
        let position = self.cell(label);
        self.click_at(position);
        self.press(option);
    }
}

fn on_us_keyboard(code: KeyCode) -> Logical {
    use KeyCode::*;
    match code {
        ShiftLeft => Logical::Shift,
        ControlLeft => Logical::Control,
        AltLeft => Logical::Alt,
        Enter => Logical::Enter,
        Escape => Logical::Escape,
        Space => Logical::Space,
        Tab => Logical::Tab,
        Backspace => Logical::Backspace,
        Delete => Logical::Delete,
        Home => Logical::Home,
        End => Logical::End,
        ArrowLeft => Logical::ArrowLeft,
        ArrowRight => Logical::ArrowRight,
        _ => match format!("{code:?}").strip_prefix("Key") {
            Some(letter) => Logical::Character(letter.to_lowercase().into()),
            None => Logical::Unidentified(NativeKey::Unidentified),
        },
    }
}
