//! Who has the screen: taking it from the gameplay camera, cutting, and giving it back.

use bevy::{
    camera::{RenderTarget, ShadowLodOrigin},
    prelude::*,
};

use super::{
    CineCamera,
    appearance::CameraCopy,
    borrowed::{BorrowedCamera, is_2d, picture_of, zoom_now},
    in_place::{self, FilmsInPlace},
    list::CameraList,
    reflected::{is_one_of_a_kind, reset_history},
};
use crate::{
    base::lend::{Lendable, lend},
    camera::letterbox::{self, Framing},
    sequence::eval::{CameraPose, CameraSnapshot, LensState},
};

/// A spawned cine camera that outlived its take, because the game had no camera to go back to.
#[derive(Component)]
pub(super) struct StandIn;

/// The cameras, for as long as a take or a tool has the screen.
pub(crate) struct CameraHandoff {
    cameras: CameraList,
    shadow_origins: QueryState<(), With<ShadowLodOrigin>>,
    hold: Option<Held>,
    /// Where the picture goes instead of the camera's own target.
    destination: Option<RenderTarget>,
    /// Whether the picture fills its destination and has none of the game's UI, until the screen is released.
    pub is_clean: bool,
}

#[derive(Default)]
struct Held {
    gameplay: Option<Entity>,
    /// The gameplay camera's picture when it was last seen.
    home: Option<CameraPose>,
    /// The game's other cameras that were active at the start.
    bystanders: Vec<Entity>,
    /// The cine camera that had the screen at the start, in a game with no gameplay camera.
    was_showing: Option<Entity>,
    copy: Option<CameraCopy>,
    /// The gameplay cameras that have been let film.
    in_place: Vec<Entity>,
    /// Whether the copy films only because the gameplay camera that did has gone.
    awaits_gameplay: bool,
    borrowed: Option<BorrowedCamera>,
    lent_shadow_origin: bool,
    /// What a virtual camera would show in this frame, while a take films through the gameplay camera.
    steered: Option<CameraPose>,
    /// What is on screen, with the camera's own lens values filled in.
    picture: Option<CameraPose>,
    subject: Option<Vec3>,
}

impl FromWorld for CameraHandoff {
    fn from_world(world: &mut World) -> Self {
        Self {
            cameras: CameraList::new(world),
            shadow_origins: world.query_filtered(),
            hold: None,
            destination: None,
            is_clean: false,
        }
    }
}

fn set_active(world: &mut World, camera: Entity, active: bool) {
    if let Some(mut camera) = world.get_mut::<Camera>(camera)
        && camera.is_active != active
    {
        camera.is_active = active;
    }
}

impl CameraHandoff {
    pub fn can_film(world: &World, camera: Entity) -> bool {
        (world.get_entity(camera)).is_ok_and(|camera| {
            (camera.contains::<CineCamera>() || camera.contains::<FilmsInPlace>())
                && camera.contains::<Camera>()
        })
    }

    /// Whether `entity` is a cine camera.
    pub fn is_cine(world: &World, entity: Entity) -> bool {
        Self::can_film(world, entity) && world.get::<CineCamera>(entity).is_some()
    }

    pub(super) fn is_held(&self) -> bool {
        self.hold.is_some()
    }

    pub fn gameplay(&self) -> Option<Entity> {
        self.hold.as_ref()?.gameplay
    }

    pub fn filming(&self) -> Option<Entity> {
        Some(self.hold.as_ref()?.borrowed.as_ref()?.camera)
    }

    pub(super) fn set_steered(&mut self, pose: Option<CameraPose>) {
        self.hold.iter_mut().for_each(|hold| hold.steered = pose);
    }

    /// The cine camera that we spawned.
    pub fn spawned_camera(&self) -> Option<Entity> {
        Some(self.hold.as_ref()?.copy.as_ref()?.camera)
    }

    /// What the last shot was of, if it said.
    pub fn subject(&self) -> Option<Vec3> {
        self.hold.as_ref()?.subject
    }

    pub fn set_subject(&mut self, subject: Option<Vec3>) {
        self.hold.iter_mut().for_each(|hold| hold.subject = subject);
    }

    /// What the director last put on screen.
    pub fn picture(&self) -> Option<CameraPose> {
        self.hold.as_ref()?.picture
    }

    /// What the gameplay camera would show, or last did.
    pub fn home(&self) -> Option<CameraPose> {
        self.hold.as_ref()?.home
    }

    /// Whether a blend can run from or to the gameplay camera. A custom projection needs a cut, and so does 2D with 3D.
    pub fn can_blend_with_gameplay(&self, world: &World, cine: Entity) -> bool {
        self.gameplay().is_some_and(|camera| {
            zoom_now(world, camera).is_some() && is_2d(world, camera) == is_2d(world, cine)
        })
    }

