//! Rule 7: close combat.

use super::march::Progress;
use super::morale::{self, Ordeal, Role};
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::assault::{Fight, Odds, Round, may_advance, storming_party};
use crate::rule_sets::brigade::rules::fire::{self, Body, Volley};
use crate::rule_sets::brigade::rules::movement::{self, Toll};
use crate::rule_sets::brigade::rules::tables::{MoraleResult, Victor};
use crate::rule_sets::brigade::rules::turn::{Assault, Event, Luck, Modifiers, Occasion, Play};
use crate::rule_sets::brigade::rules::{Field, Form, State, Unit, UnitId, special, wrecking};
use crate::rules::{CounterKind, Mistake, refuse};

/// A close combat under way.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Melee {
    pub attackers: Body,
    pub defenders: Body,
    attack: Ordeal,
    defence: Ordeal,
    /// Whether the defenders' morale check called for a retreat.
    gave_way: bool,
}

/// Rule 7.1: whether a unit may start a close combat.
pub(super) fn may_assault(field: &Field<'_>, unit: UnitId) -> bool {
    matches!(field[unit].form, Some(Form::Line | Form::Dismounted | Form::Mounted))
        && field[unit].state <= State::Normal
        && !special::is_spent(field, unit)
}

/// Rule 7.2: the fire of one side of a close combat on the other, if it has any.
pub(super) fn close_volley(field: &Field<'_>, firing: &Body, target: &Body) -> Option<Volley> {
    let (firing, target) = (morale::survivors(field, firing), morale::survivors(field, target));
    let firers = fire::firers_among(field, firing.hex, firing.units);
    let shots = firers
        .into_iter()
        .filter_map(|firer| fire::shot_at_range(field, firer, 0).ok())
        .collect_vec();
    (!shots.is_empty() && !target.units.is_empty()).then(|| fire::volley(field, shots, target))
}

fn assault_points(field: &Field<'_>, body: &Body) -> u32 {
    let (tables, table) = (&field.battle.tables, &field.battle.tables.assault);
    let points = body.units.iter().map(|unit| {
        let flat = table.gun_points.filter(|_| field.card(*unit).is_guns());
        flat.map_or_else(|| tables.assault_points(field.strength_in(*unit, body.hex)), u32::from)
    });
    let points = points.sum::<u32>().min(table.most_points.into()).max(1);
    if fire::is_entrenched(field, body) && !fire::is_sunken(field, body.hex) {
        2 * points
    } else {
        points
    }
}

/// Rule 7.3.
pub(super) fn odds(field: &Field<'_>, attackers: &Body, defenders: &Body) -> Odds {
    let defenders = &fire::struck_from(field, defenders.clone(), [attackers.hex].into_iter());
    let table = &field.battle.tables.assault;
    let (attack, defence) = (assault_points(field, attackers), assault_points(field, defenders));
    let row = table.odds.hold(if attack < defence { 0 } else { attack.div_ceil(defence) as i32 });
    let mut modifiers = Modifiers::default();
    match defenders.units.first() {
        Some(top) if wrecking::is_doubly_wrecked(field, *top) => {
            let label = format!("against a wrecked {}", wrecking::wrecked_whole(field, *top));
            modifiers.add(label, table.against_wrecked_division);
        }
        Some(top) if field.is_wrecked(*top) => {
            modifiers.add("against a wrecked unit", table.against_wrecked)
        }
        _ => {}
    }
    let wrecked = attackers.units.first().is_some_and(|top| field.is_wrecked(*top));
    modifiers.add_once(&[(wrecked, "wrecked attacker")], table.wrecked_attacker);
    Odds { attack, defence, row, modifiers }
}

