//! Dialogue in a sequence: spoken lines, choices for the player, and their translations.
//!
//! A [`Line`] is a caption with a voice, and a [`Choice`] lets the player branch. `TitlesPlugin`
//! draws both and takes the player's input. A game that has its own UI reads [`ActiveLines`] and
//! [`ActiveChoices`] instead:
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_director::{dialogue::ActiveChoices, prelude::*};
//!
//! fn always_take_the_first(mut commands: Commands, offered: Res<ActiveChoices>) {
//!     for choice in offered.choices.iter().filter(|choice| choice.can_be_answered) {
//!         commands.entity(choice.take).choose_option(choice.options[0].index);
//!     }
//! }
//! ```

mod blanks;
pub(crate) mod choice;
pub(crate) mod line;
mod offers;
pub(crate) mod texts;
#[cfg(feature = "titles")]
pub(crate) mod titles;
pub(crate) mod translations;
pub(crate) mod translator;

pub use blanks::Blanks;
pub use choice::{Choice, ChoiceOption, Jump};
pub use line::{ActiveLine, ActiveLines, Earshot, Line, Mouth, Recordings};
pub use offers::{ActiveChoice, ActiveChoices, OfferedOption};
pub(crate) use texts::{ActiveText, ActiveTexts};
pub use translations::{TranslatedText, Translation, Translations};
pub(crate) use translator::CaptionTranslator;

pub use crate::{
    base::language::Language,
    character::Speaker,
    speech::{MouthShape, Viseme},
    timeline::kind::SequenceFlags,
};
// Conversations are staged further up, and this is their public path.
#[cfg(feature = "yarn")]
pub use crate::staging::conversation::YarnConversation;
pub use crate::staging::conversation::{
    Conversation, ConversationCommands, DirectedLine, LastConversation, LineEnded,
};

use bevy::prelude::*;

use crate::playback::add_built_in;

pub(crate) fn plugin(app: &mut App) {
    add_built_in::<Translations>(app)
        .add_plugins((texts::plugin, line::plugin, choice::plugin, offers::plugin))
        .init_resource::<Blanks>();
}
