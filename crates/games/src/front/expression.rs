//! The language of `--losing-if`: whole numbers, comparisons and logic, evaluated by `exmex`.
//!
//! An arithmetic fault is a value that spreads upwards, so `b != 0 && a % b == 0` can discard it.

use std::str::FromStr;

use exmex::{BinOp, Express, FlatEx, MakeOperators, MatchLiteral, Operator};
use smallvec::SmallVec;

use crate::error::{Error, invalid, quoted};

const MAX_LENGTH: usize = 2000;
const MAX_NESTING: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Term {
    Number(i64),
    Truth(bool),
    Fault(&'static str),
}
use Term::{Fault, Number, Truth};

const OVERFLOW: Term = Fault("a result does not fit in 64 bits");
const NOT_A_NUMBER: Term = Fault("a number is needed where there is a comparison; add brackets");
const NOT_A_TRUTH: Term =
    Fault("a comparison is needed where there is a number; add `== 0` or `!= 0`");

impl Default for Term {
    fn default() -> Self {
        Number(0)
    }
}

impl FromStr for Term {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Number).or_else(|error| text.parse().map(Truth).map_err(|_| error))
    }
}

fn numeric(left: Term, right: Term, apply: impl Fn(i64, i64) -> Term) -> Term {
    match (left, right) {
        (Number(left), Number(right)) => apply(left, right),
        (Fault(fault), _) | (_, Fault(fault)) => Fault(fault),
        _ => NOT_A_NUMBER,
    }
}

fn checked(left: Term, right: Term, apply: impl Fn(i64, i64) -> Option<i64>) -> Term {
    numeric(left, right, |left, right| apply(left, right).map_or(OVERFLOW, Number))
}

fn dividing(left: Term, right: Term, apply: fn(i64, i64) -> Option<i64>) -> Term {
    if right == Number(0) { Fault("division by zero") } else { checked(left, right, apply) }
}

fn shifting(left: Term, right: Term, apply: fn(i128, i64) -> i128) -> Term {
    numeric(left, right, |number, places| match places {
        0..64 => apply(number.into(), places).try_into().map_or(OVERFLOW, Number),
        _ => Fault("a shift must be by 0 to 63 places"),
    })
}

/// `&&` if `decisive` is false, and `||` if it is true.
fn logical(left: Term, right: Term, decisive: bool) -> Term {
    match (left, right) {
        (Truth(truth), _) if truth == decisive => left,
        (Fault(_), _) => left,
        (Number(_), _) | (_, Number(_)) => NOT_A_TRUTH,
        _ => right,
    }
}

fn equal(left: Term, right: Term) -> Term {
    match (left, right) {
        (Truth(left), Truth(right)) => Truth(left == right),
        _ => numeric(left, right, |left, right| Truth(left == right)),
    }
}

fn not(term: Term) -> Term {
    match term {
        Truth(truth) => Truth(!truth),
        Number(_) => NOT_A_TRUTH,
        Fault(_) => term,
    }
}

type Apply = fn(Term, Term) -> Term;

/// Each operator and how tightly it binds, as in Rust. One that begins another comes after it.
const BINARY: [(&str, i64, Apply); 18] = [
    ("||", 0, |a, b| logical(a, b, true)),
    ("&&", 1, |a, b| logical(a, b, false)),
    ("<<", 6, |a, b| shifting(a, b, |a, b| a << b)),
    (">>", 6, |a, b| shifting(a, b, |a, b| a >> b)),
    ("==", 2, equal),
    ("!=", 2, |a, b| not(equal(a, b))),
    ("<=", 2, |a, b| numeric(a, b, |a, b| Truth(a <= b))),
    (">=", 2, |a, b| numeric(a, b, |a, b| Truth(a >= b))),
    ("<", 2, |a, b| numeric(a, b, |a, b| Truth(a < b))),
    (">", 2, |a, b| numeric(a, b, |a, b| Truth(a > b))),
    ("|", 3, |a, b| numeric(a, b, |a, b| Number(a | b))),
    ("^", 4, |a, b| numeric(a, b, |a, b| Number(a ^ b))),
    ("&", 5, |a, b| numeric(a, b, |a, b| Number(a & b))),
    ("+", 7, |a, b| checked(a, b, i64::checked_add)),
    ("-", 7, |a, b| checked(a, b, i64::checked_sub)),
    ("*", 8, |a, b| checked(a, b, i64::checked_mul)),
    ("/", 8, |a, b| dividing(a, b, i64::checked_div_euclid)),
    ("%", 8, |a, b| dividing(a, b, i64::checked_rem_euclid)),
];

#[derive(Clone, Debug)]
struct Language;

