//! The one table of how the built-in functions and methods are called.

use std::ops::RangeInclusive;

use super::functions::{Change, FlagFunction, Function, Loose, Math, Query, TextMethod};
use crate::{
    story::{Expr, ExprKind, PICK, Selector, VISITED, Variable},
    value::Type,
};

/// The name of the function that lists the passages which play has left.
pub(crate) const HISTORY: &str = "history";
/// `delete` for records alone. In a list it would take out an item by its value, where a position was meant.
pub(crate) const DELETE_FIELD: &str = "<<unset>>";
/// `values` and `keys` for a loop. A mistake in its list is then reported once, under a name that the writer knows.
pub(crate) const LOOP_VALUES: &str = "<<for>>";
pub(crate) const LOOP_KEYS: &str = "#keys";
/// `passage` under a name that no game can declare, for what the compiler adds.
pub(crate) const OWN_PASSAGE: &str = "#passage";
/// The function that compiles to [`Instr::Received`](super::Instr::Received).
pub(crate) const RECEIVED: &str = "#received";

/// How a built-in function or method is called. A method's first argument is the value that it is called on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Builtin {
    /// Its name in a story.
    pub name: &'static str,
    /// What a call compiles to.
    pub meaning: Meaning,
    /// How many arguments it takes.
    pub count: RangeInclusive<usize>,
    /// The types that each argument can have. The last entry is for all that follow, too.
    pub takes: &'static [&'static [Type]],
    /// The type of its result.
    pub gives: Gives,
    /// Arguments to show in a hint.
    pub example: &'static str,
    /// Whether a widget or a game's function of this name is called in its place. That is so for each one that came
    /// after games could declare their own.
    pub gives_way: bool,
}

/// What a call of a [`Builtin`] compiles to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// Its arguments, and then this function.
    Computed(Function),
    /// The visits of the node that its argument names, or else of the node that it stands in.
    Visits,
    /// The name of the passage on screen.
    Passage,
    /// The name of the one before it.
    Previous,
    /// The value that a hidden variable carries.
    Received,
    /// Statements that the compiler adds to the story.
    Added,
}

/// The type of a [`Builtin`]'s result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gives {
    /// Always this one.
    Always(Type),
    /// A list of texts.
    Texts,
    /// One of its arguments, which are all of one type. A lone list stands for its items.
    Argument,
    /// That of its first argument.
    First,
    /// An item of its first argument.
    Item,
    /// A list of the positions or names in its first argument.
    Keys,
    /// A list of the items of its first argument.
    Items,
    /// Its first argument, with the others as further items.
    Longer,
    /// As `Longer`, but a list among the others stands for its items.
    Joined,
}

const ANY: &[Type] = &[Type::Any];
const NUMBER: &[Type] = &[Type::Number];
const TEXT: &[Type] = &[Type::Text];
const LIST: &[Type] = &[Type::List];
const SEQUENCE: &[Type] = &[Type::List, Type::Text];
const COLLECTION: &[Type] = &[Type::List, Type::Record];
const HOLDER: &[Type] = &[Type::List, Type::Record, Type::Text];
const RANGE: &[Type] = &[Type::List, Type::Record, Type::Text, Type::Number];

const A_BOOL: Gives = Gives::Always(Type::Bool);
const A_NUMBER: Gives = Gives::Always(Type::Number);
const ANYTHING: Gives = Gives::Always(Type::Any);
const A_TEXT: Gives = Gives::Always(Type::Text);

/// No limit on the count of arguments.
const MANY: usize = usize::MAX;

