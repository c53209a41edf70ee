//! The names that a story knows, by kind. A list may hold a name more than once.

use std::collections::BTreeSet;

use dialog_core::{
    Assets, GamePath, Project, Value,
    assets::AssetKind,
    program::Builtin,
    story::{ExprKind, Node, StatementKind},
    vocabulary::Signature,
};

use crate::symbols::{Role, Symbol, mentions};

pub(crate) struct Candidates<'a> {
    pub project: &'a Project,
    assets: Assets,
}

impl<'a> Candidates<'a> {
    pub(crate) fn new(project: &'a Project) -> Self {
        Self { project, assets: Assets::new(&*project.files) }
    }

    pub(crate) fn nodes(&self) -> Vec<String> {
        let nodes = self.project.story.value.nodes.iter();
        nodes.filter(|it| !it.kind.is_special() && it.kind.is_place()).map(|it| it.name.to_string()).collect()
    }

    /// The locals of a node or, with no node, the story's variables.
    pub(crate) fn variables(&self, node: Option<usize>) -> Vec<String> {
        let shared = self.project.story.value.shared_locals();
        let mut names = Vec::new();
        for mention in mentions(self.project, |it| it.role != Role::Use) {
            if let Symbol::Variable(name, owner) = mention.symbol
                && owner == node.map(|node| shared.owner(node, name))
            {
                names.push(name.into());
            }
        }
        names
    }

    pub(crate) fn speakers(&self) -> Vec<String> {
        let mut ids: BTreeSet<_> = self.project.declarations.characters.keys().collect();
        for node in &self.project.story.value.nodes {
            node.walk(|statement| {
                if let StatementKind::Line { speaker, text } = &statement.kind
                    && !text.computes_speaker()
                {
                    ids.extend(speaker);
                }
            });
        }
        ids.into_iter().map(ToString::to_string).collect()
    }

    pub(crate) fn widgets(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.project.story.value.nodes.iter().filter_map(Node::as_widget)
    }

    pub(crate) fn tags(&self) -> Vec<String> {
        self.project.story.value.nodes.iter().flat_map(Node::storylet_tags).map(Into::into).collect()
    }

    /// The methods, and each field that the story gives any record.
    pub(crate) fn members(&self) -> Vec<String> {
        let mut names: Vec<_> = Builtin::methods().map(|method| method.name).chain(["length"]).collect();
        for node in &self.project.story.value.nodes {
            node.walk(|statement| {
                if let StatementKind::Set(assignment) = &statement.kind {
                    names.extend(assignment.path.iter().filter_map(|selector| selector.key.word()));
                }
                statement.terms(|term| {
                    if let ExprKind::Record(fields) = &term.kind {
                        names.extend(fields.iter().map(|(name, _)| name.as_str()));
                    }
                });
            });
        }
        let declared = self.project.declarations.variables.values().filter_map(Value::as_record);
        names.extend(declared.flat_map(|record| record.iter().map(|(name, _)| name)));
        names.into_iter().map(Into::into).collect()
    }

    pub(crate) fn terms(&self) -> Vec<String> {
        self.project.story.value.glossary.iter().map(|term| term.name.to_string()).collect()
    }

    /// The shortest name that finds each file of a kind. A speaker's sprites are left to [`looks`](Self::looks).
    pub(crate) fn assets(&self, kind: AssetKind) -> Vec<String> {
        let speakers = self.speakers();
        let mut names = Vec::new();
        for path in self.assets.media() {
            let Some(name) = self.shortest_name(kind, path) else { continue };
            let is_sprite = kind == AssetKind::Picture
                && name.split_once('/').is_some_and(|(folder, _)| speakers.iter().any(|id| id == folder));
            if !is_sprite {
                names.push(name.into());
            }
        }
        names
    }

    fn shortest_name<'p>(&self, kind: AssetKind, path: &'p GamePath) -> Option<&'p str> {
        let whole = path.as_str();
        let bare = whole.rsplit_once('.').map_or(whole, |(bare, _)| bare);
        let mut names = Vec::new();
        for folder in kind.folders() {
            names.extend(bare.strip_prefix(folder));
            names.extend(whole.strip_prefix(folder));
        }
        names.retain(|name| self.assets.find(kind, name, "").is_some_and(|found| found.path == path));
        names.into_iter().min_by_key(|name| name.len())
    }

    pub(crate) fn looks(&self, id: &str) -> Vec<String> {
        let is_look = |path: &&GamePath| self.assets.look(id, path.stem(), "").is_some();
        self.assets.media().iter().filter(is_look).map(|path| path.stem().into()).collect()
    }

    /// What a command can take after these arguments: each name that its signature would bind as what it is.
    pub(crate) fn arguments(&self, signature: &Signature, earlier: &[&str]) -> Vec<String> {
        let mut pictures = self.assets(AssetKind::Picture);
        pictures.extend(["black", "white"].map(String::from));
        let mut by_form = vec![
            ("IMAGE", pictures),
            ("SOUND", self.assets(AssetKind::Sound)),
            ("ID", self.speakers()),
            ("LOOK", earlier.first().map(|id| self.looks(id)).unwrap_or_default()),
        ];
        let usage = signature.to_string();
        for keyword in usage.split([' ', '|', '[', ']']).filter(|word| word.starts_with(char::is_lowercase)) {
            by_form.push((keyword, vec![keyword.into()]));
        }

        let mut fitting = Vec::new();
        for (form, names) in by_form {
            fitting.extend(names.into_iter().filter(|name| binds_as(signature, earlier, name, form)));
        }
        fitting
    }
}

/// Whether a command takes `name` as `form`, after the earlier arguments.
fn binds_as(signature: &Signature, earlier: &[&str], name: &str, form: &str) -> bool {
    let mut args: Vec<_> = earlier.iter().copied().chain([name]).map(Some).collect();
    for _ in 0..3 {
        if signature.bind(&args).is_ok_and(|forms| forms.get(earlier.len()) == Some(&form)) {
            return true;
        }
        // A computed argument stands in for one that must follow.
        args.push(None);
    }
    false
}
