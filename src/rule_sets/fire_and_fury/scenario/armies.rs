//! The order of battle as it is written, and its checks.

use serde::Deserialize;

use crate::fault::{Fault, Within, each, require};
use crate::fraction::Parts;
use crate::limits;
use crate::provenance::Provenance;
use crate::rule_sets::fire_and_fury::rules::turn::KEYWORDS;
use crate::rule_sets::fire_and_fury::rules::{Arm, FormationCard, Roster, Tables, UnitCard};
use crate::rules::UnitId;
use crate::side::Side;
use crate::sorted::SortedMap;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ArmiesFile {
    pub sources: SortedMap<String, Provenance>,
    formations: Vec<FormationFile>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FormationFile {
    id: String,
    name: String,
    side: Option<Side>,
    parent: Option<String>,
    leader: Option<LeaderFile>,
    #[serde(default)]
    units: Vec<UnitFile>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LeaderFile {
    id: String,
    name: String,
    #[serde(default)]
    exceptional: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct UnitFile {
    id: String,
    name: String,
    #[serde(default)]
    arm: Arm,
    stands: Option<u8>,
    grade: Option<String>,
    worn: Option<u8>,
    spent: Option<u8>,
    #[serde(default)]
    exceptional: bool,
}

impl UnitFile {
    /// Rule 2.1: its stands, and those at which it is worn and spent.
    fn label(&self, tables: &Tables) -> Result<[u8; 3], Fault> {
        let label = match (self.stands, &self.grade, self.worn, self.spent) {
            (None, None, None, None) if !self.arm.is_brigade() => return Ok([0; 3]),
            (Some(stands), None, Some(worn), Some(spent)) if self.arm.is_brigade() => {
                [stands, worn, spent]
            }
            (Some(stands), Some(grade), None, None) if self.arm.is_brigade() => {
                let grade = tables.stands.grades.get(grade);
                let grade = grade
                    .ok_or_else(|| Fault::new("the tables have no such grade"))
                    .within("grade")?;
                let nearest = |share: Parts<300>, below: u8| {
                    let exact = share.times(Parts::whole(stands.into())) + Parts::whole(1).half();
                    u8::try_from(exact.floor()).unwrap_or(u8::MAX).min(below.saturating_sub(1))
                };
                let worn = nearest(grade.worn, stands);
                [stands, worn, nearest(grade.spent, worn)]
            }
            _ => {
                return Err(Fault::new(
                    "a brigade has `stands`, with either a `grade` or both `worn` and `spent`; \
                     a battery or a gunboat has none of these",
                ));
            }
        };
        let [stands, worn, spent] = label;
        require(stands > tables.stands.removed_at && stands > worn && worn >= spent, || {
            "a brigade must begin fresh, and be worn before it is spent".into()
        })?;
        Ok(label)
    }
}

impl ArmiesFile {
    pub fn build(&self, tables: &Tables) -> Result<Roster, Fault> {
        let mut roster = Roster::empty();
        each("formations", &self.formations, |file| roster.add_formation(file, tables))?;
        Ok(roster)
    }
}

impl Roster {
    fn add_formation(&mut self, file: &FormationFile, tables: &Tables) -> Result<(), Fault> {
        self.check_new_id(&file.id, &KEYWORDS).within("id")?;
        let most = limits::SCENARIO_RULES;
        require(self.formations.len() < most, || format!("the armies may have {most} formations"))?;
        let (side, parent) = match (&file.parent, file.side) {
            (None, Some(side)) if Side::ARMIES.contains(&side) => (side, None),
            (Some(parent), None) => {
                let parent = self.parent_named(parent).within("parent")?;
                (self[parent].side, Some(parent))
            }
            _ => {
                return Err(Fault::new(
                    "an army has a `side` (union or confederate); any other formation has a `parent`",
                ));
            }
        };
        let (id, name) = (file.id.clone(), file.name.clone());
        let formation = self.push_formation(FormationCard { id, name, side, parent, leader: None });
        let card = |id: &str, name: &str, arm, [stands, worn, spent]: [u8; 3], exceptional| {
            let (id, name) = (id.to_owned(), name.to_owned());
            UnitCard { id, name, side, arm, formation, stands, worn, spent, exceptional }
        };
        if let Some(LeaderFile { id, name, exceptional }) = &file.leader {
            let leader = self.add_unit(card(id, name, Arm::Leader, [0; 3], *exceptional));
            self.formations[formation.0].leader = Some(leader.within("leader")?);
        }
        each("units", &file.units, |unit| {
            self.add_unit(card(
                &unit.id,
                &unit.name,
                unit.arm,
                unit.label(tables)?,
                unit.exceptional,
            ))
        })
        .map(drop)
    }

    fn add_unit(&mut self, card: UnitCard) -> Result<UnitId, Fault> {
        self.check_new_id(&card.id, &KEYWORDS).within("id")?;
        self.push_unit(card)
    }
}
