//! Puts values into a template. A value is only ever appended, so it cannot become markup.

use super::{Attribute, Case, Color, Mark, Part, Pause, Ruby, Run, Setting, Spacing, Style, StyledText};
use crate::{
    locale::Locale,
    value::{Reader, Value},
};

/// What a template is drawn with.
pub(crate) struct Rendering<'a> {
    pub args: &'a [Value],
    /// The language of the template's own words, which decides its plurals and how its numbers are written.
    pub locale: &'a Locale,
    /// Translates the values that are marked for it.
    pub reader: Reader<'a>,
    pub spacing: Spacing,
}

impl Rendering<'_> {
    pub(crate) fn render<'s>(
        &self,
        parts: impl Iterator<Item = Part<&'s str>>,
        capacity: usize,
    ) -> StyledText {
        let out = self.draw(parts, capacity);
        if self.spacing == Spacing::Tidy {
            out.finish()
        } else {
            StyledText::plain(self.spacing.apply(out.styled.text))
        }
    }

    /// The words exactly as the parts give them, and where the last part that is not blank ends.
    pub(crate) fn quote<'s>(&self, parts: impl Iterator<Item = Part<&'s str>>) -> (String, usize) {
        let out = self.draw(parts, 0);
        (out.styled.text, out.solid_end)
    }

    fn draw<'s>(&self, mut parts: impl Iterator<Item = Part<&'s str>>, capacity: usize) -> Output<'s> {
        let mut out =
            Output { styled: StyledText::plain(String::with_capacity(capacity)), ..Output::default() };
        let mut after_value = false;
        while let Some(part) = parts.next() {
            let start = out.styled.text.len();
            let mut skipped = 0;
            match part {
                Part::Text(text) if self.spacing != Spacing::Tidy => out.styled.text.push_str(text),
                Part::Text(text) => {
                    // A branch that shows nothing must not leave two spaces behind.
                    let spaced = out.styled.text.ends_with([' ', '\n']) && !after_value;
                    out.styled.text.push_str(if spaced || start == 0 {
                        text.trim_start_matches(' ')
                    } else {
                        text
                    });
                    after_value = false;
                }
                Part::Value(arg) => {
                    if let Some(value) = self.args.get(arg as usize) {
                        value.show(self.reader, self.locale, &mut out.styled.text);
                    }
                    after_value = true;
                }
                Part::Open(mark) => out.open.push((mark, start)),
                Part::Close(kind) => {
                    if let Some(latest) = out.open.iter().rposition(|(mark, _)| mark.kind() == kind) {
                        out.close(latest);
                    }
                }
                Part::Pause(seconds) => out.styled.pauses.push(Pause { at: start, seconds }),
                Part::OpenAttribute(name) => out.open_attribute(name),
                Part::Property(name) => out.property = name,
                Part::Setting(setting) => out.set_property(self.setting(setting)),
                Part::CloseAttribute(name) => out.close_attribute(name),
                Part::If { arg, skip } if !self.args.get(arg as usize).is_some_and(Value::is_true) => {
                    skipped = skip
                }
                Part::Number { arg, decimals } => {
                    out.styled.text.push_str(&self.locale.format_number(self.number(arg), decimals));
                    after_value = true;
                }
                Part::Case { arg, case, skip } => skipped = if self.is_of_case(arg, case) { 0 } else { skip },
                Part::EndBranch { skip } | Part::EndCase { skip } => skipped = skip,
                Part::If { .. } => {}
            }
            out.style_from(start);
            if self.spacing == Spacing::Exact && !out.styled.text[start..].trim().is_empty() {
                out.solid_end = out.styled.text.len();
            }
            if skipped > 0 {
                parts.nth(skipped as usize - 1);
            }
        }
        out
    }

    fn is_of_case(&self, arg: u32, case: Case<&str>) -> bool {
        match case {
            Case::Plural(category) => self.locale.plural_category(self.number(arg)) == category,
            Case::Ordinal(category) => self.locale.ordinal_category(self.number(arg)) == category,
            Case::Select(Some(word)) => self.args.get(arg as usize).is_some_and(|it| it.printed() == word),
            Case::Select(None) => true,
        }
    }

    fn setting(&self, setting: Setting<&str>) -> Value {
        match setting {
            Setting::Bool(value) => value.into(),
            Setting::Number(value) => value.into(),
            Setting::Text(text) => text.into(),
            Setting::Value(arg) => self.args.get(arg as usize).cloned().unwrap_or_default(),
        }
    }

    fn number(&self, arg: u32) -> f64 {
        self.args.get(arg as usize).and_then(Value::as_number).unwrap_or_default()
    }
}

#[derive(Default)]
struct Output<'s> {
    styled: StyledText,
    /// The marks in force, each with the offset at which it opened.
    open: Vec<(Mark<&'s str>, usize)>,
    /// The name of the property whose value comes next.
    property: &'s str,
    solid_end: usize,
}

/// Where an attribute ends until it is closed.
const END_OF_TEXT: usize = usize::MAX;

impl Output<'_> {
    fn open_attribute(&mut self, name: &str) {
        let range = self.styled.text.len()..END_OF_TEXT;
        self.styled.attributes.push(Attribute { name: name.into(), range, properties: Default::default() });
    }

    fn set_property(&mut self, value: Value) {
        if let Some(attribute) = self.styled.attributes.last_mut() {
            attribute.properties.insert(self.property.into(), value);
        }
    }

    fn close_attribute(&mut self, name: &str) {
        let mut latest_first = self.styled.attributes.iter_mut().rev();
        if let Some(attribute) = latest_first.find(|it| it.range.end == END_OF_TEXT && it.name == name) {
            attribute.range.end = self.styled.text.len();
        }
    }

    /// Gives the open marks' style to the text appended since `start`.
    fn style_from(&mut self, start: usize) {
        let end = self.styled.text.len();
        if self.open.is_empty() || start == end {
            return;
        }
        let mut style = Style::default();
        for (mark, _) in &self.open {
            match *mark {
                Mark::Bold => style.bold = true,
                Mark::Italic => style.italic = true,
                Mark::Color(color) => style.color = Some(Color(color)),
                Mark::Term(term) => style.term = Some(term.into()),
                Mark::Speed(speed) => style.speed = Some(speed),
                Mark::Ruby(_) => {}
            }
        }
        match self.styled.runs.last_mut() {
            Some(last) if last.range.end == start && last.style == style => last.range.end = end,
            _ if style == Style::default() => {}
            _ => self.styled.runs.push(Run { range: start..end, style }),
        }
    }

    fn close(&mut self, index: usize) {
        if let (Mark::Ruby(reading), start) = self.open.remove(index) {
            let start = self.styled.rubies.last().map_or(start, |inner| start.max(inner.range.end));
            self.styled.rubies.push(Ruby { range: start..self.styled.text.len(), text: reading.into() });
        }
    }

    fn finish(mut self) -> StyledText {
        while !self.open.is_empty() {
            self.close(self.open.len() - 1);
        }
        let StyledText { text, runs, rubies, pauses, attributes } = &mut self.styled;
        let end = text.trim_end().len();
        text.truncate(end);
        let clip = |range: &mut std::ops::Range<usize>| {
            range.end = range.end.min(end);
            range.start < range.end
        };
        runs.retain_mut(|run| clip(&mut run.range));
        rubies.retain_mut(|ruby| clip(&mut ruby.range));
        for pause in pauses {
            pause.at = pause.at.min(end);
        }
        for Attribute { range, .. } in attributes {
            *range = range.start.min(end)..range.end.min(end);
        }
        self.styled
    }
}
