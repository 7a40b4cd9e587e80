//! A state with the tables that its digests stand for.

use std::sync::{Arc, LazyLock};

use serde_json::Value;

use super::document::{field, kind_of, typed_field};
use super::{
    Body, Digest, DocumentError, Key, PublicKey, Signature, Signed, State, Terms, canon, toml_text,
};
use crate::fault::{Fault, Within};
use crate::parallel;

/// Why a file is not a sound state file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StateFileError {
    /// It cannot be read as one.
    #[error(transparent)]
    Unreadable(DocumentError),
    /// It reads, but the named part is not what was signed.
    #[error("this state file has been altered: its {0} is not what was signed")]
    Altered(&'static str),
}

impl From<DocumentError> for StateFileError {
    fn from(error: DocumentError) -> Self {
        match error {
            DocumentError::Unsigned(_) => StateFileError::Altered("body"),
            other => StateFileError::Unreadable(other),
        }
    }
}

impl From<Fault> for StateFileError {
    fn from(fault: Fault) -> Self {
        StateFileError::Unreadable(fault.into())
    }
}

/// A table that is made when it is first read. Of most steps that are played again, nobody reads the
/// position's.
pub(crate) type LazyTable = Arc<LazyLock<Value, Box<dyn FnOnce() -> Value + Send>>>;

pub(crate) fn lazy_table(make: impl FnOnce() -> Value + Send + 'static) -> LazyTable {
    Arc::new(LazyLock::new(Box::new(make)))
}

/// A state file whose tables match its signed body.
#[derive(Clone, Debug)]
pub struct StateFile {
    pub(crate) state: Signed<State>,
    pub(crate) terms: Arc<Terms>,
    pub(crate) scenario: Arc<Value>,
    pub(crate) position: LazyTable,
    pub(crate) checked: Option<Signature>,
}

impl StateFile {
    /// Reads the decoded text of a state file.
    pub fn from_toml(text: &str) -> Result<StateFile, StateFileError> {
        StateFile::from_value(toml_text::parse_beside(text, "scenario")?)
    }

    /// Whether a text has the opening and the tables that [`StateFile::to_toml`] writes.
    pub fn is_laid_out_as_one(text: &str) -> bool {
        text.starts_with("kind = \"state\"\nformat = ")
            && ["\n[body]\n", "\n[terms]\n", "\n[position]\n"].iter().all(|it| text.contains(it))
    }

    /// Checks a parsed state file's signatures and digests.
    pub fn from_value(mut value: Value) -> Result<StateFile, StateFileError> {
        let digest = |name, label| field(&value, name).map(|table| canon::digest(label, table));
        let read = || {
            if kind_of(&value)? != State::KIND || value.get("position").is_none() {
                let why = "a state file is needed, such as a game's state.toml";
                return Err(StateFileError::from(Fault::new(why)));
            }
            let beside = ["terms", "scenario", "position", "checked"];
            let state = Signed::<State>::read(&value, &beside)?;
            Ok((state, digest("terms", "game"), digest("position", "position")))
        };
        let (read, scenario) = parallel::both(read, || digest("scenario", "scenario"));
        let (state, terms, position) = read?;
        let mut take = |name, found: Result<Digest, Fault>, signed, part| {
            if found? != signed {
                return Err(StateFileError::Altered(part));
            }
            Ok(value[name].take())
        };
        let terms = take("terms", terms, state.game, "table of terms")?;
        let scenario = take("scenario", scenario, state.scenario, "scenario")?;
        let position = take("position", position, state.position, "position")?;
        let file = StateFile {
            terms: Arc::new(canon::from_value(&terms).within("terms")?),
            scenario: Arc::new(scenario),
            position: lazy_table(|| position),
            checked: value.get("checked").map(|_| typed_field(&value, "checked")).transpose()?,
            state,
        };
        if file.state.side_of(&file.state.signer()).is_none() {
            return Err(StateFileError::Altered("signer"));
        }
        if file.checked.is_some() && !file.state.seats.values().any(|s| file.checked_by(&s.key)) {
            return Err(StateFileError::Altered("`checked` line"));
        }
        Ok(file)
    }

    /// The text of the file.
    pub fn to_toml(&self) -> Result<String, Fault> {
        let mut value = self.state.to_value();
        value["terms"] = canon::to_value(&*self.terms)?;
        if let Some(checked) = self.checked {
            value["checked"] = checked.to_string().into();
        }
        Ok(toml_text::write_with(
            &value,
            &[("scenario", &self.scenario), ("position", &self.position)],
        ))
    }

    /// The signed state.
    pub fn state(&self) -> &Signed<State> {
        &self.state
    }

    /// The game's terms, whose `rules` say which rule set reads the rest.
    pub fn terms(&self) -> &Terms {
        &self.terms
    }

    /// Whether that key signed the state, or signed that it had recomputed it.
    pub fn vouched_for_by(&self, key: &PublicKey) -> bool {
        self.state.signer() == *key || self.checked_by(key)
    }

    /// Adds `checked`, unless the state is the key's own.
    pub(crate) fn vouch(&mut self, key: &Key) {
        let theirs = self.state.signer() != key.public();
        self.checked = theirs.then(|| key.sign(&self.checked_digest()));
    }

    fn checked_by(&self, key: &PublicKey) -> bool {
        self.checked.is_some_and(|signature| key.signed(&self.checked_digest(), &signature))
    }

    fn checked_digest(&self) -> Digest {
        canon::digest("checked", self.state.written())
    }
}
