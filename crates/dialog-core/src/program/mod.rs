//! A compiled story, and the operations that it consists of.
//!
//! Games need only [`Program`]. The rest is for tools that analyse one. An id is only good for the program
//! that it came from.

pub(crate) mod builtins;
mod code;
mod entrances;
pub(crate) mod fingerprint;
mod flags;
mod functions;
mod operands;
pub(crate) mod outline;
mod place;
mod renames;
mod rewrite;
mod showing;
pub(crate) mod sketch;
pub(crate) mod tables;

use std::{
    collections::BTreeMap,
    fmt,
    sync::{
        OnceLock,
        atomic::{AtomicU32, Ordering},
    },
};

use ecow::EcoString;
use foldhash::HashMap;

use self::tables::{Details, SpeakerEntry, Tables};
pub use self::{
    builtins::{Builtin, Gives, Meaning},
    code::{
        ChoiceId, ChoiceInfo, Code, CommandId, Edit, Instr, NameId, NodeId, NodeSetId, Op, OpId, Scope,
        SpeakerId, TextId, VariableId,
    },
    functions::{Change, FlagFunction, Function, Loose, Math, Query, TextMethod},
    operands::{InstrOperands, Operands},
    place::Place,
};
use crate::{
    locale::Locale,
    names::{NameKind, composed},
    source::Source,
    story::{NodeKind, ScriptLanguage},
    text::{Part, Spacing},
    value::Type,
    vocabulary::Signature,
};

/// A compiled story: immutable, `Send + Sync`, and shared by every [`Runner`](crate::Runner) that plays it.
pub struct Program {
    pub(crate) tables: Tables,
    /// See [`home_after`](Self::home_after). No pack holds it.
    pub(crate) home: Option<NodeId>,
    id: ProgramId,
    language: Locale,
    signatures: Vec<Signature>,
    /// The language of each name in the tables, where it is at hand.
    script_languages: Vec<Option<&'static dyn ScriptLanguage>>,
    /// The text of each file, for excerpts in run-time errors. A program from a pack has none.
    sources: Vec<Source>,
    nodes_by_name: OnceLock<HashMap<EcoString, NodeId>>,
    variables_by_name: OnceLock<HashMap<(Option<NodeId>, EcoString), VariableId>>,
    local_names: OnceLock<foldhash::HashSet<EcoString>>,
    argument_names: OnceLock<foldhash::HashSet<EcoString>>,
    speakers_by_id: OnceLock<HashMap<EcoString, SpeakerId>>,
    flag_lists: OnceLock<flags::FlagLists>,
    by_fingerprint: OnceLock<Vec<(u32, OpId)>>,
    entrances: OnceLock<entrances::Entrances>,
    outlines: OnceLock<Vec<OnceLock<outline::Outline>>>,
    sketches: OnceLock<sketch::Sketches>,
}

/// Tells the programs of one process apart, so that an op of one is never looked up in another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ProgramId(u32);

impl ProgramId {
    /// That of something with no op in it, which suits any program.
    pub(crate) const NONE: Self = Self(0);

    fn fresh() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// What a program knows of a variable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VariableInfo<'a> {
    /// Its id.
    pub id: VariableId,
    /// Its name, without `$` or `_`.
    pub name: &'a str,
    /// Its type.
    pub kind: Type,
    /// How long it lasts.
    pub scope: Scope,
    /// Whether the host declared it, and so may change it at any time.
    pub is_hosted: bool,
}

impl VariableInfo<'_> {
    /// Whether a parser or the compiler made it up, rather than a writer.
    pub fn is_hidden(&self) -> bool {
        crate::story::is_hidden(self.name)
    }
}

