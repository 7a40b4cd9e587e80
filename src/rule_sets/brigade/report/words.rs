//! The phrases of the brigade rules' reports, with those that all reports share.

use crate::collect::CollectVec;
use crate::dice::Die;
use crate::hexmap::Hex;
use crate::names::spelling::bare;
use crate::rule_sets::brigade::rules::command::Plan;
use crate::rule_sets::brigade::rules::{
    Battle, Field, Form, FormationId, Level, Status, UnitId, chain, rally,
};
use crate::rules::{CounterKind, Lineup};
use crate::view::words::{at, distinct, grouped, list};

/// Such as `dice 14-15: 4+5 = 9`.
pub fn two_dice([first, second]: [Die; 2]) -> String {
    format!("dice {}-{}: {}", first.number, second.number, sum([first.face, second.face]))
}

/// Such as `4+5 = 9`.
pub fn sum([first, second]: [u32; 2]) -> String {
    format!("{first}+{second} = {}", first + second)
}

/// Such as ` (20.1)`; nothing in a game that is not played by the rulebook.
pub fn cited(field: &Field<'_>, rule: &str) -> String {
    if field.offers_choices() { format!(" ({rule})") } else { String::new() }
}

/// 21.2: whether a unit is destroyed, and has the stragglers to come back from.
pub fn can_be_rebuilt(field: &Field<'_>, unit: UnitId) -> bool {
    let gone = field[unit].status == Status::Gone && field.offers_choices();
    gone && rally::recoverable(field, unit) >= rally::LEAST_TO_REBUILD
}

/// Such as `in line` or `limbered`.
pub fn drawn_up(form: Form) -> String {
    let bare = !matches!(form, Form::Line | Form::Column);
    if bare { form.name().to_owned() } else { format!("in {}", form.name()) }
}

/// An order with its hexes as the map prints them and its formations by name.
pub fn order(battle: &Battle, plan: &Plan) -> String {
    let roster = &battle.roster;
    let name = |id: &str| roster.formation(id).map_or(id, |other| &roster[other].name).to_owned();
    plan.spell(&|hex| battle.board.label(hex), &name)
}

/// What the field's units, formations and hexes are called.
pub trait Naming {
    /// A unit in a sentence: `Slack`, or `guns 13b-3` for guns known only by their id.
    fn called(&self, unit: UnitId) -> String;
    /// The same with the id that orders use: `Slack (2-12-13)`.
    fn titled(&self, unit: UnitId) -> String;
    /// A formation with its id.
    fn formation_titled(&self, formation: FormationId) -> String;
    /// The formation under which a unit is told of: its division, as a rule.
    fn group(&self, unit: UnitId) -> FormationId;
    /// Hexes as the map prints them, with spaces between.
    fn labels(&self, hexes: impl IntoIterator<Item = Hex>) -> String;
    /// The name of the objective or place that a hex is part of.
    fn place(&self, hex: Hex) -> Option<&str>;
    /// Such as `at 24.15 (Cotton Hill)` or `at 22.14 (near Cotton Hill)`.
    fn at(&self, hex: Hex) -> String;
}

impl Naming for Field<'_> {
    fn called(&self, unit: UnitId) -> String {
        let (card, name) = (self.card(unit), self.name(unit));
        if card.is_guns() && name == card.id { format!("guns {name}") } else { name.to_owned() }
    }

    fn titled(&self, unit: UnitId) -> String {
        let card = self.card(unit);
        if card.kind.fights() && self.name(unit) != card.id {
            format!("{} ({})", self.name(unit), card.id)
        } else {
            self.called(unit)
        }
    }

    fn formation_titled(&self, formation: FormationId) -> String {
        let card = self.formation(formation);
        match bare(&card.name) == bare(&card.id) {
            true => card.name.clone(),
            false => format!("{} ({})", card.name, card.id),
        }
    }

    fn group(&self, unit: UnitId) -> FormationId {
        let own = self.card(unit).formation;
        let large = |above: &FormationId| {
            self.formation(*above).level >= Level::Division || chain::is_command(self, *above)
        };
        self.chain(unit).find(large).unwrap_or(own)
    }

    fn labels(&self, hexes: impl IntoIterator<Item = Hex>) -> String {
        hexes.into_iter().map(|hex| self.label(hex)).collect_vec().join(" ")
    }

    fn place(&self, hex: Hex) -> Option<&str> {
        let goal = self.battle.objectives.iter().find(|goal| goal.hexes.contains(&hex));
        let place = self.battle.board.places.iter().find(|place| place.hex == hex);
        goal.map(|goal| &goal.name[..]).or(place.map(|place| &place.name[..]))
    }

    fn at(&self, hex: Hex) -> String {
        at(&self.battle.board, hex, self.place(hex))
    }
}

/// Where the leaders, headquarters and wagons of one formation are: `Hovey and HQ at 21.15`.
pub fn staff(field: &Field<'_>, word: &str, places: Vec<(Hex, UnitId)>) -> Vec<String> {
    let called = |unit: UnitId| match field.card(unit).kind {
        CounterKind::Hq => "HQ",
        CounterKind::Wagon if !field.card(unit).train => "wagon",
        _ => field.name(unit),
    };
    let told = grouped(places).into_iter().map(|(hex, mut units)| {
        units.sort();
        format!("{} {word} {}", list(units.into_iter().map(called)), field.label(hex))
    });
    told.collect_vec()
}

/// Hexes to choose from, of which a long list gives only the first.
pub fn any_of(field: &Field<'_>, hexes: impl IntoIterator<Item = Hex>) -> String {
    const SHOWN: usize = 8;
    let mut labels = distinct(hexes.into_iter().map(|hex| field.label(hex)));
    if labels.len() > SHOWN + 1 {
        let others = labels.split_off(SHOWN).len();
        labels.push(format!("{others} other hexes"));
    }
    labels.join(" or ")
}
