//! The one walk that finds every text that a player can see.

mod identity;
mod tail;

use std::borrow::Cow;

use foldhash::HashSet;

pub use self::identity::{Translatable, extract_dialogue_catalog};
use self::tail::Tail;
use crate::{
    catalog::{Language, listed},
    locale::Locale,
    source::{Source, Span},
    story::{
        Declarations, Expr, ExprKind, Key, Node, NodeKind, ScriptLanguage, Statement, StatementKind, Story,
        Text,
    },
};

/// One use of a text that a player can see, with what a translator needs to know about it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Message<'a> {
    /// The text. Its [`key`](Text::key) is what catalogs list.
    pub text: Cow<'a, Text>,
    /// What it is to the player.
    pub kind: MessageKind<'a>,
    /// The language that reads its translations, if it has markup.
    pub language: Option<&'static dyn ScriptLanguage>,
    /// The node that it is in.
    pub node: Option<&'a str>,
    /// The line or option that comes before it in its node, with its speaker.
    pub after: Option<(Option<&'a str>, &'a Text)>,
    /// Whether it is one of several pieces that are shown as one line.
    pub is_piece: bool,
    /// Whether it goes on in the same line as what is shown before it.
    pub continues: bool,
    /// The keys of what that can be, where it is written above it.
    pub continues_from: Vec<Key>,
    /// Whether what is shown next goes on in its line.
    pub is_continued: bool,
    /// The keys of what that can be, where it is written below it.
    pub continued_by: Vec<Key>,
    /// Where it is written, unless it is a part of the game's own code.
    pub place: Option<TextPlace<'a>>,
}

/// What a [`Message`] is to the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MessageKind<'a> {
    /// The game's title.
    Title,
    /// The declared name of the character with this id.
    Name(&'a str),
    /// The id of a speaker with no declared name, which is what the name plate shows.
    Speaker,
    /// Speech or narration.
    Line {
        /// Who says it.
        speaker: Option<&'a str>,
    },
    /// The label of an option or a link.
    Option,
    /// The question of an `<<input>>`.
    Prompt,
    /// The default answer of an `<<input>>`.
    Answer,
    /// A string marked with `_()`.
    Phrase,
    /// Words that are put into another text, as those of an ink function are.
    Quotation,
    /// The glossary entry of this term.
    Term(&'a str),
    /// A label of the game's own screens.
    Interface,
}

/// Where a [`Message`] is written.
#[derive(Clone, Copy, Debug)]
pub struct TextPlace<'a> {
    /// What catalogs call the file. In a project, that is its path from the game's folder.
    pub file: &'a str,
    /// The file.
    pub source: &'a Source,
    /// The place in the file.
    pub span: Span,
}

impl TextPlace<'_> {
    /// Its line, counted from 1. What is built in Rust has none.
    pub fn line(&self) -> Option<usize> {
        (!self.source.text().is_empty()).then(|| self.source.line(self.span.start))
    }
}

impl<'a> Message<'a> {
    /// A label of the game's own screens, to extract along with its story.
    pub fn interface(text: Text) -> Self {
        Self {
            text: Cow::Owned(text),
            kind: MessageKind::Interface,
            language: None,
            node: None,
            after: None,
            is_piece: false,
            continues: false,
            is_continued: false,
            continues_from: Vec::new(),
            continued_by: Vec::new(),
            place: None,
        }
    }

    fn new(text: Cow<'a, Text>, kind: MessageKind<'a>, source: &'a Source, span: Span) -> Self {
        let place = Some(TextPlace { file: source.name(), source, span });
        Self { text, kind, place, ..Self::interface(Text::default()) }
    }

    /// The contexts under which play looks it up, in turn: its id, its node, none.
    pub fn contexts(&self) -> impl Iterator<Item = Option<&str>> {
        // A phrase is a value, and may be shown far from where it is written.
        let node = self.node.filter(|_| !matches!(self.kind, MessageKind::Phrase | MessageKind::Quotation));
        self.text.id().into_iter().chain(node).map(Some).chain([None])
    }

    /// The translation that is written beside it for exactly this locale.
    pub fn inline_translation(&self, locale: &Locale) -> Option<&str> {
        let translations = &self.text.tags.as_ref()?.translations;
        translations.iter().find(|(own, _)| own == locale).map(|(_, translation)| translation.as_str())
    }
}

impl Language {
    /// The translation that is listed or written for one use of a text, as it stands, markup and all.
    pub fn translation_of<'a>(&'a self, message: &'a Message<'_>) -> Option<&'a str> {
        self.chain().iter().find_map(|(locale, catalog)| {
            let listed =
                message.contexts().find_map(|context| catalog.as_ref()?.get(context, &message.text.key));
            listed.or_else(|| message.inline_translation(locale))
        })
    }
}

