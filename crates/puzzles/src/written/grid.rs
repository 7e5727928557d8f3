//! Lists and grids of entries: with spaces or commas, on one line or many, bare or in the brackets
//! of a programming language.

use antipode_search::wording::counted;

use crate::messages::quoted;
use crate::{Error, invalid};

const ROW_ENDS: &str = "\n;/])}";

/// Whether a character only separates entries.
pub(crate) fn is_punctuation(c: char) -> bool {
    c.is_whitespace() || ROW_ENDS.contains(c) || ",|[({\"'".contains(c)
}

/// The entries of each row. A row ends with its line, its closing bracket, a `/` or a `;`.
pub(crate) fn rows(text: &str) -> Vec<Vec<&str>> {
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    for piece in text.split_inclusive(is_punctuation) {
        // A word before `(` names a constructor, such as `array`.
        let word = piece.trim_end_matches(is_punctuation);
        let is_name = piece.ends_with('(') && word.starts_with(char::is_alphabetic);
        row.extend((!word.is_empty() && !is_name).then_some(word));
        if piece.ends_with(|c| ROW_ENDS.contains(c)) && !row.is_empty() {
            rows.push(std::mem::take(&mut row));
        }
    }
    rows.extend((!row.is_empty()).then_some(row));
    rows
}

/// All the entries, of which there should be `count`. Those of one character may be written
/// together, as in `120` or `12 03`.
pub(crate) fn entries(text: &str, count: usize) -> Vec<&str> {
    let words = rows(text).concat();
    let is_run = |word: &&str| word.is_ascii() && word.len() * words.len() == count;
    match count <= 10 && words.iter().all(is_run) {
        true => words.iter().flat_map(|word| (0..word.len()).map(|i| &word[i..=i])).collect(),
        false => words,
    }
}

/// Reads each of `count` numbers from `first` on exactly once, counted from 0 in the result.
pub(crate) fn permutation(
    words: &[&str],
    first: usize,
    count: usize,
    noun: &str,
) -> Result<Vec<usize>, Error> {
    let (mut values, mut is_seen) = (Vec::new(), vec![false; count]);
    for (word, place) in words.iter().zip(1..) {
        let value = word.parse::<usize>().ok().and_then(|value| value.checked_sub(first));
        let Some(value) = value.filter(|&value| value < count) else {
            let last = first + count - 1;
            invalid!("entry {place} is {}, but {noun}s are {first} to {last}", quoted(word));
        };
        if std::mem::replace(&mut is_seen[value], true) {
            invalid!("entry {place} repeats {noun} {}", value + first);
        }
        values.push(value);
    }
    if let Some(missing) = is_seen.iter().position(|is_seen| !is_seen) {
        let found = counted(values.len(), "entry");
        invalid!("{noun} {} is missing: found {found} of {count}", missing + first);
    }
    Ok(values)
}
