//! All that the evidence proves, as a recording to watch.

use serde_json::Value;

use super::{Error, Evidence, Player, Warning};
use crate::collect::CollectVec;
use crate::game::{self, Game, Progress, Refusal};
use crate::rule_sets::Rules;
use crate::sorted::SortedMap;
use crate::view::replay::{Frame, Replay};
use crate::view::report::{Report, title};
use crate::view::{Account, Beat, Scene};

impl Evidence {
    /// The recording of the game, which shows nothing that is still sealed. `progress` counts each step
    /// twice: when it is checked, and when it is drawn.
    pub fn replay<R: Rules>(
        &self,
        progress: &mut dyn FnMut(Progress),
        warnings: &mut Vec<Warning>,
    ) -> Result<Value, Error> {
        let mut verified = self.verify::<R>(&mut |_, so_far| {
            progress(Progress { total: 2 * so_far.total, ..so_far })
        })?;
        match verified.error.take() {
            Some(error @ game::Error::Refused(Refusal::MissingPart(_))) => return Err(error.into()),
            error => warnings.extend(error.map(Warning::CutShort)),
        }
        let last = verified.game.as_ref().ok_or(Refusal::NobodyJoined)?.step();
        let opened: SortedMap<_, _> =
            verified.disclosures.iter().map(|open| (open.step, &open.orders.secret)).collect();
        let vp = |game: &Game<R>| game.rules().score(game.position()).map(|score| score.vp);

        let steps = game::history::<R>(&verified.journal)?;
        let opening = steps.game().clone();
        let scene = Scene::at(&opening).ok_or(Error::NoMap)?;
        let mut replay = Replay::new(&scene);
        let title = format!("{} - the set-up", title(opening.scenario()));
        let account = Account { title, ..Account::default() };
        let report = Report { step: 0, account, note: None, proof: None };
        replay.push(&Frame { scene, vp: vp(&opening), report, revealed: Vec::new() });
        for step in steps {
            let step = step?;
            // With open orders, the report itself has them.
            let secret = opened.get(&step.number()).filter(|_| step.disclosure.is_none());
            let secret = secret.into_iter().flat_map(|orders| orders.iter());
            replay.push(&Frame {
                scene: Scene::after(&step).ok_or(Error::NoMap)?,
                vp: vp(&step.after),
                report: Report::of(&step, None).map_err(Error::Unanswered)?,
                revealed: secret.map(|order| step.after.rules().disclose(order)).collect_vec(),
            });
            replay.enact(&Beat::all(&step));
            progress(Progress { done: last + step.number(), total: 2 * last });
        }
        Ok(replay.finish(verified.verdict.as_ref()))
    }
}

impl<R: Rules> Player<'_, R> {
    /// The recording of one past step, from the field as it was before.
    pub fn passage(&self, step: u64) -> Result<Value, Error> {
        let step = self.step(step)?;
        let (before, scene) =
            Scene::at(&step.before).zip(Scene::after(&step)).ok_or(Error::NoMap)?;
        let report = Report::of(&step, None).map_err(Error::Unanswered)?;
        let frame = Frame { scene, vp: None, report, revealed: Vec::new() };
        Ok(Replay::passage(&before, &frame, &Beat::all(&step)))
    }
}