impl Story {
    /// Every use of a text that a player can see: the title, names, each node's texts, then the glossary.
    pub fn messages<'a>(&'a self, declarations: &'a Declarations) -> Vec<Message<'a>> {
        let mut messages = Vec::new();
        if let Some(title) = &self.title {
            messages.push(Message::new(plain(&title.text), MessageKind::Title, &title.source, title.span));
        }
        for (id, character) in &declarations.characters {
            if let Some(name) = character.name.as_ref().filter(|_| character.name_variable().is_none()) {
                let span = declarations.span_of(name);
                messages.push(Message::new(plain(name), MessageKind::Name(id), &declarations.source, span));
            }
        }
        let after_names = messages.len();

        let mut targets = HashSet::default();
        for node in &self.nodes {
            node.walk(|statement| targets.extend(statement.target().map(|target| target.node.as_str())));
        }
        for node in &self.nodes {
            let is_unseen = node.kind.is_silent() || node.kind == NodeKind::About;
            let is_shown = !is_unseen || targets.contains(node.name.as_str());
            let tail = Tail::default();
            let mut walk = Walk { node, is_shown, follows_glue: false, tail, messages: &mut messages };
            walk.block(&node.body, None);
            // What a function shows last may go on in its caller.
            let tail = std::mem::take(&mut walk.tail);
            walk.mark_as_continued(&tail, None);
        }
        let speakers = unnamed_speakers(&messages, declarations);
        messages.splice(after_names..after_names, speakers);

        for list in self.flag_lists.iter().filter(|list| list.is_shown) {
            for (name, _) in &list.flags {
                let message =
                    Message::new(plain(name), MessageKind::Phrase, &list.name.source, list.name.span);
                messages.push(Message { node: Some(&list.name.text), ..message });
            }
        }
        for term in &self.glossary {
            let text = Cow::Borrowed(&term.text);
            let message = Message::new(text, MessageKind::Term(&term.name), &term.source, Span::default());
            messages.push(Message { language: Some(term.language), ..message });
        }
        messages.retain(|message| !message.text.verbatim && !message.text.key.trim().is_empty());
        for message in &mut messages {
            if let Cow::Owned(key) = listed(&message.text.key) {
                message.text.to_mut().key = key.into();
            }
            if let Some(Cow::Owned(id)) = message.text.id().map(listed) {
                message.text.to_mut().tags_mut().id = Some(id.into());
            }
        }
        messages
    }
}

fn plain(text: &str) -> Cow<'static, Text> {
    Cow::Owned(Text::plain(text))
}

/// Each id that a name plate shows, at its first line.
fn unnamed_speakers<'a>(messages: &[Message<'a>], declarations: &Declarations) -> Vec<Message<'a>> {
    let mut seen = HashSet::default();
    let mut speakers = Vec::new();
    for line in messages {
        let MessageKind::Line { speaker: Some(id) } = line.kind else { continue };
        if line.text.computes_speaker()
            || !seen.insert(id)
            || declarations.characters.get(id).is_some_and(|it| it.name.is_some())
        {
            continue;
        }
        speakers.push(Message {
            kind: MessageKind::Speaker,
            place: line.place,
            ..Message::interface(Text::plain(id))
        });
    }
    speakers
}

/// How many messages back the start of a joined line is looked for.
const NEAR: usize = 64;

/// The latest line or option, with its speaker.
type Said<'a> = Option<(Option<&'a str>, &'a Text)>;

struct Walk<'a, 'm> {
    node: &'a Node,
    /// Whether the node's lines can reach the screen. Its phrases can in any case.
    is_shown: bool,
    /// Whether glue has come since the last line.
    follows_glue: bool,
    tail: Tail<'a>,
    messages: &'m mut Vec<Message<'a>>,
}

