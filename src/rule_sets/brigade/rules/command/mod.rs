//! Rules 8.3 to 8.11: written orders. They live in a side's ledger, which the public rules never
//! read.

mod attacks;
mod binding;
mod duty;
mod ledger;
mod opening;
mod plan;
mod roll;
mod secret;
mod secret_order;
mod setback;
mod staff;
mod stance;
mod succession;
mod vetting;
mod write;

pub use attacks::note_attack;
pub use binding::commands;
pub(crate) use binding::is_engaged;
pub use duty::{Duty, Goal};
pub use ledger::{Book, Dispatch, HiddenTrain, Ledger};
pub use plan::{Plan, Stage, Task};
pub(crate) use roll::{initiative_needed, is_stoppage_turn};
pub use secret::Secret;
pub use secret_order::{Delivery, SecretOrder};
pub use setback::Setback;
pub(crate) use staff::fate;
pub(crate) use stance::step_back;
pub use stance::{Change, Stance, stance};
pub(crate) use succession::{first_holder, heir, officer, own_post};
pub(crate) use vetting::is_in_being;
pub(crate) use write::{command_points, dispatch, ride};