impl Play<'_> {
    /// Rule 7.1: the assault that ends a line of the movement phase.
    pub(super) fn charge(&mut self, progress: &mut Progress, hex: Hex) -> Result<(), Box<Mistake>> {
        let way = self.way_to(progress, hex)?;
        let (field, from) = (&self.field, hex.step(way.opposite()));
        let (name, place) = (field.name(progress.first()), field.label(hex));
        let is_leader = |unit: &UnitId| field.card(*unit).kind == CounterKind::Leader;
        let unfit =
            progress.units.iter().find(|unit| !is_leader(unit) && !may_assault(field, **unit));
        if let Some(&unit) =
            unfit.or(progress.units.first().filter(|_| progress.units.iter().all(is_leader)))
        {
            let why = match field[unit].form {
                _ if special::is_spent(field, unit) => "worn out".to_owned(),
                Some(form) if field[unit].state <= State::Normal => {
                    form.name().replace("column", "in column")
                }
                Some(_) => field[unit].state.name().to_owned(),
                None => "not a fighting unit".to_owned(),
            };
            let remedy = "troops in line or mounted can, if they are not shaken or worse";
            return Err(refuse(
                "7.1",
                format!("{} is {why}, and cannot assault", field.name(unit)),
                remedy,
            ));
        }
        let enemy = field.card(progress.first()).side.opponent();
        if field.holder(hex) != Some(enemy) && self.luck == Luck::Steady {
            let cause = format!("{name} has nobody to assault in {place}");
            return Err(refuse(
                "7.1",
                cause,
                "name a hex with enemy troops or guns, or move there",
            )
            .marking(hex, ""));
        }
        if field.holder(hex) == Some(enemy.opponent()) {
            return Err(refuse(
                "7.1",
                format!("friends have taken {place} already"),
                "name another hex",
            ));
        }
        if !field.fits(&progress.units, from) {
            return Err(movement::overstacked(field, progress.first(), from));
        }
        let tolls = progress.units.iter().map(|&unit| {
            let toll = movement::ground_toll(field, unit, field[unit].form, from, way, false)
                .map_err(|why| movement::barred(field, unit, hex, why))?;
            Ok(Toll { cost: toll.cost + field.battle.tables.assault.cost, ..toll })
        });
        let tolls: Vec<_> = tolls.collect::<Result<_, Box<Mistake>>>()?;
        self.pay(progress, hex, &tolls)?;
        self.assault(&progress.units, from, way);
        Ok(())
    }

    /// Fights a close combat for units that stand in a hex and go in by that side of it.
    pub(super) fn assault(&mut self, units: &[UnitId], from: Hex, way: Direction) {
        let hex = from.step(way);
        let (attackers, defenders) = self.form_up(units, from, way);
        let (stood, mut course) = self.nested(|play| match play.luck {
            Luck::Rolled => defenders.units.is_empty() || play.fight(&attackers, &defenders),
            Luck::Steady => false,
            Luck::Hopeful => {
                defenders.units.iter().for_each(|unit| play.field.change(*unit, Unit::remove));
                true
            }
        });
        let left = morale::survivors(&self.field, &attackers);
        let taken = stood && may_advance(&self.field, &left, hex);
        if taken {
            course.extend(self.nested(|play| play.advance(&left, hex)).1);
        }
        let (attackers, defenders) = (attackers.units, defenders.units);
        self.events.push(Event::Assault(Box::new(Assault {
            attackers,
            defenders,
            from,
            hex,
            course,
            taken,
        })));
    }

    /// The attackers close up and face the hex. Gives them and the defenders.
    pub(super) fn form_up(&mut self, units: &[UnitId], from: Hex, way: Direction) -> (Body, Body) {
        for &unit in units {
            self.field.change(unit, |unit| {
                unit.contract();
                unit.facing = unit.facing.and(Some(way));
            });
        }
        (storming_party(&self.field, from, units), fire::body(&self.field, from.step(way)))
    }

    fn advance(&mut self, attackers: &Body, hex: Hex) {
        for &unit in attackers.units.iter().chain(&attackers.leaders) {
            self.overrun(unit, hex);
            self.field.put(unit, hex);
            self.occupy(unit, &[hex]);
        }
    }

    /// Rule 7.2. Says whether the attackers are still there to take the hex.
    fn fight(&mut self, attackers: &Body, defenders: &Body) -> bool {
        let mut melee = self.join_battle(attackers, defenders);
        Melee::ROUNDS.into_iter().find_map(|round| self.fight_round(&mut melee, round))
            == Some(true)
    }

    pub(super) fn join_battle(&mut self, attackers: &Body, defenders: &Body) -> Melee {
        let field = &self.field;
        let defenders = fire::struck_from(field, defenders.clone(), [attackers.hex].into_iter());
        let guns = defenders.units.iter().any(|unit| field[*unit].form == Some(Form::Unlimbered));
        let role = if guns || fire::is_entrenched(field, &defenders) {
            Role::AttackingWorks
        } else {
            Role::Attacking
        };
        let flanked = defenders
            .units
            .first()
            .is_some_and(|top| fire::is_flanked(field, *top, defenders.hex, attackers.hex));
        self.note_assault(attackers, &defenders);
        Melee {
            attackers: attackers.clone(),
            defenders,
            attack: Ordeal { role: Some(role), ..Ordeal::default() },
            defence: Ordeal { flanked, role: Some(Role::Defending), ..Ordeal::default() },
            gave_way: false,
        }
    }

    /// If the round ends the fight, says whether the attackers are still there to take the hex.
    pub(super) fn fight_round(&mut self, melee: &mut Melee, round: Round) -> Option<bool> {
        let Melee { attackers, defenders, attack, defence, gave_way } = melee;
        let mut exchange = |firing, target, occasion| {
            close_volley(&self.field, firing, target).and_then(|volley| self.fire(volley, occasion))
        };
        match round {
            Round::DefenceFire => {
                attack.fallen = exchange(defenders, attackers, Occasion::Defence);
                None
            }
            Round::AttackFire => {
                defence.fallen = exchange(attackers, defenders, Occasion::Attack);
                morale::survivors(&self.field, attackers).units.is_empty().then_some(false)
            }
            Round::DefenceMorale => {
                *gave_way = self.check_morale(defenders, defence, &[attackers.hex]);
                None
            }
            Round::AttackMorale if self.check_morale(attackers, attack, &[defenders.hex]) => {
                Some(false)
            }
            Round::AttackMorale => {
                (*gave_way || self.field.holder(defenders.hex).is_none()).then_some(true)
            }
            Round::Aftermath => None,
            Round::Contest => {
                let left = [attackers, defenders].map(|body| morale::survivors(&self.field, body));
                Some(self.contest(&left[0], &left[1]))
            }
        }
    }

    /// Rule 7.3. Says whether the attackers won.
    fn contest(&mut self, attackers: &Body, defenders: &Body) -> bool {
        let table = &self.field.battle.tables.assault;
        let odds = odds(&self.field, attackers, defenders);
        let purpose = format!("close combat in {}", self.field.label(defenders.hex));
        let die = self.dice.roll(6, &purpose);
        let victor =
            table.odds.rung(odds.row as i32).cell(die.face as i32 + odds.modifiers.total());
        let doubt = (victor == Victor::InDoubt).then(|| self.dice.roll(6, purpose));
        let attacker_wins =
            victor == Victor::Attacker || doubt.is_some_and(|die| die.face >= table.doubt_won_on);
        self.events.push(Event::Contest { odds, die, doubt, attacker_wins });
        let (winner, loser) =
            if attacker_wins { (attackers, defenders) } else { (defenders, attackers) };
        let defeat =
            MoraleResult { state: State::Disorganized, back: table.loser_retreats, stragglers: 0 };
        self.suffer(loser, defeat, &[winner.hex]);
        attacker_wins
    }
}

