//! Names as people spell and misspell them.

use crate::collect::CollectVec;

/// The most things that a message lists.
const LISTED: usize = 6;

/// A name without what people write in different ways: case, accents, spaces, points, a
/// possessive, and `XVII` or `17th` for 17.
pub fn key(name: &str) -> String {
    let mut key = String::with_capacity(name.len());
    for word in name.to_lowercase().split_whitespace() {
        let word = word.strip_suffix("'s").or(word.strip_suffix("\u{2019}s")).unwrap_or(word);
        if let Some(number) = numeral(word) {
            key += &number.to_string();
            continue;
        }
        let digit = |at: usize| word.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
        for (at, c) in word.char_indices() {
            // 1-15 is not 11-5.
            if c.is_alphanumeric() || (digit(at.wrapping_sub(1)) && digit(at + c.len_utf8())) {
                key.push(unaccented(c));
            }
        }
    }
    key
}

fn numeral(word: &str) -> Option<usize> {
    const UNITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    if !word.starts_with(|c| matches!(c, '0'..='9' | '+' | 'i' | 'v' | 'x')) {
        return None;
    }
    let ordinal = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end));
    let units = word.trim_start_matches('x');
    let roman = UNITS.iter().position(|unit| *unit == units);
    let roman = roman.map(|unit| unit + 10 * (word.len() - units.len()));
    ordinal.and_then(|digits| digits.parse().ok()).or(roman).filter(|number| *number > 0)
}

fn unaccented(c: char) -> char {
    match c {
        '\u{2019}' => '\'',
        'à'..='å' => 'a',
        'ç' => 'c',
        'è'..='ë' => 'e',
        'ì'..='ï' => 'i',
        'ñ' => 'n',
        'ò'..='ö' => 'o',
        'ù'..='ü' => 'u',
        _ => c,
    }
}

/// How many slips of a finger turn one key into the other, if they are few enough to be likely.
pub(super) fn slips(typed: &str, known: &str) -> Option<usize> {
    let most = (known.len() + 2) / 4;
    let near = typed.len().abs_diff(known.len()) <= most;
    near.then(|| strsim::osa_distance(typed, known)).filter(|slips| *slips <= most)
}

/// The one of these words that was most likely meant.
pub fn nearest<'w>(typed: &str, words: impl IntoIterator<Item = &'w str>) -> Option<&'w str> {
    let typed = key(typed);
    let likely = words.into_iter().filter_map(|word| Some((slips(&typed, &key(word))?, word)));
    likely.min_by_key(|(slips, _)| *slips).map(|(_, word)| word)
}

/// Such as `a, b or c`, cut short if there are many.
pub fn list(items: impl IntoIterator<Item = String>, last_joint: &str) -> String {
    let mut items = items.into_iter().collect_vec();
    if items.len() > LISTED + 1 {
        let more = items.split_off(LISTED).len();
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} {last_joint} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// A name without its case, spaces or punctuation.
pub fn bare(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The last word of a name.
pub fn surname(name: &str) -> &str {
    name.split_whitespace().next_back().unwrap_or(name)
}

/// Whether a word was meant as a hex, rightly written or not.
pub fn looks_like_hex(word: &str) -> bool {
    let digits = word.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(word);
    // A letter and a digit or two is more likely an id.
    let long_enough = digits.len() == word.len() || digits.len() >= 4;
    digits.starts_with(|c: char| c.is_ascii_digit())
        && (digits.contains('.')
            || (long_enough && digits.bytes().all(|byte| byte.is_ascii_digit())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_one_key_however_it_is_written() {
        for name in ["XVII Corps", "17th corps", "17-Corps", "17 CORPS"] {
            assert_eq!(key(name), "17corps");
        }
        assert_eq!(key("H\u{e9}bert\u{2019}s brigade"), key("hebert brigade"));
        assert_ne!(key("1-15"), key("11-5"));
    }
}
