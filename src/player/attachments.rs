//! The files that a player binds to his turns. None may hold a secret, and a copy of each is kept:
//! no die is rolled without the very same bytes, and the original is often a log that is saved over.

use std::path::PathBuf;

use super::drafts::{base_name, order_lines};
use super::mover::Mover;
use super::{Error, File, Player, holds_key};
use crate::collect::CollectVec;
use crate::limits;
use crate::orders::{OrderFile, Stamp};
use crate::protocol::{Attachment, Digest, Document};
use crate::rule_sets::Rules;
use crate::store::ATTACHMENTS;
use crate::text::{self, plain};
use crate::view::Section;

/// A shorter line could stand in a file by chance.
const TELLING_BYTES: usize = 20;

/// What goes with a turn beside its orders.
#[derive(Default)]
pub struct Enclosures {
    /// A word to the opponent.
    pub note: String,
    /// The files that he must hold before he rolls.
    pub files: Vec<File>,
}

/// The ending is kept, so that the copy opens as the original did.
fn copy_name(step: u64, file: &Attachment) -> String {
    const LONGEST: usize = 50;
    let safe = |c: char| if c.is_alphanumeric() || "._".contains(c) { c } else { '-' };
    let skipped = file.name.chars().count().saturating_sub(LONGEST);
    let name: String = file.name.chars().skip(skipped).map(safe).collect();
    format!("{ATTACHMENTS}/{step:04}-{}-{name}", file.sha256.short())
}

impl<R: Rules> Player<'_, R> {
    /// The copies of the files that must go with the outbox.
    pub fn attachments(&self) -> Result<Vec<PathBuf>, Error> {
        Ok(self.attachment_names()?.iter().map(|name| self.files.path(name)).collect_vec())
    }

    /// The same with their bytes, for a player who has no folder to find them in.
    pub fn attached_files(&self) -> Result<Vec<File>, Error> {
        let read = |name: &String| {
            let bytes = self.files.read(name, limits::MAIL_BYTES)?.unwrap_or_default();
            Ok(File { name: base_name(name).into(), bytes })
        };
        self.attachment_names()?.iter().map(read).collect()
    }

    fn attachment_names(&self) -> Result<Vec<String>, Error> {
        let mut names = Vec::new();
        for document in self.outbox()? {
            let Document::Turn(turn) = document else { continue };
            names.extend(turn.attachments.iter().map(|file| copy_name(turn.step, file)));
        }
        names.retain(|name| self.files.holds(name));
        Ok(names)
    }

    /// Vets files for the next turn, with its typed orders and their preview, and keeps copies at
    /// the next save.
    pub(super) fn attach(
        &mut self,
        files: Vec<File>,
        typed: &[OrderFile],
        preview: &[Section],
    ) -> Result<Vec<Attachment>, Error> {
        if files.len() > limits::ATTACHMENTS {
            return Err(Error::TooManyAttached);
        }
        let mut attachments = Vec::new();
        for file in files {
            if holds_key(&file.bytes) {
                return Err(Error::KeyAttached(file.name));
            }
            if self.tells_orders(&file, typed, preview)? {
                return Err(Error::DraftAttached(file.name));
            }
            let name = base_name(&file.name).to_owned();
            let attachment = Attachment { name, sha256: Digest::of(&file.bytes) };
            self.files.changes.put(copy_name(self.stamp()?.step, &attachment), file.bytes);
            attachments.push(attachment);
        }
        Ok(attachments)
    }

    /// Whether some words hold a line that this turn seals, or what `status` shows of a secret.
    fn tells_pledges(&self, words: &str, typed: &[OrderFile]) -> Result<bool, Error> {
        let lines = typed.iter().flat_map(|file| order_lines(&file.text)).map(plain);
        let seals =
            lines.filter(|line| line.to_lowercase().contains("seal ") && line.contains(':'));
        let shown = self.secrets()?.into_iter().flat_map(|section| section.entries);
        let shown = shown.map(|entry| plain(&entry.line)).filter(|it| it.len() >= TELLING_BYTES);
        Ok(seals.chain(shown).any(|line| words.contains(&line)))
    }

    /// Whether a file is a battle's orders, for this turn or another, or what the program has
    /// shown of them.
    fn tells_orders(
        &self,
        file: &File,
        typed: &[OrderFile],
        preview: &[Section],
    ) -> Result<bool, Error> {
        let (game, name) = (self.game()?, base_name(&file.name));
        let has_pledges = game.rules().most_pledges() > 0;
        let keeps_secrets = has_pledges || game.rules().envelope_bytes().is_some();
        let text = text::decode(&file.bytes).ok().filter(|_| keeps_secrets);
        let Some(text) = text else { return Ok(false) };
        if has_pledges {
            return self.tells_pledges(&plain(&text), typed);
        }
        let lines = order_lines(&text);
        let is_signed_now = typed.iter().any(|it| order_lines(&it.text) == lines);
        let is_named_so = name.to_lowercase().starts_with("orders");
        if (!lines.is_empty() && (is_signed_now || is_named_so))
            || Stamp::all_in(&text).next().is_some()
        {
            return Ok(true);
        }
        let (words, secrets) = (plain(&text), self.secrets()?);
        let mut shown = preview.iter().chain(&secrets).flat_map(|section| &section.entries);
        if shown.any(|it| it.line.len() >= TELLING_BYTES && words.contains(&plain(&it.line))) {
            return Ok(true);
        }
        // With nothing else to go by, it is orders if it gives a secret one.
        let typable = text.len() <= limits::TYPED_FILE_BYTES;
        let orders = typable.then_some(Mover::of(game, None)?).and_then(|it| it.salvage(&text));
        Ok(orders.is_some_and(|(it, _)| !it.secret.is_empty() || !it.standing.is_empty()))
    }
}
