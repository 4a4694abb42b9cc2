use super::{rules::sounds, *};

fn words(text: &str, language: &str) -> Vec<Word> {
    Text { text, language }.words()
}

fn all_sounds(text: &str, language: &str) -> Vec<Sound> {
    words(text, language).into_iter().flat_map(|it| it.sounds).collect()
}

#[track_caller]
fn assert_read(language: &str, pairs: &str) {
    for (text, expected) in pairs.split_whitespace().filter_map(|it| it.split_once('=')) {
        let phones = |sounds: Vec<Sound>| sounds.iter().map(|it| it.phone).collect::<Vec<_>>();
        let (read, expected) = (all_sounds(text, language), sounds(expected));
        match expected.iter().any(|it| it.is_stressed) {
            true => assert_eq!(read, expected, "{text}"),
            false => assert_eq!(phones(read), phones(expected), "{text}"),
        }
    }
}

#[test]
fn english_has_its_silent_letters_long_vowels_endings_and_stresses() {
    assert_read(
        "en",
        "phone=f'oWn lamb=l'am knight=n'aYt psalm=s'am making=m'eYkin hopped=h'Apd wanted=w'Ant@d return=r@t'Rn \
        station=st'eYS@n position=p@s'iS@n going=g'oWin although=olD'oW loved=l'^vd we’ll=wIl stone=st'oWn somebody=s'^mb@dI",
    );
}

#[test]
fn numbers_and_titles_are_said_as_words() {
    for (written, said) in [
        ("1,200", "one thousand two hundred"),
        ("3.05", "three point zero five"),
        ("in 1984", "in nineteen eighty four"),
        ("the 21st, 40th", "the twenty first, fortieth"),
        ("007", "zero zero seven"),
        ("2000000", "two million"),
        ("Mr. Fox & 5%", "mr Fox and five %"),
    ] {
        assert_eq!(words(written, "en"), words(said, "en"));
    }
}

#[test]
fn other_languages_and_scripts_have_their_own_rules() {
    assert_read("fr-CA", "beaucoup=bok'u temps=tA moi=mwa");
    assert_read("de", "Wasser=v'as@ Spiel=SpIl");
    assert_read("es", "vamos=b'amos hablar=abl'ar");
    assert_read("sw", "mambo=m'ambo");
    assert_read("", "привет=prIvet μπύρα=b'Ira きょう=kyou パン=pan 엄마=^ma");
    assert!(words("你好吗", "zh").iter().all(|it| it.is_made_up));
}

#[test]
fn a_language_that_is_not_stated_is_guessed_and_is_otherwise_english() {
    for (text, language) in [
        ("Je ne veux pas partir.", "fr"),
        ("Wer ist da?", "de"),
        ("¿Quién está en la puerta?", "es"),
        ("Die, you son of a goat!", "en"),
        ("Halt!", "en"),
    ] {
        assert_eq!(words(text, ""), words(text, language), "{text}");
    }
}

#[test]
fn directions_and_markup_are_not_said() {
    let plain = words("Come here. Now!", "en");
    assert_eq!(words("(whispering) Come <i>here</i>. [door slams] {\\an8}Now!", "en"), plain);
    assert_eq!(all_sounds("Come (and be quick) here", "en").len(), 15);
}

#[test]
fn punctuation_and_capitals_are_noted() {
    let read = words("Well - is THAT it?! Go", "en");
    let endings: Vec<_> = read.iter().map(|it| it.ending).collect();
    assert_eq!(
        endings,
        [Ending::Comma, Ending::None, Ending::None, Ending::Question, Ending::Stop]
    );
    assert!(
        read[2].importance == 1.0 && read[2].sounds[1].is_stressed && read[1].importance == 0.0
    );
}