#[rustfmt::skip]
static FUNCTIONS: &[Builtin] = &[
    computed("random", Function::Random, 1..=2, &[NUMBER], A_NUMBER, "1, 6").reserved(),
    computed("either", Function::Either, 1..=MANY, &[ANY], Gives::Argument, "\"rain\", \"sun\"").reserved(),
    computed("has", Function::Has, 1..=1, &[TEXT], A_BOOL, "\"key\"").reserved(),
    computed("count", Function::Count, 1..=1, &[TEXT], A_NUMBER, "\"key\"").reserved(),
    computed("items", Function::Items, 0..=0, &[], Gives::Texts, ""),
    computed("tags", Function::Tags, 0..=1, &[TEXT], Gives::Texts, "\"Cellar\""),
    computed("range", Function::Range, 2..=2, &[NUMBER], Gives::Items, "1, 6"),
    computed("saved_version", Function::SavedVersion, 0..=0, &[], A_NUMBER, ""),
    builtin(VISITED, Meaning::Visits, 0..=1, &[TEXT], A_NUMBER, "\"Cellar\"").reserved(),
    builtin("passage", Meaning::Passage, 0..=0, &[], A_TEXT, ""),
    builtin("previous", Meaning::Previous, 0..=0, &[], A_TEXT, ""),
    builtin(PICK, Meaning::Added, 1..=1, &[TEXT], A_TEXT, "\"chat\""),
    builtin(HISTORY, Meaning::Added, 0..=0, &[], Gives::Texts, ""),
    builtin(OWN_PASSAGE, Meaning::Passage, 0..=0, &[], A_TEXT, ""),
    builtin(RECEIVED, Meaning::Received, 1..=1, &[ANY], Gives::First, ""),
    math("min", Math::Min, 1..=MANY, "$a, 10").reserved(),
    math("max", Math::Max, 1..=MANY, "$a, 10").reserved(),
    math("round", Math::Round, 1..=1, "$a / 2").reserved(),
    math("floor", Math::Floor, 1..=1, "$a / 2").reserved(),
    math("ceil", Math::Ceil, 1..=1, "$a / 2"),
    math("trunc", Math::Trunc, 1..=1, "$a / 2"),
    math("abs", Math::Abs, 1..=1, "$a - $b"),
    math("sign", Math::Sign, 1..=1, "$a - $b"),
    math("clamp", Math::Clamp, 3..=3, "$a, 0, 10"),
    math("sqrt", Math::Sqrt, 1..=1, "$a"),
    math("pow", Math::Pow, 2..=2, "$a, 2"),
    math("exp", Math::Exp, 1..=1, "$a"),
    math("log", Math::Log, 1..=1, "$a"),
    math("sin", Math::Sin, 1..=1, "$a"),
    math("cos", Math::Cos, 1..=1, "$a"),
    text("Number", TextMethod::ToNumber, 1..=1, &[ANY], A_NUMBER, "$typed"),
    text("String", TextMethod::ToString, 1..=1, &[ANY], A_TEXT, "$a"),
    query("clone", Query::Clone, 1..=1, &[ANY], Gives::First, "$bag"),
    // No script can write the names from here on. They are for the parsers of other languages.
    computed("#random", Function::Random, 2..=2, &[ANY], A_NUMBER, ""),
    computed("#range", Function::Range, 2..=2, &[NUMBER], Gives::Items, ""),
    hidden("#seed", Function::Seed, 1..=1, A_TEXT),
    hidden("#offered", Function::Offered, 0..=0, A_NUMBER),
    hidden("#open visits", Function::OpenVisits, 2..=2, A_NUMBER),
    hidden("#short form", Function::ShortForm, 1..=1, ANYTHING),
    hidden("#round to even", Function::Math(Math::RoundToEven), 1..=2, A_NUMBER),
    hidden("#typeset", Function::Typeset, 1..=1, A_TEXT),
    hidden("#starts glued", Function::StartsGlued, 1..=1, A_BOOL),
    hidden("#ends glued", Function::EndsGlued, 1..=1, A_BOOL),
    hidden("#text", Function::Text(TextMethod::ToString), 1..=1, A_TEXT),
    hidden("#has", Function::Loose(Loose::Has), 2..=2, A_BOOL),
    hidden("#min", Function::Loose(Loose::Min), 2..=2, ANYTHING),
    hidden("#max", Function::Loose(Loose::Max), 2..=2, ANYTHING),
    hidden("#pow", Function::Loose(Loose::Pow), 2..=2, ANYTHING),
    hidden("#floor", Function::Loose(Loose::Floor), 1..=1, ANYTHING),
    hidden("#ceiling", Function::Loose(Loose::Ceiling), 1..=1, ANYTHING),
    hidden("#int", Function::Loose(Loose::Int), 1..=1, A_NUMBER),
    hidden("#float", Function::Loose(Loose::Float), 1..=1, ANYTHING),
    hidden("#flags", Function::Flags(FlagFunction::Named), 0..=MANY, ANYTHING),
    hidden("#flag numbered", Function::Flags(FlagFunction::Numbered), 2..=2, ANYTHING),
    hidden("#common flags", Function::Flags(FlagFunction::Common), 2..=2, ANYTHING),
    hidden("#all flags", Function::Flags(FlagFunction::All), 1..=1, ANYTHING),
    hidden("#other flags", Function::Flags(FlagFunction::Others), 1..=1, ANYTHING),
    hidden("#lowest flag", Function::Flags(FlagFunction::Lowest), 1..=1, ANYTHING),
    hidden("#highest flag", Function::Flags(FlagFunction::Highest), 1..=1, ANYTHING),
    hidden("#flag range", Function::Flags(FlagFunction::Range), 3..=3, ANYTHING),
    hidden("#random flag", Function::Flags(FlagFunction::Random), 1..=1, ANYTHING),
    hidden("#flag count", Function::Flags(FlagFunction::Count), 1..=1, A_NUMBER),
    hidden("#flag number", Function::Flags(FlagFunction::Number), 1..=1, A_NUMBER),
];

