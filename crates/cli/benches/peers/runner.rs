//! What the experiment runner adds to each job.

use crate::measure::Runs;
use crate::{THREADS, antipode, heading};

pub fn overhead(is_wanted: &dyn Fn(&str) -> bool) {
    heading("The runner", &["Jobs", "Seconds", "Milliseconds a job", "With all finished, seconds"]);
    for jobs in [1000, 3000, 10_000].into_iter().filter(|jobs| is_wanted(&format!("{jobs} jobs"))) {
        let (mut fresh, mut again) = (Runs::default(), Runs::default());
        while fresh.wants_more() {
            let folder = tempfile::tempdir().expect("there is a scratch folder");
            let text = format!(
                "[[job]]\ntask='game'\nspec='nim:{{n}}'\nsweep={{n='1..10',copy='1..{}'}}",
                jobs / 10
            );
            std::fs::write(folder.path().join("tiny.toml"), text).expect("it can be written");
            let mut command = antipode("run tiny.toml", THREADS);
            command.current_dir(folder.path());
            fresh.add(&mut command);
            again.add(&mut command);
            assert_eq!([&fresh.json()["reused"], &again.json()["reused"]], [0, jobs]);
        }
        let each = 1e3 * fresh.median() / f64::from(jobs);
        println!("| {jobs} | {} | {each:.2} | {} |", fresh.time(), again.time());
    }
}
