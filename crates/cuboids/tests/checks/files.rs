use antipode_cuboids::masked::Mask;
use antipode_cuboids::{Facelets, Formula, Invariant};
use antipode_puzzles::Error;
use antipode_puzzles::cuboid::Metric;
use rand::RngExt;

use crate::plain;

const FILE: &str = "facelets 1\nsize 2x2x1\nbudget 3\n\nface U\nUD\n\nface R\nR\nR\n\nface F\nFB\nFB\n\n\
                    face D\nDU\n\nface L\nL\nL\n\nface B\nFB\nFB\n\nmask\nx.\n.x\n";

#[test]
fn a_file_is_read_and_written_as_documented() {
    let file = Facelets::parse(FILE).unwrap();
    let cuboid = file.cuboid(Metric::Slice);
    let expected = plain::after(cuboid, &cuboid.solved(), &[cuboid.parse_turn("R2").unwrap()]);
    assert_eq!((file.position(), file.move_budget), (Ok(expected), Some(3)));
    assert_eq!(file.mask().unwrap().rows().collect::<Vec<_>>(), [[true, false], [false, true]]);
    assert_eq!(file.to_string(), FILE);
    let untidy =
        FILE.to_lowercase().replace("fb", "\tf b # a row").replace(' ', " \t").replace("x.", "X.");
    assert_eq!(Facelets::parse(&format!("# a comment\n\n{}", untidy.trim_end())), Ok(file));
}

#[test]
fn any_position_reads_back() {
    for sizes in [[1; 3], [2, 3, 4], [1, 5, 3], [4, 1, 6], [7; 3]] {
        let cuboid = plain::cuboid(sizes);
        let position = plain::scrambled(cuboid, 60, 0);
        let file = Facelets::new(cuboid, &position);
        let marks = (0..sizes.iter().product()).map(|i: usize| i.is_multiple_of(4)).collect();
        let masked = Mask::new(cuboid, marks).and_then(|mask| file.clone().with_mask(mask));
        assert_eq!(masked.is_ok(), sizes.iter().filter(|&&size| size == 1).count() == 1);
        for file in masked.into_iter().chain([file]) {
            assert_eq!(Facelets::parse(&file.to_string()).as_ref(), Ok(&file));
            assert_eq!(file.position().as_ref(), Ok(&position));
        }
    }
}

#[test]
fn a_malformed_file_is_refused_at_its_line() {
    let cases = [
        ("facelets 1", "facelets 2", "line 1: format version `2`"),
        ("facelets 1\n", "", "line 1: expected a line such as `facelets 1`"),
        ("2x2x1", "2x2", "line 2: `2x2` is not a size"),
        ("2x2x1", "2x0x1", "line 2: every side"),
        ("budget 3", "budget -3", "line 3: `-3` is not a number"),
        ("UD", "UDD", "line 6: a row of face U has 2 letters, not 3"),
        ("UD", "Ué", "line 6: letter 2 is `é`"),
        ("R\nR\nR", "R\nR", "line 11: face R ends after 1 of its 2 rows"),
        ("UD", "UD\nUD", "line 7: expected `face`"),
        ("face D", "face U", "line 16: `face U` is given twice"),
        ("face D", "face Q", "line 16: `Q` is not U"),
        ("face D\nDU\n", "", "line 27: the file ends without face D"),
        (".x\n", "", "line 28: the mask ends after 1"),
    ];
    for (from, to, message) in cases {
        let error = Facelets::parse(&FILE.replacen(from, to, 1)).unwrap_err();
        assert!(matches!(&error, Error::Invalid(text) if text.starts_with(message)), "{error}");
    }
    let huge = Facelets::parse("facelets 1\nsize 99999x99999x99999");
    assert!(matches!(huge, Err(Error::TooLarge(text)) if text.starts_with("line 2")));
}

#[test]
fn a_damaged_file_is_read_or_refused_at_a_line() {
    let mut random = plain::seeded(0);
    for _ in 0..5000 {
        let mut letters: Vec<char> = FILE.chars().collect();
        for _ in 0..2 {
            let others: Vec<char> = "UFx.0159 \n#é".chars().collect();
            letters[random.random_range(0..FILE.len())] =
                others[random.random_range(0..others.len())];
        }
        match Facelets::parse(&String::from_iter(letters)) {
            Ok(file) => {
                assert!(file.position().err().is_none_or(|v| v.invariant == Invariant::Cubies))
            }
            Err(error) => assert!(error.to_string().starts_with("line "), "{error}"),
        }
    }
}

#[test]
fn an_impossible_colouring_is_well_formed() {
    let file = Facelets::parse(&FILE.replace("UD", "UU")).unwrap();
    assert_eq!(file.position().unwrap_err().invariant, Invariant::Cubies);
}

#[test]
fn drawings_show_every_sticker_and_dim_the_ignored() {
    let file = Facelets::parse(FILE).unwrap();
    let expected = "    U d\n\nL   F b   r   f B\nl   f B   R   F b\n\n    d U\n";
    assert_eq!(file.draw_text(false).unwrap(), expected);
    assert_eq!(file.draw_text(true).unwrap().matches("128;128;128m").count(), 8);
    let svg = file.draw_svg().unwrap();
    assert_eq!([svg.matches("<rect").count(), svg.matches("#808080").count()], [16, 8]);
    let large = plain::cuboid([300, 300, 1]);
    assert!(matches!(Facelets::new(large, &large.solved()).draw_svg(), Err(Error::TooLarge(_))));
}

#[test]
fn dimacs_is_read_in_any_layout_and_refused_at_its_line() {
    let formula =
        Formula::parse_dimacs("c one\n\nP CNF\t4 3\n1 -2\n 3 0 4 4 -1 0\nc two\n2 3\n%\n0\n")
            .unwrap();
    assert_eq!(formula.clauses(), [vec![1, -2, 3], vec![4, -1], vec![2, 3]]);
    let cases = [
        ("", "line 1: expected `p cnf"),
        ("c\n1 2 0", "line 2: expected `p cnf"),
        ("p cnf 2 1\n1 3 0", "line 2: `3` is not a literal"),
        ("p cnf 2 1\n\n1 x 0", "line 3: `x` is not a literal"),
        ("p cnf 4 1\n1 2 3 4 0", "line 2: a clause has at most three"),
        ("p cnf 2 1\n1 2 0\n1 0", "line 3: more clauses"),
        ("c\np cnf 2 2\n1 2 0", "line 2: the header declares 2 clauses, but the file has 1"),
    ];
    for (text, message) in cases {
        let error = Formula::parse_dimacs(text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}
