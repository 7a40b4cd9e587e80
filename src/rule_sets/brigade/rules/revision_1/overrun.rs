//! Rule 3.6: leaders, headquarters and wagons that are overrun.

use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::UnitId;
use crate::rule_sets::brigade::rules::turn::Play;
use crate::rules::CounterKind;

impl Play<'_> {
    /// Rule 3.6: troops or guns come into a hex where only enemy counters that do not fight stand.
    pub(super) fn overrun(&mut self, by: UnitId, hex: Hex) {
        let enemy = self.field.card(by).side.opponent();
        let caught = self
            .field
            .stack(hex)
            .iter()
            .copied()
            .filter(|unit| self.field.card(*unit).side == enemy)
            .collect_vec();
        for unit in caught {
            let field = &self.field;
            let formation = field.card(unit).formation;
            let own = field
                .members(formation)
                .filter(|unit| field.card(*unit).kind.fights())
                .flat_map(|unit| field[unit].hexes())
                .collect_vec();
            let nearest = |hexes: Vec<Hex>| {
                hexes.into_iter().filter(|to| *to != hex).min_by_key(|to| (hex.distance(*to), *to))
            };
            let refuge = nearest(own).or_else(|| nearest(field.held_hexes(enemy).collect_vec()));
            match refuge.filter(|_| field.card(unit).kind != CounterKind::Wagon) {
                Some(to) => self.displace(unit, hex, to, true),
                None => self.destroy(unit),
            }
        }
    }
}
