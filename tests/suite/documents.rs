//! Known answers, and the form of documents, keys and state files.

use adjutant::dice::Dice;
use adjutant::game::Game;
use adjutant::protocol::{
    Address, Commitment, Digest, Document, DocumentError, Envelope, Key, KeyError, Overflow,
    Packing, Patch, PublicKey, SealKey, StateFile, StateFileError, canon, dice_key, toml_text,
};
use adjutant::rule_sets::dice::rules::Rolls;
use adjutant::side::Side;
use miniz_oxide::deflate::compress_to_vec_zlib;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::players::*;

fn vectors() -> Value {
    toml_text::parse(include_str!("../protocol-vectors.toml")).unwrap()
}

fn known<T: std::str::FromStr>(table: &str, name: &str) -> T {
    vectors()[table][name].as_str().unwrap().parse().ok().unwrap()
}

#[test]
fn canon_digest_and_signature_match_the_vectors() {
    assert_eq!(key(1).public(), known("keys", "mover_public"));
    assert_eq!(key(2).public(), known("keys", "resolver_public"));
    let note = "H\u{e9}bert says \"go\"\n\tnow\u{1}";
    let body =
        json!({ "z": { "b": true, "a": -1 }, "step": 7, "orders": ["a", "b"], "note": note });
    assert_eq!(canon::canon(&body), known::<String>("document", "canon"));
    let digest = canon::digest("turn", &body);
    assert_eq!(digest, known("document", "digest"));
    assert_eq!(key(1).sign(&digest), known("document", "mover_signature"));
}

#[test]
fn seeds_dice_and_seal_keys_match_the_vectors() {
    let (game, basis) = (known("seeds", "game"), known("seeds", "basis"));
    let commitments = [1, 2].map(|number| Commitment::new(&key(number), &game, 7, basis));
    assert_eq!(commitments[0].hash, known("seeds", "mover_commitment"));
    let mover = commitments[0].seed(&key(1), &game, 7).unwrap();
    let resolver = commitments[1].seed(&key(2), &game, 7).unwrap();
    assert_eq!((mover, resolver), (known("seeds", "mover_seed"), known("seeds", "resolver_seed")));
    assert_eq!(commitments[0].seed(&key(2), &game, 7), None);

    let dice = dice_key(&game, 7, &mover, &resolver);
    assert_eq!(dice, known("dice", "key"));
    for sides in [6, 10, 3_000_000_000] {
        let mut stream = Dice::from_key(&dice.0);
        let faces: Vec<_> = (0..12).map(|_| stream.roll(sides, "").face).collect();
        assert_eq!(json!(faces), vectors()["dice"][format!("d{sides}")]);
    }

    let seal = SealKey::derive(&key(1), &game, 7, &known("sealed", "parent"));
    assert_eq!(seal.reveal(), known("sealed", "mover_seal_key"));
    assert_eq!(seal.hash(), known("sealed", "key_hash"));
    assert_eq!(Digest(*seal.secret_dice(&dice)), known("sealed", "secret_dice_key"));
}

/// The vectors' seal key, and the turn in which its envelope opens.
fn seal_and_address() -> (SealKey, Address) {
    let game = known("seeds", "game");
    let seal = SealKey::derive(&key(1), &game, 7, &known("sealed", "parent"));
    (seal, Address { game, step: 7, side: Side::Union })
}

#[test]
fn envelopes_match_the_vectors() {
    let ((seal, to), text) = (seal_and_address(), known::<String>("envelope", "text"));
    let sealed = |padded: &[u8]| Envelope::seal(&seal, to, known("envelope", "nonce"), padded);
    let plain = sealed(&Packing::Plain.pack(&text, 300).unwrap()).unwrap();
    assert_eq!(plain.ciphertext, known::<String>("envelope", "revision_1"));
    for revision in [1, 2] {
        let ciphertext = known("envelope", &format!("revision_{revision}"));
        let envelope = Envelope { ciphertext, ..plain.clone() };
        assert_eq!(envelope.size(), Some(Packing::under(revision).size(300)));
        assert_eq!(*envelope.open(&seal, to, Packing::under(revision)).unwrap(), text);
    }
    let mut stream = hex::decode(known::<String>("envelope", "stream")).unwrap();
    stream.resize(150, b' ');
    assert_eq!(hex::encode(&*Packing::Deflated.pack(&text, 300).unwrap()), hex::encode(stream));
}

