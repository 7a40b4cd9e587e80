//! Dice drawn from a ChaCha20 keystream, each numbered and kept with its purpose.

use std::collections::VecDeque;

use chacha20::ChaCha20Rng;
use chacha20::rand_core::{Rng, SeedableRng};

/// One die as it fell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Roll {
    /// How many sides it has.
    pub sides: u32,
    /// The face that came up, from 1.
    pub face: u32,
    /// What it was rolled for.
    pub purpose: String,
}

/// A die as an event cites it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Die {
    /// Its place among the step's dice, from 1.
    pub number: usize,
    /// The face that came up.
    pub face: u32,
}

enum Source {
    Stream(Box<ChaCha20Rng>),
    Fixed(VecDeque<u32>),
}

/// The dice of one step.
pub struct Dice {
    source: Source,
    key: [u8; 32],
    rolls: Vec<Roll>,
    words: usize,
}

impl Dice {
    /// The dice that a 32-byte key gives.
    pub fn from_key(key: &[u8; 32]) -> Self {
        Dice { key: *key, ..Self::new(Source::Stream(Box::new(ChaCha20Rng::from_seed(*key)))) }
    }

    /// Dice that fall as told, to work out a case or the odds. Past the last face they show 1,
    /// which the caller sees by counting [`Dice::rolls`].
    pub fn fixed(faces: impl IntoIterator<Item = u32>) -> Self {
        Self::new(Source::Fixed(faces.into_iter().collect()))
    }

    fn new(source: Source) -> Self {
        Dice { source, key: [0; 32], rolls: Vec::new(), words: 0 }
    }

    /// The key that gives these dice; zeros for those that fall as told.
    pub fn key(&self) -> [u8; 32] {
        self.key
    }

    /// Rolls one die.
    pub fn roll(&mut self, sides: u32, purpose: impl Into<String>) -> Die {
        let sides = sides.max(1);
        let face = match &mut self.source {
            Source::Fixed(faces) => faces.pop_front().unwrap_or(1).clamp(1, sides),
            Source::Stream(stream) => {
                // Words past the last whole multiple of the sides would favour the low faces.
                let fair_words = (1 << 32) - (1u64 << 32) % u64::from(sides);
                loop {
                    let word = stream.next_u32();
                    self.words += 1;
                    if u64::from(word) < fair_words {
                        break word % sides + 1;
                    }
                }
            }
        };
        self.rolls.push(Roll { sides, face, purpose: purpose.into() });
        Die { number: self.rolls.len(), face }
    }

    /// Every die so far, in the order drawn.
    pub fn rolls(&self) -> &[Roll] {
        &self.rolls
    }

    /// How many bytes of the keystream those dice took, skipped words included.
    pub fn bytes_used(&self) -> usize {
        self.words * 4
    }
}