impl Fight for Melee {
    /// Rule 7.2.
    const ROUNDS: [Round; 6] = [
        Round::DefenceFire,
        Round::AttackFire,
        Round::DefenceMorale,
        Round::AttackMorale,
        Round::Contest,
        Round::Aftermath,
    ];

    fn join(play: &mut Play<'_>, attackers: &Body, defenders: &Body) -> Melee {
        play.join_battle(attackers, defenders)
    }

    fn fight(&mut self, play: &mut Play<'_>, round: Round) -> Option<bool> {
        play.fight_round(self, round)
    }

    fn is_open(&self) -> bool {
        true
    }

    fn ample_strength(&self, play: &mut Play<'_>) -> u32 {
        let tables = &play.field.battle.tables;
        let mut worst = u32::from(tables.assault.loser_retreats);
        for result in tables.morale.results {
            let bodies = [&self.attackers, &self.defenders];
            let stays = bodies.into_iter().any(|body| play.shorten_retreat(body, result.back) == 0);
            if stays && result.stragglers > 0 {
                return u32::MAX;
            }
            worst = worst.max(u32::from(result.back) + u32::from(result.stragglers));
        }
        // An extended line that is too weak for its hexes draws in, and may so leave this one.
        let widest = self.defenders.units.iter().map(|unit| play.field[*unit].extension.len());
        let least = match widest.max().unwrap_or(0) as u32 {
            0 => 1,
            wings => (wings + 1).saturating_mul(tables.stacking.least_part),
        };
        worst.saturating_add(least)
    }
}