impl Program {
    /// `languages` are those that are at hand to read translations.
    pub(crate) fn new(
        tables: Tables,
        sources: Vec<Source>,
        languages: &[&'static dyn ScriptLanguage],
    ) -> Self {
        let find = |name: &str| languages.iter().copied().find(|language| language.name() == name);
        let signature =
            |line: &Option<_>| line.map_or(Ok(Signature::free()), |line| tables.str(line).parse());
        Self {
            home: None,
            id: ProgramId::fresh(),
            language: tables.str(tables.language).parse().unwrap_or_default(),
            signatures: tables.commands.iter().flat_map(signature).collect(),
            script_languages: tables.script_languages.iter().map(|&name| find(tables.str(name))).collect(),
            tables,
            sources,
            nodes_by_name: OnceLock::new(),
            variables_by_name: OnceLock::new(),
            local_names: OnceLock::new(),
            argument_names: OnceLock::new(),
            speakers_by_id: OnceLock::new(),
            flag_lists: OnceLock::new(),
            by_fingerprint: OnceLock::new(),
            entrances: OnceLock::new(),
            outlines: OnceLock::new(),
            sketches: OnceLock::new(),
        }
    }

    /// A program with other tables, in which each id means what it does here.
    pub(crate) fn with_tables(&self, tables: Tables) -> Self {
        let languages: Vec<_> = self.script_languages.iter().flatten().copied().collect();
        Self { id: self.id, home: self.home, ..Self::new(tables, self.sources.clone(), &languages) }
    }

    #[inline]
    pub(crate) fn id(&self) -> ProgramId {
        self.id
    }

    /// Whether the ops of something with this id can be looked up here.
    #[inline]
    pub(crate) fn owns(&self, id: ProgramId) -> bool {
        id == self.id || id == ProgramId::NONE
    }

    /// What the story calls itself.
    pub fn title(&self) -> Option<&str> {
        Some(self.tables.str(self.tables.title)).filter(|title| !title.is_empty())
    }

    /// The language that the scripts are written in.
    pub fn language(&self) -> &Locale {
        &self.language
    }

    /// How many lines it has.
    pub fn line_count(&self) -> usize {
        self.tables.line_count as usize
    }

    /// The node where play begins. A story with no nodes has none.
    pub fn start(&self) -> Option<NodeId> {
        self.tables.start
    }

    /// The nodes that run silently before the story.
    pub fn init_nodes(&self) -> &[NodeId] {
        &self.tables.init
    }

    /// The nodes that run silently after a save of an earlier version has loaded.
    pub fn onload_nodes(&self) -> &[NodeId] {
        &self.tables.onload
    }

    /// The game's own [`version`](crate::Declarations::version).
    pub fn version(&self) -> u32 {
        self.tables.game_version
    }

    /// Every node.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = NodeId> + use<> {
        (0..self.tables.nodes.len()).map(NodeId::at)
    }

    /// The node of this name.
    pub fn node(&self, name: &str) -> Option<NodeId> {
        let index = || self.nodes().map(|node| (composed(self.node_name(node)).into(), node)).collect();
        self.nodes_by_name.get_or_init(index).get(&*composed(name)).copied()
    }

    /// A node's name.
    pub fn node_name(&self, node: NodeId) -> &str {
        self.tables.str(self.tables.nodes[node.index()].name)
    }

    /// What a node was written as.
    pub fn node_kind(&self, node: NodeId) -> NodeKind {
        self.tables.nodes[node.index()].kind
    }

    /// A passage's tags.
    pub fn node_tags(&self, node: NodeId) -> impl ExactSizeIterator<Item = &str> {
        self.tables.tags(self.tables.nodes[node.index()].tags)
    }

    /// The node that a computed name stands for. A value from a save may have the name from before a rename.
    pub(crate) fn place_named(&self, name: &str) -> Option<NodeId> {
        let node = self.node(name).or_else(|| self.node(self.renamed(NameKind::Node, name)?))?;
        self.node_kind(node).is_place().then_some(node)
    }

    /// The nodes that an op may enter: its one target, or those that its computed name can stand for.
    #[inline]
    pub fn targets(&self, op: OpId) -> impl Iterator<Item = NodeId> {
        let operands = self.op(op).operands();
        let among = operands.among.map_or(&[][..], |set| &self.tables.node_sets[set.index()]);
        operands.node.into_iter().chain(among.iter().copied())
    }

    /// The node that an op belongs to.
    pub fn node_of(&self, op: OpId) -> NodeId {
        NodeId::at(self.tables.nodes.partition_point(|node| node.first <= op).saturating_sub(1))
    }

