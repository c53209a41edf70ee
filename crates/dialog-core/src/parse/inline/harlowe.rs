//! Harlowe's macros and hooks, read into the same tokens as SugarCube's.

use winnow::{
    Parser,
    ascii::multispace0,
    combinator::delimited,
    combinator::{alt, opt, repeat},
    token::{any, take_till, take_while},
};

use super::{
    Block, BlockKind, Destination, Kind, Lexer, Link, Purpose, Setting, Token,
    harlowe_names::{OTHERS, RUN, SHOWN, advice, head, is_decorative, style},
    markup,
    named_hooks::{self, NameTag},
    twine_macros::delay,
};
use crate::{
    limits,
    parse::{
        Syntax,
        expr::{self, ExprParser},
        scan::{self, eat},
    },
    source::Span,
    story::{Expr, Variable, Way},
    text::MarkKind,
};

/// An open `[`.
pub(super) struct Hook<'s> {
    opening: &'s str,
    /// What its `]` ends, outermost first. A bracket that is only text ends nothing.
    changes: Vec<Change>,
    /// Whether it is no bracket, but stands for a condition whose `(else:)` is being read.
    awaits_else: bool,
}

impl<'s> Hook<'s> {
    fn new(opening: &'s str, changes: Vec<Change>) -> Self {
        Self { opening, changes, awaits_else: false }
    }

    /// Whether it is a block, rather than only a style.
    fn is_block(&self) -> bool {
        self.changes.iter().any(|change| matches!(change, Change::Condition | Change::Block(_)))
    }
}

/// What a macro does to its hook.
enum Change {
    Condition,
    /// A link, a loop or a wait.
    Block(BlockKind),
    Style(MarkKind),
    Nothing,
}

