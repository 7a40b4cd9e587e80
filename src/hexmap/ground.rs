//! What lies in a hex and along its sides.

use serde::Deserialize;

use super::{Direction, Hex};

/// What covers a hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Terrain {
    /// Pasture or open ground.
    Clear,
    /// Low crops.
    Field,
    /// Open woods.
    Woods,
    /// Woods with ravines and undergrowth.
    RoughWoods,
    /// An orchard.
    Orchard,
    /// Streets and houses.
    Town,
    /// A swamp.
    Swamp,
    /// A swamp under trees.
    WoodedSwamp,
    /// Open water.
    Water,
}

impl Terrain {
    /// Every terrain.
    pub const ALL: [Terrain; 9] = [
        Self::Clear,
        Self::Field,
        Self::Woods,
        Self::RoughWoods,
        Self::Orchard,
        Self::Town,
        Self::Swamp,
        Self::WoodedSwamp,
        Self::Water,
    ];

    /// Its character in a map file.
    pub fn symbol(self) -> char {
        ['.', 'f', 'w', 'W', 'o', 't', 's', 'S', '~'][self as usize]
    }

    /// Its name in a sentence.
    pub fn name(self) -> &'static str {
        [
            "clear",
            "field",
            "woods",
            "rough woods",
            "orchard",
            "town",
            "swamp",
            "wooded swamp",
            "water",
        ][self as usize]
    }

    /// Whether it stands a level above its ground.
    pub fn screens(self) -> bool {
        matches!(
            self,
            Self::Woods | Self::RoughWoods | Self::Orchard | Self::Town | Self::WoodedSwamp
        )
    }

    /// Whether it is a swamp, wooded or not.
    pub fn is_swamp(self) -> bool {
        matches!(self, Self::Swamp | Self::WoodedSwamp)
    }
}

/// The class of a road, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RoadKind {
    /// A main road or pike.
    Main,
    /// A country road.
    Road,
    /// A farm track.
    Trail,
    /// A railroad's bed.
    Railroad,
}

impl RoadKind {
    /// Its name in a sentence.
    pub fn name(self) -> &'static str {
        ["main road", "road", "trail", "railroad"][self as usize]
    }
}

/// Something that runs along hexsides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EdgeKind {
    /// Water that can be waded anywhere.
    Stream,
    /// Water that is crossed only at bridges and fords.
    Creek,
    /// As a creek, and wider.
    River,
    /// Steep ground up to the higher of the two hexes.
    Slope,
    /// A bluff or ravine wall up to the higher of the two hexes.
    ExtremeSlope,
    /// A stone wall.
    Wall,
    /// The face of a trench or fort. It shelters only the hex that it is listed under.
    Earthworks,
}

impl EdgeKind {
    /// Its name in a sentence.
    pub fn name(self) -> &'static str {
        ["stream", "creek", "river", "slope", "extreme slope", "wall", "earthworks"][self as usize]
    }
}

/// Something in a hex besides its terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FeatureKind {
    /// A trench.
    Trench,
    /// A fort or redoubt.
    Fort,
    /// A lane worn below the fields.
    SunkenRoad,
    /// A railroad's bed, dug through a ridge.
    RailroadCut,
    /// A hillside too steep to walk along with ease.
    SlopingGround,
    /// Ledges and outcrops.
    RockyGround,
    /// Rocks among which no line can form.
    Boulders,
}

impl FeatureKind {
    /// Every kind.
    pub const ALL: [FeatureKind; 7] = [
        Self::Trench,
        Self::Fort,
        Self::SunkenRoad,
        Self::RailroadCut,
        Self::SlopingGround,
        Self::RockyGround,
        Self::Boulders,
    ];

    /// Its name in a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Trench => "trench",
            Self::Fort => "fort",
            Self::SunkenRoad => "sunken road",
            Self::RailroadCut => "railroad cut",
            Self::SlopingGround => "sloping ground",
            Self::RockyGround => "rocky ground",
            Self::Boulders => "boulders",
        }
    }
}

/// A way over water.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CrossingKind {
    /// A bridge.
    Bridge,
    /// A ford.
    Ford,
}

/// All that lies on one side of a hex.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hexside {
    /// The best road across it.
    pub road: Option<RoadKind>,
    /// A stream, creek or river along it.
    pub water: Option<EdgeKind>,
    /// A way over that water.
    pub crossing: Option<CrossingKind>,
    /// A slope or extreme slope.
    pub slope: Option<EdgeKind>,
    /// Whether a wall runs along it.
    pub wall: bool,
    /// Whether earthworks in this hex face it.
    pub earthworks: bool,
}

/// The ground in one hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// What covers it.
    pub terrain: Terrain,
    /// Its level.
    pub height: u8,
    /// Whether it has each of [`FeatureKind::ALL`].
    pub(super) features: [bool; FeatureKind::ALL.len()],
    pub(super) sides: [Hexside; 6],
}

impl Cell {
    /// What lies on that side.
    pub fn side(&self, direction: Direction) -> Hexside {
        self.sides[direction as usize]
    }

    /// Whether it has that feature.
    pub fn has(&self, kind: FeatureKind) -> bool {
        self.features[kind as usize]
    }

    /// All that lies in it besides its terrain.
    #[inline]
    pub fn features(&self) -> impl Iterator<Item = FeatureKind> + '_ {
        // Every step of a search asks, and nearly every hex has none.
        let kinds = if self.features.contains(&true) { &FeatureKind::ALL[..] } else { &[] };
        kinds.iter().copied().filter(|kind| self.has(*kind))
    }

    /// Whether earthworks face that side. The bank of a sunken road shelters as they do, but is
    /// no obstacle.
    pub fn is_dug(&self, direction: Direction) -> bool {
        self.side(direction).earthworks && !self.has(FeatureKind::SunkenRoad)
    }

    /// Whether any road passes through.
    pub fn on_road(&self) -> bool {
        self.sides.iter().any(|side| side.road.is_some())
    }
}

/// An unbroken road.
#[derive(Clone, Debug)]
pub struct Road {
    /// Its name, or nothing.
    pub name: String,
    /// Its class.
    pub kind: RoadKind,
    /// The hexes it passes, in order.
    pub hexes: Vec<Hex>,
}

/// A trickle through the middle of hexes. It shows how the land falls, and hinders nobody.
#[derive(Clone, Debug)]
pub struct Run {
    /// Its name, or nothing.
    pub name: String,
    /// The hexes it passes, in order.
    pub hexes: Vec<Hex>,
}

/// A watercourse, a wall or a set of slopes.
#[derive(Clone, Debug)]
pub struct Edge {
    /// Its name, or nothing.
    pub name: String,
    /// What it is.
    pub kind: EdgeKind,
    /// The hexsides it lies on.
    pub sides: Vec<(Hex, Direction)>,
}

/// A bridge or a ford.
#[derive(Clone, Debug)]
pub struct Crossing {
    /// Its name, or nothing.
    pub name: String,
    /// Which it is.
    pub kind: CrossingKind,
    /// The hexside it spans.
    pub side: (Hex, Direction),
}

/// How a place is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PlaceKind {
    /// A single building.
    House,
    /// A summit.
    Hill,
    /// A few buildings.
    Village,
    /// A name alone.
    Area,
}

/// A name on the map.
#[derive(Clone, Debug)]
pub struct Place {
    /// The name.
    pub name: String,
    /// How it is drawn.
    pub kind: PlaceKind,
    /// Where.
    pub hex: Hex,
}
