//! A place in a typed line. Case, and the many dashes and signs of Unicode, make no difference.

use crate::collect::CollectVec;
use crate::rules::{Mistake, refuse};

/// What was read, or why it is refused.
pub type Read<T> = Result<T, Box<Mistake>>;

const NUMBERS: [&str; 12] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve",
];

/// The refusal of something that could be meant in these ways, each given as it is written.
pub fn either(cause: impl Into<String>, readings: &[(String, &str)]) -> Box<Mistake> {
    let ways = readings.iter().map(|(text, sense)| format!("`{text}` {sense}")).collect_vec();
    refuse("1", cause, format!("write {}", ways.join(", or ")))
}

/// The character that stands for all those which mean the same in notation.
pub fn fold(c: char) -> char {
    match c {
        '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe58}' | '\u{fe63}' | '\u{2796}' | '\u{2d7}' => {
            '-'
        }
        '\u{2795}' | '\u{fe62}' => '+',
        '\u{2715}' | '\u{2716}' | '\u{2a2f}' => '\u{d7}',
        '\u{2217}' => '*',
        '\u{f7}' | '\u{2215}' | '\u{2044}' => '/',
        '\u{2a7e}' | '\u{2267}' => '\u{2265}',
        '\u{2a7d}' | '\u{2266}' => '\u{2264}',
        '\u{2018}' | '\u{2019}' => '\'',
        '\u{201c}' | '\u{201d}' => '"',
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(c) - 0xfee0).map_or(c, fold),
        _ => c.to_ascii_lowercase(),
    }
}

/// A number in digits or in words. One too long for any limit reads as the largest.
pub fn numeral(word: &str) -> Option<u32> {
    match !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit()) {
        true => Some(word.parse().unwrap_or(u32::MAX)),
        false => (1..).zip(NUMBERS).find(|(_, name)| *name == word).map(|(number, _)| number),
    }
}

/// The rest of a line. Whatever finds nothing leaves it where it was.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a str);

impl<'a> Cursor<'a> {
    pub fn peek(self) -> Option<char> {
        self.0.chars().next().map(fold)
    }

    pub fn next_is(self, is: impl FnOnce(char) -> bool) -> bool {
        self.peek().is_some_and(is)
    }

    /// What has been read since an earlier place.
    pub fn since(self, earlier: Cursor<'a>) -> &'a str {
        earlier.0.strip_suffix(self.0).unwrap_or_default().trim()
    }

    /// Reads something, or else nothing at all.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    /// Whether that could be read here.
    pub fn sees(mut self, read: impl FnOnce(&mut Self) -> bool) -> bool {
        read(&mut self)
    }

    /// The characters from here that are of a kind, as they were typed.
    pub fn run(&mut self, is: impl Fn(char) -> bool) -> &'a str {
        let (run, rest) = self.0.split_at(self.0.find(|c| !is(fold(c))).unwrap_or(self.0.len()));
        self.0 = rest;
        run
    }

    /// Passes over spaces, and says whether there were any.
    pub fn spaces(&mut self) -> bool {
        !self.run(|c| c == ' ').is_empty()
    }

    /// Reads exactly this, which is in lower case.
    pub fn eat(&mut self, wanted: &str) -> bool {
        let mut rest = self.0.chars();
        let is_there = wanted.chars().all(|c| rest.next().map(fold) == Some(c));
        if is_there {
            self.0 = rest.as_str();
        }
        is_there
    }

    /// Reads the first of these that comes after any spaces.
    pub fn mark(&mut self, marks: &[&'static str]) -> Option<&'static str> {
        self.attempt(|c| {
            c.spaces();
            marks.iter().copied().find(|mark| c.eat(mark))
        })
    }

    /// The same for whole words or phrases, given with `|` between them.
    pub fn word(&mut self, words: &'static str) -> Option<&'static str> {
        let whole = |c: &mut Self, word| {
            c.spaces();
            let goes_on = |c: &mut Self| {
                c.next_is(char::is_alphanumeric) || (c.eat("-") && c.next_is(char::is_alphabetic))
            };
            (c.eat(word) && !c.sees(goes_on)).then_some(word)
        };
        words.split('|').find_map(|word| self.attempt(|c| whole(c, word)))
    }

    /// Whether one of those words was read.
    pub fn has(&mut self, words: &'static str) -> bool {
        self.word(words).is_some()
    }

    /// The digits just here.
    pub fn digits(&mut self) -> Option<u32> {
        numeral(&self.run(|c| c.is_ascii_digit()).chars().map(fold).collect::<String>())
    }

    /// The same, unless they only begin something, such as `5th`, `3:1`, `24.15` or `10%`.
    pub fn whole(&mut self) -> Option<u32> {
        let goes_on = |c: &mut Self| {
            c.next_is(|c| c.is_alphanumeric() || c == '%')
                || c.sees(|c| (c.eat(".") || c.eat(":")) && c.digits().is_some())
                || (c.eat(",") && c.run(|c| c.is_ascii_digit()).len() == 3)
        };
        self.attempt(|c| c.digits().filter(|_| !c.sees(goes_on)))
    }

    /// A whole number after any spaces, in digits or in words.
    pub fn number(&mut self) -> Option<u32> {
        self.attempt(|c| {
            c.spaces();
            match c.next_is(char::is_alphabetic) {
                true => numeral(&c.run(|c| c.is_alphanumeric() || c == '-').to_lowercase()),
                false => c.whole(),
            }
        })
    }

    /// What stands between an opening bracket, already read, and this closing one.
    pub fn until(&mut self, end: &str) -> Option<&'a str> {
        self.attempt(|c| Some(c.run(|c| !end.starts_with(c)).trim()).filter(|_| c.eat(end)))
    }

    /// Whether the line or a clause of it ends here.
    pub fn ends_clause(mut self) -> bool {
        self.spaces();
        self.peek().is_none_or(|c| ":,;#!.)]".contains(c))
    }
}
