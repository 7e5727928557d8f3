//! `compare --command`, with shell scripts as the users' programs.

use serde_json::{Value, json};

use crate::program::Desk;

/// In `script`, `right` answers optimally and `greedy` by the taught rule.
fn judge(desk: &Desk, options: &str, script: &str, code: i32) -> Value {
    let antipode = env!("CARGO_BIN_EXE_antipode");
    let tools = format!(
        "antipode() {{ '{antipode}' \"$@\"; }}\nright() {{ antipode hanoi; }}\ngreedy() {{ antipode hanoi --solver greedy; }}"
    );
    desk.write("p.sh", format!("{tools}\n{script}\n"));
    desk.json(&format!("compare {options} --command sh_p.sh"), code)
}

#[test]
fn a_right_program_passes_however_it_ends_its_lines() {
    let desk = Desk::new();
    let found =
        judge(&desk, "hanoi:2", "right | tr a-z A-Z | awk '{ printf \"%s \\r\\n\\n\", $0 }'", 0);
    assert_eq!(json!([found["instances"], found["verdicts"]["optimal"]]), json!([81, 81]));
    assert!(!desk.path("antipode-counterexample.in").exists());
    judge(&desk, "hanoi:1 --timeout 30s", "right; sleep 600 &", 0);
}

#[test]
fn each_kind_of_failure_is_told_apart() {
    let cases = [
        ("illegal-move", "echo move 2 from A to B; echo 1"),
        ("illegal-move", "echo hello"),
        ("wrong-end", "echo 0"),
        ("wrong-count", "right | sed '$s/.*/9/'"),
        ("wrong-count", "right | sed '$d'"),
        ("crash", "right; exit 3"),
        ("crash", "kill -SEGV $$"),
        ("timeout", "sleep 60"),
        ("endless-output", "yes move 1 from A to B"),
    ];
    for (verdict, script) in cases {
        let timeout = if verdict == "timeout" { "100ms" } else { "60s" };
        let found = judge(&Desk::new(), &format!("hanoi:1 --timeout {timeout}"), script, 1);
        assert_eq!(found["counterexample"]["verdict"], verdict, "{script}");
        assert_eq!(found["invalid"], found["verdicts"][verdict], "{script}");
    }
}

#[test]
fn a_greedy_program_is_judged_as_the_greedy_solver_is() {
    let desk = Desk::new();
    let found = judge(&desk, "hanoi:3 --timeout 60s", "greedy", 1);
    let own = desk.json("compare hanoi:3 --solver greedy", 1);
    for field in ["instances", "suboptimal", "invalid", "max_excess", "total_length"] {
        assert_eq!(found[field], own[field], "{field}");
    }
    assert_eq!(found["verdicts"]["longer"], 18);
    assert_eq!(
        desk.run("hanoi antipode-counterexample.in").out,
        desk.read("antipode-counterexample.ans")
    );
}

#[test]
fn a_failure_among_45_discs_shrinks_to_three() {
    let desk = Desk::new();
    let options =
        "hanoi:45 --sample 200 --max-moves 100 --timeout 60s --counterexample-file hack.in";
    let shrunk = &judge(&desk, options, "greedy", 1)["shrunk"];
    let facts = ["spec", "length", "optimum", "smallest"].map(|field| shrunk[field].clone());
    assert_eq!(json!(facts), json!(["hanoi:3", 7, 5, true]));
    assert!(desk.read("hack.in").starts_with("3\n") && desk.read("hack.ans").ends_with("\n5\n"));
}

#[test]
fn other_puzzles_take_the_line_protocol() {
    let desk = Desk::new();
    let solver = "read from; read to; antipode solve pancake:4 --from \"$from\" --to \"$to\"";
    assert_eq!(judge(&desk, "pancake:4 --timeout 60s", solver, 0)["verdicts"]["optimal"], 24);
    let found =
        judge(&desk, "pancake:4 --timeout 60s --no-save", &format!("{solver}; echo 2 2"), 1);
    assert_eq!(
        json!([found["suboptimal"], found["max_excess"], found["saved"]]),
        json!([24, 2, null])
    );
}

#[test]
fn a_program_that_cannot_start_or_too_many_runs_are_refused() {
    let desk = Desk::new();
    desk.run("compare hanoi:2 --command ./missing").assert_fails(2, &["./missing"]);
    desk.run("compare hanoi:20 --command true").assert_fails(3, &["--sample"]);
}
