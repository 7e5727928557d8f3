//! Random PSVN files against an interpreter that tries every value of every variable.

use std::collections::{BTreeSet, HashMap};

use antipode_puzzles::Arrangement;
use antipode_puzzles::optimal::{Heuristic, Settings};
use antipode_puzzles::psvn::Psvn;
use antipode_search::bfs::{self, Engine, Facilities, Options};
use antipode_search::{Budget, Puzzle, Reversible};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::plain::{check_engines, check_heuristic, costs_to, distances, edges};

type Side = Vec<String>;

/// A file whose places all have `values` values, and whose variables are X, Y and Z.
struct File {
    places: usize,
    values: usize,
    rules: Vec<(Side, Side, u64)>,
    goals: Vec<Side>,
}

impl File {
    fn random(rng: &mut ChaCha8Rng, places: usize, values: usize) -> Self {
        let side = |rng: &mut ChaCha8Rng, dashes: f64| -> Side {
            let word = |_| match rng.random_bool(dashes) {
                true => "-".to_owned(),
                false if rng.random_bool(0.6) => rng.random_range(0..values).to_string(),
                false => ["X", "Y", "Z"].choose(rng).unwrap().to_string(),
            };
            (0..places).map(word).collect()
        };
        let (dashes, most) =
            (1.0 - 2.0 / (places + 1) as f64, *[1, 3, 70_000].choose(rng).unwrap());
        let rule = |rng: &mut ChaCha8Rng| {
            (
                side(rng, dashes),
                side(rng, dashes),
                if most == 1 { 1 } else { rng.random_range(0..=most) },
            )
        };
        let rules = (0..rng.random_range(1..4 * places)).map(|_| rule(rng)).collect();
        File {
            places,
            values,
            rules,
            goals: (0..rng.random_range(1..3)).map(|_| side(rng, 0.15)).collect(),
        }
    }

    fn text(&self) -> String {
        let mut text =
            format!("{}\n{}\n", self.places, format!("{} ", self.values).repeat(self.places));
        for ((left, right, cost), number) in self.rules.iter().zip(0..) {
            text += &format!(
                "{} => {} LABEL r{} COST {cost}\n",
                left.join(" "),
                right.join(" "),
                number % 3
            );
        }
        self.goals.iter().fold(text, |text, goal| text + "GOAL " + &goal.join(" ") + "\n")
    }

    fn rows(&self, length: usize) -> impl Iterator<Item = Vec<usize>> {
        let values = self.values;
        (0..values.pow(length as u32))
            .map(move |n| (0..length).map(|i| n / values.pow(i as u32) % values).collect())
    }

    fn results(&self, state: &[usize], left: &Side, right: &Side) -> BTreeSet<Vec<usize>> {
        let filled = |side: &Side, variables: &[usize]| -> Vec<usize> {
            let value = |(word, &old): (&String, &usize)| match "XYZ".find(word) {
                Some(variable) => variables[variable],
                None => word.parse().unwrap_or(old),
            };
            side.iter().zip(state).map(value).collect()
        };
        self.rows(3)
            .filter(|variables| filled(left, variables) == state)
            .map(|variables| filled(right, &variables))
            .collect()
    }
}

fn state(space: &Psvn, row: &[usize]) -> Arrangement {
    space.parse_state(&format!("{row:?}")).unwrap()
}

fn tables() -> Settings {
    let mut settings = Settings::default();
    settings.heuristic = Heuristic::Tables;
    settings
}

fn layers(space: &Psvn, starts: &[Arrangement], engine: Engine) -> Vec<u64> {
    let mut options = Options::default();
    options.engine = Some(engine);
    bfs::auto_from(space, starts, options, &Facilities::default(), &Budget::unlimited())
        .unwrap()
        .layers
        .counts
}

fn histogram(distances: HashMap<Arrangement, u64>) -> Vec<u64> {
    let mut counts = vec![0; *distances.values().max().unwrap() as usize + 1];
    distances.values().for_each(|&distance| counts[distance as usize] += 1);
    counts
}

