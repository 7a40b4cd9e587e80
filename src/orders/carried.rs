//! The `until arrived` lines that a draft carries forward, whatever the rules.

use super::line::Line;
use crate::collect::CollectVec;
use crate::rules::Scope;

/// Drops each line that is as the memo has it, if its file has another line that moves the same
/// unit or formation. `movers` gives those whom a statement tells to move or stand.
pub fn drop_overruled<S>(
    statements: &mut Vec<(&Line<'_>, S)>,
    memo: &[String],
    movers: impl Fn(&S) -> &[Scope],
) {
    let is_carried = |line: &Line<'_>| memo.iter().any(|kept| kept == line.text.trim());
    let typed = statements.iter().filter(|(line, _)| !is_carried(line));
    let typed = typed
        .flat_map(|(line, statement)| movers(statement).iter().map(|who| (line.commander, *who)))
        .collect_vec();
    statements.retain(|(line, statement)| {
        !is_carried(line)
            || !movers(statement).iter().any(|who| typed.contains(&(line.commander, *who)))
    });
}
