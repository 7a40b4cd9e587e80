//! Games that `adjutant demo` has played, and their folders as they were at any step.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use adjutant::game::Game;
use adjutant::protocol::StateFile;
use adjutant::rule_sets::brigade::rules::{Battle, Field, command};
use anyhow::{Context, Result};
use serde_json::Value;

use crate::bench::{Bench, Run};

/// A game, and the program that works on it.
#[derive(Clone)]
pub struct Demo {
    pub binary: PathBuf,
    sides: [&'static str; 2],
    pub dir: PathBuf,
    pub took: Duration,
}

/// A folder of its own with one player's [`GAME`], and his [`KEY`] with its record.
pub struct Folder {
    binary: PathBuf,
    pub dir: PathBuf,
}

pub const GAME: &str = "game";
pub const KEY: &str = "player.key";
pub const STATE: &str = "game/state.toml";

impl Bench {
    pub fn demo(&self, scenario: &str, steps: Option<u64>) -> Result<Demo> {
        self.demo_by(&self.binary, scenario, steps)
    }

    pub fn demo_by(&self, binary: &Path, scenario: &str, steps: Option<u64>) -> Result<Demo> {
        let dir = self.folder()?;
        let mut run = Run::new(binary.into(), &dir).args(&["demo", ".", "--scenario", scenario]);
        if let Some(steps) = steps {
            run = run.args(&["--steps", &steps.to_string()]);
        }
        let sides = if scenario == "dice" { ["host", "guest"] } else { ["union", "confederate"] };
        Ok(Demo { binary: binary.into(), sides, took: run.once()?, dir })
    }
}

impl Demo {
    /// The same game in the hands of another program.
    pub fn under(&self, binary: &Path) -> Demo {
        Demo { binary: binary.into(), ..self.clone() }
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::new(self.binary.clone(), &self.dir).args(args)
    }

    /// A command in the first player's folder at the end.
    pub fn at_the_end(&self, args: &[&str]) -> Run {
        self.run(&["-C", self.sides[0], "--key", &format!("{}.key", self.sides[0])]).args(args)
    }

    pub fn verify(&self) -> Run {
        self.run(&["verify", self.sides[0]])
    }

    /// The step that rolled most dice.
    pub fn busiest_step(&self) -> Result<u64> {
        let findings: Value = serde_json::from_slice(&self.verify().args(&["--json"]).output()?)?;
        let mut dice = BTreeMap::new();
        for roll in findings["rolls"].as_array().into_iter().flatten() {
            *dice.entry(roll["step"].as_u64()).or_insert(0) += 1;
        }
        dice.into_iter()
            .max_by_key(|(_, count)| *count)
            .and_then(|(step, _)| step)
            .context("no die was rolled")
    }

    /// Every mail, in the order sent.
    pub fn mails(&self) -> Result<Vec<String>> {
        let entries = fs::read_dir(self.dir.join("mail"))?;
        let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.sort();
        paths.iter().map(|path| Ok(fs::read_to_string(path)?)).collect()
    }

    /// The file of a step's turn.
    pub fn turn(&self, step: u64) -> String {
        let file = format!("{}/journal/{step:04}-turn.toml", self.sides[0]);
        self.dir.join(file).to_string_lossy().into_owned()
    }

    fn mover(&self, step: u64) -> Result<usize> {
        let turn: toml::Table = fs::read_to_string(self.turn(step))?.parse()?;
        Ok(usize::from(turn["body"]["side"].as_str() != Some(self.sides[0])))
    }

    /// The resolver's folder as it was before a step.
    pub fn folder_before(&self, step: u64) -> Result<Folder> {
        self.cut(self.sides[1 - self.mover(step)?], step)
    }

    pub fn movers_folder_before(&self, step: u64) -> Result<Folder> {
        self.cut(self.sides[self.mover(step)?], step)
    }

    fn cut(&self, side: &str, step: u64) -> Result<Folder> {
        let dir = tempfile::Builder::new().prefix(side).tempdir_in(&self.dir)?.keep();
        for subfolder in ["journal", "reports"] {
            let copies = dir.join(GAME).join(subfolder);
            fs::create_dir_all(&copies)?;
            for entry in fs::read_dir(self.dir.join(side).join(subfolder))? {
                let entry = entry?;
                let name = entry.file_name().to_string_lossy().into_owned();
                let number = name.split(['-', '.']).next().and_then(|number| number.parse().ok());
                if number.is_some_and(|number: u64| number < step) {
                    fs::copy(entry.path(), copies.join(name))?;
                }
            }
        }
        fs::copy(self.dir.join(format!("{side}.key")), dir.join(KEY))?;
        let folder = Folder { binary: self.binary.clone(), dir };
        // This rebuilds the other files and the key's record from the journal.
        folder.run(&["status"]).output()?;
        Ok(folder)
    }

    pub fn resolve(&self, step: u64) -> Result<Run> {
        Ok(self.resolve_in(&self.folder_before(step)?, step))
    }

    pub fn resolve_in(&self, folder: &Folder, step: u64) -> Run {
        let files = ["--state", STATE, "--out", "next.toml", "--report", "report.txt"];
        folder.run(&["resolve", &self.turn(step)]).args(&files)
    }

    pub fn receive(&self, step: u64) -> Result<Run> {
        let folder = self.folder_before(step)?;
        folder.run(&["receive", &self.turn(step)]).restoring(folder.dir)
    }
}

impl Folder {
    pub fn run(&self, args: &[&str]) -> Run {
        Run::new(self.binary.clone(), &self.dir).args(&["-C", GAME, "--key", KEY]).args(args)
    }

    /// A `check` of orders that send each of the mover's commands toward the enemy nearest to it.
    pub fn check_whole_army(&self) -> Result<Run> {
        let state = StateFile::from_toml(&fs::read_to_string(self.dir.join(STATE))?)?;
        let game = Game::<Battle>::from_state_file(state)?;
        let (field, side) = (Field::new(game.rules(), game.position()), game.position().side);
        let line = |command| {
            let from = field.headquarters_hex(command)?;
            let to = field.held_hexes(side.opponent()).min_by_key(|hex| from.distance(*hex))?;
            Some(format!("{} advance to {}\n", field.formation(command).id, field.label(to)))
        };
        let orders: String = command::commands(&field, side).into_iter().filter_map(line).collect();
        fs::write(self.dir.join("army.txt"), orders)?;
        Ok(self.run(&["check", "army.txt"]))
    }
}
