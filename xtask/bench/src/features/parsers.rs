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
    let inputs = [
        ("Twee, novel", Format::Twee, twee(Shape::Novel)),
        ("Twee, quest", Format::Twee, twee(Shape::Quest)),
        ("Harlowe", Format::Harlowe, harlowe),
        ("dialogue lines", Format::Lines, lines),
    ];
    let row = |(name, format, text): (&str, Format, String)| {
        let source = Source::new("story", text);
        let seconds = measure::best(|| Ok(format.parse(&source).into_result()?))?;
        let figure = format!("{} MB/s", measure::figure(source.text().len() as f64 / seconds / 1e6));
        Ok(Row { work: format!("Parse {name}"), figure, target: "50 MB/s" })
    };
    inputs.into_iter().map(row).collect()
}
