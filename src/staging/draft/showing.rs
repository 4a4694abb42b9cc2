//! How well a camera setup shows a beat.

use std::collections::HashMap;

use bevy::prelude::*;

use super::{
    beats::Beat,
    coverage::{Coverage, SetupId, look_key},
    step::FocusKind,
};
use crate::{
    set::EntityId,
    staging::cinematography::{CROWDED, Moment, Sight, THREE_QUARTERS, View},
};

/// The cost of a beat in which nobody who matters is seen. It outweighs all matters of taste.
pub(super) const UNSEEN: f32 = 1000.0;

/// What each fixed setup is known to show while all stand still.
#[derive(Default)]
pub(super) struct Seen {
    sights: HashMap<SeenKey, Sight>,
    spoilt_faces: HashMap<SeenKey, bool>,
}

/// The stillness, the setup, the entity and where that looks.
type SeenKey = (usize, SetupId, EntityId, IVec3);

/// What one setup shows at one moment of a beat.
struct Picture<'a> {
    setup: SetupId,
    view: View,
    moment: &'a Moment<'a>,
    /// The beat's [`Blocking::stillness`].
    still: Option<usize>,
}

impl Picture<'_> {
    /// The cosine of the angle at which the face of `who` is seen, if that faces `toward`, or else where it looks.
    fn frontality(&self, who: EntityId, toward: Option<EntityId>) -> f32 {
        let body = self.moment.body(who);
        // Of a model that was measured, it is known where it looks.
        let toward = toward.filter(|_| body.measured.is_none());
        let ahead = toward.map_or(body.look, |it| self.moment.body(it).foot - body.foot);
        body.frontality(ahead, self.view.eye())
    }
}

