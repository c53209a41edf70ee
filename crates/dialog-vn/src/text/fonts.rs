//! Which fonts are tried, in order: the game's, the built-in one, the system's.

use std::sync::Arc;

use parley::{
    FontContext, FontData, FontFamilyName, GenericFamily, Language,
    fontique::{Blob, Collection, CollectionOptions, SourceCache},
};

use super::Role;
use crate::Theme;

const BUILT_IN_FAMILY: &str = "Noto Sans";

#[cfg(not(target_arch = "wasm32"))]
const BUILT_IN: &[&[u8]] =
    &[notosans::REGULAR_TTF, notosans::BOLD_TTF, notosans::ITALIC_TTF, notosans::BOLD_ITALIC_TTF];
/// Each face is 120 kB more to download, so the web derives bold and italic from the regular one.
#[cfg(target_arch = "wasm32")]
const BUILT_IN: &[&[u8]] = &[notosans::REGULAR_TTF];

/// System families that sit well beside the built-in one, then those that have symbols such as ♪.
const COMPANIONS: &[&str] = &[
    "Noto Sans Arabic",
    "Noto Sans Hebrew",
    "Noto Sans Devanagari",
    "Noto Sans Thai",
    "DejaVu Sans",
    "Segoe UI Symbol",
    "Apple Symbols",
];

/// One font as a run of text uses it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Face {
    pub font: FontData,
    /// The position on each axis of a variable font.
    pub coords: Vec<i16>,
    /// The family has no bold face, so outlines are thickened.
    pub embolden: bool,
    /// The family has no italic face, so outlines lean by this many degrees.
    pub skew: Option<f32>,
}

pub(super) struct Fonts {
    pub context: FontContext,
    body: Vec<String>,
    title: Option<String>,
    system_loaded: bool,
}

impl Fonts {
    pub(super) fn new(theme: &Theme) -> Self {
        let mut collection = Collection::new(CollectionOptions { shared: false, system_fonts: false });
        for bytes in BUILT_IN {
            collection.register_fonts(Blob::new(Arc::new(*bytes)), None);
        }
        Self {
            context: FontContext { collection, source_cache: SourceCache::default() },
            body: theme.font.iter().cloned().collect(),
            title: theme.title_font.clone(),
            system_loaded: false,
        }
    }

    /// Adds one of the game's font files. False if it holds no font.
    pub(super) fn add(&mut self, bytes: Vec<u8>) -> bool {
        let collection = &mut self.context.collection;
        let families = collection.register_fonts(Blob::from(bytes), None);
        for (id, _) in &families {
            // A display face is there for the title, and would make a poor body font.
            let is_title = |name: &str| self.title.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(name));
            if let Some(name) = collection.family_name(*id).filter(|name| !is_title(name))
                && !self.body.iter().any(|known| known == name)
            {
                self.body.push(name.to_owned());
            }
        }
        !families.is_empty()
    }

    pub(super) fn has_family(&mut self, name: &str) -> bool {
        self.context.collection.family_id(name).is_some()
            || (self.load_system() && self.context.collection.family_id(name).is_some())
    }

    /// Keeps the system's fonts from ever being listed.
    pub(super) fn forgo_system(&mut self) {
        self.system_loaded = true;
    }

    /// Listing the system's fonts is slow, so it waits until a character needs one. True the first time.
    pub(super) fn load_system(&mut self) -> bool {
        let first = !std::mem::replace(&mut self.system_loaded, true);
        if first {
            self.context.collection.load_system_fonts();
        }
        first
    }

    pub(super) fn stack(&mut self, role: Role, language: Option<Language>) -> Vec<FontFamilyName<'static>> {
        let own = |name: &String| FontFamilyName::Named(name.clone().into());
        let mut stack = Vec::new();
        match role {
            Role::Body => {}
            Role::Title => stack.extend(self.title.iter().map(own)),
            Role::Code => {
                self.load_system();
                stack.push(GenericFamily::Monospace.into());
            }
        }
        stack.extend(self.body.iter().map(own));
        stack.push(FontFamilyName::named(BUILT_IN_FAMILY));
        if self.system_loaded {
            let named = han_families(language).iter().chain(COMPANIONS);
            stack.extend(named.map(|name| FontFamilyName::named(name)));
        }
        stack
    }
}

/// Languages draw the same Han characters differently, and the system's own pick is often another's.
fn han_families(language: Option<Language>) -> &'static [&'static str] {
    let Some(language) = language else { return &[] };
    match (language.language(), language.script(), language.region()) {
        ("ja", ..) => &["Noto Sans CJK JP", "Noto Sans JP", "Hiragino Sans", "Yu Gothic UI", "Meiryo"],
        ("ko", ..) => &["Noto Sans CJK KR", "Noto Sans KR", "Apple SD Gothic Neo", "Malgun Gothic"],
        ("zh", Some("Hant"), _) | ("zh", None, Some("TW" | "HK" | "MO")) => {
            &["Noto Sans CJK TC", "Noto Sans TC", "PingFang TC", "Microsoft JhengHei"]
        }
        _ => &["Noto Sans CJK SC", "Noto Sans SC", "PingFang SC", "Microsoft YaHei"],
    }
}
