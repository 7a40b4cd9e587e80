//! The file that a player starts from: notes on his army, and a legal turn.

mod formations;

use std::sync::Arc;

use super::compile::{Turn, compile, rehearse};
use super::comply::{answers_for, holder};
use super::preview::standing_lines;
use super::reader::handle;
use super::roll_call::may_recover;
use super::statement::Statement;
use super::unmasking;
use crate::collect::CollectVec;
use crate::names::Among;
use crate::orders::{Desk, OrderFile};
use crate::rule_sets::brigade::report::names::names;
use crate::rule_sets::brigade::report::words::Naming;
use crate::rule_sets::brigade::rules::command::{self, Ledger};
use crate::rule_sets::brigade::rules::turn::{Action, March};
use crate::rule_sets::brigade::rules::{
    Battle, Field, FormationId, Optional, Phase, UnitId, chain, special,
};
use crate::rules::Scope;
use crate::sorted::SortedSet;
use crate::text::plain;
use crate::view::layout::comment;
use crate::view::words::{capital, count};
use crate::view::{Entry, Narrator};

/// More reinforcements than this go by their formations.
const NAMED_SINGLY: usize = 8;

pub fn draft(
    battle: &Battle,
    desk: &Desk<'_, Battle>,
    formation: Option<&str>,
) -> Result<String, String> {
    let field = Field::new(battle, desk.position);
    if desk.position.phase == Phase::Over {
        return Err("the battle is over".into());
    }
    let only = formation.map(|name| find(&field, name)).transpose()?;
    let carried = [desk.memo, &unmasking::due(&field, desk)].concat();
    let write = |only, carry| {
        let memo = if carry { carried.join("\n") } else { String::new() };
        rehearse(battle, desk, &[file(memo)], Default::default(), |turn| {
            Draft::new(turn, only).write()
        })
    };
    let whole = write(None, true);
    if carried.is_empty() || compile(battle, desk, &[file(whole.clone())]).is_ok() {
        return Ok(if only.is_some() { write(only, true) } else { whole });
    }
    let dropped: String = carried.iter().map(|line| format!("# {}\n", plain(line))).collect();
    Ok(format!("{}\n# These cannot all go on this turn:\n{dropped}", write(only, false)))
}

fn file(text: String) -> OrderFile {
    OrderFile { name: "draft".into(), text }
}

fn find(field: &Field<'_>, name: &str) -> Result<FormationId, String> {
    let own = Among::Army(field.position().side);
    Ok(names(field).find(&field.battle.board, name, own)?.formation()?)
}

struct Draft<'l, 'a> {
    turn: Turn<'l, 'a>,
    /// As the command phase leaves it.
    field: Arc<Field<'a>>,
    only: Option<FormationId>,
    /// The live lines, each with the formation that it is written under.
    live: Vec<(FormationId, String)>,
    /// The moves that `comply` makes if no other line is added.
    compelled: Vec<March>,
    /// The troops that may recover stragglers.
    resting: SortedSet<UnitId>,
    text: String,
}

impl<'l, 'a> Draft<'l, 'a> {
    fn new(mut turn: Turn<'l, 'a>, only: Option<FormationId>) -> Self {
        let field = turn.rehearsal.commanded();
        let mut live = Vec::new();
        for (line, statement) in turn.statements {
            let Statement::Manoeuvre { manoeuvre, .. } = statement else { continue };
            let home = match manoeuvre.who {
                Scope::Formation(formation) => formation,
                Scope::Unit(unit) => field.card(unit).formation,
                Scope::All | Scope::Arm(_) => continue,
            };
            if !manoeuvre.has_arrived(&field) {
                live.push((home, plain(line.text)));
            }
        }
        let compelled = turn.compel(&|_| true);
        let moving = !field.position().phase.is_deployment();
        let trains = if moving { turn.rehearsal.march_trains() } else { Vec::new() };
        for march in trains {
            let &[train] = &march.units[..] else { continue };
            let deeds = march.actions.iter().map(|action| match action {
                Action::Move(path) => format!("move {}", field.labels(path.clone())),
                _ => "exit".to_owned(),
            });
            let (who, deeds) = (handle(turn.names, Scope::Unit(train)), deeds.collect_vec());
            let line = format!("{who} {} unless moved  # toward the nearest exit", deeds.join(" "));
            live.push((field.card(train).formation, line));
        }
        let resting = if moving { may_recover(&field, turn.desk) } else { SortedSet::new() };
        Draft { turn, field, only, live, compelled, resting, text: String::new() }
    }

