//! What the fuzzers in `tests/fuzz` run. They use only the library, so the suite runs them too.
//!
//! An input's first line is its heading, which says where the rest is tried. No mutation touches it.

mod desk;
mod dice;
mod games;
mod mail;
mod orders;
mod page;
mod scenario;

use std::collections::BTreeMap;
use std::path::Path;

use adjutant::text::is_invisible;

/// One kind of input.
pub struct Target {
    pub name: &'static str,
    /// Tries what follows a heading, and says whether it was accepted. It panics on a fault.
    try_under: fn(&str, &[u8]) -> bool,
    /// Inputs to begin from.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

pub const TARGETS: [Target; 5] = [
    Target { name: "mail", try_under: mail::run, seeds: mail::seeds },
    Target { name: "orders", try_under: orders::run, seeds: orders::seeds },
    Target { name: "dice", try_under: dice::run, seeds: dice::seeds },
    Target { name: "scenario", try_under: scenario::run, seeds: scenario::seeds },
    Target { name: "page", try_under: page::run, seeds: page::seeds },
];

impl Target {
    /// Whether the input was accepted. It panics on a fault.
    pub fn run(&self, input: &[u8]) -> bool {
        divide(input).is_some_and(|(heading, body)| (self.try_under)(heading, body))
    }
}

/// An input's heading, and the rest.
pub fn divide(input: &[u8]) -> Option<(&str, &[u8])> {
    let end = input.iter().position(|byte| *byte == b'\n')?;
    Some((str::from_utf8(&input[..end]).ok()?, &input[end + 1..]))
}

pub fn input(heading: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    [heading.as_bytes(), b"\n", body.as_ref()].concat()
}

/// A file of the repository, from either crate.
pub fn repository(path: impl AsRef<Path>) -> std::path::PathBuf {
    let mut above = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    above.find(|folder| folder.join("scenarios").is_dir()).unwrap().join(path)
}

fn read(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap_or_else(|why| panic!("{path}: {why}"))
}

/// What is costly to set up, made once for each name.
struct Kept<T>(std::cell::RefCell<BTreeMap<String, std::rc::Rc<T>>>);

impl<T> Kept<T> {
    const fn new() -> Self {
        Kept(std::cell::RefCell::new(BTreeMap::new()))
    }

    fn get(&self, name: &str, make: impl FnOnce() -> T) -> std::rc::Rc<T> {
        let known = self.0.borrow().get(name).cloned();
        let value = known.unwrap_or_else(|| make().into());
        self.0.borrow_mut().insert(name.into(), value.clone());
        value
    }
}

/// Whatever went into them, words for a person say something and cannot steer his terminal.
#[track_caller]
fn assert_harmless(words: &str) {
    assert!(!words.trim().is_empty(), "nothing is said");
    assert!(!words.contains(|c| c == '\r' || is_invisible(c)), "{words:?} is not harmless");
}
