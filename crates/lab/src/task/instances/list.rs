//! The positions of a file, and the blocks and settings of twsearch's and ksolve+'s scramble files.

use std::rc::Rc;

use antipode_search::Budget;

use super::entry::Reader;
use super::instance::{Instance, ListOptions, Settings};
use super::layout::{self, Entries, Entry, Header, code, first_code, is_blank};
use crate::error::{At, Error, Place, printable};
use crate::family::Problem;
use crate::task::move_list::MoveList;
use crate::task::sequence::without_comment;
use crate::text::{ListFile, Text};

/// The lines by which the layout of a file is told.
const OPENING_LINES: usize = 6;
const STATE_KEYWORDS: [&str; 4] = ["scramble", "scramblestate", "startstate", "solved"];
const OTHER_KEYWORDS: [&str; 8] =
    ["scramblealg", "randomscramble", "cpos", "maxdepth", "slack", "qtm", "htm", "movelimits"];

fn keyword(line: &str) -> String {
    code(line).split_whitespace().next().unwrap_or_default().to_lowercase()
}

fn is_keyword(word: &str) -> bool {
    STATE_KEYWORDS.contains(&word) || OTHER_KEYWORDS.contains(&word)
}

/// Whether a file is made of blocks or is one position, rather than being a list of moves.
pub(in crate::task) fn is_structured(
    problem: &Problem,
    file: &mut ListFile,
    budget: &Budget,
) -> Result<bool, Error> {
    let first = first_code(file, budget)?.unwrap_or_default();
    let is_move = || {
        problem.rules.check_word(code(&first).split_whitespace().next().unwrap_or_default()).is_ok()
    };
    Ok(opens_document(problem, &first) || (is_keyword(&keyword(&first)) && !is_move()))
}

pub(in crate::task) fn opens_document(problem: &Problem, first_line: &str) -> bool {
    problem.offers.opens_document.is_some_and(|opens| opens(first_line))
        && !layout::is_json(first_line)
}

type Listed<'a> = Box<dyn Iterator<Item = Result<Instance, Error>> + 'a>;

/// The entries of a file that begins with these lines, by its layout.
fn entries<'a>(
    reader: &Reader<'a>,
    file: &'a mut ListFile,
    opening: [&str; OPENING_LINES],
    options: &ListOptions,
) -> Result<Entries<'a>, Error> {
    let is_entry = |line| matches!(reader.on_line(line, 1), Ok(Ok(_)));
    let [first, second, ..] = opening;
    if layout::is_json(first) && !is_entry(first) {
        return layout::json(file, reader.budget);
    }
    let (mut lines, header) = (layout::lines(file, reader.budget)?, Header::new(code(first)));
    if first.to_lowercase().contains("cstimer") || first.trim().eq_ignore_ascii_case("time list:") {
        return Ok(layout::timer_text(lines));
    } else if options.column.is_none() && is_entry(first) {
        return Ok(lines);
    }
    // A spreadsheet may put a title, or `sep=;`, above the header.
    let is_header = |line: &&str| {
        let header = Header::new(code(line));
        let column = header.position_column(options.column.as_deref());
        header.names.len() > 1 && column.is_ok_and(|column| column.is_some())
    };
    let above =
        opening.into_iter().take_while(|line| !is_keyword(&keyword(line)) && !is_entry(line));
    if let Some(line) = above.skip(1).find(is_header).filter(|_| !is_header(&first)) {
        let (header, line, mut is_below) = (Header::new(code(line)), line.to_owned(), false);
        let column = header.position_column(options.column.as_deref())?.expect("it has one");
        let mut blanked = move |entry: Entry| {
            is_below |= entry.text == line;
            if is_below { entry } else { Entry { text: "\n".into(), ..entry } }
        };
        let lines = Box::new(lines.map(move |entry| entry.map(&mut blanked)));
        return Ok(header.cells(column, lines, reader.origin.clone()));
    }
    // A lone `Scramble` opens a block, unless a position follows it.
    let column = header.position_column(options.column.as_deref()).at(&reader.origin)?;
    let is_move = |name: &str| reader.problem.rules.check_word(name.trim()).is_ok();
    let is_title = |name: &String| name.starts_with(char::is_alphabetic) && !name.contains('_');
    match column
        .filter(|_| header.names.len() > 1 || !is_keyword(&keyword(first)) || is_entry(second))
    {
        Some(column) => return Ok(header.cells(column, lines, reader.origin.clone())),
        // A column for each tile has names that say nothing.
        None if header.names.len() > 2
            && header.names.iter().all(is_title)
            && !first.split([',', ';', '\t']).any(is_move)
            && is_entry(second) =>
        {
            lines.find(|entry| !entry.as_ref().is_ok_and(|entry| is_blank(&entry.text)));
        }
        None => {}
    }
    Ok(lines)
}

/// The positions of a file, read as they are asked for. There is at least one, or an error.
pub(in crate::task) fn each<'a>(
    problem: &'a Problem,
    file: &'a mut ListFile,
    options: &ListOptions,
    budget: &'a Budget,
) -> Result<Listed<'a>, Error> {
    let reader = Reader { problem, origin: file.origin.clone(), budget };
    let codes = file.lines(budget)?.filter(|line| !line.as_ref().is_ok_and(|line| is_blank(line)));
    let opening: Vec<String> = codes.take(OPENING_LINES).collect::<Result<_, _>>()?;
    let opening = std::array::from_fn(|line| opening.get(line).map_or("", String::as_str));
    if opens_document(problem, opening[0]) {
        let position = problem.rules.read(&file.text(budget)?.text).at(reader.origin)?;
        return Ok(Box::new([Ok(Instance::new((position, false)))].into_iter()));
    }
    let later = entries(&reader, file, opening, options)?;
    let mut missing =
        Some(Error::bad_input("it is empty: there is no position in it").at(&reader.origin));
    let mut list = List { reader, later, settings: Rc::default() };
    Ok(Box::new(std::iter::from_fn(move || {
        let missing = missing.take();
        list.next_position().transpose().or(missing.map(Err))
    })))
}

