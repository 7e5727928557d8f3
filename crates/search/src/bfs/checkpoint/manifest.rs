//! The text file that says what a checkpoint is of, how far it goes, and which parts hold it.

use std::fmt::Write;

use xxhash_rust::xxh3::xxh3_64;

const FIRST_WORD: &str = "antipode-checkpoint";
const FORMAT_VERSION: u32 = 1;

/// The length and the last checksum of a worker's file of records.
#[derive(Clone, Copy)]
pub(super) struct PartSummary {
    pub(super) bytes: u64,
    pub(super) checksum: u64,
}

#[derive(Default)]
pub(super) struct Manifest {
    pub(super) search: String,
    pub(super) engine: String,
    pub(super) layout: u64,
    pub(super) counts: Vec<u64>,
    /// None once the search is finished.
    pub(super) parts: Vec<PartSummary>,
    pub(super) antipodes: Vec<Vec<u8>>,
}

impl Manifest {
    pub(super) fn text(&self) -> String {
        let Manifest { search, engine, layout, .. } = self;
        let mut text = format!(
            "{FIRST_WORD} {FORMAT_VERSION}\nsearch {search}\nengine {engine}\nlayout {layout:016x}\nlayers"
        );
        self.counts.iter().for_each(|count| _ = write!(text, " {count}"));
        for PartSummary { bytes, checksum } in &self.parts {
            _ = write!(text, "\npart {bytes} {checksum:016x}");
        }
        for state in &self.antipodes {
            text += "\nantipode";
            state.iter().for_each(|byte| _ = write!(text, " {byte}"));
        }
        format!("{text}\nchecksum {:016x}\n", xxh3_64(text.as_bytes()))
    }

    /// Fails with what is wrong with the file.
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, String> {
        let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        let version = text.lines().next().and_then(|line| line.strip_prefix(FIRST_WORD));
        let version = version.and_then(|digits| digits.trim().parse::<u32>().ok());
        if let Some(version) = version.filter(|&version| version != FORMAT_VERSION) {
            return Err(format!(
                "has format version {version}, and this Antipode reads version {FORMAT_VERSION}"
            ));
        }
        let is_whole = |(body, sum): &(&str, &str)| {
            sum.trim_end() == format!("{:016x}", xxh3_64(body.as_bytes()))
        };
        let body = text.rsplit_once("\nchecksum ").filter(is_whole);
        body.and_then(|(body, _)| Self::fields(body))
            .ok_or_else(|| "is damaged: its checksum does not match".to_owned())
    }

    fn fields(body: &str) -> Option<Self> {
        let mut manifest = Manifest::default();
        let hexadecimal = |digits| u64::from_str_radix(digits, 16).ok();
        for line in body.lines().skip(1) {
            match line.split_once(' ').unwrap_or((line, "")) {
                ("search", name) => manifest.search = name.to_owned(),
                ("engine", name) => manifest.engine = name.to_owned(),
                ("layout", digits) => manifest.layout = hexadecimal(digits)?,
                ("layers", counts) => manifest.counts = numbers(counts)?,
                ("antipode", bytes) => manifest.antipodes.push(numbers(bytes)?),
                ("part", summary) => {
                    let (bytes, checksum) = summary.split_once(' ')?;
                    let (bytes, checksum) = (bytes.parse().ok()?, hexadecimal(checksum)?);
                    manifest.parts.push(PartSummary { bytes, checksum });
                }
                _ => return None,
            }
        }
        (!manifest.counts.is_empty()).then_some(manifest)
    }
}

fn numbers<T: std::str::FromStr>(text: &str) -> Option<Vec<T>> {
    text.split_whitespace().map(|word| word.parse().ok()).collect()
}