    /// Where a node is entered.
    #[inline]
    pub fn entry(&self, node: NodeId) -> OpId {
        self.tables.nodes[node.index()].first
    }

    /// The addresses of a node's ops.
    pub fn node_ops(
        &self,
        node: NodeId,
    ) -> impl DoubleEndedIterator<Item = OpId> + ExactSizeIterator + use<> {
        self.node_range(node).map(OpId::at)
    }

    /// The address of every op, in order.
    pub fn op_ids(&self) -> impl ExactSizeIterator<Item = OpId> + use<> {
        (0..self.tables.ops.len()).map(OpId::at)
    }

    /// The addresses of an op and of those below it in its node.
    pub(crate) fn ops_from(&self, op: OpId) -> impl Iterator<Item = OpId> + use<> {
        (op.index()..self.node_range(self.node_of(op)).end).map(OpId::at)
    }

    /// Every op, by address.
    pub fn ops(&self) -> &[Op] {
        &self.tables.ops
    }

    /// The op at an address.
    #[inline]
    pub fn op(&self, op: OpId) -> Op {
        self.tables.ops[op.index()]
    }

    /// The ops that can run next after this one, whatever the state: an option's or link's body follows the op
    /// that offers it, and both the node and the op after it follow a call.
    #[inline]
    pub fn successors(&self, op: OpId) -> impl Iterator<Item = OpId> {
        let operands = self.op(op).operands();
        let following = (op.0 + 1..op.0 + 1 + operands.following).map(OpId);
        // A link's body is the op after it.
        let body = operands.choice.map(|choice| self.choice(choice).body).filter(|&body| body != op.next());
        let entries = self.targets(op).chain(self.home_after(op)).map(|node| self.entry(node));
        following.chain([body, operands.jump, operands.landing].into_iter().flatten()).chain(entries)
    }

    /// In a [`Tour`](crate::tree::Tour), the node that play goes to if an op ends the script. Only an `end` in that
    /// node itself ends a tour.
    #[inline]
    pub fn home_after(&self, op: OpId) -> Option<NodeId> {
        let home = self.home?;
        let may_end = matches!(self.op(op), Op::End | Op::Return | Op::Leave | Op::Stop(_));
        (may_end && !self.node_range(home).contains(&op.index())).then_some(home)
    }

    /// The type of the value that an instruction leaves, as the compiler worked it out.
    #[inline]
    pub fn result_type(&self, instr: Instr) -> Type {
        match instr {
            Instr::Bool(_) | Instr::Not | Instr::Truth => Type::Bool,
            // These leave none.
            Instr::ShortCircuit { .. } | Instr::Then { .. } | Instr::Else { .. } | Instr::Done => Type::Bool,
            Instr::Number(_) | Instr::Visited(_) | Instr::VisitedOnScreen(_) | Instr::Negate => Type::Number,
            Instr::Text(_) | Instr::Phrase(_) | Instr::NodeName(_) | Instr::Passage | Instr::Previous => {
                Type::Text
            }
            Instr::List { .. } => Type::List,
            Instr::Record { .. } => Type::Record,
            Instr::Variable(variable) | Instr::Received(variable) | Instr::Changed { variable, .. } => {
                self.tables.variables[variable.index()].kind
            }
            Instr::Blank(returns)
            | Instr::Expect(returns)
            | Instr::Chosen { returns }
            | Instr::Member { returns, .. }
            | Instr::Binary { returns, .. }
            | Instr::Builtin { returns, .. }
            | Instr::Host { returns, is_optional: false, .. } => returns,
            Instr::Host { is_optional: true, .. } => Type::List,
        }
    }

    /// How a command is declared.
    #[inline]
    pub fn signature(&self, command: CommandId) -> &Signature {
        &self.signatures[command.index()]
    }

    /// The steps of an expression, without its [`Instr::Done`].
    #[inline]
    pub fn code(&self, code: Code) -> &[Instr] {
        let rest = &self.tables.code[code.index()..];
        &rest[..rest.iter().position(|instr| matches!(instr, Instr::Done)).unwrap_or(rest.len())]
    }

