//! A puzzle with its goal, and the abilities that concern its positions.
// A reader of the reference needs each function's whole signature, and not an alias.
#![allow(clippy::type_complexity)]

use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use antipode_report::Picture;
use antipode_search::{Budget, Puzzle};
use num_bigint::BigUint;
use serde_json::Value;

use super::contest::Contest;
use super::domain::{Domain, Packed};
use super::greedy::{GoalTest, Greedy};
use super::problem::{Abilities, Form, GroupFacts, OwnSolver, Problem, Setting};
use super::rules::{RulesOf, Simulator, read_moves};
use super::searches::{GraphAbilities, Packing, Searches};
use super::solution::Answer;
use super::solver::{Lengths, Solver, Stage};
use super::state::{Moves, Position};
use crate::error::Error;

/// A puzzle, its goal, and whatever else it offers.
///
/// The moves, the notation and the goal are enough for `bfs`, `diameter`, `solve`, `verify`,
/// `compare`, `graph`, `position`, experiments and reports. Each `with_` method adds one optional
/// thing. Those that take a function give it the puzzle first, so a closure need capture nothing.
#[must_use]
pub struct Definition<D: Domain> {
    pub(super) domain: Arc<D>,
    pub(super) offers: Abilities,
    pub(super) graph: GraphAbilities<D::Graph>,
    solved: D::Position,
    goal_test: Option<GoalTest<D>>,
    simulator: Option<Simulator<D>>,
}

impl<D: Domain> Definition<D> {
    /// A puzzle that begins at `start`, and is solved in any state that passes `is_goal`.
    pub fn new(puzzle: D, start: D::Position, is_goal: fn(&D, &D::Position) -> bool) -> Self {
        Definition::solved_at(puzzle, start.clone()).with_start(start).with_goal_test(is_goal)
    }

    fn with_goal_test(mut self, is_goal: fn(&D, &D::Position) -> bool) -> Self {
        self.goal_test = Some(is_goal);
        let [own, packed] = [self.domain.clone(), self.domain.clone()];
        self.offers.goal_test = Some(Box::new(move |position| is_goal(&own, position.get())));
        self.graph.goal_test =
            Some(Box::new(move |graph, state| is_goal(&packed, &packed.unpack(graph, state))));
        self
    }

    /// A puzzle with one solved state, from which `bfs` and scrambles start.
    pub fn solved_at(puzzle: D, solved: D::Position) -> Self {
        let graph = GraphAbilities {
            backward: None,
            is_explored_first: false,
            engines: None,
            goal_test: None,
            heuristics: Vec::new(),
            estimate: None,
            tables: None,
            symmetry: None,
            representatives: None,
        };
        let (domain, offers) = (Arc::new(puzzle), Abilities::default());
        Definition { domain, offers, graph, solved, goal_test: None, simulator: None }
    }

    /// Changes the abilities, given a handle on the puzzle for a closure to keep.
    fn offering(mut self, change: impl FnOnce(&mut Abilities, Arc<D>)) -> Self {
        change(&mut self.offers, self.domain.clone());
        self
    }

    /// Where `solve` starts unless told otherwise. So do `bfs` and scrambles.
    pub fn with_start(self, start: D::Position) -> Self {
        self.offering(|offers, _| offers.start = Some(Position::new(start)))
    }

    /// Puts many goals in the place of the solved state: those that pass `is_goal`. `list` goes
    /// through them, and says how many it gives.
    ///
    /// The puzzle's states are then those that can reach a goal. `bfs` counts the moves that they
    /// need, by searching from the goals in the puzzle that `reverse` gives.
    pub fn with_goals(
        self,
        is_goal: fn(&D, &D::Position) -> bool,
        list: fn(&D) -> (Box<dyn Iterator<Item = D::Position>>, u64),
        reverse: fn(&D) -> Result<Problem, Error>,
    ) -> Self {
        self.with_goal_test(is_goal).offering(|offers, own| {
            let listed = own.clone();
            offers.reversed = Some(Box::new(move || reverse(&own)));
            offers.goal_list = Some(Box::new(move || {
                let (goals, count) = list(&listed);
                (Box::new(goals.map(Position::new)), count)
            }));
        })
    }

    /// Some states that are as good as the solved one. `bfs` and scrambles still start from that.
    pub fn with_other_goals(self, goals: Vec<D::Position>) -> Self {
        self.offering(|offers, _| {
            offers.other_goals = goals.into_iter().map(Position::new).collect()
        })
    }

