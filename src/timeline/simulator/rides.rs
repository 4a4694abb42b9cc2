//! Which clips have a prop riding on something.

use super::History;
use crate::{
    base::curve::moments::is_within,
    timeline::{PlacedClip, RoleId, Timeline, kind::AfterRide},
};

impl Timeline {
    /// The rides of `role` that have a say at the end of `history`, in the order of play, each with its weight.
    ///
    /// Those that are not under `probe` seconds are over.
    pub fn rides<'a>(
        &'a self,
        role: RoleId,
        history: History<'a>,
        probe: f32,
    ) -> impl Iterator<Item = (&'a PlacedClip, f32)> {
        let (own, t) =
            (self.clips.riding.get(&role).map_or(&[][..], Vec::as_slice), history.current.to);
        let is_over = move |clip: &PlacedClip| !is_within(clip.start, clip.end, probe);
        // After a jump back, one that is over lies ahead of the playhead.
        let time =
            move |clip: &PlacedClip| if is_over(clip) && t < clip.start { clip.end } else { t };
        let played = (0..=history.past.len()).flat_map(move |leg| {
            own.iter().map(|&clip| &self.clips.all[clip]).filter(move |clip| {
                history.leg_of(clip.start).or((!is_over(clip)).then_some(history.past.len()))
                    == Some(leg)
            })
        });
        let then = |clip: &PlacedClip| clip.plan().ride.map(|ride| ride.then);
        let is_let_go = |(_, clip): &(usize, &PlacedClip)| {
            let (clock, t) = (&clip.clock, time(clip));
            then(clip) == Some(AfterRide::Drop)
                && (is_over(clip)
                    || clock.weight(t) < 1.0 && clock.local_time(t) > clock.duration / 2.0)
        };
        let last_drop = played.clone().enumerate().filter(is_let_go).last();
        let weighed = played.map(move |clip| (clip, clip.clock.weight(time(clip))));
        weighed.skip(last_drop.map_or(0, |(place, _)| place)).filter(move |(clip, weight)| {
            !is_over(clip) || (then(clip) == Some(AfterRide::Keep) && *weight > 0.0)
        })
    }
}
