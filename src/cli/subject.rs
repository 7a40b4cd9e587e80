//! What a question about the field is asked of: the game in the folder, or a scenario's set-up.

use anyhow::Result;
use serde_json::Value;

use super::context::Context;
use super::files;
use crate::rule_sets::Rules;
use crate::rules::RuleSet;
use crate::scenario::Source;
use crate::store::GameFiles;

/// Where a position comes from.
pub enum Subject {
    /// A game's latest state.
    Game(Box<GameFiles>),
    /// A scenario before anyone has deployed.
    Scenario(Source),
}

impl Subject {
    /// The scenario of that id or file, or else the game in the folder.
    pub fn open(cx: &Context, scenario: Option<&str>) -> Result<Subject> {
        Ok(match scenario {
            Some(scenario) => Subject::Scenario(files::scenario_to_try(&cx.console, scenario)?),
            None => Subject::Game(Box::new(cx.folder()?)),
        })
    }

    /// The name of its rule set.
    pub fn rules(&self) -> Result<String> {
        Ok(match self {
            Subject::Game(folder) => folder.rules()?,
            Subject::Scenario(source) => rules_of(&source.table).into(),
        })
    }

    /// Asks something of its position.
    pub fn ask<R: Rules, T>(
        self,
        cx: &Context,
        question: impl FnOnce(&R, &R::Position) -> Result<T>,
    ) -> Result<T> {
        let rules: R = match self {
            Subject::Scenario(source) => load(&source)?,
            Subject::Game(folder) => {
                let player = cx.watch::<R>(*folder)?;
                if let Ok(game) = player.game() {
                    return question(game.rules(), game.position());
                }
                let invitation = player.files().invitation()?;
                crate::game::load_rules(&invitation.terms, invitation.scenario())?
            }
        };
        question(&rules, &rules.opening(rules.sides()[1]))
    }
}

/// The name of a scenario table's rule set.
pub fn rules_of(scenario: &Value) -> &str {
    scenario["rules"].as_str().unwrap_or_default()
}

/// Checks a scenario, and names the file and line of a fault.
pub fn load<R: RuleSet>(source: &Source) -> Result<R> {
    let load = |table: &Value| R::load(table, &[], R::REVISION);
    let trace = |fault| source.trace(&fault, |table| load(table).err());
    load(&source.table).map_err(|fault| files::scenario_error(trace(fault)))
}
