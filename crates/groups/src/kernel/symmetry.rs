//! The symmetries of a search: ways to rearrange the slots and rename the labels that fix the
//! start and turn every move into a move. They preserve the distance from the start.

use hashbrown::HashSet;

use super::description::Description;
use crate::permutation::Permutation;

/// Each symmetry is tried on every transition between blocks, so a larger group costs more to set
/// up than it saves.
const MAX_ORDER: usize = 1024;

/// Takes state `x` to the state whose slot `i` holds `labels[x[slots[i]]]`.
#[derive(Clone, Debug)]
pub(crate) struct Symmetry {
    pub(crate) slots: Permutation,
    pub(crate) labels: Vec<u8>,
}

impl Symmetry {
    /// The symmetry with these slots that fixes the start, if the labels can be renamed so.
    fn fixing_start(slots: Permutation, description: &Description) -> Option<Self> {
        let moved = slots.apply(&description.start);
        let labels = induced_map(moved.into_iter().zip(description.start.iter().copied()))?;
        Some(Symmetry { slots, labels })
    }

    /// Whether it commutes with every move, and so fixes every state that they reach.
    pub(super) fn is_idle(&self, description: &Description) -> bool {
        let mut moves = description.generators.iter().map(|generator| &generator.permutation);
        moves.all(|step| step.conjugate(&self.slots) == *step)
    }

    /// How the classes of `projection` are renamed, unless the symmetry tears some apart.
    pub(super) fn on_classes(&self, projection: &[u8]) -> Option<Vec<u8>> {
        let images = self.labels.iter().map(|&label| projection[usize::from(label)]);
        induced_map(projection.iter().copied().zip(images))
    }
}

/// The function that has these pairs, if no two of them disagree.
fn induced_map(pairs: impl Iterator<Item = (u8, u8)>) -> Option<Vec<u8>> {
    let mut map: Vec<Option<u8>> = Vec::new();
    for (from, to) in pairs {
        map.resize(map.len().max(usize::from(from) + 1), None);
        if *map[usize::from(from)].get_or_insert(to) != to {
            return None;
        }
    }
    map.into_iter().collect()
}

/// The symmetries that the block engine can use, with the identity first.
pub(super) fn symmetry_group(description: &Description) -> Vec<Symmetry> {
    let moves: HashSet<_> = description.generators.iter().map(|step| &step.permutation).collect();
    let is_plain = !description.is_directed && description.deciding_labels().next().is_none();
    symmetries_where(description, &|Symmetry { slots, .. }| {
        is_plain && moves.iter().all(|step| moves.contains(&step.conjugate(slots)))
    })
}

/// The group of the candidates that fix the start and keep the moves, with the identity first.
pub(crate) fn symmetries_where(
    description: &Description,
    keeps_moves: &dyn Fn(&Symmetry) -> bool,
) -> Vec<Symmetry> {
    let is_symmetry = |&candidate: &&Permutation| {
        Symmetry::fixing_start(candidate.clone(), description).is_some_and(|one| keeps_moves(&one))
    };
    let mut generators = Vec::new();
    let mut elements = vec![Permutation::identity(description.start.len())];
    for candidate in description.symmetry_candidates.iter().filter(is_symmetry) {
        if elements.contains(candidate) {
            continue;
        }
        generators.push(candidate);
        match closure(&elements, &generators) {
            Some(larger) => elements = larger,
            None => _ = generators.pop(),
        }
    }
    let with_labels = |slots| Symmetry::fixing_start(slots, description);
    elements.into_iter().map(with_labels).map(|s| s.expect("symmetries compose")).collect()
}

/// All products of `elements` with `generators`, unless there are too many.
fn closure(elements: &[Permutation], generators: &[&Permutation]) -> Option<Vec<Permutation>> {
    let mut elements = elements.to_vec();
    let mut known: HashSet<_> = elements.iter().cloned().collect();
    let mut next = 0;
    while next < elements.len() && elements.len() <= MAX_ORDER {
        let products: Vec<_> = generators.iter().map(|step| elements[next].then(step)).collect();
        elements.extend(products.into_iter().filter(|product| known.insert(product.clone())));
        next += 1;
    }
    (elements.len() <= MAX_ORDER).then_some(elements)
}
