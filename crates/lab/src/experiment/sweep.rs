//! The values of a sweep, and their places in a job's strings.

use serde_json::{Map, Value};

use crate::error::{Error, printable};

type Object = Map<String, Value>;

pub(super) fn text(key: &str, value: &Value) -> Result<String, Error> {
    match value {
        Value::String(text) if !text.contains('\0') => Ok(text.clone()),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => Err(Error::bad_input(format!("`{key}` takes one string, number or boolean"))),
    }
}

pub(super) fn sweep_values(
    key: &str,
    values: &Value,
) -> Result<Box<dyn Iterator<Item = Value>>, Error> {
    let range = |text: &str| {
        let (first, last) = text.split_once("..")?;
        Some(first.trim().parse::<i64>().ok()?..=last.trim_start_matches('=').trim().parse().ok()?)
    };
    match (values, values.as_str().and_then(range)) {
        (_, Some(range)) if !range.is_empty() => Ok(Box::new(range.map(Value::from))),
        (Value::Array(list), _) if !list.is_empty() => {
            list.iter().try_for_each(|value| text(key, value).map(drop))?;
            Ok(Box::new(list.clone().into_iter()))
        }
        _ => Err(Error::bad_input(printable(&format!(
            "`{key}` is swept over {values}; write a rising range such as \"1..8\", or a list of values"
        )))),
    }
}

/// Replaces each `{key}` with its value in the sweep.
pub(super) fn fill(template: &str, point: &Object) -> Result<String, Error> {
    let (mut filled, mut rest) = (String::new(), template);
    while let Some((before, (key, after))) =
        rest.split_once('{').and_then(|(a, b)| Some((a, b.split_once('}')?)))
    {
        let keys: Vec<&String> = point.keys().collect();
        let value = point.get(key.trim()).ok_or_else(|| Error::unknown("sweep key", key, &keys))?;
        filled = filled + before + &text(key, value)?;
        rest = after;
    }
    Ok(filled + rest)
}

/// Fills in a command word by word, so that a value stays one argument whatever it holds. Other
/// braces are left alone, since programs such as awk need them.
pub(super) fn fill_command(template: &str, point: &Object) -> Result<String, Error> {
    let words = shell_words::split(template)
        .map_err(|error| Error::bad_input(format!("cannot split it into words: {error}")))?;
    let filled = |word: &String| {
        let mut parts = word.split('{');
        let first = parts.next().unwrap_or_default().to_owned();
        parts.try_fold(first, |filled, part| {
            match part
                .split_once('}')
                .and_then(|(key, rest)| Some((key, point.get(key.trim())?, rest)))
            {
                Some((key, value, rest)) => Ok(filled + &text(key, value)? + rest),
                None => Ok(filled + "{" + part),
            }
        })
    };
    Ok(shell_words::join(words.iter().map(filled).collect::<Result<Vec<_>, Error>>()?))
}
