//! Text in a story, before values go into it.

use ecow::EcoString;
use serde::Serialize;

use super::{Expr, Key};
use crate::{
    locale::Locale,
    text::{Edges, Part, Spacing},
    value::Value,
};

/// Something that a player reads: a line, an option's label, a prompt.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Text {
    /// The text as written, without speaker, tags and macros that show nothing. It is the catalog key.
    pub key: Key,
    /// Whether its translations are [read](super::ScriptLanguage::read_translation) by its node's language.
    /// Otherwise each of their characters stands for itself.
    #[serde(skip)]
    pub markup: bool,
    /// Whether it is left out of catalogs and never translated.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub verbatim: bool,
    /// What becomes of the space in it and after it.
    #[serde(skip)]
    pub spacing: Spacing,
    /// Its markup and values. Without one, the key is shown as it is.
    #[serde(skip)]
    pub(crate) template: Option<Box<Template>>,
    /// What few texts have.
    #[serde(flatten)]
    pub tags: Option<Box<Tags>>,
}

/// The optional parts of a [`Text`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Tags {
    /// `#id:name`, which is the context of its catalog entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<EcoString>,
    /// `#voice:clip`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub voice: Option<EcoString>,
    /// The look in `@id(look)`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub look: Option<EcoString>,
    /// Each other `#key:value`, as written but for its `#`. These are for the game.
    #[serde(rename = "tags", skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<EcoString>,
    /// Translations written beside the text. A catalog entry of the same language wins over them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub translations: Vec<(Locale, EcoString)>,
}

/// Parsed markup, and the expressions that its parts refer to by position.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Template {
    pub parts: Vec<Part<EcoString>>,
    pub args: Vec<Argument>,
    /// Whether the last argument is in no part, and gives the id of the speaker.
    pub has_speaker: bool,
    /// How many of the last arguments are in no part, and give its tags.
    pub computed_tags: u32,
}

impl Template {
    /// Takes the first `length` bytes of an argument's [`members`](Argument::members) into its name, and out of the
    /// words that follow it.
    pub(crate) fn take_members(&mut self, part: usize, length: usize) {
        let Some([Part::Value(arg), Part::Text(words)]) = self.parts.get_mut(part..part + 2) else { return };
        let arg = &mut self.args[*arg as usize];
        let members = std::mem::take(&mut arg.members);
        arg.name.push_str(&members[..length]);
        *words = words.get(length..).unwrap_or_default().into();
    }

    /// [Takes](Self::take_members) as many of each argument's members as make a name that `is_shown`.
    pub(crate) fn take_members_named(&mut self, mut is_shown: impl FnMut(&str) -> bool) {
        for part in 0..self.parts.len() {
            let Part::Value(arg) = self.parts[part] else { continue };
            let arg = &self.args[arg as usize];
            let mut lengths = arg.each_member().into_iter().rev().map(|(_, length)| length);
            if let Some(length) = lengths.find(|&it| is_shown(&format!("{}{}", arg.name, &arg.members[..it])))
            {
                self.take_members(part, length);
            }
        }
    }

    /// Whether some values leave it with nothing to show.
    pub(crate) fn may_be_empty(&self) -> bool {
        let mut guarded_until = 0;
        for (index, part) in self.parts.iter().enumerate() {
            let has_words = matches!(part, Part::Text(words) if !words.trim().is_empty());
            if index >= guarded_until && (has_words || matches!(part, Part::OpenAttribute(_))) {
                return false;
            }
            guarded_until = guarded_until.max(index + 1 + part.skip() as usize);
        }
        true
    }
}

/// An expression in a text.
#[derive(Clone, Debug, PartialEq)]
pub struct Argument {
    /// The spelling by which a translation refers to it.
    pub name: EcoString,
    /// What it computes.
    pub expr: Expr,
    /// The start of the words after it, where they may name a part of its value, as `.name` and `[0]` do. Those that
    /// its type has are taken so, and the rest stay words.
    pub members: EcoString,
}

impl Argument {
    /// An expression that goes by the way that it prints.
    pub fn new(expr: Expr) -> Self {
        Self::named(ecow::eco_format!("{expr}"), expr)
    }

    /// An expression that goes by this spelling.
    pub fn named(name: impl Into<EcoString>, expr: Expr) -> Self {
        Self { name: name.into(), expr, members: EcoString::new() }
    }

    /// The key of each of its [`members`](Self::members), with the length of all up to its end.
    pub(crate) fn each_member(&self) -> Vec<(Value, usize)> {
        let mut found = Vec::new();
        let mut length = 0;
        for member in self.members.split(['.', '[']).skip(1) {
            length += 1 + member.len();
            let position = member.strip_suffix(']').and_then(|digits| digits.parse::<f64>().ok());
            found.push((position.map_or_else(|| member.into(), Value::Number), length));
        }
        found
    }

