//! Compares the pictures and sounds that a story names with the files that the game has.

use std::collections::{BTreeMap, BTreeSet};

use dialog_core::{
    Assets, Cutscene, Diagnostic, Diagnostics, GamePath, Project, Source, Span,
    assets::{Asset, AssetKind, SpriteLayer},
    diagnostic::Suggester,
    story::{Expr, Statement, StatementKind},
};
use foldhash::HashSet;
use serde::Deserialize;

use super::spans::narrowed;

/// Pictures that need no file.
const BUILT_IN: [&str; 2] = ["black", "white"];
/// The picture and the music of a title screen whose theme names none. A game need not have them.
const DEFAULT_TITLE: &str = "title";

/// The extensions of formats that writers have, and that the player cannot read.
const LACKED_PICTURES: [&str; 12] =
    ["avif", "bmp", "gif", "heic", "jfif", "jxl", "kra", "psd", "svg", "tga", "tif", "tiff"];
const LACKED_SOUNDS: [&str; 14] =
    ["aac", "aif", "aiff", "flac", "it", "m4a", "mid", "midi", "mp4", "oga", "opus", "s3m", "webm", "wma"];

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
    let title = project.config_table("theme").unwrap_or_default();
    let mut uses = Uses::gather(project, &assets, &title, found);
    if !project.is_lone {
        uses.unused();
    }
}

/// The pictures and sounds that play can come to, in any language. Whether they can be decoded is for a player's
/// own decoders to say.
pub fn used_media(project: &Project) -> Vec<GamePath> {
    let assets = Assets::new(&*project.files);
    if assets.media().is_empty() {
        return Vec::new();
    }
    let mut ignored = Diagnostics::default();
    let title = project.config_table("theme").unwrap_or_default();
    Uses::gather(project, &assets, &title, &mut ignored).used().into_iter().cloned().collect()
}

