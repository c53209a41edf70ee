//! The last pass: lays a checked story out as the tables of a program.

mod diverts;
mod fingerprints;
mod menus;
mod statements;
mod texts;

use foldhash::{HashMap, HashSet};

use super::{
    Names,
    check::{Checked, Codes},
    destinations::Targets,
};
use crate::{
    program::{
        ChoiceId, CommandId, NodeId, NodeSetId, Op, OpId, Program, Scope, SpeakerId, VariableId,
        fingerprint::{Hasher, Kind},
        tables::{Details, FileEntry, NodeEntry, RenameEntry, Tables, VariableEntry},
    },
    source::{Source, Span},
    story::{Node, NodeKind, ScriptLanguage, Term},
};

/// An address that is filled in once it is known.
const LATER: OpId = OpId(0);

pub(super) struct Emitter<'a> {
    names: &'a Names<'a>,
    targets: &'a Targets<'a>,
    /// Those of what is being emitted.
    codes: Codes,
    tables: Tables,
    sources: Vec<Source>,
    /// The position of the latest of those with each name.
    files: HashMap<&'a str, u32>,
    languages: Vec<&'static dyn ScriptLanguage>,
    /// By id, and whether that is computed.
    speakers: HashMap<(&'a str, bool), SpeakerId>,
    node_sets: HashMap<Vec<NodeId>, NodeSetId>,
    commands: HashMap<Option<&'a str>, CommandId>,
    /// The op of each label, by the label's node.
    labels: HashMap<NodeId, OpId>,
    nodes_with_labels: HashSet<NodeId>,
    /// The node being emitted, its language and its first option.
    node: NodeId,
    language: u8,
    first_choice: ChoiceId,
    /// The bytes that the node's hash is made of.
    node_content: Vec<u8>,
    /// Where `again` goes.
    menu: Option<OpId>,
    /// The loops around the statement in hand, outermost first.
    loops: Vec<LoopExits>,
    hasher: Hasher,
}

/// The jumps of a loop that have yet to be given their addresses.
#[derive(Default)]
struct LoopExits {
    leaving: Vec<OpId>,
    continuing: Vec<OpId>,
}

impl<'a> Emitter<'a> {
    pub(super) fn new(names: &'a Names<'a>, targets: &'a Targets<'a>) -> Self {
        Self {
            names,
            targets,
            node_sets: HashMap::default(),
            loops: Vec::new(),
            codes: Codes::default(),
            tables: Tables { details: vec![Details::default()], ..Tables::default() },
            sources: Vec::new(),
            files: HashMap::default(),
            languages: Vec::new(),
            speakers: HashMap::default(),
            commands: HashMap::default(),
            labels: HashMap::default(),
            nodes_with_labels: HashSet::default(),
            node: NodeId::default(),
            language: 0,
            first_choice: ChoiceId::default(),
            node_content: Vec::new(),
            menu: None,
            hasher: Hasher::default(),
        }
    }

    pub(super) fn term(&mut self, term: &Term, codes: Codes) {
        self.codes = codes;
        self.use_language(term.language);
        let entry = (self.tables.add_str(&term.name), self.text(&term.text));
        self.tables.glossary.push(entry);
    }

    pub(super) fn finish(mut self, checked: Checked) -> Program {
        self.variables(&checked);
        for string in &checked.strings {
            let extent = self.tables.add_str(string);
            self.tables.names.push(extent);
        }
        self.tables.code = checked.instrs;
        self.tables.fields = checked.fields;
        self.tables.fields.sort_unstable();
        self.tables.fields.dedup();
        self.declared_speakers();
        self.whole_story();
        Program::new(self.tables, self.sources, &self.languages)
    }

    fn variables(&mut self, checked: &Checked) {
        let names = self.names;
        for (index, variable) in names.variables.iter().enumerate() {
            let scope = match variable.owner {
                Some(node) => Scope::Local(node),
                None if names.declarations.persistent.contains(variable.name) => Scope::Persistent,
                None => Scope::Story,
            };
            let entry = VariableEntry {
                name: self.tables.add_str(variable.name),
                kind: checked.types[index],
                scope,
                declared: checked.declared.get(&VariableId::at(index)).copied(),
                is_shared: names.is_shared(variable),
                outlasts_diverts: !crate::story::is_hidden(variable.name)
                    && variable.owner.is_some_and(|node| self.nodes_with_labels.contains(&node)),
            };
            self.tables.variables.push(entry);
        }
        self.tables.shared_locals = names.shared_locals();
    }

