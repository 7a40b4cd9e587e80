//! A game taken up from its folder for one command.

use std::collections::BTreeSet;

use super::drafts::Memory;
use super::{Error, Folder, MAP, OUTBOX, STATE};
use crate::game::{self, Answers, Draft, Game, Moment, Post, Receipt, Refusal, SignedTurn, Step};
use crate::limits::DOCUMENT_BYTES;
use crate::protocol::{Document, Key, PublicKey, StateFile};
use crate::side::Side;
use crate::view::layout::Format;
use crate::view::map::{self, Window};
use crate::view::report::Report;
use crate::view::{Illustrator, Narrator, Scene};

const REPORTS: &str = "reports";
/// The state file before the latest, from which the last steps are played again to be shown.
const CHECKPOINT: &str = ".previous.toml";

pub(super) fn report_name(step: u64) -> String {
    format!("{REPORTS}/{step:04}.txt")
}

fn picture(scene: &Scene<'_>) -> String {
    map::svg(scene, Window::whole(scene.board))
}

/// The game in a locked folder. Each change is saved whole, together with the state file, the
/// reports, the map and the outbox that follow from it; after an error, open the folder again.
pub struct Sitting<'a, R: Narrator + Illustrator> {
    pub(super) folder: Folder<'a>,
    pub(super) memory: Memory,
    game: Option<Game<R>>,
    /// The owner's key, if that is the one that was given.
    key: Option<&'a Key>,
    /// The step of `state.toml`, if it needs nothing added.
    state_written: Option<u64>,
    /// Whether some step's report is missing.
    reports_lost: bool,
    /// Whether the map is left undrawn for now.
    hurried: bool,
}

impl<'a, R: Narrator + Illustrator> Sitting<'a, R> {
    /// Takes up a game to play it, which needs its owner's key.
    pub fn play(folder: Folder<'a>, key: &'a Key) -> Result<Self, Error> {
        let sitting = Sitting::watch(folder, Some(key))?;
        if let Some(game) = &sitting.game {
            game.side_played_by(key)?;
        }
        match sitting.memory.owner {
            Some(owner) if owner != key.public() => {
                let (owner, yours) = (owner.fingerprint(), key.public().fingerprint());
                Err(Error::OtherKey { owner, yours })
            }
            _ => Ok(sitting),
        }
    }

    /// Takes up a game to look at it. Any key but its owner's is ignored.
    pub fn watch(folder: Folder<'a>, key: Option<&'a Key>) -> Result<Self, Error> {
        let mut memory = Memory::read(&folder);
        let offered = key.map(Key::public);
        let file = folder.state_file();
        let game = game::open::<R>(&folder, file.cloned(), memory.owner.or(offered).as_ref())?;
        let seated =
            |key: &PublicKey| game.as_ref().is_some_and(|game| game.side_of(key).is_some());
        memory.owner = match &game {
            None => game::invitation(&folder)?.map(|invite| invite.signer()).or(offered),
            Some(_) => memory.owner.filter(seated).or(offered.filter(seated)),
        };
        let key = key.filter(|key| memory.owner == Some(key.public()));
        let sound = file.filter(|file| key.is_none_or(|key| file.vouched_for_by(&key.public())));
        let state_written = sound.map(|file| file.state().step);
        let reports = folder.list(REPORTS)?;
        let reported = reports.iter().filter_map(|name| name.strip_suffix(".txt")?.parse().ok());
        let reported: BTreeSet<u64> = reported.collect();
        let mut played = game.iter().flat_map(|game| 1..=game.step());
        Ok(Sitting {
            reports_lost: played.any(|step| !reported.contains(&step)),
            folder,
            memory,
            game,
            key,
            state_written,
            hurried: false,
        })
    }

    /// Stores the first documents of a game in a vacant folder.
    pub fn begin(
        folder: Folder<'a>,
        key: &'a Key,
        documents: &[Document],
        game: Option<Game<R>>,
    ) -> Result<Self, Error> {
        let mut sitting = Sitting { game, ..Sitting::play(folder, key)? };
        sitting.keep(documents)?;
        Ok(sitting)
    }

