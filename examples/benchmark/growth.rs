//! Time and memory on ten times the usual input, against the usual.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::battles::SMALL;
use crate::bench::{Bench, Run};
use crate::demo::Demo;
use crate::fronts;
use crate::table::Target::Times;
use crate::table::compare;

/// Ten times, and a fifth more for noise and for the caches that a large input outgrows.
const LINEAR: f64 = 12.0;

/// Compares the same command on the tenfold input, which comes first, and on the usual one.
fn grows<T>(
    bench: &Bench,
    work: &str,
    [tenfold, usual]: &[T; 2],
    command: impl Fn(&T) -> Result<Run>,
) -> Result<()> {
    let (tenfold, usual) = (command(tenfold)?, command(usual)?);
    compare(work, bench.time([&tenfold, &usual], 5)?, "ms", Some(Times(LINEAR)));
    match tenfold.peak_megabytes().zip(usual.peak_megabytes()) {
        Some(peaks) => compare("  its peak memory", peaks.into(), "MB", Some(Times(LINEAR))),
        None => println!("  its peak memory is not measured: that needs GNU time"),
    }
    Ok(())
}

/// A `verify` of all a game's mails in one file.
fn verify_thread(demo: &Demo) -> Result<Run> {
    fs::write(demo.dir.join("thread.txt"), demo.mails()?.concat())?;
    Ok(demo.run(&["verify", "thread.txt"]))
}

pub fn dice(bench: &Bench) -> Result<()> {
    let games = [bench.demo("dice", Some(5_000))?, bench.demo("dice", Some(500))?];
    let times = bench.time([&games[1].receive(500)?, &games[1].receive(10)?], 101)?;
    compare("receive at step 500, against step 10", times, "ms", Some(Times(1.1)));
    grows(bench, "verify of 5,000 steps, against 500", &games, |demo| Ok(demo.verify()))?;
    grows(bench, "verify of their thread", &games, verify_thread)
}

/// The usual battle, and the same fought on for ten times as many steps.
pub fn game(bench: &Bench) -> Result<()> {
    const STEPS: u64 = 38;
    let dir = bench.folder()?;
    Run::new(bench.binary.clone(), &dir)
        .args(&["scenarios", SMALL, "--export", "mine"])
        .output()?;
    let file = dir.join("mine").join(format!("{SMALL}.toml"));
    let (text, end) = (fs::read_to_string(&file)?, "last_turn = \"19:00\"");
    ensure!(text.contains(end), "{SMALL} no longer has `{end}`");
    fs::write(&file, text.replace(end, "last_turn = \"9/19:00\""))?;
    let play = |steps| anyhow::Ok((bench.demo(&file.to_string_lossy(), Some(steps))?, steps));
    let games = [play(10 * STEPS)?, play(STEPS)?];
    let work = format!("receive at step {} of {SMALL}, against {STEPS}", 10 * STEPS);
    grows(bench, &work, &games, |(demo, last)| demo.receive(*last))?;
    grows(bench, "verify of the game", &games, |(demo, _)| Ok(demo.verify()))?;
    grows(bench, "verify of its thread", &games, |(demo, _)| verify_thread(demo))?;
    grows(bench, "export", &games, |(demo, _)| Ok(demo.at_the_end(&["export"])))?;
    let replay = ["replay", "--out", "replay.html"];
    grows(bench, "replay", &games, |(demo, _)| Ok(demo.at_the_end(&replay)))
}

/// A made-up battle of the usual size, and ten of it side by side on one map.
pub fn scenario(bench: &Bench) -> Result<()> {
    // The first player-turn, in which every unit moves, and one by which the armies have met.
    const MARCH: u64 = 3;
    const FIGHT: u64 = 7;
    let play = |count| {
        let file = bench.folder()?.join("fronts.toml");
        fs::write(&file, fronts::scenario(count)?)?;
        let file = file.to_str().context("the scratch folder's name is not text")?.to_owned();
        anyhow::Ok((bench.demo(&file, Some(FIGHT))?, file))
    };
    let games = [play(10)?, play(1)?];
    let read = |(demo, file): &(Demo, String)| Ok(demo.run(&["scenarios", file]));
    grows(bench, "reading ten times the map and the armies", &games, read)?;
    grows(bench, "check, the whole army moved", &games, |(demo, _)| {
        demo.movers_folder_before(MARCH)?.check_whole_army()
    })?;
    grows(bench, "resolve of a fight", &games, |(demo, _)| demo.resolve(FIGHT))?;
    let map = ["map", "--out", "whole.svg"];
    grows(bench, "map as SVG", &games, |(demo, _)| Ok(demo.at_the_end(&map)))?;
    grows(bench, "verify", &games, |(demo, _)| Ok(demo.verify()))
}
