//! Which rules a text is read by, and plain ones for the languages other than English.

use std::sync::LazyLock;

use super::{
    Word, english, numbers,
    rules::{Accent, Rules},
    scripts,
    tokens::Token,
};

/// What the letters stand for in most languages that use them.
pub(super) const LATIN: &str = "
    a=a á='a à=a â=a ã=a ä=e å=o ā=a ă=@ ą=on æ=e b=b ch=tS [c]E=s c=k ç=s č=tS ć=tS d=d ď=d đ=d ð=D e=e é='e è=e ê=e
    ë=e ē=e ě=ye ę=en ė=e f=f g=g ğ= h=h V[i]=Y [i]V=y i=I í='I ì=I î=I ï=I ī=I ı=i j=y k=k l=l ľ=l ł=w m=m n=n ñ=ny ń=n
    ň=n o=o ó='o ò=o ô=o õ=o ö=o ø=o ō=o ő=o ơ=@ œ=o ph=f p=p qu=kw q=k r=r ř=rS sh=S s=s ß=s š=S ś=S ş=S ș=S t=t ť=t
    ț=ts ţ=ts þ=T a[u]=W u=u ú='u ù=u û=u ü=u ū=u ů=u ű=u ư=u v=v w=w x=ks [y]V=y y=I ý=I ÿ=I z=s ž=S ż=S ź=S";

const FRENCH: &str = "
    #[est]#=e #[et]#=e #C[es]#=e #C[e]#=@ #[que]#=k@ *[es]#= *[e]#= *[er]#=e [ez]#=e [et]#=e eau=o au=o [ain]C=e
    [ain]#=e [ein]=e ai=e ei=e [oin]=we oi=wa oy=way où=u ou=u œu=o eu=o [an]V=an ann=an an=A [am]p=A [am]b=A [en]V=@n
    enn=en i[en]#=e en=A [em]p=A [em]b=A [on]V=on onn=on on=o [om]p=o [om]b=o [om]#=o [in]V=In in=e [im]p=e [un]#=e é=e
    [e]CV=@ ill=Iy [u]i=w ch=S gn=ny [gu]E=g [g]E=S j=S qu=k h= th=t [ti]on=sy *[s]#= *[t]#= *[ts]#= *[d]#= *[ds]#=
    *[x]#= *[p]#= *[ps]#= *[z]#=";
const GERMAN: &str = "
    #[be]C*=b@ #[ge]C*=g@ #[ver]*=f@ tsch=tS sch=S #[s]p=S #[s]t=S chs=ks ch=h ck=k ei=aY ai=aY ie=I eu=oY äu=oY aa=a
    ee=e oo=o *[er]#=@ *[e]#=@ *[e]C#=@ V[h]= [i]CC=i ng=n qu=kv th=t v=f w=v z=ts y=u";
const DUTCH: &str = "
    #[ge]C*=h@ #[be]C*=b@ sch=sh ch=h ng=n g=h ij=eY ie=I oe=u ou=aW ui=aW eu=o aa=a ee=e oo=o uu=u *[en]#=@ *[e]#=@
    *[e]C#=@ w=v";
const SPANISH: &str = "
    ll=y qu=k [gu]E=g [g]E=h j=h h= v=b [u]V=w *[ar]#='ar *[er]#='er *[ir]#='Ir *[or]#='or *[al]#='al *[ad]#='ad";
const ITALIAN: &str = "
    [sci]V=S [sc]E=S ch=k gh=g [ci]V=tS [cc]E=tS [c]E=tS [gli]V=ly gn=ny [gi]V=dS [gg]E=dS [g]E=dS h= zz=ts z=ts [u]V=w
    à='a ò='o ù='u ì='I è='e";
const PORTUGUESE: &str = "
    ão='aW õe='oY ch=S lh=ly nh=ny [qu]E=k [gu]E=g [g]E=S j=S x=S h= ou=o V[m]#=n *[o]#=u *[os]#=us *[e]#=i ê='e ô='o
    â='a *[ar]#='ar *[er]#='er *[ir]#='Ir";
const POLISH: &str = "sz=S cz=tS rz=S ch=h [ci]V=tS [si]V=S [zi]V=S c=ts w=v ó=u y=i";
const CZECH: &str = "ch=h c=ts á=a é=e í=I ó=o ú=u w=v";
const HUNGARIAN: &str = "sz=s cs=tS zs=S gy=dy ly=y ny=ny ty=ty s=S c=ts á=a é=e í=I ó=o ú=u";
const TURKISH: &str = "c=dS ç=tS j=S";
const NORDIC: &str = "aa=a ee=e ii=I oo=o uu=u ää=e yy=u y=u w=v";

pub(super) struct Language {
    /// Its primary tags.
    tags: &'static [&'static str],
    rules: &'static str,
    accent: Accent,
    /// Common words and letters that give it away, for a text whose language is not stated.
    words: &'static str,
    letters: &'static str,
}

