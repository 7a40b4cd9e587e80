//! Mutations of words, figures and lines, which a parser of words lets further in than it does
//! mutations of bytes. The dictionary is made from the seeds, so it is never out of date.

use std::collections::{BTreeMap, BTreeSet};

use adjutant::dice::Dice;

use crate::targets::divide;

/// The edges of the integer types and of the limits.
const FIGURES: &str = "0 1 2 3 -1 00 6 7 12 24 60 99 100 127 128 -128 255 256 400 401 1000 2000 \
    2001 32767 -32768 65535 65536 1000000 2147483647 -2147483648 4294967295 4294967296 \
    9007199254740991 -9007199254740991 9223372036854775807 18446744073709551616";
/// What is nearly a blank, a letter or a sign, changes its length with its case, or is markup.
const ODDITIES: [&str; 20] = [
    "",
    " ",
    "\n",
    "\r",
    "\t",
    "\u{a0}",
    "é",
    "İ",
    "ß",
    "“",
    "’",
    "−",
    "½",
    "\u{202e}",
    "\u{1b}",
    "\u{1f3b2}",
    "<script>",
    "\\u001b",
    "[]",
    "{}",
];

/// What some seeds are made of.
#[derive(Default)]
struct Vocabulary {
    words: Vec<&'static [u8]>,
    lines: Vec<&'static [u8]>,
    /// The words that follow each word.
    after: BTreeMap<&'static [u8], Vec<&'static [u8]>>,
}

/// The vocabulary of the seeds under each heading, and under none that of them all.
pub struct Dictionary(BTreeMap<Option<&'static str>, Vocabulary>);

fn is_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_-.".contains(byte)
}

/// Words, and what stands between them.
fn tokens(text: &[u8]) -> Vec<&[u8]> {
    text.chunk_by(|one, next| is_word(one) == is_word(next)).collect()
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|byte| *byte == b'\n').collect()
}

impl Vocabulary {
    fn of(texts: &[&'static [u8]]) -> Vocabulary {
        let lines: BTreeSet<_> = texts.iter().flat_map(|text| lines(text)).collect();
        let (mut words, mut pairs) = (BTreeSet::new(), BTreeSet::new());
        for line in &lines {
            let mut tokens = tokens(line);
            words.extend(tokens.iter().copied());
            tokens.retain(|token| is_word(&token[0]));
            pairs.extend(std::iter::once(&b""[..]).chain(tokens.clone()).zip(tokens));
        }
        let mut after = BTreeMap::<_, Vec<_>>::new();
        pairs.into_iter().for_each(|(word, next)| after.entry(word).or_default().push(next));
        Vocabulary { words: Vec::from_iter(words), lines: Vec::from_iter(lines), after }
    }
}

pub struct Chance(Dice);

impl Chance {
    pub fn new(seed: u32) -> Chance {
        Chance(Dice::from_key(&std::array::from_fn(|at| seed.to_le_bytes()[at % 4])))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.roll(count as u32, "").face as usize - 1
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }
}

impl Dictionary {
    pub fn of(seeds: &'static [Vec<u8>]) -> Dictionary {
        let mut texts = BTreeMap::<_, Vec<_>>::new();
        for (heading, body) in seeds.iter().filter_map(|seed| divide(seed)) {
            texts.entry(None).or_default().push(body);
            texts.entry(Some(heading)).or_default().push(body);
        }
        Dictionary(texts.into_iter().map(|(key, texts)| (key, Vocabulary::of(&texts))).collect())
    }

    /// The text with one change; none if the change that was drawn does not apply to it.
    pub fn mutate(&self, heading: &str, text: &[u8], chance: &mut Chance) -> Option<Vec<u8>> {
        let known = self.0.get(&Some(heading).filter(|_| chance.below(4) > 0))?;
        let kind = chance.below(16);
        let mut parts = if kind < 4 { lines(text) } else { tokens(text) };
        let mut at = chance.below(parts.len());
        let changed;
        match kind {
            0 => drop(parts.splice(at..parts.len().min(at + 1), [])),
            1 => parts.insert(at, chance.pick(&parts)?),
            2 | 3 => {
                drop(parts.splice(at..at, [chance.pick(&known.lines)?.trim_ascii_end(), b"\n"]))
            }
            4 => drop(parts.splice(at..parts.len().min(at + 2 + 2 * chance.below(3)), [])),
            5 => *parts.get_mut(at)? = chance.pick(&known.words)?,
            6 => parts.insert(at, chance.pick(&ODDITIES)?.as_bytes()),
            // A stretch comes again, now and then often enough to meet a limit.
            7 => {
                let stretch = parts[at..parts.len().min(at + 2 + 2 * chance.below(4))].concat();
                changed = stretch.repeat(chance.pick(&[1, 1, 1, 2, 9, 101])?);
                parts.insert(at, &changed);
            }
            // The end of another line is put in.
            8 | 9 => {
                let line = tokens(chance.pick(&known.lines)?.trim_ascii_end());
                changed = [b" ", &line[chance.below(line.len())..].concat()[..]].concat();
                at += parts[at..].iter().take_while(|it| kind == 8 && !it.contains(&b'\n')).count();
                parts.insert(at, &changed);
            }
            10..=12 => {
                parts = text.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).collect();
                let figures = (0..parts.len()).filter(|at| parts[*at][0].is_ascii_digit());
                at = chance.pick(&figures.collect::<Vec<_>>())?;
                let (old, width) = (str::from_utf8(parts[at]).ok()?, parts[at].len());
                let near = old.parse::<i64>().ok()?.checked_add(chance.below(7) as i64 - 3)?;
                changed = match kind {
                    10 => format!("{near:0width$}").into(),
                    _ => chance.pick(&FIGURES.split(' ').collect::<Vec<_>>())?.into(),
                };
                parts[at] = &changed;
            }
            // A word gives way to one that has followed the word before it.
            _ => {
                at += usize::from(!is_word(&parts.get(at)?[0]));
                let before = at.checked_sub(2).filter(|_| !parts[at - 1].contains(&b'\n'));
                let before = before.map_or(&b""[..], |before| parts[before]);
                *parts.get_mut(at)? = chance.pick(known.after.get(before)?)?;
            }
        }
        Some(parts.concat()).filter(|new| new != text)
    }
}
