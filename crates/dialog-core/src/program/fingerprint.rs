//! Hashes of what a writer wrote. Saves hold them, so how they are computed never changes.

use xxhash_rust::xxh3::xxh3_64;

/// What the fingerprint of a loop's jump back is made from.
pub(crate) const END_OF_ROUND: &str = "<</for>>";

/// What a fingerprint is of, kept in its lowest bits. A rewording keeps its kind.
///
/// Kinds 1 to 15 take four bits. Any other kind takes eight, of which the lowest four are zero.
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
    /// One side of a condition.
    Branch = 0x10,
    /// One alternative of a `vary`.
    Alternative = 0x20,
    Label = 0x30,
}

const SHORT_KIND: u32 = 0xf;
const LONG_KIND: u32 = 0xff;
/// Set in a condition that says the opposite of its canonical form.
const NEGATED: u32 = 0x100;

impl Kind {
    pub(crate) fn fingerprint(self, content: &str) -> u32 {
        self.with_hash(xxh3_64(content.as_bytes()) as u32)
    }

    /// A fingerprint of this kind, made from a hash or from a fingerprint of another kind.
    pub(crate) fn with_hash(self, hash: u32) -> u32 {
        (hash & !kind_bits(self as u32)) | self as u32
    }

    #[inline]
    pub(crate) fn has(self, fingerprint: u32) -> bool {
        fingerprint & kind_bits(self as u32) == self as u32
    }
}

#[inline]
fn kind_bits(fingerprint: u32) -> u32 {
    if fingerprint & SHORT_KIND == 0 { LONG_KIND } else { SHORT_KIND }
}

/// A fingerprint with all but its kind taken away.
pub(crate) fn kind_of(fingerprint: u32) -> u32 {
    fingerprint & kind_bits(fingerprint)
}

pub(crate) fn same_kind(a: u32, b: u32) -> bool {
    kind_of(a) == kind_of(b)
}

pub(crate) fn is_one_of(fingerprint: u32, kinds: &[Kind]) -> bool {
    kinds.iter().any(|kind| kind.has(fingerprint))
}

/// Whether a fingerprint is of words that a player reads, and so says which node this is.
pub(crate) fn is_distinctive(fingerprint: u32) -> bool {
    is_one_of(fingerprint, &[Kind::Line, Kind::Offer, Kind::Link, Kind::Input])
}

/// Whether a fingerprint is of a goto or a call, and so holds a hash of a node's name.
pub(crate) fn is_jump(fingerprint: u32) -> bool {
    is_one_of(fingerprint, &[Kind::Goto, Kind::Call])
}

/// A fingerprint that stays the same when the node that it leads to is renamed.
pub(crate) fn without_target(fingerprint: u32) -> u32 {
    if is_jump(fingerprint) { kind_of(fingerprint) } else { fingerprint }
}

/// The fingerprint of a condition, given that of its canonical form.
pub(crate) fn condition(canonical: u32, is_negated: bool) -> u32 {
    if is_negated { canonical | NEGATED } else { canonical & !NEGATED }
}

/// The fingerprint of the branch that runs when a condition `holds`, or does not. The `else` of `$a gt 1` and
/// the first branch of `$a lte 1` have the same one.
pub(crate) fn branch(condition: u32, holds: bool) -> u32 {
    Kind::Branch.with_hash(if holds { condition } else { condition ^ NEGATED })
}

/// The hash by which a save knows the name of a record's field.
pub(crate) fn of_field(name: &str) -> u32 {
    xxh3_64(name.as_bytes()) as u32
}

/// Makes a fingerprint of several parts. Each part says where it ends, so different parts never run together.
#[derive(Default)]
pub(crate) struct Hasher(Vec<u8>);

impl Hasher {
    pub(crate) fn tag(&mut self, tag: u8) {
        self.0.push(tag);
    }

    pub(crate) fn count(&mut self, count: u32) {
        self.0.extend(count.to_le_bytes());
    }

    pub(crate) fn number(&mut self, number: f64) {
        self.0.extend(number.to_le_bytes());
    }

    pub(crate) fn text(&mut self, text: &str) {
        self.count(text.len() as u32);
        self.0.extend(text.as_bytes());
    }

    /// The fingerprint of all that was added since the last one.
    pub(crate) fn finish(&mut self, kind: Kind) -> u32 {
        let fingerprint = kind.with_hash(xxh3_64(&self.0) as u32);
        self.0.clear();
        fingerprint
    }
}
