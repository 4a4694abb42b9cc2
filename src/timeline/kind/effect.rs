//! What a kind asks of a whole take, such as slow motion. Only the code that carries it out knows its type.

use std::any::{Any, TypeId};

use crate::{
    sequence::{Clip, SequenceAsset},
    timeline::{Part, PlacedClip},
};

pub(crate) trait Effect: Any + Send + Sync {
    /// What a timeline works out once from all the clips that ask for it.
    type Index: Any + Send + Sync;

    fn index(parts: &[Part], clips: &[PlacedClip]) -> Self::Index;

    /// Why the clip cannot play.
    fn fault(&self) -> Option<String> {
        None
    }

    /// What is wrong with `clip`, beside the rest of its sequence.
    fn problem(&self, _sequence: &SequenceAsset, _clip: &Clip) -> Option<String> {
        None
    }
}

/// An [`Effect`], with its type erased.
pub(crate) trait AnyEffect: Any + Send + Sync {
    fn id(&self) -> TypeId;
    fn index(&self, parts: &[Part], clips: &[PlacedClip]) -> Box<dyn Any + Send + Sync>;
    fn fault(&self) -> Option<String>;
    fn problem(&self, sequence: &SequenceAsset, clip: &Clip) -> Option<String>;
}

impl<E: Effect> AnyEffect for E {
    fn id(&self) -> TypeId {
        TypeId::of::<E>()
    }

    fn index(&self, parts: &[Part], clips: &[PlacedClip]) -> Box<dyn Any + Send + Sync> {
        Box::new(E::index(parts, clips))
    }

    fn fault(&self) -> Option<String> {
        Effect::fault(self)
    }

    fn problem(&self, sequence: &SequenceAsset, clip: &Clip) -> Option<String> {
        Effect::problem(self, sequence, clip)
    }
}
