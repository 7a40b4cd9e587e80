//! Saving a game with the files that follow from its journal: state, reports, map and outbox.

use super::{Error, Player};
use crate::collect::CollectVec;
use crate::game::{self, Step};
use crate::limits::MAIL_BYTES;
use crate::protocol::{Digest, Key};
use crate::rule_sets::Rules;
use crate::sorted::SortedSet;
use crate::store::{CHECKPOINT, GameFiles, MAP, OUTBOX, REPORTS, STATE};
use crate::view::Scene;
use crate::view::layout::Format;
use crate::view::map::{self, Window};
use crate::view::report::Report;

/// How far those files are up to date.
pub(super) struct Derived {
    /// The step of `state.toml`, if it needs nothing added.
    state_written: Option<u64>,
    /// Whether some step's report is known to be missing.
    reports_lost: bool,
    /// Whether the map is left undrawn for now.
    hurried: bool,
    /// The latest report that this command has made, which the letter will need.
    pub latest: Option<Report>,
}

impl Derived {
    pub fn found_in(files: &GameFiles, step: u64, key: Option<&Key>) -> Derived {
        let sound = files.state_file();
        let sound = sound.filter(|file| key.is_none_or(|key| file.vouched_for_by(&key.public())));
        Derived {
            state_written: sound.map(|file| file.state().step),
            reports_lost: step > 0 && !files.holds(&report_name(step)),
            hurried: false,
            latest: None,
        }
    }
}

fn report_name(step: u64) -> String {
    format!("{REPORTS}/{step:04}.txt")
}

fn picture(scene: &Scene<'_>) -> String {
    map::svg(scene, Window::whole(scene.board))
}

impl<R: Rules> Player<'_, R> {
    /// Stops or resumes drawing the map, for a caller who plays many steps at once.
    pub fn hurry(&mut self, hurried: bool) {
        self.derived.hurried = hurried;
    }

    /// Looks for every step's report. Taking up a game looks only for the latest, so that a turn
    /// takes no longer late in a long game.
    pub(super) fn count_reports(&mut self) -> Result<(), Error> {
        let reports = self.files.list(REPORTS)?;
        let reported = reports.iter().filter_map(|name| name.strip_suffix(".txt")?.parse().ok());
        let reported: SortedSet<u64> = reported.collect();
        let latest = self.game.as_ref().map_or(0, game::Game::step);
        self.derived.reports_lost = (1..=latest).any(|step| !reported.contains(&step));
        Ok(())
    }

    /// Commits what is new, with whatever is missing or stale.
    pub fn save(&mut self) -> Result<(), Error> {
        if let Some(game) = self.game.clone() {
            if self.derived.state_written.replace(game.step()) != Some(game.step()) {
                self.files.changes.put(STATE, game.state_file(self.key())?);
            }
            if std::mem::take(&mut self.derived.reports_lost) {
                self.rebuild_reports()?;
            }
            let undrawn = !self.derived.hurried && !self.files.holds(MAP);
            if undrawn && game.rules().scene(game.position()).is_some() {
                let svg = self.with_scene(None, |scene| picture(&scene))?;
                self.files.changes.put(MAP, svg);
            }
        }
        if self.owner().is_some() {
            self.file_outbox()?;
        }
        self.notes.write(&mut self.files);
        Ok(self.files.commit()?)
    }

    /// Gives a step's report, and writes it at the next save.
    pub(super) fn file_report(&mut self, step: &Step<R>) -> Result<Report, Error> {
        let report = Report::of(step, None).map_err(Error::Unanswered)?;
        self.files.changes.put(report_name(step.number()), report.render(Format::Text));
        self.derived.latest = Some(report.clone());
        Ok(report)
    }

    /// Writes the map at the next save, and keeps the state before, to play that step again from.
    pub(super) fn file_map(&mut self, latest: &Step<R>) -> Result<(), Error> {
        self.files.changes.put(CHECKPOINT, latest.before.state_file(self.key())?);
        let Some(scene) = Scene::after(latest) else { return Ok(()) };
        match self.derived.hurried {
            true => self.files.changes.remove(MAP),
            false => self.files.changes.put(MAP, picture(&scene)),
        }
        Ok(())
    }

    /// Making the letter plays a step again, so one that is known to be right is left alone.
    fn file_outbox(&mut self) -> Result<(), Error> {
        let digests = self.outbox()?.iter().flat_map(|it| it.digest().0).collect_vec();
        let mark = |text: &[u8]| Some(Digest::of([&digests, text].concat()));
        let stored = self.files.read(OUTBOX, MAIL_BYTES).ok().flatten();
        if digests.is_empty() || stored.is_none_or(|text| mark(&text) != self.notes.outbox) {
            let text = self.letter(Format::Text)?.text();
            self.notes.outbox = mark(text.as_bytes());
            self.files.changes.put(OUTBOX, text);
        }
        Ok(())
    }

    fn rebuild_reports(&mut self) -> Result<(), Error> {
        let missing = |step: &Result<Step<R>, _>| {
            step.as_ref().map_or(true, |step| !self.files.holds(&report_name(step.number())))
        };
        let steps = game::history(&self.files)?.filter(missing).collect::<Result<Vec<_>, _>>()?;
        steps.iter().try_for_each(|step| self.file_report(step).map(drop))
    }
}