#[test]
fn a_deflated_envelope_has_one_size_and_inflates_no_further_than_its_room() {
    let (seal, to) = seal_and_address();
    let opened = |padded: &[u8]| {
        let envelope = Envelope::seal(&seal, to, known("envelope", "nonce"), padded).unwrap();
        assert_eq!(envelope.size(), Some(2_048));
        envelope.open(&seal, to, Packing::Deflated).map(|text| String::clone(&text))
    };
    // Some of these streams end in the byte that pads them.
    for text in (0..300).chain([4_096]).map(|length| "a".repeat(length)) {
        assert_eq!(opened(&Packing::Deflated.pack(&text, 4_096).unwrap()), Some(text));
    }
    let long = "a".repeat(4_097);
    assert_eq!(Packing::Deflated.pack(&long, 4_096), Err(Overflow { needed: 4_097, size: 4_096 }));
    let noise: String = (0..64).map(|it| Digest::of([it]).to_string()).collect();
    assert_eq!(Packing::Deflated.pack(&noise, 4_096).unwrap_err().size, 2_048);

    let padded = |bytes: &[u8]| [bytes, &vec![b' '; 2_048 - bytes.len()]].concat();
    let mut spoilt = compress_to_vec_zlib(b"{}", 9);
    *spoilt.last_mut().unwrap() ^= 1;
    let [bomb, no_text] = [long.as_bytes(), b"\xff"].map(|it| compress_to_vec_zlib(it, 9));
    for contents in [&bomb[..], &no_text, &spoilt, b"{}"] {
        assert_eq!(opened(&padded(contents)), None);
    }
}

#[test]
fn canon_sorts_by_utf8_bytes_and_escapes_no_more_than_it_must() {
    let value = json!({ "\u{10000}": 1, "\u{ff5e}": "\u{7f}/\u{2028}\u{1f}\u{8}", "a": 1, "B": 1 });
    let expected = "{\"B\":1,\"a\":1,\"\u{ff5e}\":\"\u{7f}/\u{2028}\\u001f\\b\",\"\u{10000}\":1}";
    assert_eq!(canon::canon(&value), expected);
    for text in [r#"{"b":1,"a":1}"#, r#"{"a":1,"a":1}"#, "[1, 2]", r#""\u0041""#] {
        assert!(canon::parse(text).is_err(), "{text}");
    }
}

#[test]
fn only_exact_values_nested_within_the_limit_are_allowed() {
    let nested = |depth| (0..depth).fold(json!(1), |inner, _| json!([inner]));
    let largest = (1i64 << 53) - 1;
    for good in [json!(largest), json!(-largest), nested(32)] {
        assert_eq!(canon::check(&good), Ok(()));
    }
    for bad in [json!(largest + 1), json!(i64::MIN), json!(1.0), json!([null]), nested(33)] {
        assert!(canon::check(&bad).is_err(), "{bad}");
    }
    assert!(toml_text::parse(&format!("a = {}", "[".repeat(100_000))).is_err());
    assert!(toml_text::parse("when = 2030-01-01").is_err());
}

fn a_turn() -> Document {
    dice_game().0.sign(public(&["2d6 fire"]))
}

#[test]
fn a_document_has_one_form() {
    let edits: [fn(&mut Value); 7] = [
        |body| body["extra"] = json!(1),
        |body| body["commitment"]["extra"] = json!(1),
        |body| body["note"] = json!(""),
        |body| body["attachments"] = json!([]),
        |body| body["side"] = json!({ "host": {} }),
        |body| body["signed_at"] = json!("yesterday"),
        |body| body["seed"] = json!("AB".repeat(32)),
    ];
    let turn = a_turn();
    for edit in edits {
        let read = Document::from_value(&forged_value(&turn, &key(1), edit));
        assert!(matches!(read, Err(DocumentError::Malformed(_))), "{read:?}");
    }
    let beside = format!("extra = 1\n{}", turn.to_toml());
    assert_says(Document::from_toml(&beside).unwrap_err(), &["unknown field `extra`"]);
}

#[test]
fn layout_and_comments_change_nothing() {
    let turn = a_turn();
    let relaid = toml::to_string_pretty(&turn.to_value()).unwrap().replace('\n', "\r\n");
    assert_eq!(Document::from_toml(&format!("# mine\r\n{relaid}")), Ok(turn));
}

#[test]
fn a_newer_format_is_told_from_damage() {
    let newer = json!({ "format": 2, "kind": "truce", "ratio": 0.5 });
    assert_says(
        Document::from_value(&newer).unwrap_err(),
        &["format 2", "format 1", "upgrade adjutant"],
    );
    let text = a_turn().to_toml();
    for cut in 0..text.trim_end().len() {
        let error = Document::from_toml(&text[..cut]).unwrap_err();
        assert!(!error.to_string().contains("upgrade"), "{error}");
    }
}