    /// A greedy rule, as a solver of this name. It picks the next move, given the state and the goal
    /// state if there is one, and must depend on nothing else. Picking none, an illegal move or a
    /// circle of moves is a failure, which `compare` counts as invalid.
    pub fn with_greedy_rule(
        mut self,
        name: &'static str,
        pick: impl Fn(&D, &D::Position, Option<&D::Position>) -> Option<D::Move> + Send + Sync + 'static,
    ) -> Self {
        let (domain, goal_test, pick) = (self.domain.clone(), self.goal_test, Arc::new(pick));
        let (own, same) = (domain.clone(), pick.clone());
        let step = move |from: &Position, to: Option<&Position>| {
            let mut position: D::Position = from.get::<D::Position>().clone();
            let step = same(&own, &position, to.map(Position::get))?;
            let cost = own.play(&mut position, step).ok()?;
            Some((Position::new(position), cost))
        };
        self.offers.steps.push((name, Box::new(step)));
        self.with_solver(name, Greedy { domain, pick, goal_test })
    }

    /// A heuristic that may overestimate, as a learned one does, for some states at once. `beam`
    /// hands it whole layers. A solution is optimal only if a short search without it agrees.
    pub fn with_unproved_heuristic(
        self,
        name: &'static str,
        estimate: impl Fn(&D, &mut dyn ExactSizeIterator<Item = &D::Position>) -> Vec<u64>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        self.offering(|offers, own| {
            let erased =
                move |states: &[Position]| estimate(&own, &mut states.iter().map(Position::get));
            offers.unproved.push((name, Arc::new(erased)));
            offers.has_heuristic = true;
        })
    }

    /// The starts on which `compare` judges a solver, of which there must be one. The puzzle's states
    /// are then all that they reach.
    pub fn with_instances(self, list: fn(&D) -> Vec<D::Position>) -> Self {
        self.offering(|offers, own| {
            offers.instances =
                Some(Box::new(move || list(&own).into_iter().map(Position::new).collect()))
        })
    }

    /// A solver of its own, for `--solver NAME`.
    pub fn with_solver(
        self,
        name: &'static str,
        solver: impl Solver<D::Position, D::Move>,
    ) -> Self {
        let erased = Arc::new(SolverOf::<D, _>(solver, PhantomData));
        self.offering(|offers, _| offers.solvers.push((name, erased)))
    }

    /// For `solve --count`: the number of cheapest solutions from one position to another, wherever its
    /// own `solver` of this name applies. That solver's answers must be optimal.
    pub fn with_counter(
        self,
        solver: &'static str,
        count: fn(&D, &D::Position, &D::Position, &Budget) -> Result<BigUint, Error>,
    ) -> Self {
        self.offering(|offers, own| {
            offers.counters.push((
                solver,
                Box::new(move |from, to, budget| count(&own, from.get(), to.get(), budget)),
            ))
        })
    }

    /// Names the fastest solver whose every answer is optimal. It is the default of `solve`, and if
    /// it is the puzzle's own, `compare --sample` takes large optima from it. Without this, that is
    /// `astar` if there is a heuristic, and otherwise a search that needs none.
    pub fn with_best_solver(self, choose: fn(&D) -> &'static str) -> Self {
        self.offering(|offers, own| offers.best_solver = Some(Box::new(move || choose(&own))))
    }

    /// The solvers that `solve` tries in turn for a start and a goal, where the best one would take
    /// too long. With none, it takes the best one.
    pub fn with_stages(self, choose: fn(&D, &D::Position, &D::Position) -> Vec<Stage>) -> Self {
        self.offering(|offers, own| {
            offers.stages = Some(Box::new(move |from, to| choose(&own, from.get(), to.get())))
        })
    }

    /// Draws a uniformly random position from a seed. Without this, `--random` and `--sample` first
    /// list every state that the start reaches.
    pub fn with_random(
        self,
        draw: impl Fn(&D, u64, &Budget) -> Result<D::Position, Error> + Send + Sync + 'static,
    ) -> Self {
        self.offering(|offers, own| {
            offers.random =
                Some(Box::new(move |seed, budget| draw(&own, seed, budget).map(Position::new)))
        })
    }

    /// Draws a position by a random walk, for a puzzle with too many states to list and no
    /// [uniform way](Definition::with_random). The user is told of it.
    pub fn with_walk(self, walk: fn(&D, u64) -> D::Position) -> Self {
        self.offering(|offers, own| {
            offers.walk = Some(Box::new(move |seed| Position::new(walk(&own, seed))))
        })
    }

    /// Says why no moves lead from one position to another, where that is known without a search.
    pub fn with_invariant(
        self,
        test: fn(&D, &D::Position, &D::Position, &Budget) -> Result<Option<String>, Error>,
    ) -> Self {
        self.offering(|offers, own| {
            offers.invariant =
                Some(Box::new(move |from, to, budget| test(&own, from.get(), to.get(), budget)))
        })
    }

