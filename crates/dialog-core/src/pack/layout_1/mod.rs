//! Reads the story out of a pack of layout 1, which release 0.1.0 wrote.
//!
//! Its scripts would not do, since some now read differently and nobody can mend a pack that has shipped. So the
//! statements are rebuilt from the program that was compiled then, and today's compiler takes it from there.
//!
//! Every function here gives `None` for tables that no compiler made.

mod expressions;
mod statements;
mod tables;
mod texts;

use std::mem;

use foldhash::HashMap;

use self::tables::Tables;
use super::archive::Archive;
use crate::{
    diagnostic::{Diagnostics, Parsed},
    names::composed,
    parse::Format,
    project::{Project, Script},
    source::{Source, Span},
    story::{Located, Node, NodeKind, Parameters, ScriptLanguage, Story, Term, Text},
};

/// Puts the story that was compiled in place of the one that `project` parsed from the pack's scripts.
pub(super) fn restore_story(archive: &Archive, project: &mut Project) -> Option<()> {
    let mut tables: Tables = bitcode::decode(&archive.section(archive.index.tables).ok()?).ok()?;
    tables.text = String::from_utf8(archive.section(archive.index.text).ok()?).ok()?;

    let parsed = &project.story.value;
    let mut reader = Reader::new(&tables);
    let nodes = reader.nodes(project)?;
    let start = match tables.start {
        Some(start) => Some(nodes.get(start as usize)?.location()),
        None => None,
    };
    let title = tables.str(tables.title)?;
    let story = Story {
        functions: Vec::new(),
        flag_lists: Vec::new(),
        title: parsed.title.clone().map(|located| Located { text: title.into(), ..located }),
        id: parsed.id.clone(),
        language: None,
        start,
        includes_share_visit: false,
        nodes,
        glossary: reader.glossary(parsed)?,
    };

    if project.is_whole() {
        project.story.diagnostics = Diagnostics::default();
    }
    project.story.value = story;
    Some(())
}

struct Reader<'a> {
    tables: &'a Tables,
    /// The compiler used each op, text and step of code in one place. To read one twice could take without end.
    ops_read: ReadOnce,
    texts_read: ReadOnce,
    code_read: ReadOnce,
    /// The node being read.
    node: u32,
    /// Where the op being read was written.
    span: Span,
    /// How many blocks are open.
    depth: usize,
}

impl<'a> Reader<'a> {
    fn new(tables: &'a Tables) -> Self {
        Self {
            tables,
            ops_read: ReadOnce::new(&tables.ops),
            texts_read: ReadOnce::new(&tables.texts),
            code_read: ReadOnce::new(&tables.code),
            node: 0,
            span: Span::default(),
            depth: 0,
        }
    }

    /// The program does not keep a node's tags and header, so those come from the scripts.
    fn nodes(&mut self, project: &Project) -> Option<Vec<Node>> {
        let tables = self.tables;
        let scripts: HashMap<&str, &Script> =
            project.scripts.iter().map(|it| (it.source.name(), it)).collect();
        let parsed: HashMap<&str, &Node> =
            project.story.value.nodes.iter().map(|node| (node.name.as_str(), node)).collect();

        let mut nodes = Vec::new();
        for (index, entry) in tables.nodes.iter().enumerate() {
            self.node = index as u32;
            let name = tables.str(entry.name)?;
            let file = tables.str(tables.files.get(entry.file as usize)?.name)?;
            let script = scripts.get(file)?;
            let as_parsed = parsed.get(&*composed(name));
            let kind = match as_parsed.map(|node| node.kind) {
                Some(kind @ (NodeKind::About | NodeKind::Script)) => kind,
                _ => NodeKind::Passage,
            };
            nodes.push(Node {
                typing: Default::default(),
                name: name.into(),
                kind,
                language: without_twine_rules(script),
                tags: as_parsed.map(|node| node.tags.clone()).unwrap_or_default(),
                source: script.source.clone(),
                span: as_parsed.map(|node| node.span).unwrap_or_default(),
                parameters: Parameters::Named(Vec::new()),
                body: self.block(entry.first, tables.ops.len() as u32)?.statements,
            });
        }
        for &init in &tables.init {
            nodes.get_mut(init as usize)?.kind = NodeKind::Init;
        }
        Some(nodes)
    }

    fn glossary(&mut self, parsed: &Story) -> Option<Vec<Term>> {
        let mut terms = Vec::new();
        for (&(name, text), as_parsed) in self.tables.glossary.iter().zip(&parsed.glossary) {
            let name = self.tables.str(name)?.into();
            terms.push(Term { name, text: self.text(text)?, ..as_parsed.clone() });
        }
        Some(terms)
    }
}

/// A script's language, less the rules of Twine's story formats, which that release did not follow.
fn without_twine_rules(script: &Script) -> &'static dyn ScriptLanguage {
    match script.format() {
        Some(Format::SugarCube) => Format::Twee.language(),
        Some(Format::Harlowe) => &HarloweTexts,
        _ => script.language,
    }
}

/// Harlowe, as far as reading translations goes.
struct HarloweTexts;

impl ScriptLanguage for HarloweTexts {
    fn name(&self) -> &'static str {
        Format::Harlowe.name()
    }

    fn extensions(&self) -> &'static [&'static str] {
        Format::Harlowe.extensions()
    }

    fn parse(&self, script: &Source) -> Parsed<Story> {
        Format::Harlowe.parse(script)
    }

    fn read_translation(&self, translation: &Source) -> Parsed<Text> {
        Format::Harlowe.read_translation(translation)
    }
}

/// Which entries of a table have been read.
struct ReadOnce(Vec<bool>);

impl ReadOnce {
    fn new<T>(table: &[T]) -> Self {
        Self(vec![false; table.len()])
    }

    /// The entry, unless it has been read before.
    fn take<'t, T>(&mut self, table: &'t [T], index: u32) -> Option<&'t T> {
        let was_read = mem::replace(self.0.get_mut(index as usize)?, true);
        if was_read { None } else { table.get(index as usize) }
    }
}
