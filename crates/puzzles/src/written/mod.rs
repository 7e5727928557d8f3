//! The readers that serve every puzzle, so that a form which one takes, all take.

mod grid;
mod sequence;

pub(crate) use grid::{entries, is_punctuation, permutation, rows};
pub use sequence::{Alg, MAX_MOVES, open_brackets};
pub(crate) use sequence::{MAX_NESTING, amount};

/// Small numbers with spaces between them. A heuristic from outside may want millions of these lines.
pub(crate) fn spaced(numbers: impl ExactSizeIterator<Item = i16>) -> String {
    let mut text = String::with_capacity(4 * numbers.len());
    for number in numbers {
        let size = number.unsigned_abs();
        if number < 0 {
            text.push('-');
        }
        for unit in [100, 10, 1].into_iter().filter(|&unit| size >= unit || unit == 1) {
            text.push(char::from(b'0' + (size / unit % 10) as u8));
        }
        text.push(' ');
    }
    text.pop();
    text
}