    /// For `--any-rotation`: a position, and the others that turning the whole puzzle makes of it.
    pub fn with_rotations(
        self,
        rotate: fn(&D, &D::Position) -> Result<Vec<D::Position>, Error>,
    ) -> Self {
        self.offering(|offers, own| {
            offers.rotations = Some(Box::new(move |position| {
                Ok(rotate(&own, position.get())?.into_iter().map(Position::new).collect())
            }))
        })
    }

    /// For `group`: what the group of the moves tells, also of a start and some goals.
    pub fn with_group(
        self,
        tell: fn(&D, Option<&D::Position>, &[&D::Position], &Budget) -> Result<GroupFacts, Error>,
    ) -> Self {
        self.offering(|offers, own| {
            offers.group = Some(Box::new(move |from, goals, budget| {
                let goals: Vec<_> = goals.iter().map(Position::get).collect();
                tell(&own, from.map(Position::get), &goals, budget)
            }))
        })
    }

    /// For `group`: how often a position's moves must be repeated for the solved state to come back.
    /// It is given the moves too if they are known.
    pub fn with_order(
        self,
        order: fn(&D, &D::Position, Option<&[D::Move]>) -> Result<Option<BigUint>, Error>,
    ) -> Self {
        self.offering(|offers, own| {
            offers.order = Some(Box::new(move |position, words| {
                let moves = words.map(|words| read_moves(&*own, words)).transpose()?;
                order(&own, position.get(), moves.as_deref())
            }))
        })
    }

    /// Gives moves of the metric that undo those of a scramble, where their inverses may be none.
    pub fn with_undoing(self, undo: fn(&D, &[D::Move]) -> Option<Vec<D::Move>>) -> Self {
        self.offering(|offers, own| {
            offers.undoing = Some(Box::new(move |words| {
                undo(&own, &read_moves(&*own, words).ok()?).map(Moves::listed)
            }))
        })
    }

    /// Makes `compare` take every ordered pair of states, and not only every state to the goal.
    /// Every state must reach every other, and every move must cost one.
    pub fn with_all_pairs(self) -> Self {
        self.offering(|offers, own| offers.compares_all_pairs = !own.has_costs())
    }

    /// The format in which `compare --command` talks to a program.
    pub fn with_contest(self, contest: impl Contest) -> Self {
        self.offering(|offers, _| offers.contest = Some(Box::new(contest)))
    }

    /// The most that a solution may cost, if there is a limit. `solve` and `verify` tell of it.
    pub fn with_cost_limit(self, limit: Option<u64>) -> Self {
        self.offering(|offers, _| offers.cost_limit = limit)
    }

