//! The scripts other than Latin.

use super::rules::{Rules, sounds};
use crate::speech::phone::Sound;

/// Cyrillic and Greek.
pub(super) const ALPHABETS: &str = "
    а=a б=b в=v г=g ґ=g д=d ђ=dS C[е]=e е=ye C[ё]='o ё=y'o є=ye ж=S з=s и=I і=I ї=yI й=Y ј=y к=k л=l љ=ly м=m н=n њ=ny
    о=o п=p р=r с=s т=t ћ=tS у=u ў=W ф=f х=h ц=ts ч=tS џ=dS ш=S щ=S ъ= ы=i ь= э=e C[ю]=u ю=yu C[я]=a я=ya

    αι=e αί='e αυ=av αύ='av α=a ά='a β=v γ=g δ=D ει=I εί='I ευ=ev εύ='ev ε=e έ='e ζ=s η=I ή='I θ=T ι=I ί='I ϊ=I ΐ='I κ=k
    λ=l μπ=b μ=m ντ=d ν=n ξ=ks ου=u ού='u οι=I οί='I ο=o ό='o π=p ρ=r σ=s ς=s τ=t υ=I ύ='I ϋ=I φ=f χ=h ψ=ps ω=o ώ='o";

/// In Unicode's order, from ぁ. A small kana begins with `-`, and takes the place of the vowel before it.
const KANA: &str = "-a a -I I -u u -e e -o o ka ga kI gI ku gu ke ge ko go sa sa SI dSI su su se se so so ta da tSI dSI t tsu su te de to do \
    na nI nu ne no ha ba pa hI bI pI hu bu pu he be pe ho bo po ma mI mu me mo -ya ya -yu yu -yo yo la lI lu le lo -wa wa I e o n bu ka ke";

/// The three parts of a Hangul syllable, in Unicode's order.
const ONSETS: [&str; 19] = [
    "g", "k", "n", "d", "t", "l", "m", "b", "p", "s", "s", "", "dS", "tS", "tS", "k", "t", "p", "h",
];
const VOWELS: [&str; 21] = [
    "a", "e", "ya", "ye", "^", "e", "y^", "ye", "o", "wa", "we", "we", "yo", "u", "w^", "we", "wI",
    "yu", "i", "iY", "I",
];
const CODAS: [&str; 28] = [
    "", "k", "k", "k", "n", "n", "n", "t", "l", "k", "m", "l", "l", "l", "p", "l", "m", "p", "p",
    "t", "t", "n", "t", "t", "k", "t", "p", "",
];

/// What a character with no rules is given: nothing that closes or rounds the lips, which would be seen to be wrong.
const NEUTRAL: [&str; 5] = ["d^", "ne", "gi", "la", "de"];

fn is_ideograph(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

/// Whether its script puts no spaces between words: Chinese, kana, Thai, Lao, Burmese and Khmer.
pub(super) fn is_unspaced(character: char) -> bool {
    is_ideograph(character)
        || matches!(character, 'ぁ'..='ヿ' | '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

/// The sounds of a token that `rules` cannot read whole, and whether any had to be made up.
pub(super) fn syllables(token: &str, rules: &Rules) -> (Vec<Sound>, bool) {
    let (mut symbols, mut unknown) = (String::new(), 0);
    let ends_in_vowel = |symbols: &str| symbols.ends_with(|it| "aIueo".contains(it));
    for character in token.chars().filter(|it| it.is_alphanumeric()) {
        let after = |first: char| character as usize - first as usize;
        match character {
            'ー' => {}
            'ぁ'..='ゖ' | 'ァ'..='ヶ' => {
                let kana = KANA.split(' ').nth(after('ぁ') % 0x60).unwrap_or_default();
                if kana.starts_with('-') && ends_in_vowel(&symbols) {
                    symbols.pop();
                }
                symbols += kana;
            }
            '가'..='힣' => {
                let nth = after('가');
                symbols.extend([ONSETS[nth / 588], VOWELS[nth / 28 % 21], CODAS[nth % 28]]);
            }
            // Vietnamese, whose vowels carry two marks.
            'Ạ'..='ặ' => symbols += "a",
            'Ẹ'..='ệ' => symbols += "e",
            'Ỉ'..='ị' | 'Ỳ'..='ỹ' => symbols += "I",
            'Ọ'..='ợ' => symbols += "o",
            'Ụ'..='ự' => symbols += "u",
            _ if rules.knows(character) => symbols += rules.alone(character),
            _ => {
                // An alphabet takes about two letters for a syllable.
                if is_ideograph(character) || character.is_numeric() || unknown % 2 == 0 {
                    symbols += NEUTRAL[character as usize % NEUTRAL.len()];
                }
                unknown += 1;
            }
        }
    }
    (sounds(&symbols), unknown > 0)
}
