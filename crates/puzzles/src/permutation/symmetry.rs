//! The symmetries of a search: ways to rearrange the slots and rename the labels that fix the
//! start and turn every move into a move. They preserve the distance from the start.

use hashbrown::HashSet;

use super::{Description, Gather, gathered, identity, inverse};

/// Each symmetry is tried on every transition between blocks, so a larger group costs more to set
/// up than it saves.
const MAX_ORDER: usize = 1024;

/// Takes state `x` to the state whose slot `i` holds `labels[x[slots[i]]]`.
#[derive(Clone, Debug)]
pub(super) struct Symmetry {
    pub(super) slots: Gather,
    pub(super) labels: Vec<u8>,
}

impl Symmetry {
    /// The symmetry with these slots that fixes the start, if the labels can be renamed so.
    fn fixing_start(slots: Gather, description: &Description) -> Option<Self> {
        let moved = gathered(&description.start, &slots);
        let labels = induced_map(moved.into_iter().zip(description.start.iter().copied()))?;
        Some(Symmetry { slots, labels })
    }

    /// The rearrangement that does to the image of a state what `gather` does to the state.
    pub(super) fn conjugate(&self, gather: &[u8]) -> Gather {
        gathered(&gathered(&inverse(&self.slots), gather), &self.slots)
    }

    /// Whether it commutes with every move, and so fixes every state that they reach.
    pub(super) fn is_idle(&self, description: &Description) -> bool {
        description.generators.iter().all(|step| self.conjugate(&step.gather) == step.gather)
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

/// The group that the true symmetries among the candidates generate, with the identity first.
pub(super) fn group(description: &Description) -> Vec<Symmetry> {
    let moves: HashSet<&Gather> = description.generators.iter().map(|g| &g.gather).collect();
    let is_plain = !description.is_directed && description.deciding_labels().next().is_none();
    let is_symmetry = |candidate: &&Gather| {
        Symmetry::fixing_start(candidate.to_vec(), description).is_some_and(|symmetry| {
            is_plain && moves.iter().all(|step| moves.contains(&symmetry.conjugate(step)))
        })
    };
    let mut generators = Vec::new();
    let mut elements = vec![identity(description.start.len())];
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
fn closure(elements: &[Gather], generators: &[&Gather]) -> Option<Vec<Gather>> {
    let mut elements = elements.to_vec();
    let mut known: HashSet<Gather> = elements.iter().cloned().collect();
    let mut next = 0;
    while next < elements.len() && elements.len() <= MAX_ORDER {
        for generator in generators {
            let product = gathered(&elements[next], generator);
            if known.insert(product.clone()) {
                elements.push(product);
            }
        }
        next += 1;
    }
    (elements.len() <= MAX_ORDER).then_some(elements)
}
