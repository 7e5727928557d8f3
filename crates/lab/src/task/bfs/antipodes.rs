//! Every antipode, to a file.

use std::path::Path;

use antipode_search::Budget;
use antipode_search::bfs::Layers;

use crate::error::{At, Error};
use crate::family::{Position, Problem};
use crate::files::write_atomically;
use crate::outcome::grouped;

/// Those that the answer itself shows.
const SHOWN: usize = 4;

/// How many there is room for, in all the forms that they pass through.
pub(super) fn most(problem: &Problem, budget: &Budget) -> u64 {
    budget.memory() / (512 + 8 * problem.rules.write(problem.origin()).len() as u64)
}

/// Leaves only a few in the layers. Returns what to say, unless the search is incomplete.
pub(super) fn write(
    problem: &Problem,
    layers: &mut Layers<Position>,
    path: &Path,
    budget: &Budget,
) -> Result<Option<String>, Error> {
    let all = std::mem::take(&mut layers.antipodes);
    layers.antipodes.extend(all.iter().take(SHOWN).cloned());
    let Some(&count) = layers.eccentricity().and(layers.counts.last()) else { return Ok(None) };
    let advice = if count > most(problem, budget) { "more --memory" } else { "--no-symmetry" };
    if all.len() as u64 != count {
        let cause =
            format!("the search could not keep all {} of them; try {advice}", grouped(count));
        return Err(Error::limit(cause).at("--antipodes-file"));
    }
    let line = |state: Position| budget.check().map(|()| problem.rules.write(&state) + "\n");
    let mut lines: Vec<String> =
        all.into_iter().map(line).collect::<Result<_, _>>().at("--antipodes-file")?;
    lines.sort_unstable();
    write_atomically(path, &lines.concat())?;
    Ok(Some(format!("All of them are in {}.", path.display())))
}
