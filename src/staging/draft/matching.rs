//! Which step or scene of a new screenplay each of an earlier draft's has become.

use std::collections::HashMap;

use similar::{Algorithm, DiffOp, capture_diff_slices};

/// The part before the colon in the key of a scene's opening.
pub(super) const OPENING: &str = "scene";

/// Steps that are compared with one whose words have changed, and scenes beyond which a shared line says nothing.
const MOST_COMPARED: usize = 50;

/// What a step is known by.
#[derive(Clone, Copy)]
pub(super) struct Sign<'a> {
    /// Its sort or its speaker, a colon, and a hash of its words.
    pub key: &'a str,
    pub text: &'a str,
}

impl Sign<'_> {
    fn sort(&self) -> Option<&str> {
        self.key.split_once(':').map(|(sort, _)| sort)
    }

    fn opens(&self) -> bool {
        self.sort() == Some(OPENING)
    }
}

fn are_alike(one: &str, other: &str) -> bool {
    strsim::sorensen_dice(&one.to_lowercase(), &other.to_lowercase()) >= 0.5
}

/// For each old place, the new one that it has been given.
struct Pairs {
    new_of: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairs {
    fn new(old: usize, new: usize) -> Self {
        Self { new_of: vec![None; old], is_taken: vec![false; new] }
    }

    fn offer(&mut self, old: usize, new: usize) {
        if self.new_of[old].is_none() && !self.is_taken[new] {
            (self.new_of[old], self.is_taken[new]) = (Some(new), true);
        }
    }

    /// Pairs what is left with the first that `fits`, of those that stand where it stood.
    fn fill_gaps(&mut self, fits: impl Fn(usize, usize) -> bool) {
        let mut next = 0;
        for old in 0..self.new_of.len() {
            let free = (next..self.is_taken.len()).take_while(|&new| !self.is_taken[new]);
            if self.new_of[old].is_none()
                && let Some(new) = free.take(MOST_COMPARED).find(|&new| fits(old, new))
            {
                self.offer(old, new);
            }
            next = self.new_of[old].map_or(next, |new| new + 1);
        }
    }

    /// Pairs what is left and has a key that no other left on either side has, wherever it has moved to.
    fn follow_moves<'a>(
        &mut self,
        old: impl Iterator<Item = &'a str>,
        new: impl Iterator<Item = &'a str>,
    ) {
        let mut left = HashMap::<_, [Vec<usize>; 2]>::new();
        for (place, key) in old.enumerate().filter(|(place, _)| self.new_of[*place].is_none()) {
            left.entry(key).or_default()[0].push(place);
        }
        for (place, key) in new.enumerate().filter(|(place, _)| !self.is_taken[*place]) {
            left.entry(key).or_default()[1].push(place);
        }
        for [old, new] in left.into_values() {
            if let ([old], [new]) = (&old[..], &new[..]) {
                self.offer(*old, *new);
            }
        }
    }
}

/// For each of `old`, its place in `new`, unless it was cut. Its words may have changed.
pub(super) fn pair_steps(old: &[Sign], new: &[Sign]) -> Vec<Option<usize>> {
    let mut pairs = Pairs::new(old.len(), new.len());
    let [(old_places, old_keys), (new_places, new_keys)] = [old, new].map(|all| {
        let within = all.iter().enumerate().filter(|(_, it)| !it.opens());
        within.map(|(place, it)| (place, it.key)).unzip::<_, _, Vec<_>, Vec<_>>()
    });
    for change in capture_diff_slices(Algorithm::Patience, &old_keys, &new_keys) {
        if let DiffOp::Equal { old_index, new_index, len } = change {
            (0..len)
                .for_each(|n| pairs.offer(old_places[old_index + n], new_places[new_index + n]));
        }
    }
    // Many scenes have one heading, so an opening goes where the rest of its scene has.
    let openings: Vec<_> = (0..new.len()).filter(|&place| new[place].opens()).collect();
    for place in (0..old.len()).filter(|&place| old[place].opens()) {
        let mut rest = (place + 1..old.len()).take_while(|&it| !old[it].opens());
        let first = rest.find_map(|it| pairs.new_of[it]);
        let before = first.map_or(0, |first| openings.partition_point(|&it| it < first));
        openings[..before].last().into_iter().for_each(|&opening| pairs.offer(place, opening));
    }
    let is_same_sort =
        |a: usize, b: usize| old[a].sort().is_none_or(|it| new[b].sort() == Some(it));
    pairs.fill_gaps(|a, b| old[a].key == new[b].key);
    pairs.follow_moves(old.iter().map(|it| it.key), new.iter().map(|it| it.key));
    pairs.fill_gaps(|a, b| is_same_sort(a, b) && are_alike(old[a].text, new[b].text));
    pairs.fill_gaps(|a, b| is_same_sort(a, b) && !old[a].opens());
    pairs.new_of
}

/// A scene of a film.
pub(super) struct SceneSign<'a> {
    pub heading: &'a str,
    pub steps: Vec<Sign<'a>>,
}

impl SceneSign<'_> {
    fn keys(&self) -> Vec<&str> {
        let mut keys: Vec<_> =
            self.steps.iter().filter(|it| !it.opens()).map(|it| it.key).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }
}

/// As [`pair_steps`]. What happens in a scene counts for more than its heading.
pub(super) fn pair_scenes(old: &[SceneSign], new: &[SceneSign]) -> Vec<Option<usize>> {
    let new_keys: Vec<_> = new.iter().map(SceneSign::keys).collect();
    let mut holders = HashMap::<_, Vec<_>>::new();
    for (place, keys) in new_keys.iter().enumerate() {
        keys.iter().for_each(|key| holders.entry(*key).or_default().push(place));
    }
    let mut offers = Vec::new();
    for (a, scene) in old.iter().enumerate() {
        let (keys, mut shared) = (scene.keys(), HashMap::<_, usize>::new());
        let telling = keys.iter().filter_map(|key| holders.get(key));
        for &b in telling.filter(|all| all.len() <= MOST_COMPARED).flatten() {
            *shared.entry(b).or_default() += 1;
        }
        offers.extend(shared.into_iter().filter_map(|(b, count)| {
            let percent = 200 * count / (keys.len() + new_keys[b].len());
            let is_same_place = scene.heading == new[b].heading;
            let rank = std::cmp::Reverse(percent + 25 * usize::from(is_same_place));
            (is_same_place || 2 * count > keys.len()).then_some((rank, a.abs_diff(b), a, b))
        }));
    }
    offers.sort_unstable();
    let mut pairs = Pairs::new(old.len(), new.len());
    offers.into_iter().for_each(|(.., a, b)| pairs.offer(a, b));
    pairs.fill_gaps(|a, b| old[a].heading == new[b].heading);
    pairs.fill_gaps(|a, b| are_alike(old[a].heading, new[b].heading));
    pairs.new_of
}
