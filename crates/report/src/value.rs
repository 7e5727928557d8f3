//! JSON values as text and as numbers.

use serde_json::Value;

/// The value as it reads in a table.
pub fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// The digits of an integer too large for JSON. Shorter strings, such as octal codes, are names.
fn big_integer(value: &Value) -> Option<&str> {
    let text = value.as_str()?;
    let is_integer = !text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit());
    (is_integer && text.len() >= 16).then_some(text)
}

/// Whether the value is a number of any size.
pub fn is_number(value: &Value) -> bool {
    value.is_number() || big_integer(value).is_some()
}

/// The nearest float, if sums of such floats are safe from overflow.
pub fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| big_integer(value)?.parse().ok()).filter(|x| x.abs() < 1e290)
}

/// The logarithm of a positive number, even one beyond the range of floats.
pub fn log10(value: &Value) -> Option<f64> {
    match big_integer(value) {
        Some(digits) => {
            Some(digits[..16].parse::<f64>().ok()?.log10() + (digits.len() - 16) as f64)
        }
        None => value.as_f64().filter(|&x| x > 0.0).map(f64::log10),
    }
}

/// At most `limit` characters, the last an ellipsis if any are lost.
pub fn clip(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    text.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
}

/// A count and its noun, such as `1 move` or `5 moves`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A number's text with a comma between each three digits before its point.
pub fn grouped(number: &str) -> String {
    let start = usize::from(number.starts_with('-'));
    let digits = number[start..].bytes().take_while(u8::is_ascii_digit).count();
    let mut text = number[..start].to_owned();
    for (index, digit) in number[start..start + digits].char_indices() {
        text.extend((index > 0 && (digits - index).is_multiple_of(3)).then_some(','));
        text.push(digit);
    }
    text + &number[start + digits..]
}