impl MakeOperators<Term> for Language {
    fn make<'a>() -> Vec<Operator<'a, Term>> {
        let binary = BINARY.into_iter().map(|(name, prio, apply)| {
            // Reordering would change which overflows occur.
            let operator = BinOp { apply, prio, is_commutative: false };
            match name {
                "-" => Operator::make_bin_unary(name, operator, |a| {
                    checked(Number(0), a, i64::checked_sub)
                }),
                _ => Operator::make_bin(name, operator),
            }
        });
        binary.chain([Operator::make_unary("!", not)]).collect()
    }
}

impl MatchLiteral for Language {
    fn is_literal(text: &str) -> Option<&str> {
        Some(first_word(text)).filter(|word| word.parse::<Term>().is_ok())
    }
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default()
}

/// The heap that a name stands for: `a`, `b`, `c` and so on, or `n` for the only one.
fn variable(name: &str, heaps: usize) -> Option<usize> {
    match name.as_bytes() {
        b"n" if heaps == 1 => Some(0),
        [letter @ b'a'..=b'z'] => Some(usize::from(letter - b'a')).filter(|&heap| heap < heaps),
        _ => None,
    }
}

/// The first token of `rest` where a value must start, or what is wrong with it.
fn value_token(rest: &str, heaps: usize) -> Result<&str, String> {
    match first_word(rest) {
        "" if rest.starts_with(['(', '-', '!']) && !rest.starts_with("!=") => Ok(&rest[..1]),
        "" => Err("a number, a heap or `(` is needed".to_owned()),
        word if word.parse::<Term>().is_ok() || variable(word, heaps).is_some() => Ok(word),
        word if word.bytes().all(|c| c.is_ascii_digit()) => {
            Err(format!("{} does not fit in 64 bits", quoted(word)))
        }
        word if heaps == 1 => Err(format!("{} is unknown; the heap is `a` or `n`", quoted(word))),
        word => Err(format!(
            "{} is unknown; the heaps are `a` to `{}`",
            quoted(word),
            char::from(b'a' + heaps.min(26) as u8 - 1)
        )),
    }
}

/// The tokens of a well-formed rule. `exmex` accepts more, and does not say where an error is.
fn tokens(text: &str, heaps: usize) -> Result<Vec<&str>, Error> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    let (mut depth, mut needs_value) = (0, true);
    while !rest.is_empty() || needs_value || depth > 0 {
        let operator = BINARY.iter().map(|(name, ..)| *name).find(|name| rest.starts_with(name));
        let token = match operator {
            _ if depth > MAX_NESTING => {
                Err(format!("brackets are nested more than {MAX_NESTING} deep"))
            }
            _ if needs_value => value_token(rest, heaps),
            Some(name) => Ok(name),
            None if rest.is_empty() => Err("a `)` is missing".to_owned()),
            None if rest.starts_with(')') && depth > 0 => Ok(")"),
            None if rest.starts_with(')') => Err("this `)` closes nothing".to_owned()),
            None => Err(format!("an operator such as `==` is needed before {}", quoted(rest))),
        };
        let token = token.or_else(|problem| {
            let column = text[..text.len() - rest.len()].chars().count() + 1;
            invalid!("in the rule {} at column {column}: {problem}", quoted(text))
        })?;
        depth = depth + usize::from(token == "(") - usize::from(token == ")");
        needs_value = token != ")" && first_word(token).is_empty();
        tokens.push(token);
        rest = rest[token.len()..].trim_start();
    }
    Ok(tokens)
}

pub(super) struct Expression {
    formula: FlatEx<Term, Language, Language>,
    /// The heap for each of the formula's variables.
    heaps: Vec<usize>,
}

impl Expression {
    pub(super) fn parse(text: &str, heaps: usize) -> Result<Self, Error> {
        if text.len() > MAX_LENGTH {
            invalid!("the rule is longer than {MAX_LENGTH} bytes");
        }
        let formula =
            FlatEx::<Term, Language, Language>::parse_wo_compile(&tokens(text, heaps)?.join(" "))
                .or_else(|error| invalid!("in the rule {}: {error}", quoted(text)))?;
        let heaps = formula.var_names().iter().filter_map(|name| variable(name, heaps)).collect();
        Ok(Expression { formula, heaps })
    }

    /// Whether the rule is true of these heaps, or why it has no value there.
    pub(super) fn holds(&self, sizes: &[u64]) -> Result<bool, &'static str> {
        let size = |&heap: &usize| sizes[heap].try_into().map_or(OVERFLOW, Number);
        let values: SmallVec<[Term; 8]> = self.heaps.iter().map(size).collect();
        match logical(
            Truth(true),
            self.formula.eval(&values).expect("every variable has a value"),
            false,
        ) {
            Fault(fault) => Err(fault),
            term => Ok(term == Truth(true)),
        }
    }
}
