//! Sequences of moves with groups, conjugates and commutators, as cubing.js writes them.

use std::iter::Peekable;

use crate::messages::quoted;
use crate::{Error, invalid, too_large};

pub(super) const MAX_NESTING: usize = 64;

#[derive(Clone)]
pub(super) enum Alg {
    Word(String),
    /// Some moves in a row, so many times.
    Repeated(Vec<Alg>, i64),
    /// `A B A'`, and for a commutator then `B'`.
    Bracket {
        parts: Box<[Alg; 2]>,
        is_commutator: bool,
    },
}

/// The power that follows a name or a bracket.
pub(super) fn amount(text: &str) -> Option<i64> {
    if let Some(power) = text.strip_prefix('^') {
        return power.parse::<i32>().ok().map(i64::from);
    }
    let (digits, sign) = text.strip_suffix('\'').map_or((text, 1), |digits| (digits, -1));
    if digits.is_empty() {
        return Some(sign);
    }
    let size = digits.parse::<u32>().ok().filter(|_| !digits.starts_with('+'))?;
    Some(sign * i64::from(size))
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

/// Reads up to the sign that ends a sequence.
fn sequence<'a>(
    tokens: &mut Peekable<impl Iterator<Item = &'a str>>,
    depth: usize,
) -> Result<Vec<Alg>, Error> {
    if depth > MAX_NESTING {
        too_large!("brackets are nested past the limit of {MAX_NESTING}");
    }
    let mut items = Vec::new();
    while let Some(token) = tokens.next_if(|token| !token.starts_with([')', ']', ',', ':'])) {
        let (inner, closing) = match token {
            "(" => (sequence(tokens, depth + 1)?, ')'),
            "[" => {
                let first = Alg::Repeated(sequence(tokens, depth + 1)?, 1);
                let Some(sign @ ("," | ":")) = tokens.next() else {
                    invalid!("a `[` needs a `,` or a `:` before its `]`")
                };
                let parts = Box::new([first, Alg::Repeated(sequence(tokens, depth + 1)?, 1)]);
                (vec![Alg::Bracket { parts, is_commutator: sign == "," }], ']')
            }
            "." => continue,
            word => {
                items.push(Alg::Word(word.to_owned()));
                continue;
            }
        };
        let Some(rest) = tokens.next().and_then(|end| end.strip_prefix(closing)) else {
            invalid!("a `{token}` has no `{closing}`")
        };
        let Some(times) = amount(&rest.replace('’', "'")) else {
            invalid!("{} is not an amount such as 2 or '", quoted(rest))
        };
        items.push(Alg::Repeated(inner, times));
    }
    Ok(items)
}

impl Alg {
    pub(super) fn parse(text: &str) -> Result<Self, Error> {
        let mut tokens = tokens(text).peekable();
        let items = sequence(&mut tokens, 0)?;
        match tokens.next() {
            Some(stray) => invalid!("{} is outside any bracket", quoted(stray)),
            None => Ok(Alg::Repeated(items, 1)),
        }
    }

    pub(super) fn words(&self) -> Vec<&str> {
        match self {
            Alg::Word(word) => vec![word],
            Alg::Repeated(items, _) => items.iter().flat_map(Alg::words).collect(),
            Alg::Bracket { parts, .. } => parts.iter().flat_map(Alg::words).collect(),
        }
    }
}
