//! Builds a text that has values, styles, conditions or plurals in it.

use ecow::EcoString;

use super::{Argument, Key, Template, Text};
use crate::{
    text::{Case, Mark, MarkKind, Part, Setting},
    value::Value,
};

/// Builds a [`Text`] from left to right.
///
/// ```
/// use dialog_core::story::{Argument, TextBuilder, Variable};
///
/// let mut builder = TextBuilder::default();
/// builder.words("You have ");
/// builder.value(Argument::named("coins", Variable::global("coins").into()));
/// builder.words(" coins.");
/// let text = builder.finish("You have {coins} coins.");
/// assert_eq!(text.expressions().count(), 1);
/// ```
#[derive(Debug, Default)]
pub struct TextBuilder {
    template: Template,
    /// The conditions and choices of case that have not ended, innermost last.
    open: Vec<Alternatives>,
}

/// The branches of a condition, or the cases of a plural. Each is a test, its parts, and a part that ends it.
#[derive(Debug, Default)]
struct Alternatives {
    /// The argument that picks the case. A condition has none.
    subject: Option<u32>,
    /// Whether one of them has begun.
    has_begun: bool,
    /// Where the test of the latest one is.
    test: Option<usize>,
    /// Where each earlier one ends.
    ends: Vec<usize>,
}

impl TextBuilder {
    /// Adds words, which are shown as they are. A space is not doubled.
    pub fn words(&mut self, words: &str) {
        match self.template.parts.last_mut() {
            Some(Part::Text(last)) if last.ends_with([' ', '\n']) => {
                last.push_str(words.trim_start_matches(' '))
            }
            Some(Part::Text(last)) => last.push_str(words),
            _ => self.template.parts.push(Part::Text(words.into())),
        }
    }

    /// Adds words with all their spaces, for a text that has a [`Spacing`](crate::text::Spacing) of its own.
    pub fn exact_words(&mut self, words: &str) {
        self.template.parts.push(Part::Text(words.into()));
    }

    /// Shows a value.
    pub fn value(&mut self, value: Argument) {
        let arg = self.add(value);
        self.template.parts.push(Part::Value(arg));
    }

    /// Shows a number as the text's language writes it, with so many decimals.
    pub fn number(&mut self, number: Argument, decimals: Option<u8>) {
        let arg = self.add(number);
        self.template.parts.push(Part::Number { arg, decimals });
    }

    /// Begins a style, which lasts until it is closed or the text ends.
    pub fn open(&mut self, mark: Mark) {
        self.template.parts.push(Part::Open(mark));
    }

    /// Ends the latest style of this kind.
    pub fn close(&mut self, kind: MarkKind) {
        self.template.parts.push(Part::Close(kind));
    }

    /// Begins an [attribute](crate::text::Attribute), which lasts until it is closed or the text ends.
    pub fn open_attribute(&mut self, name: &str) {
        self.template.parts.push(Part::OpenAttribute(name.into()));
    }

    /// Gives the latest attribute a property. A collection is given as it prints.
    pub fn property(&mut self, name: &str, value: &Value) {
        let setting = match (value, value.as_number()) {
            (Value::Bool(value), _) => Setting::Bool(*value),
            (_, Some(number)) => Setting::Number(number),
            _ => Setting::Text(value.printed()),
        };
        self.template.parts.extend([Part::Property(name.into()), Part::Setting(setting)]);
    }

    /// Gives the latest attribute a property whose value is worked out.
    pub fn computed_property(&mut self, name: &str, value: Argument) {
        let arg = self.add(value);
        self.template.parts.extend([Part::Property(name.into()), Part::Setting(Setting::Value(arg))]);
    }

    /// Ends the latest attribute of this name.
    pub fn close_attribute(&mut self, name: &str) {
        self.template.parts.push(Part::CloseAttribute(name.into()));
    }

    /// Stops the typing for a time.
    pub fn pause(&mut self, seconds: f32) {
        self.template.parts.push(Part::Pause(seconds));
    }

    /// Begins a choice between [`branch`](Self::branch)es, of which the first that holds is shown.
    pub fn begin_if(&mut self) {
        self.open.push(Alternatives::default());
    }

    /// Begins the next branch. One with no condition is the `else`.
    pub fn branch(&mut self, condition: Option<Argument>) {
        let test = condition.map(|condition| Part::If { arg: self.add(condition), skip: 0 });
        self.next_alternative(test);
    }

    /// Begins a choice between [`case`](Self::case)s of a value: a plural, an ordinal or a `select`.
    pub fn begin_cases(&mut self, subject: Argument) {
        let subject = Some(self.add(subject));
        self.open.push(Alternatives { subject, ..Alternatives::default() });
    }

    /// Begins the next case. The last has to be the one for all other values.
    pub fn case(&mut self, case: Case) {
        let Some(&Alternatives { subject: Some(arg), has_begun, .. }) = self.open.last() else { return };
        let is_other = case.is_other();
        let test = Part::Case { arg, case, skip: 0 };
        if !is_other {
            return self.next_alternative(Some(test));
        }
        // A value is computed where it first appears, so a lone `other` needs a test too, which skips nothing.
        if !has_begun {
            self.template.parts.push(test);
        }
        self.next_alternative(None);
    }

    /// Shows the value whose cases are being built.
    pub fn count(&mut self) {
        if let Some(arg) = self.open.iter().rev().find_map(|open| open.subject) {
            self.template.parts.push(Part::Value(arg));
        }
    }

    /// Ends the innermost condition or choice of case.
    pub fn end(&mut self) {
        let Some(mut open) = self.open.pop() else { return };
        self.end_alternative(&mut open);
        for end in open.ends {
            self.skip_to_here(end);
        }
    }

    /// The text. `key` is how it is written in the script, which is what a translator gets.
    pub fn finish(mut self, key: impl Into<Key>) -> Text {
        while !self.open.is_empty() {
            self.end();
        }
        let mut text = Text { markup: true, ..Text::plain(key) };
        let is_only_the_key =
            matches!(&self.template.parts[..], [Part::Text(words)] if words.trim() == &*text.key);
        if !is_only_the_key {
            text.template = Some(Box::new(self.template));
        }
        text
    }

    fn next_alternative(&mut self, test: Option<Part<EcoString>>) {
        let Some(mut open) = self.open.pop() else { return };
        self.end_alternative(&mut open);
        open.has_begun = true;
        if let Some(test) = test {
            open.test = Some(self.template.parts.len());
            self.template.parts.push(test);
        }
        self.open.push(open);
    }

    fn end_alternative(&mut self, open: &mut Alternatives) {
        if !open.has_begun {
            return;
        }
        open.ends.push(self.template.parts.len());
        let end =
            if open.subject.is_some() { Part::EndCase { skip: 0 } } else { Part::EndBranch { skip: 0 } };
        self.template.parts.push(end);
        if let Some(test) = open.test.take() {
            self.skip_to_here(test);
        }
    }

    fn skip_to_here(&mut self, from: usize) {
        let distance = (self.template.parts.len() - from - 1) as u32;
        if let Part::If { skip, .. }
        | Part::Case { skip, .. }
        | Part::EndBranch { skip }
        | Part::EndCase { skip } = &mut self.template.parts[from]
        {
            *skip = distance;
        }
    }

    fn add(&mut self, argument: Argument) -> u32 {
        // Most texts that have values have one, and growing by itself would make room for four.
        if self.template.args.is_empty() {
            self.template.args.reserve_exact(1);
        }
        self.template.args.push(argument);
        self.template.args.len() as u32 - 1
    }
}