    /// JSON fields that put a solution's cost in proportion. See [`Family::with_figures`](crate::Family::with_figures).
    pub fn with_figures(self, measure: fn(&D, f64) -> Vec<(&'static str, Value)>) -> Self {
        self.offering(|offers, own| {
            offers.figures = Some(Box::new(move |cost| measure(&own, cost)))
        })
    }

    /// Makes many moves at once and returns their cost, for large positions in which no move is
    /// ever illegal.
    pub fn with_simulator(
        mut self,
        play: fn(&D, &mut D::Position, &[D::Move], &Budget) -> Result<u64, Error>,
    ) -> Self {
        self.simulator = Some(play);
        self
    }

    /// Turns a line of moves in some other wording, such as `move 1 from A to B`, into plain words.
    pub fn with_wording(self, reword: fn(&D, &str) -> Option<String>) -> Self {
        self.offering(|offers, own| offers.wording = Some(Box::new(move |line| reword(&own, line))))
    }

    /// A line that `solve` and `verify` print, where people may have another goal in mind.
    pub fn with_goal_note(self, note: String) -> Self {
        self.offering(|offers, _| offers.goal_note = Some(note))
    }

    /// Makes a move of a scramble, which may be one that no solution can use. It returns whether a
    /// solver is sure to be able to undo it.
    pub fn with_scrambles(
        self,
        play: fn(&D, &mut D::Position, D::Move) -> Result<bool, Error>,
    ) -> Self {
        self.offering(|offers, own| {
            offers.scramble = Some(Box::new(move |position, word| {
                play(&own, position.get_mut(), own.read_move(word)?)
            }))
        })
    }

    /// Tells from its first line that a whole file is one state.
    pub fn with_documents(self, opens: fn(&str) -> bool) -> Self {
        self.offering(|offers, _| offers.opens_document = Some(opens))
    }

    /// Lets a list hold states as twsearch's blocks, from `Scramble NAME` to `End`. Before `solve` or
    /// `verify` takes up any position, `pose` may put a problem with its own start in this one's place.
    pub fn with_blocks(
        self,
        pose: fn(&D, &Setting<D::Position>) -> Result<Option<Problem>, Error>,
    ) -> Self {
        self.offering(|offers, own| {
            offers.blocks =
                Some(Box::new(move |&Setting { start, ref goals, metric, move_limits }| {
                    let (start, goals) =
                        (start.map(Position::get), goals.iter().map(|goal| goal.get()).collect());
                    pose(&own, &Setting { start, goals, metric, move_limits })
                }))
        })
    }

    /// Reads a [document](Definition::with_documents) that sets a problem of its own, with its own
    /// start and goal. That one then takes this one's place in `solve`, `verify` and `position`.
    pub fn with_posed_problems(self, read: fn(&D, &str) -> Result<Option<Problem>, Error>) -> Self {
        self.offering(|offers, own| offers.posed = Some(Box::new(move |text| read(&own, text))))
    }

    /// Says whether positions are too long to print beside an answer.
    pub fn with_bulky_states(self, is_bulky: bool) -> Self {
        self.offering(|offers, _| offers.is_bulky = is_bulky)
    }

    /// For `position --format`: writes a position in a longer form.
    pub fn with_forms(self, write: fn(&D, &D::Position, Form) -> Result<String, Error>) -> Self {
        self.offering(|offers, own| {
            offers.forms = Some(Box::new(move |position, form| write(&own, position.get(), form)))
        })
    }

    /// Draws a position, unless it is too large, for reports and for `position --format svg`.
    pub fn with_picture(
        self,
        draw: impl Fn(&D, &D::Position) -> Option<Picture> + Send + Sync + 'static,
    ) -> Self {
        self.offering(|offers, own| {
            offers.picture = Some(Box::new(move |position| draw(&own, position.get())))
        })
    }

    /// Places a position in the drawing of the graph, about one unit from its neighbours.
    pub fn with_layout(self, place: fn(&D, &D::Position) -> (f64, f64)) -> Self {
        self.offering(|offers, own| {
            offers.layout = Some(Box::new(move |position| place(&own, position.get())))
        })
    }
}

impl<D: Domain> From<Definition<D>> for Problem {
    fn from(Definition { domain, offers, graph, solved, simulator, .. }: Definition<D>) -> Self {
        let (rules, graph_offers) = (Arc::new(RulesOf(domain.clone(), simulator)), Arc::new(graph));
        Problem {
            rules,
            offers,
            has_costs: domain.has_costs(),
            position_bytes: domain.position_bytes(),
            solved: Position::new(solved),
            reachable: OnceLock::new(),
            own_goals: OnceLock::new(),
            space: Box::new(move |unproved, budget| {
                let ((graph, bytes), offers) = (domain.graph(budget)?, graph_offers.clone());
                let packing = Arc::new(RulesOf(domain.clone(), None));
                Ok(Arc::new(Searches {
                    graph,
                    bytes,
                    packing,
                    offers,
                    unproved: unproved.to_vec(),
                    guide: None.into(),
                }))
            }),
        }
    }
}

impl<D: Domain> Packing<D::Graph> for RulesOf<D> {
    fn pack(&self, graph: &D::Graph, position: &Position) -> Packed<D> {
        self.0.pack(graph, position.get())
    }

    fn unpack(&self, graph: &D::Graph, state: &Packed<D>) -> Position {
        Position::new(self.0.unpack(graph, state))
    }

    fn play(&self, graph: &D::Graph, state: &Packed<D>, step: D::Move) -> Result<Packed<D>, Error> {
        let mut position = self.0.unpack(graph, state);
        self.0.play(&mut position, step).map(|_| self.0.pack(graph, &position))
    }

    fn moves_along(&self, start: &Position, path: Vec<<D::Graph as Puzzle>::Move>) -> Moves {
        Moves::listed(self.0.moves_along(start.get(), path))
    }
}

struct SolverOf<D, S>(S, PhantomData<D>);

impl<D: Domain, S: Solver<D::Position, D::Move>> OwnSolver for SolverOf<D, S> {
    fn solve(
        &self,
        from: &Position,
        to: Option<&Position>,
        budget: &Budget,
    ) -> Result<Answer, Error> {
        Ok(self.0.solve(from.get(), to.map(Position::get), budget)?.0)
    }

    fn check(&self, from: Option<&Position>, to: Option<&Position>) -> Result<(), Error> {
        self.0.check(from.map(Position::get), to.map(Position::get))
    }

    fn prepare(&self, budget: &Budget) -> Result<(), Error> {
        self.0.prepare(budget)
    }

    fn is_parallel(&self) -> bool {
        self.0.is_parallel()
    }

    fn is_anytime(&self) -> bool {
        self.0.is_anytime()
    }

    fn yields_to_scramble(&self) -> bool {
        self.0.yields_to_scramble()
    }

    fn only_pairs(&self) -> Option<(Vec<[Position; 2]>, &'static str)> {
        let (pairs, name) = self.0.only_pairs()?;
        Some((pairs.into_iter().map(|pair| pair.map(Position::new)).collect(), name))
    }

    fn lengths(&self) -> Option<Lengths> {
        self.0.lengths()
    }
}
