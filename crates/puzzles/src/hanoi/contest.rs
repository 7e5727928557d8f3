//! The input and output of three contest tasks.
//!
//! The **classic** task gives the number of discs, and wants the count of moves from A to C and
//! then each move. **New Hanoi** (Luogu P1242) also gives three start pegs and three goal pegs,
//! each as a count and its discs from the bottom up, and wants the moves and then their count.
//! **UVa 10795** gives many cases, each as the peg of every disc, and wants only the counts.

use std::io::{self, Write};

use antipode_search::wording::counted;

use super::puzzle::{Hanoi, Move, Position, Rules, letter};
use crate::messages::quoted;
use crate::{Error, invalid};

/// Which task an input belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A whole tower from A to C.
    Classic,
    /// Any position to any other.
    NewHanoi,
}

impl Format {
    /// Writes the line that the task wants for a move.
    pub fn write_move(self, step: Move, out: &mut impl Write) -> io::Result<()> {
        if self == Format::NewHanoi {
            write!(out, "move {} ", step.disc)?;
        }
        let mut line = *b"from ? to ?\n";
        (line[5], line[10]) = (letter(step.from) as u8, letter(step.to) as u8);
        out.write_all(&line)
    }
}

/// One input of either task.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The task, told by whether anything follows the first number.
    pub format: Format,
    /// The puzzle, on three pegs.
    pub hanoi: Hanoi,
    /// The start.
    pub from: Position,
    /// The goal.
    pub to: Position,
}

/// The numbers of an input, whatever lines they are on.
struct Numbers<'a> {
    words: std::iter::Peekable<Box<dyn Iterator<Item = (usize, &'a str)> + 'a>>,
    /// The line of the last number read.
    line: usize,
}

impl<'a> Numbers<'a> {
    fn new(text: &'a str) -> Self {
        let lines = text.lines().zip(1..);
        let words =
            lines.flat_map(|(line, number)| line.split_whitespace().map(move |w| (number, w)));
        let words: Box<dyn Iterator<Item = _>> = Box::new(words);
        Numbers { words: words.peekable(), line: 1 }
    }

    fn next(&mut self, wanted: impl Fn() -> String) -> Result<usize, Error> {
        let Some((line, word)) = self.words.next() else {
            invalid!("line {}: the input ends before {}", self.line, wanted());
        };
        self.line = line;
        match word.parse() {
            Ok(number) => Ok(number),
            Err(_) => invalid!("line {line}: expected {}, found {}", wanted(), quoted(word)),
        }
    }

    /// Reads three pegs. `which` is `start` or `goal`.
    fn position(&mut self, discs: usize, which: &str) -> Result<Position, Error> {
        let mut pegs = vec![None; discs];
        for peg in 0..3 {
            let name = format!("{which} peg {}", letter(peg));
            let count = self.next(|| format!("the number of discs on {name}"))?;
            if count > discs {
                let (line, found) = (self.line, counted(count, "disc"));
                invalid!("line {line}: {name} has {found}, of {discs} in all");
            }
            let mut listed = Vec::new();
            for index in 1..=count {
                let disc = self.next(|| format!("disc {index} of the {count} on {name}"))?;
                let line = self.line;
                let Some(place) = disc.checked_sub(1).and_then(|disc| pegs.get_mut(disc)) else {
                    invalid!("line {line}: {name} has disc {disc}, but discs are 1 to {discs}");
                };
                if let Some(first) = place.replace(peg).map(letter) {
                    invalid!(
                        "line {line}: disc {disc} is repeated on {name}; it is already on {first}"
                    );
                }
                listed.push(disc);
            }
            // Increasing order can only mean that the peg is listed from the top down.
            if !listed.is_sorted() && !listed.iter().rev().is_sorted() {
                let line = self.line;
                invalid!(
                    "line {line}: the discs on {name} are in no order; list them from largest to smallest"
                );
            }
        }
        if let Some(missing) = pegs.iter().position(Option::is_none) {
            invalid!(
                "line {}: disc {} is missing from the {which} position",
                self.line,
                missing + 1
            );
        }
        Ok(Position { pegs: pegs.into_iter().flatten().collect() })
    }
}

/// Reads the cases of UVa 10795: a number of discs, the peg of each from the smallest at the start,
/// the same at the goal, and a 0 after the last case.
pub fn parse_cases(text: &str) -> Result<Vec<Problem>, Error> {
    let (mut numbers, mut cases) = (Numbers::new(text), Vec::new());
    loop {
        let discs = numbers.next(|| "the number of discs of a case, or the final 0".to_owned())?;
        if discs == 0 {
            return match numbers.words.next() {
                Some((line, word)) => invalid!("line {line}: {} follows the final 0", quoted(word)),
                None => Ok(cases),
            };
        }
        let hanoi = Hanoi::new(discs, 3, Rules::Classic)?;
        let mut peg = |disc: usize| match numbers.next(|| format!("the peg of disc {disc}"))? {
            peg @ 1..=3 => Ok(peg as u8 - 1),
            peg => invalid!(
                "line {}: disc {disc} is on peg {peg}, but the pegs are 1 to 3",
                numbers.line
            ),
        };
        let mut position =
            || (1..=discs).map(&mut peg).collect::<Result<_, _>>().map(|pegs| Position { pegs });
        cases.push(Problem { format: Format::NewHanoi, hanoi, from: position()?, to: position()? });
    }
}

/// Reads the input of the classic task or of New Hanoi. Any white space separates numbers, and
/// errors name the line.
pub fn parse(text: &str) -> Result<Problem, Error> {
    let mut numbers = Numbers::new(text);
    let discs = numbers.next(|| "the number of discs".to_owned())?;
    if discs == 0 {
        invalid!("line {}: there must be at least one disc", numbers.line);
    }
    let hanoi = Hanoi::new(discs, 3, Rules::Classic)?;
    if numbers.words.peek().is_none() {
        let (from, to) = (hanoi.tower(0), hanoi.tower(2));
        return Ok(Problem { format: Format::Classic, hanoi, from, to });
    }
    let (from, to) = (numbers.position(discs, "start")?, numbers.position(discs, "goal")?);
    if let Some((line, word)) = numbers.words.next() {
        invalid!("line {line}: {} follows the last goal peg", quoted(word));
    }
    Ok(Problem { format: Format::NewHanoi, hanoi, from, to })
}

/// The New Hanoi input for two three-peg positions.
pub fn new_hanoi_input(from: &Position, to: &Position) -> String {
    let mut input = format!("{}\n", from.pegs.len());
    for (position, peg) in [from, to].into_iter().flat_map(|p| [(p, 0), (p, 1), (p, 2)]) {
        let discs = (1..=position.pegs.len()).rev().filter(|disc| position.pegs[disc - 1] == peg);
        input += &discs.clone().count().to_string();
        input.extend(discs.map(|disc| format!(" {disc}")));
        input.push('\n');
    }
    input
}
