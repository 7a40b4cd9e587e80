//! Gettysburg's limit on how many batteries may fire on one target.

use super::volley::{self, Firer};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::{Field, UnitId};

/// Whether an artillery leader is near enough to direct a battery. The gift is the man's, and
/// does not pass to his successor.
fn is_directed(field: &Field<'_>, battery: UnitId) -> bool {
    let (roster, side) = (&field.battle.roster, field.card(battery).side);
    field.battle.gun_chiefs.iter().any(|&formation| {
        let card = &roster[formation];
        let chief = card.leader.filter(|post| card.side == side && field[*post].officer.is_none());
        let ends = chief.and_then(|chief| field[chief].hex).zip(field[battery].hex);
        card.masses_guns.zip(ends).is_some_and(|(massing, (here, there))| {
            let mut raised_in = field.upwards(field.card(battery).formation);
            here.distance(there) <= massing.within
                && (!massing.own || raised_in.any(|above| above == formation))
        })
    })
}

/// Takes out of those who would fire on a hex the batteries that are too many, and gives them.
/// The heaviest stay.
pub(crate) fn thin_out(field: &Field<'_>, firers: &mut Vec<Firer>, target: Hex) -> Vec<Firer> {
    let side = firers.first().map(|firer| field.card(firer.unit).side);
    let Some(&most) = side.and_then(|side| field.battle.tables.fire.batteries.get(&side)) else {
        return Vec::new();
    };
    let counts =
        |firer: &&Firer| field.card(firer.unit).is_guns() && !is_directed(field, firer.unit);
    let mut counted = firers.iter().filter(counts).copied().collect_vec();
    counted.arrange_by(|firer| {
        std::cmp::Reverse(volley::shot(field, *firer, target).ok().map(|shot| shot.points))
    });
    let surplus = counted.split_off(most.min(counted.len() as u64) as usize);
    firers.retain(|firer| !surplus.contains(firer));
    surplus
}
