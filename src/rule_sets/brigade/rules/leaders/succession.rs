//! The lists of seniority, and changes of post that move nobody: those before the battle, and those
//! that a booklet makes.

use crate::collect::CollectVec;
use crate::rule_sets::brigade::rules::turn::{Event, Play};
use crate::rule_sets::brigade::rules::{Field, Level, Officer, UnitId, special};
use crate::side::Side;

/// The posts that are lower than this one, on its side.
fn lower_posts(field: &Field<'_>, post: UnitId) -> impl Iterator<Item = UnitId> {
    let (roster, own) = (&field.battle.roster, field.formation(field.card(post).formation));
    let lower = roster
        .formations()
        .map(|other| &roster[other])
        .filter(move |other| other.side == own.side && other.level < own.level);
    lower.filter_map(|other| other.leader)
}

/// The man who holds a post at the start: the printed one, unless a chosen variant has another.
pub(crate) fn first_holder(field: &Field<'_>, post: UnitId) -> Officer {
    let (card, variants) = (field.card(post), &field.battle.variants);
    let chosen = field.position.variants.iter().filter_map(|name| variants.get(name));
    match chosen.flat_map(|variant| &variant.officers).find(|(at, _)| *at == post) {
        Some((_, officer)) => officer.clone(),
        None => Officer { name: card.name.clone(), rating: card.rating },
    }
}

/// The post below that one which is a man's own, on the map or not.
pub(crate) fn own_post(field: &Field<'_>, name: &str, below: UnitId) -> Option<UnitId> {
    lower_posts(field, below).find(|post| first_holder(field, *post).name == name)
}

/// The lower post of the first of these men who holds one on the map.
pub(crate) fn heir(field: &Field<'_>, post: UnitId, names: &[String]) -> Option<UnitId> {
    names.iter().find_map(|name| {
        lower_posts(field, post)
            .find(|junior| field[*junior].hex.is_some() && field.name(*junior) == name)
    })
}

pub(crate) fn officer(field: &Field<'_>, post: UnitId) -> Officer {
    Officer { name: field.name(post).to_owned(), rating: field.rating(post) }
}

pub(super) fn replacement(field: &Field<'_>, post: UnitId) -> Officer {
    Officer::replacing(&field.card(post).name, &field.battle.tables)
}

/// The post of a man who outranks the one who has stepped into this. One whom the scenario has
/// put there from outside the list stays, and so does whoever acts for an army's commander
/// until he comes.
fn outranked_by(field: &Field<'_>, post: UnitId) -> Option<UnitId> {
    let (card, holder) = (field.card(post), field[post].officer.as_ref()?);
    let formation = field.formation(card.formation);
    let list = &formation.succession;
    let rank = list.iter().position(|name| *name == holder.name);
    let rank = rank.or_else(|| (*holder == replacement(field, post)).then_some(list.len()))?;
    let acting = formation.level == Level::Army && !field[post].fallen.contains(&card.name);
    heir(field, post, &list[..rank]).filter(|_| !acting)
}

impl Play<'_> {
    /// The man in a post is killed or wounded, and another takes it.
    pub(crate) fn lose_leader(&mut self, post: UnitId) {
        let (name, formation) = (self.field.name(post).to_owned(), self.field.card(post).formation);
        self.field.position.formations[formation.0].leader_fallen = true;
        self.field.change(post, |unit| unit.fallen.push(name));
        self.fill_post(post);
    }

    pub(crate) fn install(&mut self, post: UnitId, officer: Officer) {
        let Officer { name, rating } = officer.clone();
        let own = name == self.field.card(post).name;
        self.field.change(post, |unit| unit.officer = (!own).then_some(officer));
        self.events.push(Event::Succeeded { leader: post, name, rating });
    }

    /// Its deputy takes over. Else the first man on the formation's list who leads a smaller one on
    /// the map moves up, and his own post is filled in turn. With no such man, a replacement takes
    /// over.
    pub(crate) fn fill_post(&mut self, post: UnitId) {
        let field = &self.field;
        let formation = field.formation(field.card(post).formation);
        let deputy = formation.deputy.clone().filter(|_| field[post].officer.is_none());
        match (
            deputy.or_else(|| special::spare_for(field, post)),
            heir(field, post, &formation.succession),
        ) {
            (Some(deputy), _) => self.install(post, deputy),
            (None, Some(heir)) => {
                self.install(post, officer(field, heir));
                self.fill_post(heir);
            }
            (None, None) => self.install(post, replacement(field, post)),
        }
    }

    /// A man who has lost a higher post goes back to his own, and whoever held that to his.
    pub(crate) fn step_down(&mut self, from: UnitId, man: Officer) {
        let field = &self.field;
        if let Some(own) = own_post(field, &man.name, from) {
            let displaced = officer(field, own);
            self.install(own, man);
            self.step_down(own, displaced);
        }
    }

    /// A senior who has come onto the map takes over from the man who stood in.
    pub(crate) fn restore_seniority(&mut self, side: Side) {
        if !self.field.battle.tables.leaders.seniors_take_over {
            return;
        }
        for post in self.field.present(side).collect_vec() {
            if let Some(senior) = outranked_by(&self.field, post) {
                let displaced = officer(&self.field, post);
                self.install(post, officer(&self.field, senior));
                self.step_down(post, displaced);
                self.fill_post(senior);
            }
        }
    }
}
