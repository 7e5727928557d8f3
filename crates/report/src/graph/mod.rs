//! Draws a small state graph with marked paths.

pub mod layout;

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};

use crate::Drawing;
use crate::svg::{self, INK, MUTED, Point, block, colour, extent, label, px, stroke, through};
use crate::value::{clip, counted};

const MAX_STATES: usize = 2000;
const EDGE: &str = "#c3cad3";
const MARGIN: f64 = 64.0;

/// A standalone SVG of the graph, with its paths marked and named.
///
/// `places` has a point for each state, with y downwards and edges at least about one unit long.
/// Without them, or if some are missing or not finite, the layout is found from the edges. States
/// with names such as `ACB` are drawn as pegs where they fit, if they lie at their
/// [`sierpinski_place`](crate::sierpinski_place).
///
/// Past 2,000 states the image only says that there are too many. Edges and paths that name a
/// missing state are left out.
pub fn graph_with(drawing: &Drawing, places: Option<Vec<(f64, f64)>>) -> String {
    let count = drawing.states.len();
    let title = format!("{} ({})", clip(&drawing.spec, 40), counted(count, "state"));
    if count == 0 || count > MAX_STATES {
        let text = format!("{title}. A drawing takes from 1 to {MAX_STATES}.");
        let body = label((360.0, 30.0), 15.0, "middle", INK, &text);
        return svg::finish(svg::image((720.0, 60.0), &title, body));
    }
    let edges = drawing.edges.iter().filter(|&&(from, to)| from != to && from.max(to) < count);
    let edges = edges.map(|&(a, b)| if drawing.is_directed || a < b { (a, b) } else { (b, a) });
    let edges = Vec::from_iter(edges.collect::<BTreeSet<_>>());
    let is_near = |&(x, y): &Point| x.abs() + y.abs() < 1e100;
    let places = places.filter(|places| places.len() == count && places.iter().all(is_near));
    let places = places.unwrap_or_else(|| layout::by_stress(count, &edges));
    let paths: Vec<_> =
        drawing.paths.iter().filter(|path| path.1.iter().all(|&node| node < count)).collect();
    let scene = Scene::new(drawing, &places, &paths);
    let body = html! {
        title { (title) }
        (scene.edges(&edges))
        (scene.paths())
        (scene.nodes())
        (scene.legend(&title))
    };
    svg::finish(svg::image(scene.size, &title, body))
}

#[derive(Clone, Copy, PartialEq)]
enum Node {
    /// A tiny picture of the pegs above the state's name.
    Pegs,
    Named,
    Dot,
}

struct Scene<'a> {
    drawing: &'a Drawing,
    paths: &'a [&'a (String, Vec<usize>)],
    places: Vec<Point>,
    size: Point,
    node: Node,
    radius: f64,
    /// The width of a marked path.
    pen: f64,
}

