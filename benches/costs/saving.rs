//! Saving a file: against plain ron, and over hand-written files of two sizes.

use std::{fs, io::Write};

use bevy_director::{loader::*, prelude::*};
use ron::ser::PrettyConfig;

use crate::{
    growth::{LIMIT, film, timed},
    ratios::Ratios,
};

pub fn measure(ratios: &mut Ratios) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("film.dir.ron");
    let cases = ["save_sequence", "saving with plain ron"].map(String::from);
    ratios.time_slow(cases.clone(), || {
        let sequence = film(10_000);
        let plain = || {
            let text = ron::ser::to_string_pretty(&sequence, PrettyConfig::new()).unwrap();
            let mut file = fs::File::create(folder.path().join("plain.ron")).unwrap();
            file.write_all(text.as_bytes()).and_then(|()| file.sync_all()).unwrap();
        };
        [timed(|| save_sequence(&sequence, &path).unwrap()).0, timed(plain).0]
    });
    ratios.compare(&cases[0], &cases[1], 2.0);

    for (style, line_end) in [("commented", " // a note\n"), ("one-line", " /* a note */")] {
        let case = |shots: usize| format!("saving a {style} file, {shots} shots");
        for shots in [200, 2000] {
            ratios.time_slow([case(shots)], || {
                let mut sequence = film(shots);
                let text = to_ron_string(&sequence).unwrap().replace('\n', line_end);
                fs::write(&path, text).unwrap();
                // Every shot is changed, and gains a value of several lines.
                for shot in &mut sequence.shots {
                    (shot.start, shot.roll_deg) =
                        (shot.start + 1.0, Some(ScalarTrack::constant(2.0)));
                }
                let (time, ()) =
                    timed(|| save_sequence_keeping_comments(&sequence, &path).unwrap());
                assert!(fs::read_to_string(&path).unwrap().matches("a note").count() > shots * 50);
                [time]
            });
        }
        ratios.compare(&case(2000), &case(200), LIMIT);
    }
}
