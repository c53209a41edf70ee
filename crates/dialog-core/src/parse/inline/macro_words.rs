//! The macros whose arguments are a list of words rather than an expression, as in `<<give key 2>>`.

use winnow::{combinator::delimited, token::take_till};

use super::{Block, Destination, Kind, Lexer, Link, Setting, compose, links};
use crate::{
    parse::{
        expr::{self, ExprParser},
        scan::{self, eat},
    },
    story::{Expr, ExprKind, Input, Items, Node, Order, StatementKind, Target, Text, Way, WidgetCall},
    value::Value,
};

/// An argument of a macro that takes a list of words.
pub(super) enum Word<'s> {
    Bare(&'s str),
    /// What stands between the quotes.
    Quoted(&'s str),
    /// What stands between `[[` and `]]`.
    Link(&'s str),
    Expr(Expr),
}

impl<'s> Lexer<'s, '_> {
    pub(super) fn macro_with_words(
        &mut self,
        name: &'s str,
        args: &'s str,
        written: &'s str,
    ) -> Option<Kind<'s>> {
        let reported = self.report.diagnostics.len();
        let words = self.words(args);
        let kind = match name {
            "goto" => self.jump(words, args, Way::Goto),
            "call" => self.jump(words, args, Way::Call),
            "include" | "display" => self.jump(words, args, Way::Include),
            "give" => self.items(words).map(StatementKind::Give).map(Kind::Do),
            "take" => self.items(words).map(StatementKind::Take).map(Kind::Do),
            "input" => self.input(words),
            "link" | "button" => self.link_macro(words).map(|link| Kind::Block(Block::Link(Box::new(link)))),
            "case" if words.is_empty() => None,
            "case" => {
                let values = words.into_iter().map(|word| self.word_value(word, true)).collect();
                Some(Kind::Block(Block::Case(values)))
            }
            "vary" => order_named(args).map(Block::Vary).map(Kind::Block),
            _ if self.neighbours.has_widget(name) => {
                let target = Target { node: Node::widget_name(name), span: self.report.span(name) };
                let args = words.into_iter().map(|word| self.word_value(word, true)).collect();
                Some(Kind::Do(StatementKind::Widget(Box::new(WidgetCall { target, args }))))
            }
            _ => {
                self.commands.insert(name);
                let args = words.into_iter().map(|word| self.word_value(word, false)).collect();
                Some(Kind::Do(StatementKind::Command { name: name.into(), args }))
            }
        };
        if kind.is_some() {
            return kind;
        }
        if self.report.diagnostics.len() == reported {
            let message = format!("`<<{name}>>` cannot take these arguments");
            self.report.error("syntax", written, message, format!("write {}", example(name)));
        }
        // A block that is wrong still opens, so that its closing macro is not reported as well.
        match name {
            "vary" => Some(Kind::Block(Block::Vary(Order::Sequence))),
            "link" | "button" => {
                let link = Link { label: vec![Kind::Text.at(written)], ..Link::default() };
                Some(Kind::Block(Block::Link(Box::new(link))))
            }
            _ => None,
        }
    }

    pub(super) fn words(&mut self, mut args: &'s str) -> Vec<Word<'s>> {
        let mut words = Vec::new();
        while !args.is_empty() {
            words.push(self.word(&mut args));
            args = args.trim_start();
        }
        words
    }

    /// Takes one word off the front of `args`.
    fn word(&mut self, args: &mut &'s str) -> Word<'s> {
        if let Some((inside, _, rest)) = args.strip_prefix("[[").and_then(links::split_link) {
            *args = rest;
            return Word::Link(inside);
        }
        if let Some(text) = eat(args, scan::quoted) {
            return Word::Quoted(text);
        }
        if let Some(code) = eat(args, delimited('`', take_till(0.., '`'), '`')) {
            return Word::Expr(self.code(code).expression());
        }
        let word = eat(args, take_till(1.., char::is_whitespace)).unwrap_or_default();
        // A link that is never closed takes all that is left.
        if word.starts_with("[[") {
            *args = "";
        }
        let mut after_variable = word;
        match expr::variable(&mut after_variable, self.report) {
            Some(variable) if after_variable.is_empty() => Word::Expr(variable.into()),
            Some(_) if after_variable.starts_with(['.', '[']) => {
                ExprParser::trial(word, self.macro_syntax(), self.report.source)
                    .map_or(Word::Bare(word), Word::Expr)
            }
            _ => Word::Bare(word),
        }
    }

    /// A word as a value. Unless it is `typed`, a bare `2` or `true` stays the text that it is.
    pub(super) fn word_value(&self, word: Word<'s>, typed: bool) -> Expr {
        let (value, written) = match word {
            Word::Expr(expr) => return expr,
            Word::Quoted(text) => (scan::string_value(text, self.syntax).into(), text),
            Word::Bare(text @ ("true" | "false")) if typed => (Value::Bool(text == "true"), text),
            Word::Bare(text) | Word::Link(text) => {
                let number = text.parse::<f64>().ok().filter(|number| typed && number.is_finite());
                (number.map_or_else(|| text.into(), Value::Number), text)
            }
        };
        Expr { kind: ExprKind::Literal(value), span: self.report.span(written) }
    }

    fn jump(&mut self, mut words: Vec<Word<'s>>, args: &'s str, way: Way) -> Option<Kind<'s>> {
        let destination = match words.len() {
            0 => return None,
            1 => self.word_destination(words.pop()?),
            // A name with spaces and no quotes, or an expression with no backticks.
            _ if !matches!(words[0], Word::Bare(_)) => Destination::Computed(self.code(args).expression()),
            _ => self.destination(args),
        };
        Some(Kind::Do(destination.entered_by(way)))
    }

    pub(super) fn word_destination(&self, word: Word<'s>) -> Destination {
        match word {
            Word::Quoted(name) => Destination::Named(self.target(name)),
            Word::Link(inside) => self.destination(links::label_and_target(inside).1),
            Word::Bare(name) => self.destination(name),
            Word::Expr(name) => Destination::Computed(name),
        }
    }

    fn items(&self, words: Vec<Word<'s>>) -> Option<Box<Items>> {
        let mut words = words.into_iter();
        let mut item = self.word_value(words.next()?, false);
        expr::compose_name(&mut item);
        let count = match words.next() {
            Some(word) => self.word_value(word, true),
            None => Expr { span: item.span, ..Expr::literal(1) },
        };
        if words.next().is_some() {
            return None;
        }
        Some(Box::new(Items { item, count }))
    }

    fn input(&mut self, words: Vec<Word<'s>>) -> Option<Kind<'s>> {
        let (variable, prompt, default) = match words.as_slice() {
            [variable, Word::Quoted(prompt)] => (variable, *prompt, None),
            [variable, Word::Quoted(prompt), Word::Quoted(default)] => (variable, *prompt, Some(*default)),
            _ => return None,
        };
        let variable = match variable {
            Word::Expr(Expr { kind: ExprKind::Variable(variable), .. }) => variable.clone(),
            Word::Quoted(name) => expr::variable(&mut { *name }, self.report)?,
            _ => return None,
        };
        let mut input = Input { variable, prompt: self.quoted_text(prompt), default: None };
        if let Some(default) = default {
            input.default = Some(self.quoted_text(default));
        }
        Some(Kind::Do(StatementKind::Input(Box::new(input))))
    }

    pub(super) fn quoted_text(&mut self, written: &'s str) -> Text {
        let tokens = self.nested(written, Setting::Quoted);
        compose(&tokens, &[], self.report)
    }

    /// `[[label->Passage]]`, or a label and perhaps a passage.
    pub(super) fn link_macro(&mut self, words: Vec<Word<'s>>) -> Option<Link<'s>> {
        if self.setting != Setting::Passage || words.len() > 2 {
            return None;
        }
        let mut words = words.into_iter();
        let label = match words.next()? {
            Word::Link(inside) if words.len() == 0 => return Some(self.link_to(inside)),
            Word::Quoted(text) | Word::Bare(text) | Word::Link(text) => self.nested(text, Setting::Quoted),
            Word::Expr(expr) => {
                let written = self.report.source.slice(expr.span);
                vec![Kind::value(expr).at(written)]
            }
        };
        Some(Link { label, target: words.next().map(|word| self.word_destination(word)), ..Link::default() })
    }
}

fn order_named(name: &str) -> Option<Order> {
    match name {
        "sequence" => Some(Order::Sequence),
        "cycle" => Some(Order::Cycle),
        "random" => Some(Order::Random),
        _ => None,
    }
}

/// How a macro is written.
fn example(name: &str) -> &'static str {
    match name {
        "goto" => "`<<goto \"Passage\">>`",
        "call" => "`<<call \"Passage\">>`",
        "include" | "display" => "`<<include \"Passage\">>`",
        "give" => "`<<give key 2>>`",
        "take" => "`<<take key 2>>`",
        "input" => "`<<input $name \"Your name?\" \"Sam\">>`",
        "link" | "button" => "`<<link \"label\" \"Passage\">>`",
        "case" => "`<<case \"red\" \"pink\">>`",
        "vary" => "`<<vary sequence>>`, `<<vary cycle>>` or `<<vary random>>`",
        _ => "its arguments with a space between them",
    }
}