impl<'s> Lexer<'s, '_> {
    pub(super) fn harlowe_macro(&mut self) -> Option<()> {
        let start = self.rest;
        let (written_name, name) = head(start)?;
        if self.syntax != Syntax::Harlowe {
            if !self.is_surely_harlowe(written_name) {
                return None;
            }
            let message =
                format!("`({written_name}:)` is a Harlowe macro, and this story is not marked as Harlowe");
            let help = "pass `--format harlowe`, or put `\"format\": \"Harlowe\"` in StoryData; `\\(` shows it as text";
            self.report.error("unsupported", &start[..written_name.len() + 2], message, help);
            // Reading what it sets keeps each use of those variables from being an error too.
            if name != "set" {
                return None;
            }
        }
        let Some(args) = self.arguments(written_name) else { return self.unclosed(1, "macro", ")") };
        let written = scan::consumed(start, self.rest);

        let kind = match &*name {
            "set" | "put" => {
                let parser = ExprParser::new(args, Syntax::Harlowe, self.report);
                let assignments = if name == "set" { parser.assignments() } else { parser.puts() };
                self.report_stored_markup(&assignments);
                self.tokens.extend(
                    expr::assign_together(assignments).into_iter().map(|it| Kind::Do(it).at(written)),
                );
                None
            }
            "print" => {
                let value = self.harlowe_expression(args);
                Some(self.printed(value))
            }
            _ if SHOWN.contains(&&*name) => {
                let value = self.harlowe_expression(written);
                Some(self.printed(value))
            }
            "display" => Some(Kind::Do(self.harlowe_target(args).entered_by(Way::Include))),
            "goto" => Some(Kind::Do(self.harlowe_target(args).entered_by(Way::Goto))),
            "linkgoto" if self.setting == Setting::Passage => Some(self.link_goto(args)),
            _ => {
                self.rest = start;
                return self.changers();
            }
        };
        self.tokens.extend(kind.map(|kind| kind.at(written)));
        Some(())
    }

    fn harlowe_expression(&mut self, text: &'s str) -> Expr {
        ExprParser::new(text, Syntax::Harlowe, self.report).expression()
    }

    /// Whether a parenthesis in a story of another format is a macro, and not an aside such as `(size: 10)`.
    fn is_surely_harlowe(&mut self, written_name: &str) -> bool {
        let start = self.rest;
        let name = written_name.replace('-', "");
        if RUN.contains(&name.as_str()) {
            return true;
        }
        let is_known = is_decorative(&name) || OTHERS.iter().any(|it| name.starts_with(it));
        if !is_known {
            return false;
        }
        let Some(args) = self.arguments(written_name) else { return false };
        let has_hook = self.rest.starts_with('[') && !markup::starts_with_markup(self.rest);
        self.rest = start;
        let is_code = args.trim_start().starts_with(['"', '?']) && args.trim_end().len() > 1;
        has_hook || written_name.contains('-') || (is_code && OTHERS.contains(&name.as_str()))
    }

    /// Reads past a macro and returns what follows its colon.
    fn arguments(&mut self, name: &str) -> Option<&'s str> {
        let inside = &self.rest[name.len() + 2..];
        if self.overflowed_at.is_some_and(|left| left < inside.len()) {
            return None;
        }
        let mut rest = inside;
        let mut depth = 0_usize;
        loop {
            let (before, here) = rest.split_at(rest.find(['(', ')', '"', '\'', '\\'])?);
            rest = here;
            if eat(&mut rest, scan::escaped_quote).is_some() {
                continue;
            }
            let is_possessive = here.starts_with('\'')
                && before.chars().next_back().is_none_or(scan::is_word)
                && here.starts_with("'s ");
            if is_possessive || eat(&mut rest, scan::quoted).is_none() {
                match eat(&mut rest, any)? {
                    ')' if depth == 0 => {
                        self.rest = rest;
                        return Some(scan::consumed(inside, here));
                    }
                    ')' => depth -= 1,
                    '(' if depth > limits::NESTING => {
                        self.overflowed_at = Some(rest.len());
                        return None;
                    }
                    '(' => depth += 1,
                    _ => {}
                }
            }
        }
    }

    /// Reads one or more macros that attach to a hook, and opens the hook.
    fn changers(&mut self) -> Option<()> {
        let opening = self.rest;
        let mut changes = Vec::new();
        let mut is_known = true;
        let mut start = opening;
        while let Some((written_name, name)) = head(self.rest) {
            let Some(args) = self.arguments(written_name) else { return self.unclosed(1, "macro", ")") };
            let (kind, change) = self.changer(written_name, &name, args, start);
            if matches!(change, Change::Nothing)
                && !is_decorative(&name)
                && !matches!(&*name, "else" | "elseif")
            {
                let help = advice(&name);
                let at = scan::consumed(start, self.rest);
                self.report.unsupported(at, format_args!("the macro `({written_name}:)`"), help);
                is_known = false;
            }
            changes.push(change);
            let mut next = self.rest;
            let has_plus = eat(&mut next, delimited(multispace0, opt('+'), multispace0)).flatten().is_some();
            let is_block =
                |name: &str| matches!(name, "link" | "linkreplace" | "linkreveal" | "for" | "after");
            let joins = head(next).is_some_and(|(_, name)| {
                is_decorative(&name) || matches!(&*name, "if" | "unless") || (has_plus && is_block(&name))
            });
            if is_known && (joins || next.starts_with('[') || self.name_tag(next).is_some()) {
                self.rest = next;
            }
            if !(is_known && joins) {
                return self.open_hook(start, kind, Hook::new(scan::consumed(opening, self.rest), changes));
            }
            self.emit_since(start, kind);
            start = self.rest;
        }
        None
    }

    /// The token of the macro that has been read since `start`, and what it does to its hook.
    fn changer(
        &mut self,
        written_name: &str,
        name: &str,
        args: &'s str,
        start: &'s str,
    ) -> (Kind<'s>, Change) {
        let block = match name {
            "if" => Block::If(self.harlowe_expression(args)),
            "unless" => Block::If(!self.harlowe_expression(args)),
            "elseif" | "else" if !self.hooks.last().is_some_and(|hook| hook.awaits_else) => {
                let message = format!("this `({written_name}:)` does not directly follow a condition's hook");
                let help = "move what stands between them into the hooks, or below the last one";
                self.report.error("stray-macro", scan::consumed(start, self.rest), message, help);
                return (Kind::Decoration, Change::Nothing);
            }
            "elseif" => Block::Else(Some(self.harlowe_expression(args))),
            "else" => Block::Else(None),
            "for" | "loop" => {
                let rounds = ExprParser::new(args, Syntax::Harlowe, self.report).rounds();
                return (Kind::Block(Block::For(Box::new(rounds))), Change::Block(BlockKind::For));
            }
            "link" | "linkreplace" | "linkreveal" | "linkappend" => {
                let link =
                    Link { label: self.harlowe_label(args), purpose: Purpose::Reveal, ..Link::default() };
                return (Kind::Block(Block::Link(Box::new(link))), Change::Block(BlockKind::Link));
            }
            "after" if let Some(seconds) = delay(args.split(',').next().unwrap_or(args)) => {
                return (Kind::Block(Block::Timed(seconds)), Change::Block(BlockKind::Timed));
            }
            _ => {
                let Some(mark) = style(name, args) else { return (Kind::Decoration, Change::Nothing) };
                let change = Change::Style(mark.kind());
                return (Kind::Open { mark, lasting: true }, change);
            }
        };
        (Kind::Block(block), Change::Condition)
    }

    pub(super) fn variable_hook(&mut self, start: &'s str, variable: Variable) -> Option<()> {
        let hook = Hook::new(scan::consumed(start, self.rest), vec![Change::Condition]);
        self.open_hook(start, Kind::Block(Block::If(variable.into())), hook)
    }

    /// A hook that has a name tag and no macro.
    pub(super) fn named_hook(&mut self) -> Option<()> {
        let start = self.rest;
        self.name_tag(start)?;
        self.open_hook(start, Kind::Decoration, Hook::new(&start[..1], vec![Change::Nothing]))
    }

    fn open_hook(&mut self, mut start: &'s str, mut kind: Kind<'s>, mut hook: Hook<'s>) -> Option<()> {
        let tag = self.name_tag(self.rest);
        if tag == Some(NameTag::Hidden) {
            // Only `(show:)` could show it, and that does not run.
            self.emit_since(start, kind);
            start = self.rest;
            kind = Kind::Block(Block::If(Expr::literal(false)));
            hook.changes.push(Change::Condition);
        }
        if tag.is_some() {
            eat(&mut self.rest, named_hooks::front_tag);
        }
        let inside = self.rest.strip_prefix('[');
        // In `(if: $a)[[Cellar]]` the link is the hook.
        let is_link = inside.is_some_and(|it| {
            it.starts_with('[') && !it.starts_with("[[") && !markup::starts_with_markup(it)
        });
        if let Some(inside) = inside
            && !is_link
        {
            self.rest = inside;
            self.hooks.push(hook);
            return self.emit_since(start, kind);
        }
        self.emit_since(start, kind);
        if is_link {
            self.link();
        } else if hook.is_block() {
            self.report.error(
                "syntax",
                hook.opening,
                if hook.changes.iter().any(|it| matches!(it, Change::Condition)) {
                    "this condition has no hook"
                } else {
                    "this macro has no hook"
                },
                "put what it guards in `[…]` right after it",
            );
        }
        self.end_hook(hook, 0)
    }

    /// Keeps count of a `[` that is text, so that its `]` does not end a hook.
    pub(super) fn open_bracket(&mut self) -> Option<()> {
        if self.syntax == Syntax::Harlowe && self.named_hook().is_some() {
            return Some(());
        }
        if !self.hooks.is_empty() {
            self.hooks.push(Hook::new(&self.rest[..1], Vec::new()));
        }
        None
    }

    pub(super) fn close_bracket(&mut self) -> Option<()> {
        let hook = self.hooks.pop().filter(|hook| !hook.changes.is_empty())?;
        let mut after = &self.rest[1..];
        eat(&mut after, named_hooks::back_tag);
        self.end_hook(hook, self.rest.len() - after.len())
    }

    /// Ends a hook's changes. The outermost one that shows in the key takes the bracket.
    fn end_hook(&mut self, hook: Hook<'s>, bracket: usize) -> Option<()> {
        let outermost =
            hook.changes.iter().position(|change| !matches!(change, Change::Nothing)).unwrap_or(0);
        for (index, change) in hook.changes.into_iter().enumerate().rev() {
            let length = if index == outermost { bracket } else { 0 };
            match change {
                Change::Nothing => self.emit(length, Kind::Decoration),
                Change::Block(kind) => self.emit(length, Kind::Block(Block::End(kind))),
                Change::Style(kind) => self.emit(length, Kind::Close(kind)),
                Change::Condition => {
                    let start = self.rest;
                    let next = after_gap(&self.rest[length..]);
                    if index == outermost && head(next).is_some_and(|(_, name)| name.starts_with("else")) {
                        // The `else` goes on with this `if`, and its token takes in the bracket.
                        for comment in scan::consumed(start, next).split("<!--").skip(1) {
                            self.report.note(comment.split_once("-->").map_or(comment, |(inside, _)| inside));
                        }
                        self.rest = next;
                        let at = self.tokens.len();
                        return self.changers_in_place(start, at);
                    }
                    self.emit(length, Kind::Block(Block::End(BlockKind::If)))
                }
            };
        }
        Some(())
    }

    fn changers_in_place(&mut self, start: &'s str, at: usize) -> Option<()> {
        if self.hooks.len() > limits::NESTING {
            self.report.too_deep(&start[..0], "hooks are");
            self.rest = &start[start.len()..];
            return Some(());
        }
        // A hook that is a bare link ends at once, so a chain of those recurses. This marker counts the depth.
        let depth = self.hooks.len();
        self.hooks.push(Hook { awaits_else: true, ..Hook::new(start, Vec::new()) });
        self.changers();
        self.hooks.remove(depth);
        let first = self.tokens.get_mut(at)?;
        let text = self.report.source.text();
        first.written = &text[Span::of(start, text).to(Span::of(first.written, text)).range()];
        Some(())
    }

    /// Reports the hooks that the passage leaves open.
    pub(super) fn close_hooks(&mut self) {
        for hook in std::mem::take(&mut self.hooks) {
            // One that is a block is reported as such.
            if !hook.changes.is_empty() && !hook.is_block() {
                self.report.error("unclosed", hook.opening, "this hook is never closed", "end it with `]`");
            }
        }
    }

    fn harlowe_target(&mut self, args: &'s str) -> Destination {
        match scan::quoted.parse(args.trim()) {
            Ok(name) => Destination::Named(self.target(name)),
            Err(_) => Destination::Computed(self.harlowe_expression(args)),
        }
    }

    fn harlowe_label(&mut self, args: &'s str) -> Vec<Token<'s>> {
        match scan::quoted.parse(args.trim()) {
            Ok(label) => self.nested(label, Setting::Quoted),
            Err(_) => vec![Kind::value(self.harlowe_expression(args)).at(args.trim())],
        }
    }

    fn link_goto(&mut self, args: &'s str) -> Kind<'s> {
        // The label ends at the first comma that has a whole value before it.
        let is_whole =
            |at: &usize| ExprParser::trial(&args[..*at], Syntax::Harlowe, self.report.source).is_some();
        let comma = args.match_indices(',').map(|(at, _)| at).take(64).find(is_whole);
        let (label, target) = comma.map_or((args, args), |at| (&args[..at], &args[at + 1..]));
        let target = Some(self.harlowe_target(target));
        Kind::Link(Box::new(Link { label: self.harlowe_label(label), target, ..Link::default() }))
    }
}

/// What follows the space, line breaks and comments that may part a hook from its `(else:)`.
fn after_gap(mut text: &str) -> &str {
    let comment = ("<!--", take_till(0.., ['<', '>']).verify(|it: &str| it.ends_with("--")), '>').take();
    eat(
        &mut text,
        repeat::<_, _, (), _, _>(0.., alt((take_while(1.., char::is_whitespace), "\\\n", "<br>", comment))),
    );
    text
}
