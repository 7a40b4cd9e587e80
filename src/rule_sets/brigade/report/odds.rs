//! The chances of a volley or an assault, in a line and in full.

use serde_json::{Value, json};

use super::names::names;
use super::words::{Naming, drawn_up};
use super::workings::{self, titles};
use crate::arrange::Arrange;
use crate::chance::Chance;
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::names::{Among, Names};
use crate::rule_sets::brigade::rules::fire::{self, Body, NoShot, Shot, Volley};
use crate::rule_sets::brigade::rules::turn::forecast::{self, Hurt};
use crate::rule_sets::brigade::rules::{Battle, Field, Position, State, UnitId, assault, movement};
use crate::rules::{Lineup, Scope};
use crate::side::Side;
use crate::view::prospect::Prospect;
use crate::view::words::{count, distinct, entry, line, list, shifts};
use crate::view::{Answer, Attack, Entry, Oddsmaker, Question};

const TOO_MANY_WAYS: &str = "too many ways for the dice to fall to count them";

impl Prospect {
    /// A volley of the fire phase.
    pub fn of_fire(field: &Field<'_>, volley: &Volley) -> Prospect {
        let forecast = forecast::of_fire(field, volley);
        let column = field.battle.tables.fire.heading(volley.column);
        let mut workings = vec![line(workings::column(field, volley))];
        let mut gist = format!("column {column}; {TOO_MANY_WAYS}");
        let Body { units, leaders, .. } = &volley.target;
        let struck = volley.target.struck(field);
        if let Some(forecast) = forecast.as_ref().filter(|_| units.is_empty()) {
            let wagon = struck.first().map(|_| format!("wagon destroyed {}", forecast.wagon_lost));
            let fall = leaders
                .first()
                .map(|_| format!("{} leaders fall on average", forecast.target.leaders.decimal(2)));
            gist = format!("column {column}, {}", list(wagon.into_iter().chain(fall)));
        } else if let Some(forecast) = &forecast {
            let (average, cleared) = (forecast.target.casualties.decimal(1), forecast.cleared);
            gist = format!("column {column}, {average} lost on average, hex cleared {cleared}");
            let losses = forecast.losses.iter().map(|(lost, chance)| format!("{lost}: {chance}"));
            workings.push(entry("Points lost for good", losses.collect_vec()));
            workings.push(hurt(field, "The target", units, &forecast.target));
            workings.extend(left_out(field));
        }
        let firers = distinct(volley.shots.iter().map(|shot| shot.firer.unit));
        let json = json!({
            "attack": "fire",
            "by": ids(field, &firers),
            "on": ids(field, &distinct(units.iter().chain(&struck).chain(leaders.iter().filter(|_| units.is_empty())).copied())),
            "struck": ids(field, &struck),
            "shots": shots_json(field, volley),
            "shifts": volley.shifts,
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
        let volleys = [(&defenders, &attackers), (&attackers, &defenders)]
            .map(|(firing, target)| assault::close_volley(field, firing, target));
        let fire = |who: &str, volley: &Option<Volley>| match volley {
            Some(volley) => line(format!("The {who} fires: {}", workings::column(field, volley))),
            None => line(format!("The {who} cannot fire")),
        };
        let mut workings =
            vec![fire("defender", &volleys[0]), fire("attacker, if unhurt,", &volleys[1])];
        let forecast = forecast::of_assault(field, units, from, way);
        let mut gist = TOO_MANY_WAYS.to_owned();
        let contest = assault::odds(field, &attackers, &defenders);
        if let Some(forecast) = &forecast {
            let [own, enemy] =
                [&forecast.attackers, &forecast.defenders].map(|side| side.casualties.decimal(1));
            gist =
                format!("taken {}, losing {own} to the enemy's {enemy} on average", forecast.taken);
            let terms = workings::odds(&contest) + &shifts(&contest.modifiers);
            workings.extend([
                line(format!("Hand to hand {}; before losses, {terms}", forecast.contested)),
                hurt(field, "The attacker", &attackers.units, &forecast.attackers),
                hurt(field, "The defender", &defenders.units, &forecast.defenders),
            ]);
            workings.extend(left_out(field));
        }
        let (by, on) = (titles(field, &attackers.units), titles(field, &defenders.units));
        let (from, hex) = (field.label(from), field.label(hex));
        let attack = format!("{by} from {from} against {on} at {hex}");
        let [defence, onset] = volleys.map(|volley| {
            volley.map(
                |volley| json!({ "shots": shots_json(field, &volley), "shifts": volley.shifts }),
            )
        });
        let json = json!({
            "attack": "assault",
            "defender_fire": defence,
            "attacker_fire": onset,
            "odds": { "ratio": contest.ratio(), "modifiers": contest.modifiers },
            "by": ids(field, &attackers.units),
            "on": ids(field, &defenders.units),
            "from": from,
            "hex": hex,
            "chances": forecast,
        });
        Prospect { attack, gist, workings, json }
    }
}

/// The forecast stops short of 15.0a, which could go on without end.
fn left_out(field: &Field<'_>) -> Option<Entry> {
    field.offers_choices().then(|| line("These leave out any fire that a retreat draws (15.0a)."))
}

fn shots_json(field: &Field<'_>, volley: &Volley) -> Value {
    let each = volley.shots.iter().map(|shot| {
        let causes = workings::halvings(shot.halved).into_iter();
        let halved = causes.map(|(label, rule)| json!({ "label": label, "rule": field.offers_choices().then_some(rule) }));
        json!({
            "by": field.card(shot.firer.unit).id,
            "from": field.label(shot.firer.from),
            "range": shot.range,
            "fire_points": shot.points.to_string(),
            "halved": halved.collect::<Value>(),
        })
    });
    each.collect()
}

/// Whether a hex has anything of that side to fire on.
pub fn has_target(field: &Field<'_>, side: Side, hex: Hex) -> bool {
    field.stack(hex).iter().any(|unit| field.card(*unit).side == side && field.is_target(*unit))
}

fn ids<'a>(field: &Field<'a>, units: &[UnitId]) -> Vec<&'a str> {
    units.iter().map(|unit| &field.card(*unit).id[..]).collect_vec()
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
    /// Whether the target is guns, if it was named as units.
    guns: Option<bool>,
}

