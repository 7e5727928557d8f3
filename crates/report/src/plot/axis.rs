//! Ranges and ticks.

/// What an axis measures. On a log axis, points hold logarithms, since counts can outgrow floats.
pub struct Axis {
    pub label: String,
    pub is_log: bool,
}

impl Axis {
    pub fn new(label: &str, is_log: bool) -> Self {
        Self { label: label.replace('_', " "), is_log }
    }

    /// Positions from `low` to `high`, with their labels.
    pub fn ticks(&self, low: f64, high: f64, is_whole: bool) -> Vec<(f64, String)> {
        let span = high - low;
        if !self.is_log {
            return multiples(low, high, is_whole).into_iter().map(|x| (x, plain(x))).collect();
        }
        if span > 2.6 || high.abs() > 15.0 {
            let powers = multiples(low, high, span > 2.0);
            let is_short = low > -4.0 && high < 5.0;
            let name = |x: f64| if is_short { plain(10f64.powf(x)) } else { power(x) };
            return powers.into_iter().map(|x| (x, name(x))).collect();
        }
        let values: Vec<f64> = if span > 1.15 {
            let decades = low.floor() as i32..=high.ceil() as i32;
            decades.flat_map(|decade| [1.0, 2.0, 5.0].map(|x| x * 10f64.powi(decade))).collect()
        } else {
            multiples(10f64.powf(low), 10f64.powf(high), is_whole)
        };
        let ticks = values.into_iter().map(|x| (x.log10(), plain(x)));
        ticks.filter(|tick| (low..=high).contains(&tick.0)).collect()
    }
}

/// The multiples in a range of a round step that gives at most eight or nine.
fn multiples(low: f64, high: f64, is_whole: bool) -> Vec<f64> {
    let least = ((high - low) / 8.0).max(if is_whole { 1.0 } else { 1e-300 });
    let unit = 10f64.powf(least.log10().floor());
    let step =
        [1.0, 2.0, 5.0].into_iter().map(|x| x * unit).find(|&x| x >= least).unwrap_or(10.0 * unit);
    let first = (low / step).ceil();
    (0..10).map(|index| (first + f64::from(index)) * step).filter(|&x| x <= high).collect()
}

fn trimmed(x: f64, decimals: usize) -> String {
    format!("{x:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

fn plain(x: f64) -> String {
    if x == 0.0 || (1e-4..1e6).contains(&x.abs()) {
        return crate::value::grouped(&trimmed(x + 0.0, 6));
    }
    format!("{}{}", if x < 0.0 { "-" } else { "" }, power(x.abs().log10()))
}

/// Ten to the power `x`, with a raised exponent.
fn power(x: f64) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let exponent = (x + 1e-9).floor();
    let raise = |c: char| c.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
    let raised: String = (exponent as i64).to_string().chars().map(raise).collect();
    match trimmed(10f64.powf(x - exponent), 2).as_str() {
        "1" => format!("10{raised}"),
        factor => format!("{factor}×10{raised}"),
    }
}