    /// Where `camera` would draw without the director, if that is somewhere else.
    pub(super) fn own_target(&self, camera: Entity) -> Option<&RenderTarget> {
        self.hold.as_ref()?.borrowed.as_ref().filter(|it| it.camera == camera)?.own_target.as_ref()
    }

    /// Sends the picture to `target`, such as the editor's preview, until the screen is released.
    #[cfg_attr(not(feature = "export"), allow(dead_code))]
    pub fn set_destination(&mut self, target: Option<RenderTarget>) {
        self.destination = target;
    }

    /// Finds the gameplay camera. It keeps the screen until the first [`Self::cut_to`].
    pub fn hold(&mut self, world: &World) {
        if self.hold.is_none() {
            let gameplay = self.cameras.gameplay(world, None, &[]);
            let others = (self.cameras.all(world))
                .filter(|listed| listed.camera.is_active && Some(listed.entity) != gameplay);
            let (cine, games): (Vec<_>, Vec<_>) = others.partition(|listed| listed.is_cine);
            self.hold = Some(Held {
                gameplay,
                bystanders: games.iter().map(|listed| listed.entity).collect(),
                was_showing: cine
                    .first()
                    .map(|listed| listed.entity)
                    .filter(|_| gameplay.is_none()),
                ..default()
            });
        }
        self.track_gameplay(world);
    }

    /// Notices where the gameplay camera is now, and whether it has been replaced.
    pub fn track_gameplay(&mut self, world: &World) {
        if let Some(hold) = &mut self.hold {
            hold.gameplay = self.cameras.gameplay(world, hold.gameplay, &hold.bystanders);
            let picture = hold.gameplay.and_then(|camera| match &hold.borrowed {
                Some(borrowed) if borrowed.camera == camera => {
                    hold.steered.or_else(|| borrowed.own_picture(world))
                }
                _ => picture_of(world, camera),
            });
            hold.home = picture.or(hold.home);
        }
    }

    /// The gameplay camera, whoever has the screen.
    pub fn find_gameplay(&mut self, world: &World) -> Option<Entity> {
        self.gameplay().or_else(|| self.cameras.gameplay(world, None, &[]))
    }

    /// What the gameplay camera shows while the game has the screen.
    pub fn gameplay_picture(&mut self, world: &World) -> Option<CameraPose> {
        picture_of(world, self.cameras.gameplay(world, None, &[])?)
    }

    /// The cine camera of that name. Of two, the one that is filming stays.
    pub fn named(&mut self, world: &World, name: &str) -> Option<Entity> {
        self.pick(world, |carried| carried == Some(name))
    }

    /// How many cine cameras have that name.
    pub fn count_named(&mut self, world: &World, name: &str) -> usize {
        self.cameras
            .cine(world)
            .filter(|listed| listed.name.is_some_and(|it| it.as_str() == name))
            .count()
    }

    fn pick(&mut self, world: &World, wanted: impl Fn(Option<&str>) -> bool) -> Option<Entity> {
        let filming = self.filming();
        (self.cameras.cine(world))
            .filter(|listed| wanted(listed.name.map(Name::as_str)))
            .min_by_key(|listed| (Some(listed.entity) != filming, listed.entity.index_u32()))
            .map(|listed| listed.entity)
    }

    /// A cine camera of the game's whose name is not `reserved`, or else the gameplay camera if it is to film
    /// `in_place`, or else one that looks like it.
    pub fn spare_camera(
        &mut self,
        world: &mut World,
        reserved: impl Fn(&str) -> bool,
        in_place: bool,
    ) -> Entity {
        let own_copy = self.spawned_camera().filter(|_| in_place && self.gameplay().is_some());
        if let Some(camera) =
            self.pick(world, |name| !name.is_some_and(&reserved)).filter(|&it| Some(it) != own_copy)
        {
            return camera;
        }
        if self.gameplay().is_some_and(|camera| in_place || is_one_of_a_kind(world, camera))
            && let Some(camera) = self.gameplay_as_cine(world)
        {
            return camera;
        }
        // It is the gameplay camera's own look that gets copied.
        if self.filming() == self.gameplay() {
            self.give_back_filming(world);
        }
        let hold = self.hold.get_or_insert_default();
        let copy = CameraCopy::spawn(world, hold.gameplay, (Name::new("Cine camera"), CineCamera));
        let camera = copy.camera;
        if let Some(lost) = hold.copy.replace(copy) {
            _ = world.try_despawn(lost.camera);
        }
        camera
    }

