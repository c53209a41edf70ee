//! The macros for loops, widgets and storylets, and those of SugarCube's that stand for a wait, an input or an option.

use super::{Block, Kind, Lexer, Link, MACROS, Purpose, macro_words::Word};
use crate::{
    parse::{expr, scan},
    story::{ExprKind, Input, Parameters, StatementKind, Text, Variable},
};

/// A game that declares a command of one of these names has that in its place.
pub(in crate::parse) const TWINE_MACROS: &[&str] = &[
    "back",
    "break",
    "capture",
    "continue",
    "for",
    "linkappend",
    "linkprepend",
    "linkreplace",
    "next",
    "return",
    "silent",
    "silently",
    "textbox",
    "timed",
    "when",
    "widget",
];

impl<'s> Lexer<'s, '_> {
    pub(super) fn is_twine_macro(&self, name: &str) -> bool {
        TWINE_MACROS.contains(&name)
            && !self.neighbours.has_command(name)
            && !self.neighbours.has_widget(name)
    }

    pub(super) fn twine_macro(&mut self, name: &'s str, args: &'s str, written: &'s str) {
        let kind = match name {
            "for" => Some(Kind::Block(Block::For(Box::new(self.code(args).rounds())))),
            "break" => args.is_empty().then_some(Kind::Do(StatementKind::LeaveLoop)),
            "continue" => args.is_empty().then_some(Kind::Do(StatementKind::ContinueLoop)),
            "when" => {
                Some(Kind::Do(StatementKind::When { condition: Box::new(self.code(args).expression()) }))
            }
            "widget" => self.widget(args).map(Kind::Block),
            "capture" => {
                self.variables(args).filter(|all| !all.is_empty()).map(Block::Capture).map(Kind::Block)
            }
            "silently" | "silent" => args.is_empty().then_some(Kind::Block(Block::Silently)),
            "timed" => delay(args).map(Block::Timed).map(Kind::Block),
            "next" if args.is_empty() => Some(Kind::Block(Block::Next(None))),
            "next" => delay(args).map(|seconds| Kind::Block(Block::Next(Some(seconds)))),
            "textbox" => self.textbox(args, written),
            "return" => self.way_back(args, written, Purpose::Return, "Return"),
            "back" => self.way_back(args, written, Purpose::Back, "Back"),
            _ => self.revealing_link(args),
        };
        if let Some(kind) = kind {
            return self.tokens.push(kind.at(written));
        }
        let message = format!("`<<{name}>>` cannot take these arguments");
        self.report.error("syntax", written, message, format!("write {}", example(name)));
        // Its closing macro is then not reported as well.
        self.commands.insert(name);
    }

    fn widget(&mut self, mut args: &'s str) -> Option<Block<'s>> {
        let name = scan::eat(&mut args, scan::quoted).or_else(|| scan::eat(&mut args, expr::macro_name))?;
        if scan::peek(name, expr::macro_name) != Some(name) {
            return None;
        }
        if MACROS.contains(&name) {
            self.report.error(
                "syntax",
                name,
                format!("`<<{name}>>` is a macro already"),
                "give the widget another name",
            );
        }
        let args = args.trim();
        if args == "container" {
            self.report.unsupported(
                args,
                "a widget with a closing macro",
                "pass what it wraps as an argument",
            );
            return Some(Block::Widget(name, Box::new(Parameters::Named(Vec::new()))));
        }
        let named = self.variables(args).filter(|all| all.iter().all(|variable| variable.local))?;
        let all = Variable { span: self.report.span(name), ..Variable::local("args") };
        let parameters =
            if named.is_empty() { Parameters::List(Box::new(all)) } else { Parameters::Named(named) };
        Some(Block::Widget(name, Box::new(parameters)))
    }

    /// Variables with spaces or commas between them, none of them twice.
    fn variables(&mut self, mut args: &'s str) -> Option<Vec<Variable>> {
        let mut variables = Vec::new();
        let mut seen = foldhash::HashSet::default();
        while !args.is_empty() {
            let variable = expr::variable(&mut args, self.report)?;
            seen.insert((variable.local, variable.name.clone())).then_some(())?;
            variables.push(variable);
            args = args.trim_start_matches([' ', ',', '\n']);
        }
        Some(variables)
    }

    /// `<<textbox "$name" "default" "Passage">>`. The line above it becomes its prompt.
    fn textbox(&mut self, args: &'s str, written: &'s str) -> Option<Kind<'s>> {
        let mut words = self.words(args);
        words.retain(|word| !matches!(word, Word::Bare("autofocus")));
        let mut words = words.into_iter();
        let Word::Quoted(name) = words.next()? else { return None };
        let place = self.code(name).expression();
        let (variable, path) = place.place()?;
        let default = match words.next() {
            None | Some(Word::Quoted("")) => None,
            Some(Word::Quoted(text) | Word::Bare(text) | Word::Link(text)) => Some(self.quoted_text(text)),
            Some(Word::Expr(value)) => Some(Text::of_value(value)),
        };
        let answer = if path.is_empty() {
            variable.clone()
        } else {
            Variable::hidden(format_args!("answer for {place}"), place.span)
        };
        let input = Input { variable: answer.clone(), prompt: Text::wordless(), default };
        let mut last = Kind::Do(StatementKind::Input(Box::new(input)));
        if let ExprKind::Member(..) = place.kind {
            self.tokens.push(last.at(written));
            last = Kind::Do(StatementKind::set_part(
                variable.clone(),
                path.into_iter().cloned().collect(),
                answer.into(),
            ));
        }
        if let Some(Word::Quoted(passage) | Word::Bare(passage) | Word::Link(passage)) = words.next() {
            self.tokens.push(last.at(written));
            let link = Link { purpose: Purpose::Submit, ..self.link_to(passage) };
            self.tokens.push(Kind::Block(Block::Link(Box::new(link))).at(written));
            last = Kind::Block(Block::End(super::BlockKind::Link));
        }
        Some(last)
    }

    /// `<<return>>` or `<<back>>`, with a label or with none.
    fn way_back(
        &mut self,
        args: &'s str,
        written: &'s str,
        purpose: Purpose,
        label: &'static str,
    ) -> Option<Kind<'s>> {
        let words = self.words(args);
        let mut link = match words.is_empty() {
            true => Link {
                label: vec![Kind::Literal(label.into()).at(written)],
                default_label: Some(label),
                ..Link::default()
            },
            false => self.link_macro(words)?,
        };
        if link.target.is_none() {
            link.purpose = purpose;
        }
        Some(Kind::Link(Box::new(link)))
    }

    fn revealing_link(&mut self, args: &'s str) -> Option<Kind<'s>> {
        let mut words = self.words(args);
        words.retain(|word| !matches!(word, Word::Bare("t8n" | "transition")));
        let link = self.link_macro(words).filter(|link| link.target.is_none())?;
        Some(Kind::Block(Block::Link(Box::new(Link { purpose: Purpose::Reveal, ..link }))))
    }
}

/// The seconds of `2s` or `500ms`. A transition after that is passed over.
pub(super) fn delay(args: &str) -> Option<f64> {
    let time = args
        .trim()
        .trim_end_matches("t8n")
        .trim_end_matches("transition")
        .trim_end()
        .trim_matches(['"', '\'']);
    let seconds = match time.strip_suffix("ms") {
        Some(thousandths) => thousandths.parse::<f64>().ok()? / 1000.0,
        None => time.strip_suffix('s')?.parse().ok()?,
    };
    (0.0..1e6).contains(&seconds).then_some(seconds)
}

/// How a macro is written.
fn example(name: &str) -> String {
    match name {
        "widget" => "`<<widget \"greet\" _who _gain>>`".into(),
        "capture" => "`<<capture _i>>`".into(),
        "timed" | "next" => format!("`<<{name} 2s>>` or `<<{name} 500ms>>`"),
        "textbox" => "`<<textbox \"$name\" \"Sam\">>`".into(),
        "break" | "continue" | "silently" | "silent" => format!("`<<{name}>>` alone"),
        _ => format!("`<<{name} \"label\">>`"),
    }
}