    fn write(mut self) -> String {
        let (battle, position) = (self.field.battle, self.turn.desk.position);
        let side = capital(position.side.id());
        let deploying = position.phase.is_deployment();
        let moment = if deploying { "deployment".to_owned() } else { position.time.to_string() };
        self.note(0, &format!("{}: {side}, {moment}", battle.title));
        if deploying {
            self.deployment_help()
        } else {
            self.help()
        }
        self.news();
        let roster = &battle.roster;
        let own = roster.formations().filter(|formation| roster[*formation].side == position.side);
        let tops: Vec<_> = match self.only {
            Some(only) => vec![only],
            None => own
                .filter(|top| roster[*top].parent.is_none() || chain::is_command(&self.field, *top))
                .collect_vec(),
        };
        for top in tops {
            self.formation(top, 0);
        }
        self.comply();
        self.standing();
        self.text
    }

    /// A comment, indented by so many steps.
    fn note(&mut self, depth: usize, untrusted: &str) {
        self.text.push_str(&comment(depth, untrusted));
    }

    /// A line that the player makes live by deleting its first character.
    fn offer(&mut self, untrusted: &str) {
        self.text.push_str(&format!("#{}\n", plain(untrusted)));
    }

    fn entry(&mut self, depth: usize, entry: &Entry) {
        self.note(depth, &entry.line);
        entry.details.iter().for_each(|detail| self.note(depth + 1, detail));
    }

    fn help(&mut self) {
        self.text.push_str(
            "# A unit with no order stands, and fires at the best target it has.\n\
             #   DIVISION advance to HEX          DIVISION march to HEX until arrived\n\
             #   UNIT move to HEX face se         UNIT assault HEX    UNIT fire ENEMY\n\
             #   order CORPS attack HEX \"why\"     standing guns hold-fire beyond 3\n\
             # Delete the # before a line such as `#X march to ...` to give it.\n",
        );
        let examples = [
            (Optional::Breastworks, "DIVISION dig face se"),
            (Optional::LeadersDig, "initiative CORPS entrench"),
            (Optional::HiddenMarches, "order CORPS attack HEX via HEX secretly"),
        ];
        let battle = self.field.battle;
        for (_, line) in examples.iter().filter(|(rule, _)| battle.plays(*rule)) {
            self.note(0, &format!("An option of this game allows `{line}`."));
        }
        if self.field.position().phase == Phase::Resumed {
            self.note(0, "The command phase is over: this step moves and fires.");
        }
    }

