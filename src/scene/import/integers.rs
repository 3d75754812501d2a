//! glTF lets an integer be written as `3.0` or `1e2`, which serde refuses.

/// The characters that a JSON number is made of.
const NUMERIC: &str = "0123456789+-.eE";

/// Beyond this, an `f64` does not hold every integer.
const LARGEST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// `json` with each whole number as a plain integer, padded so that errors still give the right column.
pub fn with_plain_integers(json: &str) -> String {
    let mut plain = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(start) = rest.find(|c: char| c == '"' || c == '-' || c.is_ascii_digit()) {
        plain.push_str(&rest[..start]);
        let token;
        (token, rest) = rest[start..].split_at(token_length(&rest[start..]));
        match token.parse::<f64>() {
            Ok(number) if number.fract() == 0.0 && number.abs() < LARGEST_EXACT => {
                plain.push_str(&format!("{:>width$}", number as i64, width = token.len()));
            }
            _ => plain.push_str(token),
        }
    }
    plain + rest
}

/// The length of the string or the number that `text` starts with.
fn token_length(text: &str) -> usize {
    if text.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(text).into_iter::<serde::de::IgnoredAny>();
        if let Some(Ok(_)) = strings.next() { strings.byte_offset() } else { text.len() }
    } else {
        text.find(|c| !NUMERIC.contains(c)).unwrap_or(text.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_numbers_outside_strings_change() {
        for (before, after) in [
            ("[3.0, -0.0, 1e2, 1.5E1, -2.00]", "[  3,    0, 100,    15,    -2]"),
            (r#"{"2.0": "\" 1.0 \\", "é": 1.0}"#, r#"{"2.0": "\" 1.0 \\", "é":   1}"#),
            ("[0.5, 1e-3, 1e300, 7, true, - \"1.0", "[0.5, 1e-3, 1e300, 7, true, - \"1.0"),
        ] {
            assert_eq!(with_plain_integers(before), after);
        }
    }
}
