//! Joins the targets of the test suite to libFuzzer. docs/architecture.md says how to run them.

#[path = "../../suite/mangle.rs"]
mod mangle;
mod mutate;
#[path = "../../suite/fuzz/targets/mod.rs"]
mod targets;

use std::collections::HashMap;
use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use adjutant::protocol::Digest;
use mutate::{Chance, Dictionary};
use targets::{TARGETS, Target, divide, input, repository};

/// Of so many mutations, one is libFuzzer's own, of bytes.
const BYTEWISE: usize = 6;

struct Fuzzer {
    target: &'static Target,
    seeds: &'static [Vec<u8>],
    dictionary: Dictionary,
    /// How long each input took that was accepted, by its hash.
    accepted: Mutex<HashMap<u64, Duration>>,
}

static FUZZER: OnceLock<Fuzzer> = OnceLock::new();

/// The whole of a fuzzer, for the target that has its binary's name.
#[macro_export]
macro_rules! fuzzer {
    () => {
        libfuzzer_sys::fuzz_target!(init: $crate::begin(env!("CARGO_BIN_NAME")), |input: &[u8]| {
            $crate::run(input);
        });
        libfuzzer_sys::fuzz_mutator!(|room: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate(room, size, most, seed)
        });
    };
}

/// Puts the seeds into the corpus, which libFuzzer reads next.
pub fn begin(name: &str) {
    let target = TARGETS.iter().find(|target| target.name == name).unwrap();
    let (seeds, corpus) = ((target.seeds)().leak(), repository("tests/fuzz/corpus").join(name));
    fs::create_dir_all(&corpus).unwrap();
    for seed in &*seeds {
        fs::write(corpus.join(format!("{:.16}", Digest::of(seed))), seed).unwrap();
    }
    let (dictionary, accepted) = (Dictionary::of(seeds), Mutex::default());
    FUZZER.get_or_init(|| Fuzzer { target, seeds, dictionary, accepted });
}

fn hash(input: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(input);
    hasher.finish()
}

pub fn run(input: &[u8]) {
    let (fuzzer, began) = (FUZZER.wait(), Instant::now());
    if fuzzer.target.run(input) {
        fuzzer.accepted.lock().unwrap().insert(hash(input), began.elapsed());
    }
}

/// Changes the input that `room` begins with, but for its heading, and gives its new size.
pub fn mutate(room: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let (fuzzer, chance) = (FUZZER.wait(), &mut Chance::new(seed));
    let time = |input: &[u8]| fuzzer.accepted.lock().unwrap().get(&hash(input)).copied();
    // Each new refusal enters the corpus, and nearly all that comes of one is refused too. So half
    // of them give way to the quickest of a few seeds.
    let mut old = room[..size].to_vec();
    if time(&old).is_none() && chance.below(2) == 0 {
        let few = [(); 3].map(|()| &fuzzer.seeds[chance.below(fuzzer.seeds.len())]);
        old.clone_from(few.into_iter().min_by_key(|it| time(it).unwrap_or(Duration::MAX)).unwrap());
    }
    let Some((heading, body)) = divide(&old) else { return size };
    let tries = if chance.below(BYTEWISE) == 0 { 0 } else { 10 };
    let changed = (0..tries).find_map(|_| fuzzer.dictionary.mutate(heading, body, chance));
    match changed.map(|body| input(heading, body)).filter(|new| new.len() <= most) {
        Some(new) => {
            room[..new.len()].copy_from_slice(&new);
            new.len()
        }
        None => match divide(&room[..size]).map(|(_, body)| size - body.len()) {
            Some(at) if at < most => {
                at + libfuzzer_sys::fuzzer_mutate(&mut room[at..], size - at, most - at)
            }
            _ => size,
        },
    }
}
