//! Not-All-Equal 3-SAT formulas, and their DIMACS form.

use antipode_puzzles::messages::quoted;
use antipode_puzzles::{Error, invalid, too_large};
use antipode_search::wording::counted;

/// The most variables that a formula may declare.
const MAX_VARIABLES: usize = 1 << 24;

/// Clauses of at most three literals. A clause holds when it has a true and a false literal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula {
    variables: usize,
    clauses: Vec<Vec<i32>>,
}

impl Formula {
    /// Reads DIMACS CNF: `c` comments, the line `p cnf VARIABLES CLAUSES`, and clauses that end in
    /// 0, laid out on lines in any way. A line `%` ends the formula. An error names the line.
    pub fn parse_dimacs(text: &str) -> Result<Self, Error> {
        let numbered = text.lines().map(str::trim).zip(1..);
        let mut lines = numbered
            .take_while(|(line, _)| !line.starts_with('%'))
            .filter(|(line, _)| !line.is_empty() && !line.starts_with(['c', 'C']));
        let (header, header_line) = lines.next().unwrap_or(("", text.lines().count().max(1)));
        let Some((variables, declared)) = parse_header(header) else {
            let found =
                if header.is_empty() { "the end of the file".into() } else { quoted(header) };
            invalid!("line {header_line}: expected `p cnf VARIABLES CLAUSES`, but found {found}");
        };
        if variables > MAX_VARIABLES {
            too_large!(
                "line {header_line}: {variables} variables are past the limit of {MAX_VARIABLES}"
            );
        }
        let (mut clauses, mut clause) = (Vec::new(), Vec::new());
        let words = lines.flat_map(|(text, line)| text.split_whitespace().map(move |w| (w, line)));
        for (word, line) in words {
            match word.parse::<i32>().ok().filter(|l| l.unsigned_abs() as usize <= variables) {
                None => {
                    let variables = counted(variables, "variable");
                    invalid!("line {line}: {} is not a literal of {variables}", quoted(word))
                }
                Some(_) if clauses.len() == declared => {
                    invalid!("line {line}: more clauses than the {declared} declared")
                }
                Some(0) => clauses.push(std::mem::take(&mut clause)),
                Some(literal) if clause.contains(&literal) => {}
                Some(_) if clause.len() == 3 => {
                    invalid!("line {line}: a clause has at most three literals, and ends in 0")
                }
                Some(literal) => clause.push(literal),
            }
        }
        // Many files leave out the last 0.
        clauses.extend((!clause.is_empty()).then_some(clause));
        if clauses.len() != declared {
            let (declared, found) = (counted(declared, "clause"), clauses.len());
            invalid!(
                "line {header_line}: the header declares {declared}, but the file has {found}"
            );
        }
        Ok(Formula { variables, clauses })
    }

    /// The number of variables.
    pub fn variables(&self) -> usize {
        self.variables
    }

    /// The distinct literals of each clause: `v` for variable v, counted from 1, and `-v` for not v.
    pub fn clauses(&self) -> &[Vec<i32>] {
        &self.clauses
    }

    /// Whether this gives every variable a value, and every clause a true and a false literal.
    pub fn is_satisfied_by(&self, assignment: &[bool]) -> bool {
        let value =
            |literal: &i32| assignment[literal.unsigned_abs() as usize - 1] == (*literal > 0);
        let holds = |clause: &Vec<i32>| clause.iter().any(value) && !clause.iter().all(value);
        assignment.len() == self.variables && self.clauses.iter().all(holds)
    }
}

fn parse_header(line: &str) -> Option<(usize, usize)> {
    match line.to_ascii_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        ["p", "cnf", variables, clauses] => Some((variables.parse().ok()?, clauses.parse().ok()?)),
        _ => None,
    }
}
