//! A story as Twine publishes it: a web page, with the passages in a `<tw-storydata>` element.
//!
//! The passages are decoded into a text of their own, in which each line has the number that it has in the page.

use std::ops::Range;

use ecow::EcoString;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::{header::Passage, neighbours::StoryNames, story_data::StoryData};
use crate::{
    diagnostic::{Diagnostic, Parsed},
    names::composed,
    parse::{Format, Reporter},
    source::{Source, Span},
    story::{Declarations, Located, ScriptLanguage, Story},
};

/// The language of such a page. Its passages are in that of the story format which it names.
pub(crate) struct PublishedTwine;

impl PublishedTwine {
    /// Whether a page may be one.
    pub(crate) fn is_in(page: &Source) -> bool {
        page.text().contains("<tw-storydata")
    }
}

impl ScriptLanguage for PublishedTwine {
    fn name(&self) -> &'static str {
        "html"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["html", "htm"]
    }

    fn parse(&self, page: &Source) -> Parsed<Story> {
        parse(page, None)
    }

    fn parse_together(
        &self,
        pages: &[&Source],
        declarations: &Declarations,
        _: &[&Story],
    ) -> Vec<Parsed<Story>> {
        pages.iter().map(|page| parse(page, Some(declarations))).collect()
    }
}

/// What a page says of its story.
#[derive(Default)]
struct Decoded {
    /// The `<tw-storydata>` tags. A Twine archive has several.
    stories: Vec<StartTag<usize>>,
    /// Whether one of those has its end tag.
    is_whole: bool,
    text: String,
    passages: Vec<DecodedPassage>,
}

struct DecodedPassage {
    tag: StartTag<usize>,
    /// Where these are in the text.
    name: Range<usize>,
    body: Range<usize>,
}

fn attribute(tag: &StartTag<usize>, name: &str) -> String {
    tag.attributes.get(name.as_bytes()).map(|value| as_text(value)).unwrap_or_default()
}

/// Decoded bytes as a script would have them, so that no offset moves when they become one.
fn as_text(bytes: &[u8]) -> String {
    Source::new("", String::from_utf8_lossy(bytes)).text().into()
}

fn decode(page: &Source) -> Decoded {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    // The story format's own code is in the page too, and has these tags' names in it.
    emitter.naively_switch_states(true);
    let mut decoded = Decoded::default();
    let mut line = 1;
    let mut is_in_passage = false;
    for token in Tokenizer::new_with_emitter(page.text(), emitter).flatten() {
        match token {
            Token::StartTag(tag) if tag.name == b"tw-storydata" => decoded.stories.push(tag),
            Token::StartTag(tag) if tag.name == b"tw-passagedata" => {
                let lines_between = page.line(tag.span.end as u32).saturating_sub(line);
                line += lines_between;
                let text = &mut decoded.text;
                text.push_str(&"\n".repeat(lines_between));
                text.push_str(if text.ends_with('\n') { ":: " } else { " :: " });
                let start = text.len();
                text.push_str(attribute(&tag, "name").replace('\n', " ").trim());
                let name = start..text.len();
                text.push_str(": ");
                decoded.passages.push(DecodedPassage { tag, name, body: text.len()..text.len() });
                is_in_passage = true;
            }
            Token::String(words) if is_in_passage => {
                let words = as_text(&words);
                line += words.matches('\n').count();
                decoded.text.push_str(&words);
                if let Some(passage) = decoded.passages.last_mut() {
                    passage.body.end = decoded.text.len();
                }
            }
            Token::EndTag(tag) => {
                is_in_passage = false;
                decoded.is_whole |= tag.name == b"tw-storydata";
            }
            _ => {}
        }
    }
    decoded
}

fn parse(page: &Source, declarations: Option<&Declarations>) -> Parsed<Story> {
    let Decoded { stories, is_whole, text, passages: decoded } = decode(page);
    let [story_tag] = stories.as_slice() else { return not_one_story(page, stories.len()) };
    if !is_whole {
        return refusal(page, "this page ends in the middle of its story", "download or publish it again");
    }
    let source = Source::new(page.name(), text);
    let mut report = Reporter::new(&source);
    let mut data =
        StoryData { format: attribute(story_tag, "format").to_lowercase(), ..StoryData::default() };
    data.id = Some(attribute(story_tag, "ifid").into()).filter(|id: &EcoString| !id.is_empty());

    let start_id = attribute(story_tag, "startnode");
    let mut passages = Vec::new();
    for DecodedPassage { tag, name, body } in decoded {
        let written_name = &source.text()[name.clone()];
        let passage = Passage {
            name: composed(written_name).into(),
            written_name,
            tags: attribute(&tag, "tags").split_whitespace().map(Into::into).collect(),
            body: source.text()[body.clone()].trim_end(),
            whole: &source.text()[name.start..body.end],
        };
        if attribute(&tag, "pid") == start_id {
            data.start =
                Some(Located { text: passage.name.clone(), source: source.clone(), span: name.into() });
        }
        passages.push(passage);
    }

    let scripts = [&source];
    let names = StoryNames::new(&scripts, declarations);
    names.passages.get_or_init(|| passages.iter().map(|passage| passage.name.clone()).collect());
    let mut story = super::read_passages(passages, data, Format::Twee, &names, &mut report);
    let title = attribute(story_tag, "name");
    if !title.is_empty() {
        story.title = Some(Located { text: title.into(), source: source.clone(), span: Span::default() });
    }
    report.finish(story)
}

fn not_one_story(page: &Source, count: usize) -> Parsed<Story> {
    if count > 1 {
        let message = format!("this is an archive of {count} Twine stories");
        return refusal(page, &message, "import it into Twine, and publish the one that you want");
    }
    let help = match page.text().contains("tiddler=") {
        true => "it is from Twine 1; convert it to Twee first",
        false => "in Twine, use Build, and then Publish to File",
    };
    refusal(page, "this page has no Twine 2 story in it", help)
}

fn refusal(page: &Source, message: &str, help: &str) -> Parsed<Story> {
    let error = Diagnostic::error("unreadable", &Source::new(page.name(), ""), Span::default(), message);
    Parsed { value: Story::default(), diagnostics: error.help(help).into() }
}
