//! Hashes of what a writer wrote. Saves hold them, so how they are computed never changes.

/// The kind of op that a fingerprint belongs to, kept in its lowest bits. A rewording keeps its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Ops that only give a node its shape.
    Structure = 0,
    Line = 1,
    Menu = 2,
    Offer = 3,
    Link = 4,
    Set = 5,
    Input = 6,
    Condition = 7,
    Once = 8,
    Vary = 9,
    Goto = 10,
    Call = 11,
    Items = 12,
    Command = 13,
    Return = 14,
    Gather = 15,
}

const KIND_BITS: u32 = 0xf;

impl Kind {
    pub(crate) fn fingerprint(self, content: &str) -> u32 {
        (xxhash_rust::xxh3::xxh3_64(content.as_bytes()) as u32 & !KIND_BITS) | self as u32
    }

    #[inline]
    pub(crate) fn has(self, fingerprint: u32) -> bool {
        fingerprint & KIND_BITS == self as u32
    }
}

pub(crate) fn same_kind(a: u32, b: u32) -> bool {
    a & KIND_BITS == b & KIND_BITS
}

/// Whether a fingerprint is of words that a player reads, and so says which node this is.
pub(crate) fn is_distinctive(fingerprint: u32) -> bool {
    [Kind::Line, Kind::Offer, Kind::Link, Kind::Input].iter().any(|kind| kind.has(fingerprint))
}
