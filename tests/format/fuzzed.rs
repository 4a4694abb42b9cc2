//! The files in `tests/fuzzed`: those that the fuzzer starts from, and those with which it found a fault.

use std::{fs, path::Path};

use crate::readers;

fn replay(folder: &str, read: fn(&[u8])) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzzed").join(folder);
    for file in fs::read_dir(folder).unwrap() {
        let path = file.unwrap().path();
        println!("{}", path.display());
        let bytes = fs::read(path).unwrap();
        // Whole, and cut short.
        (1..=8).for_each(|eighths| read(&bytes[..bytes.len() * eighths / 8]));
    }
}

macro_rules! replays {
    ($($reader:ident)*) => {$(
        #[test]
        fn $reader() {
            replay(stringify!($reader), readers::$reader);
        }
    )*};
}

replays!(sequence subtitles gltf csv fluent notes screenplay prompt);
#[cfg(feature = "llm")]
replays!(answer);