#[rustfmt::skip]
static METHODS: &[Builtin] = &[
    query("includes", Query::Includes, 2..=2, &[HOLDER, ANY], A_BOOL, "\"map\""),
    query("contains", Query::Includes, 2..=2, &[HOLDER, ANY], A_BOOL, "\"map\""),
    query("hasOwnProperty", Query::Includes, 2..=2, &[&[Type::Record], ANY], A_BOOL, "\"name\""),
    query("includesAny", Query::IncludesAny, 2..=MANY, &[HOLDER, ANY], A_BOOL, "\"map\", \"lamp\""),
    query("includesAll", Query::IncludesAll, 2..=MANY, &[HOLDER, ANY], A_BOOL, "\"map\", \"lamp\""),
    query("indexOf", Query::IndexOf, 2..=2, &[SEQUENCE, ANY], A_NUMBER, "\"map\""),
    query("count", Query::Count, 2..=2, &[SEQUENCE, ANY], A_NUMBER, "\"coin\""),
    query("join", Query::Join, 1..=2, &[LIST, TEXT], A_TEXT, "\", \""),
    query("random", Query::Random, 1..=1, &[SEQUENCE], Gives::Item, ""),
    query("first", Query::First, 1..=1, &[SEQUENCE], Gives::Item, ""),
    query("last", Query::Last, 1..=1, &[SEQUENCE], Gives::Item, ""),
    query("slice", Query::Slice, 1..=3, &[SEQUENCE, NUMBER], Gives::First, "0, 2"),
    query("concat", Query::Concat, 1..=MANY, &[LIST, ANY], Gives::Joined, "$more"),
    query("keys", Query::Keys, 1..=1, &[RANGE], Gives::Keys, ""),
    query("values", Query::Values, 1..=1, &[RANGE], Gives::Items, ""),
    query(LOOP_KEYS, Query::Keys, 1..=1, &[ANY], Gives::Keys, ""),
    query(LOOP_VALUES, Query::Values, 1..=1, &[RANGE], Gives::Items, ""),
    change("push", Change::Push, 2..=MANY, &[LIST, ANY], Gives::Longer, "\"map\""),
    change("pushUnique", Change::PushUnique, 2..=MANY, &[LIST, ANY], Gives::Longer, "\"map\""),
    change("unshift", Change::Unshift, 2..=MANY, &[LIST, ANY], Gives::Longer, "\"map\""),
    change("pop", Change::Pop, 1..=1, &[LIST], Gives::First, ""),
    change("shift", Change::Shift, 1..=1, &[LIST], Gives::First, ""),
    change("pluck", Change::Pluck, 1..=1, &[LIST], Gives::First, ""),
    change("delete", Change::Delete, 2..=MANY, &[COLLECTION, ANY], Gives::First, "\"map\""),
    change("deleteAll", Change::Delete, 2..=MANY, &[COLLECTION, ANY], Gives::First, "\"map\""),
    change(DELETE_FIELD, Change::Delete, 2..=2, &[&[Type::Record], ANY], Gives::First, "\"name\""),
    change("deleteAt", Change::DeleteAt, 2..=2, &[LIST, NUMBER], Gives::First, "0"),
    change("splice", Change::Splice, 3..=3, &[LIST, NUMBER], Gives::First, "0, 1"),
    change("shuffle", Change::Shuffle, 1..=1, &[LIST], Gives::First, ""),
    change("sort", Change::Sort, 1..=1, &[COLLECTION], Gives::First, ""),
    change("reverse", Change::Reverse, 1..=1, &[LIST], Gives::First, ""),
    text("startsWith", TextMethod::StartsWith, 2..=2, &[TEXT], A_BOOL, "\"Dr\""),
    text("endsWith", TextMethod::EndsWith, 2..=2, &[TEXT], A_BOOL, "\"s\""),
    text("toUpperCase", TextMethod::ToUpperCase, 1..=1, &[TEXT], A_TEXT, ""),
    text("toLowerCase", TextMethod::ToLowerCase, 1..=1, &[TEXT], A_TEXT, ""),
    text("toUpperFirst", TextMethod::ToUpperFirst, 1..=1, &[TEXT], A_TEXT, ""),
    text("trim", TextMethod::Trim, 1..=1, &[TEXT], A_TEXT, ""),
    text("substring", TextMethod::Substring, 2..=3, &[TEXT, NUMBER], A_TEXT, "0, 2"),
    text("charAt", TextMethod::CharAt, 2..=2, &[TEXT, NUMBER], A_TEXT, "0"),
    text("split", TextMethod::Split, 2..=2, &[TEXT], Gives::Texts, "\" \""),
    text("replace", TextMethod::Replace, 3..=3, &[TEXT], A_TEXT, "\"old\", \"new\""),
    text("replaceAll", TextMethod::ReplaceAll, 3..=3, &[TEXT], A_TEXT, "\"old\", \"new\""),
    text("repeat", TextMethod::Repeat, 2..=2, &[TEXT, NUMBER], A_TEXT, "3"),
    text("padStart", TextMethod::PadStart, 2..=3, &[TEXT, NUMBER, TEXT], A_TEXT, "2, \"0\""),
    text("toFixed", TextMethod::ToFixed, 1..=2, &[NUMBER], A_TEXT, "2"),
    text("toString", TextMethod::ToString, 1..=1, &[ANY], A_TEXT, ""),
    math("clamp", Math::Clamp, 3..=3, "0, 10"),
];

