//! Finding the nouns of a phrase of stage business in the set.

use super::{
    actions::{ActionReader, NOT_UNDERSTOOD},
    clips,
    furniture::Sort,
    phrases::{Ask, Reading, is_floor, is_stairs, readings},
    script::{Posture, Spot, Surface, Verb},
    verbs::{ends_goal, pace_of},
};
use crate::{character::is_hand, set::EntityId};

type Noun<'a> = Option<&'a [String]>;

impl ActionReader<'_> {
    /// What `clause` has `actor` do, or why that cannot be staged. `None` if it is no such phrase.
    pub fn business(
        &mut self,
        actor: EntityId,
        clause: &[String],
    ) -> Option<Result<Vec<Verb>, String>> {
        let (before, mut first_fault) = (self.guesses.len(), None);
        for reading in readings(clause, &self.heading) {
            match self.verbs(actor, &clause[0], reading) {
                Ok(verbs) => return Some(Ok(verbs)),
                Err(fault) => first_fault = first_fault.or(Some(fault)),
            }
            self.guesses.truncate(before);
        }
        first_fault.map(Err)
    }

    /// What `words` name. It must be the noun itself, as the door is not in "the door handle".
    fn noun(&mut self, actor: EntityId, words: Noun) -> Result<EntityId, String> {
        let words = words.ok_or(NOT_UNDERSTOOD)?;
        let found = self.object(actor, words)?;
        let goes_on = |word: &String| ends_goal(word) || ["next", "opposite"].contains(&&**word);
        let ends = words.iter().position(goes_on).unwrap_or(words.len());
        let is_last = |start| {
            self.names.at(words, start).is_some_and(|it| it.id == found && it.words.end >= ends)
        };
        (ends == 1 || (0..ends.min(8)).any(is_last)).then_some(found).ok_or(NOT_UNDERSTOOD.into())
    }

    fn any_noun(&mut self, actor: EntityId, words: Noun) -> Result<Option<EntityId>, String> {
        words.map(|_| self.noun(actor, words)).transpose()
    }

    /// A thing that can be handled: neither somebody, nor a part of their body.
    fn thing(&mut self, actor: EntityId, words: Noun) -> Result<EntityId, String> {
        let (found, set) = (self.noun(actor, words)?, self.set);
        let above = || std::iter::successors(set.entity(found).parent, |&it| set.entity(it).parent);
        let is_limb = above().any(|it| set.entity(it).is_somebody())
            && (set.entity(found).bounds.is_none()
                || !above().any(|it| is_hand(&set.entity(it).name)));
        let is_somebody = self.speakers.contains(&found) || set.entity(found).is_somebody();
        if is_limb || is_somebody {
            return Err(NOT_UNDERSTOOD.into());
        }
        (self.last_thing, self.addressed) = (Some(found), self.addressed.filter(|it| *it != found));
        Ok(found)
    }

    /// `None` for "it", which is whatever the actor has in hand by then.
    fn held(&mut self, actor: EntityId, words: Noun) -> Result<Option<EntityId>, String> {
        let words = words.filter(|words| !matches!(words, [it] if it == "it"));
        words.map(|_| self.thing(actor, words)).transpose()
    }

    fn verbs(
        &mut self,
        actor: EntityId,
        verb: &str,
        reading: Reading,
    ) -> Result<Vec<Verb>, String> {
        let (Reading { ask, thing, place, who }, pace) = (reading, pace_of(verb));
        let (is_on_floor, other) = (place.is_some_and(is_floor), self.other_than(actor));
        let only = match ask {
            Ask::Enter => Verb::Enter { door: self.door(actor, place)?, pace },
            Ask::Exit => Verb::Exit { door: self.door(actor, place)?, pace },
            Ask::Go => Verb::GoTo { goal: self.noun(actor, place)?, pace },
            Ask::Step(stride) => Verb::Step(stride, self.any_noun(actor, who)?),
            Ask::Climb(slope) => {
                let on = match self.any_noun(actor, place) {
                    Err(_) if place.is_some_and(is_stairs) => None,
                    on => on?,
                };
                let onward = self.any_noun(actor, who)?.map(|goal| Verb::GoTo { goal, pace });
                return Ok([Verb::Climb { on, slope, pace }].into_iter().chain(onward).collect());
            }
            Ask::TurnRound => Verb::TurnRound(other),
            Ask::TurnAway => Verb::TurnAway(self.any_noun(actor, who)?.or(other)),
            Ask::LookUp => Verb::LookAt(other.ok_or("it is not known what there is to look at")?),
            Ask::SitOn if is_on_floor => Verb::Assume(Posture::OnFloor, None),
            Ask::SitOn => Verb::Sit(Some(Spot::On(self.thing(actor, place)?))),
            Ask::SitBy => Verb::Sit(self.any_noun(actor, place)?.map(Spot::By)),
            Ask::StandUp => Verb::StandUp,
            Ask::Assume(posture) | Ask::AssumeOn(posture) if is_on_floor => {
                Verb::Assume(posture, None)
            }
            Ask::Assume(posture) => {
                Verb::Assume(posture, self.any_noun(actor, place)?.map(Spot::By))
            }
            Ask::AssumeOn(posture) => {
                Verb::Assume(posture, Some(Spot::On(self.noun(actor, place)?)))
            }
            Ask::Lean => Verb::Lean(self.thing(actor, place)?),
            Ask::PickUp => match self.thing(actor, thing)? {
                seat if verb.starts_with("tak") && Sort::Seat.has(self.set.entity(seat)) => {
                    Verb::Sit(Some(Spot::On(seat)))
                }
                prop => self.getting(actor, Some(prop), Verb::PickUp(prop)),
            },
            Ask::Carry => {
                let (prop, goal) = (self.thing(actor, thing)?, self.noun(actor, place)?);
                let lifting = self.getting(actor, Some(prop), Verb::PickUp(prop));
                return Ok(vec![lifting, Verb::GoTo { goal, pace }]);
            }
            Ask::PutDown => {
                let (prop, meant) = (self.held(actor, thing)?, self.last_thing);
                let onto = match place {
                    None => Surface::Nearest,
                    Some(_) if is_on_floor => Surface::Floor,
                    Some(_) => Surface::Of(self.thing(actor, place)?),
                };
                (self.last_thing, self.holder) = (prop.or(self.last_prop).or(meant), None);
                Verb::PutDown { prop, onto }
            }
            Ask::Drop => {
                let prop = self.held(actor, thing)?;
                (self.last_thing, self.holder) = (prop.or(self.last_prop), None);
                Verb::Drop(prop)
            }
            Ask::Give => {
                let prop = self.held(actor, thing)?;
                let to = match self.any_noun(actor, who)? {
                    Some(named) => named,
                    None => other.ok_or("it is not known to whom")?,
                };
                self.is_person(to).then_some(()).ok_or(NOT_UNDERSTOOD)?;
                self.getting(to, prop, Verb::Give { prop, to })
            }
            Ask::Touch => Verb::Touch(self.noun(actor, thing)?),
            Ask::Open => Verb::Open(self.thing(actor, thing)?),
            Ask::Close => Verb::Close(self.thing(actor, thing)?),
            Ask::Point => {
                let entity = self.set.entity(actor);
                let made = entity.animations.as_ref().and_then(|_| clips::gesture(entity, "point"));
                match (made, self.noun(actor, place)) {
                    (Some(made), toward) => Verb::Perform(made.clip.into(), toward.ok()),
                    (None, toward) => Verb::Point(toward?),
                }
            }
        };
        Ok(vec![only])
    }

    /// Notes that `verb` leaves `prop` with `holder`.
    fn getting(&mut self, holder: EntityId, prop: Option<EntityId>, verb: Verb) -> Verb {
        self.last_prop = prop.or(self.last_prop);
        (self.holder, self.last_thing) = (Some(holder), self.last_prop);
        verb
    }

    /// The way in or out that `words` name. "The door" may be any.
    fn door(&mut self, actor: EntityId, words: Noun) -> Result<Option<EntityId>, String> {
        let is_any = matches!(words, Some([_, noun]) if Sort::Door.is_called(noun));
        match self.any_noun(actor, words) {
            Err(_) if is_any => Ok(None),
            // "Walks out to the well" and "appears at Bo's side" name no door.
            Ok(Some(found)) if !Sort::Door.has(self.set.entity(found)) => {
                Err(NOT_UNDERSTOOD.into())
            }
            found => found,
        }
    }
}
