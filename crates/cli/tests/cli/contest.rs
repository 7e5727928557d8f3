use std::io::Read;

use crate::program::{Desk, Ran};

const FIVE_DISCS: &str = "5\n3 3 2 1\n2 5 4\n0\n1 2\n3 5 4 3\n1 1\n";
const FIVE_DISCS_ANSWER: &str = "move 1 from A to B\nmove 2 from A to C\nmove 1 from B to C\nmove 3 from A to B\n\
                                 move 1 from C to B\nmove 2 from C to A\nmove 1 from B to C\n7\n";
const THREE_DISCS: &str = "3\n1 3\n0\n2 2 1\n2 2 1\n0\n1 3\n";

#[test]
fn the_samples_come_out_byte_for_byte() {
    let answer = |line, input| Desk::new().run_with_input(line, input).out;
    assert_eq!(answer("hanoi", "2\n"), "3\nfrom A to B\nfrom A to C\nfrom B to C\n");
    assert_eq!(answer("hanoi", FIVE_DISCS), FIVE_DISCS_ANSWER);
    assert_eq!(
        answer("hanoi", THREE_DISCS),
        "move 3 from A to B\nmove 1 from C to B\nmove 2 from C to A\nmove 1 from B to A\nmove 3 from B to C\n5\n"
    );
    assert!(answer("hanoi --solver greedy", THREE_DISCS).ends_with("\n7\n"));
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{FIVE_DISCS}").encode_utf16().flat_map(bytes).collect()
    };
    let texts = [
        FIVE_DISCS.replace('\n', "\r\n"),
        FIVE_DISCS.replace('\n', "\r"),
        FIVE_DISCS.replace('\n', " "),
        FIVE_DISCS.replace('\n', "\t\n\n"),
        FIVE_DISCS.replace(' ', "\u{3000}").replace('5', "５"),
        format!("\u{feff}{FIVE_DISCS}\x1a"),
        "5\n3 1 2 3\n2 4 5\n0\n1 2\n3 3 4 5\n1 1".to_owned(),
    ];
    let desk = Desk::new();
    for bytes in texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
    {
        desk.write("in.txt", &bytes);
        assert_eq!(desk.run("hanoi in.txt").out, FIVE_DISCS_ANSWER, "{bytes:?}");
    }
}

#[test]
fn a_bad_input_names_its_line_and_its_cause() {
    let cases: [(&[u8], &[&str]); 9] = [
        (b"", &["line 1", "ends before the number of discs"]),
        (b"3\n2 3 2\n0\n0\n3 3 2 1\n0\n0", &["line 4", "disc 1 is missing from the start"]),
        (b"3\n2 3 2\n1 2\n1 1", &["line 3", "disc 2 is repeated"]),
        (b"3\n3 2 3 1\n0\n0", &["line 2", "no order"]),
        (b"3\n3 3 2 1\n0\n0\n2 3", &["line 5", "ends before disc 2 of the 2 on goal peg A"]),
        (b"2\n2 9 1", &["line 2", "disc 9"]),
        (b"1 1 1 0 0 0 0 1 1\n7", &["line 2", "follows the last"]),
        (b"3\n\xff\xfe", &["line 2", "UTF-8"]),
        (b"3\0\n\0", &["line 1", "UTF-16"]),
    ];
    for (input, mentions) in cases {
        let ran = Desk::new().run_with_input("hanoi", input);
        ran.assert_fails(2, mentions);
        assert_eq!(ran.out, "");
    }
}

#[test]
fn a_closed_pipe_ends_an_endless_answer_quietly() {
    let desk = Desk::new();
    desk.write("in.txt", "64");
    for line in [
        "hanoi in.txt",
        "solve hanoi:64",
        "solve hanoi:64 --json",
        "graph hanoi:9 --format graphml",
    ] {
        let mut child = desk.command(line).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 1000]).unwrap();
        let ran = Ran::from(child.wait_with_output().unwrap());
        assert_eq!((ran.code, &ran.err[..]), (0, ""), "{line}");
    }
}

#[test]
fn a_closed_pipe_does_not_turn_no_into_yes() {
    let desk = Desk::new();
    let mut child = desk.command("verify hanoi:1 --moves-file -").spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn the_saved_counterexample_breaks_the_greedy_answer() {
    let desk = Desk::new();
    let found = desk.json("compare hanoi:4 --solver greedy --counterexample-file hack.in", 1);
    let case = &found["counterexample"];
    assert_eq!(case["judge_input"], desk.read("hack.in"));
    for (solver, length, moves) in
        [("greedy", "length", "moves"), ("exact", "optimum", "optimal_moves")]
    {
        let answer = desk.run(&format!("hanoi hack.in --solver {solver}")).out;
        assert_eq!(answer.lines().last().unwrap(), case[length].to_string());
        assert_eq!(case[moves].as_array().unwrap().len(), case[length]);
    }
    assert_eq!((case["optimum"].as_u64(), case["length"].as_u64()), (Some(5), Some(7)));
}