    /// An option or link.
    #[inline]
    pub fn choice(&self, choice: ChoiceId) -> ChoiceInfo {
        self.tables.choices[choice.index()]
    }

    /// The locals that an option or link keeps, so that its body sees them as they were when it was offered.
    #[inline]
    pub fn kept_by(&self, choice: ChoiceId) -> &[VariableId] {
        self.choice(choice).keeps.of(&self.tables.kept)
    }

    /// The name of a host function, or a text in an expression.
    pub fn name(&self, name: NameId) -> &str {
        self.tables.str(self.tables.names[name.index()])
    }

    /// The line, label or prompt that an op shows.
    #[inline]
    pub fn text_of(&self, op: OpId) -> Option<TextId> {
        // Most ops that are asked about are lines, and this is much the quicker for them.
        if let Op::Narrate { text } | Op::Say { text, .. } = self.op(op) {
            return Some(text);
        }
        let operands = self.op(op).operands();
        operands.text.or_else(|| Some(self.choice(operands.choice?).label))
    }

    /// That text, and then the default answer to a prompt.
    #[inline]
    pub(crate) fn texts_of(&self, op: OpId) -> impl Iterator<Item = TextId> + use<> {
        self.text_of(op).into_iter().chain(self.op(op).operands().default_answer)
    }

    /// The id of who says the line at an op. One that is computed is given as it is written.
    #[inline]
    pub fn speaker_of(&self, op: OpId) -> Option<&str> {
        let Op::Say { speaker, .. } = self.op(op) else { return None };
        Some(self.speaker_id(speaker))
    }