    fn deployment_help(&mut self) {
        let (field, position) = (&self.field, self.turn.desk.position);
        if position.resumes.is_some() {
            let words = "The units stand where they stood. Enter the order that each corps, or \
                         division on a goal, was following: `holds FORMATION attack HEX`.";
            return self.note(0, words);
        }
        let variants =
            field.battle.variants.iter().filter(|(_, variant)| variant.side == position.side);
        let variants = variants.filter(|_| self.only.is_none()).map(|(name, variant)| {
            format!("variant {name} # gives the enemy {} VP: {}", variant.cost, variant.title)
        });
        let variants = variants.collect_vec();
        self.text.push_str(
            "# As it stands, this file takes the set-up below. Any unit may turn\n\
             # (`UNIT face se`), and one with a #line may be placed elsewhere: delete\n\
             # the # and change the hex.\n",
        );
        if let Some(orders) = special::opening_orders(&self.field, position.side) {
            let (accepted, delayed) = (count(orders.accepted, "order"), orders.delayed);
            let words = format!(
                "You may write {accepted} held from the start (`holds CORPS attack HEX`), and \
                 {delayed} on a short delay (`order CORPS attack HEX`)."
            );
            self.note(0, &words);
        }
        if command::may_preset(&self.field) {
            let words = "You may write any orders before the battle, at no cost and accepted at \
                         once (`order CORPS attack HEX`).";
            self.note(0, words);
        }
        if !variants.is_empty() {
            self.text.push_str("\n# Variants that you may choose:\n");
            variants.iter().for_each(|variant| self.offer(variant));
        }
    }

    /// This turn's secret rolls, and the enemy's loose cannons.
    fn news(&mut self) {
        let (battle, desk) = (self.field.battle, self.turn.desk);
        for section in battle.tell_secrets(desk.position, &Ledger::default(), desk.news) {
            self.text.push('\n');
            self.note(0, &format!("{}:", section.heading));
            section.entries.iter().for_each(|entry| self.entry(1, entry));
        }
        let hints = special::hints(&self.field).collect_vec();
        if !hints.is_empty() && self.only.is_none() && !desk.position.phase.is_deployment() {
            self.text.push_str("\n# Special orders that are open to you:\n");
            hints.iter().for_each(|hint| self.note(1, hint));
        }
        let choices = desk
            .ledger
            .map(|ledger| special::open_choices(&self.field, ledger))
            .unwrap_or_default();
        if !choices.is_empty() && self.only.is_none() {
            self.text.push_str("\n# Secret choices that are open to you:\n");
            for choice in choices {
                self.offer(&format!("choose {} # {}", choice.name, choice.title));
            }
        }
        let loose = battle.roster.formations().filter(|formation| {
            battle.roster[*formation].side != desk.position.side
                && desk.position[*formation].loose_cannon
        });
        for formation in loose.filter(|_| self.only.is_none()).collect_vec() {
            let (name, id) = (self.field.formation_titled(formation), &battle.roster[formation].id);
            self.text.push('\n');
            self.note(0, &format!("The enemy's {name} has a loose cannon. You write its order, now or never: `attack HEX`, `move HEX` or `defend HEX`."));
            let here = self.field.headquarters_hex(formation).map(|hex| self.field.label(hex));
            here.iter().for_each(|here| self.offer(&format!("cannon {id} defend {here}")));
        }
    }

    fn handle(&self, scope: Scope) -> String {
        handle(self.turn.names, scope)
    }

    /// The one line that makes every compulsory move. An attacker who rests may leave another to
    /// make the effort, so it is there for him too.
    fn comply(&mut self) {
        let (field, ledger) = (&self.field, self.turn.desk.ledger);
        let attacks = |unit: &&UnitId| {
            ledger.is_some_and(|it| it.duty(field, holder(field, **unit)).attacking)
        };
        let moved = self.compelled.iter().flat_map(|march| &march.units);
        let mut units = moved.chain(self.resting.iter().filter(attacks));
        if units.any(|unit| self.only.is_none_or(|only| answers_for(field, only, *unit))) {
            let whom = self.only.map(|only| format!(" {}", self.handle(Scope::Formation(only))));
            let why = "the compulsory moves of units that no other line moves";
            self.text.push_str(&format!("\ncomply{}  # {why}\n", whom.unwrap_or_default()));
        }
    }

    fn standing(&mut self) {
        let lines = standing_lines(&self.turn, &self.turn.standing.0);
        if !lines.is_empty() {
            self.text.push('\n');
            self.note(0, "In force until changed, or ended by `standing WHO clear`:");
            lines.iter().for_each(|line| self.note(1, line));
        }
    }
}
