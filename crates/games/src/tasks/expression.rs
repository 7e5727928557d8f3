//! The language of `--losing-if`: whole numbers, comparisons and logic.
//!
//! An arithmetic fault is a value that spreads upwards, so `b != 0 && a % b == 0` can discard it.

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
const BINARY: [(&str, u8, Apply); 18] = [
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

/// How tightly `-x` and `!x` bind. Each is read as a binary operator with 0 on its left.
const PREFIX: u8 = 9;

/// One step of a rule in postfix order.
#[derive(Clone, Copy)]
enum Step {
    Constant(Term),
    Variable(usize),
    Operator(u8, Apply),
}

/// A token as it is written, and its step unless it is a bracket; or else what is wrong.
type Token<'a> = Result<(&'a str, Option<Step>), String>;

/// The first token of `rest`, where a value must start. The heaps are `a`, `b`, `c` and so on.
fn value_token(rest: &str, heaps: usize) -> Token<'_> {
    let word = rest.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
    let last = b'a' + heaps.min(26) as u8 - 1;
    let step = match (word.as_bytes(), rest.as_bytes()) {
        (_, [b'(', ..]) => return Ok(("(", None)),
        (_, [b'-', ..]) => Step::Operator(PREFIX, |a, b| checked(a, b, i64::checked_sub)),
        (_, [b'!', ..]) if !rest.starts_with("!=") => Step::Operator(PREFIX, |_, b| not(b)),
        ([], _) => return Err("a number, a heap or `(` is needed".to_owned()),
        (b"true" | b"false", _) => Step::Constant(Truth(word == "true")),
        (b"n", _) if heaps == 1 => Step::Variable(0),
        (&[letter], _) if (b'a'..=last).contains(&letter) => Step::Variable((letter - b'a').into()),
        (digits, _) if digits.iter().all(u8::is_ascii_digit) => match word.parse() {
            Ok(number) => Step::Constant(Number(number)),
            Err(_) => return Err(format!("{} does not fit in 64 bits", quoted(word))),
        },
        _ => {
            let all = format!("heaps are `a` to `{}`", char::from(last));
            let known = if heaps == 1 { "heap is `a` or `n`" } else { &all };
            return Err(format!("{} is unknown; the {known}", quoted(word)));
        }
    };
    Ok((&rest[..word.len().max(1)], Some(step)))
}

/// The first token of `rest`, where a value has just ended inside `depth` brackets.
fn operator_token(rest: &str, depth: usize) -> Token<'_> {
    match BINARY.into_iter().find(|(name, ..)| rest.starts_with(name)) {
        Some((name, binding, apply)) => Ok((name, Some(Step::Operator(binding, apply)))),
        None if rest.is_empty() => Err("a `)` is missing".to_owned()),
        None if rest.starts_with(')') && depth > 0 => Ok((")", None)),
        None if rest.starts_with(')') => Err("this `)` closes nothing".to_owned()),
        None => Err(format!("an operator such as `==` is needed before {}", quoted(rest))),
    }
}

pub(super) struct Expression<'a> {
    pub(super) text: &'a str,
    pub(super) variables: usize,
    steps: Vec<Step>,
}

impl<'a> Expression<'a> {
    /// Dijkstra's shunting yard. An operator waits until one that binds no tighter follows it, and
    /// each bracket around it makes it tighter than any outside.
    pub(super) fn parse(text: &'a str, variables: usize) -> Result<Self, Error> {
        if text.len() > MAX_LENGTH {
            invalid!("the rule is longer than {MAX_LENGTH} bytes");
        }
        let (mut steps, mut waiting) = (Vec::new(), Vec::<((usize, u8), Step)>::new());
        let (mut rest, mut depth, mut needs_value) = (text.trim_start(), 0, true);
        while !rest.is_empty() || needs_value || depth > 0 {
            let token = match needs_value {
                _ if depth > MAX_NESTING => {
                    Err(format!("brackets are nested more than {MAX_NESTING} deep"))
                }
                true => value_token(rest, variables),
                false => operator_token(rest, depth),
            };
            let (token, step) = token.or_else(|problem| {
                let column = text[..text.len() - rest.len()].chars().count() + 1;
                invalid!("in the rule {} at column {column}: {problem}", quoted(text))
            })?;
            match step {
                None => depth = if token == "(" { depth + 1 } else { depth - 1 },
                Some(step @ Step::Operator(binding, _)) => {
                    let is_due = |top: &mut (_, _)| binding != PREFIX && top.0 >= (depth, binding);
                    steps.extend(std::iter::from_fn(|| waiting.pop_if(is_due)).map(|top| top.1));
                    steps.extend((binding == PREFIX).then_some(Step::Constant(Number(0))));
                    waiting.push(((depth, binding), step));
                }
                Some(value) => steps.push(value),
            }
            needs_value = token == "(" || matches!(step, Some(Step::Operator(..)));
            rest = rest[token.len()..].trim_start();
        }
        steps.extend(waiting.into_iter().rev().map(|top| top.1));
        Ok(Expression { text, variables, steps })
    }

    /// Whether the rule is true of these heaps, or why it has no value there.
    pub(super) fn holds(&self, sizes: &[u64]) -> Result<bool, &'static str> {
        let mut stack = SmallVec::<[Term; 8]>::new();
        for &step in &self.steps {
            match step {
                Step::Constant(term) => stack.push(term),
                Step::Variable(heap) => stack.push(sizes[heap].try_into().map_or(OVERFLOW, Number)),
                Step::Operator(_, apply) => {
                    let right = stack.pop().expect("an operator follows two values");
                    let left = stack.last_mut().expect("an operator follows two values");
                    *left = apply(*left, right);
                }
            }
        }
        match logical(Truth(true), stack[0], false) {
            Fault(fault) => Err(fault),
            term => Ok(term == Truth(true)),
        }
    }
}
