//! Finding a line's words in its recording, from asking for the take until its first frame.

use std::time::{Duration, Instant};

use bevy_director::dialogue::Line;

use crate::{
    ratios::Ratios,
    support::{Game, voices::*},
};

const SAID: [(&str, &str); 4] = [
    ("halt", "Halt! Who goes there?"),
    ("warden", "The Warden. I have come for the torch."),
    ("warning", "Take it. But nobody opens that gate after sunset, not even you."),
    ("wise", "A wise choice, Warden."),
];

pub fn measure(ratios: &mut Ratios) {
    let (folder, case) = (tempfile::tempdir().unwrap(), "analysing 10 s of speech");
    let sounds = SAID.map(|(file, _)| read_sound(format!("assets/voices/en/{file}.ogg")));
    let (rate, samples) = (sounds[0].1, sounds.map(|it| it.0).concat());
    assert!(samples.len() >= 10 * rate as usize);
    write_wav(folder.path().join("speech.wav"), &samples, rate, 1);
    let line = Line::new(SAID.map(|it| it.1).join(" ")).voice("speech.wav");
    ratios.time_slow([case.into()], || {
        let mut game = Game::in_folder(folder.path(), |_| {});
        let start = Instant::now();
        say(&mut game, line.clone(), 12.0);
        [start.elapsed()]
    });
    ratios.compare_with_time(case, Duration::from_millis(50));
}
