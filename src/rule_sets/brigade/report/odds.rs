//! The chances of a volley or an assault, in a line and in full.

use serde_json::json;

use super::names::names;
use super::words::{Naming, drawn_up};
use super::workings::{self, titles};
use crate::arrange::Arrange;
use crate::chance::Chance;
use crate::hexmap::{Direction, Hex};
use crate::names::{Among, Names};
use crate::rule_sets::brigade::rules::fire::{self, NoShot, Shot, Volley};
use crate::rule_sets::brigade::rules::turn::forecast::{self, Hurt};
use crate::rule_sets::brigade::rules::{Battle, Field, Position, State, UnitId, assault};
use crate::rules::Scope;
use crate::side::Side;
use crate::view::prospect::Prospect;
use crate::view::words::{count, distinct, entry, line, list};
use crate::view::{Answer, Attack, Entry, Oddsmaker, Question};

const TOO_MANY_WAYS: &str = "too many ways for the dice to fall to count them";

impl Prospect {
    /// A volley of the fire phase.
    pub fn of_fire(field: &Field<'_>, volley: &Volley) -> Prospect {
        let forecast = forecast::of_fire(field, volley);
        let column = field.battle.tables.fire.heading(volley.column);
        let mut workings = vec![line(workings::column(field, volley))];
        let mut gist = format!("column {column}; {TOO_MANY_WAYS}");
        if let Some(forecast) = &forecast {
            let (average, cleared) = (forecast.target.casualties.decimal(1), forecast.cleared);
            gist = format!("column {column}, {average} lost on average, hex cleared {cleared}");
            let losses = forecast.losses.iter().map(|(lost, chance)| format!("{lost}: {chance}"));
            workings.push(entry("Points lost for good", losses.collect()));
            workings.push(hurt(field, "The target", &volley.target.units, &forecast.target));
        }
        let firers = distinct(volley.shots.iter().map(|shot| shot.firer.unit));
        let json = json!({
            "attack": "fire",
            "by": ids(field, &firers),
            "on": ids(field, &volley.target.units),
            "hex": field.label(volley.target.hex),
            "fire_points": volley.points.to_string(),
            "column": column,
            "chances": forecast,
        });
        Prospect { attack: workings::who_fires(field, volley), gist, workings, json }
    }

    /// An assault by units, leaders among them, that stand in a hex and go in by that side of it.
    pub fn of_assault(field: &Field<'_>, units: &[UnitId], from: Hex, way: Direction) -> Prospect {
        let hex = from.step(way);
        let field = &forecast::formed_for_assault(field, units, from, way);
        let (attackers, defenders) =
            (assault::storming_party(field, from, units), fire::body(field, hex));
        let fire = |who: &str, firing, target| match assault::close_volley(field, firing, target) {
            Some(volley) => line(format!("The {who} fires: {}", workings::column(field, &volley))),
            None => line(format!("The {who} cannot fire")),
        };
        let mut workings = vec![
            fire("defender", &defenders, &attackers),
            fire("attacker, if unhurt,", &attackers, &defenders),
        ];
        let forecast = forecast::of_assault(field, units, from, way);
        let mut gist = TOO_MANY_WAYS.to_owned();
        if let Some(forecast) = &forecast {
            let [own, enemy] =
                [&forecast.attackers, &forecast.defenders].map(|side| side.casualties.decimal(1));
            gist =
                format!("taken {}, losing {own} to the enemy's {enemy} on average", forecast.taken);
            let terms = workings::odds(&assault::odds(field, &attackers, &defenders));
            workings.extend([
                line(format!("Hand to hand {}; before losses, {terms}", forecast.contested)),
                hurt(field, "The attacker", &attackers.units, &forecast.attackers),
                hurt(field, "The defender", &defenders.units, &forecast.defenders),
            ]);
        }
        let (by, on) = (titles(field, &attackers.units), titles(field, &defenders.units));
        let (from, hex) = (field.label(from), field.label(hex));
        let attack = format!("{by} from {from} against {on} at {hex}");
        let json = json!({
            "attack": "assault",
            "by": ids(field, &attackers.units),
            "on": ids(field, &defenders.units),
            "from": from,
            "hex": hex,
            "chances": forecast,
        });
        Prospect { attack, gist, workings, json }
    }
}

fn ids<'a>(field: &Field<'a>, units: &[UnitId]) -> Vec<&'a str> {
    units.iter().map(|unit| &field.card(*unit).id[..]).collect()
}

