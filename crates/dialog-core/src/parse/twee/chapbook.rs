//! Finds the logic of a story written for Chapbook, which would otherwise be shown as text.

use crate::parse::Reporter;

const MODIFIERS: [&str; 12] = [
    "after",
    "align",
    "append",
    "cont",
    "cont'd",
    "continue",
    "css",
    "else",
    "if",
    "javascript",
    "note",
    "unless",
];

pub(super) fn report_logic<'s>(body: &'s str, report: &mut Reporter<'s>) {
    for line in body.lines().map(str::trim) {
        let modifier =
            line.strip_prefix('[').and_then(|line| line.strip_suffix(']')?.split([' ', ';']).next());
        let insert = line
            .find('{')
            .and_then(|at| line[at..].split_inclusive('}').next())
            .filter(|it| it.ends_with('}'));
        if line == "--" {
            report.unsupported(line, "Chapbook's section of variables", "write each as `<<set $name to 1>>`");
        } else if let Some(name) =
            MODIFIERS.into_iter().find(|it| modifier.is_some_and(|own| own.eq_ignore_ascii_case(it)))
        {
            let help = "write a condition as `<<if $name>>…<</if>>`, and remove other modifiers";
            report.unsupported(line, format_args!("Chapbook's modifier `[{name}]`"), help);
        } else if let Some(insert) = insert {
            let help = "write `$name` for a value, `[[Passage]]` for a link, and `<<include>>` to embed";
            report.unsupported(insert, "Chapbook's insert `{…}`", help);
        }
    }
}
