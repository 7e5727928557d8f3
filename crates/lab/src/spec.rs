//! The syntax of a spec: `family:values,key=value,...`.

use crate::error::{Error, printable, unknown};
use crate::files::narrow;

/// A spec cut into its parts, in lower case and without spaces.
pub(crate) struct Spec {
    pub(crate) family: String,
    pub(crate) values: Vec<String>,
    pub(crate) options: Vec<(String, String)>,
}

pub(crate) fn whole_number<T: std::str::FromStr>(text: &str, what: &str) -> Result<T, Error> {
    text.parse().map_err(|_| match !text.is_empty() && text.bytes().all(|c| c.is_ascii_digit()) {
        true => Error::limit(format!("{what} is too large to count in 64 bits")),
        false => {
            Error::bad_input(format!("{what} must be a whole number, not `{}`", printable(text)))
        }
    })
}

impl Spec {
    pub(crate) fn parse(text: &str) -> Result<Self, Error> {
        let text = narrow(text).to_lowercase().replace('×', "x");
        let (family, rest) = text.split_once(':').unwrap_or((&text, ""));
        let mut spec = Spec { family: family.trim().to_owned(), values: vec![], options: vec![] };
        for item in rest.split(',').map(str::trim).filter(|_| !rest.trim().is_empty()) {
            match item.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
                Some((key, _)) if spec.option(key).is_some() => {
                    return Err(Error::bad_input(format!("`{}` is given twice", printable(key))));
                }
                Some((key, value)) => spec.options.push((key.to_owned(), value.to_owned())),
                None => spec.values.push(item.to_owned()),
            }
        }
        Ok(spec)
    }

    pub(crate) fn option(&self, key: &str) -> Option<&str> {
        self.options.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// The `N` sizes of a spec's one value, such as `6x6x1`.
    pub(crate) fn sizes<const N: usize>(&self, example: &str) -> Result<[usize; N], Error> {
        let parts: Vec<&str> = self.values.iter().flat_map(|value| value.split('x')).collect();
        if self.values.len() != 1 || parts.len() != N {
            return Err(Error::bad_input(format!("write the size as in `{example}`")));
        }
        let mut sizes = [0; N];
        for (size, part) in sizes.iter_mut().zip(parts) {
            *size = whole_number(part.trim(), "the size")?;
        }
        Ok(sizes)
    }

    /// The meaning of an option's value. The first choice is the default.
    pub(crate) fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<T, Error> {
        let value = self.option(key).unwrap_or(choices[0].0);
        let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
        let found = choices.iter().find(|(name, _)| *name == value);
        found
            .map(|(_, meaning)| *meaning)
            .ok_or_else(|| unknown(&format!("value of {key}"), value, &names))
    }

    pub(crate) fn flag(&self, key: &str) -> Result<bool, Error> {
        self.choice(key, &[("false", false), ("true", true)])
    }
}
