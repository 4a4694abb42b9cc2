//! Placing cameras and cutting: recipes, checks, drafts and highlights.

#[cfg(feature = "draft")]
pub(crate) mod business;
#[warn(clippy::disallowed_methods)]
pub mod cinematography;
pub(crate) mod conversation;
#[cfg(feature = "draft")]
#[warn(clippy::disallowed_methods)]
pub mod draft;
#[warn(clippy::disallowed_methods)]
pub mod recipes;
pub mod replay;
