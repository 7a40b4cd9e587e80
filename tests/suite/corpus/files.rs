//! A corpus's files: JSON under zlib, in tests/frozen/revision-N.

use std::fs;
use std::path::{Path, PathBuf};

use adjutant::protocol::Digest;
use adjutant::side::Side;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The games that were recorded under one revision of the rules.
#[derive(Clone, Copy)]
pub struct Corpus {
    pub revision: u32,
}

pub const FIRST: Corpus = Corpus { revision: 1 };
pub const SECOND: Corpus = Corpus { revision: 2 };

/// A game: what its players chose, and what the released program made of it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    /// That of its corpus.
    #[serde(skip)]
    pub revision: u32,
    /// The name of its scenario under `scenarios/`.
    pub scenario: String,
    pub options: Vec<String>,
    pub sealed_orders: bool,
    pub host: Side,
    /// Gives every nonce, salt and basis, and so the dice.
    pub seed: String,
    /// The field that it takes up, if it continues another game.
    pub continues: Option<Value>,
    /// The digest of the position of state 0.
    pub opening: String,
    pub steps: Vec<Step>,
    /// The final score as the last step leaves it, with no ledger revealed and with both.
    pub final_scores: [String; 2],
    /// The result, if it was played out.
    pub verdict: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// Turns that the mover could not have played.
    pub refused: Vec<Refused>,
    pub played: Choice,
    /// The digests of the signed turn and of its state.
    pub turn: String,
    pub state: String,
    pub score: String,
    /// Special rules that take effect here: the released program, given the scenario without one,
    /// came to another position, ledger or refusal. From revision 2 also options, as `option NAME`.
    pub shows: Vec<String>,
}

/// A turn in the strict grammar, or a proposal and its answer.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    pub public: Vec<String>,
    pub secret: Vec<String>,
    pub standing: Vec<String>,
    pub proposal: Option<Value>,
    pub accept: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Refused {
    pub tried: Choice,
    /// Each as `CHECK LINE RULE`, like `owner secret:2 8.3`. A proposal has none.
    pub mistakes: Vec<String>,
    /// Whether it is also signed and sent, for the resolver to refuse.
    pub sent: bool,
}

impl Corpus {
    fn path(self, name: &str) -> PathBuf {
        let folder = format!("tests/frozen/revision-{}", self.revision);
        Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(name)
    }

    fn read<T: DeserializeOwned>(self, name: &str) -> T {
        let packed = fs::read(self.path(&format!("{name}.json.zlib"))).unwrap();
        serde_json::from_slice(&miniz_oxide::inflate::decompress_to_vec_zlib(&packed).unwrap())
            .unwrap()
    }

    fn listing(self, folder: &str) -> Vec<String> {
        let files = fs::read_dir(self.path(folder)).unwrap().map(|file| file.unwrap().file_name());
        let mut names: Vec<_> = files
            .filter_map(|file| Some(file.to_str()?.strip_suffix(".json.zlib")?.into()))
            .collect();
        names.sort();
        names
    }

    /// The names of all the games, in order.
    pub fn names(self) -> Vec<String> {
        self.listing("games")
    }

    /// The SHA-256 of what `sha256sum games/* scenarios/*` prints, with the names in order.
    pub fn digest(self) -> String {
        let mut files = Vec::new();
        for folder in ["games", "scenarios"] {
            files.extend(
                self.listing(folder).iter().map(|name| format!("{folder}/{name}.json.zlib")),
            );
        }
        files.sort();
        let line =
            |file: &String| format!("{}  {file}\n", Digest::of(fs::read(self.path(file)).unwrap()));
        Digest::of(files.iter().map(line).collect::<String>()).to_string()
    }

    pub fn record(self, name: &str) -> Record {
        Record { revision: self.revision, ..self.read(&format!("games/{name}")) }
    }

    /// A scenario's whole table. What scenarios share is stored once, and named under `include`.
    pub fn scenario(self, name: &str) -> Value {
        let mut table: serde_json::Map<_, _> = self.read(&format!("scenarios/{name}"));
        let Some(Value::Object(parts)) = table.remove("include") else { panic!("{name}") };
        for (key, part) in parts {
            table.insert(key, self.read(&format!("scenarios/{}", part.as_str().unwrap())));
        }
        table.into()
    }
}
