//! The values of options: sizes and name patterns.

#[derive(Clone, Copy)]
pub(super) enum SizeError {
    Negative,
    TooLarge,
    Malformed,
}

pub(super) fn parse_size(text: &str) -> Result<u64, SizeError> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let unit = unsigned.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &unsigned[..unsigned.len() - unit.len()];
    let scale = match unit.trim_start().to_ascii_lowercase().as_str() {
        _ if digits.is_empty() => return Err(SizeError::Malformed),
        "" | "b" => 1,
        "k" | "kib" => 1 << 10,
        "m" | "mib" => 1 << 20,
        _ => return Err(SizeError::Malformed),
    };
    if text.starts_with('-') {
        return Err(SizeError::Negative);
    }
    let count: u64 = digits.parse().map_err(|_| SizeError::TooLarge)?;
    count.checked_mul(scale).ok_or(SizeError::TooLarge)
}

pub(super) fn parse_patterns(text: &str) -> Vec<String> {
    let patterns = text.split(',').map(str::trim);
    patterns.filter(|p| !p.is_empty()).map(String::from).collect()
}

/// Whether the pattern occurs in the name, with `*` standing for any text. Neither end is anchored,
/// so taking the earliest occurrence of each piece never misses a match.
pub(super) fn matches(pattern: &str, name: &str) -> bool {
    let rest = pattern.split('*').try_fold(name, |rest, piece| Some(rest.split_once(piece)?.1));
    rest.is_some()
}
