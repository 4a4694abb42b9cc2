//! The font that comes with the crate. Bevy's own has only ASCII.

use bevy::prelude::*;

/// A subset of Inter Medium, under the SIL Open Font License beside it.
pub(crate) const INTER: &[u8] = include_bytes!("../../../assets/fonts/Inter-Medium-subset.otf");

#[derive(Resource, Default)]
pub(crate) struct BundledFont(pub Handle<Font>);

pub(super) fn load(mut bundled: ResMut<BundledFont>, fonts: Option<ResMut<Assets<Font>>>) {
    if let Some(mut fonts) = fonts {
        bundled.0 = fonts.add(Font::from_bytes(INTER.to_vec()));
    }
}
