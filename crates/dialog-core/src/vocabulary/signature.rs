//! A command's usage line, and the fitting of arguments to it.

use std::{fmt, str::FromStr};

use ecow::EcoString;
use winnow::{
    Parser,
    ascii::space0,
    combinator::{alt, delimited, opt, preceded, repeat, separated},
    error::EmptyError,
    token::take_while,
};

use super::form::Form;
use crate::files::GamePath;

/// What ends the usage line of a command that the story waits for.
const WAITS: &str = "(waits)";

/// A command's name and the shape of its arguments, parsed from a usage line such as
/// `explode TARGET [NUMBER] [with fire|smoke]`.
///
/// A word in capitals stands for an argument, `a|b` for either, `...` for one or more, and `[…]` for what may
/// be left out. `[keyword VALUE]` clauses come last, and a script may give them in any order. These
/// arguments are checked: `NUMBER`; `X` and `Y` (whole); `SECONDS` (0 or more); `SCALE` (above 0); `FRACTION`
/// (0 to 1); `POINT` (`XxY`); `IMAGE`, `SOUND` and `LOOK` (paths inside the game).
///
/// A line that ends in `(waits)` is of a command that takes time, such as a walk, which the story waits for.
#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Signature {
    name: EcoString,
    usage: EcoString,
    parameters: Vec<Parameter>,
    pub(super) waits: bool,
}

#[derive(Clone, Debug, PartialEq)]
struct Parameter {
    keyword: Option<EcoString>,
    forms: Vec<Form>,
    optional: bool,
    repeats: bool,
}

/// What an argument stands for. The keyword of a clause has no form.
pub(super) struct Bound<'a> {
    pub form: Option<&'a Form>,
    pub clause: Option<&'a str>,
}

/// Says whether a word can stand for a form.
type Fits = fn(&Form, &str) -> bool;

/// The text that is not a [`Signature`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` does not describe a command; write a name and its arguments, as in `explode TARGET [NUMBER]`")]
pub struct SignatureError(pub String);

/// Arguments that do not fit a [`Signature`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ArgumentError {
    /// The position of the argument at fault, or `None` when one is missing.
    pub index: Option<usize>,
    /// What is wrong.
    pub message: String,
}

impl Signature {
    /// The signature of every command that nothing declares.
    pub(crate) fn free() -> Self {
        let words =
            Parameter { keyword: None, forms: vec![Form::new("WORD".into())], optional: true, repeats: true };
        Self { name: EcoString::new(), usage: "[WORD...]".into(), parameters: vec![words], waits: false }
    }

    /// Whether it is that of a command which nothing declares, as Yarn allows. It has no name, and takes any words.
    /// Such a command is for the game alone, even if it has the name of one of the stage's or the map's.
    #[inline]
    pub fn is_free(&self) -> bool {
        self.name.is_empty()
    }

    /// The command's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the story waits for it to be done. A loop around such a command is a patrol or an animation, and
    /// is not taken for a hang.
    #[inline]
    pub fn waits(&self) -> bool {
        self.waits
    }

    /// The line that declares it. It prints without the `(waits)`, as a script would use it.
    pub fn declaration(&self) -> String {
        if self.waits { format!("{self} {WAITS}") } else { self.to_string() }
    }

    /// Says, for each argument, the word of the usage line that it stands for, such as `IMAGE` or `with`.
    /// `None` is an argument that is known only at run time, and fits anywhere.
    pub fn bind(&self, args: &[Option<&str>]) -> Result<Vec<&str>, ArgumentError> {
        let bound = self.bind_with(args, Form::accepts)?;
        Ok(bound.iter().map(|it| it.form.map(Form::name).or(it.clause).unwrap_or_default()).collect())
    }