/// The last is for any other language.
#[rustfmt::skip]
const LANGUAGES: [Language; 12] = [
    Language { tags: &["fr"], rules: FRENCH, accent: Accent::Last, letters: "èêçœùîû", words: "le la les un une des du de et est je tu il elle nous vous ne pas que qui là ce cette c'est oui non pour dans avec mon votre va" },
    Language { tags: &["de"], rules: GERMAN, accent: Accent::First, letters: "äöüß", words: "der die das den dem ein eine und ist ich du er sie wir nicht nein ja zu mit auf wer wie da es sind habe mein" },
    Language { tags: &["nl"], rules: DUTCH, accent: Accent::First, letters: "", words: "de het een en ik je jij niet dat van wat zijn er op voor nee naar heb" },
    Language { tags: &["es", "ca", "gl"], rules: SPANISH, accent: Accent::LastButOne, letters: "ñ", words: "el la los las un una y es yo que qué de del en por para con está sí se lo mi quién pero muy" },
    Language { tags: &["it"], rules: ITALIAN, accent: Accent::LastButOne, letters: "òì", words: "il la gli le un una e è io che chi di non per con sono sì mi ti del della questo ma" },
    Language { tags: &["pt"], rules: PORTUGUESE, accent: Accent::LastButOne, letters: "ãõ", words: "o os um uma e é eu você que de da não sim em com para está quem meu isso" },
    Language { tags: &["pl"], rules: POLISH, accent: Accent::LastButOne, letters: "ąęłńśźż", words: "nie tak jest się na że co jak kto w z" },
    Language { tags: &["cs", "sk", "sl", "hr", "bs", "sr"], rules: CZECH, accent: Accent::First, letters: "ěřůčšž", words: "" },
    Language { tags: &["hu"], rules: HUNGARIAN, accent: Accent::First, letters: "őű", words: "az és nem egy hogy" },
    Language { tags: &["tr", "az"], rules: TURKISH, accent: Accent::Last, letters: "ğış", words: "bir ve bu" },
    Language { tags: &["fi", "et", "sv", "da", "no", "nb", "nn", "is"], rules: NORDIC, accent: Accent::First, letters: "åø", words: "och og jag jeg det inte ikke är ei" },
    Language { tags: &[], rules: "", accent: Accent::LastButOne, letters: "", words: "" },
];
const OTHER: usize = LANGUAGES.len() - 1;

static RULES: LazyLock<[Rules; LANGUAGES.len()]> =
    LazyLock::new(|| LANGUAGES.map(|it| Rules::new(&[it.rules, LATIN, scripts::ALPHABETS])));

/// The rules for the Latin letters of a text. Other scripts are read the same in any language.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Spelling {
    English,
    /// By its place in the table.
    Other(usize),
}

impl Spelling {
    pub fn of(tag: &str, tokens: &[Token]) -> Self {
        let primary = tag.trim().split(['-', '_', '.', '@']).next().unwrap_or(tag).to_lowercase();
        match &*primary {
            "" => Self::guessed(&tokens[..tokens.len().min(100)]),
            "en" => Self::English,
            tag => {
                Self::Other(LANGUAGES.iter().position(|it| it.tags.contains(&tag)).unwrap_or(OTHER))
            }
        }
    }

    /// English, unless more of the words point to another language.
    fn guessed(tokens: &[Token]) -> Self {
        let count = |is_sign: &dyn Fn(&str) -> bool| {
            tokens.iter().filter(|it| is_sign(&it.letters)).count()
        };
        let mut best = (count(&english::is_listed), Self::English);
        for (nth, language) in LANGUAGES.iter().enumerate() {
            let signs = count(&|word| match nth {
                OTHER => word.chars().any(|it| it > '\u{36f}'),
                _ => {
                    language.words.split(' ').any(|it| it == word)
                        || word.chars().any(|it| language.letters.contains(it))
                }
            });
            if signs > best.0 {
                best = (signs, Self::Other(nth));
            }
        }
        best.1
    }

    /// Adds the words that a token is said as.
    pub fn read(self, token: &str, words: &mut Vec<Word>) {
        let is_number = token.starts_with(|it: char| it.is_ascii_digit());
        let is_latin = token.chars().all(|it| it <= '\u{36f}');
        let mut add = |word: Word| words.extend((!word.sounds.is_empty()).then_some(word));
        match self {
            Self::English if is_number => {
                numbers::spelled(token).split(' ').map(english::word).for_each(add)
            }
            Self::English if is_latin => add(english::word(token)),
            Self::English => add(other_word(OTHER, token)),
            Self::Other(language) => add(other_word(language, token)),
        }
    }
}

fn other_word(language: usize, token: &str) -> Word {
    let rules = &RULES[language];
    let letters = token.chars().filter(|it| it.is_alphanumeric());
    let is_known = letters.clone().all(|it| rules.knows(it));
    let (mut sounds, is_made_up) =
        if is_known { (rules.read(token), false) } else { scripts::syllables(token, rules) };
    let is_little = is_known && letters.count() <= 3;
    if !is_little {
        LANGUAGES[language].accent.place(&mut sounds);
    }
    Word { is_made_up, ..Word::new(sounds, is_little) }
}
