//! 10.3b and 10.4: commands that must give way.

use serde::{Deserialize, Serialize};

/// What the ledger has done to a command, and all can see in its next movement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Setback {
    /// 10.3b: its attack has stopped.
    Stopped,
    /// Page 26: its defence has failed.
    Beaten,
    /// Page 26: it has fought too long with no order.
    Orderless,
}
