//! Putting the flips in order, as a SAT problem.
//!
//! Each pair of lines has a chain of events, each of which flips one of its sides or is unused. The
//! events of rows are totally ordered, and each event of a column lies in a gap between them. A
//! cluster walks a grid of (column events made, row events made), and must end solved.

use std::ops::RangeInclusive;

use antipode_puzzles::groups::sort_by_key;
use antipode_search::{Budget, Stop};

use super::automata::{Automaton, MaskedProblem};
use super::sat::{Lit, Sat};
use crate::flat_shape::{COLUMN, ROW};
use crate::slices::Word;

#[derive(Clone, Copy)]
struct FlipEvent {
    pair: usize,
    is_used: Lit,
    is_mirror: Lit,
}

struct Schedule {
    sat: Sat,
    /// The events of rows come first.
    events: Vec<FlipEvent>,
    /// The first event of each pair, and then the number of events.
    starts: Vec<usize>,
    /// Whether each event of a row comes before each event.
    precedes: Vec<Vec<Lit>>,
}

/// A solution of at most `length` flips, with each pair flipped as often as its range says.
pub(super) fn find(
    problem: &MaskedProblem,
    ranges: &[RangeInclusive<usize>],
    length: u64,
    budget: &Budget,
) -> Result<Option<Word>, Stop> {
    let sat = Sat::new(budget);
    let mut schedule = Schedule { sat, events: Vec::new(), starts: vec![0], precedes: Vec::new() };
    schedule.add_events(problem, ranges, length)?;
    let row_pairs = problem.pairs.partition_point(|pair| pair.0 == ROW);
    schedule.add_order(schedule.starts[row_pairs])?;
    for (pairs, automaton) in &problem.clusters {
        schedule.add_cluster(*pairs, automaton)?;
    }
    Ok(schedule.sat.is_satisfiable(&[])?.then(|| schedule.word(problem)))
}

impl Schedule {
    fn add_events(
        &mut self,
        problem: &MaskedProblem,
        ranges: &[RangeInclusive<usize>],
        length: u64,
    ) -> Result<(), Stop> {
        let (sat, mut optional) = (&mut self.sat, Vec::new());
        for (pair, range) in ranges.iter().enumerate() {
            let further: Vec<Lit> =
                (*range.start()..*range.end()).map(|_| sat.variable()).collect();
            further.windows(2).try_for_each(|used| sat.add([used[0], !used[1]]))?;
            for is_used in std::iter::repeat_n(sat.truth, *range.start()).chain(further.clone()) {
                let is_mirror = if problem.is_middle(pair) { !sat.truth } else { sat.variable() };
                sat.add([is_used, !is_mirror])?;
                self.events.push(FlipEvent { pair, is_used, is_mirror });
            }
            self.starts.push(self.events.len());
            optional.push(further);
        }
        let spare = length as usize - ranges.iter().map(|range| range.start()).sum::<usize>();
        match sat.sum(&optional, spare + 1)?.get(spare) {
            Some(&too_many) => sat.add([!too_many]),
            None => Ok(()),
        }
    }

    fn add_order(&mut self, rows: usize) -> Result<(), Stop> {
        let (sat, events) = (&mut self.sat, &self.events);
        sat.check_room((rows as u64).pow(2) * events.len() as u64)?;
        for row in 0..rows {
            let precedes = (0..events.len()).map(|other| match other {
                _ if other < row => !self.precedes[other][row],
                _ if events[other].pair != events[row].pair => sat.variable(),
                _ if other == row => !sat.truth,
                _ => sat.truth,
            });
            let precedes: Vec<Lit> = precedes.collect();
            for next in (rows + 1..events.len()).filter(|&e| events[e - 1].pair == events[e].pair) {
                sat.add([!precedes[next - 1], precedes[next]])?;
            }
            self.precedes.push(precedes);
        }
        let precedes = &self.precedes;
        for (a, b) in (0..rows).flat_map(|a| (a + 1..rows).map(move |b| (a, b))) {
            for c in b + 1..events.len() {
                sat.add([!precedes[a][b], !precedes[b][c], precedes[a][c]])?;
                sat.add([precedes[a][b], precedes[b][c], !precedes[a][c]])?;
            }
        }
        Ok(())
    }

    fn add_cluster(&mut self, pairs: [usize; 2], automaton: &Automaton) -> Result<(), Stop> {
        let sat = &mut self.sat;
        let chains = pairs.map(|pair| self.starts[pair]..self.starts[pair + 1]);
        let [columns, rows] = [chains[COLUMN].len(), chains[ROW].len()];
        // For each point of the grid, the states in which the cluster can be there.
        let mut grid = vec![vec![None; automaton.next.len()]; (columns + 1) * (rows + 1)];
        grid[0][0] = Some(sat.truth);
        for point in 0..grid.len() {
            let made = [point / (rows + 1), point % (rows + 1)];
            let due = [COLUMN, ROW].map(|kind| chains[kind].clone().nth(made[kind]));
            for (state, is_here) in std::mem::take(&mut grid[point]).into_iter().enumerate() {
                let Some(is_here) = is_here else { continue };
                if due == [None; 2] && !automaton.is_solved[state] {
                    sat.add([!is_here])?;
                }
                for (kind, step) in [(COLUMN, rows + 1), (ROW, 1)] {
                    let Some(event) = due[kind].map(|event| self.events[event]) else { continue };
                    let is_next = match due {
                        [Some(column), Some(row)] if kind == ROW => self.precedes[row][column],
                        [Some(column), Some(row)] => !self.precedes[row][column],
                        _ => sat.truth,
                    };
                    let outcomes = [
                        ([!event.is_used, sat.truth], state),
                        ([event.is_used, !event.is_mirror], automaton.next[state][kind][0]),
                        ([event.is_mirror, sat.truth], automaton.next[state][kind][1]),
                    ];
                    for ([a, b], after) in outcomes {
                        if a != !sat.truth {
                            let there =
                                *grid[point + step][after].get_or_insert_with(|| sat.variable());
                            sat.add([!is_here, !is_next, !a, !b, there])?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn word(&self, problem: &MaskedProblem) -> Word {
        let mut used: Vec<usize> =
            (0..self.events.len()).filter(|&e| self.sat.holds(self.events[e].is_used)).collect();
        sort_by_key(&mut used, |&event| {
            let earlier_rows =
                self.precedes.iter().filter(|row| self.sat.holds(row[event])).count();
            [earlier_rows, usize::from(event < self.precedes.len())]
        });
        let flip = |event: usize| {
            let FlipEvent { pair, is_mirror, .. } = self.events[event];
            let (kind, number) = problem.pairs[pair];
            problem.flat.flip(kind, number, self.sat.holds(is_mirror).into())
        };
        used.into_iter().map(flip).collect()
    }
}