    /// Lets the gameplay camera itself film, if there is one.
    fn gameplay_as_cine(&mut self, world: &mut World) -> Option<Entity> {
        let hold = self.hold.as_mut()?;
        let camera = hold.gameplay?;
        if !hold.in_place.contains(&camera) {
            world.get_entity_mut(camera).ok()?.insert(FilmsInPlace::default());
            hold.in_place.push(camera);
        }
        Some(camera)
    }

    /// As [`Self::track_gameplay`]. If the gameplay camera was filming and is gone, gives the camera that films in its place.
    ///
    /// That is the game's new one. Until it has one, it is a plain camera of ours.
    pub fn survive_lost_gameplay(&mut self, world: &mut World) -> Option<Entity> {
        let before = self
            .gameplay()
            .filter(|it| self.hold.as_ref().is_some_and(|hold| hold.in_place.contains(it)));
        self.track_gameplay(world);
        let has_gameplay = self.gameplay().is_some();
        let hold = self.hold.as_mut()?;
        let (lost, stand_in) = match before.filter(|&it| Some(it) != hold.gameplay) {
            Some(lost) => (lost, None),
            None => {
                let copy = hold.copy.take_if(|_| hold.awaits_gameplay && has_gameplay)?;
                (copy.camera, Some(copy.camera))
            }
        };
        hold.awaits_gameplay = !has_gameplay;
        let was_filming = self.filming() == Some(lost);
        _ = world.get_entity_mut(lost).map(|mut camera| _ = camera.remove::<FilmsInPlace>());
        stand_in.into_iter().for_each(|camera| _ = world.try_despawn(camera));
        let camera = self.spare_camera(world, |_| true, true);
        if was_filming {
            self.cut_to(world, camera);
        }
        Some(camera)
    }

    /// Whether the gameplay camera is filming with another zoom than its own.
    pub fn has_zoomed_gameplay(&self) -> bool {
        let borrowed = self.hold.as_ref().and_then(|hold| hold.borrowed.as_ref());
        borrowed.is_some_and(|it| Some(it.camera) == self.gameplay() && it.projection.is_changed())
    }

    /// Lets the game find its own projection on the filming camera, until the next [`Self::show`].
    pub fn give_back_projection(&mut self, world: &mut World) {
        if let Some(borrowed) = self.hold.as_mut().and_then(|hold| hold.borrowed.as_mut()) {
            borrowed.projection.restore(world, borrowed.camera);
        }
    }

    /// Where `camera` would be without the director. Our own stands where the gameplay camera does.
    pub fn own_view(&self, world: &World, camera: Entity) -> Option<CameraSnapshot> {
        let hold = self.hold.as_ref()?;
        match &hold.borrowed {
            _ if [self.spawned_camera(), hold.gameplay].contains(&Some(camera)) => {
                hold.home.map(|home| home.snapshot())
            }
            Some(borrowed) if borrowed.camera == camera => borrowed.own_view(world),
            _ => picture_of(world, camera).map(|picture| picture.snapshot()),
        }
    }

    /// The lens values that the filming camera has without the director.
    pub fn own_lens(&self, world: &World) -> LensState {
        let borrowed = self.hold.as_ref().and_then(|hold| hold.borrowed.as_ref());
        borrowed.map_or_else(default, |borrowed| borrowed.own_lens(world))
    }

    /// What is on screen now, whoever put it there.
    pub fn on_screen(&self, world: &World, anchor: Entity) -> CameraPose {
        let cine = self.hold.as_ref().and_then(|hold| hold.was_showing).unwrap_or(anchor);
        (self.picture().or(self.home()).or_else(|| picture_of(world, cine))).unwrap_or_default()
    }

    /// Films with `camera` from now on, and says whether that is a change.
    pub fn cut_to(&mut self, world: &mut World, camera: Entity) -> bool {
        if self.filming() == Some(camera) {
            return false;
        }
        self.give_back_filming(world);
        let lends = self.shadow_origins.iter(world).next().is_none();
        let hold = self.hold.get_or_insert_default();
        hold.borrowed = Some(BorrowedCamera::begin(world, camera));
        // Otherwise shadow detail follows any camera on the window, active or not.
        if lends && let Ok(mut camera) = world.get_entity_mut(camera) {
            camera.insert(ShadowLodOrigin);
            hold.lent_shadow_origin = true;
        }
        true
    }

    fn give_back_filming(&mut self, world: &mut World) {
        let Some(hold) = &mut self.hold else { return };
        let Some(borrowed) = hold.borrowed.take() else { return };
        if std::mem::take(&mut hold.lent_shadow_origin)
            && let Ok(mut camera) = world.get_entity_mut(borrowed.camera)
        {
            camera.remove::<ShadowLodOrigin>();
        }
        set_active(world, borrowed.camera, false);
        borrowed.end(world);
    }

