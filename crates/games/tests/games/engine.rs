//! The generic solvers and the auditor, on games that the crate does not know.

use antipode_games::audit::{Claim, Line, Verdict};
use antipode_games::certificate::{check_involution, check_pairing, find_pairing};
use antipode_games::retrograde::{Ranked, Table};
use antipode_games::{Error, Fault, Game, Minimax, Player, Splitting, Sums};
use antipode_search::Stop;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{out_of_time, plain, unlimited};

/// A graph in which every move goes to a lower position.
struct Graph {
    moves: Vec<Vec<u32>>,
    scores: Vec<i32>,
}

impl Graph {
    fn random(seed: u64, scores: &[i32]) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut moves = vec![vec![]];
        for from in 1..30u32 {
            let count = random.random_range(0..4) + from / 25;
            moves.push(
                (0..count).map(|_| random.random_range(from.saturating_sub(6)..from)).collect(),
            );
        }
        Graph {
            moves,
            scores: (0..30).map(|_| scores[random.random_range(0..scores.len())]).collect(),
        }
    }

    fn negamax(&self, position: u32) -> i32 {
        let options = self.moves[position as usize].iter().map(|&next| -self.negamax(next));
        options.max().unwrap_or(self.scores[position as usize])
    }
}

impl Game for Graph {
    type Position = u32;
    type Move = u32;

    fn moves(&self, &position: &u32) -> Vec<u32> {
        self.moves[position as usize].clone()
    }

    fn play(&self, _: &u32, &next: &u32) -> u32 {
        next
    }

    fn score(&self, &end: &u32) -> i32 {
        self.scores[end as usize]
    }
}

impl Ranked for Graph {
    fn positions(&self) -> u32 {
        self.moves.len() as u32
    }

    fn layer(&self, rank: u32) -> u32 {
        rank / 4
    }

    fn moves(&self, rank: u32, visit: impl FnMut(u32)) {
        self.moves[rank as usize].iter().copied().for_each(visit);
    }

    fn wins_at_end(&self, rank: u32) -> bool {
        self.scores[rank as usize] > 0
    }
}

#[test]
fn search_and_retrograde_analysis_match_the_plain_solver() {
    for seed in 0..50 {
        let graph = Graph::random(seed, &[-1, 1]);
        let table = Table::solve(&graph, &unlimited()).unwrap();
        for start in 0..30 {
            let truth =
                plain::solve(start, |at| Game::moves(&graph, at), |&at| graph.wins_at_end(at));
            assert_eq!((table.wins(start), table.length(start)), (truth.wins, truth.length));
            let mut search = Minimax::new(&graph);
            assert_eq!(search.wins(&start, &unlimited()), Ok(truth.wins));
            assert_eq!(
                search.winning_moves(&start, &unlimited()).unwrap().len() as u64,
                truth.winning_moves
            );
            assert_eq!(search.value(&start, &unlimited()).unwrap().length, truth.length);
        }
    }
}

#[test]
fn scores_and_draws_match_negamax() {
    for seed in 0..50 {
        let graph = Graph::random(seed, &[-7, -2, 0, 0, 3, 5]);
        for start in 0..30 {
            let mut search = Minimax::new(&graph);
            assert_eq!(search.wins(&start, &unlimited()), Ok(graph.negamax(start) > 0));
            assert_eq!(search.value(&start, &unlimited()).unwrap().score, graph.negamax(start));
        }
    }
}

/// The length of the shortest failing line, and whether some choice wins, by trying every line.
fn every_line(
    graph: &Graph,
    at: u32,
    own_turn: bool,
    permits: &dyn Fn(u32, u32) -> bool,
) -> (Option<usize>, bool) {
    let moves = &graph.moves[at as usize];
    if moves.is_empty() {
        let won = graph.scores[at as usize] * if own_turn { 1 } else { -1 } > 0;
        return ((!won).then_some(0), won);
    }
    let tried = moves.iter().filter(|&&to| !own_turn || permits(at, to));
    let ends: Vec<_> = tried.map(|&to| every_line(graph, to, !own_turn, permits)).collect();
    let shortest = ends.iter().filter_map(|end| Some(end.0? + 1)).min();
    let rescued =
        if own_turn { ends.iter().any(|end| end.1) } else { ends.iter().all(|end| end.1) };
    (if ends.is_empty() { Some(0) } else { shortest }, rescued)
}

#[test]
fn the_auditor_finds_the_shortest_failure_that_trying_every_line_finds() {
    let mut verdicts = [0, 0];
    for seed in 0..300 {
        let game = &Graph::random(seed, &[-1, -1, 0, 1]);
        let permits = |from: u32, to: u32| game.negamax(to) < 0 || (from + to).is_multiple_of(3);
        let strategy =
            &|&from: &u32, _: Option<&u32>| (0..from).filter(|&to| permits(from, to)).collect();
        for side in [Player::First, Player::Second] {
            let claim = Claim { game, start: 29, side, strategy };
            let (shortest, rescued) = every_line(game, 29, side == Player::First, &permits);
            let found = match claim.exhaust(u64::MAX, &unlimited()).unwrap() {
                Verdict::Holds { .. } => None,
                Verdict::Fails(line) => Some(line),
            };
            assert_eq!(found.as_ref().map(|line| line.moves.len()), shortest);
            assert_eq!(claim.some_choice_wins(u64::MAX, &unlimited()), Ok(rescued));
            for line in found.into_iter().chain(claim.play_out(5, u64::MAX, &unlimited()).unwrap())
            {
                assert_eq!(claim.replay(&line, &unlimited()), Ok(()));
            }
            verdicts[usize::from(shortest.is_some())] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 20), "{verdicts:?}");
}

