//! The two pages in Chromium.

use std::path::Path;

use anyhow::{Context, Result};

use crate::bench::{Bench, REPOSITORY, Run};
use crate::demo::{Demo, Folder, GAME, KEY};
use crate::table::Target::Times;
use crate::table::{compare, row};

/// Names a built adjutant.html, which saves building one.
const PAGE_VARIABLE: &str = "ADJUTANT_PAGE";

/// The milliseconds that a script in tests/browser prints.
fn timed(script: &str, folder: &Folder, args: &[&str]) -> Result<[f64; 3]> {
    let script = format!("{REPOSITORY}/tests/browser/{script}");
    let printed = Run::new("node".into(), &folder.dir).args(&[&script]).args(args).output();
    Ok(serde_json::from_slice(&printed.context("a page's rows need `npm ci` and Chromium")?)?)
}

/// The board of `adjutant play`, on the mover's turn.
pub fn served(bench: &Bench, folder: &Folder) -> Result<()> {
    let args = [&*bench.binary.to_string_lossy(), GAME, KEY];
    let [open, select, settle] = timed("benchmark.js", folder, &args)?;
    row("the board opens", open / 1e3, "s", Some(2.0));
    row("  from selecting a unit to its shaded hexes", select, "ms", Some(100.0));
    row("  until each has been tried against its orders", settle, "ms", None);
    Ok(())
}

/// adjutant.html on a step, which `resolve` has taken so many milliseconds for.
pub fn standalone(bench: &Bench, demo: &Demo, step: u64, resolve: f64) -> Result<()> {
    if std::env::var_os(PAGE_VARIABLE).is_none() {
        let build = Run::new("bash".into(), Path::new(REPOSITORY));
        build.args(&[".ci/page", "target/adjutant.html"]).output()?;
    }
    let folder = demo.folder_before(step)?;
    folder.run(&["export", "--out", "export.txt"]).output()?;
    let args = [KEY, &demo.turn(step), "export.txt", &format!("{GAME}/outbox.txt")];
    let [ready, listed, received] = timed("benchmark-standalone.js", &folder, &args)?;
    let [receive] = bench.time([&demo.receive(step)?], 9)?;
    row("adjutant.html is ready", ready / 1e3, "s", Some(2.0));
    row("  with that game in its storage", listed / 1e3, "s", Some(2.0));
    let work = "  resolves and stores the busiest step, against receive";
    compare(work, [received, receive], "ms", Some(Times(4.0)));
    compare("  the same against resolve, which keeps no game", [received, resolve], "ms", None);
    Ok(())
}
