//! The procedures of revision 1, which was written without the rulebook. Stored games are decided
//! by them, so they never change. Rule numbers here are those of `docs/revision-1`.

mod assault;
mod binding;
mod carry;
mod command;
mod end_of_turn;
mod fire;
mod forms;
mod losses;
mod march;
mod morale;
mod overrun;
mod phases;
mod radius;
mod rally;
mod retreat;
mod sight;
mod step;
mod targeting;
mod volley;

use super::procedures::Procedures;

pub(super) const PROCEDURES: Procedures = Procedures {
    cite,
    offers_choices: false,
    arms_take_goals: false,
    overrides_freely: true,
    orders: command::orders::PROCEDURES,
    setbacks: &[],
    binding: binding::PROCEDURES,
    radius: radius::PROCEDURES,
    lines: phases::LINES,
    movement: phases::MOVEMENT,
    fire: phases::FIRE,
    assault: phases::ASSAULT,
    rally: phases::RALLY,
    leaders: phases::LEADERS,
    sight: sight::PROCEDURES,
};

/// The numbers under which revision 1 had the rules that it shares with the rulebook. The files
/// here cite their own numbers, and so none of those on the left.
fn cite(rule: &'static str) -> &'static str {
    match rule {
        "8.0" => "1.1",
        "1.4" => "1.2",
        "variant" => "1.3",
        "R2" => "1.4",
        "R1" => "1.5",
        "11.1" => "2.3",
        "12.1" => "2.4",
        "13.0" => "2.5",
        "14.1" => "2.6",
        "16.1" => "3.1",
        "16.2" => "3.2",
        "28.3a" => "3.3",
        "16.3a" => "3.6",
        "16.6" => "3.7",
        "20.3" => "4.1",
        "R3" => "4.8",
        "23.0" => "7.1",
        "10.5a" => "8.1",
        "25.5" => "8.2",
        "10.1b" | "10.1c" => "8.3",
        "10.2c" | "10.2g" => "8.6",
        "10.1g" => "8.9",
        "10.5b" | "10.5c" => "8.10",
        "override" => "8.11",
        "10.1i" => "10.3",
        "10.4" => "8.8",
        "R4" => "8.10",
        "booklet" => "10.1",
        own => own,
    }
}
