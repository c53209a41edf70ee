//! Reads the translations in Yarn's strings files, and rewords them for a catalog.
//!
//! ```text
//! script     Ann: I have {$n} oars. #line:oars
//! CSV        line:oars,Anne : J’ai {0} rames.
//! catalog    "Ann" → "Anne", and under `oars`, "I have {$n} oars." → "J’ai {$n} rames."
//! ```

use dialog_core::{Diagnostic, Diagnostics, Files, Locale, Source, Span, story::ImportedTranslation};
use foldhash::{HashMap, HashSet};
use serde::Deserialize;

use crate::{
    markup::PieceKind,
    mistake::{Mistake, span_in},
    parse::{self, Setting},
    places::{Place, Places},
    project::Project,
    speech::Speech,
    syntax::{Braces, Line, Part},
};

/// What Yarn's tools put before a translation whose line has changed since.
const OUTDATED: &str = "(NEEDS UPDATE)";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Row {
    language: Option<String>,
    id: String,
    text: String,
    node: Option<String>,
    #[serde(alias = "line_number")]
    line_number: Option<String>,
}

/// A line of a script.
#[derive(Clone, Copy)]
struct Original<'a> {
    line: &'a Line<'a>,
    is_option: bool,
    place: &'a Place<'a>,
}

pub(crate) fn translations(
    places: &Places<'_>,
    project: Option<&Project<'_>>,
    files: &dyn Files,
    locale: &Locale,
    found: &mut Diagnostics,
) -> Vec<ImportedTranslation> {
    let listed = match project.map_or(Ok(None), |project| project.strings_file(files, locale)) {
        Ok(listed) => listed,
        Err(error) => {
            found.push(error);
            return Vec::new();
        }
    };
    let mut importer = Importer::new(places);
    for path in
        files.list().iter().filter(|it| it.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv")))
    {
        let is_its = |language: &str| language.trim().parse().is_ok_and(|own: Locale| own == *locale);
        let is_listed = listed == Some(path);
        let is_named = path.stem().split('.').any(is_its);
        match Source::read(files, path).and_then(|source| rows(&source)) {
            Ok(rows) => {
                // A translator's file is often a copy of the source language's, with that still in its first column.
                for row in rows
                    .iter()
                    .filter(|it| is_listed || is_named || it.language.as_deref().is_some_and(is_its))
                {
                    importer.add(row);
                }
            }
            Err(error) if is_listed || is_named => found.push(error),
            // A game has many tables that are no strings files.
            Err(_) => {}
        }
    }
    found.extend(importer.warnings);
    importer.imported
}

fn rows(source: &Source) -> Result<Vec<Row>, Diagnostic> {
    let header = source.text().lines().next().unwrap_or_default();
    // A spreadsheet saves with semicolons where numbers have a decimal comma.
    let delimiter = if header.contains(';') && !header.contains(',') { b';' } else { b',' };
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).flexible(true).from_reader(source.text().as_bytes());
    reader.deserialize().collect::<Result<_, _>>().map_err(|error| {
        let line = error.position().map_or(1, |position| position.line() as usize);
        let span: Span = source.line_span(line);
        let error = Diagnostic::error("catalog", source, span, "this is no row of a Yarn strings file");
        error.help("the first row names the columns, and each other has an `id` and a `text`")
    })
}

struct Importer<'a> {
    by_id: HashMap<&'a str, Original<'a>>,
    /// The lines with no id, by their node's title and their number.
    by_place: HashMap<(&'a str, usize), Original<'a>>,
    imported: Vec<ImportedTranslation>,
    /// The context and text of each of those.
    taken: HashSet<(Option<ecow::EcoString>, ecow::EcoString)>,
    /// The translations of each speaker's name, of which the first is used.
    names: HashMap<String, Vec<String>>,
    warnings: Vec<Diagnostic>,
}

impl<'a> Importer<'a> {
    fn new(places: &'a Places<'a>) -> Self {
        let mut by_id = HashMap::default();
        let mut by_place = HashMap::default();
        for place in &places.all {
            place.node.walk(&mut |part| {
                let Part::Line(line) = part else { return };
                let start = span_in(place.source, line.wording.written).start;
                let is_option =
                    place.source.text()[..start as usize].trim_end_matches([' ', '\t']).ends_with("->");
                let original = Original { line, is_option, place };
                match line.id() {
                    Some(id) => by_id.insert(id, original),
                    None => by_place.insert((place.node.title, place.source.line(start)), original),
                };
            });
        }
        Self {
            by_id,
            by_place,
            imported: Vec::new(),
            taken: HashSet::default(),
            names: HashMap::default(),
            warnings: Vec::new(),
        }
    }

