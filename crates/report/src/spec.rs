//! The parts of a spec that a picture depends on.

/// `family:values,key=value,...`, in lower case.
pub struct Spec {
    pub family: String,
    rest: String,
}

impl Spec {
    pub fn new(text: &str) -> Self {
        let text = text.to_lowercase().replace(' ', "");
        let (family, rest) = text.split_once(':').unwrap_or_default();
        Self { family: family.to_owned(), rest: rest.to_owned() }
    }

    /// The first value, such as `4x3`, as `N` sides from 1 to 4,096.
    pub fn sides<const N: usize>(&self) -> Option<[usize; N]> {
        let sides = self.rest.split(',').next()?.split(['x', '×']);
        let sides = sides.map(|side| side.parse().ok().filter(|side| (1..=4096).contains(side)));
        sides.collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// A numeric option.
    pub fn option(&self, key: &str) -> Option<usize> {
        self.rest
            .split(',')
            .find_map(|part| part.strip_prefix(key)?.strip_prefix('=')?.parse().ok())
    }

    /// Whether `key=value` is among the options.
    pub fn has(&self, setting: &str) -> bool {
        self.rest.split(',').any(|part| part == setting)
    }
}
