//! A speech program that takes three seconds over any line.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// A WAV file of silence.
pub fn wav(secs: u32) -> Vec<u8> {
    let (rate, bytes) = (8000_u32, 16_000 * secs);
    let format = [16, 0x1_0001, rate, 2 * rate, 0x10_0002].map(u32::to_le_bytes).concat();
    let (whole, data) = ((36 + bytes).to_le_bytes(), bytes.to_le_bytes());
    [b"RIFF", &whole[..], b"WAVEfmt ", &format, b"data", &data, &vec![0; bytes as usize]].concat()
}

/// Puts it in `folder`, unless it is there, and gives its path.
pub fn program(folder: &Path) -> PathBuf {
    let path = folder.join("speech");
    if !path.exists() {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/support/speech.sh");
        std::os::unix::fs::symlink(script, &path).unwrap();
        fs::write(folder.join("said.wav"), wav(3)).unwrap();
    }
    path
}

/// The arguments and the words of each line that it has said since the last call.
pub fn said(folder: &Path) -> Vec<(String, String)> {
    let log = fs::read_to_string(folder.join("speech.log")).unwrap_or_default();
    fs::write(folder.join("speech.log"), "").unwrap();
    log.lines().map(|row| row.split_once('|').unwrap()).map(|(a, b)| (a.into(), b.into())).collect()
}
