//! A line of a strict grammar, taken a word at a time.

use std::str::FromStr;

use crate::hexmap::{Board, Hex};
use crate::limits;

/// What is left of a line.
pub(crate) struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    pub fn new(line: &'a str) -> Self {
        Words(line.trim())
    }

    pub fn peek(&self) -> Option<&'a str> {
        // Nearly every word is plain ASCII up to a space, and bytes are quicker than characters.
        let length = self.0.bytes().take_while(u8::is_ascii_graphic).count();
        match self.0.as_bytes().get(length) {
            None | Some(b' ') if length > 0 => self.0.get(..length),
            _ => self.0.split_whitespace().next(),
        }
    }

    /// The next word, or a fault that what was `wanted` is missing.
    pub fn next(&mut self, wanted: &str) -> Result<&'a str, String> {
        let word = self.peek().ok_or_else(|| format!("the line ends where {wanted} should be"))?;
        self.0 = self.0[word.len()..].trim_start();
        Ok(word)
    }

    /// Takes that word, if it comes next.
    pub fn skip(&mut self, word: &str) -> bool {
        self.peek() == Some(word) && self.next(word).is_ok()
    }

    pub fn expect(&mut self, word: &str) -> Result<(), String> {
        if self.skip(word) { Ok(()) } else { Err(format!("`{word}` is missing")) }
    }

    pub fn number<N: FromStr>(&mut self) -> Result<N, String> {
        let word = self.next("a number")?;
        word.parse().map_err(|_| format!("`{word}` is not a number that fits here"))
    }

    /// A hex of that map, counted across all its sheets.
    pub fn hex(&mut self, board: &Board) -> Result<Hex, String> {
        let hex = self.next("a hex")?.parse()?;
        if board.holds(hex) { Ok(hex) } else { Err(format!("{hex} is off the map")) }
    }

    /// One or more hexes.
    pub fn hexes(&mut self, board: &Board) -> Result<Vec<Hex>, String> {
        let mut hexes = vec![self.hex(board)?];
        while self.peek().is_some_and(|word| word.parse::<Hex>().is_ok()) {
            hexes.push(self.hex(board)?);
        }
        Ok(hexes)
    }

    /// All that is left.
    pub fn rest(&mut self) -> &'a str {
        std::mem::take(&mut self.0)
    }

    pub fn end(&self) -> Result<(), String> {
        self.peek().map_or(Ok(()), |word| Err(format!("`{word}` does not belong here")))
    }
}

/// Reads a line of any of the strict grammars, and holds it to its one spelling.
pub(crate) fn read_strictly<T>(
    line: &str,
    read: impl FnOnce(&mut Words<'_>) -> Result<T, String>,
    spell: impl FnOnce(&T) -> String,
) -> Result<T, String> {
    if line.len() > limits::ORDER_LINE_BYTES {
        return Err(format!("a line may be {} bytes long", limits::ORDER_LINE_BYTES));
    }
    let mut words = Words::new(line);
    let order = read(&mut words)?;
    words.end()?;
    let spelling = spell(&order);
    if spelling == line { Ok(order) } else { Err(format!("this is spelt `{spelling}`")) }
}
