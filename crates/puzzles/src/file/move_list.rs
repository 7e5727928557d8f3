//! The list of generators that a user gives, in which a sequence between commas is one generator.

use super::definition::{Body, Definition, MAX_NAME_LENGTH, Move, Role};
use crate::messages::quoted;
use crate::written::{Alg, open_brackets};
use crate::{Error, invalid};

/// The items between commas that no bracket encloses or, with neither, between spaces.
pub(super) fn items(list: &str) -> Vec<String> {
    if !list.contains([',', '(', '[']) {
        return list.split_whitespace().map(str::to_owned).collect();
    }
    let (mut items, mut depth) = (vec![String::new()], 0);
    for part in list.split_inclusive(',') {
        depth += open_brackets(part);
        *items.last_mut().expect("there is one") +=
            if depth > 0 { part } else { part.trim_end_matches(',') };
        items.extend((depth <= 0).then(String::new));
    }
    items.into_iter().filter(|item| !item.trim().is_empty()).collect()
}

impl Definition {
    /// The generators of a list. Each sequence becomes a named move, such as `<R.U.R'>`.
    pub(super) fn choose(&mut self, list: &str) -> Result<Vec<Move>, Error> {
        let choose = |(item, number): (String, usize)| {
            let item = self.wca_line(&item).unwrap_or(item);
            let (alg, word) = (Alg::parse(&item)?, item.trim());
            if alg.words() == [word] {
                return self.unambiguous(word);
            }
            let words: Vec<String> = self
                .written_out(&alg)?
                .into_iter()
                .take(MAX_NAME_LENGTH)
                .map(|step| self.format_move(step))
                .collect();
            let name =
                Some(format!("<{}>", words.join("."))).filter(|name| name.len() <= MAX_NAME_LENGTH);
            let name = name.unwrap_or_else(|| format!("<{number}>"));
            if self.parse_move(&name).is_err() {
                self.add_move(&name, Role::Alias, Body::Derived(alg), 1)?;
                self.resolve(self.named.len() - 1, &mut Vec::new())?;
            }
            self.parse_move(&name)
        };
        items(list).into_iter().zip(1..).map(choose).collect()
    }

    /// A move, unless its word is both a name and a different power of another move.
    fn unambiguous(&self, word: &str) -> Result<Move, Error> {
        let step = self.parse_move(word)?;
        match self.readings(word).find(|&other| self.permutation(other) != self.permutation(step)) {
            Some(other) => {
                let [own, other] = [step, other]
                    .map(|step| format!("{}^{}", self.named[step.base].name, step.power));
                invalid!(
                    "{} is ambiguous: it may be the move of that name or a power of another; write `{own}` or `{other}`",
                    quoted(word)
                )
            }
            None => Ok(step),
        }
    }
}
