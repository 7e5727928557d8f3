//! Reads a PSVN file, which is a stream of words in either case.

use std::iter::Peekable;

use antipode_search::wording::counted;
use hashbrown::HashMap;

use super::rule::{Rule, Term};
use super::system::{MAX_FAN_OUT, System};
use crate::messages::{at_line, quoted};
use crate::{Error, invalid, too_large};

const MAX_PLACES: usize = 4096;
const MAX_VALUES: usize = 256;
/// The most rules and goals together.
const MAX_RULES: usize = 1 << 16;
/// The most that their number times that of all places' values may be, which keeps the sets of
/// rules for each value within 32 MiB.
const MAX_RULES_TIMES_VALUES: usize = 1 << 28;
/// The most places that all rules and goals may mention together.
const MAX_ENTRIES: usize = 1 << 19;
const MAX_COST: u64 = u32::MAX as u64;
const KEYWORDS: [&str; 6] = ["domain", "goal", "label", "cost", "=>", "-"];

/// The values that some places take.
pub(super) struct Domain {
    pub(super) name: String,
    pub(super) values: Vec<String>,
    /// By their names in lower case.
    numbers: HashMap<String, u8>,
}

impl Domain {
    fn new(name: &str, values: Vec<String>) -> Result<Self, Error> {
        let mut numbers = HashMap::new();
        for (number, value) in values.iter().enumerate() {
            if KEYWORDS.contains(&&*value.to_lowercase()) || value.starts_with('*') {
                invalid!(
                    "{} cannot be a value of {}; is the count right?",
                    quoted(value),
                    quoted(name)
                );
            } else if numbers.insert(value.to_lowercase(), number as u8).is_some() {
                invalid!("the domain {} has {} twice", quoted(name), quoted(value));
            }
        }
        Ok(Domain { name: name.to_owned(), values, numbers })
    }

    pub(super) fn value(&self, word: &str) -> Option<u8> {
        self.numbers.get(&word.to_lowercase()).copied()
    }

    /// Its values, for a message.
    pub(super) fn listed(&self) -> String {
        match &self.values[..] {
            [first, second, _, _, _, _, .., last] => format!("{first}, {second}, …, {last}"),
            values => values.join(", "),
        }
    }
}

/// What a file calls things.
#[derive(Default)]
pub(super) struct Names {
    pub(super) domains: Vec<Domain>,
    /// The label of each rule.
    pub(super) labels: Vec<String>,
}

impl Names {
    pub(super) fn domain_named(&self, name: &str) -> Option<usize> {
        let name = name.to_lowercase();
        self.domains.iter().position(|domain| domain.name.to_lowercase() == name)
    }
}

/// The words of a text with their lines. A comment starts with a word that starts with `#` or `;`.
pub(super) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.lines().zip(1..).flat_map(|(line, number)| {
        let words = line.split_whitespace().take_while(|word| !word.starts_with(['#', ';']));
        words.map(move |word| (number, word))
    })
}

/// The size of a domain written as `5` or `5N`, and its first value.
fn numeric(word: &str) -> Option<(usize, usize)> {
    let digits = word.strip_suffix(['n', 'N']).unwrap_or(word);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| (digits.parse().unwrap_or(usize::MAX), word.len() - digits.len()))
}

/// The variables of one rule: each name with its number, and each one's smallest domain.
#[derive(Default)]
struct Variables {
    numbers: HashMap<String, u16>,
    domains: Vec<usize>,
}

impl Variables {
    fn fresh(&mut self, domain: usize) -> u16 {
        self.domains.push(domain);
        self.domains.len() as u16 - 1
    }
}

struct Reader<'a> {
    words: Peekable<Box<dyn Iterator<Item = (usize, &'a str)> + 'a>>,
    /// The line of the last word taken.
    line: usize,
    names: Names,
    system: System,
}

pub(super) fn read(text: &str) -> Result<(System, Names), Error> {
    let words: Box<dyn Iterator<Item = _>> = Box::new(words(text.trim_start_matches('\u{feff}')));
    let system = System { sizes: vec![], domains: vec![], rules: vec![], goals: vec![] };
    let mut reader = Reader { words: words.peekable(), line: 1, names: Names::default(), system };
    let outcome = reader.header().and_then(|()| reader.body());
    at_line(reader.line, outcome).map(|()| (reader.system, reader.names))
}