    pub(super) fn bind_with(
        &self,
        args: &[Option<&str>],
        fits: Fits,
    ) -> Result<Vec<Bound<'_>>, ArgumentError> {
        let mut bound = Vec::with_capacity(args.len());
        for parameter in self.parameters.iter().filter(|parameter| parameter.keyword.is_none()) {
            let first = bound.len();
            while let Some(&arg) = args.get(bound.len()) {
                let has_one = bound.len() > first;
                let starts_clause = (has_one || parameter.optional) && self.clause(arg).is_some();
                if starts_clause || (has_one && !parameter.repeats) {
                    break;
                }
                bound.push(Bound { form: Some(parameter.form_of(arg, bound.len(), fits)?), clause: None });
            }
            if bound.len() == first && !parameter.optional {
                return Err(self.missing(parameter));
            }
        }
        while let Some(&arg) = args.get(bound.len()) {
            let Some(parameter) = self.clause(arg) else {
                let message = format!("`{}` does not take `{}` here", self.name, arg.unwrap_or("a value"));
                return Err(ArgumentError { index: Some(bound.len()), message });
            };
            let clause = parameter.keyword.as_deref();
            bound.push(Bound { form: None, clause });
            let &value = args.get(bound.len()).ok_or_else(|| self.missing(parameter))?;
            bound.push(Bound { form: Some(parameter.form_of(value, bound.len(), fits)?), clause });
        }
        Ok(bound)
    }

    /// The clause whose keyword this is.
    fn clause(&self, arg: Option<&str>) -> Option<&Parameter> {
        let word = arg?;
        self.parameters.iter().find(|parameter| parameter.keyword.as_deref() == Some(word))
    }

    fn missing(&self, parameter: &Parameter) -> ArgumentError {
        let asker = parameter.keyword.as_ref().unwrap_or(&self.name);
        ArgumentError { index: None, message: format!("`{asker}` needs {}", parameter.expectation()) }
    }
}

impl Parameter {
    fn form_of(&self, arg: Option<&str>, index: usize, fits: Fits) -> Result<&Form, ArgumentError> {
        let form = match arg {
            Some(word) => self.forms.iter().find(|form| fits(form, word)),
            None => self.forms.last(),
        };
        form.ok_or_else(|| {
            let word = arg.unwrap_or_default();
            let message = match GamePath::new(word) {
                Err(error) if self.forms.iter().any(Form::is_path) => error.to_string(),
                _ => format!("expected {}, found `{word}`", self.expectation()),
            };
            ArgumentError { index: Some(index), message }
        })
    }

    fn expectation(&self) -> String {
        self.forms.iter().map(Form::describe).collect::<Vec<_>>().join(" or ")
    }
}

fn word(input: &mut &str) -> Result<EcoString, EmptyError> {
    let word = take_while(1.., |c: char| c.is_alphanumeric() || matches!(c, '_' | '-'));
    preceded(space0, word).map(EcoString::from).parse_next(input)
}

fn required(input: &mut &str) -> Result<Parameter, EmptyError> {
    let (forms, dots) = (separated(1.., word.map(Form::new), '|'), opt("...")).parse_next(input)?;
    Ok(Parameter { keyword: None, forms, optional: false, repeats: dots.is_some() })
}

fn optional(input: &mut &str) -> Result<Parameter, EmptyError> {
    let clause = (word, required).map(|(keyword, value)| Parameter { keyword: Some(keyword), ..value });
    let parameter = delimited((space0, '['), alt((clause, required)), ']').parse_next(input)?;
    Ok(Parameter { optional: true, ..parameter })
}

impl FromStr for Signature {
    type Err = SignatureError;

    fn from_str(line: &str) -> Result<Self, SignatureError> {
        let before_waits = line.trim().strip_suffix(WAITS);
        let usage = before_waits.unwrap_or(line).trim();
        let parsed = (word, repeat(0.., alt((optional, required)))).parse(usage);
        let (name, parameters) = parsed.map_err(|_| SignatureError(line.to_owned()))?;
        Ok(Self { name, usage: usage.into(), parameters, waits: before_waits.is_some() })
    }
}

impl TryFrom<String> for Signature {
    type Error = SignatureError;

    fn try_from(usage: String) -> Result<Self, SignatureError> {
        usage.parse()
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.usage.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use crate::vocabulary::Vocabulary;

    fn bind(line: &str) -> Result<String, String> {
        let mut words = line.split(' ');
        let vocabulary = Vocabulary::standard();
        let signature = vocabulary.get(words.next().unwrap()).unwrap();
        let args: Vec<_> = words.map(Some).collect();
        signature.bind(&args).map(|forms| forms.join(" ")).map_err(|error| error.message)
    }

    #[test]
    fn clauses_come_in_any_order() {
        assert_eq!(bind("show ann coat sad with fade at 0.3").unwrap(), "ID LOOK LOOK with fade at FRACTION");
        assert_eq!(bind("music stop").unwrap(), "stop");
    }

    #[test]
    fn a_misfit_says_what_was_expected() {
        assert_eq!(bind("wait soon").unwrap_err(), "expected a number of seconds, found `soon`");
        assert_eq!(bind("bg").unwrap_err(), "`bg` needs its image");
        assert_eq!(bind("hide ann bo").unwrap_err(), "`hide` does not take `bo` here");
        assert!(bind("show ann at").unwrap_err().starts_with("`at` needs `left` or"));
        assert!(bind("bg ../x").unwrap_err().contains("outside the game"));
    }
}
