//! Checks the `#line:` and `#shadow:` tags.

use dialog_core::{Diagnostics, Source};
use foldhash::HashMap;

use crate::{
    mistake::{Mistake, span_in},
    places::Places,
    syntax::{Line, Part},
};

pub(crate) fn check(places: &Places<'_>, found: &mut Diagnostics) {
    let mut by_id = HashMap::<&str, (&Line<'_>, &Source)>::default();
    let mut shadows = Vec::new();
    for place in &places.all {
        place.node.walk(&mut |part| {
            let Part::Line(line) = part else { return };
            if let Some(id) = line.shadowed_id() {
                shadows.push((id, line, place.source));
            }
            let Some(id) = line.id() else { return };
            if let Some((other, source)) = by_id.insert(id, (line, place.source)) {
                let help = "give one another id; to say a line again, tag it `#shadow:` and that id";
                let mistake = Mistake::new(id, format!("two lines have the id `{id}`"), help);
                let other = span_in(source, other.wording.written);
                found.push(mistake.error("duplicate-id", place.source).related(
                    source,
                    other,
                    "the other one",
                ));
            }
        });
    }
    for (id, shadow, source) in shadows {
        if let Some(mistake) = shadow_mistake(id, shadow, by_id.get(id).map(|&(line, _)| line)) {
            found.push(mistake.error("shadow", source));
        }
    }
}

fn shadow_mistake<'s>(id: &'s str, shadow: &Line<'s>, original: Option<&Line<'_>>) -> Option<Mistake<'s>> {
    let written = shadow.wording.written;
    let Some(original) = original else {
        let help = format!("tag the line that this one repeats with `#line:{id}`");
        return Some(Mistake::new(id, format!("no line has the id `{id}`"), help));
    };
    if let Some(own) = shadow.id() {
        Some(Mistake::new(own, "a shadow line has no id of its own", "remove its `#line:` tag"))
    } else if let Some(braces) = shadow.wording.values.first() {
        Some(Mistake::new(braces.written, "a shadow line cannot show a value", "remove its `#shadow:` tag"))
    } else if written != original.wording.written {
        let help = format!("write `{}`, or remove its `#shadow:` tag", original.wording.written);
        Some(Mistake::new(written, "this differs from the line that it is a shadow of", help))
    } else {
        None
    }
}
