use std::io::{self, Write};
use std::sync::Arc;

use antipode_report::Drawing;
use antipode_search::Budget;
use petgraph::dot::Dot;
use petgraph::{Directed, EdgeType, Undirected};
use petgraph_graphml::GraphMl;

use super::endpoints::Endpoints;
use super::puzzle_options::PuzzleOptions;
use super::request::{Output, Prepared, Request, job};
use super::solver::{self, NamedSolver};
use crate::error::{Error, Status};
use crate::family::{Problem, Registry, Tuning};
use crate::limits::format_log10;

/// About what a state's label and its labelled edges take.
const LABELLED_BYTES: usize = 1000;
const MAX_DRAWN_STATES: usize = 2000;

/// How `graph` writes.
#[derive(clap::ValueEnum, Clone, Copy, Debug)]
#[non_exhaustive]
pub enum GraphFormat {
    /// For Graphviz
    Dot,
    /// For a graph editor
    Graphml,
    /// A picture, in which paths can be marked
    Svg,
}

/// `graph`: the whole state graph.
#[derive(clap::Args, Clone, Debug)]
#[non_exhaustive]
pub struct GraphRequest {
    /// What to write
    #[arg(long, value_enum, default_value = "dot", ignore_case = true)]
    pub format: GraphFormat,
    /// In the picture, mark this solver's way from the start to the goal; repeat it for more
    /// [default, if there is a start: the best solver]
    #[arg(long, value_name = "SOLVER")]
    pub path: Vec<String>,
    /// The ends of those paths.
    #[command(flatten)]
    pub endpoints: Endpoints,
    /// The puzzle.
    #[command(flatten)]
    pub puzzle: PuzzleOptions,
}

impl Request for GraphRequest {
    type Outcome = Output;

    fn prepare(self, registry: &Registry, budget: &Budget) -> Prepared<Self> {
        let problem = self.puzzle.load(registry, budget)?;
        let is_marked =
            !self.path.is_empty() || self.endpoints.has_start() || self.endpoints.has_goal();
        if matches!(self.format, GraphFormat::Svg) {
            return self.prepare_picture(problem, is_marked, budget);
        } else if is_marked {
            return Err(Error::bad_input("paths are marked only with `--format svg`"));
        }
        job(false, move |budget| {
            let whole = problem.explore(LABELLED_BYTES, budget, "try a smaller size")?;
            let is_undirected = problem.space(budget)?.size().is_undirected;
            let mut labelled = petgraph::Graph::<String, String>::new();
            for node in 0..whole.len() {
                labelled.add_node(problem.rules.write(&whole.nodes.position(node)));
            }
            for node in 0..whole.len() {
                budget.check()?;
                let words = problem.rules.words(whole.nodes.moves(node));
                for (&target, word) in whole.graph.successors(node).iter().zip(words) {
                    if node < target || !is_undirected {
                        labelled.add_edge(node.into(), target.into(), word);
                    }
                }
            }
            Ok(Output::Text(Box::new(move |out| match is_undirected {
                true => write::<Undirected>(&labelled.into_edge_type(), self.format, out).map(Ok),
                false => write::<Directed>(&labelled, self.format, out).map(Ok),
            })))
        })
    }
}

impl GraphRequest {
    fn prepare_picture(
        self,
        problem: Arc<Problem>,
        is_marked: bool,
        budget: &Budget,
    ) -> Prepared<Self> {
        let mut named: Vec<_> =
            self.path.iter().map(|name| problem.solver_named(name)).collect::<Result<_, _>>()?;
        let start = is_marked.then(|| self.endpoints.start(&problem, budget)).transpose()?;
        let goals = self.endpoints.goals(&problem, budget)?;
        named.extend(named.is_empty().then(|| problem.best_solver(&goals)));
        job(true, move |budget| {
            let from = start.map(|start| start.instance(&problem, budget)).transpose()?;
            let (from, space) = (from.map(|start| start.position), problem.space(budget)?);
            let size = space.size();
            let too_many = || {
                let states = size
                    .log10_states
                    .map_or("the".into(), |n| format!("up to {}", format_log10(n)));
                Error::limit(format!(
                    "refused: {states} states are past the {MAX_DRAWN_STATES} that can be drawn; try --format dot"
                ))
            };
            let room = budget.clone().with_memory(budget.memory().min(16 << 20));
            let whole = space
                .explore(
                    std::slice::from_ref(from.as_ref().unwrap_or(problem.origin())),
                    false,
                    &room,
                )
                .ok();
            budget.check()?;
            let whole = whole
                .filter(|whole| whole.len() as usize <= MAX_DRAWN_STATES)
                .ok_or_else(too_many)?;
            let positions: Vec<_> =
                (0..whole.len()).map(|node| whole.nodes.position(node)).collect();
            let mut drawing = Drawing {
                spec: self.puzzle.spec.clone(),
                is_directed: !size.is_undirected,
                states: positions.iter().map(|position| problem.rules.write(position)).collect(),
                ..Drawing::default()
            };
            for node in 0..whole.len() {
                let targets = whole
                    .graph
                    .successors(node)
                    .iter()
                    .filter(|&&to| node < to || !size.is_undirected);
                drawing.edges.extend(targets.map(|&target| (node as usize, target as usize)));
            }
            for (from, name) in
                from.iter().flat_map(|from| named.iter().map(move |&name| (from, name)))
            {
                if !positions.iter().any(|position| problem.is_goal(position, &goals)) {
                    return Err(Error::new(Status::No, "no moves lead from the start to the goal"));
                }
                solver::check(&problem, name, Some(from), &goals)?;
                let solution = NamedSolver::new(&problem, name, Tuning::plain(), budget)?
                    .checked_words(from, &goals, budget)?;
                let (words, _) = solution
                    .ok_or_else(|| Error::new(Status::No, format!("`{name}` found no solution")))?;
                let (mut position, mut nodes) =
                    (from.clone(), Vec::from_iter(whole.nodes.node(from)));
                for word in words {
                    problem.rules.play(&mut position, &word)?;
                    nodes.extend(whole.nodes.node(&position));
                }
                drawing
                    .paths
                    .push((name.to_owned(), nodes.into_iter().map(|node| node as usize).collect()));
            }
            let places =
                problem.offers.layout.as_ref().map(|place| positions.iter().map(place).collect());
            Ok(Output::text(antipode_report::graph_with(&drawing, places), Ok(())))
        })
    }
}

fn write<Kind: EdgeType>(
    graph: &petgraph::Graph<String, String, Kind>,
    format: GraphFormat,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        GraphFormat::Dot | GraphFormat::Svg => write!(out, "{}", Dot::new(graph)),
        GraphFormat::Graphml => {
            let document = GraphMl::new(graph)
                .pretty_print(true)
                .export_node_weights(Box::new(|state| vec![("state".into(), state.into())]))
                .export_edge_weights(Box::new(|step| vec![("move".into(), step.into())]));
            document.to_writer(&mut *out)?;
            writeln!(out)
        }
    }
}
