//! What stands at the end of a line or an option and is not shown: tags such as `#id:name`, and macros.

use crate::{
    parse::{
        inline::{Kind, Token},
        scan::last_tag,
    },
    story::Tags,
};

/// Any before these are text.
const MOST_TAGS: usize = 1000;

/// Whether a token is space, or logic that shows nothing.
pub(super) fn is_aside(token: &Token<'_>) -> bool {
    token.is_blank() || token.is_only_logic()
}

/// Takes the tags and the logic off the end of a line. The logic comes back last first.
pub(super) fn take_tail<'s>(tokens: &mut Vec<Token<'s>>) -> (Tags, Vec<Token<'s>>) {
    let mut tags = Tags::default();
    let mut trailing = Vec::new();
    while let Some(last) = tokens.last_mut() {
        if last.is_blank() {
            tokens.pop();
        } else if last.is_only_logic() {
            trailing.extend(tokens.pop());
        } else {
            let had_tag = matches!(last.kind, Kind::Text) && take_tag(&mut last.written, &mut tags);
            if !had_tag {
                break;
            }
        }
    }
    (tags, trailing)
}

/// Takes one tag off the end of a text, and says whether there was one.
#[inline]
pub(super) fn take_tag(text: &mut &str, tags: &mut Tags) -> bool {
    let Some((before, tag)) = last_tag(text) else { return false };
    match tag.split_once(':') {
        Some(("id", id)) if tags.id.is_none() => tags.id = Some(id.into()),
        Some(("voice", clip)) if tags.voice.is_none() => tags.voice = Some(clip.into()),
        Some(("id" | "voice", _)) | None => return false,
        Some(_) if tags.others.len() >= MOST_TAGS => return false,
        Some(_) => tags.others.insert(0, tag.into()),
    }
    *text = before;
    true
}

/// Gives the tags that end a line to the link before them, as in `[[Run]] #icon:boot`.
pub(super) fn tag_last_link(tokens: &mut [Token<'_>]) {
    let [.., Token { kind: Kind::Link(link), .. }, Token { kind: Kind::Text, written }] = tokens else {
        return;
    };
    let mut tags = Tags::default();
    let mut rest = *written;
    while take_tag(&mut rest, &mut tags) {}
    if rest.trim().is_empty() && !tags.others.is_empty() {
        link.tags = Some(Box::new(tags));
        *written = rest;
    }
}
