//! Text as people save it, a line at a time, so that a long list need not be held.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use antipode_search::Budget;
use encoding_rs::{Decoder, UTF_8};

use crate::error::{At, Error, Place};
use crate::files::{MAX_BYTES, resolved};

/// The copies of a text that parsing it can hold at once.
const COPIES: u64 = 6;
const CHUNK_BYTES: u64 = 1 << 16;

pub(crate) fn unreadable(name: &Place, error: io::Error) -> Error {
    Error::bad_input(format!("cannot read {name}: {error}"))
}

/// Fails unless so many bytes of a text can be held whole.
fn check_size(bytes: usize, name: &Place, budget: &Budget) -> Result<(), Error> {
    if bytes as u64 > MAX_BYTES {
        return Err(Error::limit(format!("{name} is past the limit of {} MiB", MAX_BYTES >> 20)));
    }
    budget.check_memory(COPIES * bytes as u64).at(format!("reading {name}"))
}

/// The lines of UTF-8 or, given a byte order mark, of UTF-16. Each but the last ends in a line feed,
/// and unusual spaces are plain ones.
pub(crate) struct Lines<'a> {
    source: Box<dyn Read + 'a>,
    name: Place,
    /// Old files have authors' names in other encodings, which do no harm on a line of comment.
    comment_mark: Option<char>,
    budget: &'a Budget,
    /// `None` once the source has ended.
    decoder: Option<Decoder>,
    encoding: &'static str,
    is_damaged: bool,
    /// Decoded text, of which the first `taken` bytes have been given out.
    text: String,
    taken: usize,
    number: usize,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(
        source: impl Read + 'a,
        name: Place,
        mark: Option<char>,
        budget: &'a Budget,
    ) -> Self {
        Lines {
            source: Box::new(source),
            name,
            comment_mark: mark,
            budget,
            decoder: Some(UTF_8.new_decoder()),
            encoding: UTF_8.name(),
            is_damaged: false,
            text: String::new(),
            taken: 0,
            number: 0,
        }
    }

    /// Those of a file, or of standard input for `-`.
    pub(crate) fn open(path: &Path, mark: Option<char>, budget: &'a Budget) -> Result<Self, Error> {
        let name = Place::from(path);
        Ok(match path == "-" {
            true => Lines::new(io::stdin(), name, mark, budget),
            false => {
                let file = File::open(resolved(path)?).map_err(|error| unreadable(&name, error))?;
                Lines::new(file, name, mark, budget)
            }
        })
    }

    /// The whole text.
    pub(crate) fn join(mut self) -> Result<String, Error> {
        let mut text = String::new();
        while let Some(line) = self.next().transpose()? {
            check_size(text.len() + line.len(), &self.name, self.budget)?;
            text += &line;
        }
        Ok(text)
    }

    /// Decodes some more. Returns whether there was any more.
    fn refill(&mut self) -> Result<bool, Error> {
        let Some(decoder) = &mut self.decoder else { return Ok(false) };
        let mut bytes = Vec::with_capacity(1 << 12);
        let read = self.source.by_ref().take(CHUNK_BYTES).read_to_end(&mut bytes);
        let is_last = (read.map_err(|error| unreadable(&self.name, error))? as u64) < CHUNK_BYTES;
        self.text.drain(..std::mem::take(&mut self.taken));
        self.text.reserve(decoder.max_utf8_buffer_length(bytes.len()).expect("a chunk is small"));
        self.is_damaged |= decoder.decode_to_string(&bytes, &mut self.text, is_last).2;
        self.encoding = decoder.encoding().name();
        if is_last {
            self.decoder = None;
        } else {
            self.budget.check().at(format!("reading {}", self.name))?;
        }
        check_size(self.text.len(), &self.name, self.budget).map(|()| true)
    }

    /// The next line as it was decoded, but with a line feed for any ending.
    fn raw_line(&mut self) -> Result<Option<String>, Error> {
        let mut searched = 0;
        loop {
            let rest = &self.text.as_bytes()[self.taken..];
            let end = rest[searched..].iter().position(|byte| b"\r\n".contains(byte));
            let end = end.map(|end| searched + end);
            // A carriage return may be half of an ending.
            if let Some(end) = end.filter(|end| end + 1 < rest.len() || self.decoder.is_none()) {
                let line = [&self.text[self.taken..][..end], "\n"].concat();
                self.taken += end + 1 + usize::from(rest[end..].starts_with(b"\r\n"));
                return Ok(Some(line));
            }
            searched = end.unwrap_or(rest.len());
            if !self.refill()? {
                // Old editors end a file with Ctrl-Z.
                let line = self.text.split_off(self.taken).trim_end_matches('\x1a').to_owned();
                return Ok(Some(line).filter(|line| !line.is_empty()));
            }
        }
    }

    fn cleaned(&mut self, line: String) -> Result<String, Error> {
        self.number += 1;
        let is_comment = |mark| line.trim_start_matches('\u{feff}').trim_start().starts_with(mark);
        let cause = if line.contains('\0') {
            "a NUL byte; if this is UTF-16, save it with a byte order mark or as UTF-8".to_owned()
        } else if line.is_ascii() {
            return Ok(line);
        } else if self.is_damaged
            && line.contains('\u{fffd}')
            && !self.comment_mark.is_some_and(is_comment)
        {
            format!("not valid {}; save the file as UTF-8", self.encoding)
        } else {
            // Pasted text brings marks of no width.
            let visible = line.chars().filter(|c| !matches!(c, '\u{feff}' | '\u{200b}'));
            return Ok(visible
                .map(|c| if c.is_whitespace() && !c.is_ascii() { ' ' } else { c })
                .collect());
        };
        Err(Error::bad_input(cause).at(Place::Line(self.number)).at(&self.name))
    }
}

impl Iterator for Lines<'_> {
    type Item = Result<String, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.raw_line().transpose()?.and_then(|line| self.cleaned(line)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ending_or_a_letter_may_straddle_two_chunks() {
        let budget = Budget::unlimited();
        for length in CHUNK_BYTES as usize - 6..CHUNK_BYTES as usize + 2 {
            let long = "a".repeat(length);
            let saved = format!("{long}é\r\nb\rc\n\nd\x1a");
            let lines = Lines::new(saved.as_bytes(), "text".into(), None, &budget);
            assert_eq!(lines.join().unwrap(), format!("{long}é\nb\nc\n\nd"));
        }
    }
}
