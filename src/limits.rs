//! Caps on what is read from files and from the opponent, each well above real use.

/// Bytes in one scenario, map, army or table file.
pub const SCENARIO_FILE_BYTES: usize = 2 << 20;

/// Rows, and likewise columns, of a map with all its sheets.
pub const MAP_SPAN: i16 = 400;

/// Units in both armies together, leaders and wagons included.
pub const UNITS: usize = 2_000;

/// Turns in a scenario.
pub const TURNS: usize = 2_000;

/// Lines of orders in one turn, and likewise of standing orders.
pub const ORDER_LINES: usize = 4_000;

/// Bytes in one line of orders.
pub const ORDER_LINE_BYTES: usize = 1_000;

/// Files that one scenario includes.
pub const SCENARIO_INCLUDES: usize = 16;

/// Hexes and rectangles in one area.
pub const AREA_PARTS: usize = 400;

/// Hexes that a force may choose its entry from.
pub const ENTRY_HEXES: usize = 2_000;

/// Sheets of a map.
pub const MAP_SHEETS: usize = 26;

/// Bytes in one saved mail, thread or mailbox.
pub const MAIL_BYTES: usize = 64 << 20;

/// Bytes that one armored block inflates to.
pub const BLOCK_BYTES: usize = 32 << 20;

/// Bytes that all the blocks of one file inflate to, damaged ones included.
pub const INFLATED_BYTES: usize = 128 << 20;

/// Tables and arrays in all the blocks of one file. Each takes far more memory than it does text.
pub const TABLES: usize = 1_000_000;

/// Different blocks in one file.
pub const BLOCKS: usize = 50_000;

/// Encoded attachments within encoded attachments.
pub const ATTACHMENT_DEPTH: usize = 8;

/// Bytes in a typed file: orders, roll requests or a key.
pub const TYPED_FILE_BYTES: usize = 1 << 20;

/// Bytes in one document, state file or amendment.
pub const DOCUMENT_BYTES: usize = 32 << 20;

/// Levels of tables and arrays in a document.
pub const NESTING: usize = 32;

/// Documents in the mail that one command reads.
pub const DOCUMENTS: usize = 200_000;

/// Notices of one side that a journal keeps, beyond one for each step.
pub const SPARE_NOTICES: u64 = 16;

/// Characters in a player's name, and in an attachment's.
pub const NAME_CHARS: usize = 100;

/// Characters in a turn's note.
pub const NOTE_CHARS: usize = 4_000;

/// Files attached to one turn.
pub const ATTACHMENTS: usize = 16;

/// Days in a deadline.
pub const DEADLINE_DAYS: u32 = 3_650;

/// Dice in one turn of a dice game.
pub const DICE: u32 = 2_000;

/// Sides of a die in a dice game.
pub const DIE_SIDES: u32 = 1_000_000;

/// Characters in the purpose of a roll.
pub const PURPOSE_CHARS: usize = 200;

/// Special rules in a scenario, and likewise variants and objectives.
pub const SCENARIO_RULES: usize = 200;

/// Bytes in the enforced part of one written order.
pub const PLAN_BYTES: usize = 160;

/// Bytes of prose with one written order.
pub const PROSE_BYTES: usize = 300;

/// Trains of one army.
pub const TRAINS: usize = 20;

/// Points on the route of a hidden train.
pub const ROUTE_POINTS: usize = 4;

/// The largest whole number that every JSON reader keeps exactly.
pub const LARGEST_INTEGER: u64 = (1 << 53) - 1;