#[test]
fn weak_keys_are_refused() {
    let identity = format!("01{}", "00".repeat(31));
    for weak in [identity, "00".repeat(32), format!("ec{}7f", "ff".repeat(30))] {
        assert_eq!(weak.parse::<PublicKey>(), Err(KeyError::Weak));
    }
}

#[test]
fn a_key_file_reads_back_and_its_errors_never_quote_it() {
    let key = Key::new("H\u{e9}bert \"Paul\"", &[0xab; 32]).unwrap();
    let text = key.to_file_text();
    let read = Key::from_file_text(&text).unwrap();
    assert_eq!((read.name(), read.public()), ("H\u{e9}bert \"Paul\"", key.public()));
    let error = |text: &str| Key::from_file_text(text).err().unwrap();
    assert_eq!(error(&text.replace("abababab\"", "abababac\"")), KeyError::Damaged);
    assert_eq!(error(&text[..text.len() - 2]), KeyError::NotKeyFile);
    assert_eq!(Key::new(" \u{200b}", &[1; 32]).err(), Some(KeyError::Name));
}

#[test]
fn every_edit_to_a_state_file_shows() {
    let (host, guest) = dice_game();
    let text = guest.game().state_file(Some(&guest.key)).unwrap();
    let file = StateFile::from_toml(&text).unwrap();
    assert!(file.vouched_for_by(&guest.key.public()) && file.vouched_for_by(&host.key.public()));
    assert_eq!(Game::<Rolls>::from_state_file(file).unwrap().step(), 1);
    let value = toml_text::parse(&text).unwrap();
    for leaf in leaves(&value).iter().filter(|leaf| !["/kind", "/format"].contains(&leaf.as_str()))
    {
        let mut edited = value.clone();
        alter(edited.pointer_mut(leaf).unwrap());
        assert!(matches!(StateFile::from_value(edited), Err(StateFileError::Altered(_))), "{leaf}");
    }
}

#[test]
fn differences_name_items_and_cannot_steer_a_terminal() {
    let old = json!({ "units": [{ "id": "3-17", "men": 5 }], "woods": ["1.01", "1.03"], "x": 1 });
    let new = json!({
        "units": [{ "id": "3-17", "men": 9 }], "woods": ["1.01", "1.02", "1.03"], "\u{1b}": "a\nb",
    });
    let expected = [
        "units.3-17.men: 5 becomes 9",
        "woods: \"1.02\" is added",
        "x: 1 is removed",
        "\"\\U0000001b\": \"a\\nb\" is added",
    ];
    assert_eq!(Patch::describe(&old, &new), expected);
}

fn any_table() -> impl Strategy<Value = Value> {
    let text = || "[ab.\"\\\\\n\r\t\u{0}\u{7f}\u{85}\u{feff}\u{2028}\u{e9}\u{1f600} ]{0,6}";
    let leaf = prop_oneof![
        any::<bool>().prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        text().prop_map(Value::from),
    ];
    let table =
        move |inner| prop::collection::btree_map(text(), inner, 0..4).prop_map(|t| json!(t));
    let value = leaf.prop_recursive(3, 24, 4, move |inner| {
        prop_oneof![prop::collection::vec(inner.clone(), 0..9).prop_map(Value::from), table(inner)]
    });
    table(value.boxed())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_table_survives_its_file_and_its_patch(old in any_table(), new in any_table()) {
        let saved = adjutant::text::decode(toml_text::write(&new).as_bytes()).unwrap();
        prop_assert_eq!(&toml_text::parse(&saved).unwrap(), &new);
        prop_assert_eq!(&Patch::between(&old, &new).apply(&old).unwrap(), &new);
        prop_assert_eq!(Patch::describe(&old, &new).is_empty(), old == new);
    }
}

/// This has teeth under `cargo test --features serde_json/preserve_order`.
#[test]
fn the_order_in_which_a_table_was_filled_changes_nothing() {
    use adjutant::protocol::{Patch, toml_text};
    let (old, new) = (json!({ "d": 1, "c": 1 }), json!({ "b": [{ "z": 1, "y": 1 }], "a": 1 }));
    assert_eq!(canon::canon(&new), r#"{"a":1,"b":[{"y":1,"z":1}]}"#);
    assert!(canon::parse(r#"{"b":1,"a":1}"#).is_err());
    let patch = Patch::between(&old, &new);
    let paths: Vec<_> = patch.0.iter().map(|change| change.path.join(".")).collect();
    assert_eq!(paths, ["c", "d", "a", "b"]);
    assert_eq!(patch.apply(&old).unwrap().to_string(), canon::canon(&new));
    assert_eq!(toml_text::parse("b = 1\na = 1\n").unwrap().to_string(), r#"{"a":1,"b":1}"#);
}