    pub(super) fn node(&mut self, id: NodeId, node: &'a Node, codes: Codes) {
        self.codes = codes;
        let file = self.file(&node.source);
        self.use_language(node.language);
        self.node = id;
        self.first_choice = ChoiceId::at(self.tables.choices.len());
        self.node_content.clear();

        let name = self.tables.add_str(&node.name);
        let first = self.here();
        if node.kind == NodeKind::Label {
            self.landing(id, node.span);
        }
        self.block(&node.body);
        self.op(Op::Return, Kind::Return as u32, node.body.last().map_or(node.span, |last| last.span));
        let hash = xxhash_rust::xxh3::xxh3_64(&self.node_content);
        let tags = self.tables.add_tags(&node.tags);
        self.tables.nodes.push(NodeEntry { name, file, first, kind: node.kind, tags, hash });
        if node.kind == NodeKind::Init {
            self.tables.init.push(id);
        } else if node.kind == NodeKind::OnLoad {
            self.tables.onload.push(id);
        }
    }

    /// The position of a file, which is added when it is first met.
    fn file(&mut self, source: &'a Source) -> u32 {
        if let Some(&known) =
            self.files.get(source.name()).filter(|&&it| self.sources[it as usize] == *source)
        {
            return known;
        }
        let position = self.sources.len() as u32;
        self.files.insert(source.name(), position);
        // A line of script is about one op and one text, so these seldom have to grow.
        let lines = source.line_starts().len();
        self.tables.text.reserve(source.text().len());
        self.tables.ops.reserve(lines + lines / 4);
        self.tables.texts.reserve(lines);
        self.tables.fingerprints.reserve(lines + lines / 4);
        self.tables.offsets.reserve(lines + lines / 4);

        let name = self.tables.add_str(source.name());
        self.tables.files.push(FileEntry { name, line_starts: source.line_starts().to_vec() });
        self.sources.push(source.clone());
        position
    }

    fn use_language(&mut self, language: &'static dyn ScriptLanguage) {
        let known = self.languages.iter().position(|&other| other == language);
        self.language = known.unwrap_or(self.languages.len()) as u8;
        if known.is_none() {
            self.languages.push(language);
            let name = self.tables.add_str(language.name());
            self.tables.script_languages.push(name);
        }
    }

    fn whole_story(&mut self) {
        let names = self.names;
        let tables = &mut self.tables;
        tables.start = names.story.start_node().and_then(|node| names.node(&node.name));
        tables.init.sort_by_key(|&id| names.written(id).language.init_rank(names.written(id)));
        tables.init.extend(names.lowered.last_init);
        tables.grammar = names.declarations.grammar.iter().filter_map(|name| names.global(name)).collect();
        tables.includes_share_visit = names.story.includes_share_visit;
        tables.title = tables.add_str(names.story.title.as_ref().map_or("", |title| &title.text));
        tables.language = tables.add_str(names.declarations.language.as_str());
        tables.game_version = names.declarations.version;
        for list in &names.story.flag_lists {
            let flags = list.flags.iter().map(|(name, number)| (tables.add_str(name), *number)).collect();
            let name = tables.add_str(&list.name.text);
            tables.flag_lists.push((name, flags));
        }
        for rename in &names.renames {
            let entry = RenameEntry {
                kind: rename.kind,
                old: tables.add_str(rename.old),
                new: tables.add_str(rename.new),
            };
            tables.renames.push(entry);
        }
    }

    fn op(&mut self, op: Op, fingerprint: u32, span: Span) -> OpId {
        let at = self.here();
        self.tables.ops.push(op);
        self.tables.fingerprints.push(fingerprint);
        self.tables.offsets.push(span.start);
        self.node_content.extend(fingerprint.to_le_bytes());
        at
    }

    fn here(&self) -> OpId {
        OpId::at(self.tables.ops.len())
    }

    fn jump(&mut self, span: Span) -> OpId {
        self.op(Op::Jump { to: LATER }, Kind::Structure as u32, span)
    }

    /// Makes earlier ops jump to the next one emitted.
    fn land(&mut self, jumps: impl IntoIterator<Item = OpId>) {
        let here = self.here();
        for from in jumps {
            if let (_, Some(to)) = self.tables.ops[from.index()].code_and_jump_mut() {
                *to = here;
            }
        }
    }
}
