//! What Oculus, ARKit, VRoid, VRM and cartoon mouth charts call the shapes of a face.
//!
//! Names here are as [`plain`] gives them. `a|b` is the first of them that the face has, and one with no side stands for both sides.

use super::Mood;
use crate::{
    character::words::{Side, Words},
    speech::Viseme,
};

/// Names with their weights. A face can make it if it has the first.
pub(super) type Recipe = &'static [(&'static str, f32)];

/// In lower case, with the side last, and without what tools put in front: `blendShape1.eyeBlink_L` is "eyeblinkleft".
pub(super) fn plain(name: &str) -> String {
    let is_name = |rest: &str| Words::of(rest).iter().any(|word| Side::of(word).is_none());
    let own = name.rsplit_once(['.', ':']).map(|it| it.1).filter(|rest| is_name(rest));
    let words = Words::of(own.unwrap_or(name));
    let start = words.iter().position(|word| word == "fcl").unwrap_or(0);
    let side = words.side().filter(|_| words.iter().count() > 1);
    let stem = words.iter().skip(start).filter(|word| side.is_none() || Side::of(word).is_none());
    // `Mouth_01` is one of a row of shapes, and no name that we know.
    let number = &name[name.trim_end_matches(char::is_numeric).len()..];
    stem.chain(side.map(|side| ["left", "right"][side as usize])).chain([number]).collect()
}

/// The names of a shape that was made for `viseme`.
pub(super) fn own_names(viseme: Viseme) -> &'static str {
    match viseme {
        Viseme::Pp => "visemepp|vpp|pp|mbp|bmp",
        Viseme::Ff => "visemeff|vff|ff|fv",
        Viseme::Th => "visemeth|vth|th|l",
        Viseme::Dd => "visemedd|vdd|dd|etc",
        Viseme::Kk => "visemekk|vkk|kk|etc",
        Viseme::Ch => "visemech|vch|ch|etc",
        Viseme::Ss => "visemess|vss|ss|etc",
        Viseme::Nn => "visemenn|vnn|nn|etc",
        Viseme::Rr => "visemerr|vrr|rr|etc",
        Viseme::Aa => "visemeaa|vaa|fclmtha|aa|ai|moutha|a|あ",
        Viseme::E => "visemee|ve|fclmthe|ee|mouthe|e|え",
        Viseme::I => "visemei|visemeih|vih|fclmthi|ih|mouthi|i|い",
        Viseme::O => "visemeo|visemeoh|voh|fclmtho|oh|moutho|o|お",
        Viseme::U => "visemeu|visemeou|vou|fclmthu|ou|mouthu|u|wq|う",
    }
}

/// Avatars' own visemes hardly part the teeth, and at full weight roll the lips in.
pub(super) fn of_own(viseme: Viseme) -> [(&'static str, f32); 2] {
    let own = if viseme == Viseme::Pp { 0.8 } else { 1.0 };
    [(own_names(viseme), own), ("jawopen", 0.2 * (viseme.opening() - 0.25).max(0.0))]
}

pub(super) const VOWELS: [Viseme; 5] = [Viseme::Aa, Viseme::E, Viseme::I, Viseme::O, Viseme::U];

/// What stands in for `viseme`, on a face that lacks it and has vowels.
pub(super) fn of_vowels(viseme: Viseme) -> &'static [(Viseme, f32)] {
    use Viseme::*;
    match viseme {
        Pp => &[],
        Ff => &[(I, 0.2)],
        Th | Dd | Nn => &[(I, 0.3), (Aa, 0.1)],
        Kk => &[(E, 0.35), (Aa, 0.1)],
        Ch => &[(U, 0.4), (I, 0.3)],
        Ss => &[(I, 0.5)],
        Rr => &[(U, 0.5)],
        Aa => &[(E, 1.0)],
        E | I => &[(Aa, 0.5)],
        O => &[(U, 0.7), (Aa, 0.3)],
        U => &[(O, 0.6)],
    }
}

/// The letters by which a chart of Rhubarb Lip Sync's is told from one of vowels.
pub(super) const RHUBARB: [&str; 4] = ["b", "c", "d", "f"];

pub(super) fn of_rhubarb(viseme: Viseme) -> Recipe {
    use Viseme::*;
    match viseme {
        Pp => &[("a", 1.0)],
        Ff => &[("g|b", 1.0)],
        Th | Dd | Kk | Ch | Ss | Nn | I => &[("b", 1.0)],
        E => &[("c", 1.0)],
        Aa => &[("d", 1.0)],
        O | Rr => &[("e", 1.0)],
        U => &[("f", 1.0)],
    }
}

/// A face with these speaks by ARKit's shapes.
pub(super) const ARKIT: [&str; 2] = ["jawopen", "mouthfunnel|mouthpucker"];

