//! The order of battle as it is written, and its checks.

use serde::Deserialize;

use crate::fault::{Fault, Within, each, require};
use crate::provenance::Provenance;
use crate::rule_sets::brigade::rules::field::roster::{
    Customs, FormationCard, Massing, Shortfall, UnitCard,
};
use crate::rule_sets::brigade::rules::turn::KEYWORDS;
use crate::rule_sets::brigade::rules::{
    FormationId, Level, Morale, Officer, Roster, Tables, UnitId,
};
use crate::rules::CounterKind;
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
    level: Level,
    side: Option<Side>,
    parent: Option<String>,
    leader: String,
    rating: u8,
    #[serde(default)]
    hq: bool,
    #[serde(default)]
    wagon: bool,
    wrecked_at: Option<u64>,
    #[serde(default)]
    wrecked_at_size: Vec<(u64, u64)>,
    #[serde(default)]
    trains: u8,
    #[serde(default)]
    succession: Vec<String>,
    deputy: Option<Officer>,
    masses_guns: Option<Massing>,
    #[serde(default)]
    separate: bool,
    customs: Option<Customs>,
    #[serde(default)]
    units: Vec<UnitFile>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct UnitFile {
    id: String,
    name: Option<String>,
    kind: Option<CounterKind>,
    morale: Option<Morale>,
    strength: u8,
    wrecked_at: Option<u16>,
    #[serde(default)]
    fire_levels: Vec<u32>,
    weapon: Option<String>,
    #[serde(default)]
    separate: bool,
    #[serde(default)]
    rating: u8,
    traces_to: Option<Level>,
    short: Option<Shortfall>,
}

impl ArmiesFile {
    /// With `arms_take_goals`, each battery and cavalry brigade is a formation too (10.5b).
    pub fn build(&self, tables: &Tables, arms_take_goals: bool) -> Result<Roster, Fault> {
        let mut roster = Roster::empty();
        each("formations", &self.formations, |file| {
            roster.add_formation(file, tables, arms_take_goals)
        })?;
        Ok(roster)
    }
}

impl Roster {
    fn add_formation(
        &mut self,
        file: &FormationFile,
        tables: &Tables,
        arms_take_goals: bool,
    ) -> Result<(), Fault> {
        self.check_new_id(&file.id, &KEYWORDS).within("id")?;
        let this = FormationId(self.formations.len());
        let (side, parent, army, customs) = match (&file.parent, file.side) {
            (None, Some(side)) if file.level == Level::Army && Side::ARMIES.contains(&side) => {
                (side, None, this, file.customs.clone().unwrap_or_default())
            }
            (Some(parent), None) if file.customs.is_none() => {
                let parent = self.parent_named(parent).within("parent")?;
                let above = &self[parent];
                require(above.level > file.level, || "a parent must be of a higher level".into())
                    .within("parent")?;
                (above.side, Some(parent), above.army, above.customs.clone())
            }
            _ => {
                return Err(Fault::new(
                    "an army has a `side` (union or confederate) and may have `customs`; \
                     any other formation has a `parent` instead",
                ));
            }
        };
        self.push_formation(FormationCard {
            id: file.id.clone(),
            name: file.name.clone(),
            side,
            level: file.level,
            parent,
            army,
            leader: None,
            hq: None,
            lone: None,
            units: Vec::new(),
            wrecked_at: file.wrecked_at,
            wrecked_at_size: file.wrecked_at_size.clone(),
            succession: file.succession.clone(),
            deputy: file.deputy.clone(),
            masses_guns: file.masses_guns,
            separate: file.separate,
            customs,
        });
        self.add_staff(this, file)?;
        each("units", &file.units, |unit| self.add_fighters(this, unit, tables, arms_take_goals))
            .map(drop)
    }

    fn blank_card(&self, formation: FormationId, id: String, kind: CounterKind) -> UnitCard {
        UnitCard {
            name: id.clone(),
            id,
            side: self[formation].side,
            kind,
            formation,
            alone: None,
            morale: Morale::C,
            strength: 0,
            wrecked_at: None,
            fire_levels: Vec::new(),
            weapon: Default::default(),
            rating: 0,
            detachment_of: None,
            separate: false,
            traces_to: None,
            train: false,
            short: None,
        }
    }

