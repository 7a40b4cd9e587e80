//! A game's steps and states as the views take them.

use super::{Beat, Illustrator, Played, Scene};
use crate::game::{Game, Step};
use crate::rules::RuleSet;

impl<'a, R: RuleSet> Played<'a, R> {
    /// What the rules made of a step.
    pub fn of(step: &'a Step<R>) -> Self {
        let (before, after) = (step.before.position(), step.after.position());
        Played { mover: step.mover(), before, after, events: &step.events }
    }
}

impl<'a> Scene<'a> {
    /// A game's position with its caption; none where there is no map.
    pub fn at<R: Illustrator>(game: &'a Game<R>) -> Option<Self> {
        Some(Scene { caption: caption(game), ..game.rules().scene(game.position())? })
    }

    /// The field as a step left it, with that step's moves and attacks.
    pub fn after<R: Illustrator>(step: &'a Step<R>) -> Option<Self> {
        let mut scene = Scene::at(&step.after)?;
        if step.ruling.is_none() {
            scene.arrows = step.after.rules().arrows(&Played::of(step));
        }
        Some(scene)
    }
}

impl Beat {
    /// Those of a step; a proposal has none.
    pub fn all<R: Illustrator>(step: &Step<R>) -> Vec<Beat> {
        let played = step.ruling.is_none().then(|| Played::of(step));
        played.map_or(Vec::new(), |played| step.after.rules().beats(&played))
    }
}

/// The step, the time, who moves and the score, in one line of untrusted text.
pub fn caption<R: RuleSet>(game: &Game<R>) -> String {
    let (rules, position) = (game.rules(), game.position());
    let time = rules.time(position);
    let time = if time.is_empty() { time } else { format!("{time}, ") };
    let mover =
        game.to_move().map_or("the battle is over".into(), |side| format!("{side} to move"));
    let yet = if game.to_move().is_some() { " as it stands" } else { "" };
    let score = rules.score(position).map(|score| match score.on_points {
        true => format!(" Score {:+}: {}{yet}.", score.vp, score.level),
        false => format!(" {}{yet}.", score.level),
    });
    format!("After step {}: {time}{mover}.{}", game.step(), score.unwrap_or_default())
}
