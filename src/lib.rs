//! A referee for wargames played by mail, with dice that anyone can verify.
//!
//! [`resolve`] takes a signed turn and the state file that holds the seed commitments, and gives
//! the new signed state file and the battle report. [`verify`] checks a whole game with no key.
//! Both work on bytes, and touch no file, clock or network.
//!
//! ```
//! use adjutant::{Answer, Key, Mail};
//! # let game = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen/dice/");
//! # let read = |file: &str| std::fs::read(format!("{game}{file}"));
//!
//! let key = Key::read(&read("owner.key")?)?;
//! let mut mail = Mail::new();
//! mail.add(&read("next-mail.txt")?)?;
//!
//! let resolved = adjutant::resolve(&read("half-played/state.toml")?, &mail, &key, Answer::Ask)?;
//! println!("{}", resolved.report);
//! assert!(resolved.dice.iter().all(|die| (1..=die.sides).contains(&die.face)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The items documented here keep working in every later release. The hidden modules serve the
//! `adjutant` command and its tests, and carry no such promise.

mod arrange;
mod collect;
mod referee;

pub use referee::{Answer, Die, Error, Key, Mail, Resolution, Verification, resolve, verify};

// docs/architecture.md says what each of these does, and which may use which.
#[doc(hidden)]
pub mod chance;
// Here and not in the binary, which would compile the player once more for each rule set.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod dice;
#[doc(hidden)]
pub mod fault;
#[doc(hidden)]
pub mod fraction;
#[doc(hidden)]
pub mod game;
#[doc(hidden)]
pub mod hexmap;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod mail;
#[doc(hidden)]
pub mod names;
#[doc(hidden)]
pub mod orders;
#[doc(hidden)]
pub mod page;
#[doc(hidden)]
pub mod parallel;
#[doc(hidden)]
pub mod player;
#[doc(hidden)]
pub mod protocol;
#[doc(hidden)]
pub mod provenance;
#[doc(hidden)]
pub mod rule_sets;
#[doc(hidden)]
pub mod rules;
#[doc(hidden)]
pub mod scenario;
#[doc(hidden)]
pub mod side;
#[doc(hidden)]
pub mod sorted;
#[doc(hidden)]
pub mod store;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod view;