#[test]
fn random_files_mean_what_a_plain_interpreter_says() {
    for seed in 0..150 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (places, values) = (rng.random_range(1..=4), rng.random_range(1..=4));
        let file = File::random(&mut rng, places, values);
        let (text, mut goals) = (file.text(), Vec::new());
        let space = Psvn::parse(&text).unwrap();
        let all: Vec<_> = file.rows(places).map(|row| state(&space, &row)).collect();
        let (mut forward, mut backward) = (Vec::new(), Vec::new());
        for (row, from) in file.rows(places).zip(&all) {
            let each = file.rules.iter().flat_map(|(left, right, cost)| {
                file.results(&row, left, right)
                    .into_iter()
                    .map(|next| (from.clone(), state(&space, &next), *cost))
            });
            assert_eq!(
                BTreeSet::from_iter(each),
                BTreeSet::from_iter(edges(&space, [from].into_iter())),
                "{text}"
            );
            space.successors(from, |step, next| {
                for step in [step, space.plainly(from, vec![step])[0]] {
                    let mut played = from.clone();
                    space
                        .play(&mut played, space.parse_move(&space.format_move(step)).unwrap())
                        .unwrap();
                    assert_eq!(played, next, "{text}");
                }
                forward.push((from.clone(), space.format_move(step), next));
            });
            space.predecessors(from, |step, earlier| {
                backward.push((earlier, space.format_move(step), from.clone()))
            });
            let is_goal = file.goals.iter().any(|goal| !file.results(&row, goal, goal).is_empty());
            assert_eq!(space.is_goal(from), is_goal, "{text}");
            goals.extend(is_goal.then(|| from.clone()));
        }
        forward.sort();
        backward.sort();
        assert_eq!(forward, backward, "{text}");
        assert_eq!(
            BTreeSet::from_iter(space.goals().0),
            BTreeSet::from_iter(goals.clone()),
            "{text}"
        );
        let steps: Vec<_> = forward.into_iter().map(|(from, _, to)| (from, to, 1)).collect();
        assert!(
            !space.is_undirected()
                || steps.iter().all(|(a, b, _)| steps.contains(&(b.clone(), a.clone(), 1)))
        );
        for engine in [Engine::Hash, Engine::Bitmap] {
            assert_eq!(
                layers(&space.reversed().unwrap(), &goals, engine),
                histogram(costs_to(&steps, &goals)),
                "{text}"
            );
        }
        check_heuristic(&space, &all, &goals, space.optimal_by_rules(&[], tables()).unwrap());
        let named = format!("project {places} | map {values} 0 {}", values - 1);
        let by_hand = space.with_abstractions(&named).unwrap();
        check_heuristic(&by_hand, &all, &goals, by_hand.optimal_by_rules(&[], tables()).unwrap());
    }
}

/// Rules that permute some places each, with a blank if asked, in a file whose goal is this state.
fn shuffling(rng: &mut ChaCha8Rng, goal: &[usize], has_blank: bool, has_costs: bool) -> String {
    let places = goal.len();
    let mut text = format!("{places} {}\n", format!("{places} ").repeat(places));
    for rule in 0..if has_blank { 2 * places } else { 3 } {
        let (mut left, mut chosen) = (vec!["-".to_owned(); places], Vec::from_iter(0..places));
        chosen.shuffle(rng);
        chosen.truncate(if has_blank { 2 } else { rng.random_range(2..=places) });
        chosen.iter().for_each(|&place| left[place] = format!("v{place}"));
        if has_blank {
            left[chosen[0]] = "0".into();
        }
        let mut right = left.clone();
        (0..chosen.len())
            .for_each(|i| right[chosen[i]] = left[chosen[(i + 1) % chosen.len()]].clone());
        let (left, right, cost) =
            (left.join(" "), right.join(" "), if has_costs { rule % 3 } else { 1 });
        text += &format!("{left} => {right} COST {cost}\n");
        if has_blank || rng.random() {
            text += &format!("{right} => {left} COST {cost}\n");
        }
    }
    text + "GOAL " + &goal.iter().map(|value| format!("{value} ")).collect::<String>()
}

