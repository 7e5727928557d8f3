//! A stored result: other ways to reach it, and how a new one differs from it.

use std::path::Path;

use serde_json::{Map, Value};

use crate::table::plain_text;

/// The fields that say how a result was reached, or give one example of many.
const INCIDENTAL: &str = "resumed_from_depth checkpoint_seconds scratch_bytes disk_traffic network_traffic plan \
    engine estimated_memory block_traffic antipodes witness sources moves solver solutions \
    heuristic table_memory nodes nodes_per_second iterations seconds long_moves proof positions_checked computed assignment \
    expanded generated search_seconds table_seconds oracle classes disc_groups";
/// The most states for which the slower engines are tried.
const HASHED_STATES: f64 = 2e6;
const BITMAP_STATES: f64 = 2e8;

type Fields = Map<String, Value>;

pub(super) struct Stored {
    pub(super) command: Vec<String>,
    pub(super) fields: Fields,
    pub(super) seconds: f64,
}

fn with_option(command: &[String], name: &str, words: &[&str]) -> Vec<String> {
    let others = command.iter().filter(|word| !word.starts_with(name)).cloned();
    others.chain(words.iter().map(|word| word.to_string())).collect()
}

impl Stored {
    pub(super) fn has(&self, option: &str) -> bool {
        self.command.iter().any(|word| word.starts_with(option))
    }

    /// A command that reaches the same result by other code.
    pub(super) fn other_way(&self) -> Option<Vec<String>> {
        let field = |name: &str| self.fields.get(name).unwrap_or(&Value::Null);
        let states = field("states").as_f64().unwrap_or(f64::MAX);
        let (name, words): (_, &[&str]) =
            match (&self.command[0][..], field("engine").as_str(), field("solver").as_str()) {
                ("bfs", ..) if self.has("--by-cost") => return None,
                ("solve", ..) if self.has("--max-length=") || self.has("--solutions=") => {
                    return None;
                }
                ("solve", ..) if self.has("--heuristic=") && field("solver") != "ida" => {
                    return None;
                }
                ("bfs", Some("hash"), _) => ("--engine=", &["--engine=block"]),
                ("bfs", ..) if states <= HASHED_STATES => ("--engine=", &["--engine=hash"]),
                ("bfs", Some("frontier"), _) if !self.has("--no-symmetry") => {
                    ("--engine=", &["--engine=frontier", "--no-symmetry"])
                }
                ("bfs", Some("bitmap"), _) => ("--engine=", &["--engine=block"]),
                ("bfs", ..) if states <= BITMAP_STATES => ("--engine=", &["--engine=bitmap"]),
                ("bfs", ..) if !self.has("--no-symmetry") => {
                    ("--engine=", &["--engine=block", "--no-symmetry"])
                }
                ("solve", _, Some("midpoint")) => ("--table-memory=", &["--table-memory=16M"]),
                ("solve", _, Some("bidirectional")) => ("--solver=", &["--solver=ida"]),
                ("solve", ..)
                    if field("optimal") == true
                        && (field("cost").is_null() || field("cost") == field("length"))
                        && field("length").as_u64().is_some_and(|moves| moves <= 200) =>
                {
                    ("--solver=", &["--solver=bidirectional"])
                }
                ("nimbers", ..) if self.has("--method=plain") => {
                    ("--method=", &["--method=sparse"])
                }
                ("nimbers", ..)
                    if field("computed").as_u64().is_some_and(|values| values <= 1 << 16) =>
                {
                    let heap = format!("{}", field("computed"));
                    let (family, options) = self.command[1]
                        .split_once(':')
                        .and_then(|(family, rest)| Some((family, rest.split_once(',')?.1)))?;
                    let mut command = with_option(&self.command, "--method=", &["--method=plain"]);
                    // Once a period is proved, the heaps beyond its proof add nothing.
                    if !field("period").is_null()
                        && !self.command[1].split(',').skip(1).any(|item| !item.contains('='))
                    {
                        command[1] = format!("{family}:{heap},{options}");
                    }
                    return Some(command);
                }
                _ => return None,
            };
        Some(with_option(&self.command, name, words))
    }

