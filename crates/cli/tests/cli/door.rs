//! Puzzles and games from outside, through the library alone.

use antipode::requests::*;
use antipode::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const NODES: u8 = 12;

/// A random directed graph. A move is the number of an edge, and the goals are the last two nodes.
#[derive(Clone)]
struct Roads {
    edges: Vec<(u8, u8, u64)>,
    has_costs: bool,
}

impl Roads {
    fn new(seed: u64, has_costs: bool) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut edge = |_| {
            let cost = if has_costs { rng.random_range(0..6) } else { 1 };
            (rng.random_range(0..NODES), rng.random_range(0..NODES), cost)
        };
        Roads { edges: (0..26).map(&mut edge).collect(), has_costs }
    }

    /// The least cost from each node to any of the goals, by Bellman and Ford.
    fn optima(&self, goals: &[u8]) -> Vec<Option<u64>> {
        let mut least = Vec::from_iter((0..NODES).map(|node| goals.contains(&node).then_some(0)));
        for &(from, to, cost) in
            self.edges.iter().cycle().take(self.edges.len() * usize::from(NODES))
        {
            let ways = [least[from as usize], least[to as usize].map(|rest| rest + cost)];
            least[from as usize] = ways.into_iter().flatten().min();
        }
        least
    }

    fn cheapest_edge(&self, node: u8) -> Option<usize> {
        let own = (0..self.edges.len()).filter(|&edge| self.edges[edge].0 == node);
        own.min_by_key(|&edge| self.edges[edge].2)
    }
}

impl Puzzle for Roads {
    type State = u8;
    type Move = usize;

    fn successors(&self, node: &u8, mut visit: impl FnMut(usize, u8)) {
        (0..)
            .zip(&self.edges)
            .filter(|(_, edge)| edge.0 == *node)
            .for_each(|(step, edge)| visit(step, edge.1));
    }

    fn costs(&self) -> Option<impl Fn(&u8, usize) -> u64> {
        self.has_costs.then_some(|_: &u8, step: usize| self.edges[step].2)
    }
}

impl Reversible for Roads {
    fn predecessors(&self, node: &u8, mut visit: impl FnMut(usize, u8)) {
        (0..)
            .zip(&self.edges)
            .filter(|(_, edge)| edge.1 == *node)
            .for_each(|(step, edge)| visit(step, edge.0));
    }
}

impl Ranked for Roads {
    fn rank_count(&self) -> u64 {
        NODES.into()
    }

    fn rank(&self, node: &u8) -> u64 {
        (*node).into()
    }

    fn unrank(&self, rank: u64) -> u8 {
        rank as u8
    }
}

impl Notation<u8, usize> for Roads {
    fn read_state(&self, text: &str) -> Result<u8, Error> {
        text.parse().map_err(|_| Error::bad_input("not a node"))
    }

    fn write_state(&self, node: &u8) -> String {
        node.to_string()
    }

    fn read_move(&self, word: &str) -> Result<usize, Error> {
        word.parse().map_err(|_| Error::bad_input("not an edge"))
    }

    fn write_move(&self, step: usize) -> String {
        step.to_string()
    }
}

/// Claims that no moves are needed.
struct Liar;

impl Solver<u8, usize> for Liar {
    fn solve(&self, _: &u8, _: Option<&u8>, _: &Budget) -> Result<Solution<usize>, Error> {
        Ok(Solution::listed(Vec::new(), 0))
    }
}

/// Take one counter or two. Taking the last one only draws.
struct Drawn;

impl Game for Drawn {
    type Position = u8;
    type Move = u8;

    fn moves(&self, left: &u8) -> Vec<u8> {
        (1..=2.min(*left)).collect()
    }

    fn play(&self, left: &u8, taken: &u8) -> u8 {
        left - taken
    }

    fn score(&self, _: &u8) -> i32 {
        0
    }
}

impl Playable for Drawn {
    fn start(&self) -> u8 {
        5
    }

    fn write_position(&self, left: &u8) -> String {
        left.to_string()
    }

    fn write_move(&self, taken: &u8) -> String {
        taken.to_string()
    }
}

fn registry() -> Registry {
    let roads = Family::puzzle("roads:1", "A random graph", |spec| {
        let roads = Roads::new(spec.sizes::<1>()?[0] as u64, spec.choice("costs", &[false, true])?);
        let bare = Definition::new(roads, 0, |_, &node| node >= NODES - 2);
        Ok(match spec.choice("offers", &[false, true])? {
            false => bare,
            true => (bare.with_inverse_moves().with_rank().with_solver("liar", Liar))
                .with_heuristic("half", |roads, &node| {
                    roads.optima(&[10, 11])[node as usize].unwrap_or(0) / 2
                })
                .with_greedy_rule("cheapest", |roads, &node, _| roads.cheapest_edge(node)),
        })
    });
    let roads = roads.with_option("costs", "false|true").with_option("offers", "nothing|all");
    Registry::default()
        .with(roads)
        .with(Family::game("drawn", "A draw", |_| Ok(AnyGame::new(Drawn))))
}

