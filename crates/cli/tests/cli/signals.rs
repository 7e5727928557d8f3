//! Signals, and other processes: nothing that a search has found is lost to them.

use std::process::{Child, Command};
use std::time::Duration;

use crate::checkpoints::saved_depth;
use crate::program::{Desk, Ran};

/// It has no end within a test, and saves only when it is stopped.
const ENDLESS: &str = "bfs hanoi:30,pegs=4 --max-depth 999 --engine hash --threads 1 --json";

fn send(signal: &str, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

fn wait_until(is_so: impl Fn() -> bool) {
    while !is_so() {
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    for signal in ["HUP", "INT", "TERM"] {
        let desk = Desk::new();
        let line = "bfs hanoi:8 --checkpoint c --checkpoint-every 0 --max-depth 100 --json";
        let search = desk.command_after(&format!("trap '' {signal}"), line).spawn().unwrap();
        wait_until(|| desk.path("c").exists());
        send(signal, &search);
        let found = Ran::from(search.wait_with_output().unwrap()).json(0);
        assert_eq!(found["layers"].as_array().unwrap().len(), 101, "{signal}");
    }
}

#[test]
fn a_repeated_term_or_hang_up_does_not_lose_the_last_save() {
    for signal in ["TERM", "HUP"] {
        let desk = Desk::new();
        let mut search = desk.command(&format!("{ENDLESS} --checkpoint c")).spawn().unwrap();
        wait_until(|| desk.path("c").exists());
        std::thread::sleep(Duration::from_millis(700));
        while search.try_wait().unwrap().is_none() {
            send(signal, &search);
        }
        let found = Ran::from(search.wait_with_output().unwrap()).json(3);
        let depth = found["layers"].as_array().unwrap().len() - 1;
        assert!(depth > 0 && saved_depth(&desk, "c") == depth, "{signal}: {found}");
    }
}

#[test]
fn a_second_process_on_a_folder_is_told() {
    let desk = Desk::new();
    desk.write("e.toml", "[[job]]\ntask='bfs'\nspec='hanoi:3'");
    std::fs::create_dir(desk.path("held")).unwrap();
    let folder = std::fs::File::open(desk.path("held")).unwrap();
    folder.lock().unwrap();
    desk.run("bfs hanoi:3 --checkpoint held --time-limit 0.5")
        .assert_fails(2, &["another search is using held"]);
    let ran = desk.run("run e.toml --out held --time-limit 1");
    ran.assert_fails(3, &["another run holds held"]);
    assert_eq!(ran.err.matches("note: another process is using held; waiting").count(), 1);
}
