//! The side to move at his desk: from typed orders to strict ones, with nothing signed.

use super::drafts::order_lines;
use super::{Error, Player};
use crate::collect::CollectVec;
use crate::game::{Game, Papers, Refusal};
use crate::orders::options::{Odds, Options};
use crate::orders::phrase::Phrases;
use crate::orders::{Compiled, Desk, OrderFile, Stamp};
use crate::protocol::Key;
use crate::rule_sets::Rules;
use crate::rules::Orders;
use crate::view::Scene;
use crate::{mail, text};

/// Orders that passed.
pub struct Checked {
    /// The step that they are for.
    pub step: u64,
    /// The strict orders, and what they would do, with the odds of each attack.
    pub compiled: Compiled,
    /// Whether they were held to the written orders too, which takes the key.
    pub is_whole: bool,
}

/// The side to move, with its secrets if its key is at hand.
pub(super) struct Mover<'a, R: Rules> {
    game: &'a Game<R>,
    papers: Option<Papers<R>>,
}

impl<'a, R: Rules> Mover<'a, R> {
    /// The mover of a game; `key` must be his.
    pub fn of(game: &'a Game<R>, key: Option<&Key>) -> Result<Self, Error> {
        Ok(Mover { game, papers: key.map(|key| game.papers(key)).transpose()? })
    }

    /// All that he knows.
    pub fn desk(&self) -> Desk<'_, R> {
        let papers = self.papers.as_ref();
        Desk {
            position: self.game.position(),
            ledger: papers.map(|papers| &papers.ledger),
            news: papers.map_or(&[], |papers| &papers.news),
            standing: papers.map_or(&[], |papers| &papers.standing),
            memo: papers.map_or(&[], |papers| &papers.memo),
        }
    }

    /// His typed orders, checked and in the strict grammar.
    pub fn compile(&self, typed: &[OrderFile]) -> Result<Compiled, Error> {
        self.game.rules().compile(&self.desk(), typed).map_err(Error::Mistakes)
    }

    /// What a text of unknown kind orders once its faulty lines are left out, and in how many lines.
    pub fn salvage(&self, text: &str) -> Option<(Orders, usize)> {
        const TRIES: usize = 4;
        let mut lines = text::lines(text).collect_vec();
        for _ in 0..TRIES {
            let file = [OrderFile { name: String::new(), text: lines.join("\n") }];
            match self.game.rules().compile(&self.desk(), &file) {
                Ok(compiled) => return Some((compiled.orders, order_lines(&file[0].text).len())),
                Err(mistakes) => {
                    for quote in mistakes.into_iter().filter_map(|mistake| mistake.quote) {
                        lines
                            .get_mut(quote.line.wrapping_sub(1))
                            .into_iter()
                            .for_each(|it| *it = "");
                    }
                }
            }
        }
        None
    }

    pub fn check(&self, typed: &[OrderFile]) -> Result<Checked, Error> {
        let (mut compiled, game) = (self.compile(typed)?, self.game);
        compiled.preview.extend(game.rules().prospects(game.position(), &compiled.orders.public));
        Ok(Checked { step: game.step() + 1, compiled, is_whole: self.papers.is_some() })
    }
}

/// Checks that files are orders at all, and for the turn with that stamp.
pub(super) fn vet(typed: &[OrderFile], stamp: &Stamp) -> Result<(), Error> {
    are_orders(typed)?;
    Ok(typed.iter().try_for_each(|file| stamp.admits(&file.name, &file.text))?)
}

/// Checks that no file is a key or a mail.
pub(super) fn are_orders(typed: &[OrderFile]) -> Result<(), Error> {
    // A mistake quotes its line, and this one must never reach a screen or a forum.
    let is_secret =
        |line: &str| line.split_once('=').is_some_and(|(key, _)| key.trim() == "secret");
    for OrderFile { name, text } in typed {
        if text::lines(text).any(is_secret) {
            return Err(Error::KeyAsOrders(name.clone()));
        }
        if mail::find(text.as_bytes()).is_ok() {
            return Err(Error::MailAsOrders(name.clone()));
        }
    }
    Ok(())
}

impl<R: Rules> Player<'_, R> {
    /// Checks that it is the move of this copy's player. A commander may have a copy with no key.
    pub(super) fn check_move(&self) -> Result<(), Error> {
        let game = self.game()?;
        let over = game.is_over(&self.files)?;
        let mover = game.to_move().filter(|_| !over).ok_or(Refusal::Over)?;
        match self.side() {
            Some(side) if side != mover => Err(Refusal::NotYourMove(mover).into()),
            _ => Ok(()),
        }
    }

    /// The player at his desk, with files that are fit to be this turn's orders.
    pub(super) fn mover(&self, typed: &[OrderFile]) -> Result<Mover<'_, R>, Error> {
        self.check_move()?;
        vet(typed, &self.stamp()?)?;
        Mover::of(self.game()?, self.key())
    }

    /// Tries typed orders, one file for each commander. It rolls and changes nothing.
    pub fn check(&self, typed: &[OrderFile]) -> Result<Checked, Error> {
        let checked = self.mover(typed)?.check(typed)?;
        if let Some(key) = self.key() {
            self.game()?.check(&self.files, key, &checked.compiled.orders)?;
        }
        Ok(checked)
    }

    /// What the unit with that id could do by one more line after these; none if there is no such
    /// unit, or the game is over. Written orders count only for the mover, who has their key.
    pub fn options(
        &self,
        typed: &[OrderFile],
        unit: &str,
        odds: Odds,
    ) -> Result<Option<Options<'_>>, Error> {
        let game = self.game()?;
        if game.is_over(&self.files)? {
            return Ok(None);
        }
        vet(typed, &self.stamp()?)?;
        let mover = Mover::of(game, self.key().filter(|_| self.check_move().is_ok()))?;
        Ok(game.rules().options(&mover.desk(), typed, unit, odds))
    }

    /// What else the mover may tell the unit or formation with that id.
    pub fn phrases(&self, id: &str) -> Result<Option<Phrases>, Error> {
        Ok(self.game()?.rules().phrases(&self.mover(&[])?.desk(), id))
    }

    /// The field with the paths, fields of fire and command radii of typed orders.
    pub fn plan(&self, typed: &[OrderFile]) -> Result<Scene<'_>, Error> {
        let (compiled, game) = (self.mover(typed)?.compile(typed)?, self.game()?);
        let plan = game.rules().plan(game.position(), &compiled.orders).ok_or(Error::NoMap)?;
        let caption = format!("Orders for step {}, not yet resolved.", game.step() + 1);
        Ok(Scene { caption, ..plan })
    }
}
