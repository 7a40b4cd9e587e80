//! Times whole processes of the release binary, side by side in one run with the floor, with the
//! first release, or with themselves on a tenth of the input.
//!
//! ```sh
//! cargo run --release --example benchmark            # everything
//! cargo run --release --example benchmark -- dice    # only the groups with that word in their name
//! ```

mod battles;
mod bench;
mod demo;
mod floor;
mod fronts;
mod growth;
mod pages;
mod table;

use std::process::ExitCode;

use anyhow::{Result, ensure};

use bench::Bench;

type Group = fn(&Bench) -> Result<()>;

const GROUPS: &[(&str, Group)] = &[
    (battles::SMALL, battles::small),
    (battles::LARGE, battles::large),
    ("first-release", battles::of_the_first_release),
    ("dice", growth::dice),
    ("tenfold-game", growth::game),
    ("tenfold-scenario", growth::scenario),
    ("tests", tests),
];

fn main() -> Result<ExitCode> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if let [floor::COMMAND, state, key, out] =
        args.iter().map(String::as_str).collect::<Vec<_>>()[..]
    {
        return floor::run(state, key, out).map(|()| ExitCode::SUCCESS);
    }
    let names: Vec<_> = GROUPS.iter().map(|(name, _)| *name).collect();
    for word in &args {
        let is_known = names.iter().any(|name| name.contains(word));
        ensure!(is_known, "no group is named `{word}`; they are {}", names.join(", "));
    }
    let (bench, mut outcome) = (Bench::new()?, ExitCode::SUCCESS);
    for (name, group) in GROUPS {
        if args.is_empty() || args.iter().any(|word| name.contains(word)) {
            table::heading(name);
            // The other groups take minutes, and do not depend on this one.
            if let Err(why) = group(&bench) {
                println!("the rest of this group FAILED: {why:#}");
                outcome = ExitCode::FAILURE;
            }
        }
    }
    Ok(outcome)
}

fn tests(bench: &Bench) -> Result<()> {
    bench.cargo(&["test", "--no-run"]).output()?;
    let took = bench.cargo(&["test"]).once()?;
    table::row("cargo test, once built", took.as_secs_f64(), "s", Some(180.0));
    Ok(())
}