/// The pictures that play can come to of each character that the story shows, from the lowest layer up.
pub fn used_sprites(project: &Project) -> BTreeMap<String, BTreeSet<(SpriteLayer, GamePath)>> {
    let assets = Assets::new(&*project.files);
    let mut sprites = BTreeMap::new();
    if assets.media().is_empty() {
        return sprites;
    }
    let title = TitleScreen::default();
    let mut ignored = Diagnostics::default();
    let uses = Uses::gather(project, &assets, &title, &mut ignored);
    let used = uses.used();
    for request in &uses.requests {
        let (Request::Look(id, _) | Request::Sprite(id)) = *request else { continue };
        sprites.entry(id.to_owned()).or_insert_with(|| {
            let pictures = assets.pictures_of(id).into_iter().filter(|look| used.contains(look.asset.path));
            pictures.map(|look| (look.layer.clone(), look.asset.path.clone())).collect()
        });
    }
    sprites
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
    fn gather(
        project: &'a Project,
        assets: &'a Assets,
        title: &'a TitleScreen,
        found: &'a mut Diagnostics,
    ) -> Self {
        let mut uses = Uses {
            project,
            assets,
            found,
            suggester: Suggester::default(),
            requests: HashSet::default(),
            computed: HashSet::default(),
        };
        for node in &project.story.value.nodes {
            node.walk(|statement| uses.statement(statement, &node.source));
        }
        let declarations = &project.declarations;
        for (kind, name) in [(AssetKind::Picture, &title.title_image), (AssetKind::Sound, &title.title_music)]
        {
            match name {
                Some(name) => {
                    uses.request(Request::File(kind, name), &declarations.source, declarations.span_of(name))
                }
                None => {
                    uses.requests.insert(Request::File(kind, DEFAULT_TITLE));
                }
            }
        }
        uses
    }

    fn statement(&mut self, statement: &'a Statement, source: &Source) {
        for clip in statement.texts().filter_map(|text| text.voice()) {
            self.request(Request::File(AssetKind::Voice, clip), source, statement.span);
        }
        // A line with an id plays the clip of that name, if there is one.
        if !self.assets.media().is_empty() {
            let ids = statement.texts().filter_map(|text| text.id());
            self.requests.extend(ids.map(|id| Request::File(AssetKind::Voice, id)));
        }
        if let StatementKind::Line { speaker: Some(id), text } = &statement.kind
            && let Some(look) = text.look()
        {
            if text.computes_speaker() {
                self.computed.insert(AssetKind::Picture);
            } else {
                self.request(Request::Look(id, look), source, statement.span);
            }
        }
        if let StatementKind::Command { name, args } = &statement.kind {
            self.command(name, args, source, statement.span);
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
                None => {
                    self.computed.insert(kind);
                }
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
        let (message, kind, name, folder) = match request {
            Request::File(kind, name) => {
                let noun = match kind {
                    AssetKind::Picture => "picture",
                    AssetKind::Sound => "sound",
                    AssetKind::Voice => "voice clip",
                };
                let folder = kind.folders().first().filter(|_| !name.contains('/')).unwrap_or(&"");
                (format!("there is no {noun} `{name}`"), kind, name, (*folder).to_owned())
            }
            Request::Look(id, look) => {
                let message = format!("there is no picture of `{id}` with the look `{look}`");
                (message, AssetKind::Picture, look, format!("images/{id}/"))
            }
            Request::Sprite(id) => (
                format!("there is no picture of `{id}`"),
                AssetKind::Picture,
                "body",
                format!("images/{id}/"),
            ),
        };
        let (formats, extension, lacked) = match kind {
            AssetKind::Picture => ("PNG, JPEG or WebP", "png", &LACKED_PICTURES[..]),
            AssetKind::Sound | AssetKind::Voice => ("Ogg Vorbis, MP3 or WAV", "ogg", &LACKED_SOUNDS[..]),
        };
        let is_lacked = |path: &GamePath| {
            path.extension().is_some_and(|own| lacked.iter().any(|it| own.eq_ignore_ascii_case(it)))
        };
        // A dot may be a part of the name, as in `ann.01`.
        let file = GamePath::new(name).ok().filter(|file| kind.accepts(file) || is_lacked(file));
        let bare = file.as_ref().and(name.rsplit_once('.')).map_or(name, |(bare, _)| bare);
        let stem = bare.rsplit(['/', '\\']).next().unwrap_or(bare);
        let (wanted, respell) = match &file {
            Some(file) if kind.accepts(file) => (format!("{folder}{name}"), String::new()),
            Some(_) => (format!("{folder}{bare}.{extension}"), format!(", and write `{bare}` here")),
            None => (format!("{folder}{name}.{extension}"), String::new()),
        };

        let is_meant = |path: &&GamePath| match request {
            Request::File(..) => path.stem().eq_ignore_ascii_case(stem),
            Request::Look(..) => path.stem().eq_ignore_ascii_case(stem) && path.as_str().starts_with(&folder),
            Request::Sprite(_) => path.as_str().starts_with(&folder),
        };
        if let Some(path) = self.project.files.list().iter().filter(|path| is_lacked(path)).find(is_meant) {
            let message = format!("`{path}` is in a format that the player cannot read");
            let help = format!("convert it to {formats}, as `{wanted}`{respell}");
            return Diagnostic::warning("missing-asset", source, span, message).help(help);
        }
        let media = || self.assets.media().iter().filter(|path| kind.accepts(path));
        let near = match request {
            Request::Sprite(_) => None,
            Request::File(..) | Request::Look(..) => {
                self.suggester.nearest(stem, media().map(GamePath::stem))
            }
        };
        let help = match near.and_then(|near| media().find(|path| path.stem() == near)) {
            Some(path) => format!("did you mean `{path}`? If not, add `{wanted}`{respell}"),
            None => format!("add `{wanted}`{respell}"),
        };
        Diagnostic::warning("missing-asset", source, span, message).help(help)
    }

    fn find(&self, request: Request<'_>, language: &str) -> Vec<Asset<'a>> {
        match request {
            Request::File(kind, name) => self.assets.find(kind, name, language).into_iter().collect(),
            Request::Look(id, look) => {
                let first = self.assets.look(id, look, language);
                first.iter().chain(&self.assets.in_any_set(id, look)).map(|it| it.asset).collect()
            }
            Request::Sprite(id) => {
                self.assets.default_looks(id, language).iter().map(|it| it.asset).collect()
            }
        }
    }

    /// The files that a request leads to, and those that a computed name could.
    fn used(&self) -> BTreeSet<&'a GamePath> {
        let media = self.assets.media();
        let languages: HashSet<_> = media.iter().map(|path| localized(path).0).chain([""]).collect();
        let sprites = self.requests.iter().filter_map(|request| match *request {
            Request::Look(id, _) => Some(Request::Sprite(id)),
            Request::File(..) | Request::Sprite(_) => None,
        });
        let requests: HashSet<_> = self.requests.iter().copied().chain(sprites).collect();
        let mut used = BTreeSet::new();
        for language in languages {
            used.extend(requests.iter().flat_map(|&request| self.find(request, language)).map(|it| it.path));
        }
        for &kind in &self.computed {
            used.extend(media.iter().filter(|path| is_among_assets(kind, path)));
        }
        used
    }

    fn unused(&mut self) {
        let used = self.used();
        let is_judged = |path: &GamePath| {
            is_among_assets(AssetKind::Picture, path) || is_among_assets(AssetKind::Sound, path)
        };
        for path in self.assets.media().iter().filter(|path| !used.contains(path) && is_judged(path)) {
            let file = Source::new(self.project.files.display(path), "");
            let warning =
                Diagnostic::warning("unused-asset", &file, Span::default(), format!("nothing uses `{path}`"));
            self.found.push(warning.help("use it, or remove it so that players do not download it"));
        }
    }
}

/// Whether a file is in a folder that is meant for this kind. A cover or a screenshot may lie anywhere else.
fn is_among_assets(kind: AssetKind, path: &GamePath) -> bool {
    let mut folders = kind.folders().iter().filter_map(|folder| folder.split_inclusive('/').next());
    folders.any(|folder| localized(path).1.starts_with(folder))
}

/// The language of a file under `locales/`, or none, and the path that it stands in for.
fn localized(path: &GamePath) -> (&str, &str) {
    let rest = path.as_str().strip_prefix("locales/");
    rest.and_then(|rest| rest.split_once('/')).unwrap_or(("", path.as_str()))
}