impl Coverage<'_> {
    /// Whether `setup` shows all of the face of whoever speaks in `beat`.
    pub fn shows_face(&mut self, setup: SetupId, beat: &Beat, moments: &[Moment]) -> bool {
        let (moment, still) = (&moments[moments.len() / 2], self.blocking.stillness(&beat.span));
        let picture = Picture { setup, view: self.view(setup, moment), moment, still };
        beat.focus.subject.filter(|&it| self.setups[setup].subject == Some(it)).is_some_and(|id| {
            picture.frontality(id, beat.focus.toward) > THREE_QUARTERS
                && !self.is_face_spoilt(&picture, id)
        })
    }

    fn sight(&mut self, picture: &Picture, id: EntityId) -> Sight {
        let Picture { setup, ref view, moment, still } = *picture;
        let key = still.filter(|_| self.setups[setup].fixed_view.is_some());
        let body = moment.body(id);
        let key = key.map(|still| (still, setup, id, look_key(&body)));
        if let Some(known) = key.and_then(|key| self.seen.sights.get(&key)) {
            return *known;
        }
        let sight = match moment.sight(view, &body, self.aspect) {
            Sight::InView if body.is_person && !view.holds(body.face, self.aspect, 0.9) => {
                Sight::OutOfFrame
            }
            sight => sight,
        };
        self.seen.sights.extend(key.map(|key| (key, sight)));
        sight
    }

    /// As [`Moment::is_spoilt`], or somebody else has come to fill the picture.
    fn is_face_spoilt(&mut self, picture: &Picture, id: EntityId) -> bool {
        let Picture { setup, ref view, moment, still } = *picture;
        let (aspect, body) = (self.aspect, moment.body(id));
        let is_crowded = || moment.foreground(view, &body, aspect).is_some_and(|it| it.0 > CROWDED);
        let look = || moment.is_spoilt(view, &body, aspect) || is_crowded();
        match still.filter(|_| self.setups[setup].fixed_view.is_some() && !moment.is_restless()) {
            Some(still) => *self
                .seen
                .spoilt_faces
                .entry((still, setup, id, look_key(&body)))
                .or_insert_with(look),
            None => look(),
        }
    }

    /// The logarithm of how many times `id` fits into the picture's height.
    pub fn size(&self, setup: SetupId, id: EntityId, moment: &Moment) -> f32 {
        let body = moment.body(id);
        ops::ln(body.size_of(self.view(setup, moment).height_at(body.face)).max(0.01))
    }

    /// How badly `setup` shows `beat`, which `moments` are of. `is_own` says that it was placed for this beat.
    pub fn cost(&mut self, setup: SetupId, beat: &Beat, moments: &[Moment], is_own: bool) -> f32 {
        let Some(subject) = beat.focus.subject else { return 0.0 };
        if is_own && (beat.kept.is_some() || beat.direction.is_some()) {
            return 0.0;
        }
        let still = self.blocking.stillness(&beat.span);
        let middle = &moments[moments.len() / 2];
        let listener = beat.focus.toward.filter(|&it| middle.body(it).is_person);
        // Once it is in a hand, it is not known just where a prop is.
        let prop = match beat.focus.kind {
            FocusKind::Business => beat.focus.toward,
            FocusKind::Line if listener.is_none() => self.landmark(beat),
            _ => None,
        };
        let prop = prop.map(|it| self.blocking.body(it, beat.span.start));
        let is_talk = matches!(beat.focus.kind, FocusKind::Line | FocusKind::Duet);
        let (own, mut sum, mut last_eye) = (self.setups[setup].subject, 0.0, None);
        for moment in moments {
            let picture = Picture { setup, view: self.view(setup, moment), moment, still };
            let eye = picture.view.eye();
            let has_moved = last_eye.replace(eye).is_some_and(|last| last != eye) && !is_own;
            let speaker = self.sight(&picture, subject);
            let mut is_seen = |id: Option<EntityId>| {
                id.is_some_and(|id| self.sight(&picture, id) == Sight::InView)
            };
            let sees_listener = (is_talk || own == listener) && is_seen(listener);
            let sees_own = match own {
                _ if own == Some(subject) => speaker == Sight::InView,
                _ if own == listener => sees_listener,
                _ => is_seen(own),
            };
            let facing = |who: EntityId, other: Option<EntityId>| match moment.body(who).is_person {
                true => picture.frontality(who, other.filter(|_| still.is_some())),
                false => 1.0,
            };
            let is_of_listener = own == listener && !self.setups[setup].is_group;
            // A listener stands in for the speaker only with a face that is seen whole.
            let sees_listener = sees_listener
                && listener
                    .filter(|_| is_talk && (is_of_listener || speaker != Sight::InView))
                    .is_none_or(|id| {
                        facing(id, Some(subject)) > THREE_QUARTERS
                            && !self.is_face_spoilt(&picture, id)
                    });
            let is_reaction = is_talk && is_of_listener && sees_listener;
            sum += match speaker {
                _ if moment.figure_at(eye, 0.15).is_some()
                    || (has_moved && !moment.has_room(eye, 0.15)) =>
                {
                    UNSEEN
                }
                _ if beat.focus.kind == FocusKind::Pause && sees_own => 0.0,
                Sight::Hidden(_) if is_talk && !is_reaction => UNSEEN / 2.0,
                _ if !sees_own && !is_own => {
                    40.0 + if speaker == Sight::InView { 0.0 } else { UNSEEN }
                }
                _ if is_reaction && beat.invites_reaction => -0.5,
                _ if is_reaction => 9.0,
                Sight::InView => {
                    let back = (THREE_QUARTERS - facing(subject, beat.focus.toward)).max(0.0);
                    let lacks_second = match beat.focus.kind {
                        FocusKind::Duet => !(sees_listener && self.setups[setup].is_group),
                        _ => prop.as_ref().is_some_and(|it| {
                            moment.sight(&picture.view, it, self.aspect) != Sight::InView
                        }),
                    };
                    let is_in_background =
                        own.is_some_and(|own| own != subject) && !self.setups[setup].is_group;
                    let is_spoilt = is_talk && self.is_face_spoilt(&picture, subject);
                    back * if beat.focus.kind == FocusKind::Walk { 2.0 } else { 3.0 }
                        + if is_spoilt || is_talk && back > 0.0 { UNSEEN / 3.0 } else { 0.0 }
                        + 4.0 * f32::from(lacks_second)
                        + f32::from(is_in_background)
                            * match beat.focus.kind {
                                _ if is_talk => 12.0,
                                FocusKind::Gesture | FocusKind::Business => 3.0,
                                _ => 0.0,
                            }
                }
                _ if is_talk && sees_listener => 14.0,
                Sight::Hidden(_) if !is_talk => 30.0,
                _ => UNSEEN,
            };
            // A shot that has lost its subject does not go on, so the rest need not be looked at.
            if !is_own && (sum / moments.len() as f32 - 0.5) * beat.secs().max(0.5) >= UNSEEN / 2.0
            {
                return UNSEEN;
            }
        }
        let sized = own.filter(|_| !self.setups[setup].is_group).unwrap_or(subject);
        let size = self.size(setup, sized, middle);
        let (wanted, weight) = self.wanted_size(beat);
        // A room has no space for more.
        let size = if beat.focus.kind == FocusKind::Opening && (1.0..wanted).contains(&size) {
            size.lerp(wanted, 0.8)
        } else {
            size
        };
        let unseen = match beat.focus.kind {
            FocusKind::Opening => {
                let picture =
                    Picture { setup, view: self.view(setup, middle), moment: middle, still };
                beat.cast.iter().filter(|&&id| self.sight(&picture, id) != Sight::InView).count()
            }
            // What a walker has come to.
            FocusKind::Walk if beat.is_last && listener.is_none() => {
                let moment = &moments[moments.len() - 1];
                let picture = Picture { setup, view: self.view(setup, moment), moment, still };
                let lost = |id: EntityId| {
                    let is_lost = self.sight(&picture, id) != Sight::InView;
                    let is_partly_lost =
                        || moment.is_spoilt(&picture.view, &moment.body(id), self.aspect);
                    if is_lost { 3 } else { usize::from(is_partly_lost()) }
                };
                beat.focus.toward.map_or(0, lost)
            }
            _ => 0,
        };
        (sum / moments.len() as f32 + weight * (size - wanted).abs() + unseen as f32)
            * beat.secs().max(0.5)
    }

    /// As [`Self::size`] gives it, and the cost per second of being off by 1.
    fn wanted_size(&self, beat: &Beat) -> (f32, f32) {
        let [first, last] = self.style.sizes().map(ops::ln);
        let in_talk = first
            .lerp(last, (1.15 * beat.progress + 0.25 * f32::from(beat.focus.is_intense)).min(1.0));
        match beat.focus.kind {
            FocusKind::Opening => (1.7, 3.0),
            FocusKind::Walk => (0.6, 1.0),
            FocusKind::Look => (in_talk.max(-0.5), 0.8),
            FocusKind::Gesture => (0.4, 3.0),
            FocusKind::Business => (0.2, 4.0),
            FocusKind::Duet => (0.0, 0.5),
            FocusKind::Line => (in_talk, 1.3),
            FocusKind::Pause => (in_talk, 0.0),
        }
    }
}
