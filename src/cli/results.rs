//! A dice game's requests and results, as `verify` gives them in JSON.

use serde_json::{Value, json};

use crate::collect::CollectVec;
use crate::player::RolledTurn;
use crate::rule_sets::dice::report::{Landed, Record, Standing};

/// A line's part of `results[]`, each with the fields of `common`.
pub fn line_json(line: &Record, common: &Value) -> Vec<Value> {
    let one = |Landed { label, faces, value, .. }: &Landed| {
        let mut json = common.clone();
        json["line"] = line.place.into();
        json["request"] = line.words.as_str().into();
        json["purpose"] = line.purpose.as_str().into();
        json["label"] = label.as_str().into();
        json["faces"] = json!(faces);
        json["value"] = json!(value);
        json["secret"] = (line.standing != Standing::Public).into();
        json
    };
    line.results.iter().map(one).collect_vec()
}

/// `results[]`
pub fn json(turns: &[RolledTurn]) -> Value {
    let of = |(turn, line): (&RolledTurn, _)| {
        line_json(
            line,
            &json!({ "step": turn.step, "mover": turn.mover, "undone": turn.is_undone }),
        )
    };
    RolledTurn::lines(turns).flat_map(of).collect()
}

/// `secrets[]`
pub fn secrets_json(turns: &[RolledTurn]) -> Value {
    let one = |(turn, line): (&RolledTurn, &Record)| {
        let text = if let Standing::Unsealed(text) = &line.standing { Some(text) } else { None };
        json!({
            "step": turn.step, "mover": turn.mover, "line": line.place, "request": line.words,
            "name": line.purpose, "text": text,
            "opened": !matches!(line.standing, Standing::Shut | Standing::Waiting),
        })
    };
    RolledTurn::lines(turns).filter(|(_, line)| line.is_pledge).map(one).collect()
}
