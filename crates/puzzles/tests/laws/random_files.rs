//! Seeded random puzzle files, with identical pieces, ignored twists and illegal positions.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use antipode_puzzles::file::{Definition, FilePuzzle, Metric};
use antipode_puzzles::optimal::Heuristic;
use antipode_search::bfs::Tiered;
use antipode_search::{Budget, Puzzle};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{optimal, plain};

fn words(numbers: impl IntoIterator<Item = impl ToString>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(" ")
}

struct Sample {
    text: String,
    puzzle: FilePuzzle,
    /// The same pieces, under moves that reach every arrangement.
    loose: FilePuzzle,
}

fn sample(seed: u64) -> Sample {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let shapes: [&[(usize, usize)]; 6] = [
        &[(8, 1)],
        &[(5, 3)],
        &[(4, 4)],
        &[(4, 2), (5, 1)],
        &[(3, 6), (2, 2)],
        &[(3, 2), (3, 3), (2, 1)],
    ];
    let sets = shapes[seed as usize % shapes.len()];
    let mut head: String =
        sets.iter().enumerate().map(|(set, (n, m))| format!("Set S{set} {n} {m}\n")).collect();
    head += "Solved\n";
    for (set, &(n, m)) in sets.iter().enumerate() {
        let labels: Vec<usize> = if rng.random() {
            (1..=n).collect()
        } else {
            (0..n).map(|_| rng.random_range(1..=3)).collect()
        };
        let ignored = rng.random_range(1..=6);
        let twists = labels.iter().map(|&label| {
            if label == ignored { "?".into() } else { rng.random_range(0..m).to_string() }
        });
        writeln!(head, "S{set}\n{}\n{}", words(&labels), words(twists)).unwrap();
    }
    head += "End\n";
    let (mut text, mut loose) = (head.clone(), head);
    for name in 0..rng.random_range(1..=3) {
        writeln!(text, "Move {}", ["A", "B", "C"][name]).unwrap();
        for (set, &(n, m)) in sets.iter().enumerate() {
            let (mut sources, first) = ((1..=n).collect::<Vec<_>>(), rng.random_range(0..n / 2));
            sources[first..].shuffle(&mut rng);
            let stride = rng.random_range(0..=2);
            writeln!(
                text,
                "S{set}\n{}\n{}",
                words(sources),
                words((0..n).map(|_| stride * rng.random_range(0..m) % m))
            )
            .unwrap();
        }
        text += "End\n";
    }
    for (set, &(n, m)) in sets.iter().enumerate() {
        writeln!(
            loose,
            "Move R{set}\nS{set}\n{} 1\nEnd\nMove W{set}\nS{set}\n2 1 {}\nEnd",
            words(2..=n),
            words(3..=n)
        )
        .unwrap();
        writeln!(
            loose,
            "Move T{set}\nS{set}\n{}\n{} {}\nEnd",
            words(1..=n),
            1 % m,
            words(vec![0; n - 1])
        )
        .unwrap();
    }
    let bandaged = format!("{text}Illegal S0 2 1\nIllegal S0 3 3\n");
    if seed.is_multiple_of(5) && Definition::parse(&bandaged).is_ok() {
        text = bandaged;
    }
    let metric = [Metric::Half, Metric::Quarter, Metric::Forward][rng.random_range(0..3)];
    let load =
        |text: &str| FilePuzzle::new(Definition::parse(text).unwrap(), None, Some(metric)).unwrap();
    Sample { puzzle: load(&text), loose: load(&loose), text }
}

#[test]
fn every_engine_gives_the_plain_layers() {
    let mut checked = 0;
    for Sample { text, puzzle, .. } in (0..150).map(sample) {
        if puzzle.block_plan(&puzzle.solved(), true, &Budget::unlimited()).is_ok() {
            plain::check_engines(&puzzle, &puzzle.solved(), &text);
            checked += 1;
        }
    }
    assert!(checked > 120);
}

#[test]
fn the_group_counts_the_positions_and_tells_which_can_be_reached() {
    let (budget, mut answers) = (Budget::unlimited(), HashMap::<_, u32>::new());
    for Sample { text, puzzle, loose } in (0..200).map(sample) {
        let reached = plain::distances(&puzzle, &puzzle.solved());
        let count = puzzle.position_count(&budget).unwrap();
        assert!(count.is_none_or(|count| count == reached.len().into()), "{text}");
        assert!(puzzle.log10_states() + 1e-9 >= (reached.len() as f64).log10(), "{text}");
        for seed in 0..20 {
            let position = loose.random_position(seed, &budget).unwrap();
            let answer = puzzle.connects(&position, &puzzle.solved(), &budget).unwrap();
            assert!(
                answer == Some(reached.contains_key(&position))
                    || (answer.is_none() && puzzle.has_illegal_positions()),
                "{text}"
            );
            *answers.entry(answer).or_default() += 1;
        }
    }
    assert!(answers[&Some(true)] > 400 && answers[&Some(false)] > 400, "{answers:?}");
}

#[test]
fn random_positions_are_uniform() {
    let definition =
        Definition::parse("(1 2 3 4 5), (1 2 3)").unwrap().with_pattern("1 1 2 2 3").unwrap();
    let puzzle = FilePuzzle::new(definition, None, None).unwrap();
    let mut counts = HashMap::<_, u32>::new();
    (0..6000).for_each(|seed| {
        *counts.entry(puzzle.random_position(seed, &Budget::unlimited()).unwrap()).or_default() += 1
    });
    assert_eq!(
        counts.keys().collect::<HashSet<_>>(),
        plain::distances(&puzzle, &puzzle.solved()).keys().collect()
    );
    assert!(
        counts.len() == 30 && counts.values().all(|count| (150..250).contains(count)),
        "{counts:?}"
    );
}

#[test]
fn ida_finds_the_nearest_of_several_goals_and_positions_read_back() {
    for (Sample { puzzle, .. }, seed) in (0..90).map(sample).zip(0..) {
        let mut goals = vec![puzzle.solved()];
        let mut reached: Vec<_> = plain::distances(&puzzle, &goals[0]).into_keys().collect();
        reached.sort();
        goals.extend(
            reached
                .iter()
                .step_by(reached.len() / 2 + 1)
                .take(seed % 3)
                .filter(|goal| **goal != puzzle.solved())
                .cloned(),
        );
        let budget = Budget::unlimited().with_table_memory([200_000, 2_000_000][seed % 2]);
        let solver = |all| {
            puzzle.optimal(&goals, optimal::settings(Heuristic::Tables, all), &budget).unwrap()
        };
        let depth = if puzzle.has_illegal_positions() { 5 } else { 14 };
        optimal::check(&puzzle, (&goals, depth), &budget, solver);

        let position = reached.last().unwrap();
        assert_eq!(
            puzzle.parse_position(&puzzle.format_position(position), 1).as_ref(),
            Ok(position)
        );
        puzzle.successors(position, |step, _| {
            assert_eq!(puzzle.parse_move(&puzzle.format_move(step)), Ok(step))
        });
    }
}