#[rustfmt::skip]
pub(super) fn of_arkit(viseme: Viseme) -> Recipe {
    match viseme {
        Viseme::Pp => &[("mouthpress", 0.35), ("mouthrolllower", 0.3), ("mouthrollupper", 0.25)],
        Viseme::Ff => &[("jawopen", 0.05), ("mouthrolllower", 0.6), ("mouthupperup", 0.25)],
        Viseme::Th => &[("jawopen", 0.14), ("tongueout", 0.2), ("mouthupperup", 0.15)],
        Viseme::Dd | Viseme::Nn => &[("jawopen", 0.1), ("mouthlowerdown", 0.25), ("mouthupperup", 0.15)],
        Viseme::Kk => &[("jawopen", 0.15), ("mouthlowerdown", 0.25), ("mouthupperup", 0.1)],
        Viseme::Ch => &[("jawopen", 0.05), ("mouthfunnel", 0.55), ("mouthupperup", 0.2)],
        Viseme::Ss => &[("jawopen", 0.02), ("mouthlowerdown", 0.4), ("mouthupperup", 0.2), ("mouthstretch", 0.15)],
        Viseme::Rr => &[("jawopen", 0.08), ("mouthfunnel", 0.35), ("mouthpucker", 0.25)],
        Viseme::Aa => &[("jawopen", 0.42), ("mouthlowerdown", 0.2), ("mouthupperup", 0.15)],
        Viseme::E => &[("jawopen", 0.24), ("mouthlowerdown", 0.3), ("mouthupperup", 0.2), ("mouthstretch", 0.2)],
        Viseme::I => &[("jawopen", 0.13), ("mouthlowerdown", 0.35), ("mouthupperup", 0.2), ("mouthsmile", 0.15)],
        Viseme::O => &[("jawopen", 0.3), ("mouthfunnel", 0.5), ("mouthpucker", 0.45)],
        Viseme::U => &[("jawopen", 0.1), ("mouthfunnel", 0.35), ("mouthpucker", 0.85)],
    }
}

pub(super) const OPEN: &[Recipe] =
    &[&[("mouthopen|openmouth|mouth|talk|talking|speak", 1.0)], &[("jawopen", 0.5)]];

/// A sprite's mouth between words.
pub(super) const REST: &str = "rest|x|sil|visemesil|closed";

pub(super) const BLINK: &[Recipe] =
    &[&[("eyeblink|eyesblink|blink|fcleyeclose|eyesclosed|eyeclosed|eyeclose|まばたき", 1.0)]];

pub(super) const BROWS: &[Recipe] = &[
    &[("browouterup", 0.7), ("browinnerup", 0.5)],
    &[("fclbrwsurprised|browsup|browup|browraise|browsraise|browinnerup", 1.0)],
];

/// To its left, its right, up and down.
pub(super) const LOOKS: [&[Recipe]; 4] = [
    &[&[("eyelookoutleft", 1.0), ("eyelookinright", 1.0)], &[("lookleft|eyeslookleft", 1.0)]],
    &[&[("eyelookinleft", 1.0), ("eyelookoutright", 1.0)], &[("lookright|eyeslookright", 1.0)]],
    &[&[("eyelookup|eyeslookup|lookup", 1.0)]],
    &[&[("eyelookdown|eyeslookdown|lookdown", 1.0)]],
];

/// VRoid's come first, part by part, since its whole faces shut the eyes or hold the mouth open.
#[rustfmt::skip]
pub(super) fn of_mood(mood: Mood) -> &'static [Recipe] {
    match mood {
        Mood::Happy => &[
            &[("fclmthfun", 0.9), ("fclbrwfun", 0.7), ("fcleyefun", 0.5)],
            &[("happy|joy|fclallfun|fun|smile|fclalljoy", 0.9)],
            &[("mouthsmile", 0.6), ("cheeksquint", 0.45), ("eyesquint", 0.4), ("browouterup", 0.15)],
        ],
        Mood::Sad => &[
            &[("fclbrwsorrow", 1.0), ("fcleyesorrow", 0.7), ("fclmthsorrow", 0.5)],
            &[("sad|sorrow|fclallsorrow", 0.9)],
            &[("browinnerup", 0.7), ("browdown", 0.3), ("mouthfrown", 0.7), ("mouthshruglower", 0.4), ("eyeblink", 0.2)],
        ],
        Mood::Angry => &[
            &[("fclbrwangry", 1.0), ("fcleyeangry", 0.8), ("fclmthangry", 0.7)],
            &[("angry|anger|fclallangry", 0.9)],
            &[("browdown", 0.9), ("eyesquint", 0.5), ("nosesneer", 0.35), ("mouthfrown", 0.45), ("mouthpress", 0.2)],
        ],
        Mood::Afraid => &[
            &[("afraid|fear|scared", 0.9)],
            &[("fclbrwsorrow", 0.9), ("fcleyesurprised", 0.7), ("fclmthsorrow", 0.5)],
            &[("browinnerup", 0.85), ("eyewide", 0.8), ("mouthstretch", 0.45), ("mouthfrown", 0.3), ("jawopen", 0.08)],
            &[("sad|sorrow|fclallsorrow", 0.5), ("surprised|surprise|fclallsurprised", 0.5)],
        ],
        Mood::Surprised => &[
            &[("fclbrwsurprised", 1.0), ("fcleyesurprised", 0.8), ("fclmthsurprised", 0.5)],
            &[("surprised|surprise|fclallsurprised", 0.9)],
            &[("browouterup", 0.8), ("browinnerup", 0.6), ("eyewide", 0.8), ("jawopen", 0.22)],
        ],
        Mood::Disgusted => &[
            &[("disgusted|disgust", 0.9)],
            &[("nosesneer", 0.9), ("mouthupperup", 0.5), ("browdown", 0.5), ("eyesquint", 0.6), ("mouthfrown", 0.5)],
            &[("fclbrwangry", 0.6), ("fcleyesorrow", 0.6), ("fclmthangry", 0.9)],
            &[("angry|anger|fclallangry", 0.5), ("sad|sorrow|fclallsorrow", 0.3)],
        ],
    }
}
