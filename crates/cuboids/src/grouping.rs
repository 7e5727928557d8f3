//! The paper's way to save a logarithm: covering a set of cells by rectangles.
//!
//! One commutator serves every cell of a rectangle, at the price of its two sides. Cut the lines
//! into groups of k. The cells that a crossing line has in a group form one of 2^k patterns, and
//! the crossing lines of one pattern make a rectangle. With k near ½·log₂ n, any set of cells in an
//! n×n square costs O(n²/log n).

/// A line and a crossing line.
pub(crate) type Cell = (usize, usize);

/// Every cell in which one of the `lines` meets one of the `crossing` lines.
#[derive(Default)]
pub(crate) struct Rectangle {
    pub lines: Vec<usize>,
    pub crossing: Vec<usize>,
}

impl Rectangle {
    pub fn single((line, crossing): Cell) -> Self {
        Rectangle { lines: vec![line], crossing: vec![crossing] }
    }
}

/// Visits disjoint rectangles that cover exactly the cells, which are sorted and below `size`.
/// The width of the groups is the best one if a rectangle costs its sides and `overhead`.
pub(crate) fn cover(cells: &[Cell], size: usize, overhead: usize, visit: impl FnMut(&Rectangle)) {
    let cost = |width: usize| {
        let mut cost = 0;
        each_rectangle(cells, size, width, |r| cost += r.lines.len() + r.crossing.len() + overhead);
        cost
    };
    let widest = if cells.len() > 1 { size.ilog2() as usize } else { 1 };
    let width = (1..=widest).min_by_key(|&width| cost(width)).unwrap_or(1);
    each_rectangle(cells, size, width, visit);
}

fn each_rectangle(cells: &[Cell], size: usize, width: usize, mut visit: impl FnMut(&Rectangle)) {
    let (mut patterns, mut touched) = (vec![0_u32; size], Vec::new());
    let mut rectangle = Rectangle::default();
    for group in cells.chunk_by(|a, b| a.0 / width == b.0 / width) {
        let first = group[0].0 / width * width;
        for &(line, crossing) in group {
            if patterns[crossing] == 0 {
                touched.push(crossing);
            }
            patterns[crossing] |= 1 << (line - first);
        }
        touched.sort_unstable_by_key(|&crossing| (patterns[crossing], crossing));
        for alike in touched.chunk_by(|&a, &b| patterns[a] == patterns[b]) {
            let bits = (0..width).filter(|bit| patterns[alike[0]] >> bit & 1 == 1);
            rectangle.lines.clear();
            rectangle.lines.extend(bits.map(|bit| first + bit));
            alike.clone_into(&mut rectangle.crossing);
            visit(&rectangle);
        }
        touched.drain(..).for_each(|crossing| patterns[crossing] = 0);
    }
}
