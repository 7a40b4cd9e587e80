//! A player's drafts: none is overwritten unsigned, signed for the wrong turn, or overlooked.

use std::path::Path;

use super::mover::{Mover, are_orders, vet};
use super::notes::Settled;
use super::{Error, Player};
use crate::game::{Journal, Refusal, Slot};
use crate::limits::TYPED_FILE_BYTES;
use crate::orders::{OrderFile, Stamp};
use crate::protocol::{Digest, Document};
use crate::rule_sets::Rules;
use crate::sorted::SortedSet;
use crate::store::ORDERS;
use crate::{mail, text};

/// What an editor may have saved orders as, when it was meant to save `orders.txt`.
const ENDINGS: [&str; 8] = ["txt", "text", "md", "rtf", "doc", "docx", "odt", "pages"];

/// What to draft.
#[derive(Clone, Copy)]
pub enum Drafting<'a> {
    /// The least that is legal.
    Whole,
    /// What the built-in player would order.
    Suggested,
    /// Only the part of the formation of that name, for its commander in a team.
    Formation(&'a str),
}

/// Orders to edit, which are a legal turn as they stand.
pub struct Drafted {
    /// The step that they are for.
    pub step: u64,
    /// The name of their file.
    pub name: String,
    /// Its text.
    pub text: String,
}

/// The lines of a file that give an order.
pub(super) fn order_lines(text: &str) -> SortedSet<&str> {
    let lines = text::lines(text).map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).collect()
}

/// A file's name without its folders.
pub(super) fn base_name(name: &str) -> &str {
    Path::new(name).file_name().and_then(|name| name.to_str()).unwrap_or(name)
}

