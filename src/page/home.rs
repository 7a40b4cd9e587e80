//! Outside a game: the list of games, the scenarios, and taking a seat.

use serde_json::{Value, json};

use super::{Call, Error, Host, Keeping, look, other, practice, words};
use crate::game::{self, Answers, Offer};
use crate::player::{self, Delivery, Joining, Player};
use crate::protocol::Invitation;
use crate::rule_sets::{Rules, under_rules};
use crate::scenario::Source;
use crate::store::GameFiles;
use crate::text::excerpt;
use crate::view::map::{self, Window};
use crate::view::report::title;

/// The most of a scenario's id that goes into a game's name.
const NAME_CHARS: usize = 30;

const SEATS_TAKEN: &str = "this game has begun, and neither seat is your key's; to watch it, press \
                           Check a game or a roll";
const NO_INVITATION: &str = "this mail has no invitation in it. To go on with a game, open it and \
                             receive there; to restore one, give all its mails from the first on";

pub fn home(host: &dyn Host) -> Result<Value, Error> {
    fn summary<R: Rules>(host: &dyn Host, name: &str, files: GameFiles) -> Result<Value, Error> {
        look::summary(host, name, &Player::<R>::watch(files, host.signer()?)?)
    }
    let read = |name: &str| {
        let files = host.open(name)?;
        under_rules!(files.rules()?, summary(host, name, files))
    };
    // One damaged game must not hide the others.
    let game = |name: &String| {
        read(name).unwrap_or_else(|error: Error| json!({ "name": name, "error": words(&error) }))
    };
    let place = host.key_place()?;
    let key = host.signer()?.map(|signer| {
        let key = signer.key();
        json!({ "name": key.name(), "fingerprint": key.public().fingerprint(), "place": place })
    });
    let games: Value = host.games()?.iter().map(game).collect();
    Ok(json!({ "key": key, "games": games, "isOneGame": host.keeping() == Keeping::OneFolder }))
}

fn built_in(id: &str) -> Result<Value, Error> {
    let unknown = || Error::Other(format!("no scenario is called \"{}\"", excerpt(id)));
    Ok(Source::built_in(id).ok_or_else(unknown)?.map_err(other)?.table)
}

fn rules_of(scenario: &Value) -> &str {
    scenario["rules"].as_str().unwrap_or_default()
}

pub fn scenarios() -> Result<Value, Error> {
    let one = |id| Ok(json!({ "id": id, "title": title(&built_in(id)?) }));
    Source::built_in_ids().into_iter().map(one).collect()
}

pub fn scenario(call: &Call<'_>) -> Result<Value, Error> {
    fn describe<R: Rules>(scenario: &Value) -> Result<Value, Error> {
        let rules = R::load(scenario, &[], R::REVISION).map_err(other)?;
        let scene = rules.scene(&rules.opening(rules.sides()[1]));
        Ok(json!({
            "title": title(scenario),
            "sides": rules.sides(),
            "facts": rules.describe(),
            "picture": scene.map(|scene| map::thumbnail(&scene, Window::troops(&scene))),
        }))
    }
    let scenario = built_in(call.request.text("scenario")?)?;
    under_rules!(rules_of(&scenario), describe(&scenario))
}

/// A name that nothing has yet. The scenario may be a stranger's, so only plain letters are kept.
fn new_name(host: &dyn Host, prefix: &str, scenario: &Value) -> Result<String, Error> {
    if host.keeping() == Keeping::OneFolder {
        return Err(other("run `adjutant play` outside this game's folder to start another"));
    }
    let battle = scenario["id"].as_str().and_then(|id| id.split('/').next()).unwrap_or_default();
    let plain = battle.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '-');
    let plain: String = plain.take(NAME_CHARS).collect();
    let stem = Some(plain.trim_matches('-')).filter(|it| !it.is_empty()).unwrap_or("game");
    let mut names = (1..u32::MAX).map(|number| format!("{prefix}{stem}-{number}"));
    names.find(|name| !host.is_taken(name)).ok_or_else(|| other("there is no room for a game"))
}

