//! The functions and methods that every language has, as the runner knows them.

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
                | Self::Change(Change::Shuffle | Change::Pluck)
        )
    }

    /// Whether its arguments alone decide its result.
    pub fn is_pure(self) -> bool {
        !self.rolls() && !matches!(self, Self::Has | Self::Count | Self::Items | Self::SavedVersion)
    }
}
