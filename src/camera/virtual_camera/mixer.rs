//! A frame of each director: select, transition, evaluate.

use std::mem::take;

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use super::{
    CameraChanged, CameraDirector, LiveCamera, PicksClearView, Transition, Transitions, View,
    VirtualCamera,
    behaviours::{self, Memory, Setting},
    ranking::Ranking,
    rooms::Rooms,
    transition::Sides,
};
use crate::{
    base::{clock::ClockSource, curve::eased, lend::lend},
    camera::{SteeredCamera, VirtualShot},
    sequence::eval::CameraPose,
};

/// Groups within groups. Deeper ones are passed over.
const MAX_DEPTH: u32 = 16;

struct Blending {
    transition: Transition,
    /// The outgoing camera, while it still moves, and what it last showed.
    outgoing: Option<Entity>,
    from: View,
    /// The settled view that this blend leads away from, if it does: a camera, or the fallback.
    origin: Option<Option<Entity>>,
    /// Seconds of the transition that were left out, because the view was part of the way there.
    head_start: f32,
    elapsed: f32,
    sides: Sides,
}

impl Blending {
    fn secs(&self) -> f32 {
        self.transition.secs() - self.head_start
    }
}

/// One director's state.
#[derive(Default)]
struct Mix {
    /// `None` for the fallback.
    live: Option<Entity>,
    /// The live camera's way out, in case it is despawned.
    leave: Option<Transition>,
    blending: Option<Blending>,
    /// What it last showed, and in which frame.
    shown: Option<(View, u64)>,
    has_cut: bool,
    /// A camera with a better view than the live one, and for how many seconds it has had that.
    rival: Option<(Entity, f32)>,
}

pub(super) struct Mixer {
    ranking: Ranking,
    rooms: Rooms,
    mixes: EntityHashMap<Mix>,
    memories: EntityHashMap<Memory>,
    /// Each real camera that has been seen with a director, and what it had of its own while it is being steered.
    steered: EntityHashMap<Option<SteeredCamera>>,
    real: QueryState<Entity, (With<CameraDirector>, With<Camera>)>,
    scratch: Vec<Entity>,
    frame: u64,
}

impl FromWorld for Mixer {
    fn from_world(world: &mut World) -> Self {
        Self {
            ranking: default(),
            rooms: default(),
            mixes: default(),
            memories: default(),
            steered: default(),
            real: world.query_filtered(),
            scratch: default(),
            frame: 0,
        }
    }
}

/// Without `TIME_PASSES`, only the directors that are new are placed.
pub(super) fn direct<const TIME_PASSES: bool>(world: &mut World) {
    lend(world, |world, mixer: &mut Mixer| {
        mixer.frame += u64::from(TIME_PASSES);
        mixer.rooms.update(world);
        for changed in mixer.ranking.update(world) {
            if world.get::<VirtualCamera>(changed).is_none() {
                mixer.memories.remove(&changed);
            }
            if world.get::<CameraDirector>(changed).is_none() {
                mixer.mixes.remove(&changed);
            }
        }
        mixer.steered.retain(|&camera, steered| {
            world.get::<CameraDirector>(camera).is_some() || {
                *steered = steered.take().and_then(|steered| steered.let_go(world));
                steered.is_some()
            }
        });
        let mut cameras = take(&mut mixer.scratch);
        cameras.extend(
            mixer
                .real
                .iter(world)
                .filter(|camera| TIME_PASSES || !mixer.steered.contains_key(camera)),
        );
        cameras.drain(..).for_each(|camera| mixer.direct(world, camera));
        mixer.scratch = cameras;
    });
}

/// The view of `camera`, if that is a virtual camera, for a shot that names it.
pub(super) fn view_of(world: &mut World, camera: Entity, shot: VirtualShot) -> Option<CameraPose> {
    world.get::<VirtualCamera>(camera)?;
    lend(world, |world, mixer: &mut Mixer| {
        let own =
            mixer.steered.get(&shot.real).and_then(Option::as_ref).map_or(shot.own, |it| it.own);
        let mut setting = Setting::of(world, shot.real, own, ClockSource::Virtual, mixer.frame);
        setting.age = Some(shot.age);
        mixer.view(world, camera, &setting, MAX_DEPTH).map(|view| view.pose)
    })
}

