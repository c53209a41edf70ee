//! The flat arrays and the one block of text that a program consists of.

use ecow::EcoString;

use super::{ChoiceInfo, Code, Instr, NodeId, Op, OpId, Scope, TextId, VariableId};
use crate::{
    names::NameKind,
    story::NodeKind,
    text::{Part, Spacing},
    value::Type,
};

/// A run of entries in one of the tables, or of bytes in the block of text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
pub(crate) struct Extent {
    pub start: u32,
    pub len: u32,
}

impl Extent {
    #[inline]
    pub(crate) fn range(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start as usize).saturating_add(self.len as usize)
    }

    /// Its entries, or none if it lies outside the table.
    #[inline]
    pub(crate) fn of<T>(self, table: &[T]) -> &[T] {
        table.get(self.range()).unwrap_or_default()
    }

    /// Appends words to a block of text.
    pub(crate) fn append(block: &mut String, words: &str) -> Self {
        let start = block.len() as u32;
        block.push_str(words);
        Self { start, len: words.len() as u32 }
    }

    /// Appends entries to a table.
    pub(crate) fn extend<T>(table: &mut Vec<T>, entries: impl IntoIterator<Item = T>) -> Self {
        let start = table.len();
        table.extend(entries);
        Self { start: start as u32, len: (table.len() - start) as u32 }
    }
}

