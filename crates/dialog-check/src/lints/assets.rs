//! Compares the pictures and sounds that a story names with the files that the game has.

use dialog_core::{
    Asset, AssetKind, Assets, Cutscene, Diagnostic, Diagnostics, GamePath, Project, Source, Span, Suggester,
    story::{Expr, Statement, StatementKind},
};
use foldhash::HashSet;
use serde::Deserialize;

use super::narrowed;

/// Pictures that need no file.
const BUILT_IN: [&str; 2] = ["black", "white"];
/// The picture and the music of a title screen whose theme names none. A game need not have them.
const DEFAULT_TITLE: &str = "title";

/// Something that a script asks for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Request<'a> {
    File(AssetKind, &'a str),
    /// A character's look.
    Look(&'a str, &'a str),
    /// A character, in whatever it wears until a look is named.
    Sprite(&'a str),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TitleScreen {
    title_image: Option<String>,
    title_music: Option<String>,
}

pub(super) fn check(project: &Project, found: &mut Diagnostics) {
    let assets = Assets::new(&*project.files);
    let title: TitleScreen = project.config_table("theme").unwrap_or_default();
    let mut uses = Uses {
        project,
        assets: &assets,
        found,
        suggester: Suggester::default(),
        requests: HashSet::default(),
        computed: HashSet::default(),
    };
    for node in &project.story.value.nodes {
        node.walk(|statement| uses.statement(statement, &node.source));
    }
    let declarations = &project.declarations;
    for (kind, name) in [(AssetKind::Picture, &title.title_image), (AssetKind::Sound, &title.title_music)] {
        match name {
            Some(name) => {
                uses.request(Request::File(kind, name), &declarations.source, declarations.span_of(name))
            }
            None => _ = uses.requests.insert(Request::File(kind, DEFAULT_TITLE)),
        }
    }
    if !project.is_lone {
        uses.unused();
    }
}

struct Uses<'a> {
    project: &'a Project,
    assets: &'a Assets,
    found: &'a mut Diagnostics,
    suggester: Suggester,
    requests: HashSet<Request<'a>>,
    /// The kinds of which the story computes a name, so that any file may be the one.
    computed: HashSet<AssetKind>,
}

impl<'a> Uses<'a> {
    fn statement(&mut self, statement: &'a Statement, source: &Source) {
        for clip in statement.texts().filter_map(|text| text.voice()) {
            self.request(Request::File(AssetKind::Voice, clip), source, statement.span);
        }
        match &statement.kind {
            StatementKind::Line { speaker: Some(id), text } => {
                text.look()
                    .into_iter()
                    .for_each(|it| self.request(Request::Look(id, it), source, statement.span));
            }
            StatementKind::Command { name, args } => self.command(name, args, source, statement.span),
            _ => {}
        }
    }

    fn command(&mut self, name: &str, args: &'a [Expr], source: &Source, span: Span) {
        let words: Vec<_> = args.iter().map(Expr::word).collect();
        let signature = self.project.declarations.vocabulary.get(name);
        let Some(forms) = signature.and_then(|it| it.bind(&words).ok()) else { return };
        let id = forms.iter().position(|&form| form == "ID").and_then(|at| words[at]);
        for ((form, word), arg) in forms.iter().zip(&words).zip(args) {
            let (kind, request) = match *form {
                "IMAGE" => (AssetKind::Picture, word.map(|it| Request::File(AssetKind::Picture, it))),
                "SOUND" => (AssetKind::Sound, word.map(|it| Request::File(AssetKind::Sound, it))),
                "LOOK" => (AssetKind::Picture, id.zip(*word).map(|(id, look)| Request::Look(id, look))),
                "ID" if name == "show" && !forms.contains(&"LOOK") => {
                    (AssetKind::Picture, id.map(Request::Sprite))
                }
                _ => continue,
            };
            match request {
                Some(request) => {
                    self.request(request, source, if arg.span == Span::default() { span } else { arg.span });
                }
                None => _ = self.computed.insert(kind),
            }
        }
    }