#[test]
fn permutation_puzzles_in_disguise_get_every_engine() {
    for seed in 0..40 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let row: &[usize] = if seed % 4 < 2 { &[0, 1, 2, 3, 4, 5] } else { &[0, 1, 1, 2, 2, 2, 3] };
        let text = shuffling(&mut rng, row, seed % 2 == 1, false);
        let space = Psvn::parse(&text).unwrap();
        let goal = space.first_state();
        let mut all = Vec::from_iter(distances(&space, &goal).into_keys());
        all.sort();
        let blank_goes_everywhere = || {
            (0..row.len()).all(|place| {
                all.iter().any(|s| space.format_state(s).split(' ').nth(place) == Some("0"))
            })
        };
        if all.len() > 1 && (seed % 2 == 0 || blank_goes_everywhere()) {
            check_engines(&space, &goal, &text);
        }
        let goals = [all[0].clone(), all[all.len() / 2].clone()];
        if seed % 4 == 0 {
            assert_eq!(
                layers(&space, &goals, Engine::Bitmap),
                layers(&space, &goals, Engine::Hash)
            );
        }
        check_heuristic(
            &space,
            &all,
            &goals,
            space.optimal(&goals, tables(), &Budget::unlimited()).unwrap(),
        );
    }
}

/// The first tables are too small for these, so patterns are added up, compared or cut short, and
/// IDA* prunes moves.
#[test]
fn small_tables_of_large_spaces_are_consistent_and_lead_to_the_optimum() {
    let mut names = BTreeSet::new();
    for seed in 0..9 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let file = File::random(&mut rng, 8, 4);
        let text = match seed % 3 {
            0 => file.text(),
            kind => shuffling(&mut rng, &[0, 1, 2, 3, 4, 5, 6, 7], kind == 1, true),
        };
        let space = Psvn::parse(&text).unwrap();
        let mut all = match seed % 3 {
            0 => file.rows(8).map(|row| state(&space, &row)).collect(),
            _ => Vec::from_iter(distances(&space, &space.first_state()).into_keys()),
        };
        all.sort();
        let mut solver = space.optimal_by_rules(&[], tables()).unwrap();
        names
            .insert(solver.estimate(&Budget::unlimited().with_table_memory(1 << 18)).unwrap().name);
        let goals: Vec<_> = all.iter().filter(|state| space.is_goal(state)).cloned().collect();
        check_heuristic(&space, &all, &goals, solver);
    }
    assert!(names.iter().any(|name| name.ends_with("near the goal only")), "{names:?}");
}

/// Each of the first places is a counter that needs the last one's leave to go on, and the second file
/// is of sliding tiles, so that both are best cut into patterns that add up.
#[test]
fn patterns_that_add_up_never_pay_for_a_move_twice() {
    let row = |places: usize, words: &[(usize, &str)]| {
        let word = |place| {
            words
                .iter()
                .find(|word| word.0 == place)
                .map_or("- ".to_owned(), |word| format!("{} ", word.1))
        };
        (0..places).map(word).collect::<String>()
    };
    let mut counters = format!(
        "9 {} 2 GOAL {} -\n{} => {}\n",
        "4 ".repeat(8),
        "3 ".repeat(8),
        row(9, &[]),
        row(9, &[(8, "X")])
    );
    for (place, value) in (0..8).flat_map(|place| (0..3).map(move |value| (place, value))) {
        let [old, new, leave] =
            [value, value + 1, (place + value) % 2].map(|number| number.to_string());
        counters += &format!(
            "{} => {} COST {}\n",
            row(9, &[(place, &old), (8, &leave)]),
            row(9, &[(place, &new)]),
            1 + place % 3
        );
    }
    let mut tiles = format!("8 {} GOAL 0 1 2 3 4 5 6 7\n", "8 ".repeat(8));
    for (a, b) in (0..64)
        .map(|pair| (pair / 8, pair % 8))
        .filter(|&(a, b): &(usize, usize)| (a / 2).abs_diff(b / 2) + (a % 2).abs_diff(b % 2) == 1)
    {
        tiles +=
            &format!("{} => {}\n", row(8, &[(a, "0"), (b, "T")]), row(8, &[(a, "T"), (b, "0")]));
    }
    for text in [counters, tiles] {
        let space = Psvn::parse(&text).unwrap();
        let goals = Vec::from_iter(space.goals().0);
        let mut all = Vec::from_iter(distances(&space.reversed().unwrap(), &goals[0]).into_keys());
        all.sort();
        let mut solver = space.optimal_by_rules(&[], tables()).unwrap();
        let name = solver.estimate(&Budget::unlimited().with_table_memory(1 << 18)).unwrap().name;
        assert!(name.starts_with("additive"), "{name}");
        check_heuristic(&space, &all, &goals, solver);
    }
}

