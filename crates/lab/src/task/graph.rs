use std::io::{self, Write};

use antipode_search::{Budget, Puzzle};
use petgraph::dot::Dot;
use petgraph::{Directed, EdgeType, Undirected};
use petgraph_graphml::GraphMl;

use super::{Job, Output, explore};
use crate::error::Error;
use crate::family::PuzzleTask;
use crate::puzzle_options::PuzzleOptions;
use crate::subject::Subject;

/// About what a state's label and its labelled edges take.
const LABELLED_BYTES: usize = 1000;

#[derive(clap::ValueEnum, Clone, Copy, Debug)]
enum Format {
    Dot,
    Graphml,
}

#[derive(clap::Args, Clone, Debug)]
pub struct Graph {
    #[arg(long, value_enum, default_value = "dot", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    pub(super) puzzle: PuzzleOptions,
}

impl PuzzleTask for Graph {
    fn prepare<S: Subject>(self, subject: S, _: &Budget) -> Result<Job, Error> {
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

fn write<Kind: EdgeType>(
    graph: &petgraph::Graph<String, String, Kind>,
    format: Format,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Dot => write!(out, "{}", Dot::new(graph)),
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