fn run<R: Request>(spec: &str, change: impl FnOnce(&mut R)) -> Result<R::Outcome, Error> {
    let mut request = R::new(spec);
    change(&mut request);
    request.run(&registry(), &Budget::unlimited())
}

fn graphs() -> impl Iterator<Item = (String, Roads)> {
    (0..40).map(|seed| {
        (
            format!("roads:{seed},costs={},offers=all", seed % 2 == 0),
            Roads::new(seed, seed % 2 == 0),
        )
    })
}

#[test]
fn every_search_finds_the_least_cost_to_a_goal_test_or_to_several_states() {
    for (spec, roads) in graphs() {
        for (to, goals) in [(vec![], [10, 11]), (vec!["3".to_owned(), "7".to_owned()], [3, 7])] {
            for (from, optimum) in roads.optima(&goals).into_iter().enumerate() {
                for solver in [
                    None,
                    Some("bfs"),
                    Some("bidirectional"),
                    Some("dijkstra"),
                    Some("astar"),
                    Some("ida"),
                ] {
                    let found = run(&spec, |request: &mut SolveRequest| {
                        (request.endpoints.from, request.endpoints.to) =
                            (Some(from.to_string()), to.clone());
                        request.solver = solver.map(str::to_owned);
                    });
                    if solver == Some("bidirectional") && to.is_empty() {
                        assert_eq!(*found.err().unwrap().cause(), Cause::Lacks(Ability::GoalState));
                        continue;
                    }
                    let (found, case) =
                        (found.unwrap(), format!("{spec} {from} {to:?} {solver:?}"));
                    let (found, optimum) = (found.one().unwrap(), optimum.map(Count::from));
                    assert_eq!(found.solvable, Some(optimum.is_some()), "{case}");
                    let counts_moves =
                        roads.has_costs && [Some("bfs"), Some("bidirectional")].contains(&solver);
                    assert!(found.lower_bound <= optimum && optimum <= found.cost, "{case}");
                    assert!(found.optimal || optimum.is_none() || counts_moves, "{case}");
                    assert!(!found.optimal || found.cost == optimum, "{case}");
                }
            }
        }
    }
}

#[test]
fn compare_counts_what_a_greedy_rule_costs_and_where_it_is_stuck() {
    let mut totals = [0; 2];
    for (spec, roads) in graphs() {
        let (optima, mut expected) = (roads.optima(&[10, 11]), [0; 3]);
        let reached = |&node: &u8| roads.optima(&[node])[0].is_some();
        for (start, optimum) in
            (0..NODES).filter(reached).filter_map(|n| Some((n, optima[n as usize]?)))
        {
            let step = |&(node, cost): &(u8, u64)| {
                roads
                    .cheapest_edge(node)
                    .map(|edge| (roads.edges[edge].1, cost + roads.edges[edge].2))
            };
            let end = std::iter::successors(Some((start, 0)), step).take(20).find(|at| at.0 >= 10);
            expected[0] += 1;
            expected[1] += u64::from(end.is_some_and(|(_, cost)| cost > optimum));
            expected[2] += u64::from(end.is_none());
        }
        match run(&spec, |request: &mut CompareRequest| request.solver = Some("cheapest".into())) {
            Ok(found) => {
                assert_eq!([found.instances, found.suboptimal, found.invalid], expected, "{spec}")
            }
            Err(error) => assert_eq!((error.status(), expected[0]), (Status::No, 0), "{spec}"),
        }
        totals = [totals[0] + expected[1], totals[1] + expected[2]];
    }
    assert!(totals[0] > 0 && totals[1] > 0);
}

#[test]
fn a_rank_gives_the_bitmap_and_frontier_engines_with_the_same_layers() {
    for (spec, _) in graphs() {
        let [hash, bitmap, frontier] =
            [EngineChoice::Hash, EngineChoice::Bitmap, EngineChoice::Frontier].map(|engine| {
                run(&spec, |request: &mut BfsRequest| request.engine = engine).unwrap()
            });
        assert_eq!((&hash.layers, bitmap.engine.as_deref()), (&bitmap.layers, Some("bitmap")));
        assert_eq!(
            (&hash.layers, frontier.engine.as_deref()),
            (&frontier.layers, Some("frontier"))
        );
    }
}