    fn add_staff(&mut self, formation: FormationId, file: &FormationFile) -> Result<(), Fault> {
        Officer::check_rating(file.rating).within("rating")?;
        file.deputy
            .iter()
            .try_for_each(|deputy| Officer::check_rating(deputy.rating))
            .within("deputy")?;
        let mut add = |post: &str, kind, name: String, rating| {
            let blank = self.blank_card(formation, format!("{}/{post}", file.id), kind);
            self.add_unit(UnitCard { name, rating, ..blank })
        };
        let leader = add("leader", CounterKind::Leader, file.leader.clone(), file.rating)?;
        let hq = file.hq.then(|| add("hq", CounterKind::Hq, format!("{} HQ", file.name), 0));
        if file.wagon {
            add("wagon", CounterKind::Wagon, format!("{} wagon", file.name), 0)?;
        }
        for number in 1..=file.trains {
            let id = format!("{}/train-{number}", file.id);
            let blank = self.blank_card(formation, id, CounterKind::Wagon);
            self.add_unit(UnitCard { name: format!("Train {number}"), train: true, ..blank })?;
        }
        let card = &mut self.formations[formation.0];
        (card.leader, card.hq) = (Some(leader), hq.transpose()?);
        Ok(())
    }

    fn add_fighters(
        &mut self,
        formation: FormationId,
        file: &UnitFile,
        tables: &Tables,
        arms_take_goals: bool,
    ) -> Result<(), Fault> {
        self.check_new_id(&file.id, &KEYWORDS).within("id")?;
        let kind = file.kind.unwrap_or(CounterKind::Infantry);
        require(kind.fights(), || "a unit is infantry, cavalry or artillery".into())
            .within("kind")?;
        require(file.strength > 0, || "a unit needs some strength".into()).within("strength")?;
        Officer::check_rating(file.rating).within("rating")?;
        let guns = kind == CounterKind::Artillery;
        let missing = file.short.as_ref().map(|short| short.points);
        require(missing.is_none_or(|points| !guns && points < file.strength), || {
            "only infantry and cavalry can be short, and by less than their strength".into()
        })
        .within("short")?;
        let weapon_name =
            file.weapon.as_deref().unwrap_or(if guns { "guns" } else { "small-arms" });
        let weapon = (tables.fire.weapon(weapon_name))
            .ok_or_else(|| format!("the fire table has no weapon `{weapon_name}`"))
            .within("weapon")?;
        let (steps, known) = (&file.fire_levels, tables.levels.as_ref().map(|all| all.all().len()));
        let rising =
            steps.first() == Some(&1) && steps.is_sorted_by(|lower, higher| lower < higher);
        require(steps.is_empty() || (rising && Some(steps.len()) <= known), || {
            "give the least strength for each of the tables' fire levels, rising from 1".into()
        })
        .within("fire_levels")?;
        let morale = file.morale.or(guns.then_some(tables.morale.guns));
        let card = UnitCard {
            name: file.name.clone().unwrap_or_else(|| file.id.clone()),
            morale: morale.ok_or_else(|| Fault::new("give this unit a `morale`, A to E"))?,
            strength: file.strength.into(),
            wrecked_at: file.wrecked_at,
            short: file.short.clone(),
            fire_levels: file.fire_levels.clone(),
            weapon,
            separate: file.separate,
            rating: file.rating,
            traces_to: file.traces_to,
            ..self.blank_card(formation, file.id.clone(), kind)
        };
        let unit = self.add_unit(card.clone())?;
        if guns {
            // Every detachment that it could ever make has a counter from the start.
            let least = tables.stacking.least_detachment;
            for part in 2..=least.map_or(1, |least| u32::from(file.strength) / least.max(1)) {
                self.add_unit(UnitCard {
                    id: format!("{}/{part}", card.id),
                    name: format!("{}/{part}", card.name),
                    strength: 0,
                    detachment_of: Some(unit),
                    ..card.clone()
                })?;
            }
        }
        let (level, customs) = (self[formation].level, &self[formation].customs);
        let by_booklet = file.separate || (level == Level::Division && customs.brigade_goals > 0);
        let by_arm =
            kind != CounterKind::Infantry && matches!(level, Level::Division | Level::Corps);
        if (by_booklet && !guns) || (by_arm && arms_take_goals) {
            let alone = self.push_formation(FormationCard {
                id: card.id,
                name: card.name,
                level: Level::Brigade,
                parent: Some(formation),
                leader: None,
                hq: None,
                lone: Some(unit),
                units: Vec::new(),
                wrecked_at: None,
                succession: Vec::new(),
                wrecked_at_size: Vec::new(),
                deputy: None,
                masses_guns: None,
                separate: false,
                side: card.side,
                army: self[formation].army,
                customs: self[formation].customs.clone(),
            });
            self.units[unit.0].alone = Some(alone);
        }
        Ok(())
    }

    fn add_unit(&mut self, card: UnitCard) -> Result<UnitId, Fault> {
        let formation = card.formation;
        let unit = self.push_unit(card)?;
        self.formations[formation.0].units.push(unit);
        Ok(unit)
    }
}
