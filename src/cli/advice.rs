//! What a player does next, in commands that he can copy.

use std::path::Path;

use anyhow::Result;

use super::context::Context;
use super::files;
use crate::game::{Debt, Owed};
use crate::player::Player;
use crate::rule_sets::Rules;
use crate::side::Side;
use crate::store::{ORDERS, OUTBOX};

/// Words the advice for one game folder.
pub struct Advisor<'a> {
    root: &'a Path,
    key: Option<&'a Path>,
}

impl Context {
    /// The advisor for the game folder.
    pub fn advisor(&self) -> Advisor<'_> {
        self.advisor_at(&self.root)
    }

    /// The advisor for a folder that the command has named.
    pub fn advisor_at<'a>(&'a self, root: &'a Path) -> Advisor<'a> {
        Advisor { root, key: self.key_flag() }
    }
}

impl Advisor<'_> {
    /// A command in backquotes, with the global options that it needs.
    pub fn command(&self, words: &str) -> String {
        let root = Some(self.root).filter(|root| *root != Path::new("."));
        let options = [("-C", root), ("--key", self.key)].into_iter();
        let given = options.filter_map(|(flag, path)| Some(format!("{flag} {} ", quoted(path?))));
        format!("`adjutant {}{words}`", given.collect::<String>())
    }

    /// One of the folder's files.
    pub fn file(&self, name: &str) -> String {
        if self.root == Path::new(".") {
            name.to_owned()
        } else {
            self.root.join(name).display().to_string()
        }
    }

    /// After something new has gone into the outbox.
    pub fn send(&self) -> String {
        let (outbox, receive) = (self.file(OUTBOX), self.command("receive FILE"));
        format!("send {outbox} to your opponent, save the answer, and run {receive}.")
    }

    /// What the game in a folder waits for.
    pub fn next<R: Rules>(&self, player: &Player<'_, R>) -> Result<String> {
        if let Some(refusal) = player.behind() {
            return Ok(format!("{refusal}."));
        }
        let Ok(game) = player.game() else { return Ok(self.send()) };
        let owed = game.owed(player.files())?;
        let next = self.next_for(player.side(), owed, !player.outbox()?.is_empty());
        let copies = files::names(&player.attachments()?);
        Ok(match copies.is_empty() {
            true => next,
            false => format!("{next} With outbox.txt, send {}.", copies.join(", ")),
        })
    }

    fn next_for(&self, side: Option<Side>, owed: Option<Owed>, unsent: bool) -> String {
        let run = |words| self.command(words);
        let Some(owed) = owed else {
            let send = format!("send {} if your opponent lacks it; ", self.file(OUTBOX));
            let send = if unsent { send } else { String::new() };
            return format!("{send}{} checks the whole game.", run("verify"));
        };
        match (side, owed.debt) {
            (None, _) => format!("{} checks the game so far.", run("verify")),
            (Some(side), _) if side != owed.side && unsent => self.send(),
            (Some(side), _) if side != owed.side => {
                format!("wait for your opponent's turn, and run {}.", run("receive FILE"))
            }
            (Some(Side::Host | Side::Guest), Debt::Turn) => format!(
                "ask for dice with {}, or pass with a bare `roll`; then send {}.",
                run("roll \"2d6 purpose\""),
                self.file(OUTBOX)
            ),
            (_, Debt::Turn) => {
                format!(
                    "run {}, edit {}, then `check` and `sign`.",
                    run("draft"),
                    self.file(ORDERS)
                )
            }
            (_, Debt::State) => format!("run {} on your opponent's turn.", run("receive FILE")),
            (_, Debt::Answer(_)) => {
                format!("answer with {} or `--decline`.", run("receive --accept"))
            }
        }
    }
}

/// A path as a shell takes it.
pub fn quoted(path: &Path) -> String {
    let path = path.display().to_string();
    let bare = path.chars().all(|c| c.is_alphanumeric() || "-_./:\\".contains(c));
    if bare { path } else { format!("\"{path}\"") }
}
