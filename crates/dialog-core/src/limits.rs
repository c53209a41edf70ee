//! The sizes past which input is refused. Below them, time and memory grow linearly.

/// Bytes in one script or save.
pub const FILE_BYTES: usize = 64 << 20;
/// Bytes in one catalog, which holds every script's texts twice over, with notes.
pub const CATALOG_BYTES: usize = 2 << 30;
/// How deep blocks, lists, expressions and markup may nest.
pub const NESTING: usize = 128;
/// How many calls and includes may be open at once.
pub const CALL_DEPTH: usize = 1024;
/// Steps in a row with no line, menu or wait.
pub const SILENT_STEPS: u32 = 1_000_000;
/// Bytes in a text value.
pub const STRING_BYTES: usize = 1 << 20;
/// Values in one list or record, those inside them included. A text counts one more for each 100 bytes.
pub const COLLECTION_SIZE: usize = 100_000;
/// How deep lists and records may stand inside one another.
pub const COLLECTION_DEPTH: usize = 32;
