//! How fast each format is read into a story.

use anyhow::Result;
use dialog_core::{Format, Source};

use super::Row;
use crate::{
    measure,
    story::{self, Shape, Syntax},
};

pub fn measure() -> Result<Vec<Row>> {
    let twee = |shape| story::files(Syntax::Twee, shape, 100_000).swap_remove(0).1;
    let repeated = |count: usize, piece: &dyn Fn(usize) -> String| (0..count).map(piece).collect::<String>();
    let lines = repeated(25_000, &|n| {
        format!(
            "@ann The ferry is late again, for the {n}th time.\n@bo It always is.\n- Then why do we come early?\nRain on the pier.\n"
        )
    });
    let harlowe = repeated(15_000, &|n| {
        format!(
            ":: Room {n}\n(set: $seen to it + 1)\nThe corridor bends to the left, past a row of //very// old portraits.\n\
             (if: $seen > 3)[You have been here before, and the dust knows it.](else:)[It is all new to you.]\n\
             A door stands half open at the far end, and a draught comes through.\n[[Go on->Room {}]]\n\n",
            n + 1
        )
    });
    let ezlang = repeated(10_000, &|n| {
        format!(
            "@dock{n}\n[Fullscreen]\n{{bg:pier.png}}The ferry is late again, and the rain has set in for good.\n\
             雨已经下了整整一天，码头上一个人也没有。\n[Dialogue]\n\
             {{ann:smile.png-1200x650-1.1}}Ann:It was due at 12:30, or so the [i]timetable[/i] says.\n\
             小雨：那我们为什么还要这么早就来？\nAnn:Because one day it will be on time, and I want to see it.\n\
             [Options]\n{{jump:dock{n}}}Wait a little longer.\nGo home and get dry.\n"
        )
    });
    let pages = repeated(40_000, &|n| {
        format!(
            "  (page\n    (time 6)\n    (image \"images/shore{n}.jpg\")\n    \
             (text (_\"The ferry came in the end, as it always had,\n      and nobody said a word about it.\")))\n"
        )
    });
    let inputs = [
        ("Twee, novel", Format::Twee, twee(Shape::Novel)),
        ("Twee, quest", Format::Twee, twee(Shape::Quest)),
        ("Harlowe", Format::Harlowe, harlowe),
        ("dialogue lines", Format::Lines, lines),
        ("Ezlang", Format::Ezlang, ezlang),
        ("cutscene", Format::Cutscene, format!("(dirtyblobwars-cutscene (version 1)\n{pages})")),
    ];
    let row = |(name, format, text): (&str, Format, String)| {
        let source = Source::new("story", text);
        let seconds = measure::best(|| Ok(format.parse(&source).into_result()?))?;
        let figure = format!("{} MB/s", measure::figure(source.text().len() as f64 / seconds / 1e6));
        Ok(Row { work: format!("Parse {name}"), figure, target: "50 MB/s" })
    };
    inputs.into_iter().map(row).collect()
}
