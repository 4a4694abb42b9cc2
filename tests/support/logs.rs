//! Catching what is logged on this thread.

use std::{cell::RefCell, fmt::Debug, sync::Once};

use bevy::log::{
    Level,
    tracing::{self, Event, Subscriber, field::Field},
    tracing_subscriber::{Layer, Registry, layer::Context, prelude::*},
};

thread_local! {
    static LOGGED: RefCell<Vec<String>> = RefCell::default();
}

struct Catcher;

impl<S: Subscriber> Layer<S> for Catcher {
    fn on_event(&self, event: &Event, _: Context<S>) {
        if *event.metadata().level() <= Level::WARN
            && event.metadata().target().starts_with("bevy_director")
        {
            event.record(&mut |_: &Field, value: &dyn Debug| {
                LOGGED.with_borrow_mut(|log| log.push(format!("{value:?}")))
            });
        }
    }
}

/// The crate's warnings and errors while `work` runs.
pub fn during(work: impl FnOnce()) -> Vec<String> {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        tracing::subscriber::set_global_default(Registry::default().with(Catcher)).unwrap()
    });
    LOGGED.take();
    work();
    LOGGED.take()
}
