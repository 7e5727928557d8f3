//! The moves of a subtraction game or an octal game.

use std::fmt;

use crate::error::{Error, invalid, quoted, too_large};
use crate::results::joined;

const MAX_TAKES: usize = 1000;
const MAX_DIGITS: usize = 64;

/// How many counters a move may take from a heap, by what it leaves of that heap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeapRules {
    pub(super) leaving_none: Vec<u64>,
    pub(super) leaving_one: Vec<u64>,
    pub(super) leaving_two: Vec<u64>,
    code: Option<String>,
}

impl HeapRules {
    /// A move takes any one of these amounts from a heap.
    pub fn subtraction(takes: &[u64]) -> Result<Self, Error> {
        let mut takes = takes.to_vec();
        takes.sort_unstable();
        takes.dedup();
        match takes[..] {
            [] => invalid!("the subtraction set is empty; write it as in `take=1+2+3`"),
            [0, ..] => invalid!("a move must take at least 1, or the game would never end"),
            _ if takes.len() > MAX_TAKES => {
                too_large!("{} amounts to take is past the limit of {MAX_TAKES}", takes.len())
            }
            _ => {}
        }
        let leaving_none = takes.clone();
        Ok(HeapRules { leaving_none, leaving_one: takes, leaving_two: vec![], code: None })
    }

    /// The game with a code such as `0.77`. Digit k says what taking k counters may leave: 1 for
    /// nothing, plus 2 for one heap, plus 4 for two. `4.` lets a heap split with nothing taken.
    pub fn octal(code: &str) -> Result<Self, Error> {
        let shown = quoted(code);
        let Some((whole @ ("" | "0" | "4"), digits)) = code.split_once('.') else {
            invalid!("an octal code starts with `0.` or `4.`, as in `0.77`, unlike {shown}");
        };
        if let Some(wrong) = digits.matches(|digit: char| !digit.is_digit(8)).next() {
            invalid!("{} in the code {shown} is not a digit from 0 to 7", quoted(wrong));
        } else if digits.is_empty() {
            invalid!("the octal code {shown} needs a digit after its point");
        } else if digits.len() > MAX_DIGITS {
            too_large!("a code of {} digits is past the limit of {MAX_DIGITS}", digits.len());
        }
        let whole = if whole == "4" { "4" } else { "0" };
        let takes = |bit: u8| {
            let all = (0..).zip(whole.bytes().chain(digits.bytes()));
            all.filter(|(_, digit)| (digit - b'0') & bit != 0).map(|(take, _)| take).collect()
        };
        let code = Some(format!("{whole}.{digits}"));
        Ok(HeapRules { leaving_none: takes(1), leaving_one: takes(2), leaving_two: takes(4), code })
    }

    /// The most that one move takes.
    pub fn largest_take(&self) -> u64 {
        let lists = [&self.leaving_none, &self.leaving_one, &self.leaving_two];
        lists.into_iter().filter_map(|takes| takes.last().copied()).max().unwrap_or(0)
    }

    /// The amounts of a subtraction game, in rising order. `None` for an octal game.
    pub fn subtraction_set(&self) -> Option<&[u64]> {
        self.code.is_none().then_some(&self.leaving_one)
    }

    /// What each move leaves of `heap`: the larger part, then the smaller, with 0 for no part.
    pub(crate) fn options(&self, heap: u64) -> impl Iterator<Item = (u64, u64)> {
        let whole = self.unsplit_options(heap).map(|left| (left, 0));
        let rests = self.leaving_two.iter().filter_map(move |&take| heap.checked_sub(take));
        whole.chain(rests.flat_map(|rest| (1..=rest / 2).map(move |side| (rest - side, side))))
    }

    /// What each move that does not split leaves of `heap`.
    pub(super) fn unsplit_options(&self, heap: u64) -> impl Iterator<Item = u64> {
        let one = self.leaving_one.iter().take_while(move |&&take| take < heap);
        one.map(move |take| heap - take)
            .chain(self.leaving_none.binary_search(&heap).ok().map(|_| 0))
    }

    /// An upper bound on the moves in one heap.
    pub(crate) fn option_count(&self, heap: u64) -> f64 {
        (1 + self.leaving_one.len()) as f64 + self.leaving_two.len() as f64 * (heap / 2) as f64
    }
}

/// The option of a spec that names these rules: `take=1+2+3` or `code=0.77`.
impl fmt::Display for HeapRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.code {
            Some(code) => write!(f, "code={code}"),
            None => write!(f, "take={}", joined(&self.leaving_one, "+")),
        }
    }
}
