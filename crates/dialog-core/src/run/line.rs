//! A line, kept as its identity and values until someone asks to read it.

use std::{borrow::Cow, fmt, sync::Arc};

use ecow::EcoVec;

use super::{
    Runner,
    fragment::{Fragment, Frozen, Joined},
    wording::Wording,
};
use crate::{
    program::{
        Op, OpId, Program, ProgramId, TextId,
        tables::{Details, Extent, SpeakerEntry},
    },
    text::{Color, Edges, StyledText},
    value::{Quotation, Reader, Value},
};

/// A line with its values, drawn on request in the runner's language. It prints as `Name: text`.
///
/// It is one text of the story, or several that an include or other glue has joined.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub(super) runner: &'a Runner,
    content: Content<'a>,
}

#[derive(Clone, Copy)]
enum Content<'a> {
    Live(OpId, &'a EcoVec<Value>),
    Frozen(&'a Arc<Frozen>),
    Joined(&'a Arc<Joined>),
}

/// A line that a host keeps, for a backlog. [`Runner::line`] draws it again, in whatever language is set then.
#[derive(Clone, Debug, PartialEq)]
pub struct KeptLine {
    pub(crate) kept: Kept,
    /// The program that its ops belong to.
    pub(crate) program: ProgramId,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kept {
    One(Fragment),
    Joined(Arc<Joined>),
}

impl KeptLine {
    /// A line that is in no story, such as what the player typed.
    pub fn plain(text: impl Into<String>) -> Self {
        let frozen = Frozen { text: StyledText::plain(text), ..Frozen::default() };
        Self { kept: Kept::One(Fragment::Frozen(Arc::new(frozen))), program: ProgramId::NONE }
    }
}

impl Runner {
    /// A kept line, ready to draw again. One that was kept from another program is refused, and has no words:
    /// carry it over with [`save_line`](Self::save_line) and [`restore_line`](Self::restore_line).
    #[inline]
    pub fn line<'a>(&'a self, line: &'a KeptLine) -> Line<'a> {
        static REFUSED: std::sync::LazyLock<KeptLine> = std::sync::LazyLock::new(|| KeptLine::plain(""));
        let line = if self.owns(line) { line } else { &*REFUSED };
        match &line.kept {
            Kept::One(fragment) => Line::of(self, fragment),
            Kept::Joined(joined) => Line::joined(self, joined),
        }
    }

    /// Whether a line was kept from this runner's program, or from none.
    #[inline]
    pub fn owns(&self, line: &KeptLine) -> bool {
        self.program.owns(line.program)
    }
}

impl<'a> Line<'a> {
    #[inline]
    pub(super) fn new(runner: &'a Runner, op: OpId, args: &'a EcoVec<Value>) -> Self {
        Self { runner, content: Content::Live(op, args) }
    }

    pub(super) fn joined(runner: &'a Runner, joined: &'a Arc<Joined>) -> Self {
        Self { runner, content: Content::Joined(joined) }
    }

    #[inline]
    pub(crate) fn of(runner: &'a Runner, fragment: &'a Fragment) -> Self {
        match fragment {
            Fragment::Live(op, args) => Self::new(runner, *op, args),
            Fragment::Frozen(frozen) => Self { runner, content: Content::Frozen(frozen) },
        }
    }

    /// What a player reads: translated, values in, markup out.
    #[inline]
    pub fn text(&self) -> Cow<'a, str> {
        match self.content {
            Content::Live(op, args) => self.runner.wording(op, args).map_or("".into(), Wording::text),
            Content::Frozen(frozen) => frozen.text.text.as_str().into(),
            Content::Joined(_) => self.styled().text.into(),
        }
    }

    /// The text with its styles, rubies and pauses.
    pub fn styled(&self) -> StyledText {
        match self.content {
            Content::Live(op, args) => self.runner.wording(op, args).map(Wording::styled).unwrap_or_default(),
            Content::Frozen(frozen) => frozen.text.clone(),
            Content::Joined(joined) => self.join(joined),
        }
    }

    fn join(&self, joined: &'a Joined) -> StyledText {
        let is_translated = self.runner.language.locale() != self.runner.program.language();
        let mut whole = StyledText::default();
        let mut space = None;
        for (fragment, has_space) in &joined.fragments {
            let line = Self::of(self.runner, fragment);
            let edges = line.edges();
            let next = line.styled();
            space = space.or(edges.before).or(has_space.then_some(' '));
            if next.text.is_empty() {
                continue;
            }
            // The space is the script's, and a translation may have no use for it.
            let is_unwanted = space == Some(' ') && is_translated && !whole.is_spaced_from(&next);
            if let Some(space) = space.filter(|_| !is_unwanted) {
                whole.add_space(space, &next);
            }
            whole.append(next);
            space = edges.after;
        }
        if joined.rows == 0 {
            return whole;
        }
        // A translation may have more line breaks than its source, and then the last row has the rest.
        let row = whole.text.splitn(joined.rows as usize, '\n').nth(joined.row as usize);
        StyledText::plain(row.unwrap_or_default().trim())
    }

    /// The space at the ends of one fragment.
    pub(crate) fn edges(&self) -> Edges {
        match self.content {
            Content::Live(op, args) => self.runner.wording(op, args).map(Wording::edges).unwrap_or_default(),
            Content::Frozen(frozen) => frozen.edges,
            Content::Joined(_) => Edges::default(),
        }
    }

    /// The id of who says it. Narration has none.
    #[inline(always)]
    pub fn speaker(&self) -> Option<&'a str> {
        match self.content {
            Content::Live(op, args) => {
                let program = &self.runner.program;
                let Op::Say { speaker, text } = program.op(op) else { return None };
                let speaker = &program.tables.speakers[speaker.index()];
                if speaker.is_computed {
                    computed_id(program, text, args)
                } else {
                    Some(program.tables.str(speaker.id))
                }
            }
            Content::Frozen(frozen) => frozen.speaker.as_deref(),
            Content::Joined(joined) => self.first(joined, Self::speaker),
        }
    }

    /// What the name plate shows.
    pub fn name(&self) -> Option<Cow<'a, str>> {
        let Runner { language, program, .. } = self.runner;
        match self.content {
            Content::Live(op, args) => {
                let Some(speaker) = self.speaker_entry(op) else {
                    return self.speaker().map(|id| language.translate(id).into());
                };
                if speaker.variable.is_none() {
                    return Some(language.translate(program.tables.str(speaker.name)).into());
                }
                let mut name = String::new();
                let translate = |quotation: &Quotation| self.runner.translate(quotation);
                args.last()?.show(Reader { language, translate: &translate }, language.locale(), &mut name);
                Some(name.into())
            }
            Content::Frozen(frozen) => frozen.name.as_deref().map(Into::into),
            Content::Joined(joined) => self.first(joined, Self::name),
        }
    }

    /// The colour of the name.
    pub fn color(&self) -> Option<Color> {
        match self.content {
            Content::Live(op, _) => self.speaker_entry(op)?.color.map(Color),
            Content::Frozen(frozen) => frozen.color,
            Content::Joined(joined) => self.first(joined, Self::color),
        }
    }

    /// Whether it is there only to carry tags, as those that end an ink story or stand right above its choices are.
    #[inline]
    pub fn is_only_tags(&self) -> bool {
        // Only a story that joins its lines has tags apart from their text.
        self.runner.program.tables.has_glue && !self.tags().is_empty() && self.text().is_empty()
    }

    /// Its tags for the game, such as `mood:scared`, as written but for the `#`. Its id and voice are not among them.
    pub fn tags(&self) -> Vec<&'a str> {
        let program = &self.runner.program;
        match self.content {
            Content::Live(op, args) => {
                program.text_of(op).map_or(Vec::new(), |text| tags(program, text, args).collect())
            }
            Content::Joined(joined) if joined.row > 0 => Vec::new(),
            Content::Frozen(frozen) => frozen.tags.iter().map(|tag| tag.as_str()).collect(),
            Content::Joined(joined) => joined
                .fragments
                .iter()
                .flat_map(|(fragment, _)| Self::of(self.runner, fragment).tags())
                .collect(),
        }
    }

    /// The look in `@id(look)`.
    #[inline]
    pub fn look(&self) -> Option<&'a str> {
        match self.content {
            Content::Live(op, _) => self.tag(op, |details| details.look),
            Content::Frozen(_) => None,
            Content::Joined(_) => self.first_tag(|details| details.look),
        }
    }

    /// The clip in `#voice:clip`.
    #[inline]
    pub fn voice(&self) -> Option<&'a str> {
        match self.content {
            Content::Live(op, _) => self.tag(op, |details| details.voice),
            Content::Frozen(frozen) => frozen.voice.as_deref(),
            Content::Joined(_) => self.first_tag(|details| details.voice),
        }
    }

    /// The name in `#id:name`.
    pub fn id(&self) -> Option<&'a str> {
        match self.content {
            Content::Live(op, _) => self.tag(op, |details| details.id),
            Content::Frozen(_) => None,
            Content::Joined(_) => self.first_tag(|details| details.id),
        }
    }

    /// The op that shows it, or its last fragment, unless an edit has taken that out of the story.
    #[inline]
    pub fn op(&self) -> Option<OpId> {
        match self.content {
            Content::Live(op, _) => Some(op),
            Content::Frozen(_) => None,
            Content::Joined(joined) => joined.fragments.last()?.0.op(),
        }
    }

    /// The op of each of its fragments that is in the story.
    #[inline]
    pub fn ops(&self) -> impl Iterator<Item = OpId> + use<'a> {
        let (alone, fragments) = match self.content {
            Content::Live(op, _) => (Some(op), &[][..]),
            Content::Frozen(_) => (None, &[][..]),
            Content::Joined(joined) => (None, &joined.fragments[..]),
        };
        alone.into_iter().chain(fragments.iter().filter_map(|(fragment, _)| fragment.op()))
    }

    /// Its identity and values, to keep after the runner has moved on. This does not allocate.
    #[inline]
    pub fn keep(&self) -> KeptLine {
        let kept = match self.content {
            Content::Live(op, args) => Kept::One(Fragment::Live(op, args.clone())),
            Content::Frozen(frozen) => Kept::One(Fragment::Frozen(frozen.clone())),
            Content::Joined(joined) => Kept::Joined(joined.clone()),
        };
        KeptLine { kept, program: self.runner.program.id() }
    }

    /// What the first fragment that has it says.
    #[cold]
    fn first<T>(&self, joined: &'a Joined, ask: fn(&Self) -> Option<T>) -> Option<T> {
        joined.fragments.iter().find_map(|(fragment, _)| ask(&Self::of(self.runner, fragment)))
    }

    #[cold]
    fn first_tag(&self, pick: fn(&Details) -> Extent) -> Option<&'a str> {
        self.ops().find_map(|op| self.tag(op, pick))
    }

    #[inline]
    fn speaker_entry(&self, op: OpId) -> Option<&'a SpeakerEntry> {
        let program = &self.runner.program;
        let speaker = program.tables.speakers.get(program.op(op).operands().speaker?.index())?;
        if speaker.is_computed { program.speaker_named(self.speaker()?) } else { Some(speaker) }
    }

    #[inline]
    fn tag(&self, op: OpId, pick: impl FnOnce(&Details) -> Extent) -> Option<&'a str> {
        let program = &self.runner.program;
        let tag = pick(program.tables.details(program.text_of(op)?));
        (tag.len > 0).then(|| program.tables.str(tag))
    }
}

/// The tags of a text: those that are written out, and then those among its values.
pub(super) fn tags<'a>(
    program: &'a Program,
    text: TextId,
    args: &'a [Value],
) -> impl Iterator<Item = &'a str> {
    let details = program.tables.details(text);
    let computed = details.args.len.saturating_sub(details.computed_tags) as usize..details.args.len as usize;
    let computed = args.get(computed).unwrap_or_default().iter().filter_map(Value::as_text);
    program.tables.tags(details.tags).chain(computed.map(str::trim).filter(|tag| !tag.is_empty()))
}

/// The id of a line's computed speaker, which is the last of its text's own values. An empty one is narration.
#[cold]
pub(super) fn computed_id<'a>(program: &Program, text: TextId, args: &'a [Value]) -> Option<&'a str> {
    let last = program.tables.details(text).args.len.checked_sub(1)?;
    args.get(last as usize)?.as_text().filter(|id| !id.is_empty())
}

impl fmt::Display for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = self.name() {
            write!(f, "{name}: ")?;
        }
        f.write_str(&self.text())
    }
}

impl fmt::Debug for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Line").field("speaker", &self.speaker()).field("text", &self.text()).finish()
    }
}