impl<R: Rules> Player<'_, R> {
    /// The stamp of a draft for the next step.
    pub(super) fn stamp(&self) -> Result<Stamp, Error> {
        let game = self.game()?;
        Ok(Stamp::new(game.id(), game.step() + 1))
    }

    /// Makes a draft for the next step, and writes nothing.
    pub fn draft(&self, what: Drafting<'_>) -> Result<Drafted, Error> {
        let (mover, rules, stamp) = (self.mover(&[])?, self.game()?.rules(), self.stamp()?);
        if self.files.document(Slot::Turn(stamp.step))?.is_some() {
            return Err(Refusal::AlreadySigned(stamp.step).into());
        }
        let (name, text) = match what {
            Drafting::Formation(name) => {
                let part = name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "-");
                (format!("orders-{part}.txt"), rules.draft(&mover.desk(), Some(name)))
            }
            // A whole army's draft must hold what the sealed orders compel.
            _ if self.key().is_none() => return Err(Error::NoKey),
            Drafting::Whole => (ORDERS.into(), rules.draft(&mover.desk(), None)),
            Drafting::Suggested => (ORDERS.into(), Ok(rules.suggest(&mover.desk()))),
        };
        let text = format!("{stamp}\n{}", text.map_err(Error::Unanswered)?);
        Ok(Drafted { step: stamp.step, name, text })
    }

    /// Stores a draft, unless its file holds edits that were never signed.
    pub fn write_draft(&mut self, drafted: &Drafted) -> Result<(), Error> {
        let Drafted { name, text, .. } = drafted;
        if let Some(bytes) = self.files.read(name, TYPED_FILE_BYTES)? {
            let dispensable = text::decode(&bytes).is_ok_and(|present| {
                present.trim().is_empty()
                    || present == *text
                    || self.notes.settled(name, &present).is_some()
            });
            if !dispensable {
                return Err(Error::Edited(self.files.path(name)));
            }
        }
        self.store_draft(drafted)
    }

    /// The text of this turn's `orders.txt`, which is drafted if there is none. Unsigned edits for
    /// another turn are kept beside it.
    pub fn open_draft(&mut self) -> Result<String, Error> {
        self.check_move()?;
        if let Some(bytes) = self.files.read(ORDERS, TYPED_FILE_BYTES)? {
            let text = text::decode(&bytes).map_err(|why| Error::in_file(ORDERS, why))?;
            let file = OrderFile { name: ORDERS.into(), text };
            are_orders(std::slice::from_ref(&file))?;
            let is_blank = file.text.trim().is_empty();
            let is_this_turns = self.stamp()?.admits(ORDERS, &file.text).is_ok();
            if !is_blank && is_this_turns && self.spent_at(&file)?.is_none() {
                return Ok(file.text);
            }
            if !is_blank && self.notes.settled(ORDERS, &file.text).is_none() {
                let name = format!("orders-{}.old", Digest::of(&bytes).short());
                self.files.changes.put_private(name, bytes);
            }
        }
        let drafted = self.draft(Drafting::Whole)?;
        self.store_draft(&drafted).map(|()| drafted.text)
    }

    /// Replaces `orders.txt` if it still holds `base`, and says whether it did.
    pub fn revise_draft(&mut self, base: &str, revised: &OrderFile) -> Result<bool, Error> {
        self.check_move()?;
        are_orders(std::slice::from_ref(revised))?;
        let is_unchanged = self.stored_text(ORDERS).is_some_and(|stored| stored == base);
        if is_unchanged {
            self.files.changes.put_private(ORDERS, revised.text.as_str());
            self.files.commit()?;
        }
        Ok(is_unchanged)
    }

    fn store_draft(&mut self, Drafted { step, name, text }: &Drafted) -> Result<(), Error> {
        self.notes.settle(name, text, *step);
        self.files.changes.put_private(name, text.as_str());
        self.save()
    }

    /// Notes, for the next save, which stored drafts are signed, so that the next may replace them.
    pub(super) fn settle_signed(&mut self, typed: &[OrderFile]) -> Result<(), Error> {
        for file in typed {
            let name = base_name(&file.name);
            if self.stored_text(name).is_some_and(|stored| stored == file.text) {
                self.notes.settle(name, &file.text, self.stamp()?.step);
            }
        }
        Ok(())
    }

    /// Notes that the draft is from before a turn for that step, which was signed in another copy.
    pub(super) fn outdate_draft(&mut self, step: u64) {
        self.notes.outdated = self.stored_text(ORDERS).map(|text| Settled::new(&text, step));
    }

    fn stored_text(&self, name: &str) -> Option<String> {
        text::decode(&self.files.read(name, TYPED_FILE_BYTES).ok()??).ok()
    }

    /// The past step that a draft was written for. A stamp would have told, but this has none.
    fn spent_at(&self, file: &OrderFile) -> Result<Option<u64>, Error> {
        let (game, text) = (self.game()?, &file.text);
        let noted = self.notes.settled(ORDERS, text);
        let noted = noted.or_else(|| self.notes.outdated.as_ref()?.step_of(text));
        if noted.is_some() || Stamp::all_in(text).next().is_some() {
            return Ok(noted.filter(|step| *step <= game.step()));
        }
        // The notes may have been lost, so it is held against the player's last turn too.
        for step in (1..=game.step()).rev() {
            if let Some(Document::Turn(turn)) = self.files.document(Slot::Turn(step))?
                && Some(turn.signer()) == self.owner()
            {
                let compiled = Mover::of(game, self.key())?.compile(std::slice::from_ref(file));
                let is_same = compiled.is_ok_and(|it| it.orders.public == turn.orders);
                return Ok((is_same && !turn.orders.is_empty()).then_some(step));
            }
        }
        Ok(None)
    }

    /// `orders.txt`, unless it may not be what the player means to sign: it is an earlier turn's,
    /// or his real orders lie beside it or in a file `elsewhere`.
    pub fn own_draft(&self, elsewhere: Option<OrderFile>) -> Result<OrderFile, Error> {
        self.check_move()?;
        let (path, stamp) = (self.files.path(ORDERS), self.stamp()?);
        let Some(bytes) = self.files.read(ORDERS, TYPED_FILE_BYTES)? else {
            let other = self.unsigned_drafts(true)?.into_iter().next();
            return Err(Error::NoDraft(path, other.map(|(name, _)| name)));
        };
        let name = path.display().to_string();
        let text = text::decode(&bytes).map_err(|why| Error::in_file(&name, why))?;
        let file = OrderFile { name, text };
        vet(std::slice::from_ref(&file), &stamp)?;
        if let Some(step) = self.spent_at(&file)? {
            return Err(Error::Spent(path, step));
        }
        let given = order_lines(&file.text);
        let untouched = self.notes.settled(ORDERS, &file.text).is_some() || given.is_empty();
        let adds = |text: &str| order_lines(text).difference(&given).any(|line| R::is_choice(line));
        let is_this_turns = |text: &str| Stamp::all_in(text).any(|it| it == stamp);
        let is_overlooked = |(name, text): &(String, Option<String>)| {
            let text = text.as_deref();
            name != ORDERS
                && text.is_none_or(adds)
                && (untouched || text.is_some_and(is_this_turns))
        };
        let beside = self.unsigned_drafts(untouched)?.into_iter().find(is_overlooked);
        let elsewhere = elsewhere.filter(|it| {
            let may_be_meant = untouched && stamp.admits(&it.name, &it.text).is_ok();
            adds(&it.text) && (may_be_meant || is_this_turns(&it.text))
        });
        match beside.map(|(name, _)| self.files.path(&name)).or(elsewhere.map(|it| it.name.into()))
        {
            Some(beside) => Err(Error::Overlooked { beside, draft: path }),
            None => Ok(file),
        }
    }

    /// The stored files that seem to hold orders for this turn which nobody has signed, each with
    /// its text unless a word processor saved it. With `by_content`, whatever they are called.
    pub(super) fn unsigned_drafts(
        &self,
        by_content: bool,
    ) -> Result<Vec<(String, Option<String>)>, Error> {
        let (stamp, reader, mut found) =
            (self.stamp()?, Mover::of(self.game()?, None)?, Vec::new());
        let reads_as_orders = |text: &str| {
            mail::find(text.as_bytes()).is_err()
                && reader
                    .salvage(text)
                    .is_some_and(|(_, sound)| 2 * sound > order_lines(text).len())
        };
        for name in self.files.list("")? {
            let lower = name.to_lowercase();
            if lower.rsplit_once('.').is_some_and(|(_, ending)| !ENDINGS.contains(&ending)) {
                continue;
            }
            // A subfolder, or a file too large to be orders.
            let Ok(Some(bytes)) = self.files.read(&name, TYPED_FILE_BYTES) else { continue };
            let (text, is_named_so) = (text::decode(&bytes).ok(), lower.contains("orders"));
            let is_unsigned = text.as_ref().map_or(is_named_so, |text| {
                stamp.admits(&name, text).is_ok()
                    && self.notes.settled(&name, text).is_none()
                    && !order_lines(text).is_empty()
                    && (is_named_so
                        || Stamp::all_in(text).next().is_some()
                        || (by_content && reads_as_orders(text)))
            });
            found.extend(is_unsigned.then_some((name, text)));
        }
        Ok(found)
    }
}
