//! The tests' checks of each reader, as a library for the targets.

#[path = "../tests/format/readers.rs"]
mod readers;

pub use readers::*;

#[path = "../tests/support"]
mod support {
    pub mod model_server;
}
