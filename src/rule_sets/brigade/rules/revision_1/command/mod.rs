//! Rules 8.3 to 8.11: written orders.

mod aides;
pub(super) mod orders;
mod roll;
