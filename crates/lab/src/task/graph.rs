use std::io::{self, Write};

use antipode_report::Drawing;
use antipode_search::bfs::Tiered;
use antipode_search::{Budget, Puzzle};
use petgraph::dot::Dot;
use petgraph::{Directed, EdgeType, Undirected};
use petgraph_graphml::GraphMl;

use super::endpoints::Endpoints;
use super::replay::LISTED_MOVES;
use super::solve::solver::{Answer, Solver, solver_named};
use super::{Job, Output, explore};
use crate::error::{Error, Status};
use crate::family::PuzzleTask;
use crate::puzzle_options::PuzzleOptions;
use crate::subject::Subject;

/// About what a state's label and its labelled edges take.
const LABELLED_BYTES: usize = 1000;
const MAX_DRAWN_STATES: usize = 2000;

#[derive(clap::ValueEnum, Clone, Copy, Debug)]
enum Format {
    Dot,
    Graphml,
    /// A picture, in which paths can be marked
    Svg,
}

#[derive(clap::Args, Clone, Debug)]
pub struct Graph {
    #[arg(long, value_enum, default_value = "dot", ignore_case = true)]
    format: Format,
    /// In the picture, mark this solver's way from the start to the goal; repeat it for more
    /// [default, if there is a start: the best solver]
    #[arg(long, value_name = "SOLVER")]
    path: Vec<String>,
    #[command(flatten)]
    endpoints: Endpoints,
    #[command(flatten)]
    pub(super) puzzle: PuzzleOptions,
}

impl PuzzleTask for Graph {
    fn prepare<S: Subject>(self, subject: S, budget: &Budget) -> Result<Job, Error> {
        let is_marked =
            !self.path.is_empty() || self.endpoints.has_start() || self.endpoints.has_goal();
        if matches!(self.format, Format::Svg) {
            return self.prepare_picture(subject, is_marked, budget);
        } else if is_marked {
            return Err(Error::bad_input("paths are marked only with `--format svg`"));
        }
        let work = move |budget: &Budget| {
            let (graph, _) = subject.graph(budget)?;
            let origin = subject.state(&graph, &subject.origin());
            let whole = explore(&graph, &origin, LABELLED_BYTES, budget, "try a smaller size")?;
            let mut labelled = petgraph::Graph::<String, String>::new();
            for state in whole.states() {
                labelled.add_node(subject.write_position(&subject.position(&graph, state)));
            }
            for (state, node) in whole.states().iter().zip(0_u32..) {
                budget.check()?;
                let mut targets = whole.successors(node).iter();
                graph.successors(state, |step, _| {
                    let target = *targets.next().expect("the graph lists the same moves");
                    if node < target || !graph.is_undirected() {
                        labelled.add_edge(node.into(), target.into(), subject.write_move(step));
                    }
                });
            }
            let is_undirected = graph.is_undirected();
            Ok(Output::Text(Box::new(move |out| match is_undirected {
                true => write::<Undirected>(&labelled.into_edge_type(), self.format, out).map(Ok),
                false => write::<Directed>(&labelled, self.format, out).map(Ok),
            })))
        };
        Ok(Job { is_light: false, work: Box::new(work) })
    }
}

impl Graph {
    fn prepare_picture<S: Subject>(
        self,
        subject: S,
        is_marked: bool,
        budget: &Budget,
    ) -> Result<Job, Error> {
        let named: Vec<_> =
            self.path.iter().map(|name| solver_named::<S>(name)).collect::<Result<_, _>>()?;
        let start = is_marked.then(|| self.endpoints.start(&subject, budget)).transpose()?;
        let goal = self.endpoints.goals(&subject, budget)?.remove(0);
        let work = move |budget: &Budget| {
            let (graph, _) = subject.graph(budget)?;
            let from = start
                .map(|start| start.instance(&subject, budget))
                .transpose()?
                .map(|start| start.position);
            let too_many = || {
                let states = crate::limits::format_log10(graph.log10_states());
                Error::limit(format!(
                    "refused: up to {states} states are past the {MAX_DRAWN_STATES} that can be drawn; try --format dot"
                ))
            };
            let room = budget.clone().with_memory(budget.memory().min(16 << 20));
            let origin = subject.state(&graph, from.as_ref().unwrap_or(&subject.origin()));
            let whole = antipode_search::Graph::explore(&graph, &origin, &room)
                .map_err(|_| budget.check().map_or_else(Error::from, |()| too_many()))?;
            let states = Some(whole.states())
                .filter(|states| states.len() <= MAX_DRAWN_STATES)
                .ok_or_else(too_many)?;
            let node =
                |position: &S::Position| states.binary_search(&subject.state(&graph, position));
            let mut drawing = Drawing {
                spec: self.puzzle.spec.clone(),
                is_directed: !graph.is_undirected(),
                ..Drawing::default()
            };
            for (state, number) in states.iter().zip(0..) {
                drawing.states.push(subject.write_position(&subject.position(&graph, state)));
                let targets = whole
                    .successors(number)
                    .iter()
                    .filter(|&&target| number < target || !graph.is_undirected());
                drawing.edges.extend(targets.map(|&target| (number as usize, target as usize)));
            }
            if let Some(from) = from {
                node(&goal).map_err(|_| {
                    Error::new(Status::No, "no moves lead from the start to the goal")
                })?;
                for name in
                    if named.is_empty() { vec![subject.best_solver(&from, &goal)] } else { named }
                {
                    subject.check_rule(name, Some(&from), &goal).or_else(|error| {
                        if S::RULES.contains(&name) { Err(error) } else { Ok(()) }
                    })?;
                    let solver = Solver::new(&subject, name, None, budget)?;
                    let solution = match solver.solve(&from, &goal, budget)? {
                        Answer::Solved(solution) => solution,
                        Answer::Stopped { cause, .. } => return Err(cause),
                        Answer::Unsolvable(_) => unreachable!("the goal is in the graph"),
                    };
                    solver.referee(&from, &goal).check(&solution, LISTED_MOVES, budget)?;
                    let (mut position, mut nodes) = (from.clone(), Vec::from_iter(node(&from)));
                    for step in solution.moves {
                        subject.referee(&mut position, step)?;
                        nodes.extend(node(&position));
                    }
                    drawing.paths.push((name.to_owned(), nodes));
                }
            }
            let picture = antipode_report::graph(&drawing);
            Ok(Output::Text(Box::new(move |out| out.write_all(picture.as_bytes()).map(Ok))))
        };
        Ok(Job { is_light: true, work: Box::new(work) })
    }
}

fn write<Kind: EdgeType>(
    graph: &petgraph::Graph<String, String, Kind>,
    format: Format,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Dot | Format::Svg => write!(out, "{}", Dot::new(graph)),
        Format::Graphml => {
            let document = GraphMl::new(graph)
                .pretty_print(true)
                .export_node_weights(Box::new(|state| vec![("state".into(), state.into())]))
                .export_edge_weights(Box::new(|step| vec![("move".into(), step.into())]));
            document.to_writer(&mut *out)?;
            writeln!(out)
        }
    }
}
