//! One use of one file, and where it lies on the take's clock.

use std::{borrow::Cow, sync::Arc};

use bevy::platform::collections::HashMap;

use super::{BakedFile, RoleId, file::FileClip, kind::Nesting};
use crate::{
    base::curve::moments::has_come,
    sequence::{eval::CompiledSequence, fade_weight},
};

/// A clip's stretch and fades, in seconds.
#[derive(Clone, Copy)]
pub(crate) struct Timing {
    pub start: f32,
    pub end: f32,
    pub fade_in: f32,
    pub fade_out: f32,
}

impl Timing {
    pub fn has_fades(&self) -> bool {
        self.fade_in > 0.0 || self.fade_out > 0.0
    }

    /// Its weight at `t`, once it has begun. It keeps the last one when it is over.
    #[inline]
    pub fn lasting_weight(&self, t: f32) -> f32 {
        match () {
            _ if !self.has_fades() => 1.0,
            _ if has_come(self.end, t) => f32::from(self.fade_out == 0.0),
            _ => fade_weight(t, self.start, self.end, self.fade_in, self.fade_out),
        }
    }
}

pub(crate) struct Part {
    pub file: Arc<BakedFile>,
    /// The part that nests it, and the clip by which it does.
    pub parent: Option<(usize, Arc<FileClip>)>,
    /// Seconds on the take's clock. A part that an offset has passed over ends before it starts.
    pub start: f32,
    pub end: f32,
    /// Whether it gets to its file's end, or is cut short.
    is_whole: bool,
    /// The take's time at which its file's is 0.
    zero: f64,
    /// Its file's seconds for each of the take's.
    pub rate: f64,
    /// The fades of the clips that nest it.
    pub fades: Option<Arc<[Timing]>>,
    /// The role of each name that its shots use.
    pub roles: HashMap<String, RoleId>,
    /// The role that it is placed at. With none, it is placed as the take is.
    pub origin: Option<RoleId>,
}

impl Part {
    /// A file that is not nested, from `start`. The first and the last reach without end.
    pub fn outer(file: Arc<BakedFile>, start: Option<f32>, is_last: bool) -> Self {
        let zero = start.unwrap_or(0.0);
        Self {
            start: start.unwrap_or(f32::MIN),
            end: if is_last { f32::INFINITY } else { zero + file.duration() },
            file,
            parent: None,
            is_whole: true,
            zero: zero.into(),
            rate: 1.0,
            fades: None,
            roles: HashMap::new(),
            origin: None,
        }
    }

    /// The part that `clip` nests in this one, which is at `index`. `None` if it is never reached.
    pub fn nest(
        &self,
        index: usize,
        clip: &Arc<FileClip>,
        nesting: &Nesting,
        file: Arc<BakedFile>,
    ) -> Option<Self> {
        let timing = Some(self.timing(clip)).filter(|t| self.reaches(t.start))?;
        let rate = self.rate * f64::from(nesting.rate);
        let zero = f64::from(timing.start) - f64::from(nesting.offset) / rate;
        let file_end = (zero + f64::from(file.duration()) / rate) as f32;
        let end = file_end.min(timing.end).min(self.end);
        let outer_fades = self.fades.iter().flat_map(|fades| fades.iter().copied());
        let fades: Arc<[_]> = outer_fades.chain(Some(timing).filter(Timing::has_fades)).collect();
        Some(Self {
            file,
            parent: Some((index, clip.clone())),
            start: timing.start.max(self.start),
            end,
            is_whole: has_come(file_end, end),
            zero,
            rate,
            fades: Some(fades).filter(|fades| !fades.is_empty()),
            roles: HashMap::new(),
            origin: None,
        })
    }

    pub fn sequence(&self) -> &CompiledSequence {
        &self.file.sequence
    }

    /// Where its file ends, on the take's clock.
    pub fn natural_end(&self) -> f32 {
        self.take_time(self.file.duration())
    }

    pub fn take_time(&self, file_time: f32) -> f32 {
        (self.zero + f64::from(file_time) / self.rate) as f32
    }

    /// Its file's time at `t`. Outside the part, that stands still.
    #[inline]
    pub fn file_time(&self, t: f32) -> f32 {
        ((f64::from(t.max(self.start).min(self.end)) - self.zero) * self.rate) as f32
    }

    /// Whether it plays as far as `t`. What lies just where it is cut short belongs to what follows.
    pub fn reaches(&self, t: f32) -> bool {
        t.is_finite() && if self.is_whole { has_come(t, self.end) } else { !has_come(self.end, t) }
    }

    /// That of one of its file's clips, on the take's clock.
    pub fn timing(&self, clip: &FileClip) -> Timing {
        let Timing { start, end, fade_in, fade_out } = clip.timing;
        let [fade_in, fade_out] =
            [fade_in, fade_out].map(|secs| (f64::from(secs) / self.rate) as f32);
        Timing { start: self.take_time(start), end: self.take_time(end), fade_in, fade_out }
    }

    fn nesting(&self) -> Option<(usize, &Nesting)> {
        let (parent, clip) = self.parent.as_ref()?;
        Some((*parent, clip.data.plan.nesting.as_ref()?))
    }

    /// What the take calls the entity that this part's file calls `name`.
    pub fn outer_name<'a>(&self, parts: &[Part], name: &'a str) -> Cow<'a, str> {
        let Some((parent, nesting)) = self.nesting() else { return name.into() };
        // A path follows the casting of its longest head.
        let recast = nesting.cast.iter().filter_map(|(role, entity)| {
            let rest = name.strip_prefix(role.as_str())?;
            (rest.is_empty() || rest.starts_with('/')).then_some((entity, rest))
        });
        match recast.min_by_key(|(_, rest)| rest.len()) {
            Some((entity, rest)) => {
                parts[parent].outer_name(parts, &format!("{entity}{rest}")).into_owned().into()
            }
            None => parts[parent].outer_name(parts, name),
        }
    }

    /// What the take calls the entity that this part is placed at, if a clip that nests it names one.
    pub fn origin_name(&self, parts: &[Part]) -> Option<String> {
        let (parent, nesting) = self.nesting()?;
        match &nesting.origin {
            Some(name) => Some(parts[parent].outer_name(parts, name).into_owned()),
            None => parts[parent].origin_name(parts),
        }
    }
}

#[inline]
pub(super) fn weight_of_all(fades: &Option<Arc<[Timing]>>, t: f32) -> f32 {
    fades.as_ref().map_or(1.0, |fades| fades.iter().map(|fade| fade.lasting_weight(t)).product())
}
