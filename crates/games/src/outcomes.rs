//! The truth against which a `--losing-if` rule is tested.

use antipode_search::Budget;
use hashbrown::DefaultHashBuilder;
use indexmap::IndexSet;

use crate::error::{Error, invalid, within};
use crate::meter::{MoveCounter, entry_bytes};
use crate::{Game, Minimax, Shown};

const MAX_POSITIONS: f64 = (1 << 27) as f64;

/// Writes the variables of the position with this number, and says whether it is lost.
type Lookup<'a> = dyn Fn(u64, &mut [u64]) -> Option<bool> + Sync + 'a;

/// Positions in the order of their variables, and whether the player to move loses each.
pub struct Outcomes<'a> {
    pub(crate) count: u64,
    pub(crate) is_lost: Box<Lookup<'a>>,
    /// How to show a position, where its variables are not enough.
    pub(crate) show: Option<Box<dyn Fn(u64) -> Shown + 'a>>,
}

impl<'a> Outcomes<'a> {
    /// Every list of variables from zeros up to `limits`, if there are at most 2^27. Only then is
    /// `solve` called, for a function that says whether a list is lost, or `None` for a list that
    /// is no position. Its answers must come from search, and from no rule.
    pub fn up_to<F: Fn(&[u64]) -> Option<bool> + Sync + 'a>(
        limits: Vec<u64>,
        solve: impl FnOnce() -> Result<F, Error>,
    ) -> Result<Self, Error> {
        let count = limits.iter().map(|&limit| limit as f64 + 1.0).product();
        within(count, MAX_POSITIONS, "positions")?;
        let is_lost = solve()?;
        let is_lost = Box::new(move |mut index, values: &mut [u64]| {
            for (value, limit) in values.iter_mut().zip(&limits).rev() {
                (index, *value) = (index / (limit + 1), index % (limit + 1));
            }
            is_lost(values)
        });
        Ok(Outcomes { count: count as u64, is_lost, show: None })
    }

    /// No symmetry is used to list the positions, since a rule need not respect any.
    pub(crate) fn reachable<G: Game>(
        game: &'a G,
        start: G::Position,
        variables: impl Fn(&G::Position) -> Option<Vec<u64>>,
        show: impl Fn(&G::Position) -> Shown + 'a,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let width = variables(&start).map_or(0, |values| values.len());
        let mut found = IndexSet::<_, DefaultHashBuilder>::from_iter([start]);
        let (mut rows, mut bytes) = (Vec::new(), 0);
        let (mut search, mut counter) = (Minimax::new(game), MoveCounter::new(u64::MAX, budget));
        while let Some(position) = found.get_index(rows.len()).cloned() {
            let Some(values) = variables(&position).filter(|values| values.len() == width) else {
                invalid!("`Playable::variables` must give {width} values at {}", show(&position));
            };
            let owned = game.heap_bytes(&position) + 8 * width + 24;
            bytes = bytes.max(found.len() * entry_bytes::<(G::Position, [usize; 4])>(owned));
            let moves = game.moves(&position);
            counter.spend(1 + moves.len() as u64, found.len(), bytes)?;
            within(found.len() as f64, MAX_POSITIONS, "positions")?;
            found.extend(moves.iter().map(|choice| game.play(&position, choice)));
            rows.push((values, rows.len(), false));
        }
        let budget = &budget.less(bytes as u64);
        for (_, index, is_lost) in &mut rows {
            budget.check()?;
            *is_lost = search.sign(&found[*index], budget)? < 0;
        }
        rows.sort_unstable();
        let order: Vec<usize> = rows.iter().map(|row| row.1).collect();
        Ok(Outcomes {
            count: rows.len() as u64,
            is_lost: Box::new(move |row, values| {
                values.copy_from_slice(&rows[row as usize].0);
                Some(rows[row as usize].2)
            }),
            show: Some(Box::new(move |row| show(&found[order[row as usize]]))),
        })
    }
}
