//! The flags that say where and how a game begins.

use std::{
    collections::{HashMap, VecDeque},
    path::{Path, PathBuf},
};

use dialog_core::{
    Fit, FitError, Host, Locale, Program, Refusal, Stored, Type, Value, diagnostic::Suggester, limits,
    program::NodeId, read_at_most, value::PlainValue,
};
use dialog_vn::{Playthrough, SavedGame, Start};

use crate::{failure::Failure, output};

#[derive(clap::Args)]
pub(super) struct Opening {
    /// Begin at this node; with --load, in the state of the save
    #[arg(long, value_name = "NODE", allow_hyphen_values = true)]
    start: Option<String>,
    /// Go on from a file that --save wrote
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Play in this language, such as `fr` or `pt-BR`
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<Locale>,
    /// Give a variable its first value, or change it after --load; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Seed the random rolls [default with --json: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Decide the outcomes of the first random rolls
    #[arg(long, value_name = "N,N", value_delimiter = ',', allow_hyphen_values = true)]
    rolls: Vec<i64>,
    /// Answer the next call of one of the game's functions; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    returns: Vec<String>,
}

/// Stands in for chance and for the game.
struct ScriptedHost {
    rolls: std::vec::IntoIter<i64>,
    /// By function.
    returns: HashMap<String, VecDeque<Value>>,
}

impl Host for ScriptedHost {
    fn call(&mut self, function: &str, _: &[Value]) -> Option<Result<Value, String>> {
        self.returns.get_mut(function)?.pop_front().map(Ok)
    }

    fn roll(&mut self, low: i64, high: i64) -> Option<i64> {
        let roll = self.rolls.next()?;
        if !(low..=high).contains(&roll) {
            output::warning(format_args!(
                "--rolls gives {roll} for a roll from {low} to {high}, so chance decides"
            ));
        }
        Some(roll)
    }
}

impl Opening {
    /// Whether play begins in a given way, and so not at the title screen.
    pub(super) fn is_given(&self) -> bool {
        self.start.is_some() || self.load.is_some() || self.seed.is_some() || !self.set.is_empty()
    }

    pub(super) fn seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }

    /// Sets the language, the rolls and the functions' answers.
    pub(super) fn prepare(&self, play: &mut Playthrough) -> Result<(), Failure> {
        if let Some(locale) = &self.lang {
            let available = play.game().languages();
            if locale.nearest(&available).is_none() {
                let available: Vec<_> = available.iter().map(Locale::as_str).collect();
                output::warning(format_args!(
                    "the game is not in `{locale}`; it is in {}",
                    available.join(", ")
                ));
            }
            play.use_language(play.game().language(locale)?);
        }
        if !self.rolls.is_empty() || !self.returns.is_empty() {
            let functions = play.game().program().host_functions();
            let mut returns = HashMap::<_, VecDeque<_>>::new();
            let kind = |name: &str| {
                functions
                    .get(name)
                    .copied()
                    .ok_or_else(|| unknown("function", name, functions.keys().copied()))
            };
            for answer in &self.returns {
                let (name, value) = named_value("--returns", answer, kind)?;
                returns.entry(name).or_default().push_back(value);
            }
            play.set_host(ScriptedHost { rolls: self.rolls.clone().into_iter(), returns });
        }
        Ok(())
    }

    /// Starts or loads the game, and says how a save fitted.
    pub(super) fn begin(
        &self,
        play: &mut Playthrough,
        default_seed: Option<u64>,
    ) -> Result<Option<Fit>, Failure> {
        let program = play.game().program().clone();
        let variables =
            self.set.iter().map(|setting| assignment(&program, setting)).collect::<Result<Vec<_>, _>>()?;
        if let Some(node) = &self.start {
            find_node(&program, node)?;
        }
        let start = Start { node: self.start.clone(), seed: self.seed.or(default_seed), variables };
        let refused = |refusal: Refusal| Failure::Usage(refusal.to_string());
        let Some(path) = &self.load else {
            play.start_with(&start).map_err(refused)?;
            return Ok(None);
        };
        match play.restore_with(read_save(path)?, &start) {
            Ok(fit) => Ok(Some(fit)),
            Err(FitError::Refused(refusal)) => Err(refused(refusal)),
            Err(error) => Err(cannot_load(path, error)),
        }
    }
}

