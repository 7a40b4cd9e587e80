//! A usual battle and the largest, against the floor and the first release.

use std::fs;

use anyhow::{Context, Result};

use crate::bench::{Bench, Run};
use crate::demo::{Demo, KEY, STATE};
use crate::table::Target::{AtMost, Times};
use crate::table::{compare, row};
use crate::{floor, pages};

pub const SMALL: &str = "champion-hill/5.1";
pub const LARGE: &str = "hallowed-ground/6.12";

pub fn small(bench: &Bench) -> Result<()> {
    let demo = bench.demo(SMALL, None)?;
    row("demo", demo.took.as_secs_f64(), "s", Some(5.0));
    let step = demo.busiest_step()?;
    let folder = demo.folder_before(step)?;
    let [resolve] = bench.time([&demo.resolve_in(&folder, step)], 41)?;
    row(&format!("resolve, its busiest step ({step})"), resolve, "ms", Some(15.0));
    let whole = |name: &str| folder.run(&["map", "--out", name]);
    let [svg, png] = bench.time([&whole("whole.svg"), &whole("whole.png")], 9)?;
    row("map of the whole sheet as SVG", svg, "ms", Some(100.0));
    row("map of the whole sheet as PNG", png / 1e3, "s", Some(1.5));
    demo.at_the_end(&["replay", "--out", "replay.html"]).output()?;
    let bytes = fs::metadata(demo.dir.join("replay.html"))?.len();
    row("replay of the whole game", bytes as f64 / 1e6, "MB", Some(1.5));

    let first = bench.demo_by(&bench.first_release()?, SMALL, None)?;
    let medians = |part| anyhow::Ok([median_mail(&demo, part)?, median_mail(&first, part)?]);
    let block = |mail: &str| mail.find("-----BEGIN ADJUTANT");
    let whole = medians(&|_| Some(0))?;
    compare(
        "median mail, whole, against the first release",
        whole,
        "chars",
        Some(AtMost(10_000.0)),
    );
    compare("  its block", medians(&block)?, "chars", Some(AtMost(5_500.0)));
    Ok(())
}

/// The median number of characters in a game's mails, from where a part begins to their end.
fn median_mail(demo: &Demo, part: &dyn Fn(&str) -> Option<usize>) -> Result<f64> {
    let size = |mail: &String| Some(mail[part(mail)?..].chars().count());
    let mut sizes: Vec<_> = demo.mails()?.iter().filter_map(size).collect();
    sizes.sort_unstable();
    Ok(*sizes.get(sizes.len() / 2).context("there is no mail")? as f64)
}

pub fn large(bench: &Bench) -> Result<()> {
    let demo = bench.demo(LARGE, None)?;
    row("demo", demo.took.as_secs_f64(), "s", None);
    let step = demo.busiest_step()?;
    let folder = demo.folder_before(step)?;
    let floor = Run::new(std::env::current_exe()?, &folder.dir);
    let floor = floor.args(&[floor::COMMAND, STATE, KEY, "floor.toml"]);
    let resolve = demo.resolve_in(&folder, step);
    let times = bench.time([&resolve, &floor], 21)?;
    row(&format!("resolve, its busiest step ({step})"), times[0], "ms", Some(50.0));
    compare("  against the floor", times, "ms", Some(Times(2.0)));
    match resolve.peak_megabytes() {
        Some(peak) => row("  its peak memory", peak, "MB", Some(100.0)),
        None => println!("  its peak memory is not measured: that needs GNU time"),
    }
    let [early, late] = bench.time([&demo.receive(10)?, &demo.receive(500)?], 5)?;
    row("receive at step 10", early, "ms", None);
    row("receive at step 500, with both armies on the field", late, "ms", None);
    let mover = demo.movers_folder_before(step)?;
    let [check] = bench.time([&mover.check_whole_army()?], 9)?;
    row("check of the busiest step, the whole army moved", check, "ms", Some(200.0));
    let [verify] = bench.time([&demo.verify()], 3)?;
    row("verify of the whole game, ledgers included", verify / 1e3, "s", Some(8.0));
    pages::served(bench, &mover)?;
    pages::standalone(bench, &demo, step, times[0])
}

/// The same work by both programs, on a game that the first release has played.
pub fn of_the_first_release(bench: &Bench) -> Result<()> {
    let first = bench.demo_by(&bench.first_release()?, LARGE, None)?;
    let today = first.under(&bench.binary);
    let seconds = bench.time([&today.verify(), &first.verify()], 3)?.map(|time| time / 1e3);
    compare(&format!("verify of its game of {LARGE}"), seconds, "s", Some(Times(0.5)));
    let step = today.busiest_step()?;
    let times = bench.time([&today.resolve(step)?, &first.resolve(step)?], 41)?;
    compare(&format!("resolve, its busiest step ({step})"), times, "ms", Some(Times(1.0)));
    let check = |demo: &Demo| demo.movers_folder_before(step)?.check_whole_army();
    let times = bench.time([&check(&today)?, &check(&first)?], 15)?;
    compare("check of that step, the whole army moved", times, "ms", Some(Times(0.5)));
    Ok(())
}
