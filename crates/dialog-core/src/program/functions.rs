//! The functions and methods that every language has, as the runner knows them.

use crate::story::Operator;

/// A built-in function or method that is computed from its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
#[expect(missing_docs, reason = "they are named as scripts name them")]
pub enum Function {
    Random,
    Either,
    Has,
    Count,
    Items,
    Tags,
    Range,
    SavedVersion,
    Math(Math),
    Text(TextMethod),
    Query(Query),
    Change(Change),
    /// Seeds the random generator.
    Seed,
    /// How many options are waiting to be shown.
    Offered,
    /// How many visits are under way to the node that its first argument names. If the second is true, those to
    /// its parts count too, whose names go on with a dot.
    OpenVisits,
    /// A value as .NET shows it: a truth as `True` or `False`, and a fraction with the digits of a 32-bit float.
    ShortForm,
    /// Makes one text of a list of [quotations](crate::story::StatementKind::Quote).
    Typeset,
    /// Whether a list of quotations has glue before its first words.
    StartsGlued,
    /// Whether it has glue after its last.
    EndsGlued,
    Loose(Loose),
    Flags(FlagFunction),
}

/// A function of [loosely typed](crate::story::Typing::Loose) values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
#[expect(missing_docs, reason = "they are named as scripts name them")]
pub enum Loose {
    Operate(Operator),
    /// Whether a text has another in it, or a set of flags has all of some others.
    Has,
    Min,
    Max,
    Pow,
    Floor,
    Ceiling,
    Int,
    Float,
}

/// A function that makes or reads [`Flags`](crate::value::Flags).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
pub enum FlagFunction {
    /// Those that its arguments [name](super::Program::flags).
    Named,
    /// That of a list with a number, or none.
    Numbered,
    /// Those that are in both of two sets.
    Common,
    /// All that their lists have.
    All,
    /// All that their lists have but these.
    Others,
    /// The one with the lowest number.
    Lowest,
    /// The one with the highest.
    Highest,
    /// Those from one number or flag to another.
    Range,
    /// Any one.
    Random,
    /// How many there are.
    Count,
    /// The highest number, or 0.
    Number,
    /// Its first argument. If that is an empty set, it draws on the lists of the second, which it is to replace.
    Replacing,
}

/// A function of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
#[expect(missing_docs, reason = "they are named as scripts name them")]
pub enum Math {
    Min,
    Max,
    Round,
    Floor,
    Ceil,
    Trunc,
    Abs,
    Sign,
    Clamp,
    Sqrt,
    Pow,
    Exp,
    Log,
    Sin,
    Cos,
    /// To so many decimals, or none. A half goes to the even digit.
    RoundToEven,
}

/// A method of texts, or a conversion to or from one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
#[expect(missing_docs, reason = "they are named as scripts name them")]
pub enum TextMethod {
    StartsWith,
    EndsWith,
    ToUpperCase,
    ToLowerCase,
    ToUpperFirst,
    Trim,
    Substring,
    CharAt,
    Split,
    Replace,
    ReplaceAll,
    Repeat,
    PadStart,
    ToFixed,
    ToString,
    ToNumber,
}

/// A method that reads a list. Some read a text or a record too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
#[expect(missing_docs, reason = "they are named as scripts name them")]
pub enum Query {
    Includes,
    IncludesAny,
    IncludesAll,
    IndexOf,
    Count,
    Join,
    Random,
    First,
    Last,
    Slice,
    Concat,
    Keys,
    Values,
    Clone,
}

/// A method that changes a list, and for `Delete` and `Sort` a record too. As a function, it gives the changed one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
#[expect(missing_docs, reason = "they are named as scripts name them")]
pub enum Change {
    Push,
    PushUnique,
    Unshift,
    Pop,
    Shift,
    Pluck,
    Delete,
    DeleteAt,
    Splice,
    Shuffle,
    Sort,
    Reverse,
}

impl Function {
    /// Whether it draws random numbers.
    pub fn rolls(self) -> bool {
        matches!(
            self,
            Self::Random
                | Self::Either
                | Self::Query(Query::Random)
                | Self::Flags(FlagFunction::Random)
                | Self::Change(Change::Shuffle | Change::Pluck)
        )
    }

    /// Whether its arguments alone decide its result.
    pub fn is_pure(self) -> bool {
        !self.rolls()
            && !matches!(
                self,
                Self::Has
                    | Self::Count
                    | Self::Items
                    | Self::SavedVersion
                    | Self::Seed
                    | Self::Offered
                    | Self::OpenVisits
            )
    }
}