impl<'a> Scene<'a> {
    fn new(drawing: &'a Drawing, places: &[Point], paths: &'a [&'a (String, Vec<usize>)]) -> Self {
        let count = places.len();
        let is_triangle = layout::triangle(&drawing.states).as_deref() == Some(places);
        let (x, y) = (extent(places.iter().map(|p| p.0)), extent(places.iter().map(|p| p.1)));
        let side = match count {
            ..=9 => 420.0,
            10..=27 => 784.0,
            _ => 1080.0,
        };
        let scale = side / (x.1 - x.0).max(y.1 - y.0).max(1.0);
        // A short legend fits in the empty corner beside the triangle's tip.
        let is_beside = is_triangle
            && count >= 27
            && paths.len() <= 4
            && paths.iter().all(|path| path.0.chars().count() <= 12);
        let top = if is_beside { MARGIN } else { MARGIN + 56.0 + 30.0 * paths.len() as f64 };
        let size = (side + 2.0 * MARGIN, top + (y.1 - y.0) * scale + MARGIN);
        let place = |p: &Point| {
            (size.0 / 2.0 + (p.0 - (x.0 + x.1) / 2.0) * scale, top + (p.1 - y.0) * scale)
        };
        let longest = drawing.states.iter().map(|state| state.chars().count()).max().unwrap_or(0);
        let (node, radius) = if is_triangle && longest <= 3 {
            (Node::Pegs, 33.0)
        } else if longest <= 7 && (count <= 30 || is_triangle && longest == 4) {
            (Node::Named, 10.0 + 3.0 * longest as f64)
        } else {
            (Node::Dot, (scale / 5.0).min(120.0 / (count as f64).sqrt()).clamp(1.5, 9.0))
        };
        let pen = (radius / 2.0).clamp(3.0, 6.0);
        Self { drawing, paths, places: places.iter().map(place).collect(), size, node, radius, pen }
    }

    fn edges(&self, edges: &[(usize, usize)]) -> Markup {
        let ends = edges.iter().map(|&(from, to)| (self.places[from], self.places[to]));
        let lines: String = ends.clone().map(|(from, to)| through([from, to])).collect();
        let head = (self.radius * 0.8).clamp(2.5, 7.0);
        html! {
            (stroke(&lines, EDGE, (self.radius / 5.0).clamp(0.8, 2.0), None))
            @if self.drawing.is_directed {
                path d=(ends.map(|(from, to)| arrow(from, to, 0.58, head)).collect::<String>()) fill="#8b96a3" {}
            }
        }
    }

    /// Paths that share an edge run side by side along it.
    fn paths(&self) -> Markup {
        let mut lanes: BTreeMap<(usize, usize), BTreeSet<(usize, bool)>> = BTreeMap::new();
        for (index, path) in self.paths.iter().enumerate() {
            for step in path.1.windows(2).filter(|step| step[0] != step[1]) {
                lanes
                    .entry((step[0].min(step[1]), step[0].max(step[1])))
                    .or_default()
                    .insert((index, step[0] < step[1]));
            }
        }
        let mut parts = Vec::new();
        for (&(low, high), users) in &lanes {
            let (a, b) = (self.places[low], self.places[high]);
            let (dx, dy) = direction(a, b);
            let has_room = (b.0 - a.0).hypot(b.1 - a.1) > 2.0 * self.radius + 4.0 * self.pen;
            for (lane, &(index, is_forward)) in users.iter().enumerate() {
                let shift = (lane as f64 - (users.len() - 1) as f64 / 2.0)
                    * self.pen
                    * if has_room { 1.9 } else { 1.1 };
                let [a, b] = [a, b].map(|(x, y)| (x - dy * shift, y + dx * shift));
                let (from, to) = if is_forward { (a, b) } else { (b, a) };
                parts.push(self.step(index, from, to, has_room));
            }
        }
        html! { @for part in parts { (part) } }
    }

    /// Dashes tell the paths apart without colour.
    fn step(&self, index: usize, from: Point, to: Point, has_arrow: bool) -> Markup {
        let patterns: [&[f64]; 4] = [&[1.1, 0.5], &[], &[0.5, 0.5], &[2.4, 0.5, 0.5, 0.5]];
        let dashes: Vec<_> =
            patterns[index % 4].iter().map(|x| px(x * self.pen).to_string()).collect();
        let dashes = Some(dashes.join(" ")).filter(|dashes| !dashes.is_empty());
        html! {
            (stroke(&through([from, to]), "#fff", self.pen, None))
            (stroke(&through([from, to]), colour(index), self.pen, dashes.as_deref()))
            @if has_arrow { path d=(arrow(from, to, 0.5, self.pen * 1.6)) fill=(colour(index)) {} }
        }
    }

    fn nodes(&self) -> Markup {
        let mut rims = vec![None; self.places.len()];
        let mut ends = BTreeMap::new();
        for (index, (_, nodes)) in self.paths.iter().enumerate() {
            for &node in nodes {
                rims[node] = Some(if rims[node].is_none_or(|rim| rim == colour(index)) {
                    colour(index)
                } else {
                    INK
                });
            }
            for (node, role) in [(nodes.first(), "start"), (nodes.last(), "goal")] {
                if let Some(&node) = node {
                    ends.entry(node).or_insert(role);
                }
            }
        }
        html! {
            @for ((state, &(x, y)), rim) in self.drawing.states.iter().zip(&self.places).zip(rims) {
                @let fill = if self.node == Node::Dot { rim.unwrap_or(MUTED) } else { "#fff" };
                @let width = if self.node == Node::Dot { 0.0 } else if rim.is_some() { 3.0 } else { 1.5 };
                circle cx=(px(x)) cy=(px(y)) r=(px(self.radius)) fill=(fill) stroke=(rim.unwrap_or(EDGE)) stroke-width=(width) {
                    title { (clip(state, 200)) }
                }
                @let ink = if rim.is_some() || self.paths.is_empty() { INK } else { "#7b8794" };
                @match self.node {
                    Node::Pegs => {
                        (pegs((x, y + 4.0), state, ink))
                        (label((x, y + 17.0), 13.0, "middle", ink, state))
                    }
                    Node::Named => (label((x, y), 12.0, "middle", ink, state)),
                    Node::Dot => {}
                }
            }
            @for (node, role) in ends { (self.tag(node, role)) }
        }
    }

    /// Names an end of a path, on the side with the most room.
    fn tag(&self, node: usize, role: &str) -> Markup {
        let (x, y) = self.places[node];
        let text = match self.node {
            Node::Dot => format!("{role}: {}", clip(&self.drawing.states[node], 32)),
            _ => role.to_owned(),
        };
        let half = 4.8 * text.chars().count() as f64;
        let (aside, above) = (self.radius + 10.0 + half, self.radius + 16.0);
        let inside = x.clamp(half + 4.0, self.size.0 - half - 4.0);
        let steps = self.paths.iter().flat_map(|path| path.1.windows(2));
        let midpoints = steps.map(|step| {
            let (a, b) = (self.places[step[0]], self.places[step[1]]);
            ((a.0 + b.0) / 2.0, (a.1 + b.1) / 2.0)
        });
        let others = self.places.iter().copied().filter(|&place| place != (x, y));
        let obstacles: Vec<Point> = others.chain(midpoints).collect();
        let clearance = |place: &Point| {
            let gap = |p: &Point| ((p.0 - place.0).abs() - half).max(0.0).hypot(p.1 - place.1);
            extent(obstacles.iter().map(gap)).0
        };
        let place = [(inside, y - above), (inside, y + above), (x - aside, y), (x + aside, y)]
            .into_iter()
            .filter(|place| (half..self.size.0 - half).contains(&place.0))
            .max_by(|a, b| clearance(a).total_cmp(&clearance(b)))
            .unwrap_or((x, y));
        html! {
            g font-weight="bold" stroke="#fff" stroke-width="4" stroke-linejoin="round" paint-order="stroke" {
                (label(place, 17.0, "middle", INK, &text))
            }
        }
    }

    fn legend(&self, title: &str) -> Markup {
        html! {
            g font-weight="bold" { (label((30.0, 42.0), 20.0, "start", INK, title)) }
            @for (index, (name, nodes)) in self.paths.iter().enumerate() {
                @let y = 78.0 + 30.0 * index as f64;
                @let moves = counted(nodes.len().saturating_sub(1), "move");
                (self.step(index, (30.0, y), (88.0, y), true))
                (label((100.0, y), 18.0, "start", INK, &format!("{}: {moves}", clip(name, 32))))
            }
        }
    }
}

/// Three pegs that stand on the point.
fn pegs((x, floor): Point, state: &str, ink: &str) -> Markup {
    html! {
        @for (offset, peg) in [(-18.0, 'A'), (0.0, 'B'), (18.0, 'C')] {
            (block((x + offset - 0.8, floor - 20.0), (1.6, 20.0), 0.8, EDGE))
            @for (level, (rank, _)) in state.chars().enumerate().filter(|disc| disc.1 == peg).enumerate() {
                @let width = 17.0 - 5.0 * rank as f64;
                (block((x + offset - width / 2.0, floor - 5.4 * (level + 1) as f64), (width, 4.7), 2.0, ink))
            }
        }
        (block((x - 27.0, floor), (54.0, 1.6), 0.8, EDGE))
    }
}

fn direction(from: Point, to: Point) -> Point {
    let length = (to.0 - from.0).hypot(to.1 - from.1).max(1e-9);
    ((to.0 - from.0) / length, (to.1 - from.1) / length)
}

/// Path data for an arrowhead, `share` of the way along a line.
fn arrow(from: Point, to: Point, share: f64, size: f64) -> String {
    let (dx, dy) = direction(from, to);
    let (x, y) = (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share);
    let corner = |(along, aside): Point| {
        (x + size * (along * dx - aside * dy), y + size * (along * dy + aside * dx))
    };
    through([(1.2, 0.0), (-0.8, 0.95), (-0.8, -0.95)].map(corner)) + "z"
}
