//! Remove the cards 1 to n in turn until two remain. The first player wins if they are coprime.

use antipode_search::Budget;

use crate::certificate::{check_pairing, find_pairing};
use crate::error::{Error, invalid, too_large, within};
use crate::playable::sign_of;
use crate::results::{joined, positions_in_words};
use crate::retrograde::{Ranked, Table};
use crate::{Game, GameKind, Plan, Playable, Player, Solution};

const MAX_CARDS: u64 = 2000;
/// Every set of cards is a position, and there are 2^n of them.
const MAX_POSITIONS: f64 = (1 << 28) as f64;

pub(crate) struct Cards {
    count: u32,
}

fn coprime(one: u32, other: u32) -> bool {
    if other == 0 { one == 1 } else { coprime(other, one % other) }
}

impl Cards {
    pub(crate) fn new(count: u64) -> Result<Self, Error> {
        match count {
            0 | 1 => invalid!("the game needs at least 2 cards"),
            2..=MAX_CARDS => Ok(Cards { count: count as u32 }),
            _ => too_large!("{count} cards is past the limit of {MAX_CARDS}"),
        }
    }

    /// Whether the player to move has won when these two cards remain.
    fn wins_with(&self, one: u32, other: u32) -> bool {
        coprime(one, other) == (Player::after(self.count as usize - 2) == Player::First)
    }

    /// Take 1, then the partner of each card that the opponent takes.
    fn pairing(&self) -> Plan<'_, Self> {
        let rest: Vec<u32> = (2..=self.count).collect();
        let pairs = find_pairing(&rest, coprime);
        let mut partners = vec![None; self.count as usize + 1];
        for &(one, other) in &pairs {
            (partners[one as usize], partners[other as usize]) = (Some(other), Some(one));
        }
        let certificate = check_pairing(&rest, &pairs, coprime).ok().map(|()| {
            let mut shown = joined(pairs.iter().take(3).map(|(a, b)| format!("({a},{b})")), ", ");
            shown += if pairs.len() > 3 { ", …" } else { "" };
            format!(
                "By a checked pairing: once A has taken 1, the other cards form the coprime pairs \
                 {shown}; A answers each card with its partner, so a pair remains."
            )
        });
        let plan = Plan::new(Some(Player::First), move |_, last: Option<&u32>| {
            last.map_or(Some(1), |&card| partners[card as usize]).into_iter().collect()
        });
        plan.with_proof(certificate)
    }
}

impl Game for Cards {
    /// The cards that remain, in rising order. Their number tells whose turn it is.
    type Position = Vec<u32>;
    type Move = u32;

    fn moves(&self, cards: &Vec<u32>) -> Vec<u32> {
        if self.is_over(cards) { vec![] } else { cards.clone() }
    }

    fn play(&self, cards: &Vec<u32>, taken: &u32) -> Vec<u32> {
        let (before, after) = cards.split_at(cards.partition_point(|card| card < taken));
        [before, &after[1..]].concat()
    }

    fn score(&self, cards: &Vec<u32>) -> i32 {
        if self.wins_with(cards[0], cards[1]) { 1 } else { -1 }
    }

    fn is_legal(&self, cards: &Vec<u32>, card: &u32) -> bool {
        !self.is_over(cards) && cards.binary_search(card).is_ok()
    }

    fn is_over(&self, cards: &Vec<u32>) -> bool {
        cards.len() <= 2
    }

    fn heap_bytes(&self, cards: &Vec<u32>) -> usize {
        size_of_val(&cards[..]) + 24
    }
}

/// A rank has bit `card - 1` set for each card that remains. Sets of under two cards never arise.
impl Ranked for Cards {
    fn positions(&self) -> u32 {
        1 << self.count
    }

    /// The eight lowest cards are left out, so that a run is all the sets of them.
    fn layer(&self, set: u32) -> u32 {
        (set >> 8).count_ones()
    }

    #[inline]
    fn moves(&self, set: u32, mut visit: impl FnMut(u32)) {
        let mut untried = if set.count_ones() > 2 { set } else { 0 };
        while untried != 0 {
            visit(set ^ (1 << untried.trailing_zeros()));
            untried &= untried - 1;
        }
    }

    fn wins_at_end(&self, set: u32) -> bool {
        set.count_ones() == 2 && self.wins_with(set.trailing_zeros() + 1, set.ilog2() + 1)
    }
}

impl Playable for Cards {
    fn spec(&self) -> String {
        format!("coprime-cards:{}", self.count)
    }

    fn start(&self) -> Vec<u32> {
        (1..=self.count).collect()
    }

    /// Runs of three or more cards are written as ranges: `1,3-7,9`.
    fn write_position(&self, cards: &Vec<u32>) -> String {
        let runs = cards.chunk_by(|card, next| card + 1 == *next).map(|run| match run {
            [first, _, .., last] => format!("{first}-{last}"),
            _ => joined(run, ","),
        });
        joined(runs, ",")
    }

    fn write_move(&self, card: &u32) -> String {
        card.to_string()
    }

    fn solve(&self, budget: &Budget) -> Result<Solution, Error> {
        within(f64::from(self.count).exp2(), MAX_POSITIONS, "positions")?;
        let table = Table::solve(self, budget)?;
        let all = self.positions() - 1;
        let mut winning = Game::moves(self, &self.start());
        winning.retain(|card| !table.wins(all ^ (1 << (card - 1))));
        let positions = u64::from(all - self.count);
        let proof = format!("By retrograde analysis of all {}.", positions_in_words(positions));
        let solution = Solution::new(self, sign_of(table.wins(all)), &winning);
        Ok(Solution { length: Some(table.length(all)), positions, proof, ..solution })
    }

    fn strategies(&self) -> &'static [&'static str] {
        GameKind::CoprimeCards.strategies()
    }

    fn strategy(&self, name: &str) -> Result<Plan<'_, Self>, Error> {
        if name == "pairing" {
            return Ok(self.pairing());
        }
        Ok(Plan::new(Some(Player::First), |cards: &Vec<u32>, last: Option<&u32>| {
            let avoided = last.map_or(0, |card| card % 2);
            cards.iter().copied().filter(|card| card % 2 != avoided).collect()
        }))
    }

    fn proved_strategy(&self) -> Option<Plan<'_, Self>> {
        Some(self.pairing())
    }

    /// With an even number the other player moves last, which makes it a different game.
    fn smaller_games(&self) -> impl Iterator<Item = Self> {
        (2 + self.count % 2..=self.count).step_by(2).map(|count| Cards { count })
    }

    fn most_moves(&self) -> f64 {
        self.count.into()
    }
}