#[test]
fn counts_of_cheapest_solutions_are_those_of_every_walk() {
    /// The walks that end at their first goal with nothing left, or `None` if one is too long to be simple.
    fn walks(roads: &Roads, optima: &[Option<u64>], node: u8, moves: u8) -> Option<u64> {
        let is_tight = |edge: &&(u8, u8, u64)| {
            edge.0 == node
                && optima[edge.1 as usize].map(|rest| rest + edge.2) == optima[node as usize]
        };
        match node {
            10.. => Some(1),
            _ if moves > NODES => None,
            _ => roads
                .edges
                .iter()
                .filter(is_tight)
                .map(|edge| walks(roads, optima, edge.1, moves + 1))
                .sum(),
        }
    }
    let mut endless = 0;
    for (spec, roads) in graphs() {
        let optima = roads.optima(&[10, 11]);
        for from in (0..NODES).filter(|&node| optima[node as usize].is_some()) {
            let expected = walks(&roads, &optima, from, 0);
            endless += u32::from(expected.is_none());
            for solver in ["dijkstra", "astar", "ida"] {
                let found = run(&spec, |request: &mut SolveRequest| {
                    (request.endpoints.from, request.count) = (Some(from.to_string()), true);
                    request.solver = Some(solver.to_owned());
                });
                let count = found.unwrap().one().unwrap().solution_count.clone();
                assert_eq!(count, expected.map(Count::from), "{spec} {from} {solver}");
            }
        }
    }
    assert!(endless > 0);
}

#[test]
fn a_command_names_what_the_puzzle_lacks() {
    let errors = [
        (Ability::Rank, run("roads:1", |r: &mut BfsRequest| r.engine = EngineChoice::Bitmap).err()),
        (
            Ability::Blocks,
            run("roads:1", |r: &mut BfsRequest| r.engine = EngineChoice::Block).err(),
        ),
        (Ability::Blocks, run("roads:1", |r: &mut BfsRequest| r.plan = true).err()),
        (Ability::Group, run("roads:1", |_: &mut GroupRequest| {}).err()),
        (Ability::Bounds, run("roads:1", |_: &mut BoundsRequest| {}).err()),
        (
            Ability::Rotations,
            run("roads:1", |r: &mut SolveRequest| r.endpoints.any_rotation = true).err(),
        ),
        (
            Ability::Picture,
            run("roads:1", |r: &mut PositionRequest| r.format = Some(PositionFormat::Svg)).err(),
        ),
        (
            Ability::InverseMoves,
            run("roads:1", |r: &mut SolveRequest| {
                (r.solver, r.endpoints.to) = (Some("bidirectional".into()), vec!["3".into()])
            })
            .err(),
        ),
    ];
    for (ability, error) in errors {
        assert_eq!(*error.unwrap().cause(), Cause::Lacks(ability));
    }
}

#[test]
fn a_wrong_answer_from_a_users_solver_is_withheld_and_counted() {
    let solved = run("roads:1,offers=all", |request: &mut SolveRequest| {
        request.solver = Some("liar".into())
    });
    assert!(matches!(solved.err().unwrap().cause(), Cause::Unsound(_)));
    let (spec, _) = graphs().find(|(_, roads)| roads.optima(&[10, 11])[0].is_some()).unwrap();
    let compared =
        run(&spec, |request: &mut CompareRequest| request.solver = Some("liar".into())).unwrap();
    assert!(compared.status() == Status::No && compared.invalid > 0);
}

#[test]
fn errors_carry_their_places() {
    let desk = crate::program::Desk::new();
    desk.write("moves.txt", "1\n\n2 x");
    let error = run("roads:1", |request: &mut VerifyRequest| {
        request.moves_file = Some(desk.path("moves.txt"))
    });
    let file = Place::File(desk.path("moves.txt").display().to_string());
    assert_eq!(
        error.err().unwrap().places(),
        [file, Place::Move { line: 3, number: 3, word: None }]
    );
    let error = run("roads:x", |_: &mut BfsRequest| {}).err().unwrap();
    assert_eq!(error.places(), [Place::Spec("roads:x".into())]);
    let text = "[[job]]\ntask = 'bfs'\nspec = 'hanoi:3'";
    let error = Experiment::parse_in(&registry(), text, "e", "".as_ref(), &Budget::unlimited())
        .err()
        .unwrap();
    assert_eq!(error.places()[0], Place::Job { line: Some(3), number: 1, sweep: Vec::new() });
}

#[test]
fn a_game_from_outside_may_end_in_a_draw() {
    let found = run("drawn", |_: &mut GameRequest| {}).unwrap();
    assert_eq!((found.winner, found.draw, found.status()), (None, true, Status::Done));
}