    /// Notes a request and, the first time, says what is wrong with it.
    fn request(&mut self, request: Request<'a>, source: &Source, span: Span) {
        if !self.requests.insert(request) {
            return;
        }
        let (Request::File(_, name) | Request::Look(_, name) | Request::Sprite(name)) = request;
        let span = narrowed(source, span, "", name);
        match self.find(request, self.project.declarations.language.as_str()).first() {
            Some(Asset { exact: true, .. }) => {}
            Some(Asset { path, .. }) => {
                let message = format!("`{name}` differs in letter case from its file, `{path}`");
                let help = "spell both alike; other engines and web servers tell them apart";
                self.found.push(Diagnostic::warning("asset-case", source, span, message).help(help));
            }
            None if matches!(request, Request::File(AssetKind::Picture, _)) && BUILT_IN.contains(&name) => {}
            // A cutscene asks for this when it names no music.
            None if name == Cutscene::DEFAULT_MUSIC && !source.text().contains(name) => {}
            // A path that leaves the game is an error already.
            None if GamePath::new(name).is_err() => {}
            None => self.found.push(self.missing(request, source, span)),
        }
    }

    fn missing(&self, request: Request<'_>, source: &Source, span: Span) -> Diagnostic {
        let (message, name, folder, extension) = match request {
            Request::File(kind, name) => {
                let (noun, extension) = match kind {
                    AssetKind::Picture => ("picture", ".png"),
                    AssetKind::Sound => ("sound", ".ogg"),
                    AssetKind::Voice => ("voice clip", ".ogg"),
                };
                let folder = kind.folders().first().filter(|_| !name.contains('/')).unwrap_or(&"");
                (format!("there is no {noun} `{name}`"), name, (*folder).to_owned(), extension)
            }
            Request::Look(id, look) => (
                format!("there is no picture of `{id}` with the look `{look}`"),
                look,
                format!("images/{id}/"),
                ".png",
            ),
            Request::Sprite(id) => {
                (format!("there is no picture of `{id}`"), "body", format!("images/{id}/"), ".png")
            }
        };
        let file = GamePath::new(name).ok();
        let stem = file.as_ref().map_or(name, GamePath::stem);
        let is_sprite = matches!(request, Request::Sprite(_));
        let near = self.suggester.nearest(stem, self.assets.media().iter().map(GamePath::stem));
        let near = near
            .filter(|_| !is_sprite)
            .and_then(|it| self.assets.media().iter().find(|path| path.stem() == it));
        let extension = if name.contains('.') { "" } else { extension };
        let help = match near {
            Some(path) => format!("did you mean `{path}`? If not, add `{folder}{name}{extension}`"),
            None => format!("add `{folder}{name}{extension}`"),
        };
        Diagnostic::warning("missing-asset", source, span, message).help(help)
    }

    fn find(&self, request: Request<'_>, language: &str) -> Vec<Asset<'a>> {
        match request {
            Request::File(kind, name) => self.assets.find(kind, name, language).into_iter().collect(),
            Request::Look(id, look) => {
                self.assets.look(id, look, language).iter().map(|it| it.asset).collect()
            }
            Request::Sprite(id) => {
                self.assets.default_looks(id, language).iter().map(|it| it.asset).collect()
            }
        }
    }

    /// Only the folders that are meant for assets are judged. A cover or a screenshot may lie anywhere else.
    fn unused(&mut self) {
        let media = self.assets.media();
        let languages: HashSet<_> = media.iter().map(|path| localized(path).0).chain([""]).collect();
        let sprites = self.requests.iter().filter_map(|request| match *request {
            Request::Look(id, _) => Some(Request::Sprite(id)),
            _ => None,
        });
        let requests: HashSet<_> = self.requests.iter().copied().chain(sprites).collect();
        let mut used = HashSet::default();
        for language in languages {
            used.extend(requests.iter().flat_map(|&request| self.find(request, language)).map(|it| it.path));
        }
        let is_judged = |path: &GamePath| {
            [AssetKind::Picture, AssetKind::Sound]
                .into_iter()
                .filter(|kind| !self.computed.contains(kind))
                .any(|kind| {
                    kind.folders()
                        .iter()
                        .filter_map(|it| it.split_inclusive('/').next())
                        .any(|it| localized(path).1.starts_with(it))
                })
        };
        for path in media.iter().filter(|path| !used.contains(path) && is_judged(path)) {
            let file = Source::new(self.project.files.display(path), "");
            let warning =
                Diagnostic::warning("unused-asset", &file, Span::default(), format!("nothing uses `{path}`"));
            self.found.push(warning.help("use it, or remove it so that players do not download it"));
        }
    }
}

/// The language of a file under `locales/`, or none, and the path that it stands in for.
fn localized(path: &GamePath) -> (&str, &str) {
    let rest = path.as_str().strip_prefix("locales/");
    rest.and_then(|rest| rest.split_once('/')).unwrap_or(("", path.as_str()))
}
