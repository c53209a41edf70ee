//! Parsed markup, as a flat list that a program can store.

use ecow::EcoString;

use crate::locale::PluralCategory;

/// One piece of a template. `S` is a string, or a reference to one. Each `skip` counts the parts that follow.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
pub(crate) enum Part<S> {
    Text(S),
    /// Shows the argument at this position.
    Value(u32),
    Open(Mark<S>),
    /// Ends the latest open mark of this kind.
    Close(MarkKind),
    Pause(f32),
    /// Begins an [attribute](super::Attribute) of this name.
    OpenAttribute(S),
    /// Gives the latest attribute a property of this name, whose value is the next part.
    Property(S),
    Setting(Setting<S>),
    /// Ends the latest open attribute of this name.
    CloseAttribute(S),
    /// Skips unless the argument is true.
    If {
        arg: u32,
        skip: u32,
    },
    /// Shows the argument as the language writes numbers, with so many decimals.
    Number {
        arg: u32,
        decimals: Option<u8>,
    },
    /// Skips unless the argument is of this case.
    Case {
        arg: u32,
        case: Case<S>,
        skip: u32,
    },
    /// Leaves a branch of an `If` for the end of the last one.
    EndBranch {
        skip: u32,
    },
    /// Leaves a `Case` for the end of the last one.
    EndCase {
        skip: u32,
    },
}

/// The value of a property.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
pub(crate) enum Setting<S> {
    Bool(bool),
    Number(f64),
    Text(S),
    /// The argument at this position.
    Value(u32),
}

/// The values for which one wording of a plural, an ordinal or a `select` is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
pub enum Case<S = EcoString> {
    /// The counts of this category.
    Plural(PluralCategory),
    /// The places in order of this category.
    Ordinal(PluralCategory),
    /// A value that prints as this. With none, any value.
    Select(Option<S>),
}

impl<S> Case<S> {
    /// Whether it stands for all that the cases before it do not.
    pub(crate) fn is_other(&self) -> bool {
        matches!(
            self,
            Self::Plural(PluralCategory::Other) | Self::Ordinal(PluralCategory::Other) | Self::Select(None)
        )
    }

    /// The name of its tag in square brackets.
    pub(crate) fn tag(&self) -> &'static str {
        match self {
            Self::Plural(_) => "plural",
            Self::Ordinal(_) => "ordinal",
            Self::Select(_) => "select",
        }
    }
}

/// A style that lasts until it is closed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
pub enum Mark<S = EcoString> {
    /// Bold.
    Bold,
    /// Italic.
    Italic,
    /// A colour, as red, green, blue and alpha.
    Color([u8; 4]),
    /// This reading above the words.
    Ruby(S),
    /// A link to this term of the glossary.
    Term(S),
    /// Typing at this many times the usual speed.
    Speed(f32),
}

/// Which [`Mark`] it is, whatever its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
#[expect(missing_docs, reason = "each is explained at `Mark`")]
pub enum MarkKind {
    Bold,
    Italic,
    Color,
    Ruby,
    Term,
    Speed,
}

impl MarkKind {
    pub(crate) const ALL: [Self; 6] =
        [Self::Bold, Self::Italic, Self::Color, Self::Ruby, Self::Term, Self::Speed];

    /// Its name in square brackets.
    pub(crate) fn tag(self) -> &'static str {
        match self {
            Self::Bold => "b",
            Self::Italic => "i",
            Self::Color => "color",
            Self::Ruby => "ruby",
            Self::Term => "url",
            Self::Speed => "speed",
        }
    }
}

impl<S> Mark<S> {
    /// Which it is, whatever its value.
    pub fn kind(&self) -> MarkKind {
        match self {
            Self::Bold => MarkKind::Bold,
            Self::Italic => MarkKind::Italic,
            Self::Color(_) => MarkKind::Color,
            Self::Ruby(_) => MarkKind::Ruby,
            Self::Term(_) => MarkKind::Term,
            Self::Speed(_) => MarkKind::Speed,
        }
    }
}