    fn add(&mut self, row: &Row) {
        let id = row.id.trim().trim_start_matches("line:");
        let text = row.text.trim().trim_start_matches(OUTDATED).trim_start();
        if text.is_empty() {
            return;
        }
        let number = row.line_number.as_ref().and_then(|number| number.trim().parse().ok());
        let at_place = || self.by_place.get(&row.node.as_deref().zip(number)?);
        let Some(&original) = self.by_id.get(id).or_else(at_place) else {
            // Its line is gone, so it is kept among the catalog's obsolete entries.
            return self.push(Some(id), row.id.trim(), text, false);
        };
        let wording = &original.line.wording;
        let written = as_script(text, &wording.values);
        let source = if original.is_option {
            Speech::of_whole(wording.written, &wording.values)
        } else {
            Speech::of_line(wording)
        };
        let mut said = written.clone();
        if let Some(name) = source.written_name()
            && let Some((translated_name, rest)) = split_speaker(&written)
        {
            let has_value = source.name.iter().any(|piece| matches!(piece.kind, PieceKind::Value(_)));
            self.add_name(name, translated_name, has_value, original, id);
            said = rest;
        }
        // Lines with no id share one entry, unless they have been translated differently.
        let differs = self.taken.contains(&(None, (*source.key).into()));
        let context = original.line.id().or(differs.then_some(&original.place.name));
        self.push(context, &source.key, &said, row.text.trim_start().starts_with(OUTDATED));
    }

    /// A catalog has one name for a speaker, and none for one with a value in it. Any other is kept as obsolete.
    fn add_name(
        &mut self,
        name: String,
        translated: String,
        has_value: bool,
        original: Original<'_>,
        id: &str,
    ) {
        let known = self.names.entry(name.clone()).or_default();
        if known.contains(&translated) || (has_value && translated == name) {
            return;
        }
        known.push(translated.clone());
        let (reason, help) = match &known[..] {
            _ if has_value => (
                "a name with a value in it is not translated".to_owned(),
                "give this speaker a name of plain words",
            ),
            [first, _, ..] => (
                format!("`{name}` is already `{first}`"),
                "if these are two speakers, give each a name of their own",
            ),
            _ => return self.push(None, &name, &translated, false),
        };
        let message = format!("{reason}, so `{translated}` is kept only as an obsolete entry");
        let mistake = Mistake::new(original.line.wording.written, message, help);
        self.warnings.push(mistake.warning("catalog", original.place.source));
        self.push(Some(id), &name, &translated, false);
    }

    fn push(&mut self, context: Option<&str>, key: &str, translation: &str, needs_review: bool) {
        let context = context.map(Into::into);
        if self.taken.insert((context.clone(), key.into())) {
            let translation = translation.into();
            self.imported.push(ImportedTranslation { context, key: key.into(), translation, needs_review });
        }
    }
}

/// A row's text as a script would have it: with `{0}` spelled out, and with the escapes that Yarn has dropped.
fn as_script(text: &str, values: &[Braces<'_>]) -> String {
    let mut written = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.find(['{', '\\']) {
        let (sign, after) = rest[at..].split_at(1);
        written.push_str(&rest[..at]);
        rest = after;
        let value = after
            .split_once('}')
            .and_then(|(number, after)| Some((values.get(number.parse::<usize>().ok()?)?, after)));
        match value {
            Some((braces, after)) if sign == "{" => {
                written.push_str(braces.written);
                rest = after;
            }
            _ if sign == "\\" && after.starts_with(['[', ']', ':', '"', '%']) => written.push_str(sign),
            _ => written.extend(["\\", sign]),
        }
    }
    written + rest
}

/// The speaker of a translated line, and what they say. Chinese and Japanese have a colon of their own.
fn split_speaker(written: &str) -> Option<(String, String)> {
    let has_wide_colon = written.find('：').is_some_and(|at| !written[..at].contains(':'));
    let written = if has_wide_colon { written.replacen('：', ": ", 1) } else { written.to_owned() };
    let wording = parse::wording(&mut written.as_str(), Setting::Translation).ok()?;
    let speech = Speech::of_line(&wording);
    Some((speech.written_name()?, speech.key.into_owned()))
}
