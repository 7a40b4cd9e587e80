//! Looking at a game: where it stands, its past steps, and its owner's secrets.

use super::{Error, Player};
use crate::collect::CollectVec;
use crate::game::{self, Draft, Game, Ground, Override, Owed, Papers, Refusal, Status, Step};
use crate::limits::DOCUMENT_BYTES;
use crate::protocol::{Document, StateFile};
use crate::rule_sets::Rules;
use crate::rules::{Counter, Score};
use crate::store::CHECKPOINT;
use crate::view::map::Window;
use crate::view::report::Report;
use crate::view::{Scene, Section};

/// Where a game stands, as its player may know it.
pub struct Overview {
    /// Who owes what, or the result.
    pub status: Status,
    /// The uses of `override` that go with the result.
    pub overrides: Vec<Override>,
    /// The final score, or the score as it stands.
    pub score: Option<Score>,
    /// Both documents of each fork that was met.
    pub disputes: Vec<Document>,
    /// Forces, objectives and arrivals.
    pub survey: Vec<Section>,
    /// Every unit, with the label of its hex if it is on the map.
    pub units: Vec<(Counter, Option<String>)>,
    /// The owner's secret rolls and written orders; nothing without his key.
    pub secrets: Vec<Section>,
}

/// Uses of `override`, each with its order in the game's own words.
pub(super) fn told_overrides<R: Rules>(game: &Game<R>, overrides: &[Override]) -> Vec<Override> {
    overrides
        .iter()
        .map(|it| Override { order: game.rules().disclose(&it.order), ..*it })
        .collect_vec()
}

impl<R: Rules> Player<'_, R> {
    /// Where the game stands.
    pub fn overview(&self) -> Result<Overview, Error> {
        let game = self.game()?;
        let (rules, position, status) = (game.rules(), game.position(), game.status(&self.files)?);
        let verdict = status.verdict.as_ref();
        let scene = rules.scene(position);
        let placed = |unit: Counter| {
            let label = scene.as_ref().zip(unit.hex).map(|(scene, hex)| scene.board.label(hex));
            (unit, label)
        };
        Ok(Overview {
            overrides: verdict.map_or(vec![], |it| told_overrides(game, &it.overrides)),
            score: match verdict.map(|verdict| &verdict.ground) {
                Some(Ground::Played(score)) => score.clone(),
                _ => rules.score(position),
            },
            disputes: self.files.disputes()?,
            survey: rules.survey(position),
            units: rules.counters(position).into_iter().map(placed).collect_vec(),
            secrets: self.secrets()?,
            status,
        })
    }

    /// The mail that the game waits for, if it is this copy's player who owes it.
    pub(super) fn owed_by_owner(&self) -> Result<Option<Owed>, Error> {
        Ok(self.game()?.owed(&self.files)?.filter(|owed| Some(owed.side) == self.side()))
    }

    pub(super) fn secrets(&self) -> Result<Vec<Section>, Error> {
        let (game, Some(key)) = (self.game()?, self.key()) else { return Ok(Vec::new()) };
        let (rules, Papers { ledger, news, mut standing, .. }) = (game.rules(), game.papers(key)?);
        let mut sections = rules.tell_secrets(game.position(), &ledger, &news);
        if let Some(Draft { orders, proposal: None, .. }) = game.waiting_draft(&self.files, key)? {
            let written = orders.secret.iter().map(|order| rules.disclose(order));
            sections.push(Section::listing("Written in the turn that you have signed", written));
            standing = orders.standing;
        }
        let standing = rules.recite(game.position(), game.side_played_by(key)?, &standing);
        sections.push(Section::listing("Your standing orders", standing));
        Ok(sections)
    }

    /// The report of a step, or of the latest; with `formation`, only what concerns that one.
    pub fn report(&self, step: Option<u64>, formation: Option<&str>) -> Result<Report, Error> {
        let step = step.unwrap_or(self.game()?.step());
        match &self.derived.latest {
            _ if step == 0 => Err(Error::NoReport),
            Some(report) if report.step == step && formation.is_none() => Ok(report.clone()),
            // Never its file, into which a player may have typed notes.
            _ => Report::of(&self.step(step)?, formation).map_err(Error::Unanswered),
        }
    }

    /// Draws the field as a step left it, or the latest.
    pub fn with_scene<T>(
        &self,
        step: Option<u64>,
        draw: impl FnOnce(Scene<'_>) -> T,
    ) -> Result<T, Error> {
        let drawn = match step.unwrap_or(self.game()?.step()) {
            0 => Scene::at(&Game::<R>::at(&self.files, 0)?).map(draw),
            step => Scene::after(&self.step(step)?).map(draw),
        };
        drawn.ok_or(Error::NoMap)
    }

    /// Draws the latest fighting for a mail; none with no map, or before anybody has joined.
    pub fn with_last_action<T>(
        &self,
        draw: impl FnOnce(&Scene<'_>, Window) -> T,
    ) -> Result<Option<T>, Error> {
        match self.with_scene(None, |scene| draw(&scene, Window::action(&scene, 6))) {
            Err(Error::NoMap | Error::Game(game::Error::Refused(Refusal::NobodyJoined))) => {
                Ok(None)
            }
            drawn => drawn.map(Some),
        }
    }

    /// A past step, played again from the journal.
    pub(super) fn step(&self, wanted: u64) -> Result<Step<R>, Error> {
        let latest = self.game()?.step();
        let missing = Refusal::NoSuchStep { wanted, latest };
        if !(1..=latest).contains(&wanted) {
            return Err(missing.into());
        }
        let is_it =
            |step: &Result<Step<R>, _>| step.as_ref().map_or(true, |s| s.number() == wanted);
        let start = self.checkpoint().filter(|file| file.state().step < wanted);
        let steps = game::resume(&self.files, start, self.notes.owner.as_ref())?;
        Ok(steps.and_then(|mut steps| steps.find(is_it)).ok_or(missing)??)
    }

    /// It only saves time, so one that is in any way unsound is ignored.
    fn checkpoint(&self) -> Option<StateFile> {
        let text = String::from_utf8(self.files.read(CHECKPOINT, DOCUMENT_BYTES).ok()??).ok()?;
        let file = StateFile::from_toml(&text).ok()?;
        game::matches_journal(&file, &self.files).is_ok().then_some(file)
    }
}
