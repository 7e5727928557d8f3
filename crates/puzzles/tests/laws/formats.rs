//! The readers of puzzle files.

use antipode_puzzles::Error;
use antipode_puzzles::file::{Definition, FilePuzzle, Metric};
use antipode_search::{Budget, bfs};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const OLD_STYLE: &str = "Name demo
Set C 4 3
Set E 3 2
Solved
E
1 1 5
? ? 0
End
Move U
C
2 3 1 4
1 2 0 0
End
MoveSequence V x U x'
Move x
C
4 1 2 3
E
2 3 1
0 0 1
End
MoveSequence W V U x
MoveAlias Top U
Ignore
C
1 0 0 0
End
";

const NEW_STYLE: &str = "  # the same puzzle
SET C 4 3   # corners
set E 3 2
StartState
e
0 0 4
? ? 0
END
MoveTransformation U
C
1 2 0 3
2 0 1 0
End
MoveSequence V x U x^-1
MoveTransformation x
E
1 2 0
0 1 0
C
3 0 1 2
End
MoveSequence W V U4 x
MoveAlias Top U
";

const KPUZZLE: &str = r#"{ "$schema": [[["ignored"]]],
"orbits": [{"orbitName": "C", "numPieces": 4, "numOrientations": 3},
  {"orbitName": "E", "numPieces": 3, "numOrientations": 2}],
"defaultPattern": {"C": {"pieces": [0, 1, 2, 3], "orientation": [0, 0, 0, 0]},
  "E": {"pieces": [0, 0, 4], "orientation": [0, 0, 0], "orientationMod": [1, 1, 0]}},
"moves": {"U": {"C": {"permutation": [1, 2, 0, 3], "orientationDelta": [2, 0, 1, 0]}},
  "x": {"C": {"permutation": [3, 0, 1, 2], "orientationDelta": [0, 0, 0, 0]},
    "E": {"permutation": [1, 2, 0], "orientationDelta": [0, 1, 0]}}},
"derivedMoves": {"W": "[x, U] (U')2' x // a comment", "V": "[x: U]"}}"#;

const CYCLES: &str =
    "# Mathieu 11\na := (1,2,3,4,5,6,7,8,9,10,11);\nb = (3 7 11 8)\n    (4 10 5 6)\n";

const PROGRAM: &str =
    "a := (1,2,\\\n3)(4,5);; b := a^-1 * PermList([2,1,3]);\nG := Group([a, b]);\n";
const LINES: &str = "gens = [[1, 2, 0, 3],\n  Permutation(3)(0, 1)]\n";
const KSOLVE: &str = "Set C 4 3\nSolved\nEnd\nMove U\nC\n2 3 1 4\nEnd\nBlock\nC\n1 2\nEnd\n\
                      ForbiddenGroups\nU U'\nEnd\nForbiddenPairs\nU U\n";

fn load(text: &str) -> FilePuzzle {
    FilePuzzle::new(Definition::parse(text).unwrap(), None, None).unwrap()
}

fn after(puzzle: &FilePuzzle, moves: &str) -> String {
    let mut position = puzzle.solved();
    puzzle
        .parse_moves(moves)
        .unwrap()
        .into_iter()
        .for_each(|step| puzzle.play(&mut position, step).unwrap());
    puzzle.format_position(&position)
}