impl Mixer {
    fn direct(&mut self, world: &mut World, camera: Entity) {
        let is_new = !self.steered.contains_key(&camera);
        let steered = self.steered.entry(camera).or_default().take();
        if !self.ranking.has_cameras(camera) {
            if let Some(mix) = self.mixes.remove(&camera) {
                world.write_message(CameraChanged {
                    director: camera,
                    from: mix.live,
                    to: None,
                    secs: 0.0,
                });
                publish(world, camera, default());
            }
            self.steered.insert(camera, steered.and_then(|steered| steered.let_go(world)));
            return;
        }
        let mut steered = steered.unwrap_or_else(|| SteeredCamera::take(world, camera));
        steered.refresh(world);
        // The view comes from wherever the game's own rig has it. A new director has shown nothing yet, so it cuts.
        self.mixes.entry(camera).or_insert_with(|| {
            let pose = CameraPose::from_snapshot(&steered.own.snapshot());
            Mix {
                shown: (!is_new)
                    .then_some((View { pose, ..default() }, self.frame.wrapping_sub(1))),
                ..default()
            }
        });
        let clock =
            world.get::<CameraDirector>(camera).map_or_else(default, |director| director.clock);
        let setting = Setting::of(world, camera, steered.own, clock, self.frame);
        if let Some(view) = self.mix(world, camera, &setting, MAX_DEPTH, true) {
            let followed = view.subject.map(|subject| subject.point);
            steered.steer(world, &view.pose, followed, self.has_cut(camera, MAX_DEPTH));
        }
        self.steered.insert(camera, Some(steered));
    }

    fn has_cut(&self, director: Entity, depth: u32) -> bool {
        self.mixes.get(&director).is_some_and(|mix| {
            mix.has_cut || (depth > 0 && mix.live.is_some_and(|live| self.has_cut(live, depth - 1)))
        })
    }

    fn view(
        &mut self,
        world: &mut World,
        camera: Entity,
        setting: &Setting,
        depth: u32,
    ) -> Option<View> {
        let entity =
            world.get_entity(camera).ok().filter(|entity| entity.contains::<VirtualCamera>())?;
        if entity.contains::<CameraDirector>() {
            return self.mix(world, camera, setting, depth.checked_sub(1)?, false);
        }
        Some(behaviours::evaluate(world, camera, self.memories.entry(camera).or_default(), setting))
    }

    fn has_clear_view(
        &mut self,
        world: &mut World,
        camera: Entity,
        setting: &Setting,
        depth: u32,
    ) -> bool {
        self.view(world, camera, setting, depth).is_some_and(|view| {
            view.subject.is_none_or(|subject| {
                !behaviours::is_hidden(world, subject, camera, view.pose.position)
            })
        })
    }

    /// What a director shows in this frame. However many ask, it moves on only once.
    fn mix(
        &mut self,
        world: &mut World,
        director: Entity,
        setting: &Setting,
        depth: u32,
        is_real: bool,
    ) -> Option<View> {
        let mut mix = take(self.mixes.entry(director).or_default());
        match mix.shown {
            Some((_, frame)) if frame == self.frame => {}
            // A group that was off screen has no picture to blend from.
            Some((_, frame)) if frame.wrapping_add(1) != self.frame && !is_real => {
                mix = self.advance(
                    world,
                    director,
                    Mix { live: mix.live, ..default() },
                    setting,
                    depth,
                    false,
                )
            }
            _ => mix = self.advance(world, director, mix, setting, depth, is_real),
        }
        let shown = mix.shown.map(|(view, _)| view);
        self.mixes.insert(director, mix);
        shown
    }

