//! What is checked on the rendered picture. It needs a graphics driver, and a software one will do.

#[path = "../support/mod.rs"]
mod support;

mod agreement;
mod export;
mod export_faults;
mod face_light;
mod faces;
mod film;
mod flat;
mod look;
mod rough;
mod scenes;
mod studio;
