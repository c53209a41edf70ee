//! Spells the scripts out as the nodes of a [`Story`].

mod commands;
mod declarations;
mod exprs;
mod format;
mod functions;
mod groups;
mod items;
mod lines;
mod visits;

use dialog_core::{
    Declarations, Diagnostics, Source, Span, Story,
    diagnostic::Suggester,
    story::{Node, NodeKind, Statement},
};
use ecow::EcoString;
use foldhash::{HashMap, HashSet};

use crate::{
    Yarn,
    mistake::{Mistake, span_in},
    places::{Place, Places},
    syntax::File,
    types::Types,
};

/// What is known of the whole story.
#[derive(Clone, Copy)]
pub(crate) struct Whole<'a, 's> {
    pub files: &'s [File<'s>],
    pub places: &'a Places<'s>,
    pub types: &'a Types<'s>,
    pub declarations: &'a Declarations,
    /// The stories of the project's other languages.
    pub others: &'a [&'a Story],
}

struct Lowerer<'a, 's> {
    whole: Whole<'a, 's>,
    found: &'a mut Diagnostics,
    suggester: Suggester,
    /// The address of each unknown name that has been reported. A condition may be lowered more than once.
    unknown_names: HashSet<*const u8>,
    /// The file of the node in hand.
    source: &'s Source,
    /// The name of that node. A hidden one, which any other may call, has none.
    node: Option<EcoString>,
    /// How often that node has used the name of each label.
    labels: HashMap<EcoString, usize>,
    /// While a smart variable is being written out, where it is read. Its own text may be in another file.
    reader: Option<Span>,
    /// The id of each declared character, by its name.
    characters: HashMap<&'a str, &'a EcoString>,
    /// Whether a node's visits are asked for by a computed name.
    computes_visits: bool,
    /// Whether a group is asked if it has anything to play.
    asks_for_content: bool,
    /// Whether that is asked by a computed name.
    computes_content: bool,
}

pub(crate) fn story(whole: Whole<'_, '_>, found: &mut Diagnostics) -> Story {
    let mut story = Story::default();
    let Some(first) = whole.files.first() else { return story };
    let characters = whole.declarations.characters.iter();
    let mut lowerer = Lowerer {
        whole,
        found,
        suggester: Suggester::default(),
        unknown_names: HashSet::default(),
        source: first.source,
        node: None,
        labels: HashMap::default(),
        reader: None,
        characters: characters.filter_map(|(id, it)| Some((it.name.as_deref()?, id))).collect(),
        computes_visits: false,
        asks_for_content: false,
        computes_content: false,
    };
    for (position, place) in whole.places.all.iter().enumerate() {
        let members = whole.places.groups.get(place.node.title);
        if let Some(members) = members.filter(|members| members.first() == Some(&position)) {
            story.nodes.push(lowerer.group_node(place, members));
        }
        story.nodes.push(lowerer.written_node(place));
    }
    lowerer.add_declarations(&mut story);
    lowerer.add_hidden_functions(&mut story);
    story
}

impl<'s> Lowerer<'_, 's> {
    fn written_node(&mut self, place: &Place<'s>) -> Node {
        self.begin_node(place.source, Some(place.name.clone()));
        let body = self.block(&place.node.body);
        let node = self.node(&place.name, NodeKind::Conversation, self.span(place.node.title), body);
        Node { tags: place.node.tags.clone(), ..node }
    }

    fn begin_node(&mut self, source: &'s Source, name: Option<EcoString>) {
        self.source = source;
        self.node = name;
        self.labels.clear();
    }

    fn node(&self, name: &str, kind: NodeKind, span: Span, body: Vec<Statement>) -> Node {
        Node { kind, body, ..Node::new(name, &Yarn, self.source, span) }
    }

    fn span(&self, written: &str) -> Span {
        self.reader.unwrap_or_else(|| span_in(self.source, written))
    }

    /// Lowers something that may be written in another file, as if it stood at `span`.
    fn as_if_at<T>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.reader.replace(span);
        let lowered = lower(self);
        self.reader = outer;
        lowered
    }

    fn warn(&mut self, code: &'static str, mistake: Mistake<'_>) {
        let mut warning = mistake.warning(code, self.source);
        warning.span = self.reader.unwrap_or(warning.span);
        self.found.push(warning);
    }
}