    fn advance(
        &mut self,
        world: &mut World,
        director: Entity,
        mut mix: Mix,
        setting: &Setting,
        depth: u32,
        is_real: bool,
    ) -> Mix {
        let mut winner = self.ranking.winner(world, director, is_real, depth);
        if let Some(&PicksClearView { patience }) = world.get(director) {
            let candidates = self.ranking.candidates(world, director, is_real, depth);
            let clear = candidates
                .into_iter()
                .flatten()
                .find(|&camera| self.has_clear_view(world, camera, setting, depth));
            let live = mix.live.filter(|_| mix.shown.is_some() && candidates.contains(&mix.live));
            let secs = |camera| {
                mix.rival
                    .filter(|(rival, _)| *rival == camera)
                    .map_or(0.0, |(_, secs)| secs + setting.dt)
            };
            mix.rival = clear.filter(|_| clear != live).map(|camera| (camera, secs(camera)));
            let has_waited = mix.rival.is_some_and(|(_, secs)| secs >= patience);
            winner = live.filter(|_| !has_waited).or(clear).or(winner);
        }
        mix.has_cut = false;
        // A group that has run out of cameras holds its last picture, for its own director to blend from.
        if winner.is_none() && !is_real {
            let held = |(view, _)| (View { has_jumped: false, ..view }, self.frame);
            return Mix { shown: mix.shown.map(held), ..mix };
        }
        let incoming = winner.and_then(|live| self.view(world, live, setting, depth));
        let has_jumped = incoming.is_some_and(|view| view.has_jumped);
        if winner != mix.live {
            mix.change(world, director, winner, has_jumped);
        }
        mix.leave = mix.live.and_then(|live| world.get::<Transitions>(live)?.leave);

        let fallback = world.get::<CameraDirector>(director).and_then(|director| director.fallback);
        let fallback = View {
            pose: CameraPose::from_snapshot(&fallback.unwrap_or(setting.own.snapshot()).usable()),
            ..default()
        };
        let mut view = incoming.unwrap_or(fallback);
        mix.has_cut |= has_jumped;
        if let Some(blending) = &mut mix.blending {
            blending.elapsed += setting.dt;
            let outgoing =
                blending.outgoing.and_then(|outgoing| self.view(world, outgoing, setting, depth));
            blending.from = outgoing.unwrap_or(blending.from);
            // Unless both ends have jumped, the blend would now cross the level.
            if outgoing.is_some_and(|view| view.has_jumped) != has_jumped {
                (mix.blending, mix.has_cut) = (None, true);
            }
        }
        // A hair short of the end is the end, whatever the frames add up to.
        mix.blending.take_if(|blending| blending.elapsed >= blending.secs() - 1e-5);
        if let Some(blending) = &mut mix.blending {
            let weight = eased(blending.transition.blend.ease, blending.elapsed / blending.secs());
            view = blending.sides.between(
                &blending.from,
                &view,
                weight,
                blending.transition.is_arc,
                &setting.own.lens,
            );
        }
        publish(
            world,
            director,
            LiveCamera { camera: mix.live, is_blending: mix.blending.is_some() },
        );
        Mix { shown: Some((view, self.frame)), ..mix }
    }
}

impl Mix {
    fn change(&mut self, world: &mut World, director: Entity, to: Option<Entity>, must_cut: bool) {
        let Some(rules) = world.get::<CameraDirector>(director) else { return };
        let from = std::mem::replace(&mut self.live, to);
        let own = |camera: Option<Entity>| world.get::<Transitions>(camera?);
        let mut transition = (from.zip(to).and_then(|(from, to)| rules.rule_for(from, to)))
            .or_else(|| own(to)?.enter)
            .or_else(|| own(from).map_or(self.leave, |own| own.leave))
            .unwrap_or(rules.transition);
        let (mut origin, mut head_start) = (Some(from), 0.0);
        let interrupted = self.blending.take();
        match &interrupted {
            Some(last) if last.origin == Some(to) && transition.secs() > 0.0 => {
                transition.blend.secs = last.transition.secs();
                head_start = last.secs() - last.elapsed;
            }
            Some(_) => origin = None,
            None => {}
        }
        self.blending =
            self.shown.filter(|_| transition.secs() > 0.0 && !must_cut).map(|(shown, _)| {
                Blending {
                    transition,
                    outgoing: from.filter(|_| interrupted.is_none() && !transition.is_frozen),
                    from: shown,
                    origin,
                    head_start,
                    elapsed: 0.0,
                    sides: default(),
                }
            });
        self.has_cut = self.blending.is_none();
        world.write_message(CameraChanged {
            director,
            from,
            to,
            secs: self.blending.as_ref().map_or(0.0, Blending::secs),
        });
    }
}

fn publish(world: &mut World, director: Entity, now: LiveCamera) {
    if let Some(mut live) = world.get_mut::<LiveCamera>(director) {
        live.set_if_neq(now);
    }
}
