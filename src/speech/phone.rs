//! The sounds of speech, told apart only as finely as a mouth or a recording shows.

/// A sound of speech. The spelling rules write each as one character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phone {
    P,
    B,
    M,
    F,
    V,
    /// `T`, as in "thin".
    Th,
    /// `D`, as in "this".
    Dh,
    T,
    /// `d` and `g` sound much alike, but do not look it.
    D,
    G,
    K,
    N,
    L,
    /// `s` and `z`.
    S,
    /// `S`, as in "ship" and "measure".
    Sh,
    R,
    W,
    Y,
    H,
    /// `Y`, the end of the vowel of "my".
    FrontGlide,
    /// `W`, the end of the vowel of "now".
    RoundGlide,
    /// `a`, as in "car" and "cat".
    Aa,
    /// `^`, as in "cup".
    Uh,
    /// `A`, as in "hot".
    Aw,
    /// `e`, as in "bed".
    E,
    /// `i`, as in "tip".
    I,
    /// `I`, as in "see".
    Ee,
    /// `o`, as in "more".
    O,
    /// `u`, as in "too" and "book".
    U,
    /// `R`, as in "her".
    Er,
    /// `@`, the first sound of "about".
    Schwa,
}

impl Phone {
    pub fn written(symbol: char) -> Option<Self> {
        use Phone::*;
        const SYMBOLS: &str = "pbmfvTDtdgknlsSrwyhYWa^AeiIouR@";
        const ALL: [Phone; SYMBOLS.len()] = [
            P, B, M, F, V, Th, Dh, T, D, G, K, N, L, S, Sh, R, W, Y, H, FrontGlide, RoundGlide, Aa,
            Uh, Aw, E, I, Ee, O, U, Er, Schwa,
        ];
        SYMBOLS.find(symbol).map(|place| ALL[place])
    }

    /// Whether it is the core of a syllable.
    pub fn is_vowel(self) -> bool {
        self as u8 >= Self::Aa as u8
    }
}

/// A phone of a word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sound {
    pub phone: Phone,
    pub is_stressed: bool,
}

impl Sound {
    /// How long it lasts in unhurried talk.
    pub fn usual_secs(self) -> f32 {
        use Phone::*;
        match self.phone {
            Aa | Aw | O | Er | Ee | U if self.is_stressed => 0.115,
            _ if self.is_stressed => 0.09,
            S | Sh | F | Th | P | K => 0.09,
            Aa | Aw | O | Er | Ee | U | M => 0.075,
            Dh | D | Schwa | I | FrontGlide | RoundGlide => 0.05,
            _ => 0.065,
        }
    }
}

/// A sound with its place in the line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Timed {
    pub sound: Sound,
    pub start: f32,
    pub end: f32,
    /// How much the voice makes of it, from 0 to 1. An ordinary stressed vowel has a half.
    pub effort: f32,
    /// How much its word matters, from 0 to 1.
    pub importance: f32,
    /// Whether it is in the last word of a question.
    pub asks: bool,
}
