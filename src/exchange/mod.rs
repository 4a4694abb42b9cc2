//! Other tools' files, in and out.

#[cfg(feature = "export")]
pub mod export;
#[cfg(feature = "interchange")]
pub mod interchange;
#[cfg(feature = "export")]
pub(crate) mod pipelines;
#[cfg(any(feature = "export", feature = "voices"))]
pub(crate) mod program;
