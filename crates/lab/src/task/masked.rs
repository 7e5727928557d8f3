//! A start that is a facelet file with a mask or a move budget.

use antipode_cuboids::masked::Mask;
use antipode_puzzles::Arrangement;
use antipode_puzzles::cuboid::Cuboid;
use antipode_search::Budget;

use super::endpoints::Endpoints;
use super::instances::first_code;
use crate::error::{At, Error};
use crate::family::Instance;
use crate::files::Text;
use crate::lines::ListFile;
use crate::subject::cuboid::facelets::{is_facelet_file, read_file};

pub(super) struct Masked {
    pub(super) cuboid: Cuboid,
    pub(super) position: Arrangement,
    pub(super) mask: Mask,
    pub(super) move_budget: Option<u64>,
}

impl Masked {
    pub(super) fn find(
        instance: &Instance,
        endpoints: &Endpoints,
        budget: &Budget,
    ) -> Result<Option<Self>, Error> {
        let (&Instance::Cuboid(cuboid), Some(path)) = (instance, endpoints.start_file()) else {
            return Ok(None);
        };
        let mut file = ListFile::open(path)?;
        if !first_code(&mut file, budget)?.is_some_and(|line| is_facelet_file(&line)) {
            return Ok(None);
        }
        let Text { text, origin } = file.text(budget)?;
        let begins = |word: &str| {
            text.lines().any(|line| {
                line.trim_start()
                    .get(..word.len())
                    .is_some_and(|start| start.eq_ignore_ascii_case(word))
            })
        };
        if !begins("mask") && !begins("budget") {
            return Ok(None);
        } else if endpoints.has_goal() {
            return Err(Error::bad_input(
                "--to: a position with a mask or a budget has no goal but the solved one",
            ));
        }
        let (facelets, position) = read_file(cuboid, &text).at(&origin)?;
        let every_cubie = || {
            Mask::new(
                cuboid,
                vec![true; cuboid.shape().sizes().iter().product::<usize>().min(text.len())],
            )
        };
        let mask = facelets.mask().cloned().map_or_else(every_cubie, Ok).at(&origin)?;
        Ok(Some(Masked { cuboid, position, mask, move_budget: facelets.move_budget }))
    }
}
