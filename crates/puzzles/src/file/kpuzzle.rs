//! The KPuzzle definitions and patterns of cubing.js, in their present form and their older one.

use antipode_groups::Permutation;
use antipode_search::wording::counted;

use super::definition::{Body, Definition, Role};
use super::json::Json;
use super::kinds::{Change, Set, Written};
use crate::messages::{at_line, quoted};
use crate::written::Alg;
use crate::{Error, invalid};

/// A list with a number below `limit` for each slot of a set; zeros if there is no list. Twists may
/// be negative.
fn numbers(
    list: Option<Json>,
    set: &Set,
    limit: usize,
    are_twists: bool,
) -> Result<Vec<usize>, Error> {
    let Some(list) = list else { return Ok(vec![0; set.slots.len()]) };
    let (line, items) = (list.line, list.items()?);
    if items.len() != set.slots.len() {
        let (found, slots) = (counted(items.len(), "number"), counted(set.slots.len(), "piece"));
        invalid!("line {line}: found {found}, but orbit {} has {slots}", quoted(&set.name));
    }
    let last = limit - 1;
    let number = |item: Json| match item
        .negative()
        .filter(|_| are_twists)
        .map_or_else(|| item.number(), |n| Ok(n.rem_euclid(limit as i64) as usize))?
    {
        number if number < limit => Ok(number),
        number => {
            invalid!("line {}: {number} is too large: this list takes 0 to {last}", item.line)
        }
    };
    items.into_iter().map(number).collect()
}

type OrbitData<'a> = (&'a Set, Json<'a>);

/// The orbits that an object describes. As in cubing.js, other keys are ignored, but only
/// once every orbit is there: until then one may be a misspelt name.
fn orbits<'a>(definition: &'a Definition, object: Json<'a>) -> Result<Vec<OrbitData<'a>>, Error> {
    let mut orbits: Vec<(&Set, Json)> = Vec::new();
    let members = object.members()?;
    let is_whole =
        definition.sets.iter().all(|set| members.iter().any(|(name, _)| *name == set.name));
    let is_orbit = |name: &str| {
        !name.starts_with('$') && (!is_whole || definition.sets.iter().any(|set| set.name == name))
    };
    for (name, value) in members.into_iter().filter(|(name, _)| is_orbit(name)) {
        let set = at_line(value.line, definition.set(&name))?;
        if orbits.iter().any(|(known, _)| known.name == set.name) {
            invalid!("line {}: orbit {} is given twice", value.line, quoted(&name));
        }
        orbits.push((set, value));
    }
    Ok(orbits)
}

/// Refuses a key that would otherwise leave a list at zero without a word.
fn check_keys(object: Json, known: &[&str]) -> Result<(), Error> {
    let is_known = |key: &str| known.iter().any(|name| name.eq_ignore_ascii_case(key));
    let has_twists = object.members()?.iter().filter(|(key, _)| is_known(key)).count() > 1;
    for (key, Json { line, .. }) in object.members()? {
        if !is_known(&key) && (!has_twists || key.to_lowercase().starts_with("orient")) {
            invalid!("line {line}: unknown key {}; expected {}", quoted(&key), known.join(", "));
        }
    }
    Ok(())
}

fn pieces(definition: &Definition, object: Json) -> Result<Written, Error> {
    let (orbits, mut written) = (orbits(definition, object)?, Vec::new());
    for set in &definition.sets {
        let Some(&(_, data)) = orbits.iter().find(|(known, _)| known.name == set.name) else {
            invalid!("line {}: this pattern lacks orbit {}", object.line, quoted(&set.name));
        };
        check_keys(data, &["pieces", "permutation", "orientation", "orientationMod"])?;
        let (modulus, line) = (usize::from(set.twists), data.line);
        let labels =
            numbers(Some(data.required(&["pieces", "permutation"])?), set, 1 << 16, false)?;
        let twists = numbers(data.optional(&["orientation"])?, set, modulus, true)?;
        let periods = numbers(data.optional(&["orientationMod"])?, set, modulus + 1, false)?;
        for ((label, twist), period) in labels.into_iter().zip(twists).zip(periods) {
            let period = if period == 0 { modulus } else { period };
            if !modulus.is_multiple_of(period) {
                invalid!("line {line}: an `orientationMod` of {period} does not divide {modulus}");
            } else if twist >= period {
                invalid!(
                    "line {line}: an orientation of {twist} is not below its `orientationMod` of {period}"
                );
            }
            written.push(((label, period as u8), twist as u8));
        }
    }
    Ok(written)
}

fn permutation(definition: &Definition, object: Json) -> Result<Permutation, Error> {
    let mut effect = definition.identity();
    for (set, data) in orbits(definition, object)? {
        check_keys(data, &["permutation", "orientationDelta", "orientation"])?;
        let list = data.required(&["permutation"])?;
        let sources = numbers(Some(list), set, set.slots.len(), false)?;
        let twists = numbers(
            data.optional(&["orientationDelta", "orientation"])?,
            set,
            set.twists.into(),
            true,
        )?;
        for (slot, &source) in sources.iter().enumerate() {
            if sources[..slot].contains(&source) {
                invalid!(
                    "line {}: a move must be a permutation, but {source} is repeated",
                    list.line
                );
            }
            set.write_move(&mut effect, Change { slot, source, twist: twists[slot] as u8 });
        }
    }
    Ok(effect)
}

pub(super) fn definition(text: &str) -> Result<Definition, Error> {
    let (root, mut definition) = (Json::parse(text)?, Definition::default());
    let listed = root.required(&["orbits"])?;
    let named = |orbit| Ok((Json::required(orbit, &["orbitName"])?.string()?, orbit));
    let orbits = match listed.is_object() {
        true => listed.members()?,
        false => listed.items()?.into_iter().map(named).collect::<Result<_, Error>>()?,
    };
    for (name, orbit) in orbits {
        let slots = orbit.required(&["numPieces"])?;
        let twists = orbit.required(&["numOrientations", "orientations"])?;
        at_line(orbit.line, definition.add_set(&name, slots.number()?, twists.number()?))?;
    }
    if definition.sets.is_empty() {
        invalid!("line {}: there are no orbits", listed.line);
    }
    let solved = root.required(&["defaultPattern", "startStateData", "startPieces"])?;
    definition.set_solved(&pieces(&definition, solved)?);
    let moves = root.required(&["moves"])?;
    for (name, data) in moves.members()? {
        let body = Body::Known(permutation(&definition, data)?);
        at_line(data.line, definition.add_move(&name, Role::of(&name), body, data.line))?;
    }
    if definition.named.is_empty() {
        invalid!("line {}: there are no moves", moves.line);
    }
    let derived = root.optional(&["derivedMoves", "experimentalDerivedMoves"])?;
    for (name, alg) in derived.map(Json::members).transpose()?.unwrap_or_default() {
        // As in cubing.js, a move that is given in full is not derived.
        if definition.named.iter().any(|named| named.name == name) {
            continue;
        }
        let body = Body::Derived(at_line(alg.line, Alg::parse(&alg.string()?))?);
        at_line(alg.line, definition.add_move(&name, Role::of(&name), body, alg.line))?;
    }
    Ok(definition)
}

pub(super) fn pattern(definition: &Definition, text: &str) -> Result<Written, Error> {
    pieces(definition, Json::parse(text)?)
}