pub(super) fn read_save(path: &Path) -> Result<SavedGame, Failure> {
    let bytes = read_at_most(path, limits::FILE_BYTES + 1).map_err(|error| cannot_load(path, error))?;
    SavedGame::from_bytes(&bytes).map_err(|error| cannot_load(path, error))
}

fn cannot_load(path: &Path, reason: impl std::fmt::Display) -> Failure {
    Failure::Files(format!("cannot load {}: {reason}", path.display()))
}

pub(crate) fn find_node(program: &Program, name: &str) -> Result<NodeId, Failure> {
    program
        .node(name)
        .ok_or_else(|| unknown("node", name, program.nodes().map(|node| program.node_name(node))))
}

fn assignment(program: &Program, setting: &str) -> Result<(String, Value), Failure> {
    let (name, value) = named_value("--set", setting, |name| {
        let kind = program.variable(name).map(|id| program.variable_info(id).kind);
        kind.ok_or_else(|| {
            unknown("variable", name, program.variables().filter(|it| !it.is_hidden()).map(|it| it.name))
        })
    })?;
    // An ink list is written as in a script: `(Tools.rope, Tools.lamp)`.
    let items = value.as_text().and_then(|text| text.trim().strip_prefix('(')?.strip_suffix(')'));
    let takes_flags = program.variable(&name).is_some_and(|id| program.variable_info(id).kind == Type::Any);
    let Some(items) = items.filter(|_| takes_flags) else { return Ok((name, value)) };
    let flags = program.flags(items.split(',').map(str::trim).filter(|it| !it.is_empty()));
    let unknown =
        || Failure::Usage(format!("`--set {setting}` has an item that no `LIST` has, or that several have"));
    Ok((name, flags.ok_or_else(unknown)?.into()))
}

/// Reads `NAME=VALUE`, the value as the type that goes with the name.
fn named_value(
    flag: &str,
    setting: &str,
    kind: impl Fn(&str) -> Result<Type, Failure>,
) -> Result<(String, Value), Failure> {
    let wrong = |why: &str| Failure::Usage(format!("`{flag} {setting}` {why}"));
    let (name, text) = setting.split_once('=').ok_or_else(|| wrong("has no value; write NAME=VALUE"))?;
    let name = name.trim().trim_start_matches('$');
    let value = match kind(name)? {
        Type::Bool => {
            Value::Bool(text.trim().to_lowercase().parse().map_err(|_| wrong("needs `true` or `false`"))?)
        }
        Type::Number => Value::Number(text.trim().parse().map_err(|_| wrong("needs a number"))?),
        Type::Text => text.into(),
        Type::List => from_json(text)
            .filter(|it| it.kind() == Type::List)
            .ok_or_else(|| wrong("needs a list in JSON, such as `[\"rope\"]`"))?,
        Type::Record => from_json(text)
            .filter(|it| it.kind() == Type::Record)
            .ok_or_else(|| wrong("needs a record in JSON, such as `{\"hp\": 3}`"))?,
        Type::Flags | Type::Any => from_json(text).unwrap_or_else(|| text.into()),
    };
    Ok((name.into(), value))
}

fn from_json(text: &str) -> Option<Value> {
    serde_json::from_str::<PlainValue>(text).ok().map(Value::from)
}

fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Failure {
    let hint = Suggester::default().nearest(name, known).map(|near| format!("; did you mean `{near}`?"));
    Failure::Usage(format!("the story has no {kind} named `{name}`{}", hint.unwrap_or_default()))
}
