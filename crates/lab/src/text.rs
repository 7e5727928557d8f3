//! Input as text: typed or from a file, whole or as a list that is never held.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, Write};
use std::path::Path;

use antipode_search::Budget;

use crate::error::{At, Error, Place};
use crate::files::{MAX_BYTES, narrow, resolved};
use crate::lines::{Lines, unreadable};

/// The part of a pipe's text that is kept in memory rather than in a temporary file.
const SPOOLED_BYTES: usize = 1 << 19;

/// Input with its full-width characters narrowed, and the file or the option that it came from.
#[derive(Clone)]
pub(crate) struct Text {
    pub(crate) text: String,
    pub(crate) origin: Place,
}

impl Text {
    pub(crate) fn typed(text: &str, origin: impl Into<Place>) -> Self {
        Text { text: narrow(text), origin: origin.into() }
    }

    pub(crate) fn read(path: &Path, budget: &Budget) -> Result<Self, Error> {
        Text::read_with_comments(path, '#', budget)
    }

    pub(crate) fn read_with_comments(
        path: &Path,
        mark: char,
        budget: &Budget,
    ) -> Result<Self, Error> {
        Ok(Text::typed(&Lines::open(path, Some(mark), budget)?.join()?, path))
    }

    pub(crate) fn is_file(value: &str) -> bool {
        resolved(Path::new(value)).is_ok_and(|path| path.is_file())
    }

    /// Whether a value ends as the name of a file does, and as no state does.
    pub(crate) fn looks_like_file(value: &str) -> bool {
        let is_word = |end: &str| !end.is_empty() && end.bytes().all(|c| c.is_ascii_alphabetic());
        value.rsplit_once('.').is_some_and(|(_, end)| is_word(end))
    }

    /// The value of an option, or the contents of the file that it names.
    pub(crate) fn typed_or_read(value: &str, option: &str, budget: &Budget) -> Result<Self, Error> {
        match Text::is_file(value) || Text::looks_like_file(value) {
            true => Text::read(Path::new(value), budget).at(option),
            false => Ok(Text::typed(value, option)),
        }
    }
}

/// A whole file, as [`Lines`] gives it.
pub(crate) fn read_text(path: &Path, budget: &Budget) -> Result<String, Error> {
    Lines::open(path, None, budget)?.join()
}

trait Seekable: Read + Seek {}

impl<T: Read + Seek> Seekable for T {}

/// A list that is read once to check it and again to use it, and so is never held.
pub(crate) struct ListFile {
    source: Box<dyn Seekable>,
    /// The file or the option that it came from.
    pub(crate) origin: Place,
}

impl From<Text> for ListFile {
    fn from(Text { text, origin }: Text) -> Self {
        ListFile { source: Box::new(Cursor::new(text)), origin }
    }
}

impl ListFile {
    /// A list that `fill` writes, which takes a temporary file only if it is long.
    pub(crate) fn written(
        origin: &Place,
        fill: impl FnOnce(&mut dyn FnMut(&str) -> Result<(), Error>) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let failure = |error| Error::machine(&format!("copy {origin} to a temporary file"), error);
        let mut copy = io::BufWriter::new(tempfile::spooled_tempfile(SPOOLED_BYTES));
        fill(&mut |text| copy.write_all(text.as_bytes()).map_err(failure))?;
        let source = Box::new(copy.into_inner().map_err(|error| failure(error.into_error()))?);
        Ok(ListFile { source, origin: origin.clone() })
    }

    /// Standard input or a pipe is copied, since it can be read only once.
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let origin = Place::from(path);
        let stream: Box<dyn Read> = match path == "-" {
            true => Box::new(io::stdin()),
            false => match File::open(resolved(path)?).map_err(|e| unreadable(&origin, e))? {
                file if file.metadata().is_ok_and(|facts| facts.is_file() || facts.is_dir()) => {
                    return Ok(ListFile { source: Box::new(file), origin });
                }
                pipe => Box::new(pipe),
            },
        };
        let mut copy = tempfile::spooled_tempfile(SPOOLED_BYTES);
        let bytes = io::copy(&mut stream.take(MAX_BYTES + 1), &mut copy).map_err(|error| {
            Error::machine(&format!("copy {origin} to a temporary file"), error)
        })?;
        if bytes > MAX_BYTES {
            return Err(Error::limit(format!(
                "{origin} is past the limit of {} MiB for a pipe; save it as a file",
                MAX_BYTES >> 20
            )));
        }
        Ok(ListFile { source: Box::new(copy), origin })
    }

    fn rewound<'a>(&'a mut self, budget: &'a Budget) -> Result<Lines<'a>, Error> {
        self.source.rewind().map_err(|error| unreadable(&self.origin, error))?;
        Ok(Lines::new(&mut self.source, self.origin.clone(), Some('#'), budget))
    }

    /// Its lines from the start, with full-width characters narrowed.
    pub(crate) fn lines<'a>(
        &'a mut self,
        budget: &'a Budget,
    ) -> Result<impl Iterator<Item = Result<String, Error>> + 'a, Error> {
        let narrowed = |line: String| if line.is_ascii() { line } else { narrow(&line) };
        Ok(self.rewound(budget)?.map(move |line| line.map(narrowed)))
    }

    /// The whole of it, for a form that is no list after all.
    pub(crate) fn text(&mut self, budget: &Budget) -> Result<Text, Error> {
        let text = self.rewound(budget)?.join()?;
        Ok(Text::typed(&text, &self.origin))
    }
}