impl<'a> Walk<'a, '_> {
    /// Takes what was said last before the block, and returns what was said last by its end.
    fn block(&mut self, block: &'a [Statement], mut said: Said<'a>) -> Said<'a> {
        for statement in block {
            said = self.statement(statement, said);
        }
        said
    }

    fn statement(&mut self, statement: &'a Statement, before: Said<'a>) -> Said<'a> {
        let span = statement.span;
        let mut said = before;
        match &statement.kind {
            StatementKind::Line { speaker, text } => {
                let speaker = speaker.as_deref();
                self.add_shown(text, MessageKind::Line { speaker }, span, before);
                if !text.verbatim {
                    said = Some((speaker, text));
                }
                self.follows_glue = false;
                self.tail.add_line(text);
            }
            StatementKind::Quote(quote) => self.add_shown(&quote.text, MessageKind::Quotation, span, before),
            StatementKind::Glue(_) => self.follows_glue = true,
            StatementKind::Joint { joint } => self.tail.add_joint(*joint),
            StatementKind::Unglue => self.follows_glue = false,
            StatementKind::Option(option) | StatementKind::Link(option) => {
                self.add_shown(&option.label, MessageKind::Option, span, before);
                said = Some((None, &option.label));
            }
            StatementKind::Input(input) => {
                self.add_shown(&input.prompt, MessageKind::Prompt, span, before);
                if let Some(default) = &input.default {
                    self.add_shown(default, MessageKind::Answer, span, before);
                }
            }
            // These have no text of their own.
            StatementKind::Break
            | StatementKind::Menu { .. }
            | StatementKind::Offers { .. }
            | StatementKind::Divert(_)
            | StatementKind::Label(_)
            | StatementKind::Visit(_)
            | StatementKind::Stop { .. }
            | StatementKind::EndTunnel
            | StatementKind::Set(_)
            | StatementKind::Unset { .. }
            | StatementKind::If { .. }
            | StatementKind::Once { .. }
            | StatementKind::Vary { .. }
            | StatementKind::Goto(_)
            | StatementKind::Call(_)
            | StatementKind::Include(_)
            | StatementKind::Evaluate { .. }
            | StatementKind::Loop(_)
            | StatementKind::LeaveLoop
            | StatementKind::ContinueLoop
            | StatementKind::Silently { .. }
            | StatementKind::When { .. }
            | StatementKind::Jump(_)
            | StatementKind::Widget(_)
            | StatementKind::LeaveWith { .. }
            | StatementKind::Again
            | StatementKind::Leave
            | StatementKind::End
            | StatementKind::Give(_)
            | StatementKind::Take(_)
            | StatementKind::Command { .. }
            | StatementKind::FreeCommand { .. } => {}
        }
        statement.expressions(|expr| {
            expr.walk(&mut |expr: &Expr| {
                if let ExprKind::Phrase(phrase) = &expr.kind {
                    self.add(plain(phrase), MessageKind::Phrase, span, None);
                }
            });
        });

        let opening = said;
        let (tail_inside, mut tail_after) = self.tails_around(&statement.kind);
        statement.blocks(|block| {
            self.tail = tail_inside.clone();
            said = self.block(block, opening);
            tail_after.merge(std::mem::take(&mut self.tail));
        });
        self.tail = tail_after;
        // Every option of a menu answers the line before the menu.
        if matches!(statement.kind, StatementKind::Option(_) | StatementKind::Link(_)) {
            before
        } else {
            said
        }
    }

    /// The tail with which each block of a statement begins, and that of the way past all of them.
    fn tails_around(&mut self, kind: &StatementKind) -> (Tail<'a>, Tail<'a>) {
        let tail = std::mem::take(&mut self.tail);
        let none = Tail::default();
        if let StatementKind::If { branches } = kind {
            let has_else = branches.last().is_some_and(|last| last.condition.is_none());
            (tail.clone(), if has_else { none } else { tail })
        } else if matches!(kind, StatementKind::Vary { .. }) {
            (tail, none)
        } else if matches!(kind, StatementKind::Menu { .. }) {
            (Tail::default(), none)
        } else if kind.is_jump() {
            self.mark_as_continued(&tail, None);
            (Tail::default(), none)
        } else {
            // So the tails of a menu's options add up.
            (none, tail)
        }
    }

    /// Notes that the unfinished lines go on in what is shown next, which may be known.
    fn mark_as_continued(&mut self, tail: &Tail<'a>, next: Option<&Key>) {
        for text in tail.unfinished() {
            let mut near = self.messages.iter_mut().rev().take(NEAR);
            let Some(message) = near.find(|it| std::ptr::eq(&*it.text, text)) else { continue };
            message.is_continued = true;
            if let Some(next) = next.filter(|next| !message.continued_by.contains(next)) {
                message.continued_by.push(next.clone());
            }
        }
    }

    fn add_shown(&mut self, text: &'a Text, kind: MessageKind<'a>, span: Span, after: Said<'a>) {
        if self.is_shown {
            self.add(Cow::Borrowed(text), kind, span, after);
        }
    }

    fn add(&mut self, text: Cow<'a, Text>, kind: MessageKind<'a>, span: Span, after: Said<'a>) {
        let language = text.markup.then_some(self.node.language);
        let message = Message::new(text, kind, &self.node.source, span);
        let is_line = matches!(kind, MessageKind::Line { .. });
        let tail = if is_line { std::mem::take(&mut self.tail) } else { Tail::default() };
        self.mark_as_continued(&tail, Some(&message.text.key));
        let message = Message {
            language,
            node: Some(&self.node.name),
            after,
            is_piece: is_line && self.follows_glue,
            continues: tail.is_unfinished(),
            continues_from: tail.unfinished().into_iter().map(|text| text.key.clone()).collect(),
            ..message
        };
        self.messages.push(message);
    }
}