/// Every id in here is in range: the compiler makes them so, and a pack's are checked as it is read.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
pub(crate) struct Tables {
    /// Every string, end to end.
    pub text: String,
    pub ops: Vec<Op>,
    /// For each op, a hash of what the writer wrote, by which saves find it again.
    pub fingerprints: Vec<u32>,
    /// For each op, where in its node's file it is written.
    pub offsets: Vec<u32>,
    /// In the order of their ops.
    pub nodes: Vec<NodeEntry>,
    pub files: Vec<FileEntry>,
    pub texts: Vec<TextEntry>,
    pub details: Vec<Details>,
    pub parts: Vec<Part<Extent>>,
    pub args: Vec<ArgEntry>,
    /// Pairs of a language tag and a translation.
    pub translations: Vec<(Extent, Extent)>,
    /// Only in a pack. Sorted by text and hash.
    pub read_ahead: Vec<ReadTranslation>,
    /// The name of each language that the scripts are in.
    pub script_languages: Vec<Extent>,
    /// The line that declares each command. The [free](crate::vocabulary::Signature::is_free) one has none.
    pub commands: Vec<Option<Extent>>,
    pub code: Vec<Instr>,
    pub names: Vec<Extent>,
    pub choices: Vec<ChoiceInfo>,
    /// The locals that choices keep.
    pub kept: Vec<VariableId>,
    pub node_sets: Vec<Vec<NodeId>>,
    /// Those of nodes and of texts.
    pub tags: Vec<Extent>,
    pub variables: Vec<VariableEntry>,
    /// The variables that any translation may read. Their values follow each text's own.
    pub grammar: Vec<VariableId>,
    /// A hash of the name of each field that a record is written with, sorted.
    pub fields: Vec<u32>,
    /// Each node that uses a local which crosses includes, with that local.
    pub shared_locals: Vec<(NodeId, VariableId)>,
    /// Whether an include is part of the includer's visit, rather than a visit of its own.
    pub includes_share_visit: bool,
    /// The name of each list of flags, and the name and number of each flag in it.
    pub flag_lists: Vec<(Extent, Vec<(Extent, i32)>)>,
    /// Whether anything can join lines or split one. If not, no line has to look at what follows it.
    pub has_glue: bool,
    pub speakers: Vec<SpeakerEntry>,
    pub glossary: Vec<(Extent, TextId)>,
    pub init: Vec<NodeId>,
    pub onload: Vec<NodeId>,
    /// Sorted by kind and old name.
    pub renames: Vec<RenameEntry>,
    pub start: Option<NodeId>,
    pub title: Extent,
    pub language: Extent,
    pub game_version: u32,
    pub line_count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
pub(crate) struct NodeEntry {
    pub name: Extent,
    pub file: u32,
    pub first: OpId,
    pub kind: NodeKind,
    pub tags: Extent,
    /// Equal hashes mean the same ops at the same places.
    pub hash: u64,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
pub(crate) struct FileEntry {
    pub name: Extent,
    pub line_starts: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
pub(crate) struct TextEntry {
    pub key: Extent,
    /// The position of its [`Details`]. The first is empty, and shared by every text that has none.
    pub details: u32,
    /// The position of its script's language, which reads its translations if it has `markup`.
    pub language: u8,
    pub markup: bool,
    pub verbatim: bool,
    pub spacing: Spacing,
}

/// What most texts do without. An empty string stands for an absent tag.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
pub(crate) struct Details {
    /// Without parts, the key is shown as it is.
    pub parts: Extent,
    pub args: Extent,
    pub id: Extent,
    pub voice: Extent,
    pub look: Extent,
    pub tags: Extent,
    pub translations: Extent,
    /// How many of the last arguments are tags.
    pub computed_tags: u32,
    /// Whether the text shows nothing for some values.
    pub may_be_empty: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
pub(crate) struct ArgEntry {
    pub name: Extent,
    pub code: Code,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
pub(crate) struct VariableEntry {
    pub name: Extent,
    pub kind: Type,
    pub scope: Scope,
    /// Its first value, if the host declared it.
    pub declared: Option<Code>,
    /// Whether it is a local that goes into an included node and comes back.
    pub is_shared: bool,
    /// Whether it is a local that a divert keeps, since play can come back to a label below where it is set.
    pub outlasts_diverts: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
pub(crate) struct SpeakerEntry {
    pub id: Extent,
    pub name: Extent,
    /// The variable that the name plate follows in place of `name`.
    pub variable: Option<VariableId>,
    pub color: Option<[u8; 4]>,
    /// Whether it stands for whichever speaker the last argument of a line names.
    pub is_computed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
pub(crate) struct RenameEntry {
    pub kind: NameKind,
    pub old: Extent,
    pub new: Extent,
}

/// A translation that was read when its pack was built, so that playing it needs no parser.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
pub(crate) struct ReadTranslation {
    pub text: TextId,
    /// A hash of the translation as its catalog has it.
    pub hash: u64,
    /// An invalid one has none.
    pub parts: Option<Extent>,
}

impl Tables {
    #[inline]
    pub(crate) fn str(&self, extent: Extent) -> &str {
        self.text.get(extent.range()).unwrap_or_default()
    }

    pub(crate) fn add_str(&mut self, text: &str) -> Extent {
        Extent::append(&mut self.text, text)
    }

    pub(crate) fn add_tags(&mut self, tags: &[EcoString]) -> Extent {
        let block = &mut self.text;
        Extent::extend(&mut self.tags, tags.iter().map(|tag| Extent::append(block, tag)))
    }

    pub(crate) fn tags(&self, tags: Extent) -> impl ExactSizeIterator<Item = &str> {
        tags.of(&self.tags).iter().map(|&tag| self.str(tag))
    }

    pub(crate) fn add_parts(&mut self, parts: &[Part<EcoString>]) -> Extent {
        let block = &mut self.text;
        Extent::extend(
            &mut self.parts,
            parts.iter().map(|part| part.map(|words| Extent::append(block, words))),
        )
    }

    #[inline]
    pub(crate) fn parts_of(&self, text: TextId) -> impl Iterator<Item = Part<&str>> + Clone {
        self.details(text).parts.of(&self.parts).iter().map(|part| part.map(|&words| self.str(words)))
    }

    #[inline]
    pub(crate) fn details(&self, text: TextId) -> &Details {
        &self.details[self.texts[text.index()].details as usize]
    }
}
