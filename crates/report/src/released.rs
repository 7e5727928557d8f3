//! The entry points of release 0.1, which draw the built-in families from their printed states.

use std::str::FromStr;

use crate::graph::layout::triangle;
use crate::{Drawing, Picture, Study, graph_with, page_with};

/// [`page_with`], with pictures for the built-in families.
pub fn page(study: &Study) -> String {
    page_with(study, &|trail, at| built_in_picture(&trail.spec, &trail.frames[0].state, &at.state))
}

/// [`graph_with`], with Hanoi on three pegs laid out as a triangle.
pub fn graph(drawing: &Drawing) -> String {
    let spec = Spec::new(&drawing.spec);
    let is_triangle = spec.family == "hanoi" && spec.option("pegs").unwrap_or(3) == 3;
    graph_with(drawing, triangle(&drawing.states).filter(|_| is_triangle))
}

/// The picture of a printed state of a built-in family, in a line of play from `start`.
#[doc(hidden)]
pub fn built_in_picture(spec: &str, start: &str, state: &str) -> Option<Picture> {
    let (spec, state) = (Spec::new(spec), Some(state.trim()).filter(|state| state.len() <= 8192)?);
    let first_sizes = || numbers(start).unwrap_or_default();
    match spec.family.as_str() {
        "hanoi" => {
            let discs = state.bytes().map(|peg| usize::from(peg.wrapping_sub(b'A')));
            Picture::pegs(spec.option("pegs").unwrap_or(3), &Vec::from_iter(discs))
        }
        "cuboid" => net(spec.sides()?, state),
        "cube" => net([spec.sides::<1>()?[0]; 3], state),
        "tiles" => {
            let [columns, rows] = spec.sides()?;
            let tiles = numbers::<usize>(state).filter(|tiles| tiles.len() == columns * rows)?;
            let label = |&tile: &usize| if tile == 0 { String::new() } else { tile.to_string() };
            let labels: Vec<_> = tiles.iter().map(label).collect();
            Picture::marked_grid(columns, &labels, &|index| tiles[index] == index)
        }
        "pancake" => Picture::stack(&numbers(state)?, spec.has("burnt=true")),
        "nim" | "subtraction" | "octal" => Picture::heaps(&numbers(state)?, &first_sizes()),
        "spiral" => Picture::tokens(&numbers(state)?, &first_sizes()),
        "even-total" => {
            let count = |state: &str| state.split_once(',')?.0.parse::<u16>().ok();
            let (left, all) = (count(state)?, count(start)?.max(1));
            Picture::cells(20, &Vec::from_iter((0..all.max(left)).map(|cell| cell < left)))
        }
        "bishops" => {
            let square = |name: &str| {
                let column = name.bytes().next()?.checked_sub(b'a')?.into();
                Some((column, name.get(1..)?.parse::<usize>().ok()?.checked_sub(1)?))
            };
            let (first, second) = state.split_once('/')?;
            Picture::board(spec.sides()?, [&list(first, square)?, &list(second, square)?])
        }
        "round-table" => round_table(&spec, state),
        "coprime-cards" => {
            let mut remains = vec![false; spec.sides::<1>()?[0]];
            for (first, last) in list(state, |run| run.split_once('-').or(Some((run, run))))? {
                let run = first.parse::<usize>().ok()?.checked_sub(1)?..last.parse().ok()?;
                remains.get_mut(run)?.fill(true);
            }
            Picture::cards(&remains)
        }
        _ => None,
    }
}

fn net(sides: [usize; 3], state: &str) -> Option<Picture> {
    let letters = state.chars().filter(|&c| c != '/' && !c.is_whitespace());
    let faces: Vec<_> = letters.map(|c| "URFDLB".find(c).map(|face| face as u8)).collect();
    (faces.len() <= 1024 && !faces.contains(&None)).then(|| Picture::net(sides, &faces))?
}

/// Coins have the diameter at which two that touch are just legal.
fn round_table(spec: &Spec, state: &str) -> Option<Picture> {
    let r2 = spec.option("r2").filter(|&r2| r2 <= 200)? as i64;
    let diameter = (spec.option("d2")?.clamp(1, 800) as f64).sqrt();
    let square = (-14..=14).flat_map(|x| (-14..=14).map(move |y| (x, y)));
    let mut points: Vec<_> = square.filter(|(x, y)| x * x + y * y <= r2).collect();
    let coins = list(state, |coin| {
        let (x, y) = coin.split_once(':')?;
        Some((x.parse().ok()?, y.parse().ok()?)).filter(|point| points.contains(point))
    })?;
    points.retain(|&point| point != (0, 0) || !spec.has("centre=false"));
    Picture::coins((r2 as f64).sqrt(), diameter, &points, &coins)
}

/// Numbers separated by commas or spaces.
fn numbers<T: FromStr>(text: &str) -> Option<Vec<T>> {
    text.split([',', ' ']).filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect()
}

/// The items of a list in which `-` stands for none.
fn list<'a, T>(text: &'a str, read: impl Fn(&'a str) -> Option<T>) -> Option<Vec<T>> {
    text.split(',').map(str::trim).filter(|&item| item != "-").map(read).collect()
}

/// `family:values,key=value,...`, in lower case.
struct Spec {
    family: String,
    parts: Vec<String>,
}

impl Spec {
    fn new(text: &str) -> Self {
        let text = text.to_lowercase().replace(' ', "");
        let (family, rest) = text.split_once(':').unwrap_or_default();
        Self { family: family.to_owned(), parts: rest.split(',').map(String::from).collect() }
    }

    /// The first value, such as `4x3`, as `N` sides from 1 to 4,096.
    fn sides<const N: usize>(&self) -> Option<[usize; N]> {
        let sides = self.parts[0].split(['x', '×']);
        let sides = sides.map(|side| side.parse().ok().filter(|side| (1..=4096).contains(side)));
        sides.collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    fn option(&self, key: &str) -> Option<usize> {
        self.parts.iter().find_map(|part| part.strip_prefix(key)?.strip_prefix('=')?.parse().ok())
    }

    fn has(&self, setting: &str) -> bool {
        self.parts.iter().any(|part| part == setting)
    }
}