/// Every position in a file.
pub(in crate::task) fn read(
    problem: &Problem,
    file: &mut ListFile,
    budget: &Budget,
) -> Result<Vec<Instance>, Error> {
    let bytes = 2 * size_of::<Instance>() as u64 + 256 + problem.position_bytes;
    let within_limits = |(instance, count): (Result<_, Error>, u64)| {
        budget.check().and(budget.check_memory(count * bytes)).map_err(Error::from).and(instance)
    };
    each(problem, file, &ListOptions::default(), budget)?.zip(0..).map(within_limits).collect()
}

struct List<'a> {
    reader: Reader<'a>,
    later: Entries<'a>,
    settings: Rc<Settings>,
}

impl List<'_> {
    /// The lines up to the `End`, which the last block of a file may lack.
    fn body(&mut self) -> Result<String, Error> {
        let mut body = String::new();
        while let Some(entry) = self
            .later
            .next()
            .transpose()?
            .filter(|entry| !code(&entry.text).eq_ignore_ascii_case("end"))
        {
            body.extend([entry.text.trim_end(), "\n"]);
            self.reader.budget.check_memory(4 * body.len() as u64)?;
        }
        Ok(body)
    }

    fn next_position(&mut self) -> Result<Option<Instance>, Error> {
        while let Some(entry) = self.later.next().transpose()? {
            let (&Reader { problem, ref origin, budget }, word) =
                (&self.reader, keyword(&entry.text));
            let words: Vec<&str> = code(&entry.text).split_whitespace().collect();
            let refuse =
                |cause: &str| Err(Error::bad_input(cause).at(Place::Line(entry.line)).at(origin));
            let is_bracket = without_comment(&entry.text)
                .chars()
                .all(|c| c.is_whitespace() || "[],;".contains(c));
            let needs_file = is_keyword(&word) && problem.offers.blocks.is_none();
            let found = match (&word[..], &words[words.len().min(1)..]) {
                _ if is_bracket => continue,
                _ if !is_keyword(&word) || problem.rules.check_word(words[0]).is_ok() => {
                    self.reader.starting_at(entry, &mut self.later)?
                }
                ("maxdepth" | "slack", [number]) if number.parse::<u32>().is_ok() => {
                    budget.warn("`MaxDepth` and `Slack` change no optimum; each position gets one optimal solution, or with --all every one");
                    continue;
                }
                ("maxdepth" | "slack", _) => {
                    return refuse(&format!("write `{} NUMBER`", words[0]));
                }
                ("qtm" | "htm" | "movelimits", _) if needs_file => {
                    return refuse(
                        "this setting needs a puzzle file as the spec; a family's metric is part of its spec",
                    );
                }
                ("qtm" | "htm", _) => {
                    Rc::make_mut(&mut self.settings).metric = Some(word.to_uppercase());
                    continue;
                }
                ("movelimits", _) => {
                    Rc::make_mut(&mut self.settings).move_limits =
                        "\n".repeat(entry.line) + &self.body()?;
                    continue;
                }
                ("scramblealg", [_, _, ..]) if problem.rules.check_word(words[2]).is_ok() => {
                    return refuse(
                        "`ScrambleAlg` takes one name, and its moves begin on the next line",
                    );
                }
                ("scramblealg" | "randomscramble", _) => self.block(&word, &entry)?,
                _ if needs_file => {
                    return refuse("a state in this form needs its puzzle file as the spec");
                }
                ("cpos", _) => self.reader.starting_at(entry, &mut self.later)?,
                _ => self.block(&word, &entry)?,
            };
            return Ok(Some(Instance {
                settings: Some((self.settings.clone(), self.reader.origin.clone())),
                ..found
            }));
        }
        Ok(None)
    }

    /// The position in the block that a keyword opens.
    fn block(
        &mut self,
        keyword: &str,
        &Entry { ref text, line, .. }: &Entry,
    ) -> Result<Instance, Error> {
        let (body, Reader { problem, origin, budget }) = (self.body()?, &self.reader);
        let found = match keyword {
            // Its line is its seed, so that the file means the same each time.
            "randomscramble" => Instance::new((problem.random(line as u64, budget)?, true)),
            "scramblealg" => {
                let moves = Text { text: body, origin: origin.clone() };
                Instance::scrambled(
                    MoveList::new(problem, moves, line + 1, budget)?,
                    problem,
                    budget,
                )?
            }
            _ => {
                let block = format!("{}\n{body}End", text.trim_end());
                match problem.rules.read(&block) {
                    Err(_) if body.lines().any(|line| code(line).contains('?')) => Instance {
                        open_block: Some(block),
                        ..Instance::new((problem.origin().clone(), false))
                    },
                    // A message may name several lines, so the block is read again in its true place.
                    read => {
                        let read =
                            read.or_else(|_| problem.rules.read(&("\n".repeat(line - 1) + &block)));
                        Instance::new((read.at(origin)?, false))
                    }
                }
            }
        };
        let name =
            code(text).split_once(char::is_whitespace).map(|(_, name)| printable(name.trim()));
        Ok(Instance { name, line, ..found })
    }
}
