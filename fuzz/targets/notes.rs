#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| bevy_director_fuzz::notes(bytes));