fn hurt(field: &Field<'_>, who: &str, units: &[UnitId], hurt: &Hurt) -> Entry {
    let (casualties, stragglers) = (hurt.casualties.decimal(1), hurt.stragglers.decimal(1));
    let mut details =
        vec![format!("on average {casualties} lost for good and {stragglers} stragglers")];
    let alive: Chance = hurt.states.values().copied().sum();
    let states = hurt.states.iter().map(|(state, chance)| format!("{} {chance}", state.name()));
    let gone = (alive < Chance::CERTAIN).then(|| format!("destroyed {}", alive.complement()));
    if let Some(top) = units.first() {
        details.push(format!("{} afterwards: {}", field.called(*top), list(states.chain(gone))));
    }
    if hurt.leaders > Chance::default() {
        details.push(format!("on average {} leaders fall", hurt.leaders.decimal(2)));
    }
    entry(who, details)
}

impl Oddsmaker for Battle {
    fn odds(&self, position: &Position, question: &Question) -> Result<Answer, String> {
        let field = Field::new(self, position);
        let names = names(&field);
        // Both armies may have a unit of one name, so the sides are told by the whole question.
        let fit = |side: &Side| {
            let by =
                question.by.iter().all(|name| units_named(&field, &names, *side, name).is_ok());
            (by, units_named(&field, &names, side.opponent(), &question.on).is_ok())
        };
        let (mover, other) = (position.side, position.side.opponent());
        let side = if fit(&other) > fit(&mover) { other } else { mover };
        let parties = Parties::named(&field, &names, side, question)?;
        let field = match &question.from {
            None => field,
            Some(from) => parties.supposing(&field, self.board.parse(from)?)?,
        };
        let prospect = match question.attack {
            Attack::Fire => parties.fire(&field),
            Attack::Assault => parties.assault(&field),
        };
        Ok(prospect?.answer())
    }
}

/// Who attacks, and the hexes of the target.
struct Parties {
    side: Side,
    units: Vec<UnitId>,
    hexes: Vec<Hex>,
}

fn units_named(
    field: &Field<'_>,
    names: &Names,
    side: Side,
    name: &str,
) -> Result<Vec<UnitId>, String> {
    match field.battle.board.parse(name) {
        Ok(hex) if field.holder(hex) == Some(side) => Ok(field.fighters(hex).collect()),
        Ok(hex) => Err(format!("no {side} troops or guns stand in {}", field.label(hex))),
        Err(why) if name.parse::<Hex>().is_ok() => Err(why),
        Err(_) => {
            let meaning = names.find(&field.battle.board, name, Among::Army(side))?;
            let mut units = meaning.units()?;
            let first = units.first().and_then(|unit| names.bearer(Scope::Unit(*unit)));
            units.retain(|unit| field[*unit].hex.is_some());
            first.filter(|_| units.is_empty()).map_or(Ok(units), |away| Err(away.off_map().into()))
        }
    }
}

impl Parties {
    fn named(
        field: &Field<'_>,
        names: &Names,
        side: Side,
        question: &Question,
    ) -> Result<Parties, String> {
        let units = question.by.iter().map(|name| units_named(field, names, side, name));
        let units = distinct(units.collect::<Result<Vec<_>, _>>()?.into_iter().flatten());
        let targets = units_named(field, names, side.opponent(), &question.on)?;
        let mut hexes: Vec<_> = match field.battle.board.parse(&question.on) {
            Ok(hex) => vec![hex],
            Err(_) => targets.iter().flat_map(|unit| field[*unit].hexes()).collect(),
        };
        hexes.retain(|hex| field.holder(*hex) == Some(side.opponent()));
        match hexes.is_empty() {
            true => Err(format!("{} stands with no troops or guns", titles(field, &targets))),
            false => Ok(Parties { side, units, hexes }),
        }
    }

    /// The target's hexes, the nearest to these first.
    fn nearest_first(&self, to: &[Hex]) -> Vec<Hex> {
        let mut hexes = self.hexes.clone();
        hexes.arrange_by(|hex| to.iter().map(|own| own.distance(*hex)).min());
        hexes
    }