fn units_named(
    field: &Field<'_>,
    names: &Names,
    side: Side,
    name: &str,
) -> Result<Vec<UnitId>, String> {
    match field.battle.board.parse(name) {
        Ok(hex) if field.holder(hex) == Some(side) => Ok(field.fighters(hex).collect_vec()),
        Ok(hex) if has_target(field, side, hex) => Ok(field.stack(hex).to_vec()),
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
        let guns = targets.iter().all(|unit| field.card(*unit).is_guns());
        let guns = field.battle.board.parse(&question.on).is_err().then_some(guns);
        let mut hexes: Vec<_> = match field.battle.board.parse(&question.on) {
            Ok(hex) => vec![hex],
            Err(_) => targets.iter().flat_map(|unit| field[*unit].hexes()).collect_vec(),
        };
        hexes.retain(|hex| match question.attack {
            Attack::Fire => has_target(field, side.opponent(), *hex),
            Attack::Assault => field.holder(*hex) == Some(side.opponent()),
        });
        match hexes.is_empty() {
            true => Err(format!("{} stands with no troops or guns", titles(field, &targets))),
            false => Ok(Parties { side, units, hexes, guns }),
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

    /// 20.3c: whether these shots fall on the guns of a stack. Unbidden, they do at long range.
    fn singles_out(&self, field: &Field<'_>, shots: &[Shot], hex: Hex) -> bool {
        let long = field.battle.tables.fire.long_range;
        let does = |shot: &Shot| {
            field.card(shot.firer.unit).is_guns()
                && self.guns.unwrap_or(long.is_some_and(|long| shot.range >= long))
        };
        field.offers_choices() && fire::hides_guns(field, hex) && shots.iter().all(does)
    }

    fn fire(&self, field: &Field<'_>) -> Result<Prospect, String> {
        let stands = self.units.iter().flat_map(|unit| field[*unit].hexes()).collect_vec();
        let volleys = self.nearest_first(&stands).into_iter().map(|hex| {
            let shots = self.units.iter().map(|unit| {
                shots(field, *unit, hex)
                    .map_err(|why| Prospect::no_fire(&field.called(*unit), &field.label(hex), &why))
            });
            let shots = shots.collect::<Result<Vec<_>, String>>()?.concat();
            let mut firers = shots.iter().map(|shot| shot.firer).collect_vec();
            match fire::thin_out(field, &mut firers, hex).len() {
                0 => {
                    let target = fire::aimed_at(field, hex, self.singles_out(field, &shots, hex));
                    Ok(fire::volley(field, shots, target))
                }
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
        let lead = *fighters().next().ok_or("an assault needs troops")?;
        let together =
            |hex: &Hex| self.units.iter().all(|unit| field[*unit].hexes().any(|own| own == *hex));
        let parts = field[lead].hexes().take(if field.offers_choices() { usize::MAX } else { 1 });
        let way = |from: Hex| Some((from, self.hexes.iter().find_map(|hex| from.side_to(*hex))?));
        let ways = parts.filter(together).filter_map(way).collect_vec();
        let unfit = |from: Hex| {
            fighters().find_map(|&unit| {
                let (name, state) = (field.called(unit), condition(field, unit));
                if field.offers_choices() {
                    let (rule, why) = assault::unfitness(field, unit, from)?;
                    return Some(format!("{name} cannot assault, being {why} ({rule})"));
                }
                let rule = "only troops in line or mounted can, if not shaken or worse";
                (!assault::may_assault(field, unit))
                    .then(|| format!("{name} cannot assault ({state}): {rule}"))
            })
        };
        let Some(&(from, way)) = ways.iter().find(|(from, _)| unfit(*from).is_none()) else {
            let apart = "the attackers must stand together beside the target; add --from HEX to \
                         ask of a hex that they could reach";
            let from = ways.first().map(|(from, _)| *from).or(field[lead].hex);
            return Err(from.and_then(unfit).unwrap_or(apart.to_owned()));
        };
        // 17.2a: an extended line goes in whole if it can draw together there.
        let whole = |unit: &UnitId| {
            assault::may_assault(field, *unit) && movement::gathering(field, *unit, from).is_some()
        };
        let party = fighters()
            .filter(|unit| whole(unit))
            .map(|unit| (*unit, field[*unit].form))
            .collect_vec();
        Ok(Prospect::of_assault(&forecast::placed(field, &party, from), &self.units, from, way))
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
    let tried = firers
        .map(|firer| (firer.from.distance(target), fire::shot(field, firer, target)))
        .collect_vec();
    let shots = tried.iter().filter_map(|(_, shot)| shot.as_ref().ok()).copied().collect_vec();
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