    /// Its sign and name, if it is spelled as a lone `$name` or `_name`.
    pub(crate) fn as_word(&self) -> Option<(char, &str)> {
        let mut letters = self.name.chars();
        let sign = letters.next().filter(|sign| matches!(sign, '$' | '_'))?;
        let name = letters.as_str();
        name.chars().all(|letter| letter.is_alphanumeric() || letter == '_').then_some((sign, name))
    }
}

impl Text {
    /// A text with no markup, which is its own catalog key. A [`TextBuilder`](super::TextBuilder) makes any other.
    pub fn plain(text: impl Into<Key>) -> Self {
        Self { key: text.into(), ..Self::default() }
    }

    /// A text that only shows a value, and so has nothing to translate.
    pub fn of_value(value: Expr) -> Self {
        let value = Argument::new(value);
        let key = value.name.clone();
        let template = Template { parts: vec![Part::Value(0)], args: vec![value], ..Template::default() };
        Self { verbatim: true, template: Some(Box::new(template)), ..Self::plain(key) }
    }

    /// A line with no words. It only lends its speaker and tags to what glue joins it to, and is never shown alone.
    pub fn wordless() -> Self {
        Self { verbatim: true, ..Self::default() }
    }

    /// Gives it space at its ends, for when glue joins it to other lines. Its key and its translations have none.
    pub fn pad(&mut self, edges: Edges) {
        if edges == Edges::default() {
            return;
        }
        let template = self.template_mut();
        let space = |space: char| Part::Text(space.into());
        // The styles that cover all of a text come first in it.
        let styles = template.parts.iter().take_while(|part| matches!(part, Part::Open(_))).count();
        template.parts.splice(styles..styles, edges.before.map(space));
        template.parts.extend(edges.after.map(space));
    }

    /// Has an expression give the id of who says it. The speaker of its [line](super::StatementKind::Line) is then
    /// only how that is written.
    pub fn compute_speaker(&mut self, id: Expr) {
        let template = self.template_mut();
        template.args.push(Argument::named("@", id));
        template.has_speaker = true;
    }

    /// Adds a tag that an expression gives, after its others. An empty text is no tag. A text cannot have both this
    /// and a [computed speaker](Self::compute_speaker).
    pub fn compute_tag(&mut self, tag: Expr) {
        let template = self.template_mut();
        template.args.push(Argument::named("#", tag));
        template.computed_tags += 1;
    }

    /// Whether an expression gives the id of who says it.
    pub fn computes_speaker(&self) -> bool {
        self.template.as_ref().is_some_and(|template| template.has_speaker)
    }

    fn template_mut(&mut self) -> &mut Template {
        let words = || Template { parts: vec![Part::Text(self.key.as_str().into())], ..Template::default() };
        self.template.get_or_insert_with(|| Box::new(words()))
    }

    /// Its tags, made on first use.
    pub fn tags_mut(&mut self) -> &mut Tags {
        self.tags.get_or_insert_default()
    }

    /// Its `#id:` tag.
    pub fn id(&self) -> Option<&str> {
        self.tags.as_ref()?.id.as_deref()
    }

    /// Its `#voice:` tag.
    pub fn voice(&self) -> Option<&str> {
        self.tags.as_ref()?.voice.as_deref()
    }

    /// The look that it gives its speaker.
    pub fn look(&self) -> Option<&str> {
        self.tags.as_ref()?.look.as_deref()
    }

    pub(crate) fn args(&self) -> &[Argument] {
        self.template.as_ref().map_or(&[], |template| &template.args)
    }

    /// The expressions whose values it shows or tests.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.args().iter().map(|arg| &arg.expr)
    }

    pub(crate) fn expressions_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        self.template.iter_mut().flat_map(|template| &mut template.args).map(|arg| &mut arg.expr)
    }

    /// Its own words, without the markup and values between them.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let whole = self.template.is_none().then_some(self.key.as_str());
        let parts = self.template.iter().flat_map(|template| &template.parts);
        whole.into_iter().chain(parts.filter_map(|part| match part {
            Part::Text(words) => Some(words.as_str()),
            _ => None,
        }))
    }

    /// The glossary terms that it links to.
    pub fn terms(&self) -> impl Iterator<Item = &str> {
        self.template.iter().flat_map(|template| &template.parts).filter_map(|part| match part {
            Part::Open(crate::text::Mark::Term(term)) => Some(term.as_str()),
            _ => None,
        })
    }
}
