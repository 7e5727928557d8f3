//! Facelet files: the colours of any cuboid as text, with an optional mask and move budget.
//!
//! ```text
//! facelets 1
//! size 2x2x1
//! face U      # then its rows; likewise R, F, D, L and B
//! UU
//! ...
//! mask        # optional, on a×b×1: x is an important cubie, . an ignored one
//! x.
//! ..
//! budget 3    # optional
//! ```

use std::fmt;

use antipode_puzzles::cuboid::geometry::FACE_LETTERS;
use antipode_puzzles::cuboid::{Cuboid, Metric};
use antipode_puzzles::groups::gathered;
use antipode_puzzles::messages::{at_line, quoted};
use antipode_puzzles::{Arrangement, Error, invalid};
use antipode_search::wording::counted;

use crate::colours;
use crate::invariant::{Invariant, Violation};
use crate::masked::Mask;

const VERSION: &str = "1";
const KEYWORDS: [&str; 5] = ["facelets", "size", "face", "mask", "budget"];

/// A well-formed facelet file, whose colouring may yet be impossible. `to_string` writes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Facelets {
    pub(crate) cuboid: Cuboid,
    pub(crate) colours: Vec<u8>,
    pub(crate) mask: Option<Mask>,
    /// The number of moves within which the file asks for a solution.
    pub move_budget: Option<u64>,
}

impl Facelets {
    /// The file of a position.
    pub fn new(cuboid: Cuboid, position: &Arrangement) -> Self {
        let colours = cuboid.colours(position).to_vec();
        let cuboid = in_metric(cuboid, Metric::Slice);
        Facelets { cuboid, colours, mask: None, move_budget: None }
    }

    /// Adds a mask, which must be one for this shape.
    pub fn with_mask(mut self, mask: Mask) -> Result<Self, Error> {
        mask.check_shape(self.cuboid)?;
        self.mask = Some(mask);
        Ok(self)
    }

    /// The file's shape in a metric.
    pub fn cuboid(&self, metric: Metric) -> Cuboid {
        in_metric(self.cuboid, metric)
    }

    /// Which cubies matter, if the file says.
    pub fn mask(&self) -> Option<&Mask> {
        self.mask.as_ref()
    }

    /// The position, unless its cubies are not those of the puzzle. [`check`](crate::check) tests
    /// the other invariants.
    pub fn position(&self) -> Result<Arrangement, Violation> {
        let position = self.cuboid.position(self.colours.clone());
        position.map_err(|error| Violation::new(Invariant::Cubies, error.to_string()))
    }

    /// Reads a file. Letter case, blank lines, white space in a row and `#` comments do not matter,
    /// and nor does the order of what follows the size. An error names the line.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let mut reader = Reader { lines: text.lines(), number: 0 };
        let outcome = reader.file();
        at_line(reader.number.max(1), outcome)
    }
}

impl fmt::Display for Facelets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shape = self.cuboid.shape();
        let [a, b, c] = shape.sizes();
        writeln!(f, "facelets {VERSION}\nsize {a}x{b}x{c}")?;
        if let Some(moves) = self.move_budget {
            writeln!(f, "budget {moves}")?;
        }
        for (face, stickers) in colours::faces(shape, &self.colours).enumerate() {
            writeln!(f, "\nface {}", FACE_LETTERS[face])?;
            for row in stickers.chunks(shape.face_sizes(face)[1]) {
                writeln!(f, "{}", String::from_iter(gathered(&FACE_LETTERS, row)))?;
            }
        }
        if let Some(mask) = &self.mask {
            f.write_str("\nmask\n")?;
            for row in mask.rows() {
                writeln!(f, "{}", String::from_iter(gathered(&['.', 'x'], row)))?;
            }
        }
        Ok(())
    }
}

fn in_metric(cuboid: Cuboid, metric: Metric) -> Cuboid {
    Cuboid::new(cuboid.shape().sizes(), metric).expect("a metric sets no limit on the size")
}

fn parse_size(text: &str) -> Result<Cuboid, Error> {
    let sides: Option<Vec<usize>> =
        text.split(['x', 'X', '×']).map(|s| s.trim().parse().ok()).collect();
    match sides.as_deref() {
        Some(&[a, b, c]) => Cuboid::new([a, b, c], Metric::Slice),
        _ => invalid!("{} is not a size such as 4x4x1", quoted(text)),
    }
}

