//! Which of these procedures stands for which of the rulebook's.

use super::{assault as melee, forms, rally as recovery, step, targeting, volley};
use crate::collect::CollectVec;
use crate::rule_sets::brigade::rules::turn::forecast;
use crate::rule_sets::brigade::rules::{assault, fire, leaders, lines, movement, rally};

pub(super) const LINES: lines::Procedures = lines::Procedures {
    // Rule 2.7: odd points go to the centre first.
    strength_in: lines::even_share,
    is_whole: |_, unit| {
        let ways = unit.extension.iter().map(|wing| unit.hex?.side_to(*wing)).collect_vec();
        match ways[..] {
            [Some(_)] => true,
            [Some(way), Some(other)] => way == other.opposite(),
            _ => false,
        }
    },
    trailing: |_, _| Vec::new(),
    check_extension: forms::check_extension,
};

pub(super) const MOVEMENT: movement::Procedures = movement::Procedures {
    march: |play, march| play.march(march),
    end_movement: |_| (),
    most_points: step::most_points,
    may_move: |_, _| true,
    is_shunned: |_, _, _| false,
    road_is_taken: step::road_is_taken,
    is_shielded: |field, unit, hex| {
        !field.card(unit).kind.fights() && field.holder(hex) == Some(field.card(unit).side)
    },
    end_set_up: |_| (),
    entries: step::entries,
    carry_points: |_, _, spent, _| spent,
    reaction: |field, unit, hex, _| match movement::is_pinned_in(field, unit, hex) {
        true => movement::Reaction::Fire,
        false => movement::Reaction::Nothing,
    },
};

pub(super) const FIRE: fire::Procedures = fire::Procedures {
    is_ahead: volley::is_ahead,
    shot_at_range: volley::shot_at_range,
    volley: volley::volley,
    choose_target: targeting::choose_target,
    likely_volleys: targeting::likely_volleys,
    fire_phase: |play, side| play.fire_phase(side),
    fire: |play, volley, occasion| _ = play.fire(volley, occasion),
    check_stragglers: |play, unit, strain| play.check_stragglers(unit, strain, false, 0),
    resupply: |play, side| play.resupply(side),
};

pub(super) const ASSAULT: assault::Procedures = assault::Procedures {
    may_assault: melee::may_assault,
    form_up: |play, units, from, way| play.form_up(units, from, way),
    close_volley: melee::close_volley,
    odds: melee::odds,
    forecast: forecast::of_melee::<melee::Melee>,
};

pub(super) const RALLY: rally::Procedures = rally::Procedures {
    check_recovery: recovery::check_recovery,
    rally_phase: |play, side| play.rally_phase(side),
};

pub(super) const LEADERS: leaders::Procedures = leaders::Procedures {
    is_escort: |field, unit| field.card(unit).is_troops(),
    overrun: |play, by, hex| play.overrun(by, hex),
    replace: |play, post| play.lose_leader(post),
};
