//! The games written straight from their rules, and a solver with no symmetry and no shortcut.

use std::collections::HashMap;
use std::hash::Hash;

use antipode_games::Track;

/// What best play gives the player to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Truth {
    pub wins: bool,
    pub grundy: u64,
    pub length: u64,
    pub winning_moves: u64,
}

pub fn solve<P: Clone + Eq + Hash>(
    start: P,
    moves: impl Fn(&P) -> Vec<P>,
    wins_at_end: impl Fn(&P) -> bool,
) -> Truth {
    fn visit<P: Clone + Eq + Hash>(
        position: &P,
        moves: &dyn Fn(&P) -> Vec<P>,
        wins_at_end: &dyn Fn(&P) -> bool,
        known: &mut HashMap<P, Truth>,
    ) -> Truth {
        if let Some(&truth) = known.get(position) {
            return truth;
        }
        let options: Vec<Truth> =
            moves(position).iter().map(|next| visit(next, moves, wins_at_end, known)).collect();
        let lost = || options.iter().filter(|option| !option.wins);
        let quickest = lost().map(|option| option.length + 1).min();
        let slowest = options.iter().map(|option| option.length + 1).max();
        let truth = Truth {
            wins: if options.is_empty() { wins_at_end(position) } else { quickest.is_some() },
            grundy: (0..)
                .find(|&value| options.iter().all(|option| option.grundy != value))
                .unwrap(),
            length: quickest.or(slowest).unwrap_or(0),
            winning_moves: lost().count() as u64,
        };
        known.insert(position.clone(), truth);
        truth
    }
    visit(&start, &moves, &wins_at_end, &mut HashMap::new())
}

pub fn tokens(start: &[u64], track: Track, misere: bool) -> Truth {
    let moves = |cells: &Vec<u64>| {
        let mut all = vec![];
        for token in 0..cells.len() {
            for to in (0..cells[token]).rev() {
                match track {
                    Track::Welter if cells.contains(&to) => continue,
                    Track::SilverDollar if cells.contains(&to) => break,
                    _ => all.push([&cells[..token], &[to], &cells[token + 1..]].concat()),
                }
            }
        }
        all
    };
    solve(start.to_vec(), moves, |_| misere)
}

/// `digits[k]` is the octal digit for taking k.
pub fn octal(start: &[u64], digits: &[u8]) -> Truth {
    let moves = |heaps: &Vec<u64>| {
        let mut all = vec![];
        for (index, &heap) in heaps.iter().enumerate() {
            for (take, &digit) in (0..=heap).zip(digits) {
                let rest = heap - take;
                let mut ways: Vec<Vec<u64>> = vec![];
                ways.extend((digit & 1 != 0 && rest == 0).then(Vec::new));
                ways.extend((digit & 2 != 0 && rest > 0).then(|| vec![rest]));
                ways.extend(
                    (1..=rest / 2).filter(|_| digit & 4 != 0).map(|part| vec![part, rest - part]),
                );
                for parts in ways {
                    let mut next = [&heaps[..index], &parts, &heaps[index + 1..]].concat();
                    next.sort();
                    all.push(next);
                }
            }
        }
        all
    };
    solve(start.to_vec(), moves, |_| false)
}

pub fn coprime(one: u64, other: u64) -> bool {
    (2..=one.min(other)).all(|factor| !one.is_multiple_of(factor) || !other.is_multiple_of(factor))
}

pub fn cards(count: u64) -> Truth {
    let moves = |(cards, first): &(Vec<u64>, bool)| {
        let without = |index| ([&cards[..index], &cards[index + 1..]].concat(), !first);
        (0..cards.len()).filter(|_| cards.len() > 2).map(without).collect()
    };
    solve(((1..=count).collect(), true), moves, |(cards, first)| {
        coprime(cards[0], cards[1]) == *first
    })
}

pub fn even_total(cells: u64) -> Truth {
    let moves = |&(mine, theirs): &(u64, u64)| {
        (1..=3)
            .filter(|marked| mine + theirs + marked <= cells)
            .map(|marked| (theirs, mine + marked))
            .collect()
    };
    solve((0, 0), moves, |(mine, _)| mine % 2 == 0)
}

pub fn round_table(r2: i64, d2: i64, centre: bool) -> Truth {
    let square = (-r2..=r2).flat_map(|x| (-r2..=r2).map(move |y| (x, y)));
    let points = square.filter(|&(x, y)| x * x + y * y <= r2 && (centre || (x, y) != (0, 0)));
    let moves = |free: &Vec<(i64, i64)>| {
        let clear_of = |&(x, y): &(i64, i64)| {
            free.iter().copied().filter(|(u, v)| (x - u).pow(2) + (y - v).pow(2) >= d2).collect()
        };
        free.iter().map(clear_of).collect()
    };
    solve(points.collect(), moves, |_| false)
}

/// The mover's bishops are 1 and the opponent's -1. Attacks are traced square by square.
pub fn bishops(width: i64, height: i64) -> Truth {
    let moves = |board: &Vec<i8>| {
        let attacked = |square: i64| {
            [(1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter().any(|(dx, dy)| {
                let ray =
                    (1..).map(|step| (square % width + dx * step, square / width + dy * step));
                let inside =
                    ray.take_while(|(x, y)| (0..width).contains(x) && (0..height).contains(y));
                inside.map(|(x, y)| board[(y * width + x) as usize]).find(|&piece| piece != 0)
                    == Some(-1)
            })
        };
        let place = |square: i64| {
            (0..).zip(board).map(|(at, piece)| if at == square { -1 } else { -piece }).collect()
        };
        (0..width * height)
            .filter(|&square| board[square as usize] == 0 && !attacked(square))
            .map(place)
            .collect()
    };
    solve(vec![0; (width * height) as usize], moves, |_| false)
}
