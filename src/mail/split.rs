//! Shares a letter's words and its stream among posts of a limited length.

use super::armor::{COLUMNS, Kind, deflate};
use super::divide::divide;
use super::letter::hides_marker;
use super::part::{self, Label};
use super::post::payload;
use crate::collect::CollectVec;
use crate::protocol::{Document, Key};
use crate::view::layout::{Format, Page};

/// The least room in a part for words: a line of text, whatever its characters.
const FEWEST_CHARS: usize = 200;
/// A limit under which any block can be sent.
const AMPLE_CHARS: usize = 1 << 16;
/// A full line of a block with its line end, and the bytes that it holds.
const LINE_CHARS: usize = COLUMNS + 2;
const LINE_BYTES: usize = COLUMNS / 4 * 3;

/// A limit that leaves a part no room to carry anything.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a limit of {limit} characters is too small for this mail; the least that works is {least}"
)]
pub struct TooSmall {
    /// The limit that was given.
    pub limit: usize,
    /// The least that works.
    pub least: usize,
}

/// A text's length as the strictest forum counts it: in UTF-16 units, with two for each line end.
pub fn characters(text: &str) -> usize {
    let units = text.chars().filter(|c| *c != '\r');
    units.map(|c| if c == '\n' { 2 } else { c.len_utf16() }).sum()
}

/// Words and documents that are to go as the parts of one mail.
pub(super) struct Splitter<'a> {
    words: String,
    format: Format,
    label: Label,
    stream: Vec<u8>,
    key: Option<&'a Key>,
}

/// What one part gets: its words, and so many bytes of the stream.
type Share = (String, usize);

impl<'a> Splitter<'a> {
    pub fn new(
        words: String,
        format: Format,
        documents: &[Document],
        key: Option<&'a Key>,
    ) -> Self {
        let (label, stream) = (Label::of(documents), deflate(&payload(documents)));
        Splitter { words, format, label, stream, key }
    }

    /// The least limit that works.
    pub fn least(&self) -> usize {
        let (mut fails, mut works) = (0, AMPLE_CHARS);
        while works - fails > 1 {
            let limit = fails.midpoint(works);
            *(if self.shares(limit).is_some() { &mut works } else { &mut fails }) = limit;
        }
        works
    }

    /// The parts, each of at most `limit` [`characters`].
    pub fn parts(&self, limit: usize) -> Option<Vec<String>> {
        // Words can fall so that a little more room takes more parts.
        let shares = self.shares(limit).or_else(|| self.shares(self.least().min(limit)))?;
        let mut rest = self.stream.as_slice();
        let pieces = shares.iter().map(|(_, bytes)| rest.split_off(..*bytes));
        let pieces = pieces.collect::<Option<Vec<_>>>()?;
        let (head, parts) = part::write(self.label.clone(), &pieces, self.key);
        let texts = (1..).zip(shares.iter().zip(parts)).map(|(number, ((words, _), bytes))| {
            // A cut can bare a marker that the whole page kept inside a tag.
            let words = if hides_marker(words) { "" } else { words };
            self.text(&heading(number, shares.len(), &head.name()), words, &bytes)
        });
        Some(texts.collect_vec())
    }

    fn text(&self, heading: &str, words: &str, bytes: &[u8]) -> String {
        let mut page = Page::new(self.format);
        page.paragraph(heading);
        page.laid_out(words);
        page.code(&Kind::Part.block(bytes));
        page.finish()
    }

    /// The more parts there are, the longer each one's path, so the shallowest tree is tried first.
    fn shares(&self, limit: usize) -> Option<Vec<Share>> {
        (1..=u16::BITS).find_map(|depth| self.shares_at(depth, limit))
    }

    /// The words come first, and the stream fills whatever room they leave.
    fn shares_at(&self, depth: u32, limit: usize) -> Option<Vec<Share>> {
        let most = (1_usize << depth).min(u16::MAX.into());
        let frame = characters(&self.text(&heading(most, most, "00000000"), "", &[]));
        let room = limit.checked_sub(frame + characters("\n"))?;
        let overhead = self.label.overhead(self.key.is_some(), depth);
        let for_words = room.checked_sub(chars_for(overhead)).filter(|n| *n >= FEWEST_CHARS)?;
        let mut words = divide(&self.words, self.format, for_words)?.into_iter().peekable();
        let (mut shares, mut left) = (Vec::new(), self.stream.len());
        while left > 0 || words.peek().is_some() {
            if shares.len() == most {
                return None;
            }
            let words = words.next().unwrap_or_default();
            let bytes = bytes_in(room - characters(&words)).saturating_sub(overhead).min(left);
            left -= bytes;
            shares.push((words, bytes));
        }
        Some(shares)
    }
}

fn heading(number: usize, count: usize, name: &str) -> String {
    format!("Part {number} of {count} of mail {name}")
}

/// The characters that so many bytes take in a block.
fn chars_for(bytes: usize) -> usize {
    let letters = (bytes * 4).div_ceil(3);
    letters + letters.div_ceil(COLUMNS) * (LINE_CHARS - COLUMNS)
}

/// The most bytes that fit so many characters of a block.
fn bytes_in(chars: usize) -> usize {
    let last_line = (chars % LINE_CHARS).saturating_sub(LINE_CHARS - COLUMNS);
    chars / LINE_CHARS * LINE_BYTES + last_line * 3 / 4
}
