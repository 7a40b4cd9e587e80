//! Honest games through restored backups, second computers, and lost, repeated and reordered mail.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use adjutant::game::{Answers, Offer, Post, Slot};
use adjutant::orders::OrderFile;
use adjutant::player::{Drafting, Enclosures, Error, Joining, Player, Signer};
use adjutant::protocol::Document;
use adjutant::rule_sets::Rules;
use adjutant::rule_sets::brigade::rules::Battle;
use adjutant::rule_sets::dice::rules::Rolls;
use adjutant::scenario::Source;
use adjutant::side::Side;
use adjutant::store::{Folder, GameFiles, SystemDisk};
use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng, SeedableRng};

use crate::players::{key, moment, post, verify};
use crate::support::Home;

/// One of a player's two computers, each with its own key file, record and game folder.
#[derive(Default)]
struct Computer {
    backups: Vec<String>,
    /// The steps for which it has signed a turn, or has been shown that one was sent.
    knows: BTreeSet<u64>,
}

struct World {
    home: Home,
    random: ChaCha8Rng,
    /// Computers 0 and 2 are the host's.
    computers: [Computer; 4],
    /// Every mail that was ever sent, delivered or not.
    mails: Vec<Vec<Document>>,
    /// What the mover means to do at each step.
    plans: BTreeMap<u64, u32>,
    drafts: RefCell<BTreeMap<u64, String>>,
    refused_signings: u32,
}

impl World {
    fn below(&mut self, count: usize) -> usize {
        self.random.next_u32() as usize % count
    }

    fn signer(&self, at: usize) -> Signer {
        let records = self.home.path(&format!("{at}.key.signed"));
        Signer::new(key(1 + at as u8 % 2), move || {
            Folder::at(&records, Rc::new(SystemDisk::Scratch))
        })
    }

    fn files(&self, at: usize) -> GameFiles {
        let root = self.home.path(&at.to_string());
        let folder = Folder::at(&root, Rc::new(SystemDisk::Scratch));
        if Folder::is_game(&root) { GameFiles::open(folder) } else { GameFiles::vacant(folder) }
            .unwrap()
    }

