//! Twee 3: passages, and what the special ones say about the story.

mod aliases;
mod blocks;
mod body;
mod chapbook;
mod completion;
mod header;
mod hints;
mod hoist;
mod lone_links;
mod look_alikes;
mod menus;
mod neighbours;
mod optional_arguments;
mod options;
#[cfg(feature = "project")]
mod published;
pub(super) mod rules;
mod sentence;
mod speech;
mod standalone;
mod story_data;
mod sugarcube;
mod tags;
mod timers;
mod turns;

#[cfg(feature = "project")]
pub(crate) use self::published::PublishedTwine;
use self::{blocks::Definition, header::Passage, neighbours::StoryNames, story_data::StoryData};
pub(super) use self::{
    completion::complete, hints::explain, standalone::standalone_wording, story_data::named_format,
};
use super::Reporter;
use crate::{
    diagnostic::Parsed,
    parse::{Format, Syntax},
    source::Source,
    story::{Declarations, Located, Node, NodeKind, Parameters, Statement, StatementKind, Story, Variable},
};

/// Passages that Twine's story formats run by themselves, at times that have no counterpart here.
const UNSUPPORTED_PASSAGES: &[&str] =
    &["StoryBanner", "StoryCaption", "StoryInterface", "StoryMenu", "StoryShare"];
const ABOUT: &[&str] =
    &["StoryAuthor", "StorySubtitle", "StoryDisplayTitle", "StorySettings", "StoryIncludes"];

/// Reads a Twee file. It is read as SugarCube or Harlowe if its `StoryData` says so.
///
/// ```
/// let story = dialog_core::parse_twee(":: Start\nHello.\n[[Leave]]\n:: Leave\nBye.").into_result()?;
/// assert_eq!(story.nodes.len(), 2);
/// # Ok::<(), dialog_core::Diagnostics>(())
/// ```
pub fn parse_twee(source: impl Into<Source>) -> Parsed<Story> {
    parse_story(&source.into(), Format::Twee)
}

pub(super) fn parse_story(source: &Source, format: Format) -> Parsed<Story> {
    let mut report = Reporter::new(source);
    let story = read(format, &mut report);
    report.finish(story)
}

/// Reads the files of one story, which can use one another's widgets.
pub(super) fn parse_together(
    scripts: &[&Source],
    format: Format,
    declarations: &Declarations,
) -> Vec<Parsed<Story>> {
    let names = StoryNames::new(scripts, Some(declarations));
    let mut stories = Vec::new();
    for script in scripts {
        let mut report = Reporter::new(script);
        let story = read_among(format, &names, &mut report);
        stories.push(report.finish(story));
    }
    stories
}

pub(super) fn read(format: Format, report: &mut Reporter<'_>) -> Story {
    read_among(format, &StoryNames::new(&[report.source], None), report)
}

fn read_among(format: Format, names: &StoryNames<'_>, report: &mut Reporter<'_>) -> Story {
    let passages = header::passages(report);
    let data = StoryData::among(&passages, report);
    read_passages(passages, data, format, names, report)
}

fn read_passages<'s>(
    passages: Vec<Passage<'s>>,
    data: StoryData,
    format: Format,
    names: &StoryNames<'_>,
    report: &mut Reporter<'s>,
) -> Story {
    let source = report.source;
    let mut story = Story { nodes: Vec::with_capacity(passages.len()), ..Story::default() };
    let format = if format == Format::Twee { data.twine_format().unwrap_or(format) } else { format };
    let syntax = format.syntax().unwrap_or(Syntax::Twee);
    story.includes_share_visit = syntax.is_twine();
    story.start = data.start;
    story.id = data.id;

    let mut scratch = body::Scratch::default();
    for passage in passages {
        if passage.name == "StoryData" {
            continue;
        }
        if passage.tag_among(&["script", "stylesheet", "Twine.private"]).is_some() {
            report.note(passage.whole);
            continue;
        }
        if passage.name == "StoryTitle" {
            let title = passage.body.trim();
            if story.title.is_none() && !title.is_empty() {
                story.title =
                    Some(Located { text: title.into(), source: source.clone(), span: report.span(title) });
            }
            continue;
        }

        report_unsupported(&passage, report);
        if data.format.starts_with("chapbook") {
            chapbook::report_logic(passage.body, report);
        }
        let is_nobr = syntax != Syntax::Harlowe && passage.tag_among(&["nobr"]).is_some();
        let rules = body::Rules { syntax, neighbours: names, is_nobr };
        let mut content = body::parse(passage.body, rules, &mut scratch, report);
        if syntax == Syntax::SugarCube {
            for body in content.bodies() {
                sugarcube::adapt(body, report);
            }
        }
        story.nodes.extend(passage_node(passage, content.statements, format, report));
        for widget in content.widgets {
            story.nodes.push(widget_node(widget, format, report));
        }
    }
    story
}

/// A passage that only defines widgets is no node.
fn passage_node(
    passage: Passage<'_>,
    mut body: Vec<Statement>,
    format: Format,
    report: &Reporter<'_>,
) -> Option<Node> {
    let span = report.span(passage.written_name);
    let has_widgets = passage.tag_among(&["widget"]).is_some();
    if has_widgets || matches!(passage.name.as_str(), "PassageReady" | "PassageDone") {
        blocks::drop_shown(&mut body);
        if has_widgets && body.is_empty() {
            return None;
        } else if !has_widgets {
            body = vec![StatementKind::Silently { body }.at(span)];
        }
    }
    Some(Node {
        typing: Default::default(),
        kind: kind_of(&passage),
        name: passage.name,
        language: format.language(),
        tags: passage.tags,
        source: report.source.clone(),
        span,
        parameters: Parameters::Named(Vec::new()),
        body,
    })
}

fn widget_node(
    Definition { name, parameters, mut body }: Definition<'_>,
    format: Format,
    report: &Reporter<'_>,
) -> Node {
    // Older stories say `$args`.
    if let Parameters::List(args) = &parameters {
        for statement in &mut body {
            statement.replace_variable(&Variable::global("args"), args);
            statement.walk_mut(&mut |inner| optional_arguments::guard_conditions(inner, args));
        }
    }
    let node = Node::new(&Node::widget_name(name), format.language(), report.source, report.span(name));
    Node { kind: NodeKind::Widget, parameters, body, ..node }
}

fn kind_of(passage: &Passage<'_>) -> NodeKind {
    let name = passage.name.as_str();
    if name == "StoryInit" || passage.tag_among(&["startup", "init", "widget"]).is_some() {
        NodeKind::Init
    } else if passage.tag_among(&["onload"]).is_some() {
        NodeKind::OnLoad
    } else if matches!(name, "PassageReady" | "PassageHeader") || passage.tag_among(&["header"]).is_some() {
        NodeKind::Header
    } else if matches!(name, "PassageFooter" | "PassageDone") || passage.tag_among(&["footer"]).is_some() {
        NodeKind::Footer
    } else if ABOUT.contains(&name) {
        NodeKind::About
    } else {
        NodeKind::Passage
    }
}

fn report_unsupported(passage: &Passage<'_>, report: &mut Reporter<'_>) {
    let name = passage.name.as_str();
    if UNSUPPORTED_PASSAGES.contains(&name) && !passage.body.trim().is_empty() {
        let help = "there is no sidebar; name it `PassageHeader` to show it above each passage";
        report.unsupported(passage.written_name, format_args!("the special passage `{name}`"), help);
    }
}
