//! The words in the name of a bone, a mesh or a clip, however its maker joins them.

/// Left or right, as the character has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Left,
    Right,
}

impl Side {
    pub fn of(word: &str) -> Option<Self> {
        match word {
            "l" | "left" => Some(Self::Left),
            "r" | "right" => Some(Self::Right),
            _ => None,
        }
    }
}

/// In lower case, without numbers. `mixamorig:LeftUpLeg`, `J_Bip_L_Hand` and `DEF-hand.L` all fall apart.
#[derive(Clone, Debug, Default)]
pub(super) struct Words(Vec<String>);

impl Words {
    pub fn of(name: &str) -> Self {
        /// Far more than any real name has.
        const LONGEST: usize = 200;
        let letters: Vec<char> = name.chars().take(LONGEST).collect();
        let mut words = Vec::<String>::new();
        for (at, letter) in letters.iter().enumerate().filter(|(_, it)| it.is_alphabetic()) {
            let before = at.checked_sub(1).map(|at| letters[at]).filter(|it| it.is_alphabetic());
            let opens_word = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
            let is_hump =
                |before: char| letter.is_uppercase() && (before.is_lowercase() || opens_word);
            match words.last_mut().filter(|_| before.is_some_and(|it| !is_hump(it))) {
                Some(word) => word.extend(letter.to_lowercase()),
                None => words.push(letter.to_lowercase().collect()),
            }
        }
        Self(words)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn has(&self, any: &[&str]) -> bool {
        self.iter().any(|word| any.contains(&word))
    }

    pub fn side(&self) -> Option<Side> {
        self.iter().find_map(Side::of)
    }
}

/// Whether a name says that its entity is a place for an actor to stand.
pub(crate) fn is_called_mark(name: &str) -> bool {
    Words::of(name).has(&["mark"])
}