pub fn start(call: &Call<'_>) -> Result<Value, Error> {
    fn invite<R: Rules>(call: &Call<'_>, offer: Offer) -> Result<Value, Error> {
        let (host, is_practice) = (call.host, call.request.flag("practice"));
        let name = new_name(host, if is_practice { "practice-" } else { "" }, &offer.scenario)?;
        let player =
            Player::<R>::host(host.vacant(&name)?, call.signer()?, offer, &host.moment()?)?;
        if is_practice {
            practice::seat::<R>(host, &name, &player.files().invitation()?)?;
        }
        Ok(json!({ "game": name }))
    }
    let request = &call.request;
    let scenario = built_in(request.text("scenario")?)?;
    let offer = Offer {
        options: request.texts("options"),
        sealed_orders: !request.flag("openOrders"),
        ..Offer::new(scenario, request.text("side")?.parse().map_err(other)?)
    };
    under_rules!(rules_of(&offer.scenario), invite(call, offer))
}

pub fn join(call: &mut Call<'_>) -> Result<Value, Error> {
    fn accept<R: Rules>(call: &Call<'_>, invitation: &Invitation) -> Result<Value, Error> {
        let name = new_name(call.host, "", invitation.scenario())?;
        let joining = Joining { accept_custom: call.request.flag("acceptCustom"), continues: None };
        let files = call.host.vacant(&name)?;
        let (_, joined) = Player::<R>::join(files, call.signer()?, invitation, joining)?;
        let mut notes = joined.differences;
        notes.extend(joined.warning.map(str::to_owned));
        notes.extend(joined.older_revision.map(|older| older.to_string()));
        Ok(json!({ "game": name, "notes": notes.iter().map(|it| words(it)).collect::<Value>() }))
    }
    let mail = call.request.mail(&mut call.warnings)?;
    let his = mail.invitation_for(&call.signer()?.key().public()).ok();
    let invitation = match mail.on_offer(call.request.text("id").ok(), &mut call.warnings) {
        Err(player::Error::UnderWay) if his.is_some() => return rebuild(call, mail),
        Ok(offered) if his.is_some_and(|his| his.game() == offered.game()) => {
            return rebuild(call, mail);
        }
        Err(player::Error::UnderWay) => return Err(other(SEATS_TAKEN)),
        Err(player::Error::LaterMail) => return Err(other(NO_INVITATION)),
        offered => offered?,
    };
    check_new(call.host, &invitation)?;
    under_rules!(&invitation.terms.rules, accept(call, &invitation))
}

/// Rebuilds a game of the player's own from its mails, or from a copy.
pub fn restore(call: &mut Call<'_>) -> Result<Value, Error> {
    let mail = call.request.mail(&mut call.warnings)?;
    rebuild(call, mail)
}

fn rebuild(call: &mut Call<'_>, mail: Delivery) -> Result<Value, Error> {
    fn receive<R: Rules>(call: &mut Call<'_>, name: &str, mail: Delivery) -> Result<Value, Error> {
        let mut player = Player::<R>::play(call.host.vacant(name)?, call.signer()?)?;
        player.hurry(call.host.keeping() == Keeping::Browser);
        let proof = player.receive(mail, Answers::default(), &mut call.warnings)?.receipt.proof;
        let proof = proof.map(|proof| player::Warning::Despite(game::Error::from(proof).into()));
        call.warnings.extend(proof);
        Ok(json!({ "game": name, "notes": call.take_warnings(), "isRestored": true }))
    }
    if mail.lacks_invitation() {
        return Err(other(NO_INVITATION));
    }
    let key = call.signer()?.key().public();
    let invitation = mail.invitation_for(&key)?;
    if let Some(step) = mail.unanswered_twins(invitation.game(), &key) {
        return Err(Error::Other(format!(
            "these files hold two turns of yours for step {step}, so nothing was restored. Leave \
             out the one that you took back, and delete it: beside the other it proves a fork"
        )));
    }
    check_new(call.host, &invitation)?;
    let name = new_name(call.host, "", invitation.scenario())?;
    under_rules!(&invitation.terms.rules, receive(call, &name, mail))
}

/// Two copies of a game invite two turns for one step. One that cannot be read does not count.
fn check_new(host: &dyn Host, invitation: &Invitation) -> Result<(), Error> {
    let is_it = |name: &String| {
        let kept = host.open(name).and_then(|files| Ok(files.invitation()?));
        kept.is_ok_and(|kept| kept.game() == invitation.game())
    };
    host.games()?.into_iter().find(is_it).map_or(Ok(()), |name| {
        Err(Error::Other(format!(
            "this game is here already, as {name}; open it, and receive there"
        )))
    })
}