#[test]
fn a_malformed_file_gets_its_line_and_cause() {
    let cases = [
        ("", "line 1: the file ends before the length"),
        ("2\n3 colour", "line 2: `colour` is no domain for place 2"),
        ("DOMAIN d 3 a b\nDOMAIN e 1 c", "line 2: `DOMAIN` cannot be a value"),
        ("DOMAIN d 2 a A 1 d", "line 1: the domain `d` has `A` twice"),
        ("2 3 3\n\n0 3 => 1 1", "line 3: `3` is no value of place 2"),
        ("2 3 3\n0 => 1 1", "line 2: the left side has only 1 place"),
        ("2 3 3\n0 1 2 => 1 1", "line 2: `=>` must follow"),
        ("2 3 3\n0 1 => 1 1\nCOST -1", "line 3: the cost must be a whole number"),
        ("2 3 3N\nX - => - X", "line 2: the variable `X` stands in places"),
        ("2 3 3\nGOAL 1", "line 2: the file ends before the goal"),
        ("1 257", "past the limit of 256"),
        ("3 200 200 200 - - - => A B C", "past the limit of 1048576"),
    ];
    for (text, cause) in cases {
        let error = Psvn::parse(text).err().unwrap().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn no_mangled_file_panics() {
    let text = "DOMAIN bank 2 left right ; banks\n3 bank 2 3N\nleft X *1 => right X 2 LABEL cross COST 4\n- - Y => Z - Y\nGOAL right - -";
    let words: Vec<_> = text
        .split(' ')
        .chain(["0", "256", "4096", "99999999999999999999", "é", "*", "#"])
        .collect();
    let mut accepted = 0;
    for seed in 0..4000 {
        let (mut rng, mut mangled) =
            (ChaCha8Rng::seed_from_u64(seed), Vec::from_iter(text.split(' ')));
        for _ in 0..rng.random_range(1..4) {
            let at = rng.random_range(0..mangled.len());
            let new = Vec::from_iter(words.sample(&mut rng, 2).copied().take(seed as usize % 3));
            mangled.splice(at..=at, new);
        }
        match Psvn::parse(&mangled.join(" ")) {
            Ok(space) => accepted += distances(&space, &space.first_state()).len().min(1),
            Err(error) => assert!(error.to_string().starts_with("line "), "{error}"),
        }
    }
    assert!(accepted > 50);
}

#[test]
fn a_stack_under_other_names_gets_the_gap_heuristic() {
    for (seed, sides) in [(0, 1), (1, 1), (2, 2), (3, 2)] {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let [mut places, mut goal] = [(); 2].map(|()| Vec::from_iter(0..6));
        let mut flips = Vec::from_iter((2..=6).step_by(sides));
        [&mut places, &mut goal, &mut flips].into_iter().for_each(|list| list.shuffle(&mut rng));
        let mut text = format!(
            "6 6 6 6 6 6 6 GOAL {}",
            goal.iter().map(|value| format!("{value} ")).collect::<String>()
        );
        for flip in flips {
            let side = |name: &dyn Fn(usize) -> usize| {
                places.iter().map(|&depth| format!("v{} ", name(depth))).collect::<String>()
            };
            text += &format!(
                "{} => {}",
                side(&|depth| depth),
                side(&|depth| if depth < flip { flip - 1 - depth } else { depth })
            );
        }
        let space = Psvn::parse(&text).unwrap();
        let goals = [space.first_state()];
        let mut solver = space.optimal(&goals, Settings::default(), &Budget::unlimited()).unwrap();
        assert_eq!(solver.heuristic(), "gap");
        for (mut state, distance) in distances(&space, &goals[0]) {
            let moves = solver.solve(&state, &Budget::unlimited()).solutions.remove(0);
            assert_eq!(
                moves.into_iter().map(|step| space.play(&mut state, step).unwrap()).sum::<u64>(),
                distance
            );
            assert_eq!(state, goals[0]);
        }
    }
}
