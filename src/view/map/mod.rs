//! A [`Scene`](super::Scene) as SVG, PNG or plain text.

mod canvas;
pub(super) mod facts;
pub(super) mod geometry;
mod ground;
pub(super) mod legend;
mod lines;
mod locate;
mod names;
mod overlay;
mod palette;
mod png;
pub(super) mod svg;
mod text;
pub(super) mod troops;
mod window;

pub use locate::{Unplaced, locate};
pub use png::{Undrawn, png};
pub use svg::svg;
use svg::{Layer, Piece};
pub use text::text;
pub use window::Window;
