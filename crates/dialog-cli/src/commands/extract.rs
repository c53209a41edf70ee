//! `dlg extract`

use std::{
    collections::HashSet,
    io::{self, Write},
    path::PathBuf,
};

use dialog_core::{
    Diagnostics, GamePath, Locale, PoFile, Project, extract_dialogue_catalog, limits,
    messages::{Message, MessageKind},
    po::{PoEntry, PoStatus},
    printable,
    project::{CONFIG_FILE, catalog_files, read_catalog},
    write_atomically,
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
    /// Leave out the player's menus, for a game that draws its own
    #[arg(long)]
    no_menus: bool,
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
    let mut project = args.target.project()?;
    // A project's catalogs cover all its scripts, whichever one was named.
    let updates_catalog = matches!(args.form, Form::Pot) && args.lang.is_some();
    if updates_catalog
        && project.is_lone
        && project.files.list().iter().any(|file| file.as_str() == CONFIG_FILE)
    {
        project = args.target.options.loader().project(args.target.path.with_file_name(CONFIG_FILE))?;
    }
    // Texts that could not be parsed would look as if they had been cut.
    if project.story.diagnostics.has_errors() {
        let mut diagnostics = project.story.diagnostics;
        diagnostics.tidy();
        return Err(diagnostics.into());
    }
    let mut messages = project.messages();

    match (args.form, &args.lang) {
        (Form::Pot, Some(locale)) => update_catalog(&project, messages, locale, args.no_menus),
        (Form::Pot, None) => {
            if !project.is_lone && !args.no_menus {
                messages.extend(player_messages());
            }
            let mut catalogs = Vec::new();
            for (_, path) in catalog_files(&*project.files) {
                let (_, catalog) = read_catalog(&*project.files, path).map_err(Diagnostics::from)?;
                catalogs.push(catalog);
            }
            let mut template = PoFile::default();
            name_project(&mut template, &project);
            template.update_template(&messages, catalogs);
            Ok(io::stdout().lock().write_all(template.to_string().as_bytes())?)
        }
        (Form::Json, locale) => {
            messages.retain(|message| !project.is_lone || message.kind != MessageKind::Speaker);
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

fn name_project(file: &mut PoFile, project: &Project) {
    file.fill_field("Project-Id-Version", project.story.value.title.as_ref().map_or("", |it| &it.text));
}

fn update_catalog(
    project: &Project,
    mut messages: Vec<Message<'_>>,
    locale: &Locale,
    no_menus: bool,
) -> Result<(), Failure> {
    let (target, mut file) = open_catalog(project, locale)?;
    if project.is_lone {
        refuse_shared_catalog(project, &messages, &file)?;
    }
    let menus: Vec<_> = player_messages().collect();
    let menu_context = menus.first().and_then(|label| label.text.id()).map(String::from);
    let is_menu = |entry: &&PoEntry| entry.key.identity().0 == menu_context.as_deref();
    // A lone script's catalog stays as short as the script, unless someone has begun on the menus.
    if !no_menus && (!project.is_lone || file.entries.iter().any(|entry| is_menu(&entry))) {
        messages.extend(menus);
    }
    name_project(&mut file, project);
    file.list_grammar(&project.declarations.grammar);
    file.update(&messages, Some(locale));
    let written = file.to_string();
    if written.len() > limits::CATALOG_BYTES {
        let message = format!("{} would be larger than 2 GiB, which no game can read", target.display());
        return Err(Failure::Files(message));
    }
    write_atomically(&target, written.as_bytes())
        .map_err(|error| Failure::Files(format!("cannot write {}: {error}", target.display())))?;

    let (labels, story): (Vec<_>, Vec<_>) = file.entries.iter().partition(is_menu);
    let mut summary = format!("{}: {}", target.display(), progress(&story, "text"));
    if labels.iter().any(|label| !label.obsolete) {
        summary += &format!("; {}", progress(&labels, "menu label"));
    }
    Ok(writeln!(io::stdout(), "{}", printable(&summary))?)
}

/// Where the language's PO file goes, and what it starts from: itself, else a JSON catalog, else what the scripts'
/// own tools have made.
fn open_catalog(project: &Project, locale: &Locale) -> Result<(PathBuf, PoFile), Failure> {
    let files = &*project.files;
    let existing = catalog_files(files).filter(|(own, _)| own == locale).last().map(|(_, path)| path);
    let po = existing.filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("po")));
    let path = po.cloned().or_else(|| GamePath::new(&format!("locales/{locale}.po")).ok());
    let Some(target) = path.and_then(|path| files.on_disk(&path)) else {
        return Err(Failure::Usage(
            "a pack cannot be changed; name the folder that it was built from".into(),
        ));
    };
    let read = existing.map(|path| read_catalog(files, path)).transpose().map_err(Diagnostics::from)?;
    let mut file = match read {
        Some((_, file)) => file,
        None => imported_catalog(project, locale)?,
    };
    if po.is_none() {
        // Where the file system ignores letter case, `Locales/fr.po` answers to the name without being listed.
        if target.exists() {
            let message = format!("{} is in the way: the game does not read it", target.display());
            return Err(Failure::Files(format!(
                "{message}; a catalog is a file in `locales`, in lower case"
            )));
        }
        // Other catalogs start out with each text as its own translation.
        file.entries.retain(|entry| entry.key.text != entry.translation());
    }
    Ok((target, file))
}

fn imported_catalog(project: &Project, locale: &Locale) -> Result<PoFile, Failure> {
    let mut file = PoFile::default();
    for &language in project.loader.languages() {
        let scripts = project.scripts.iter().filter(|script| script.language == language);
        let sources: Vec<_> = scripts.map(|script| &script.source).collect();
        if sources.is_empty() {
            continue;
        }
        let imported = language.import_translations(&sources, &*project.files, locale);
        if imported.diagnostics.has_errors() {
            return Err(imported.diagnostics.into());
        }
        output::diagnostics(&imported.diagnostics);
        file.entries.extend(imported.value.into_iter().map(PoEntry::from));
    }
    Ok(file)
}

/// Updating from one script a catalog that several share would set the others' translations aside.
fn refuse_shared_catalog(project: &Project, messages: &[Message<'_>], file: &PoFile) -> Result<(), Failure> {
    let own = messages.iter().filter(|it| it.node.is_some()).find_map(|it| Some(it.place?.file));
    let references = file.entries.iter().flat_map(|entry| &entry.references);
    let cited: HashSet<_> = references
        .filter_map(|it| Some(it.rsplit_once(':')?.0.trim_matches(['\u{2068}', '\u{2069}'])))
        .collect();
    let mut scripts = project
        .files
        .list()
        .iter()
        .map(GamePath::as_str)
        .filter(|it| project.loader.language_of(it).is_some());
    if let Some(other) = scripts.find(|&script| Some(script) != own && cited.contains(script)) {
        let message = format!("this script shares its catalog with {other}; name their folder in its place");
        return Err(Failure::Usage(message));
    }
    Ok(())
}

/// `12 of 20 texts translated (60%), 3 fuzzy, 5 untranslated, 1 obsolete`.
fn progress(entries: &[&PoEntry], noun: &str) -> String {
    let count = |status| entries.iter().filter(|entry| entry.status() == status).count();
    let done = count(PoStatus::Translated);
    let total = entries.len() - count(PoStatus::Obsolete);
    let percent = (100 * done).checked_div(total).unwrap_or(100);
    let mut line = format!("{done} of {} translated ({percent}%)", output::counted(total, noun));
    let rest = [
        (PoStatus::Fuzzy, "fuzzy"),
        (PoStatus::Untranslated, "untranslated"),
        (PoStatus::Obsolete, "obsolete"),
    ];
    for (status, word) in rest {
        let count = count(status);
        if count > 0 {
            line += &format!(", {count} {word}");
        }
    }
    line
}