    /// The language that reads a text's translations, if it is at hand.
    pub(crate) fn script_language(&self, text: TextId) -> Option<&'static dyn ScriptLanguage> {
        *self.script_languages.get(usize::from(self.tables.texts[text.index()].language))?
    }

    /// A text's catalog key.
    #[inline]
    pub fn key(&self, text: TextId) -> &str {
        self.tables.str(self.tables.texts[text.index()].key)
    }

    /// What becomes of the space in a text and after it.
    #[inline]
    pub fn spacing(&self, text: TextId) -> Spacing {
        self.tables.texts[text.index()].spacing
    }

    /// A speaker's id, as in `@id`.
    #[inline]
    pub fn speaker_id(&self, speaker: SpeakerId) -> &str {
        self.tables.str(self.tables.speakers[speaker.index()].id)
    }

    /// The speaker that a computed id stands for, if the story or the game has one of that id.
    pub(crate) fn speaker_named(&self, id: &str) -> Option<&SpeakerEntry> {
        let index = || {
            let named = self.tables.speakers.iter().enumerate().filter(|(_, speaker)| !speaker.is_computed);
            named.map(|(at, speaker)| (self.tables.str(speaker.id).into(), SpeakerId::at(at))).collect()
        };
        Some(&self.tables.speakers[self.speakers_by_id.get_or_init(index).get(id)?.index()])
    }

    /// Whether the line at an op has a last value for its name plate.
    pub(crate) fn has_plate_value(&self, op: OpId) -> bool {
        let speaker = self.op(op).operands().speaker.map(|speaker| &self.tables.speakers[speaker.index()]);
        speaker.is_some_and(|speaker| speaker.is_computed || speaker.variable.is_some())
    }

    /// How a translation spells each variable that any translation may read.
    pub(crate) fn grammar_names(&self) -> impl Iterator<Item = EcoString> {
        self.tables.grammar.iter().map(|&id| ecow::eco_format!("${}", self.variable_info(id).name))
    }

    /// Whether any text shows a value that is spelled so.
    pub(crate) fn shows(&self, name: &str) -> bool {
        let names = || self.tables.args.iter().map(|arg| self.tables.str(arg.name).into()).collect();
        self.argument_names.get_or_init(names).contains(name)
    }

    /// The variable that a speaker's name plate shows.
    pub fn speaker_variable(&self, speaker: SpeakerId) -> Option<VariableId> {
        self.tables.speakers[speaker.index()].variable
    }

    /// The look that a text gives its speaker.
    pub fn look(&self, text: TextId) -> Option<&str> {
        Some(self.tables.str(self.tables.details(text).look)).filter(|look| !look.is_empty())
    }

    /// The expressions that an op evaluates for its texts.
    #[inline]
    pub fn shown_code(&self, op: OpId) -> impl Iterator<Item = Code> {
        let args_of = |text: Option<TextId>| {
            text.map_or(&[][..], |text| self.tables.details(text).args.of(&self.tables.args))
        };
        let default_answer = args_of(self.op(op).operands().default_answer);
        args_of(self.text_of(op)).iter().chain(default_answer).map(|arg| arg.code)
    }

    /// Every step of every expression of an op: its own, and then those of its texts.
    #[inline]
    pub fn instrs(&self, op: OpId) -> impl Iterator<Item = Instr> {
        let operands = self.op(op).operands();
        let own = operands.code.or_else(|| self.choice(operands.choice?).needs);
        let shown = self.shown_code(op).flat_map(|code| self.code(code));
        own.map_or(&[][..], |code| self.code(code)).iter().chain(shown).copied()
    }

    /// Whether an op's texts have conditions or plurals, so that values decide which parts are shown.
    pub fn text_branches(&self, op: OpId) -> bool {
        let mut parts = self.shown_details(op).flat_map(|details| details.parts.of(&self.tables.parts));
        parts.any(|part| matches!(part, Part::If { .. } | Part::Case { .. }))
    }

    /// Whether an op is a line that some values leave empty, so that it is passed over.
    #[inline]
    pub fn may_be_empty(&self, op: OpId) -> bool {
        self.op(op).is_line() && self.shown_details(op).any(|details| details.may_be_empty)
    }

    #[inline]
    fn shown_details(&self, op: OpId) -> impl Iterator<Item = &Details> {
        self.texts_of(op).map(|text| self.tables.details(text))
    }

    /// Each host function that the story calls, with the type of its result.
    pub fn host_functions(&self) -> BTreeMap<&str, Type> {
        let mut functions = BTreeMap::new();
        for instr in &self.tables.code {
            if let Instr::Host { name, returns, .. } = *instr {
                functions.insert(self.name(name), returns);
            }
        }
        functions
    }

    /// Whether a variable is a local that keeps its value while play is diverted to other nodes.
    pub fn outlasts_diverts(&self, id: VariableId) -> bool {
        self.tables.variables[id.index()].outlasts_diverts
    }

    /// How many arguments a node takes.
    pub fn parameter_count(&self, node: NodeId) -> usize {
        self.argument_carriers(node).count()
    }

    /// The hidden variables that carry a node's arguments into it, in order.
    pub(crate) fn argument_carriers(&self, node: NodeId) -> impl Iterator<Item = VariableId> {
        self.node_ops(node).map_while(move |op| {
            let Op::Set { variable, value } = self.op(op) else { return None };
            let &[Instr::Received(carrier), ..] = self.code(value) else { return None };
            (!self.variable_info(variable).is_hidden()).then_some(carrier)
        })
    }

    /// Every variable, locals included.
    pub fn variables(&self) -> impl ExactSizeIterator<Item = VariableInfo<'_>> {
        (0..self.tables.variables.len()).map(|index| self.variable_info(VariableId::at(index)))
    }

    /// Whether the story has any variable but locals. Without one, a `$word` is only text.
    pub(crate) fn has_variables(&self) -> bool {
        self.variables().any(|variable| !matches!(variable.scope, Scope::Local(_)) && !variable.is_hidden())
    }

    /// Whether any node has a local of this name. Without one, a `_word` is only text.
    pub(crate) fn has_local(&self, name: &str) -> bool {
        let locals = self.variables().filter(|variable| matches!(variable.scope, Scope::Local(_)));
        self.local_names.get_or_init(|| locals.map(|local| local.name.into()).collect()).contains(name)
    }

    /// What the program knows of a variable.
    pub fn variable_info(&self, id: VariableId) -> VariableInfo<'_> {
        let entry = &self.tables.variables[id.index()];
        let name = self.tables.str(entry.name);
        VariableInfo { id, name, kind: entry.kind, scope: entry.scope, is_hosted: entry.declared.is_some() }
    }

    /// The story-wide variable of this name, with or without its `$`.
    pub fn variable(&self, name: &str) -> Option<VariableId> {
        self.variable_in(None, name.strip_prefix('$').unwrap_or(name))
    }

    /// A local of a node or, with no node, a story-wide variable.
    pub(crate) fn variable_in(&self, node: Option<NodeId>, name: &str) -> Option<VariableId> {
        let owner = |scope| if let Scope::Local(node) = scope { Some(node) } else { None };
        let index = || {
            let own = self.variables().map(|it| (owner(it.scope), it.id));
            let shared = self.tables.shared_locals.iter().map(|&(user, id)| (Some(user), id));
            own.chain(shared).map(|(node, id)| ((node, self.variable_info(id).name.into()), id)).collect()
        };
        self.variables_by_name.get_or_init(index).get(&(node, name.into())).copied()
    }

    /// The `Gather` of the menu that an op helps to build, or else the op itself.
    pub(crate) fn start_of_menu(&self, op: OpId) -> OpId {
        let before = self.tables.ops[..op.index()].iter().rposition(|op| !op.can_build_menu());
        before.map(OpId::at).filter(|&before| self.op(before) == Op::Gather).unwrap_or(op)
    }

    /// The `Menu` that a `Gather` leads to, if its options are deferred.
    pub(crate) fn deferring_menu(&self, gather: OpId) -> Option<OpId> {
        let length = self.tables.ops[gather.index()..].iter().skip(1).position(|op| !op.can_build_menu())?;
        let menu = OpId::at(gather.index() + 1 + length);
        matches!(self.op(menu), Op::Menu { defers: true, .. }).then_some(menu)
    }

    /// Whether an op offers an option that is never shown.
    #[inline]
    pub fn is_fallback(&self, op: OpId) -> bool {
        matches!(self.op(op), Op::Offer { choice } if self.choice(choice).is_fallback)
    }

    /// Whether a player can see the text of an op, as a line, an option or a prompt.
    pub fn is_seen(&self, op: OpId) -> bool {
        self.text_of(op).is_some() && !self.is_fallback(op) && !matches!(self.op(op), Op::Quote { .. })
    }

    pub(crate) fn node_range(&self, node: NodeId) -> std::ops::Range<usize> {
        let end =
            self.tables.nodes.get(node.index() + 1).map_or(self.tables.ops.len(), |next| next.first.index());
        self.entry(node).index()..end
    }

    pub(crate) fn node_hash(&self, node: NodeId) -> u64 {
        self.tables.nodes[node.index()].hash
    }

    pub(crate) fn fingerprint(&self, op: OpId) -> u32 {
        self.tables.fingerprints[op.index()]
    }

    pub(crate) fn node_fingerprints(&self, node: NodeId) -> &[u32] {
        &self.tables.fingerprints[self.node_range(node)]
    }

    /// The ops with this fingerprint, in order. The index behind it is built only once a save meets an edit.
    pub(crate) fn ops_like(&self, fingerprint: u32) -> impl ExactSizeIterator<Item = OpId> {
        let index = self.by_fingerprint.get_or_init(|| {
            let mut index: Vec<_> = self.tables.fingerprints.iter().copied().zip((0..).map(OpId)).collect();
            index.sort_unstable();
            index
        });
        let from = &index[index.partition_point(|&(other, _)| other < fingerprint)..];
        from[..from.partition_point(|&(other, _)| other == fingerprint)].iter().map(|&(_, op)| op)
    }

    /// The op with this fingerprint, if there is only one.
    pub(crate) fn only_op_like(&self, fingerprint: u32) -> Option<OpId> {
        let mut ops = self.ops_like(fingerprint);
        if ops.len() == 1 { ops.next() } else { None }
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut summary = f.debug_struct("Program");
        summary.field("nodes", &self.nodes().len()).field("lines", &self.line_count()).finish_non_exhaustive()
    }
}