impl<S> Part<S> {
    /// The same part with its string held another way.
    pub(crate) fn map<'a, T>(&'a self, convert: impl FnOnce(&'a S) -> T) -> Part<T> {
        match *self {
            Self::Text(ref text) => Part::Text(convert(text)),
            Self::Value(arg) => Part::Value(arg),
            Self::Open(ref mark) => Part::Open(match *mark {
                Mark::Bold => Mark::Bold,
                Mark::Italic => Mark::Italic,
                Mark::Color(color) => Mark::Color(color),
                Mark::Ruby(ref reading) => Mark::Ruby(convert(reading)),
                Mark::Term(ref term) => Mark::Term(convert(term)),
                Mark::Speed(speed) => Mark::Speed(speed),
            }),
            Self::Close(kind) => Part::Close(kind),
            Self::Pause(seconds) => Part::Pause(seconds),
            Self::OpenAttribute(ref name) => Part::OpenAttribute(convert(name)),
            Self::Property(ref name) => Part::Property(convert(name)),
            Self::Setting(ref setting) => Part::Setting(match *setting {
                Setting::Bool(value) => Setting::Bool(value),
                Setting::Number(value) => Setting::Number(value),
                Setting::Text(ref text) => Setting::Text(convert(text)),
                Setting::Value(arg) => Setting::Value(arg),
            }),
            Self::CloseAttribute(ref name) => Part::CloseAttribute(convert(name)),
            Self::If { arg, skip } => Part::If { arg, skip },
            Self::Number { arg, decimals } => Part::Number { arg, decimals },
            Self::Case { arg, ref case, skip } => {
                let case = match *case {
                    Case::Plural(category) => Case::Plural(category),
                    Case::Ordinal(category) => Case::Ordinal(category),
                    Case::Select(ref word) => Case::Select(word.as_ref().map(convert)),
                };
                Part::Case { arg, case, skip }
            }
            Self::EndBranch { skip } => Part::EndBranch { skip },
            Self::EndCase { skip } => Part::EndCase { skip },
        }
    }

    /// The position of the argument that it uses.
    #[inline]
    pub(crate) fn arg(&self) -> Option<u32> {
        match *self {
            Self::Value(arg) | Self::Number { arg, .. } | Self::If { arg, .. } | Self::Case { arg, .. } => {
                Some(arg)
            }
            Self::Setting(Setting::Value(arg)) => Some(arg),
            Self::Text(_) | Self::Open(_) | Self::Close(_) | Self::Pause(_) => None,
            Self::OpenAttribute(_) | Self::Property(_) | Self::Setting(_) | Self::CloseAttribute(_) => None,
            Self::EndBranch { .. } | Self::EndCase { .. } => None,
        }
    }

    pub(crate) fn arg_mut(&mut self) -> Option<&mut u32> {
        match self {
            Self::Value(arg) | Self::Number { arg, .. } | Self::If { arg, .. } | Self::Case { arg, .. } => {
                Some(arg)
            }
            Self::Setting(Setting::Value(arg)) => Some(arg),
            Self::Text(_) | Self::Open(_) | Self::Close(_) | Self::Pause(_) => None,
            Self::OpenAttribute(_) | Self::Property(_) | Self::Setting(_) | Self::CloseAttribute(_) => None,
            Self::EndBranch { .. } | Self::EndCase { .. } => None,
        }
    }

    /// How many of the parts after it can be skipped from here.
    pub(crate) fn skip(&self) -> u32 {
        match *self {
            Self::If { skip, .. } | Self::Case { skip, .. } => skip,
            Self::EndBranch { skip } | Self::EndCase { skip } => skip,
            Self::Text(_)
            | Self::Value(_)
            | Self::Number { .. }
            | Self::Open(_)
            | Self::Close(_)
            | Self::Pause(_)
            | Self::OpenAttribute(_)
            | Self::Property(_)
            | Self::Setting(_)
            | Self::CloseAttribute(_) => 0,
        }
    }
}