    fn supposing<'a>(&self, field: &Field<'a>, from: Hex) -> Result<Field<'a>, String> {
        let toward = self.nearest_first(&[from]).first().copied();
        match toward.filter(|_| field.holder(from) != Some(self.side.opponent())) {
            Some(toward) => Ok(forecast::supposing(field, &self.units, from, toward)),
            None => Err(format!("the enemy stands in {}", field.label(from))),
        }
    }

    fn fire(&self, field: &Field<'_>) -> Result<Prospect, String> {
        let stands: Vec<_> = self.units.iter().flat_map(|unit| field[*unit].hexes()).collect();
        let volleys = self.nearest_first(&stands).into_iter().map(|hex| {
            let shots = self.units.iter().map(|unit| {
                shots(field, *unit, hex)
                    .map_err(|why| Prospect::no_fire(&field.called(*unit), &field.label(hex), &why))
            });
            let shots = shots.collect::<Result<Vec<_>, String>>()?.concat();
            let mut firers = shots.iter().map(|shot| shot.firer).collect();
            match fire::thin_out(field, &mut firers, hex).len() {
                0 => Ok(fire::volley(field, shots, fire::body(field, hex))),
                more => Err(format!(
                    "that is {} more than may fire on one hex, away from an artillery leader",
                    count(more, "battery")
                )),
            }
        });
        let volley = volleys.reduce(|best, next| best.or_else(|why| next.or(Err(why))));
        Ok(Prospect::of_fire(field, &volley.unwrap_or(Err("name a target".to_owned()))?))
    }

    fn assault(&self, field: &Field<'_>) -> Result<Prospect, String> {
        let fighters = || self.units.iter().filter(|unit| field.card(**unit).kind.fights());
        if let Some(unfit) = fighters().find(|unit| !assault::may_assault(field, **unit)) {
            return Err(format!(
                "{} cannot assault ({}): only troops in line or mounted can, if not shaken or worse",
                field.called(*unfit),
                condition(field, *unfit)
            ));
        }
        let lead = fighters().next().ok_or("an assault needs troops")?;
        let from = field[*lead]
            .hex
            .filter(|hex| self.units.iter().all(|unit| field[*unit].hex == Some(*hex)));
        let way = from.and_then(|from| self.hexes.iter().find_map(|hex| from.side_to(*hex)));
        let (from, way) = from.zip(way).ok_or(
            "the attackers must stand together beside the target; add --from HEX to ask of a hex \
             that they could reach",
        )?;
        Ok(Prospect::of_assault(field, &self.units, from, way))
    }
}

fn condition(field: &Field<'_>, unit: UnitId) -> String {
    let state = &field[unit];
    let upset = (state.state > State::Normal).then(|| state.state.name().to_owned());
    let words = list(state.form.map(drawn_up).into_iter().chain(upset));
    if words.is_empty() { "no fighting unit".to_owned() } else { words }
}

/// A unit's shots at a hex from each of its own, or why it has none from the nearest.
pub fn shots(field: &Field<'_>, unit: UnitId, target: Hex) -> Result<Vec<Shot>, String> {
    let firers = field[unit].hexes().flat_map(|hex| fire::firers(field, hex));
    let firers = firers.filter(|firer| firer.unit == unit);
    let tried: Vec<_> = firers
        .map(|firer| (firer.from.distance(target), fire::shot(field, firer, target)))
        .collect();
    let shots: Vec<_> = tried.iter().filter_map(|(_, shot)| shot.as_ref().ok()).copied().collect();
    if !shots.is_empty() {
        return Ok(shots);
    }
    let Some((range, Err(why))) = tried.iter().min_by_key(|(range, _)| *range) else {
        return Err(match &field[unit] {
            state if state.hex.is_none() => "it is not on the map".to_owned(),
            state if state.no_ammunition => "it has no ammunition".to_owned(),
            state if state.can_fire() => {
                "others fire from its hex, unless it goes `top`".to_owned()
            }
            _ => format!("it is {}", condition(field, unit)),
        });
    };
    Err(match why {
        NoShot::OutOfRange => {
            let most = count(fire::longest_range(field, unit), "hex");
            format!("the range is {range}, and it carries {most}")
        }
        NoShot::LowAmmunition => "it is low on ammunition, and fires one hex only".to_owned(),
        NoShot::InCut => "it fires only along the railroad cut that it stands in".to_owned(),
        NoShot::NoRounds => "the army has no artillery ammunition".to_owned(),
        NoShot::NotInFront => "it faces another way".to_owned(),
        NoShot::Dark => "it is too dark".to_owned(),
        NoShot::Weather => "the weather hides it".to_owned(),
        NoShot::Hidden(obstacle) => {
            let (hex, cause) = (field.label(obstacle.hex), obstacle.kind.name());
            format!("the sight is blocked at {hex} by {cause}")
        }
    })
}