    /// The folder, which is also the journal.
    pub fn folder(&self) -> &Folder<'a> {
        &self.folder
    }

    /// The game, once somebody has joined.
    pub fn game(&self) -> Result<&Game<R>, Error> {
        Ok(self.game.as_ref().ok_or(Refusal::NobodyJoined)?)
    }

    /// The owner's key, if it was given.
    pub fn key(&self) -> Option<&'a Key> {
        self.key
    }

    /// The side that plays from this folder, if it is known and somebody has joined.
    pub fn side(&self) -> Option<Side> {
        self.game.as_ref()?.side_of(&self.memory.owner?)
    }

    /// Takes in mail. The receipt may hold a failed proof, with all that came before it saved.
    pub fn receive(
        &mut self,
        key: &Key,
        post: &Post,
        answers: &Answers,
    ) -> Result<Receipt<R>, Error> {
        let receipt = game::receive(self.game.clone(), &self.folder, key, post, answers)?;
        receipt.withdraw.iter().for_each(|turn| self.folder.withdraw(turn));
        receipt.disputes.iter().for_each(|evidence| self.folder.dispute(evidence));
        receipt.steps.iter().try_for_each(|step| self.file_report(step))?;
        receipt.steps.last().map(|last| self.file_map(last)).transpose()?;
        self.game.clone_from(&receipt.game);
        if receipt.failure.is_none() || !receipt.keep.is_empty() || !receipt.disputes.is_empty() {
            self.keep(&receipt.keep)?;
        }
        Ok(receipt)
    }

    /// Signs the next turn into the journal and the outbox.
    pub fn sign(&mut self, key: &Key, draft: &Draft, moment: &Moment) -> Result<SignedTurn, Error> {
        let signed = self.game()?.sign(&self.folder, key, draft, moment)?;
        self.keep(std::slice::from_ref(&signed.turn))?;
        Ok(signed)
    }

    /// Takes back the turn that waits for an answer, and returns it.
    pub fn unsign(&mut self, key: &Key) -> Result<Document, Error> {
        let turn = self.game()?.unsign(&self.folder, key)?;
        self.folder.withdraw(&turn);
        // His orders are unsigned work again.
        self.memory.drafts.clear();
        self.save()?;
        Ok(turn)
    }

    /// Adds documents that the game has given to the journal.
    pub fn keep(&mut self, documents: &[Document]) -> Result<(), Error> {
        documents.iter().for_each(|document| self.folder.keep(document));
        self.save()
    }

    /// A past step, played again from the journal.
    pub fn step(&self, wanted: u64) -> Result<Step<R>, Error> {
        let latest = self.game()?.step();
        let missing = Refusal::NoSuchStep { wanted, latest };
        if !(1..=latest).contains(&wanted) {
            return Err(missing.into());
        }
        let is_it =
            |step: &Result<Step<R>, _>| step.as_ref().map_or(true, |s| s.number() == wanted);
        let start = self.checkpoint().filter(|file| file.state().step < wanted);
        let steps = game::resume(&self.folder, start, self.memory.owner.as_ref())?;
        Ok(steps.and_then(|mut steps| steps.find(is_it)).ok_or(missing)??)
    }

    /// It only saves time, so one that is in any way unsound is ignored.
    fn checkpoint(&self) -> Option<StateFile> {
        let text = String::from_utf8(self.folder.read(CHECKPOINT, DOCUMENT_BYTES).ok()??).ok()?;
        let file = StateFile::from_toml(&text).ok()?;
        game::matches_journal(&file, &self.folder).is_ok().then_some(file)
    }

    /// Draws the field as a step left it; none in a game without a map.
    pub fn with_scene<T>(
        &self,
        step: u64,
        draw: impl FnOnce(Scene<'_>) -> T,
    ) -> Result<Option<T>, Error> {
        Ok(match step {
            0 => Scene::at(&Game::<R>::at(&self.folder, 0)?).map(draw),
            _ => Scene::after(&self.step(step)?).map(draw),
        })
    }

    /// Writes a step's report at the next save.
    fn file_report(&mut self, step: &Step<R>) -> Result<(), Error> {
        let report = Report::of(step, None).map_err(Error::Report)?;
        self.folder.changes.put(report_name(step.number()), report.render(Format::Text));
        Ok(())
    }

    /// Writes the map at the next save, and keeps the old state file to draw it again from.
    fn file_map(&mut self, latest: &Step<R>) -> Result<(), Error> {
        let Some(scene) = Scene::after(latest) else { return Ok(()) };
        match self.hurried {
            true => self.folder.changes.remove(MAP),
            false => self.folder.changes.put(MAP, picture(&scene)),
        }
        if let Some(previous) = self.folder.read(STATE, DOCUMENT_BYTES)? {
            self.folder.changes.put(CHECKPOINT, previous);
        }
        Ok(())
    }

    /// Stops or resumes drawing the map, for a caller who plays many steps at one sitting.
    pub fn hurry(&mut self, hurried: bool) {
        self.hurried = hurried;
    }

    /// Commits what is new, with whatever is missing or stale.
    pub fn save(&mut self) -> Result<(), Error> {
        if let Some(game) = self.game.clone() {
            if self.state_written.replace(game.step()) != Some(game.step()) {
                self.folder.changes.put(STATE, game.state_file(self.key)?);
            }
            if std::mem::take(&mut self.reports_lost) {
                self.rebuild_reports()?;
            }
            let undrawn = !self.hurried && !self.folder.holds(MAP);
            if undrawn && game.rules().scene(game.position()).is_some() {
                let drawn = self.with_scene(game.step(), |scene| picture(&scene))?;
                drawn.into_iter().for_each(|svg| self.folder.changes.put(MAP, svg));
            }
        }
        if let Some(letter) = self.letter(Format::Text)? {
            self.folder.changes.put(OUTBOX, letter.text());
        }
        self.memory.write(&mut self.folder);
        self.folder.commit()
    }

    fn rebuild_reports(&mut self) -> Result<(), Error> {
        let missing = |step: &Result<Step<R>, _>| {
            step.as_ref().map_or(true, |step| !self.folder.holds(&report_name(step.number())))
        };
        let steps = game::walk(&self.folder)?.filter(missing).collect::<Result<Vec<_>, _>>()?;
        steps.iter().try_for_each(|step| self.file_report(step))
    }
}
