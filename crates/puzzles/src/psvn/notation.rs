//! How people write the states and moves of a PSVN file.
//!
//! A move is its rule's label. `@` and the rule's number follow where that would not tell which rule
//! is meant, and `=` and a value for each variable that only the right side has.

use antipode_search::wording::counted;
use hashbrown::HashMap;

use super::reader::Domain;
use super::space::{Move, Psvn};
use crate::messages::quoted;
use crate::{Arrangement, Error, invalid, written};

/// A name with an underscore for each character that means something in a list of moves.
fn as_word(name: &str) -> String {
    let plain = |c: char| if c.is_alphanumeric() || "_-+.<>!?".contains(c) { c } else { '_' };
    name.chars().map(plain).collect()
}

pub(super) struct Labels {
    words: Vec<String>,
    /// The rules that have each word, in lower case.
    rules: HashMap<String, Vec<usize>>,
}

impl Labels {
    pub(super) fn new(labels: &[String]) -> Self {
        let words: Vec<_> = labels.iter().map(|label| as_word(label)).collect();
        let mut rules: HashMap<_, Vec<_>> = HashMap::new();
        for (rule, word) in words.iter().enumerate() {
            rules.entry(word.to_lowercase()).or_default().push(rule);
        }
        Labels { words, rules }
    }

    fn namesakes(&self, rule: usize) -> &[usize] {
        &self.rules[&self.words[rule].to_lowercase()]
    }
}

impl Psvn {
    pub(super) fn domain(&self, place: usize) -> &Domain {
        &self.0.names.domains[self.0.system.domains[place]]
    }

    /// Reads a value for each place: separated by spaces, or as a list in any brackets.
    pub fn parse_state(&self, text: &str) -> Result<Arrangement, Error> {
        let places = self.0.system.sizes.len();
        let read = |words: Vec<&str>| {
            if words.len() != places {
                invalid!("found {}, but a state has {places}", counted(words.len(), "value"));
            }
            let value = |(place, word): (usize, &str)| match self.domain(place).value(word) {
                Some(value) => Ok(value),
                None => invalid!(
                    "{} is no value of place {}, which takes {}",
                    quoted(word),
                    place + 1,
                    self.domain(place).listed()
                ),
            };
            words.into_iter().enumerate().map(value).collect::<Result<_, _>>().map(Arrangement)
        };
        // A value may itself hold a comma or a bracket.
        read(text.split_whitespace().collect()).or_else(|_| read(written::entries(text, places)))
    }

    /// A state as [`Psvn::parse_state`] reads it.
    pub fn format_state(&self, state: &Arrangement) -> String {
        let word = |(place, &value)| &*self.domain(place).values[usize::from(value)];
        state.0.iter().enumerate().map(word).collect::<Vec<&str>>().join(" ")
    }

    /// The word for each value of a free variable: its name, unless the names are not all fit for that.
    fn choice_words(&self, (range, places): &(u16, Vec<usize>)) -> Vec<String> {
        let names = &self.domain(places[0]).values[..usize::from(*range)];
        match names.iter().all(|name| as_word(name) == *name) {
            true => names.to_vec(),
            false => (0..*range).map(|value| value.to_string()).collect(),
        }
    }

    /// Reads a move such as `cross`, `cross@7` or `paint=red`, without asking whether it is legal.
    pub fn parse_move(&self, text: &str) -> Result<Move, Error> {
        let lower = text.to_lowercase();
        let mut parts = lower.split('=');
        let (name, values) = (parts.next().unwrap_or_default(), Vec::from_iter(parts));
        let (label, number) = name.split_once('@').map_or((name, None), |(a, b)| (a, Some(b)));
        let Some(rules) =
            self.0.labels.rules.get(&as_word(label)).filter(|_| as_word(label) == label)
        else {
            invalid!("{} is not a move: no rule has that label", quoted(text));
        };
        let rule = match number {
            None if values.is_empty() || rules.len() == 1 => rules[0],
            None => invalid!(
                "several rules have the label {}; say which, as in {label}@{}",
                quoted(label),
                rules[0] + 1
            ),
            Some(number) => match rules.iter().find(|&rule| number.parse() == Ok(rule + 1)) {
                Some(&rule) => rule,
                None => {
                    invalid!("rule {} does not have the label {}", quoted(number), quoted(label))
                }
            },
        };
        let (action, is_by_label) =
            (&self.0.forward.list[rule], number.is_none() && rules.len() > 1);
        let value = |(free, word): (_, &&str)| {
            self.choice_words(free).iter().position(|known| known.to_lowercase() == *word)
        };
        match action.free.iter().zip(&values).map(value).collect::<Option<Vec<_>>>() {
            _ if is_by_label => Ok(Move { is_by_label, ..Move::new(rule, 0) }),
            Some(chosen) if values.len() == action.free.len() => {
                Ok(Move::new(rule, action.choice(|variable| chosen[variable] as u8)))
            }
            None => invalid!("{} is not a move: its rule cannot choose that value", quoted(text)),
            _ => invalid!(
                "{} is not a move: its rule chooses {}, as in {}",
                quoted(text),
                counted(action.free.len(), "value"),
                self.format_move(Move::new(rule, 0))
            ),
        }
    }

    /// A move as [`Psvn::parse_move`] reads it.
    pub fn format_move(&self, step: Move) -> String {
        let (rule, labels) = (step.rule as usize, &self.0.labels);
        let (mut word, action) = (labels.words[rule].clone(), &self.0.forward.list[rule]);
        if step.is_by_label {
            return word;
        } else if labels.namesakes(rule).len() > 1 {
            word += &format!("@{}", rule + 1);
        }
        for (free, value) in action.free.iter().zip(action.chosen(step.choice.into())) {
            word = word + "=" + &self.choice_words(free)[usize::from(value)];
        }
        word
    }

    /// The rules with this one's label that apply to a state.
    fn candidates(&self, state: &Arrangement, rule: usize) -> Vec<usize> {
        let namesakes = self.0.labels.namesakes(rule).iter().copied();
        namesakes.filter(|&rule| self.0.forward.list[rule].applies(&state.0)).collect()
    }

    /// Makes a move and returns its cost, or says why it is illegal and leaves the state alone.
    pub fn play(&self, state: &mut Arrangement, step: Move) -> Result<u64, Error> {
        let (actions, mut rule) = (&self.0.forward.list, step.rule as usize);
        if step.is_by_label {
            match self.candidates(state, rule)[..] {
                [] => invalid!("no rule with this label applies here"),
                [only] if actions[only].free.is_empty() => rule = only,
                [first, ..] => invalid!(
                    "the label alone does not say which move is meant here; write it as in {}",
                    self.format_move(Move::new(first, 0))
                ),
            }
        } else if !actions[rule].applies(&state.0) {
            invalid!("the left side of its rule does not match here");
        }
        *state = actions[rule].result(&state.0, step.choice.into());
        Ok(actions[rule].cost)
    }

    /// The moves of a path, each known by its label alone wherever that is enough.
    pub fn plainly(&self, start: &Arrangement, path: Vec<Move>) -> Vec<Move> {
        let mut state = start.clone();
        let plain = |step: Move| {
            let (rule, action) = (step.rule as usize, &self.0.forward.list[step.rule as usize]);
            let is_by_label = action.free.is_empty() && self.candidates(&state, rule) == [rule];
            state = action.result(&state.0, step.choice.into());
            Move { is_by_label, ..step }
        };
        path.into_iter().map(plain).collect()
    }
}