    /// A command that replays the stored solution, once its moves are in `file`.
    pub(super) fn replay(&self, file: &Path) -> Option<Vec<String>> {
        const SHARED: &str = "--from --to --scramble --scramble-file --random --any-rotation --moves --metric --pattern";
        let moves = self
            .fields
            .get("moves")?
            .as_array()
            .filter(|_| self.command[0] == "solve" && !self.has("--instances"))?;
        std::fs::write(file, moves.iter().map(|step| plain_text(step) + "\n").collect::<String>())
            .ok()?;
        let options = self.command[2..]
            .iter()
            .filter(|word| SHARED.split(' ').any(|name| word.split('=').next() == Some(name)));
        Some(
            [
                "verify".to_owned(),
                self.command[1].clone(),
                format!("--moves-file={}", file.display()),
            ]
            .into_iter()
            .chain(options.cloned())
            .collect(),
        )
    }

    /// How a new result differs from this one.
    pub(super) fn differences(&self, new: &Fields, is_other_way: bool) -> Vec<String> {
        let solver = self.fields.get("solver").and_then(Value::as_str).unwrap_or_default();
        let is_timed = self.command[0] == "solve"
            && (!self.has("--solver=")
                || ["long-short", "masked", "phases", "scramble"].contains(&solver));
        let mut old = self.fields.clone();
        if is_other_way {
            let is_given = |name: &str, value: &Value| {
                !value.is_null() && new.get(name).is_some_and(|new| !new.is_null())
            };
            old.retain(|name, value| {
                !["from", "to", "long_move_bound"].contains(&&name[..]) || is_given(name, value)
            });
            // The other way may stop at the proof of a period, and so list fewer values.
            if let (Some(Value::Array(old)), Some(Value::Array(new))) =
                (old.get_mut("values"), new.get("values"))
            {
                old.truncate(new.len());
            }
        }
        if old.is_empty() {
            return vec!["the stored result is empty".to_owned()];
        }
        // Of the solutions that cost least, another solver may find one with other moves.
        if is_other_way && old.get("cost").is_some_and(|cost| Some(cost) == new.get("cost")) {
            old.remove("length");
        }
        // With costs, the fewest moves prove nothing either.
        differences(&old, new, is_timed || is_other_way)
    }
}

/// A search against the clock may get further on one day than on another, so its results need only
/// not contradict each other.
fn differences(old: &Fields, new: &Fields, is_timed: bool) -> Vec<String> {
    let number = |fields: &Fields, name: &str| {
        plain_text(fields.get(name)?).parse::<num_bigint::BigUint>().ok()
    };
    let is_below = |a: &Fields, b: &Fields| {
        number(a, "cost")
            .or(number(a, "length"))
            .zip(number(b, "lower_bound"))
            .is_some_and(|(length, bound)| length < bound)
    };
    let is_unproved =
        |fields: &Fields| fields.get("optimal").is_some_and(|optimal| optimal == false);
    let is_open = is_timed
        && (is_unproved(old) || is_unproved(new))
        && !is_below(old, new)
        && !is_below(new, old);
    let describe = |(name, value): (&String, &Value)| {
        let found = new.get(name).unwrap_or(&Value::Null);
        let shown = |value: &Value| value.to_string().chars().take(200).collect::<String>();
        match (value, found) {
            _ if INCIDENTAL.split_whitespace().any(|known| known == name) => vec![],
            (Value::Array(old), Value::Array(new)) if name == "rows" && old.len() == new.len() => {
                let pairs = old
                    .iter()
                    .zip(new)
                    .filter_map(|(old, new)| old.as_object().zip(new.as_object()))
                    .zip(1..);
                pairs
                    .flat_map(|((old, new), row)| {
                        differences(old, new, is_timed)
                            .into_iter()
                            .map(move |d| format!("row {row}: {d}"))
                    })
                    .collect()
            }
            _ if value == found
                || (is_open && !["solvable", "from", "to"].contains(&&name[..])) =>
            {
                vec![]
            }
            _ => vec![format!("{name} is stored as {}, but is now {}", shown(value), shown(found))],
        }
    };
    old.iter().flat_map(describe).collect()
}
