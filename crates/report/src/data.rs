//! What a page or a drawing is made from.

/// A JSON object. Integers above 2^53 are decimal strings.
pub type Map = serde_json::Map<String, serde_json::Value>;

/// An experiment and its results.
#[derive(Clone, Debug, Default)]
pub struct Study {
    /// The page's title.
    pub name: String,
    /// Text for the top of the page.
    pub description: Option<String>,
    /// The tables, in order.
    pub sections: Vec<Section>,
}

/// Jobs that share a table and its plots.
#[derive(Clone, Debug, Default)]
pub struct Section {
    /// The heading.
    pub title: String,
    /// The keys of [`Job::cells`] to show, in order.
    pub columns: Vec<String>,
    /// A job for each row.
    pub jobs: Vec<Job>,
}

/// One run of one task.
#[derive(Clone, Debug, Default)]
pub struct Job {
    /// The task, the spec, and then `--option=value` words.
    pub command: Vec<String>,
    /// This job's value of each swept key.
    pub sweep: Map,
    /// The row: sweep keys, scalar fields, `status`, `seconds` and so on.
    pub cells: Map,
    /// The task's whole JSON; empty if the job did not run.
    pub result: Map,
    /// The threads, limits, version and hardware.
    pub provenance: Map,
    /// Counterexamples to step through.
    pub trails: Vec<Trail>,
}

/// A counterexample or its optimal twin, already replayed.
#[derive(Clone, Debug, Default)]
pub struct Trail {
    /// What the moves show.
    pub title: String,
    /// The puzzle or game.
    pub spec: String,
    /// The start, and the state after each move.
    pub frames: Vec<Frame>,
}

/// One step of a [`Trail`].
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// The move just made.
    pub caption: String,
    /// The state as the binary prints it.
    pub state: String,
}

/// A state graph with marked paths.
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    /// The puzzle.
    pub spec: String,
    /// Each state as the binary prints it.
    pub states: Vec<String>,
    /// Moves, as indices into `states`.
    pub edges: Vec<(usize, usize)>,
    /// Whether an edge leads one way only.
    pub is_directed: bool,
    /// For each path, its name and its nodes in order.
    pub paths: Vec<(String, Vec<usize>)>,
}
