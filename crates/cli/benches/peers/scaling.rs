//! Searches that are saved, packed or shared, beside the same search alone in memory.

use crate::measure::{by_turns, mebibytes};
use crate::{THREADS, antipode, heading};

/// A search, its threads, and what is added to it.
const CASES: [(&str, usize, &str); 5] = [
    ("bfs cuboid:7x7x1", THREADS, "--memory 1G"),
    ("bfs hanoi:18,pegs=4", THREADS, "--memory 200M"),
    ("bfs pancake:13", THREADS, "--memory 1G"),
    ("bfs cuboid:7x7x1", 1, "--processes 2"),
    ("bfs hanoi:17,pegs=4", 1, "--processes 2"),
];

pub fn beyond(is_wanted: &dyn Fn(&str) -> bool) {
    let columns = [
        "Work",
        "Threads",
        "Seconds",
        "MiB",
        "With",
        "Seconds",
        "MiB",
        "Ratio of times",
        "Share of memory",
        "Planned seconds",
    ];
    heading("Beyond one memory", &columns);
    for (work, threads, options) in CASES.into_iter().filter(|case| is_wanted(case.0)) {
        let works = [work.to_owned(), format!("{work} {options}")];
        let [plain, other] = by_turns(works.each_ref().map(|work| antipode(work, threads)));
        assert_eq!(plain.json()["layers"], other.json()["layers"]);
        let planned = works.map(|work| {
            let output = antipode(&format!("{work} --plan"), threads).output().expect("it starts");
            let plan: serde_json::Value =
                serde_json::from_slice(&output.stdout).expect("it is JSON");
            format!("{:.1}", plan["plan"]["seconds"].as_f64().expect("there is a plan"))
        });
        println!(
            "| `{work}` | {threads} | {} | {} | `{options}` | {} | {} | {:.2} | {:.0}% | {} |",
            plain.time(),
            mebibytes(plain.peak_bytes),
            other.time(),
            mebibytes(other.peak_bytes),
            other.median() / plain.median(),
            100.0 * other.peak_bytes as f64 / plain.peak_bytes as f64,
            planned.join(", ")
        );
    }
    // Each is stopped, and so saved once, where its checkpoint is largest.
    for work in ["bfs cuboid:7x7x1 --max-depth 15", "bfs hanoi:19,pegs=4 --max-depth 215"]
        .into_iter()
        .filter(|work| is_wanted(work))
    {
        let folder = tempfile::tempdir().expect("there is a scratch folder");
        let output = antipode(work, THREADS)
            .arg("--checkpoint")
            .arg(folder.path())
            .output()
            .expect("it starts");
        let found: serde_json::Value = serde_json::from_slice(&output.stdout).expect("it is JSON");
        let seconds = found["checkpoint_seconds"].as_f64().expect("it was saved");
        let bytes = folder
            .path()
            .read_dir()
            .expect("it is there")
            .flatten()
            .flat_map(|file| file.metadata())
            .map(|facts| facts.len())
            .sum();
        println!(
            "\n`{work}` saves {} MiB in {seconds:.1} s: {:.1}% of the default interval.",
            mebibytes(bytes),
            seconds / 6.0
        );
    }
}
