//! What comes of an edit.

use super::selection::EditorSelection;

/// Why an edit cannot be made, as a sentence for the designer.
pub(crate) type Refusal = std::borrow::Cow<'static, str>;

/// The item that an edit made or changed.
pub(super) type Outcome = Result<EditorSelection, Refusal>;

pub(crate) const GONE: Refusal = Refusal::Borrowed("Nothing is selected.");
