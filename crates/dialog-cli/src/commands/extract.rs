//! `dlg extract`

use std::{
    io::{self, Write},
    path::Path,
};

use dialog_core::{
    CONFIG_FILE, Format, Locale, Message, MessageKind, PoEntry, PoFile, PoStatus, Project, catalog_files,
    extract_dialogue_catalog, printable, read_catalog, write_atomically,
};
use dialog_vn::player_messages;

use crate::{failure::Failure, output, sheet, target::Target};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    target: Target,
    /// The form of the catalog
    #[arg(long = "as", value_enum, default_value_t = Form::Pot)]
    form: Form,
    /// Create or update locales/LANG.po; with --as json or csv, print its translations instead
    #[arg(long, value_name = "LANG")]
    lang: Option<Locale>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    /// A gettext template, for Poedit or Weblate
    Pot,
    /// A catalog that maps each text to itself
    Json,
    /// A sheet for voice actors and reviewers
    Csv,
}

pub(crate) fn run(args: Args) -> Result<(), Failure> {
    let project = args.target.project()?;
    // Texts that could not be parsed would look as if they had been cut.
    if project.story.diagnostics.has_errors() {
        let mut diagnostics = project.story.diagnostics;
        diagnostics.tidy();
        return Err(diagnostics.into());
    }
    let path = &args.target.path;
    let is_script = !path.is_dir() && !path.ends_with(CONFIG_FILE);
    let mut messages = project.messages();

    match (args.form, &args.lang) {
        (Form::Pot, None) => {
            messages.extend(player_messages().filter(|_| !is_script));
            let template = updated(PoFile::default(), &project, &messages, None);
            Ok(io::stdout().lock().write_all(template.to_string().as_bytes())?)
        }
        (Form::Pot, Some(locale)) => update_catalog(path, is_script, &project, messages, locale),
        (Form::Json, locale) => {
            messages.retain(|message| !is_script || message.kind != MessageKind::Speaker);
            let source = &project.declarations.language;
            let mut catalog = extract_dialogue_catalog(&messages, locale.as_ref().unwrap_or(source).clone());
            if let Some(locale) = locale {
                let language = project.compile()?.language(locale)?;
                for text in messages.iter().map(|message| message.text.key.as_str()) {
                    catalog.insert(None, text, language.translate(text));
                }
            }
            Ok(output::json(&catalog)?)
        }
        (Form::Csv, locale) => {
            let language = locale.as_ref().map(|it| project.compile()?.language(it)).transpose()?;
            Ok(io::stdout().lock().write_all(&sheet::write(&messages, language.as_ref())?)?)
        }
    }
}

fn updated(mut file: PoFile, project: &Project, messages: &[Message<'_>], locale: Option<&Locale>) -> PoFile {
    file.fill_field("Project-Id-Version", project.story.value.title.as_ref().map_or("", |it| &it.text));
    file.update(messages, locale);
    file
}

fn update_catalog(
    path: &Path,
    is_script: bool,
    project: &Project,
    mut messages: Vec<Message<'_>>,
    locale: &Locale,
) -> Result<(), Failure> {
    let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let existing = catalog_files(&*project.files).filter(|(own, _)| own == locale).last().map(|(_, it)| it);
    let read = existing.map(|it| read_catalog(&*project.files, it)).transpose();
    let mut file =
        read.map_err(|error| Failure::Diagnostics(error.into()))?.map(|(_, file)| file).unwrap_or_default();
    if is_script {
        refuse_part_of_a_game(project, &messages, &file)?;
    }
    // A lone script's catalog stays as short as the script, unless someone has begun on the menus.
    let menus: Vec<_> = player_messages().collect();
    let context = menus.first().and_then(|label| label.text.id());
    if !is_script || file.entries.iter().any(|entry| entry.key.identity().0 == context) {
        messages.extend(menus);
    }
    let name = match existing.filter(|it| it.extension().is_some_and(|it| it.eq_ignore_ascii_case("po"))) {
        Some(existing) => existing.to_string(),
        None => {
            // A JSON catalog starts out with each text as its own translation.
            file.entries.retain(|entry| entry.key.text != entry.translation());
            format!("locales/{locale}.po")
        }
    };
    let target = folder.join(&name);
    let target = target.strip_prefix(".").unwrap_or(&target);
    let file = updated(file, project, &messages, Some(locale));
    write_atomically(target, file.to_string().as_bytes())
        .map_err(|error| Failure::Files(format!("cannot write {}: {error}", target.display())))?;
    let summary = format!("{}: {}", target.display(), progress(&file.entries));
    Ok(writeln!(io::stdout(), "{}", printable(&summary))?)
}

/// Updating from one script a catalog that several share would set the others' translations aside.
fn refuse_part_of_a_game(project: &Project, messages: &[Message<'_>], file: &PoFile) -> Result<(), Failure> {
    let own = messages.iter().filter(|it| it.node.is_some()).find_map(|it| Some(it.place?.file));
    let is_cited = |script: &str| {
        let mut references = file.entries.iter().flat_map(|entry| &entry.references);
        references.any(|line| line.trim_start_matches('\u{2068}').starts_with(script))
    };
    let shares = project.files.list().iter().map(|path| path.as_str()).find(|&path| {
        path == CONFIG_FILE || (Some(path) != own && Format::of_file(path).is_some() && is_cited(path))
    });
    shares.map_or(Ok(()), |other| {
        Err(Failure::Usage(format!(
            "this script shares its catalogs with {other}; name their folder in place of the script"
        )))
    })
}

/// `12 of 20 texts translated (60%), 3 fuzzy, 5 untranslated, 1 obsolete`.
fn progress(entries: &[PoEntry]) -> String {
    let count = |status| entries.iter().filter(|entry| entry.status() == status).count();
    let (done, total) = (count(PoStatus::Translated), entries.len() - count(PoStatus::Obsolete));
    let percent = (100 * done).checked_div(total).unwrap_or(100);
    let mut line = format!("{done} of {} translated ({percent}%)", output::counted(total, "text"));
    let rest = [
        (PoStatus::Fuzzy, "fuzzy"),
        (PoStatus::Untranslated, "untranslated"),
        (PoStatus::Obsolete, "obsolete"),
    ];
    for (count, word) in rest.map(|(status, word)| (count(status), word)) {
        if count > 0 {
            line += &format!(", {count} {word}");
        }
    }
    line
}