    /// Runs a command. Whatever it refuses, it must never blame anyone.
    fn on<R: Rules, T>(
        &self,
        at: usize,
        command: impl FnOnce(&mut Player<'_, R>) -> Result<T, Error>,
    ) -> Option<T> {
        let signer = self.signer(at);
        let mut player = Player::play(self.files(at), &signer).unwrap();
        player.hurry(true);
        command(&mut player).map_err(|why| assert!(!why.is_failed_proof(), "{why}")).ok()
    }

    fn send<R: Rules>(&mut self, at: usize) {
        let sent = self.on::<R, _>(at, |it| it.refresh(&mut Vec::new()).and_then(|()| it.outbox()));
        self.mails.extend(sent.filter(|mail| !mail.is_empty()));
    }

    fn receive<R: Rules>(&mut self, at: usize, mail: &Post) -> bool {
        let had_game = Folder::is_game(&self.home.path(&at.to_string()));
        let receipt = self.on::<R, _>(at, |it| {
            it.receive(mail.clone().into(), Answers::default(), &mut Vec::new())
        });
        assert_eq!(receipt.as_ref().and_then(|it| it.receipt.proof.as_ref()), None);
        if had_game || receipt.is_some() {
            let me = key(1 + at as u8 % 2).public();
            let shown = mail.documents().iter().map(|document| match document {
                Document::Turn(turn) if turn.signer() != me => turn.step - 1,
                other => other.step(),
            });
            self.computers[at].knows.extend(1..=shown.max().unwrap_or(0));
        }
        receipt.is_some()
    }

    /// A player signs whatever comes into his head, wherever his program could know better. Only
    /// on a computer that has heard nothing of his turn does he remember what he ordered.
    fn sign<R: Rules>(&mut self, at: usize, orders: fn(u32) -> &'static str) -> Option<u64> {
        let step = self.on::<R, _>(at, |it| {
            let game = it.game()?;
            Ok(game.mover(it.files(), it.key().unwrap()).map(|_| game.step() + 1)?)
        })?;
        let whim = self.random.next_u32();
        let plan = *self.plans.entry(step).or_insert(whim);
        let plan = if self.computers[at].knows.contains(&step) && !whim.is_multiple_of(3) {
            whim
        } else {
            plan
        };
        let signed = self.on::<R, _>(at, |it| {
            // Once the turn is signed there is no fresh draft, and he signs his old one.
            let draft = it.draft(Drafting::Whole).map(|draft| draft.text);
            let draft = draft
                .unwrap_or_else(|_| self.drafts.borrow().get(&step).cloned().unwrap_or_default());
            self.drafts.borrow_mut().insert(step, draft.clone());
            let text = draft + if step > 1 { orders(plan) } else { "" };
            let enclosures = Enclosures { note: plan.to_string(), files: Vec::new() };
            it.sign(&[OrderFile { name: "typed".into(), text }], enclosures)
        });
        self.refused_signings += u32::from(signed.is_none());
        self.computers[at].knows.insert(step);
        signed.map(|_| step)
    }

    fn unsign_if_never_sent<R: Rules>(&mut self, at: usize) {
        let Some(step) = self.on::<R, _>(at, |it| Ok(it.game()?.step() + 1)) else { return };
        let is_sent = self.mails.iter().flatten().any(|it| Slot::of(it) == Some(Slot::Turn(step)));
        let is_elsewhere = self.computers[(at + 2) % 4].knows.contains(&step);
        if step > 1 && !is_sent && !is_elsewhere && self.on::<R, _>(at, |it| it.unsign()).is_some()
        {
            self.plans.remove(&step);
            self.computers[at].knows.remove(&step);
        }
    }

    fn mishap<R: Rules>(&mut self, orders: fn(u32) -> &'static str) {
        let at = self.below(4);
        let folder = at.to_string();
        match self.below(20) {
            0..=5 => {
                self.sign::<R>(at, orders);
                if self.below(4) > 0 {
                    self.send::<R>(at);
                }
            }
            6..=7 => self.send::<R>(at),
            // Any few mails, mostly recent ones, in any order.
            8..=12 => {
                let mut mail = Vec::new();
                for _ in 0..=self.below(3) {
                    let reach = [2, 4, usize::MAX][self.below(3)].min(self.mails.len());
                    let index = self.mails.len() - 1 - self.below(reach);
                    mail.extend(self.mails[index].clone());
                }
                self.receive::<R>(at, &post(&mail));
            }
            13..=14 => drop(self.receive::<R>(at, &post(&self.mails.concat()))),
            15 => {
                let backup = format!("backup-{at}-{}", self.computers[at].backups.len());
                self.home.copy(&folder, &backup);
                self.computers[at].backups.push(backup);
            }
            // The folder goes back to a backup, or is lost if there is none.
            16..=17 => {
                let which = self.below(self.computers[at].backups.len() + 1);
                self.home
                    .copy(self.computers[at].backups.get(which).map_or("none", |it| it), &folder);
            }
            _ => self.unsign_if_never_sent::<R>(at),
        }
    }
}

/// Gives the steps played and the signatures that were refused.
fn play<R: Rules>(
    scenario: &str,
    side: Side,
    seed: u64,
    orders: fn(u32) -> &'static str,
) -> (u64, u32) {
    let mut world = World {
        home: Home::new(),
        random: ChaCha8Rng::seed_from_u64(seed),
        computers: Default::default(),
        mails: Vec::new(),
        plans: BTreeMap::new(),
        drafts: RefCell::default(),
        refused_signings: 0,
    };
    let offer = Offer::new(Source::built_in(scenario).unwrap().unwrap().table, side);
    let signer = world.signer(0);
    let host = Player::<R>::host(world.files(0), &signer, offer, &moment(seed)).unwrap();
    let invitation = host.files().invitation().unwrap();
    drop(host);
    for at in [1, 3] {
        Player::<R>::join(world.files(at), &world.signer(at), &invitation, Joining::default())
            .unwrap();
    }
    (0..2).for_each(|at| world.send::<R>(at));
    (0..160).for_each(|_| world.mishap::<R>(orders));

    // Everything that was signed comes out, and then every computer must be able to play on.
    let mut steps = Vec::new();
    for _ in 0..4 {
        for at in 0..4 {
            assert!(
                world.receive::<R>(at, &post(&world.mails.concat())) || steps.is_empty(),
                "seed {seed}"
            );
            world.unsign_if_never_sent::<R>(at);
            world.computers[at].knows.clear();
            world.sign::<R>(at, orders);
            world.send::<R>(at);
        }
        let found = verify::<R>(&world.mails.concat());
        assert!(found.ok(), "seed {seed}: {:?}", found.error);
        steps.push(found.steps());
    }
    assert!(steps[3] > steps[1], "seed {seed} is stuck: {steps:?}");

    let mut places = BTreeMap::new();
    for document in world.mails.concat() {
        let first = *places.entry(Slot::of(&document)).or_insert(document.digest());
        assert_eq!(first, document.digest(), "seed {seed}: two of {:?}", Slot::of(&document));
    }
    (steps[0], world.refused_signings)
}

#[test]
fn no_honest_dice_player_is_blamed_or_stuck_and_no_step_goes_two_ways() {
    let orders = |plan| ["2d6 fire", "d100 attack\nagain", "d6 rally", ""][plan as usize % 4];
    let games: Vec<_> =
        (0..25).map(|seed| play::<Rolls>("dice", Side::Host, seed, orders)).collect();
    // The games must get somewhere, and the players must have tried to fork.
    assert!(games.iter().map(|(steps, _)| steps).sum::<u64>() > 100, "{games:?}");
    assert!(games.iter().map(|(_, refused)| refused).sum::<u32>() > 50, "{games:?}");
}

#[test]
fn the_same_holds_in_a_battle_with_sealed_orders() {
    let orders = |plan| ["", "standing guns hold-fire beyond 3"][plan as usize % 2];
    let (steps, refused) = play::<Battle>("champion-hill/5.1", Side::Union, 1, orders);
    assert!(steps > 2 && refused > 0, "{steps} steps, {refused} refused");
}
