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

/// Bytes that the whole blocks of one file inflate to.
pub const INFLATED_BYTES: usize = 128 << 20;

/// How many times its own length a block may inflate to. Real mail comes to 6.
pub const INFLATION: usize = 20;

/// Bytes of memory that a block's documents may take for each of its own. Real mail comes to 60.
pub const MEMORY_PER_BYTE: usize = 150;

/// Bytes that the blocks of one command may take beyond those two, for mail that repeats itself.
pub const RESERVE: usize = 64 << 20;

/// Bytes of memory for one block's documents. A dice game of 5,000 steps takes 51 MiB.
pub const BLOCK_MEMORY: usize = 128 << 20;

/// Bytes of memory for all the documents that one command reads: a full block, and as much again.
pub const POST_MEMORY: usize = 2 * BLOCK_MEMORY;

/// Unreadable documents after which the rest of a block is not looked at.
pub const UNREADABLE: usize = 32;

/// Different whole blocks and parts in one file.
pub const BLOCKS: usize = 50_000;

/// Bytes in the compressed rich text of an Outlook message.
pub const RICH_TEXT_BYTES: usize = 4 << 20;

/// Encoded attachments within encoded attachments.
pub const ATTACHMENT_DEPTH: usize = 8;

/// Bytes in a typed file: orders, roll requests or a key.
pub const TYPED_FILE_BYTES: usize = 1 << 20;

/// Bytes in one document, state file or amendment. Gettysburg's state file has 330,000.
pub const DOCUMENT_BYTES: usize = 4 << 20;

/// Tables and arrays in one document or TOML file. Each takes far more memory than it does text.
pub const TABLES: usize = 50_000;

/// Values in one document or TOML file.
pub const VALUES: usize = 250_000;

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

/// Dice that one die may lead to, by exploding or being rolled again.
pub const CHAIN: u32 = 100;

/// Brackets within brackets in a roll.
pub const BRACKETS: usize = 8;

/// Cards in a deck, and likewise faces in the list of a die.
pub const CARDS: u32 = 1_000;

/// Bytes in the name of a card, a face, a die or a deck.
pub const LABEL_BYTES: usize = 60;

/// Decks that both players draw from.
pub const DECKS: usize = 100;

/// Cards in all of a game's decks together, and likewise moves in its private decks.
pub const CARDS_IN_PLAY: usize = 5_000;

/// Secrets that one side of a dice game has not opened.
pub const SECRETS: usize = 100;

/// Bytes in a secret's name.
pub const SECRET_NAME_BYTES: usize = 200;

/// Bytes to which every sealed text is padded.
pub const SEALED_BYTES: usize = 200;

/// Minutes from a beacon roll to its round: thirty days.
pub const BEACON_MINUTES: u32 = 43_200;
/// Time enough to paste a post, and for a clock that is a little slow.
pub const USUAL_BEACON_MINUTES: u32 = 10;

/// Different beacon rolls that one command reads, and likewise rounds.
pub const BEACON_ROLLS: usize = 5_000;

/// Dice in all of those rolls.
pub const BEACON_DICE: usize = 500_000;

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