    /// Puts `pose` on the filming camera, and makes that the one active camera.
    pub fn show(&mut self, world: &mut World, pose: &CameraPose, framing: Framing, jumped: bool) {
        let Some(hold) = &mut self.hold else { return };
        let Some(borrowed) = &mut hold.borrowed else { return };
        if let Some(gameplay) = hold.gameplay.filter(|&gameplay| gameplay != borrowed.camera) {
            set_active(world, gameplay, false);
            if let Some(copy) = &mut hold.copy {
                copy.follow(world, gameplay);
                letterbox::follow_viewport(world, gameplay, copy.camera, self.is_clean);
            }
            // In the gameplay camera's place, it stays under the game's overlays.
            let order = world.get::<Camera>(gameplay).map(|camera| camera.order);
            if let Some(order) = order
                && let Some(camera) = world.get_mut::<Camera>(borrowed.camera)
            {
                camera.map_unchanged(|camera| &mut camera.order).set_if_neq(order);
            }
        }
        borrowed.redirect(world, self.destination.as_ref());
        borrowed.write(world, pose, framing, jumped);
        hold.picture = Some(pose.with_lens(pose.lens.or(borrowed.own_lens(world))));
        let filming = borrowed.camera;
        self.park_all_but(world, Some(filming));
        set_active(world, filming, true);
    }

    fn park_all_but(&mut self, world: &mut World, kept: Option<Entity>) {
        loop {
            let stray = (self.cameras.cine(world))
                .find(|listed| listed.camera.is_active && Some(listed.entity) != kept)
                .map(|listed| listed.entity);
            let Some(stray) = stray else { return };
            set_active(world, stray, false);
        }
    }

    /// Gives the screen back, and puts back everything that was changed.
    pub fn release(&mut self, world: &mut World) {
        self.track_gameplay(world);
        let filmed = self.filming().filter(|&camera| Self::can_film(world, camera));
        self.give_back_filming(world);
        (self.destination, self.is_clean) = (None, false);
        let Some(hold) = self.hold.take() else { return };
        for &camera in &hold.in_place {
            _ = world.get_entity_mut(camera).map(|mut camera| _ = camera.remove::<FilmsInPlace>());
        }
        // A game that lost its camera in mid-take keeps ours until it has one again.
        let stand_in = filmed.filter(|_| hold.home.is_some() && !self.game_has_picture(world));
        let next = hold.gameplay.or(hold.was_showing).or(stand_in);
        match hold.copy {
            Some(copy) if next == Some(copy.camera) => {
                let last = hold.picture.unwrap_or_default();
                let place = Transform::from_translation(last.position).with_rotation(last.rotation);
                world.entity_mut(copy.camera).insert((StandIn, place));
            }
            Some(copy) => _ = world.try_despawn(copy.camera),
            None => {}
        }
        if let Some(camera) = next {
            self.park_all_but(world, next);
            set_active(world, camera, true);
            if hold.picture.is_some() {
                reset_history(world, camera);
                in_place::forget_motion(world, camera);
            }
        }
    }

    fn game_has_picture(&mut self, world: &World) -> bool {
        self.cameras.all(world).any(|listed| {
            let is_overlay = listed.camera.order > 0 && listed.camera.viewport.is_some()
                || matches!(listed.camera.clear_color, ClearColorConfig::None);
            listed.is_the_games()
                && listed.camera.is_active
                && !is_overlay
                && listed.is_on_primary_window(world)
        })
    }
}

pub(super) fn has_stray_camera(
    handoff: Res<Lendable<CameraHandoff>>,
    cine: Query<(&Camera, Has<StandIn>), With<CineCamera>>,
) -> bool {
    !handoff.is_held() && cine.iter().any(|(camera, is_stand_in)| camera.is_active || is_stand_in)
}

/// Between takes, switches off a cine camera that would draw over the game.
pub(super) fn park_cine_cameras(
    world: &mut World,
    stand_ins: &mut QueryState<Entity, With<StandIn>>,
) {
    lend(world, |world, handoff: &mut CameraHandoff| {
        let gameplay = handoff.cameras.gameplay(world, None, &[]);
        let is_playing =
            gameplay.and_then(|camera| world.get::<Camera>(camera)).is_some_and(|c| c.is_active);
        if is_playing {
            handoff.park_all_but(world, None);
        }
        if is_playing || handoff.game_has_picture(world) {
            for stand_in in stand_ins.iter(world).collect::<Vec<_>>() {
                world.despawn(stand_in);
            }
        }
    });
}
