//! Reading and writing `.dir.ron`, and finding the line of a problem.

mod decode;
mod diagnose;
mod error;
mod file;
mod outline;
#[cfg(feature = "rewrite")]
mod rewrite;
mod write;

pub(crate) use diagnose::check_with;
pub use diagnose::{Diagnostic, check_sequence};
pub use error::SequenceError;
#[cfg(any(feature = "viewfinder", feature = "voices"))]
pub(crate) use file::unused_sibling;
pub use file::{load_sequence, save_sequence};
#[cfg_attr(not(feature = "editor"), allow(unused_imports))]
pub(crate) use file::{read_limited, read_up_to, write_atomically, write_sequence_file};
#[cfg(feature = "rewrite")]
#[cfg_attr(not(any(feature = "interchange", feature = "viewfinder")), allow(unused_imports))]
pub(crate) use rewrite::rewrite_payload;
pub(crate) use write::encode_payload;
pub use write::to_ron_string;
#[cfg(feature = "rewrite")]
pub use {
    file::{back_up, save_sequence_keeping_comments},
    rewrite::{Rewritten, rewrite_sequence},
};

use bevy::{
    asset::{AssetLoader, AsyncReadExt, LoadContext, io::Reader},
    prelude::*,
};
use ron::{error::SpannedError, extensions::Extensions};

use serde::de::DeserializeOwned;

use crate::sequence::{Payload, SequenceAsset};

/// The largest file that is read, in bytes: 256 MiB, or some two million keys.
pub const MAX_FILE_BYTES: usize = 256 << 20;

/// How the name of a sequence file ends.
pub const EXTENSION: &str = ".dir.ron";

/// The deepest that brackets may nest in a file.
pub const MAX_NESTING: usize = 64;

/// Reads a `.dir.ron` file's bytes. It does not check that the sequence can play.
///
/// The file may be UTF-8 or UTF-16, with any line ending. Struct names and `Some(…)` are optional.
///
/// # Errors
///
/// The first fault, with its line, column and cause. [`check_sequence`] lists them all.
pub fn parse_sequence(bytes: &[u8]) -> Result<SequenceAsset, SequenceError> {
    let text = decode::decode(bytes)?;
    decode::refuse_truncated(&text)?;
    parse_text(&text).map_err(|error| diagnose::newer_format(&text).unwrap_or(error).into())
}

/// A clip's data as `T`, or the byte in it that is at fault and the cause.
pub(crate) fn decode_payload<T: DeserializeOwned>(payload: &Payload) -> Result<T, (usize, String)> {
    let text = payload.as_str();
    parse_text(text).map_err(|error| {
        (outline::Lines::new(text).offset(error::place(&error)), error::explain(&error.code))
    })
}

fn parse_text<T: DeserializeOwned>(text: &str) -> Result<T, SpannedError> {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME).from_str(text)
}

/// Loads `.dir.ron` files as [`SequenceAsset`]s, and logs their problems by line.
#[derive(Default, TypePath)]
pub struct SequenceLoader;

impl AssetLoader for SequenceLoader {
    type Asset = SequenceAsset;
    type Settings = ();
    type Error = SequenceError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _settings: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<SequenceAsset, SequenceError> {
        /// Problems logged for one file, so that a broken export cannot flood the log.
        const LOGGED: usize = 20;

        let mut bytes = Vec::new();
        let mut limited = reader.take(MAX_FILE_BYTES as u64 + 1);
        limited.read_to_end(&mut bytes).await?;
        let sequence = parse_sequence(&bytes)?;
        if !crate::sequence::eval::review(&sequence, None).is_empty() {
            for diagnostic in check_sequence(&bytes).iter().take(LOGGED) {
                warn!("{}:{diagnostic}", context.path());
            }
        }
        Ok(sequence)
    }

    fn extensions(&self) -> &[&str] {
        &["dir.ron"]
    }
}
