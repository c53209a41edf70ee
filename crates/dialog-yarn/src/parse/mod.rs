//! Reads a script into the tree of `syntax`, a line at a time. A line with a mistake is reported and left out.

mod blocks;
mod body;
mod commands;
mod exprs;
mod lines;
pub(crate) mod tokens;

use dialog_core::{Diagnostics, Source};
use ecow::eco_format;

use self::{
    body::Body,
    lines::is_at_end,
    tokens::{keyword, take, taken, unexpected},
};
pub(crate) use self::{
    commands::KEYWORDS,
    lines::{Setting, wording},
};
use crate::{
    mistake::{Mistake, Reading},
    syntax::{Condition, File, Node},
};

/// The headers in which editors keep how they draw a node.
const EDITORS_HEADERS: [&str; 7] = ["position", "color", "colorID", "group", "cluster", "style", "image"];

struct Reader<'s, 'f> {
    file: File<'s>,
    found: &'f mut Diagnostics,
}

/// The node that is being read.
#[derive(Default)]
struct OpenNode<'s> {
    node: Node<'s>,
    /// Its first header or its `---`.
    first_line: Option<&'s str>,
    /// It has one from its `---` on.
    body: Option<Body<'s>>,
}

pub(crate) fn file<'s>(source: &'s Source, found: &mut Diagnostics) -> File<'s> {
    let file =
        File { source, nodes: Vec::new(), declarations: Vec::new(), enums: Vec::new(), comments: Vec::new() };
    let mut reader = Reader { file, found };
    let mut open = OpenNode::default();
    for line in source.text().lines() {
        let Some(body) = &mut open.body else {
            reader.line_above_body(line.trim(), &mut open);
            continue;
        };
        if let Some(rest) = reader.body_line(line, body) {
            reader.finish_node(std::mem::take(&mut open));
            reader.line_above_body(rest.trim(), &mut open);
        }
    }
    if let Some(first_line) = open.first_line {
        let (message, help) = match open.body {
            Some(_) => ("this node is never closed", "end it with a line of `===`"),
            None => ("this node has no body", "below its headers, put its lines between `---` and `===`"),
        };
        reader.error(Mistake::new(first_line, message, help));
        reader.finish_node(open);
    }
    reader.file
}

impl<'s> Reader<'s, '_> {
    fn line_above_body(&mut self, line: &'s str, open: &mut OpenNode<'s>) {
        // A hashtag here is about the file, and means nothing to play.
        if is_at_end(line) || line.starts_with('#') {
            return self.note_comment(line);
        }
        if line.starts_with("---") {
            let mut body = Body::default();
            self.body_line(line.trim_start_matches('-').trim_start(), &mut body);
            open.body = Some(body);
        } else if let Err(mistake) = self.header(line, &mut open.node) {
            return self.error(mistake);
        }
        open.first_line.get_or_insert(line);
    }

    fn header(&mut self, line: &'s str, node: &mut Node<'s>) -> Reading<'s, ()> {
        let mut value = line;
        let (Some(key), Some(_)) = (take(&mut value, tokens::name), take(&mut value, ':')) else {
            let help = "a node is `title: Name`, a line of `---`, its lines, and a line of `===`";
            return Err(Mistake::new(line, "this line is in no node's body", help));
        };
        match key {
            "title" if !node.title.is_empty() => {
                let help = "give the node above a body, between `---` and `===`";
                return Err(Mistake::new(line, "this node has a title already", help));
            }
            "title" => {
                let help = "a title is one word, of letters, digits and `_`";
                node.title =
                    take(&mut value, tokens::title).ok_or_else(|| unexpected(value, "a title", help))?;
                self.end_of_header(value, help)?;
            }
            "when" => {
                node.when.push(when(&mut value)?);
                self.end_of_header(
                    value,
                    "write `always`, `once`, a condition, or `once if` and a condition",
                )?;
            }
            "subtitle" => node.subtitle = Some(value).filter(|value| !value.is_empty()),
            "tracking" => node.is_untracked = value == "never",
            "tags" => node.tags.extend(value.split_whitespace().map(Into::into)),
            _ if value.is_empty() || EDITORS_HEADERS.contains(&key) => {}
            _ => node.tags.push(eco_format!("{key}:{value}")),
        }
        Ok(())
    }

    fn end_of_header(&mut self, rest: &'s str, help: &'static str) -> Reading<'s, ()> {
        if !is_at_end(rest) {
            return Err(unexpected(rest, "the end of the line", help));
        }
        self.note_comment(rest);
        Ok(())
    }

    fn finish_node(&mut self, OpenNode { mut node, first_line, body }: OpenNode<'s>) {
        node.body = body.map(|body| self.finish_body(body)).unwrap_or_default();
        if !node.title.is_empty() {
            self.file.nodes.push(node);
        } else if let Some(first_line) = first_line {
            self.error(Mistake::new(
                first_line,
                "this node has no title",
                "write `title: Name` above its `---`",
            ));
        }
    }

    /// Keeps the rest of a line, if it is a comment.
    fn note_comment(&mut self, rest: &'s str) {
        self.file.comments.extend(rest.strip_prefix("//"));
    }

    fn error(&mut self, mistake: Mistake<'s>) {
        self.found.push(mistake.error("syntax", self.file.source));
    }
}

fn when<'s>(input: &mut &'s str) -> Reading<'s, Condition<'s>> {
    let start = *input;
    let is_once = take(input, keyword("once")).is_some();
    let has_test =
        if is_once { take(input, keyword("if")).is_some() } else { take(input, keyword("always")).is_none() };
    let test = if has_test { Some(exprs::expr(input)?) } else { None };
    Ok(Condition { written: taken(start, input), is_once, test })
}
