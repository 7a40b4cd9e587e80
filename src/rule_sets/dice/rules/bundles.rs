//! A dice game's scenario, which holds nothing but its bundles.

use serde::Deserialize;
use serde_json::Value;

use super::request::{check_purpose, is_bundle_name};
use super::{AGAIN, Formula, RULES, Wanted};
use crate::collect::CollectVec;
use crate::fault::{self, Fault, Within, each, require};
use crate::limits;
use crate::sorted::SortedMap;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScenarioFile {
    #[serde(rename = "id")]
    _id: String,
    #[serde(rename = "title")]
    _title: String,
    rules: String,
    #[serde(default)]
    bundles: SortedMap<String, Vec<PartFile>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PartFile {
    roll: String,
    purpose: String,
}

/// One of a request's rolls, and what it is for if that is a bundle.
pub type Part = (Formula, String);

/// How a revision reads a bundle's roll.
pub(super) type ReadFormula = fn(&str) -> Result<Formula, String>;

impl Wanted {
    /// Its rolls, unless it is a bundle.
    pub(super) fn parts(&self) -> Option<Vec<Part>> {
        let Wanted::Dice(formulas) = self else { return None };
        Some(formulas.iter().map(|formula| (formula.clone(), String::new())).collect_vec())
    }
}

pub(super) fn dice_in(parts: &[Part]) -> u64 {
    parts.iter().map(|(formula, _)| formula.dice()).sum()
}

pub(super) fn load(
    scenario: &Value,
    read: ReadFormula,
) -> Result<SortedMap<String, Vec<Part>>, Fault> {
    let file: ScenarioFile = fault::read(scenario)?;
    require(file.rules == RULES, || format!("these rules are `{RULES}`")).within("rules")?;
    let bundles = (file.bundles.iter())
        .map(|(name, parts)| Ok((name.clone(), load_bundle(name, parts, read)?)))
        .collect::<Result<_, Fault>>();
    bundles.within("bundles")
}

fn load_bundle(name: &str, parts: &[PartFile], read: ReadFormula) -> Result<Vec<Part>, Fault> {
    require(is_bundle_name(name) && ![AGAIN, "pass"].contains(&name), || {
        "a bundle's name is one word in lower case, and not `again`, `pass` or a roll".into()
    })
    .within(name)?;
    let parts = each(name, parts, |part| {
        check_purpose(&part.purpose).within("purpose")?;
        Ok((read(&part.roll).within("roll")?, part.purpose.clone()))
    })?;
    let fits = (1..=u64::from(limits::DICE)).contains(&dice_in(&parts));
    require(fits, || format!("a bundle rolls 1 to {} dice", limits::DICE)).within(name)?;
    Ok(parts)
}
