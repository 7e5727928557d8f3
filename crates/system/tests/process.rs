//! Child processes, with the shell as the child.
#![cfg(unix)]

use std::io::{BufRead, Read};
use std::process::{Command, Stdio};
use std::time::Duration;

use antipode_system::{OnDrop, Process};

fn shell(script: &str, on_drop: OnDrop) -> Process {
    Process::start(Command::new("/bin/sh").args(["-c", script]), Stdio::null(), on_drop).unwrap()
}

#[test]
fn text_of_any_length_arrives_in_order_while_nobody_reads_the_answer() {
    let (mut process, long) = (shell("cat", OnDrop::Kill), "x".repeat(1 << 20));
    ["first", &long, "last"].iter().for_each(|&text| process.send(text.into()).unwrap());
    process.take_input();
    let mut echo = String::new();
    process.take_output().read_to_string(&mut echo).unwrap();
    assert!(echo == format!("first{long}last") && process.wait().unwrap().success());
}

#[test]
fn a_group_is_killed_with_all_that_holds_its_output() {
    let mut process = shell("sleep 60 & echo started; wait", OnDrop::KillGroup);
    let lines = process.listen(|output| output.lines().next()?.ok()).unwrap();
    assert_eq!(lines.recv().unwrap(), "started");
    assert_eq!(process.wait_for(Duration::from_millis(5)), None);
    drop(process);
    let end = lines.recv_timeout(Duration::from_secs(30));
    assert_eq!(end, Err(std::sync::mpsc::RecvTimeoutError::Disconnected));
}

#[test]
fn a_worker_whose_input_closes_may_finish_its_work() {
    let mut process = shell("cat; sleep 0.1; echo saved", OnDrop::CloseInput);
    let output = process.take_output();
    drop(process);
    assert_eq!(output.lines().next().unwrap().unwrap(), "saved");
}
