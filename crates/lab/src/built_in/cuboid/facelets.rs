//! Positions of a cuboid, typed or as facelet files. An impossible one is no mistake of writing, so
//! it is an answer: no.

use antipode_cuboids::{Facelets, Invariant, Violation};
use antipode_puzzles::Arrangement;
use antipode_puzzles::cuboid::Cuboid;
use antipode_puzzles::cuboid::geometry::FACE_LETTERS;

use crate::{Error, Form, Status};

pub(crate) fn is_facelet_file(text: &str) -> bool {
    let mut words =
        text.lines().flat_map(|line| line.split('#').next().unwrap_or_default().split_whitespace());
    words.next().is_some_and(|word| word.eq_ignore_ascii_case("facelets"))
}

pub(crate) fn spec(cuboid: Cuboid) -> String {
    let [a, b, c] = cuboid.shape().sizes();
    format!("cuboid:{a}x{b}x{c}")
}

fn impossible(cause: impl std::fmt::Display) -> Error {
    Error::new(
        Status::No,
        format!("it breaks the invariant `{}`: {cause}", Invariant::Cubies.name()),
    )
}

/// A facelet file of this cuboid, and its position.
pub(super) fn read_file(cuboid: Cuboid, text: &str) -> Result<(Facelets, Arrangement), Error> {
    let facelets = Facelets::parse(text)?;
    let own = facelets.cuboid(cuboid.metric());
    if own != cuboid {
        return Err(Error::bad_input(format!(
            "this is a position of {}, not of {}",
            spec(own),
            spec(cuboid)
        )));
    }
    let position = facelets.position().map_err(|Violation { detail, .. }| impossible(detail))?;
    Ok((facelets, position))
}

pub(super) fn write(facelets: &Facelets, form: Form) -> Result<String, Error> {
    Ok(match form {
        Form::Text | Form::ColouredText => facelets.draw_text(form == Form::ColouredText)?,
        Form::Svg => facelets.draw_svg()?,
        Form::File => facelets.to_string(),
    })
}

pub(crate) fn read(cuboid: Cuboid, text: &str) -> Result<Arrangement, Error> {
    if is_facelet_file(text) {
        let (facelets, position) = read_file(cuboid, text)?;
        let is_plain = facelets.mask().is_none() && facelets.move_budget.is_none();
        let refusal = || {
            Error::bad_input(
                "a mask or a budget is only for the --from of `solve`, `verify` and `position`",
            )
        };
        return is_plain.then_some(position).ok_or_else(refusal);
    }
    cuboid.parse_position(text).map_err(|error| {
        let letters = cuboid.face_letters(text);
        let is_well_formed = letters.len() == cuboid.shape().sticker_count()
            && letters.chars().all(|letter| FACE_LETTERS.contains(&letter));
        if is_well_formed { impossible(error) } else { error.into() }
    })
}
