//! Signing a turn: orders, requests for dice, or a proposal.

use super::drafts::order_lines;
use super::{Enclosures, Error, File, Player};
use crate::game::{Debt, Draft, SignedTurn};
use crate::orders::{Compiled, OrderFile, Stamp};
use crate::protocol::Proposal;
use crate::rule_sets::Rules;
use crate::rule_sets::dice::rules::{AGAIN, Rolls};
use crate::side::Side;
use crate::store::REBUILT;
use crate::text::{self, plain};
use crate::view::Section;

/// A turn that is in the journal and the outbox.
pub struct Signed {
    /// Its document.
    pub turn: SignedTurn,
    /// Whose it is.
    pub side: Side,
    /// All that it says.
    pub draft: Draft,
    /// What it would do.
    pub preview: Vec<Section>,
}

/// A turn of a dice game. With no request in it, the move passes.
#[derive(Default)]
pub struct Requests {
    /// Those that were typed one by one.
    pub typed: Vec<String>,
    /// Files of more.
    pub files: Vec<OrderFile>,
    /// Whether he keeps the move.
    pub again: bool,
}

/// A way to mend a slip.
pub enum Mending {
    /// Go back to the end of that step.
    Rewind(u64),
    /// Take the values in an edited state file, or a part of one.
    Amend(File),
}

impl<R: Rules> Player<'_, R> {
    /// Signs typed orders, one file for each commander.
    pub fn sign(&mut self, typed: &[OrderFile], enclosures: Enclosures) -> Result<Signed, Error> {
        let compiled = self.mover(typed)?.compile(typed)?;
        // In a dice game the move would pass, which only an untouched draft says plainly.
        let is_void = |it: &&OrderFile| {
            order_lines(&it.text).is_empty() && Stamp::all_in(&it.text).next().is_none()
        };
        if let Some(file) = typed.iter().find(is_void)
            && !self.game()?.rules().deploys()
        {
            return Err(Error::NoRequest(file.name.clone()));
        }
        self.sign_compiled(compiled, typed, enclosures)
    }

    /// Signs the built-in player's turn, if this copy's player owes one.
    pub fn sign_suggested(&mut self) -> Result<Option<Signed>, Error> {
        let owed = self.owed_by_owner()?.filter(|owed| owed.debt == Debt::Turn);
        let Some(owed) = owed else { return Ok(None) };
        let (mover, name) = (self.mover(&[])?, format!("the built-in player's step {}", owed.step));
        let text = self.game()?.rules().suggest(&mover.desk());
        let compiled = mover.compile(&[OrderFile { name, text }])?;
        self.sign_compiled(compiled, &[], Enclosures::default()).map(Some)
    }

    /// What a proposal would change, in harmless lines.
    pub fn preview(&self, mending: &Mending) -> Result<Vec<String>, Error> {
        Ok(self.game()?.preview(&self.files, &self.proposal(mending)?)?)
    }

    /// Signs a proposal in place of a turn.
    pub fn propose(&mut self, mending: &Mending, note: String) -> Result<Signed, Error> {
        let proposal = self.proposal(mending)?;
        let changes = self.game()?.preview(&self.files, &proposal)?;
        let preview = vec![Section::listing("If your opponent accepts", &changes)];
        self.sign_draft(Draft { note, ..proposal.into() }, preview)
    }

    /// Takes back the turn that waits for an answer, and returns its step.
    pub fn unsign(&mut self) -> Result<u64, Error> {
        self.recorded(self.game()?.id(), |player, key, record| {
            let turn = player.game()?.unsign(&player.files, key, record)?;
            turn.iter().for_each(|turn| player.files.withdraw(turn));
            let step = player.game()?.step() + 1;
            player.notes.unsettle(step);
            Ok(step)
        })
    }

    fn proposal(&self, mending: &Mending) -> Result<Proposal, Error> {
        let game = self.game()?;
        game.mover(&self.files, self.signer()?.key())?;
        match mending {
            Mending::Rewind(step) => Ok(game.rewind(&self.files, *step)?),
            Mending::Amend(File { name, bytes }) => {
                let text = text::decode(bytes).map_err(|why| Error::in_file(name, why))?;
                let amendment = game.amendment(&text::as_before_pasting(&text));
                amendment.map_err(|why| Error::in_file(name, why))
            }
        }
    }

    fn sign_compiled(
        &mut self,
        Compiled { orders, preview }: Compiled,
        typed: &[OrderFile],
        Enclosures { note, files }: Enclosures,
    ) -> Result<Signed, Error> {
        let attachments = self.attach(files, typed, &preview)?;
        self.settle_signed(typed)?;
        self.sign_draft(Draft { note, attachments, ..orders.into() }, preview)
    }

    fn sign_draft(&mut self, draft: Draft, preview: Vec<Section>) -> Result<Signed, Error> {
        let key = self.signer()?.key();
        if draft.orders.public.iter().chain([&draft.note]).any(|words| key.is_exposed_in(words)) {
            return Err(Error::SecretInTurn);
        }
        let turn = self.recorded(self.game()?.id(), |player, key, record| {
            let signed = player.game()?.sign(&player.files, key, record, &draft)?;
            player.files.keep(&signed.turn);
            if player.is_rebuilt() {
                player.files.changes.remove(REBUILT);
            }
            Ok(signed)
        })?;
        Ok(Signed { turn, side: self.game()?.side_played_by(key)?, draft, preview })
    }
}

impl Player<'_, Rolls> {
    /// Signs requests for dice. The move never passes by oversight.
    pub fn roll(&mut self, requests: Requests, enclosures: Enclosures) -> Result<Signed, Error> {
        let mover = self.mover(&requests.files)?;
        if requests.typed.is_empty()
            && requests.files.is_empty()
            && let Some((name, _)) = self.unsigned_drafts(true)?.first()
        {
            return Err(Error::WouldPass(self.files.path(name)));
        }
        let all = requests.into_files()?;
        let compiled = mover.compile(&all)?;
        self.sign_compiled(compiled, &all, enclosures)
    }
}

impl Requests {
    /// All of them as files of orders, unless one would pass unnoticed for asking nothing.
    pub(super) fn into_files(self) -> Result<Vec<OrderFile>, Error> {
        let Requests { typed, files, again } = self;
        if typed.iter().any(|request| plain(request).chars().next().is_none_or(|c| c == '#')) {
            return Err(Error::VoidRequest);
        }
        if let Some(file) = files.iter().find(|file| order_lines(&file.text).is_empty()) {
            return Err(Error::NoRequest(file.name.clone()));
        }
        let mut all = vec![OrderFile { name: "request".into(), text: typed.join("\n") }];
        all.extend(files);
        all.extend(again.then(|| OrderFile { name: "--again".into(), text: AGAIN.into() }));
        Ok(all)
    }
}
