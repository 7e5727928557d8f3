//! Sequences of moves with groups, conjugates and commutators, as cubing.js writes them.

use std::iter::Peekable;

use crate::messages::quoted;
use crate::{Error, invalid, too_large};

pub(crate) const MAX_NESTING: usize = 64;
/// The most moves that brackets may stand for.
pub const MAX_MOVES: u64 = 1_000_000;

/// A sequence as it is written.
#[derive(Clone)]
pub enum Alg {
    /// A move, or several that are written together.
    Word(String),
    /// Some moves in a row, so many times.
    Repeated(Vec<Alg>, i64),
    /// `A B A'`, and for a commutator then `B'`.
    Bracket {
        /// `A` and `B`.
        parts: Box<[Alg; 2]>,
        /// Whether a comma parts them, and not a colon.
        is_commutator: bool,
    },
}

/// The power that follows a name or a bracket.
pub(crate) fn amount(text: &str) -> Option<i64> {
    if let Some(power) = text.strip_prefix(['^', '*']) {
        return power.parse::<i32>().ok().map(i64::from);
    }
    let (digits, sign) = text.strip_suffix('\'').map_or((text, 1), |digits| (digits, -1));
    if digits.is_empty() {
        return Some(sign);
    }
    let size = digits.parse::<u32>().ok().filter(|_| !digits.starts_with('+'))?;
    Some(sign * i64::from(size))
}

/// How many more brackets a text opens than it closes.
pub fn open_brackets(text: &str) -> i64 {
    text.bytes().map(|c| i64::from(b"([".contains(&c)) - i64::from(b")]".contains(&c))).sum()
}

/// Words and signs. A closing bracket keeps the amount that follows it.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().map(|line| line.split("//").next().unwrap_or_default());
    lines.flat_map(str::split_whitespace).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let first = rest.chars().next()?;
            let tail = &rest[first.len_utf8()..];
            let next_sign = || tail.find(|c| "()[],:".contains(c)).unwrap_or(tail.len());
            let more = if "([,:".contains(first) { 0 } else { next_sign() };
            let token;
            (token, rest) = rest.split_at(first.len_utf8() + more);
            Some(token)
        })
    })
}

/// Reads up to the sign that ends a sequence. Except directly within `[ ]`, a comma is a space.
fn sequence<'a>(
    tokens: &mut Peekable<impl Iterator<Item = &'a str>>,
    depth: usize,
    is_square: bool,
) -> Result<Vec<Alg>, Error> {
    if depth > MAX_NESTING {
        too_large!("brackets are nested past the limit of {MAX_NESTING}");
    }
    let mut items = Vec::new();
    while let Some(token) =
        tokens.next_if(|token| !token.starts_with([')', ']', ':']) && (*token != "," || !is_square))
    {
        let (inner, closing) = match token {
            "(" => (sequence(tokens, depth + 1, false)?, ')'),
            "[" => {
                let first = Alg::Repeated(sequence(tokens, depth + 1, true)?, 1);
                let Some(sign @ ("," | ":")) = tokens.next() else {
                    invalid!("a `[` needs a `,` or a `:` before its `]`")
                };
                let parts = Box::new([first, Alg::Repeated(sequence(tokens, depth + 1, true)?, 1)]);
                (vec![Alg::Bracket { parts, is_commutator: sign == "," }], ']')
            }
            "." | "," => continue,
            word => {
                items.push(Alg::Word(word.to_owned()));
                continue;
            }
        };
        let Some(rest) = tokens.next().and_then(|end| end.strip_prefix(closing)) else {
            invalid!("a `{token}` has no `{closing}`")
        };
        let Some(times) = amount(&rest.replace(['’', '′'], "'")) else {
            invalid!("{} is not an amount such as 2 or '", quoted(rest))
        };
        items.push(Alg::Repeated(inner, times));
    }
    Ok(items)
}

impl Alg {
    /// Reads brackets and `//` comments, and leaves the words as they are.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let mut tokens = tokens(text).peekable();
        let items = sequence(&mut tokens, 0, false)?;
        match tokens.next() {
            Some(stray) => invalid!("{} is outside any bracket", quoted(stray)),
            None => Ok(Alg::Repeated(items, 1)),
        }
    }

    /// Whether it has a bracket.
    pub fn is_nested(&self) -> bool {
        !matches!(self, Alg::Repeated(items, 1) if items.iter().all(|item| matches!(item, Alg::Word(_))))
    }

    /// The words that it comes to, and at least as many as any part of it does.
    fn size(&self) -> u64 {
        match self {
            Alg::Word(_) => 1,
            Alg::Repeated(items, times) => {
                let once = items.iter().map(Alg::size).fold(0, u64::saturating_add);
                once.saturating_mul(times.unsigned_abs().max(1))
            }
            Alg::Bracket { parts, is_commutator } => {
                let b = parts[1].size().saturating_mul(1 + u64::from(*is_commutator));
                parts[0].size().saturating_mul(2).saturating_add(b)
            }
        }
    }

    /// Its moves one by one, unless they are more than `most`. `read` gives those of a word.
    pub fn written_out<Move: Copy, E: From<Error>>(
        &self,
        most: u64,
        read: &mut dyn FnMut(&str) -> Result<Vec<Move>, E>,
        inverse: &mut dyn FnMut(Move) -> Result<Move, E>,
    ) -> Result<Vec<Move>, E> {
        let within = |moves: u64| match moves > most {
            true => Err(Error::TooLarge(format!(
                "the brackets stand for more than the limit of {MAX_MOVES} moves; write the moves out in a file"
            ))),
            false => Ok(()),
        };
        within(self.size())?;
        let undone = |moves: &[Move], inverse: &mut dyn FnMut(Move) -> Result<Move, E>| {
            moves.iter().rev().map(|&step| inverse(step)).collect::<Result<Vec<_>, E>>()
        };
        match self {
            Alg::Word(word) => read(word),
            Alg::Repeated(items, times) => {
                let mut once = Vec::new();
                for item in items {
                    once.extend(item.written_out(most, read, inverse)?);
                    within((once.len() as u64).saturating_mul(times.unsigned_abs().max(1)))?;
                }
                Ok(if *times < 0 { undone(&once, inverse)? } else { once }
                    .repeat(times.unsigned_abs() as usize))
            }
            Alg::Bracket { parts, is_commutator } => {
                let (a, b) = (
                    parts[0].written_out(most, read, inverse)?,
                    parts[1].written_out(most, read, inverse)?,
                );
                let last = if *is_commutator { undone(&b, inverse)? } else { Vec::new() };
                Ok([&a[..], &b, &undone(&a, inverse)?, &last].concat())
            }
        }
    }

    pub(crate) fn words(&self) -> Vec<&str> {
        match self {
            Alg::Word(word) => vec![word],
            Alg::Repeated(items, _) => items.iter().flat_map(Alg::words).collect(),
            Alg::Bracket { parts, .. } => parts.iter().flat_map(Alg::words).collect(),
        }
    }
}
