//! A player who gives legal orders at random: a yardstick for the built-in player, and a way into
//! corners of the rules that nobody would visit on purpose.

use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::orders::picker::Picker;
use crate::rule_sets::fire_and_fury::rules::turn::{March, Order, Play};
use crate::rule_sets::fire_and_fury::rules::{Arm, Battle, Field, Form, Position, movement};
use crate::rules::{Instruction, Orders, Precept, Scope, Target, UnitId};

/// How many orders are tried for a unit before it is left to stand.
const TRIES: usize = 3;

/// A source of random legal turns. The same seed gives the same turns.
pub struct RandomPlayer {
    picker: Picker,
    /// Whether he makes for the enemy.
    reckless: bool,
}

impl RandomPlayer {
    /// A player who has no aim at all.
    pub fn new(seed: u64) -> Self {
        RandomPlayer { picker: Picker::new(seed), reckless: false }
    }

    /// A player who seeks a fight.
    pub fn reckless(seed: u64) -> Self {
        RandomPlayer { reckless: true, ..RandomPlayer::new(seed) }
    }

    /// A turn for the side to move.
    pub fn turn(&mut self, battle: &Battle, position: &Position) -> Orders {
        let mut play = Play::new(battle, position);
        let mut units = play.field.army(position.side).collect_vec();
        units.arrange_by(|_| self.picker.below(1_000));
        let mut public = Vec::new();
        for unit in units {
            let obeyed = (0..TRIES).find_map(|_| {
                let order = Order::March(self.march(&play.field, unit)?);
                play.obey(&order).ok().map(|()| order)
            });
            public.extend(obeyed);
        }
        let aim = self.instruction(&play.field).map(Order::Doctrine);
        public.extend(aim.filter(|order| play.obey(order).is_ok()));
        let standing = self.instruction(&play.field).map(|line| line.spell(&battle.roster));
        Orders {
            public: public.iter().map(|order| order.spell(&battle.roster)).collect_vec(),
            standing: standing.into_iter().collect_vec(),
            ..Orders::default()
        }
    }

    /// An order that is likely to be legal.
    fn march(&mut self, field: &Field<'_>, unit: UnitId) -> Option<March> {
        let (card, picker) = (field.card(unit), &mut self.picker);
        let mut form =
            || picker.pick(Form::of(card.arm).iter().copied()).filter(|_| picker.one_in(5));
        let mut march = March { before: form(), after: form(), ..March::of(unit) };
        let free = movement::allowance(field, &march).ok()?;
        if card.arm.is_brigade()
            && !picker.one_in(if self.reckless { 4 } else { 2 })
            && let Some((route, hex)) =
                picker.pick(movement::charges(field, unit, free.form, free.inches))
        {
            (march.path, march.charge) = (route.path, Some(hex));
            march.breakthrough = picker.one_in(2);
        } else {
            let mut routes = movement::routes(field, unit, free.form, free.inches, false);
            let enemy = field[unit].hex.and_then(|hex| field.nearest_enemy(hex, card.side));
            let end = match enemy.filter(|_| self.reckless && !picker.one_in(4)) {
                Some(enemy) => routes.keys().copied().min_by_key(|hex| hex.distance(enemy)),
                None => picker.pick(routes.keys().copied()),
            }?;
            march.path = routes.remove(&end)?.path;
            match card.arm {
                Arm::Leader => march.attach = field.brigade_at(end),
                _ => march.face = picker.one_in(3).then(|| picker.direction()),
            }
        }
        // The grammar has a second change of formation only after a move.
        march.after = march.after.filter(|_| !march.path.is_empty());
        Some(march)
    }

    fn instruction(&mut self, field: &Field<'_>) -> Option<Instruction> {
        let (side, picker) = (field.position.side, &mut self.picker);
        let own = picker.pick(field.troops(side))?;
        let enemy = picker.pick(field.troops(side.opponent()))?;
        let precept = match picker.below(4) {
            0 => Precept::Range(picker.below(17) as u8),
            1 => Precept::Prefer(Some(field.card(enemy).arm.kind())),
            2 => Precept::Retreat(field[own].hex?),
            _ => Precept::Fire(vec![Target::Unit(enemy)], false),
        };
        let scopes = [Scope::All, Scope::Unit(own), Scope::Formation(field.card(own).formation)];
        Some(Instruction { scope: picker.pick(scopes)?, precept })
    }
}