impl<'a> Reader<'a> {
    fn next(&mut self, wanted: &str) -> Result<&'a str, Error> {
        let Some((line, word)) = self.words.next() else {
            invalid!("the file ends before {wanted}")
        };
        self.line = line;
        Ok(word)
    }

    fn takes(&mut self, keyword: &str) -> bool {
        let taken = self.words.next_if(|(_, word)| word.eq_ignore_ascii_case(keyword));
        taken.inspect(|(line, _)| self.line = *line).is_some()
    }

    fn number(&mut self, what: &str, least: u64, most: u64) -> Result<u64, Error> {
        let word = self.next(what)?;
        match numeric(word) {
            Some((number, 0)) if number as u64 > most => {
                too_large!("{what}, {}, is past the limit of {most}", quoted(word))
            }
            Some((number, 0)) if number as u64 >= least => Ok(number as u64),
            _ => invalid!("{what} must be a whole number from {least} up, not {}", quoted(word)),
        }
    }

    fn header(&mut self) -> Result<(), Error> {
        while self.takes("domain") {
            let name = self.next("the name of a domain")?;
            if numeric(name).is_some() {
                invalid!("{} is the name of a domain of numbers; choose another", quoted(name));
            } else if self.names.domain_named(name).is_some() {
                invalid!("there is already a domain {}", quoted(name));
            } else if self.names.domains.len() == MAX_PLACES {
                too_large!("there are more domains than the limit of {MAX_PLACES}");
            }
            let count = self.number("the number of values", 1, MAX_VALUES as u64)?;
            let values =
                (0..count).map(|_| self.next("the domain's last value").map(str::to_owned));
            let domain = Domain::new(name, values.collect::<Result<_, _>>()?)?;
            self.names.domains.push(domain);
        }
        let places = self.number("the length of a state", 1, MAX_PLACES as u64)?;
        for place in 1..=places {
            let word = self.next("the domain of each place")?;
            let domain = match (self.names.domain_named(word), numeric(word)) {
                (Some(known), _) => known,
                (None, Some((count @ 1..=MAX_VALUES, first))) => {
                    let values = (first..first + count).map(|value| value.to_string());
                    self.names.domains.push(Domain::new(word, values.collect())?);
                    self.names.domains.len() - 1
                }
                (None, Some((1.., _))) => {
                    too_large!(
                        "the domain {} is past the limit of {MAX_VALUES} values",
                        quoted(word)
                    )
                }
                _ => invalid!(
                    "{} is no domain for place {place} of {places}: write a number of values, or a name that a DOMAIN has given",
                    quoted(word)
                ),
            };
            self.system.domains.push(domain);
            self.system.sizes.push(self.names.domains[domain].values.len() as u16);
        }
        Ok(())
    }

    fn body(&mut self) -> Result<(), Error> {
        let values: usize = self.system.sizes.iter().map(|&size| usize::from(size)).sum();
        let (most, mut fan_out, mut entries) =
            (MAX_RULES.min(MAX_RULES_TIMES_VALUES / values), 0_u64, 0);
        while self.words.peek().is_some() {
            let is_goal = self.takes("goal");
            let rule = if is_goal { self.goal()? } else { self.rule()? };
            entries += rule.entries.len();
            if is_goal {
                self.system.goals.push(rule);
            } else {
                fan_out = fan_out.saturating_add(rule.action().choices);
                self.system.rules.push(rule);
            }
            if fan_out > MAX_FAN_OUT {
                too_large!(
                    "the rules so far give a state up to {fan_out} successors, past the limit of {MAX_FAN_OUT}; use fewer variables that only the right side has"
                );
            } else if self.system.rules.len() + self.system.goals.len() > most {
                too_large!(
                    "states like these take at most {most} rules and goals; use variables to write fewer"
                );
            } else if entries > MAX_ENTRIES {
                too_large!(
                    "rules and goals may mention at most {MAX_ENTRIES} places in all; use variables to write fewer"
                );
            }
        }
        Ok(())
    }

    /// A term for each place, or `None` for a dash.
    fn side(&mut self, what: &str, variables: &mut Variables) -> Result<Vec<Option<Term>>, Error> {
        let (places, mut terms) = (self.system.sizes.len(), Vec::new());
        let first_line = self.words.peek().map_or(self.line, |word| word.0);
        for place in 0..places {
            let word = self.next(&format!("{what} has its {}", counted(places, "place")))?;
            let (word, number) =
                (word.strip_prefix('*').unwrap_or(word), self.system.domains[place]);
            let (domain, key) = (&self.names.domains[number], word.to_lowercase());
            terms.push(match domain.value(word) {
                Some(value) => Some(Term::Value(value)),
                None if word == "-" => None,
                None if key == "domain" => invalid!("a DOMAIN must come before the length of a state"),
                None if word.is_empty() || KEYWORDS.contains(&&*key) => {
                    let begun = (first_line != self.line).then(|| format!(" from line {first_line}"));
                    invalid!(
                        "{what}{} has only {} before {}, but a state has {places}",
                        begun.unwrap_or_default(),
                        counted(place, "place"),
                        quoted(if word.is_empty() { "*" } else { word })
                    )
                }
                None if word.parse::<i64>().is_ok() => invalid!(
                    "{} is no value of place {}, which takes {}",
                    quoted(word),
                    place + 1,
                    domain.listed()
                ),
                None => {
                    let known = variables.numbers.get(&key).copied();
                    let variable = known.unwrap_or_else(|| variables.fresh(number));
                    variables.numbers.insert(key, variable);
                    let smallest = &mut variables.domains[usize::from(variable)];
                    let other = &self.names.domains[*smallest];
                    let mut pairs = domain.values.iter().zip(&other.values);
                    if *smallest != number && pairs.any(|(a, b)| a.to_lowercase() != b.to_lowercase()) {
                        let [word, a, b] = [word, &other.name, &domain.name].map(quoted);
                        invalid!("the variable {word} stands in places of the domains {a} and {b}, whose values differ");
                    } else if domain.values.len() < other.values.len() {
                        *smallest = number;
                    }
                    Some(Term::Variable(variable))
                }
            });
        }
        Ok(terms)
    }

    fn joined(&self, sides: [Vec<Option<Term>>; 2], mut variables: Variables, cost: u64) -> Rule {
        let mut entries = Vec::new();
        for (place, terms) in sides[0].iter().zip(&sides[1]).enumerate() {
            let mut fresh = || Term::Variable(variables.fresh(self.system.domains[place]));
            entries.extend(match terms {
                (None, None) => None,
                (Some(before), after) => Some((place, *before, after.unwrap_or(*before))),
                (None, Some(after)) => Some((place, fresh(), *after)),
            });
        }
        let range = |&domain: &usize| self.names.domains[domain].values.len() as u16;
        Rule::new(entries, variables.domains.iter().map(range).collect(), cost)
            .tidied(&self.system.sizes)
    }

    fn goal(&mut self) -> Result<Rule, Error> {
        let mut variables = Variables::default();
        let mut terms = self.side("the goal", &mut variables)?;
        for (term, &domain) in terms.iter_mut().zip(&self.system.domains) {
            term.get_or_insert_with(|| Term::Variable(variables.fresh(domain)));
        }
        Ok(self.joined([vec![None; terms.len()], terms], variables, 0))
    }

    fn rule(&mut self) -> Result<Rule, Error> {
        let mut variables = Variables::default();
        let left = self.side("the left side", &mut variables)?;
        let arrow = self.next("the rule's `=>`")?;
        if arrow != "=>" {
            let places = counted(left.len(), "place");
            invalid!("`=>` must follow the {places} of a left side, not {}", quoted(arrow));
        }
        let right = self.side("the right side", &mut variables)?;
        let (mut label, mut cost) = (None, None);
        loop {
            if label.is_none() && self.takes("label") {
                label = Some(self.next("the label")?.to_owned());
            } else if cost.is_none() && self.takes("cost") {
                cost = Some(self.number("the cost", 0, MAX_COST)?);
            } else {
                break;
            }
        }
        let number = self.names.labels.len() + 1;
        self.names.labels.push(label.unwrap_or_else(|| format!("rule_{number}")));
        Ok(self.joined([left, right], variables, cost.unwrap_or(1)))
    }
}
