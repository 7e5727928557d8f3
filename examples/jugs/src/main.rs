//! Antipode's whole command line, with one more puzzle: pour water until two jugs hold half each.

use antipode::{Definition, Error, Family, Notation, Picture, Puzzle, Registry, Spec};

/// What each jug can hold. A state is what each does hold, and a move pours one into another.
#[derive(Clone)]
struct Jugs(Vec<u64>);

impl Puzzle for Jugs {
    type State = Vec<u64>;
    type Move = [u8; 2];

    fn successors(&self, levels: &Vec<u64>, mut visit: impl FnMut([u8; 2], Vec<u64>)) {
        for (from, to) in (0..levels.len()).flat_map(|a| (0..levels.len()).map(move |b| (a, b))) {
            let poured = levels[from].min(self.0[to] - levels[to]);
            if from != to && poured > 0 {
                let mut next = levels.clone();
                (next[from], next[to]) = (levels[from] - poured, levels[to] + poured);
                visit([from as u8, to as u8], next);
            }
        }
    }

    fn heap_bytes_per_state(&self) -> usize {
        8 * self.0.len() + 16
    }
}

impl Notation<Vec<u64>, [u8; 2]> for Jugs {
    fn read_state(&self, text: &str) -> Result<Vec<u64>, Error> {
        let levels: Option<Vec<u64>> = text.split_whitespace().map(|n| n.parse().ok()).collect();
        let fits = |levels: &Vec<u64>| {
            levels.len() == self.0.len() && levels.iter().zip(&self.0).all(|(n, most)| n <= most)
        };
        let most = self.write_state(&self.0);
        let advice = || Error::bad_input(format!("write what each jug holds, at most `{most}`"));
        levels.filter(fits).ok_or_else(advice)
    }

    fn write_state(&self, levels: &Vec<u64>) -> String {
        levels.iter().map(u64::to_string).collect::<Vec<_>>().join(" ")
    }

    fn read_move(&self, word: &str) -> Result<[u8; 2], Error> {
        let jug = |letter: u8| letter.checked_sub(b'A').filter(|&n| usize::from(n) < self.0.len());
        let jugs: Option<Vec<u8>> = word.to_uppercase().bytes().map(jug).collect();
        let advice =
            || Error::bad_input("a move is two jugs: `AB` pours the first into the second");
        jugs.and_then(|jugs| jugs.try_into().ok()).ok_or_else(advice)
    }

    fn write_move(&self, jugs: [u8; 2]) -> String {
        jugs.iter().map(|jug| char::from(b'A' + jug)).collect()
    }
}

/// How far the two jugs that are nearest to half of the water are from it.
fn gap(jugs: &Jugs, levels: &[u64]) -> u64 {
    let mut gaps: Vec<u64> = levels.iter().map(|level| (2 * level).abs_diff(jugs.0[0])).collect();
    gaps.sort_unstable();
    gaps[0] + gaps[1]
}

fn build(spec: &Spec) -> Result<Definition<Jugs>, Error> {
    let sizes: Vec<u64> = spec.numbers::<u32>("a jug")?.into_iter().map(u64::from).collect();
    if !(2..=26).contains(&sizes.len()) {
        return Err(Error::bad_input("there must be 2 to 26 jugs"));
    }
    let start = (0..sizes.len()).map(|jug| if jug == 0 { sizes[0] } else { 0 }).collect();
    Ok(Definition::new(Jugs(sizes), start, |jugs, levels| gap(jugs, levels) == 0)
        .with_picture(|jugs, levels| Picture::bars(levels, &jugs.0))
        .with_greedy_rule("greedy", |jugs, levels, _| {
            let mut moves = Vec::new();
            jugs.successors(levels, |step, next| moves.push((gap(jugs, &next), step)));
            moves.into_iter().min().map(|(_, step)| step)
        }))
}

fn main() -> std::process::ExitCode {
    let jugs = Family::puzzle("jugs:8,5,3", "Share the water of the first jug equally", build);
    antipode::main(Registry::built_in().with(jugs))
}
