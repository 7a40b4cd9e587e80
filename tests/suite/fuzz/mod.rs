//! The fuzzers' targets, with no fuzzer: on the inputs that were kept, and on their seeds.

mod targets;

use std::fs;
use std::panic::catch_unwind;

use targets::{TARGETS, divide, input, repository};

/// Each file is in the folder of its target, and its name begins with what must become of it.
#[test]
fn every_kept_input_is_accepted_or_refused_as_its_name_says() {
    let mut wrong = Vec::new();
    for target in &TARGETS {
        for file in fs::read_dir(repository("tests/suite/fuzz/inputs").join(target.name)).unwrap() {
            let path = file.unwrap().path();
            let outcome = match catch_unwind(|| target.run(&fs::read(&path).unwrap())) {
                Ok(true) => "accepted-",
                Ok(false) => "refused-",
                Err(_) => "a panic",
            };
            if !path.file_name().unwrap().to_string_lossy().starts_with(outcome) {
                wrong.push(format!("{}: {outcome}", path.display()));
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
}

/// A target whose seeds are all refused, or that accepts anything, would find nothing.
#[test]
#[ignore = "slow; .ci/run runs it"]
fn most_fuzz_seeds_are_accepted() {
    for target in &TARGETS {
        let (name, seeds) = (target.name, (target.seeds)());
        let some: Vec<_> = seeds.iter().step_by(seeds.len() / 50 + 1).collect();
        let accepted = some.iter().filter(|seed| target.run(seed)).count();
        assert!(2 * accepted > some.len(), "{name}: {accepted} of {}", some.len());
        assert!(!target.run(&input(divide(&seeds[0]).unwrap().0, "= nonsense")), "{name}");
    }
}