#[test]
fn every_format_gives_the_same_puzzle() {
    let older = KPUZZLE
        .replace(r#"[{"orbitName": "C","#, r#"{"C": {"#)
        .replace(r#"{"orbitName": "E","#, r#""E": {"#)
        .replace("2}],", "2}},")
        .replace("defaultPattern", "startStateData")
        .replace("orientationDelta", "orientation");
    let seen = [OLD_STYLE, NEW_STYLE, KPUZZLE, &older].map(|text| {
        let puzzle = load(text);
        let layers = bfs::hash(&puzzle, &puzzle.solved(), None, &Budget::unlimited()).counts;
        (after(&puzzle, "U"), after(&puzzle, "x2 [V, W2']3 U'"), layers)
    });
    assert_eq!(seen[0].0, "2+2 3 1+1 4 / 1 1 2");
    assert!(seen.iter().all(|other| *other == seen[0]), "{seen:?}");
}

#[test]
fn every_syntax_gives_the_same_position() {
    let puzzle = load(OLD_STYLE);
    let texts = [
        "2+2, 3, 1+1, 4/1 1 2",
        "Scramble one\nC\n2 3 1 4\n2 0 1 0\nEnd",
        "ScrambleState two\nE\n0 0 4\n? ? 0\nC\n1 2 0 3\n2 0 1 0\nEnd",
        "CPOS 5619002",
        r#"{"C": {"pieces": [1, 2, 0, 3], "orientation": [2, 0, 1, 0]}, "E": {"pieces": [0, 0, 4], "orientationMod": [1, 1, 0]}}"#,
    ];
    for text in texts {
        assert_eq!(
            puzzle.format_position(&puzzle.parse_position(text, 1).unwrap()),
            after(&puzzle, "Top"),
            "{text}"
        );
    }
    let wrong = puzzle.parse_position("Scramble\nE\n1 1 5\n0 0 0\nEnd", 7).unwrap_err().to_string();
    assert!(wrong.starts_with("line 7") && wrong.contains("same twists"), "{wrong}");
}

#[test]
fn a_pattern_masks_positions_as_it_would_have_been_moved() {
    let plain = load(OLD_STYLE);
    let definition =
        Definition::parse(OLD_STYLE).unwrap().with_pattern("1+? 2+1 1+? 2 / 1 1 1").unwrap();
    let masked = FilePuzzle::new(definition, None, None).unwrap();
    for moves in ["U", "W V2", "x U W'"] {
        let position = masked.parse_position(&after(&plain, moves), 1).unwrap();
        assert_eq!(masked.format_position(&position), after(&masked, moves));
    }
}

#[test]
fn cycles_send_each_point_to_the_next_with_or_without_inverses() {
    let puzzle = load(CYCLES);
    assert_eq!(puzzle.group_order(&Budget::unlimited()), Ok(7920_u32.into()));
    assert_eq!(after(&load("(1 2 3), (3 4)"), "a"), "3 1 2 4");
    let farthest = |metric| {
        let puzzle =
            FilePuzzle::new(Definition::parse("(1 2 3 4 5 6 7)").unwrap(), None, Some(metric))
                .unwrap();
        let cost = puzzle.cost(puzzle.parse_move("a2'").unwrap()).unwrap();
        (bfs::hash(&puzzle, &puzzle.solved(), None, &Budget::unlimited()).counts.len() - 1, cost)
    };
    assert_eq!(
        [Metric::Half, Metric::Quarter, Metric::Forward].map(farthest),
        [(1, 1), (3, 2), (6, 5)]
    );
}

#[test]
fn a_power_is_never_printed_as_the_name_of_another_move() {
    let puzzle = FilePuzzle::new(
        Definition::parse("a = (1 2 3 4)\na2 = (1 2)").unwrap(),
        None,
        Some(Metric::Half),
    )
    .unwrap();
    assert_eq!(
        puzzle.moves().map(|step| puzzle.format_move(step)).collect::<Vec<_>>(),
        ["a", "a^2", "a'", "a2"]
    );
}

#[test]
fn a_mistake_gets_its_line_and_its_cause() {
    let deep = format!("{}U{}", "(".repeat(100), ")".repeat(100));
    let cases = [
        (OLD_STYLE, "2 3 1 4", "2 3 2 4", "line 11: a move must be a permutation"),
        (OLD_STYLE, "2 3 1 4", "1 2 0 3", "line 11: pieces are numbered from 1"),
        (OLD_STYLE, "1 2 0 0", "1 2 0", "line 12: found 3 numbers"),
        (OLD_STYLE, "1 2 0 0", "1 3 0 0", "line 12: twist 3 is too large"),
        (OLD_STYLE, "1 2 0 0\nEnd", "1 2 0 0", "line 13: the block on line 9 has no `End`"),
        (OLD_STYLE, "1 1 5", "1 ? 5", "line 6: `?` stands for a piece only"),
        (OLD_STYLE, "? ? 0", "? 0 0", "line 7: the pieces labelled 1"),
        (OLD_STYLE, "x U x'", "x W", "line 14: move `V` is defined in terms of itself"),
        (OLD_STYLE, "x U x'", "x Q", "line 14: `Q` is not a move"),
        (OLD_STYLE, "Top", "U", "line 23: move `U` is already defined, on line 9"),
        (OLD_STYLE, "Ignore", "ForbiddenPairs", "line 25: a forbidden pair is two moves"),
        (
            OLD_STYLE,
            "MoveAlias Top U",
            "Illegal C 1 1",
            "line 23: this makes the solved state illegal",
        ),
        (OLD_STYLE, "C 4 3", "C 4000 3", "line 2: set `C` is past the limits"),
        (KPUZZLE, "[1, 2, 0],", "[1, 2, 3],", "line 8: 3 is too large"),
        (KPUZZLE, "[1, 1, 0]}},", "[1, 1, 0]}}", "line 6: not valid JSON"),
        (KPUZZLE, "orientationDelta", "orientationDelat", "line 6: unknown key"),
        (KPUZZLE, r#""x": {"C""#, r#""x": {"K""#, "line 7: there is no set `K`"),
        (KPUZZLE, r#""x": "#, r#""U": "#, "line 7: `U` is given twice"),
        (KPUZZLE, "[x: U]", "[x: U", "line 9: a `[` has no `]`"),
        (KPUZZLE, "[x: U]", &deep, "line 9: brackets are nested past"),
        (CYCLES, "(4 10 5 6)", "(4 7)", "line 4: point 7 comes twice"),
        (CYCLES, "(3 7 11 8)", "(37)", "line 3: the cycle `37` has one point"),
        (CYCLES, "(3 7 11 8)", "(x 1)", "line 3: `x` is not a point"),
    ];
    for (text, right, wrong, message) in cases {
        let error =
            Definition::parse(&text.replacen(right, wrong, 1)).err().expect(wrong).to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn no_mutation_makes_a_reader_panic_or_fail_without_a_line() {
    let scraps: Vec<&str> =
        "| |\n|0|1|7|255|99999999999|-1|?|End|Move|x|'|(|)|[|]|,|\"|{|}|é|#|=|:=|;|^|*|\\|\nIllegal C 2 1\n"
            .split('|')
            .collect();
    let positions = [
        "2+2 3 1+1 4 / 1 1 2",
        "Scramble s\nC\n2 3 1 4\nEnd",
        "CPOS 5619002",
        "(1 2)",
        "[U, x2]3'",
    ];
    let (mut rng, mut loaded) = (ChaCha8Rng::seed_from_u64(9), 0);
    let mut mutated = |text: &str| {
        let mut text: Vec<char> = text.chars().collect();
        for _ in 0..rng.random_range(1..=2) {
            let start = rng.random_range(0..=text.len());
            let end = text.len().min(start + [0, 1, 1, 2, 12].choose(&mut rng).unwrap());
            text.splice(start..end, scraps.choose(&mut rng).unwrap().chars());
        }
        String::from_iter(text)
    };
    for text in [OLD_STYLE, NEW_STYLE, KPUZZLE, CYCLES, PROGRAM, LINES, KSOLVE]
        .into_iter()
        .cycle()
        .take(56_000)
    {
        let text = mutated(text);
        let definition = match Definition::parse(&text) {
            Ok(definition) => definition,
            Err(Error::Invalid(cause) | Error::TooLarge(cause)) if cause.starts_with("line ") => {
                continue;
            }
            Err(_) if text.lines().all(|line| line.is_empty() || line.starts_with('#')) => continue,
            Err(error) => panic!("{error}:\n{text}"),
        };
        let position = mutated(positions[loaded % positions.len()]);
        let definition = definition.clone().with_pattern(&position).unwrap_or(definition);
        let Ok(puzzle) = FilePuzzle::new(definition, None, Some(Metric::Quarter)) else { continue };
        let start = puzzle
            .parse_position(&mutated(positions[loaded / 5 % 4]), 1)
            .unwrap_or(puzzle.solved());
        let _ = puzzle.parse_moves(&position);
        if puzzle.format_position(&start).len() < 40 {
            puzzle.connects(&start, &puzzle.solved(), &Budget::unlimited()).unwrap();
        }
        assert!(bfs::hash(&puzzle, &start, Some(2), &Budget::unlimited()).states() > 0);
        loaded += 1;
    }
    assert!(loaded > 2000, "{loaded}");
}