type Count = RangeInclusive<usize>;
type Takes = &'static [&'static [Type]];
type Str = &'static str;

const fn builtin(
    name: Str,
    meaning: Meaning,
    count: Count,
    takes: Takes,
    gives: Gives,
    example: Str,
) -> Builtin {
    Builtin { name, meaning, count, takes, gives, example, gives_way: true }
}

const fn computed(
    name: Str,
    function: Function,
    count: Count,
    takes: Takes,
    gives: Gives,
    example: Str,
) -> Builtin {
    builtin(name, Meaning::Computed(function), count, takes, gives, example)
}

const fn hidden(name: Str, function: Function, count: Count, gives: Gives) -> Builtin {
    computed(name, function, count, &[ANY], gives, "")
}

const fn math(name: Str, function: Math, count: Count, example: Str) -> Builtin {
    computed(name, Function::Math(function), count, &[NUMBER], A_NUMBER, example)
}

const fn text(
    name: Str,
    method: TextMethod,
    count: Count,
    takes: Takes,
    gives: Gives,
    example: Str,
) -> Builtin {
    computed(name, Function::Text(method), count, takes, gives, example)
}

const fn query(name: Str, method: Query, count: Count, takes: Takes, gives: Gives, example: Str) -> Builtin {
    computed(name, Function::Query(method), count, takes, gives, example)
}

const fn change(
    name: Str,
    method: Change,
    count: Count,
    takes: Takes,
    gives: Gives,
    example: Str,
) -> Builtin {
    computed(name, Function::Change(method), count, takes, gives, example)
}

impl Builtin {
    const fn reserved(self) -> Self {
        Self { gives_way: false, ..self }
    }

    /// Every function that a script can call.
    pub fn functions() -> impl Iterator<Item = &'static Self> {
        FUNCTIONS.iter().filter(|builtin| !crate::story::is_hidden(builtin.name))
    }

    /// Every method that a script can name.
    pub fn methods() -> impl Iterator<Item = &'static Self> {
        METHODS.iter().filter(|builtin| builtin.name.starts_with(char::is_alphabetic))
    }

    /// The function of this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        FUNCTIONS.iter().find(|builtin| builtin.name == name)
    }

    /// The method of this name.
    pub fn method(name: &str) -> Option<&'static Self> {
        METHODS.iter().find(|builtin| builtin.name == name)
    }

    /// What the method of this name does to the value that it is called on, if anything.
    pub fn change_by(method: &str) -> Option<Change> {
        let Meaning::Computed(Function::Change(change)) = Self::method(method)?.meaning else { return None };
        Some(change)
    }

    /// The types that the argument at a position can have.
    pub fn takes_at(&self, position: usize) -> &'static [Type] {
        self.takes.get(position).or(self.takes.last()).copied().unwrap_or(ANY)
    }
}

impl Expr {
    /// A call of a built-in function, by a name that no script can write if it has one.
    pub fn builtin(function: Function, args: Vec<Self>) -> Self {
        let is_it = |builtin: &&Builtin| builtin.meaning == Meaning::Computed(function);
        // The hidden names come last.
        FUNCTIONS.iter().rev().find(is_it).map_or(ExprKind::Error.into(), |it| Self::call(it.name, args))
    }

    /// The [place](Self::place) that it changes, if it is the call of a method such as `push`.
    pub fn changed_place(&self) -> Option<(&Variable, Vec<&Selector>)> {
        let ExprKind::Method(name, args) = &self.kind else { return None };
        Builtin::change_by(name)?;
        args.first()?.place()
    }
}