fn keyword(line: &str) -> Option<&'static str> {
    let first = line.split_whitespace().next()?;
    KEYWORDS.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(first))
}

fn value(line: &str) -> &str {
    line.split_once(char::is_whitespace).map_or("", |(_, value)| value.trim())
}

struct Reader<'a> {
    lines: std::str::Lines<'a>,
    /// The line last read.
    number: usize,
}

impl<'a> Reader<'a> {
    /// The next line that says anything, without its comment.
    fn next(&mut self) -> Option<&'a str> {
        self.lines.find_map(|line| {
            self.number += 1;
            Some(line.split('#').next()?.trim()).filter(|line| !line.is_empty())
        })
    }

    fn file(&mut self) -> Result<Facelets, Error> {
        let version = self.value_of("facelets", "facelets 1")?;
        if version != VERSION {
            invalid!("format version {} is unknown; {VERSION} is known", quoted(version));
        }
        let cuboid = parse_size(self.value_of("size", "size 4x4x1")?)?;
        let mut faces: [Option<Vec<u8>>; 6] = Default::default();
        let (mut mask, mut move_budget) = (None, None);
        while let Some(line) = self.next() {
            let start = self.number;
            let is_repeated = match (keyword(line), value(line)) {
                (Some("face"), name) => {
                    let is_named = |letter: &char| name.eq_ignore_ascii_case(&letter.to_string());
                    let Some(face) = FACE_LETTERS.iter().position(is_named) else {
                        invalid!("{} is not U, R, F, D, L or B", quoted(name));
                    };
                    let name = format!("face {}", FACE_LETTERS[face]);
                    let colours =
                        self.grid(&name, cuboid.shape().face_sizes(face), &FACE_LETTERS)?;
                    faces[face].replace(colours).is_some()
                }
                (Some("mask"), "") => {
                    let marks = self.grid("the mask", Mask::sizes(cuboid)?, &['.', 'x'])?;
                    let important = marks.iter().map(|&mark| mark == 1).collect();
                    mask.replace(Mask::new(cuboid, important)?).is_some()
                }
                (Some("budget"), moves) => match moves.parse() {
                    Ok(moves) => move_budget.replace(moves).is_some(),
                    Err(_) => invalid!("{} is not a number of moves", quoted(moves)),
                },
                _ => invalid!(
                    "expected `face`, `mask` or `budget`, but found {}; are there too many rows before it?",
                    quoted(line)
                ),
            };
            if is_repeated {
                invalid!("line {start}: {} is given twice", quoted(line));
            }
        }
        if let Some(face) = faces.iter().position(Option::is_none) {
            invalid!("the file ends without face {}", FACE_LETTERS[face]);
        }
        let colours = faces.map(Option::unwrap_or_default).concat();
        Ok(Facelets { cuboid, colours, mask, move_budget })
    }

    fn value_of(&mut self, expected: &str, example: &str) -> Result<&'a str, Error> {
        match self.next() {
            Some(line) if keyword(line) == Some(expected) => Ok(value(line)),
            other => {
                let found = other.map_or("the end of the file".into(), quoted);
                invalid!("expected a line such as `{example}`, but found {found}")
            }
        }
    }

    /// Reads rows of letters, each as its place in `alphabet`.
    fn grid(&mut self, name: &str, sizes: [usize; 2], alphabet: &[char]) -> Result<Vec<u8>, Error> {
        let ([rows, columns], mut grid) = (sizes, Vec::new());
        for row in 0..rows {
            let Some(line) = self.next().filter(|line| keyword(line).is_none()) else {
                invalid!("{name} ends after {row} of its {}", counted(rows, "row"));
            };
            for (letter, place) in line.chars().filter(|c| !c.is_whitespace()).zip(1_usize..) {
                let Some(index) = alphabet.iter().position(|a| a.eq_ignore_ascii_case(&letter))
                else {
                    let (found, known) = (quoted(&letter.to_string()), String::from_iter(alphabet));
                    invalid!("letter {place} is {found}, but {name} takes only `{known}`");
                };
                grid.push(index as u8);
            }
            let found = grid.len() - row * columns;
            if found != columns {
                invalid!("a row of {name} has {}, not {found}", counted(columns, "letter"));
            }
        }
        Ok(grid)
    }
}
