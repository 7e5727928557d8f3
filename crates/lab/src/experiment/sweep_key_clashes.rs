//! Options and columns that tasks gained after experiment files could already use their names as
//! sweep keys. Such a key keeps its meaning: used as a placeholder, it sets no option, and its
//! column takes the place of the result's.

pub(super) fn is_option(name: &str) -> bool {
    const OPTIONS: &str = "moves metric pattern any-rotation instances instance heuristic all gods-number command timeout max-moves no-save table-memory cache-size checkpoint checkpoint-every scratch plan machines processes hosts rank column numbers weight width abstraction by-cost instance-time-limit count chain max-length solutions antipodes-file";
    OPTIONS.split(' ').any(|option| option == name)
}

pub(super) fn is_column(task: &str, name: &str) -> bool {
    match task {
        "solve" => !"moves length optimal lower_bound solvable solver from to stopped"
            .split(' ')
            .any(|first| first == name),
        "bfs" => [
            "costs",
            "plan",
            "checkpoint_seconds",
            "scratch_bytes",
            "disk_traffic",
            "network_traffic",
        ]
        .contains(&name),
        "compare" => {
            ["complete", "verdicts", "shrunk", "saved", "unsolvable", "max_ratio", "mean_ratio"]
                .contains(&name)
        }
        "game" => ["length", "proof", "caveat", "draw"].contains(&name),
        "audit" => ["draw", "shrunk", "heuristic", "admissible", "consistent"].contains(&name),
        "diameter" => ["radius", "total_distance"].contains(&name),
        "group" => name == "position_order",
        "verify" => name == "cost",
        _ => false,
    }
}

/// The spec options that a sweep key may share a name with, and yet only label rows.
pub(super) fn is_spec_option(name: &str) -> bool {
    ["take", "code", "r2", "d2", "centre", "blank", "cost", "arcs", "n", "k"].contains(&name)
}