#[test]
fn a_replay_rejects_a_false_line() {
    let game = &Graph { moves: vec![vec![], vec![0], vec![1], vec![2, 1, 0]], scores: vec![-1; 4] };
    let strategy = &|_: &u32, _: Option<&u32>| vec![0, 1];
    let claim = Claim { game, start: 3, side: Player::First, strategy };
    let replay = |moves: &[u32], fault| {
        let line = Line { moves: moves.to_vec(), fault, detail: String::new() };
        claim.replay(&line, &unlimited()).map_err(|error| error.to_string())
    };
    assert_eq!(replay(&[1, 0], Fault::Loses), Ok(()));
    assert!(replay(&[1, 1], Fault::Loses).unwrap_err().contains("illegal"));
    assert!(replay(&[2], Fault::Loses).unwrap_err().contains("does not permit"));
    assert!(replay(&[0], Fault::Loses).unwrap_err().contains("does not end"));
    assert!(replay(&[1, 0], Fault::NoMove).unwrap_err().contains("does not end"));
}

/// Take one counter, so a game is as long as its heap.
struct Countdown;

impl Game for Countdown {
    type Position = u32;
    type Move = ();

    fn moves(&self, &heap: &u32) -> Vec<()> {
        vec![(); heap.min(1) as usize]
    }

    fn play(&self, heap: &u32, (): &()) -> u32 {
        heap - 1
    }
}

impl Splitting for Countdown {
    type Part = u32;

    fn moves(&self, &heap: &u32, mut visit: impl FnMut(&[u32])) {
        heap.checked_sub(1).into_iter().for_each(|left| visit(&[left]));
    }
}

#[test]
fn a_long_game_needs_no_stack_and_keeps_to_its_limits() {
    let long = 300_001;
    assert_eq!(Minimax::new(&Countdown).value(&long, &unlimited()).unwrap().length, long.into());
    assert_eq!(Sums::new(Countdown).value(&[long, 2], &unlimited()), Ok(1));
    let limited = Minimax::new(&Countdown).with_move_limit(100).wins(&long, &unlimited());
    assert!(matches!(limited, Err(Error::TooLarge(_))));
    assert_eq!(Sums::new(Countdown).value(&[long], &out_of_time()), Err(Stop::Time.into()));
    let cramped = Minimax::new(&Countdown).wins(&long, &unlimited().with_memory(10_000));
    assert!(matches!(cramped, Err(Error::Stopped(Stop::Memory { .. }))));
}

#[test]
fn retrograde_analysis_refuses_a_move_to_a_higher_layer() {
    let graph = Graph { moves: vec![vec![4], vec![], vec![], vec![], vec![]], scores: vec![-1; 5] };
    assert!(matches!(Table::solve(&graph, &unlimited()), Err(Error::Invalid(_))));
}

#[test]
fn a_wrong_pairing_is_rejected() {
    let coprime = |one: u32, other: u32| plain::coprime(one.into(), other.into());
    let cards: Vec<u32> = (2..=99).collect();
    let neighbours: Vec<_> = (1..50).map(|half| (2 * half, 2 * half + 1)).collect();
    assert_eq!(find_pairing(&cards, coprime), neighbours);
    let check = |pairs: &[_]| check_pairing(&cards[..4], pairs, coprime).map_err(|e| e.to_string());
    assert_eq!(check(&[(2, 5), (4, 3)]), Ok(()));
    assert_eq!(check(&[(2, 4), (3, 5)]).unwrap_err(), "2 and 4 may not be paired");
    assert_eq!(check(&[(2, 3)]).unwrap_err(), "4 has no partner");
    assert!(check(&[(2, 3), (3, 4), (4, 5)]).unwrap_err().starts_with("3 is paired twice"));
    assert!(check(&[(2, 3), (4, 5), (6, 7)]).unwrap_err().contains("not in play"));
}

#[test]
fn a_wrong_involution_is_rejected() {
    // Two pairs of cells in conflict, 0-1 and 2-3, and two cells that conflict with no other.
    let conflict = |one: usize, other: usize| one == other || (one / 2 == other / 2 && one < 4);
    let check = |images: [usize; 6]| {
        check_involution(&[0, 1, 2, 3, 4, 5], |cell| images[cell], conflict)
            .map_err(|e| e.to_string())
    };
    assert_eq!(check([2, 3, 0, 1, 5, 4]), Ok(()));
    assert!(check([2, 3, 0, 1, 4, 5]).unwrap_err().contains("its own image"));
    assert!(check([2, 3, 0, 1, 6, 4]).unwrap_err().contains("not in play"));
    assert!(check([2, 3, 1, 0, 5, 4]).unwrap_err().contains("image of its image"));
    assert!(check([1, 0, 3, 2, 5, 4]).unwrap_err().contains("conflicts with its image"));
    assert!(check([2, 4, 0, 5, 1, 3]).unwrap_err().contains("as their images do"));
}

/// One heap from which a move takes 1 or 2, all in one layer.
struct OneRun;

impl Ranked for OneRun {
    fn positions(&self) -> u32 {
        60_000
    }

    fn layer(&self, _rank: u32) -> u32 {
        0
    }

    fn moves(&self, rank: u32, visit: impl FnMut(u32)) {
        (rank.saturating_sub(2)..rank).for_each(visit);
    }
}

#[test]
fn a_long_run_is_solved_in_order_by_any_number_of_threads() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    let table = pool.install(|| Table::solve(&OneRun, &unlimited())).unwrap();
    assert!((0..60_000).all(|rank| table.value(rank) == u64::from(rank % 3)));
}
