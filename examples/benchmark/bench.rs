//! The programs to measure, and the timing of processes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

/// Release 0.1.0.
const FIRST_COMMIT: &str = "e302fc77ac64b46728a4966b6281a46d08fd4945";
/// Names a binary of that release, which saves building one.
const FIRST_VARIABLE: &str = "ADJUTANT_FIRST_RELEASE";

/// The release binary, and a scratch folder.
pub struct Bench {
    pub binary: PathBuf,
    cargo: PathBuf,
    scratch: TempDir,
}

/// A process to run.
pub struct Run {
    program: PathBuf,
    dir: PathBuf,
    args: Vec<String>,
    /// A folder that it changes, and the copy from which that is restored before each run.
    restores: Option<(PathBuf, PathBuf)>,
}

impl Bench {
    pub fn new() -> Result<Bench> {
        let cargo = std::env::var("CARGO").context("run the benchmark with `cargo run`")?;
        // Naming this example too keeps the features, and so the build, that `cargo run` just made.
        let build = "build --release --bin adjutant --example benchmark --message-format=json";
        let built =
            Command::new(&cargo).args(build.split(' ')).stderr(Stdio::inherit()).output()?;
        let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Value>();
        let binary = messages
            .flatten()
            .filter(|message| message["target"]["name"] == "adjutant")
            .find_map(|message| message["executable"].as_str().map(PathBuf::from));
        Ok(Bench {
            binary: binary.context("the binary did not build")?,
            cargo: cargo.into(),
            scratch: tempfile::tempdir()?,
        })
    }

    /// The first release's binary. It is built once, from this repository's history, beside today's.
    pub fn first_release(&self) -> Result<PathBuf> {
        if let Some(named) = std::env::var_os(FIRST_VARIABLE) {
            return fs::canonicalize(named).context(format!("{FIRST_VARIABLE} names no file"));
        }
        let root = self.binary.with_file_name("first-release");
        let binary = root.join("bin").join(self.binary.file_name().unwrap_or_default());
        if !binary.exists() {
            let source = format!("file:///{}", REPOSITORY.trim_start_matches('/'));
            let mut install = Command::new(&self.cargo);
            install.args(["install", "--locked", "--git", &source, "--rev", FIRST_COMMIT]);
            let built = install.arg("--root").arg(&root).arg("adjutant").status()?;
            ensure!(built.success(), "0.1.0 did not build; name its binary in {FIRST_VARIABLE}");
        }
        Ok(binary)
    }

    pub fn cargo(&self, args: &[&str]) -> Run {
        Run::new(self.cargo.clone(), Path::new(REPOSITORY)).args(args)
    }

    /// A new folder, which goes when the benchmark ends.
    pub fn folder(&self) -> Result<PathBuf> {
        Ok(tempfile::tempdir_in(&self.scratch)?.keep())
    }

    /// The median of each process's times, in milliseconds. They run in turn, so that a busy moment
    /// falls on all alike. The first round only warms the caches.
    pub fn time<const N: usize>(&self, runs: [&Run; N], rounds: usize) -> Result<[f64; N]> {
        let mut times = [(); N].map(|()| Vec::new());
        for _ in 0..=rounds {
            for (run, times) in runs.iter().zip(&mut times) {
                times.push(run.once()?);
            }
        }
        Ok(times.map(|mut times| {
            times.remove(0);
            times.sort_unstable();
            times[times.len() / 2].as_secs_f64() * 1e3
        }))
    }
}

impl Run {
    pub fn new(program: PathBuf, dir: &Path) -> Run {
        Run { program, dir: dir.to_owned(), args: Vec::new(), restores: None }
    }

    pub fn args(mut self, args: &[&str]) -> Run {
        self.args.extend(args.iter().map(|arg| (*arg).to_owned()));
        self
    }

    /// The same, with that folder put back as it now is before each run.
    pub fn restoring(self, folder: PathBuf) -> Result<Run> {
        let copy = folder.with_extension("copy");
        make_alike(&folder, &copy)?;
        Ok(Run { restores: Some((folder, copy)), ..self })
    }

    /// What it prints, if it succeeds.
    pub fn output(&self) -> Result<Vec<u8>> {
        let output =
            Command::new(&self.program).args(&self.args).current_dir(&self.dir).output()?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "`{}` failed: {complaint}", self.args.join(" "));
        Ok(output.stdout)
    }

    pub fn once(&self) -> Result<Duration> {
        self.restore()?;
        let start = Instant::now();
        self.output().map(|_| start.elapsed())
    }

    fn restore(&self) -> Result<()> {
        self.restores.iter().try_for_each(|(folder, copy)| make_alike(copy, folder))
    }

    /// Its largest resident size, as GNU time reports it.
    pub fn peak_megabytes(&self) -> Option<f64> {
        self.restore().ok()?;
        let mut time = Command::new("time");
        time.args(["-f", "%M"]).arg(&self.program).args(&self.args).current_dir(&self.dir);
        let output = time.output().ok().filter(|output| output.status.success())?;
        let report = String::from_utf8(output.stderr).ok()?;
        Some(report.lines().last()?.parse::<f64>().ok()? * 1_024.0 / 1e6)
    }
}

/// It writes only what differs: a long journal written anew would still be on its way to the disk,
/// and slow the command that follows.
fn make_alike(model: &Path, copy: &Path) -> Result<()> {
    fs::create_dir_all(copy)?;
    for entry in fs::read_dir(copy)? {
        let entry = entry?;
        match (model.join(entry.file_name()).exists(), entry.file_type()?.is_dir()) {
            (true, _) => {}
            (false, true) => fs::remove_dir_all(entry.path())?,
            (false, false) => fs::remove_file(entry.path())?,
        }
    }
    for entry in fs::read_dir(model)? {
        let entry = entry?;
        let (own, copied) = (entry.path(), copy.join(entry.file_name()));
        if entry.file_type()?.is_dir() {
            make_alike(&own, &copied)?;
        } else if fs::read(&copied).ok() != Some(fs::read(&own)?) {
            fs::copy(own, copied)?;
        }
    }
    Ok(())
}
