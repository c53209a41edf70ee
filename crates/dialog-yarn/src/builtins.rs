//! The functions that Yarn has built in.

use crate::types::Kind::{self, Bool, Number, Text};

/// How a built-in function is called.
pub(crate) struct Builtin {
    pub name: &'static str,
    /// The type of each argument. With none, any will do.
    pub takes: &'static [Option<Kind>],
    pub gives: Kind,
    /// Arguments to show in a hint.
    pub example: &'static str,
}

const A_NUMBER: &[Option<Kind>] = &[Some(Number)];
const TWO_NUMBERS: &[Option<Kind>] = &[Some(Number), Some(Number)];
const A_TEXT: &[Option<Kind>] = &[Some(Text)];

pub(crate) const BUILTINS: [Builtin; 22] = [
    builtin("visited", A_TEXT, Bool, "\"Pier\""),
    builtin("visited_count", A_TEXT, Number, "\"Pier\""),
    builtin("has_any_content", A_TEXT, Bool, "\"Chat\""),
    builtin("random", &[], Number, ""),
    builtin("random_range", TWO_NUMBERS, Number, "1, 6"),
    builtin("random_range_float", TWO_NUMBERS, Number, "0.5, 2"),
    builtin("dice", A_NUMBER, Number, "6"),
    builtin("min", TWO_NUMBERS, Number, "$a, 10"),
    builtin("max", TWO_NUMBERS, Number, "$a, 10"),
    builtin("round", A_NUMBER, Number, "$a"),
    builtin("round_places", TWO_NUMBERS, Number, "$a, 2"),
    builtin("floor", A_NUMBER, Number, "$a"),
    builtin("ceil", A_NUMBER, Number, "$a"),
    builtin("inc", A_NUMBER, Number, "$a"),
    builtin("dec", A_NUMBER, Number, "$a"),
    builtin("decimal", A_NUMBER, Number, "$a"),
    builtin("int", A_NUMBER, Number, "$a"),
    builtin("string", &[None], Text, "$a"),
    builtin("number", &[None], Number, "$a"),
    builtin("bool", &[None], Bool, "$a"),
    builtin("format_invariant", A_NUMBER, Text, "$a"),
    builtin("format", &[Some(Text), None], Text, "\"{0:F2}\", $a"),
];

const fn builtin(
    name: &'static str,
    takes: &'static [Option<Kind>],
    gives: Kind,
    example: &'static str,
) -> Builtin {
    Builtin { name, takes, gives, example }
}

impl Builtin {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        BUILTINS.iter().find(|builtin| builtin.name == name)
    }

    /// Whether the argument of the one of this name is the name of a node.
    pub(crate) fn takes_node(name: &str) -> bool {
        matches!(name, "visited" | "visited_count" | "has_any_content")
    }
}
