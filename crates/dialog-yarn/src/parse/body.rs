//! Reads the lines between a node's `---` and its `===`.

use super::{
    Reader,
    blocks::Blocks,
    commands::{Command, command, take_keyword},
    lines::{hashtag, is_at_end, line},
    tokens::{take, taken},
};
use crate::{
    mistake::{Mistake, Reading},
    syntax::{Arrow, Enum, Expr, ExprKind, Item},
};

/// How many spaces a tab counts as.
const TAB: usize = 8;

#[derive(Default)]
pub(super) struct Body<'s> {
    blocks: Blocks<'s>,
    /// The enum whose cases are being read.
    open_enum: Option<Enum<'s>>,
    /// A blank line or a comment that has ended an entry's body, and how deep that was.
    early_end: Option<(&'s str, usize)>,
    /// A blank line that is all that an entry's body has so far.
    lone_indent: Option<&'s str>,
}

impl<'s> Reader<'s, '_> {
    /// Reads one line of a node. If it ends the node, this returns what follows the `===`.
    pub(super) fn body_line(&mut self, whole: &'s str, body: &mut Body<'s>) -> Option<&'s str> {
        let mut input = whole.trim_start();
        let indent = &whole[..whole.len() - input.len()];
        let depth = indent.chars().map(|space| if space == '\t' { TAB } else { 1 }).sum();
        self.follow_indentation(whole, depth, body);
        if input.trim_end() == "---" {
            let message = "this is inside a node, so it is shown as a line of text";
            let help = "if a new node is meant, end the one before with `===`, above the new `title:`";
            self.found.push(Mistake::new(input, message, help).warning("unclosed-node", self.file.source));
        }
        while !is_at_end(input) {
            if input.starts_with("===") {
                return Some(input.trim_start_matches('='));
            }
            if let Err(mistake) = self.statement(&mut input, depth, body) {
                self.error(mistake);
                return None;
            }
        }
        self.note_comment(input);
        None
    }

    pub(super) fn finish_body(&mut self, mut body: Body<'s>) -> Vec<Item<'s>> {
        self.end_unclosed_enum(&mut body);
        let (items, mistakes) = body.blocks.finish();
        for mistake in mistakes {
            self.error(mistake);
        }
        items
    }

    fn follow_indentation(&mut self, whole: &'s str, depth: usize, body: &mut Body<'s>) {
        let content = whole.trim_start();
        let was_at_top = body.blocks.is_at_top_of_entry();
        let ended = body.blocks.begin_line(depth, content.is_empty());
        if let Some(indent) = body.lone_indent.take().filter(|_| ended.is_some()) {
            let help = "remove the spaces from this line, or write what follows the option here";
            self.error(Mistake::new(indent, "an indented line below an option is empty", help));
        }
        if content.is_empty() && !was_at_top && body.blocks.is_at_top_of_entry() {
            body.lone_indent = Some(whole);
        }

        if is_at_end(content) {
            body.early_end = body.early_end.or(ended.map(|depth| (whole, depth)));
        } else if let Some((end, _)) = body.early_end.take().filter(|&(_, ended)| depth >= ended) {
            let message = "this line ends the option above it, so what follows plays after any option";
            let help = "indent this line as deep as those around it, or remove it";
            self.found.push(Mistake::new(end, message, help).warning("indentation", self.file.source));
        }
    }

    /// Reads one statement. Another can follow a command on its line.
    fn statement(&mut self, input: &mut &'s str, depth: usize, body: &mut Body<'s>) -> Reading<'s, ()> {
        if input.starts_with("<<") {
            let start = *input;
            let command = command(input).inspect_err(|_| open_despite_mistake(start, &mut body.blocks))?;
            self.carry_out(command, taken(start, input), body)?;
            // No game reads the hashtags of a command.
            while hashtag(input).is_some() {}
            return Ok(());
        }
        self.end_unclosed_enum(body);
        if take(input, "->").is_some() {
            body.blocks.add_entry(Arrow::Option, line(input)?, depth)
        } else if take(input, "=>").is_some() {
            body.blocks.add_entry(Arrow::Group, line(input)?, depth)
        } else {
            body.blocks.add(Item::Line(line(input)?));
            Ok(())
        }
    }

    fn carry_out(&mut self, command: Command<'s>, written: &'s str, body: &mut Body<'s>) -> Reading<'s, ()> {
        if !matches!(command, Command::Case(..) | Command::EndEnum) {
            self.end_unclosed_enum(body);
        }
        let outside_enum =
            || Mistake::new(written, "there is no `<<enum>>` here", "begin one above this line");
        match command {
            Command::Item(item) => body.blocks.add(item),
            Command::If(test) => body.blocks.begin_if(test, written)?,
            Command::ElseIf(test) => body.blocks.next_branch(Some(test), written)?,
            Command::Else => body.blocks.next_branch(None, written)?,
            Command::EndIf => body.blocks.end_if(written)?,
            Command::Once(condition) => body.blocks.begin_once(condition)?,
            Command::EndOnce => body.blocks.end_once(written)?,
            Command::Declare(declaration) => {
                self.file.declarations.push(declaration);
                body.blocks.end_entries();
            }
            Command::Enum(name) => {
                body.open_enum = Some(Enum { name, cases: Vec::new() });
                body.blocks.end_entries();
            }
            Command::Case(name, raw_value) => {
                body.open_enum.as_mut().ok_or_else(outside_enum)?.cases.push((name, raw_value));
            }
            Command::EndEnum => self.file.enums.push(body.open_enum.take().ok_or_else(outside_enum)?),
        }
        Ok(())
    }

    fn end_unclosed_enum(&mut self, body: &mut Body<'s>) {
        if let Some(unclosed) = body.open_enum.take() {
            let help = "put `<<endenum>>` below its last `<<case>>`";
            self.error(Mistake::new(unclosed.name, "this enum is never closed", help));
            self.file.enums.push(unclosed);
        }
    }
}

/// Opens an `if` whose condition could not be read, so that its `endif` is not a second error.
fn open_despite_mistake<'s>(written: &'s str, blocks: &mut Blocks<'s>) {
    if take_keyword(&mut &*written) == Some("if") {
        // If there is no room for it, the mistake in hand is still the first to mend.
        _ = blocks.begin_if(Expr { written, kind: ExprKind::Bool(true) }, written);
    }
}
