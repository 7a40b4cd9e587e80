//! Rule 1.3: the strict grammar of a signed turn.

use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::fire_and_fury::rules::{Battle, Form, Roster};
use crate::rules::words::{Words, read_strictly};
use crate::rules::{Instruction, UnitId};

/// Words that begin an order or name a scope, and so cannot be ids.
pub(crate) const KEYWORDS: [&str; 6] = ["doctrine", "all", "guns", "infantry", "cavalry", "only"];

/// One line of a turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Order {
    /// `doctrine ...`: how the mover's units fire and retreat in this step.
    Doctrine(Instruction),
    /// One unit's move.
    March(March),
}

/// `UNIT [form F] [move HEX... [form F]] [face SIDE] [attach BRIGADE] [charge HEX [breakthrough]]`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct March {
    /// Who moves.
    pub unit: UnitId,
    /// The formation that it takes before it moves.
    pub before: Option<Form>,
    /// The hexes that its centre enters.
    pub path: Vec<Hex>,
    /// The formation that it takes afterwards.
    pub after: Option<Form>,
    /// The hexside that it then faces.
    pub face: Option<Direction>,
    /// The brigade that a leader joins.
    pub attach: Option<UnitId>,
    /// The enemy's hex that a brigade charges.
    pub charge: Option<Hex>,
    /// Whether it presses on, should the table leave it the choice.
    pub breakthrough: bool,
}

impl March {
    /// An order that does nothing yet. Given to a leader, it detaches him.
    pub fn of(unit: UnitId) -> March {
        March {
            unit,
            before: None,
            path: Vec::new(),
            after: None,
            face: None,
            attach: None,
            charge: None,
            breakthrough: false,
        }
    }

    fn read(words: &mut Words<'_>, battle: &Battle) -> Result<March, String> {
        let mut march = March::of(battle.roster.unit(words.next("a unit")?)?);
        march.before = read_form(words)?;
        if words.skip("move") {
            march.path = words.hexes(&battle.board)?;
            march.after = read_form(words)?;
        }
        if words.skip("face") {
            march.face = Some(words.next("a hexside")?.parse()?);
        }
        if words.skip("attach") {
            march.attach = Some(battle.roster.unit(words.next("a brigade")?)?);
        }
        if words.skip("charge") {
            march.charge = Some(words.hex(&battle.board)?);
            march.breakthrough = words.skip("breakthrough");
        }
        Ok(march)
    }

    fn spell(&self, roster: &Roster) -> String {
        let form = |form: Option<Form>| form.map(|form| format!("form {}", form.id()));
        let path = self.path.iter().map(Hex::to_string).collect_vec();
        let parts = [
            Some(roster[self.unit].id.clone()),
            form(self.before),
            (!path.is_empty()).then(|| format!("move {}", path.join(" "))),
            form(self.after),
            self.face.map(|way| format!("face {way}")),
            self.attach.map(|brigade| format!("attach {}", roster[brigade].id)),
            self.charge.map(|hex| format!("charge {hex}")),
            self.charge.filter(|_| self.breakthrough).map(|_| "breakthrough".to_owned()),
        ];
        parts.into_iter().flatten().collect_vec().join(" ")
    }
}

fn read_form(words: &mut Words<'_>) -> Result<Option<Form>, String> {
    if !words.skip("form") {
        return Ok(None);
    }
    let word = words.next("a formation")?;
    let form = Form::ALL.into_iter().find(|form| form.id() == word);
    form.map(Some).ok_or_else(|| format!("`{word}` is no formation"))
}

impl Order {
    /// Reads a signed line.
    pub fn read(line: &str, battle: &Battle) -> Result<Order, String> {
        let read = |words: &mut Words<'_>| match words.skip("doctrine") {
            true => Instruction::read_words(words, battle).map(Order::Doctrine),
            false => March::read(words, battle).map(Order::March),
        };
        read_strictly(line, read, |order| order.spell(&battle.roster))
    }

    /// The line to sign.
    pub fn spell(&self, roster: &Roster) -> String {
        match self {
            Order::Doctrine(instruction) => format!("doctrine {}", instruction.spell(roster)),
            Order::March(march) => march.spell(roster),
        }
    }
}
