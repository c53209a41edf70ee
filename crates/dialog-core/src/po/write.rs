//! Writes the PO format. Lines are never wrapped, so an edit to one text changes one line.

use std::fmt::{self, Formatter, Write};

use ecow::{EcoString, eco_format};

use super::{PoEntry, PoFile, PoKey};
use crate::{diagnostic::printable, locale::Locale};

impl PoFile {
    /// Gives a header field a value, unless it has one.
    pub fn fill_field(&mut self, name: &str, value: &str) {
        // gettext looks for these anywhere in the header, so a title that has one would spoil the file.
        let value = value.replace("charset=", "charset =").replace("plural=", "plural =");
        let value = value.replace("nplurals=", "nplurals =");
        self.edit_field(name, |old| {
            let kept = if old.is_empty() { &value } else { old };
            kept.replace(char::is_control, " ")
        });
    }

    /// Tells translators, in the header, which variables any translation may read.
    pub fn list_grammar(&mut self, variables: &[EcoString]) {
        const OPENING: &str = "Any translation may read: ";
        self.header.notes.retain(|note| !note.starts_with(OPENING));
        if !variables.is_empty() {
            let names: Vec<_> = variables.iter().map(|name| format!("${}", printable(name))).collect();
            self.header.notes.push(eco_format!("{OPENING}{}", names.join(", ")));
        }
    }

    /// Adds the fields that `msgfmt --check` asks for. None is a date, so the same story gives the same file.
    pub(super) fn complete_header(&mut self, locale: Option<&Locale>) {
        self.header.obsolete = false;
        for name in ["Project-Id-Version", "PO-Revision-Date", "Last-Translator", "Language-Team"] {
            self.fill_field(name, "");
        }
        self.fill_field("Language", &locale.map_or("", Locale::as_str).replace('-', "_"));
        self.fill_field("MIME-Version", "1.0");
        self.edit_field("Content-Type", |_| "text/plain; charset=UTF-8".into());
        self.fill_field("Content-Transfer-Encoding", "8bit");
    }

    fn edit_field(&mut self, name: &str, edit: impl FnOnce(&str) -> String) {
        let mut fields: Vec<String> = self.header.translation().lines().map(Into::into).collect();
        let found = fields.iter().enumerate().find_map(|(position, field)| {
            let (own, value) = field.split_once(':')?;
            own.trim().eq_ignore_ascii_case(name).then_some((position, value.trim()))
        });
        let field = format!("{name}: {}", edit(found.map_or("", |(_, value)| value)));
        match found {
            Some((position, _)) => fields[position] = field,
            None => fields.push(field),
        }
        self.header.translations = vec![(fields.join("\n") + "\n").into()];
    }
}

impl fmt::Display for PoFile {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        entry(f, &self.header)?;
        for it in &self.entries {
            f.write_char('\n')?;
            entry(f, it)?;
        }
        if !self.trailer.is_empty() {
            f.write_char('\n')?;
        }
        for text in &self.trailer {
            comment(f, "#", text)?;
        }
        Ok(())
    }
}

fn entry(f: &mut Formatter<'_>, entry: &PoEntry) -> fmt::Result {
    for (mark, lines) in [("#", &entry.comments), ("#. ", &entry.notes), ("#: ", &entry.references)] {
        for text in lines {
            comment(f, mark, text)?;
        }
    }
    if !entry.flags.is_empty() {
        comment(f, "#, ", &entry.flags.join(", "))?;
    }
    let (prefix, previous_prefix) = if entry.obsolete { ("#~ ", "#~| ") } else { ("", "#| ") };
    if let Some(previous) = &entry.previous {
        key(f, previous_prefix, previous)?;
    }
    key(f, prefix, &entry.key)?;
    if entry.key.plural.is_none() {
        return field(f, prefix, "msgstr", entry.translation());
    }
    for (form, text) in entry.translations.iter().enumerate() {
        field(f, prefix, &format!("msgstr[{form}]"), text)?;
    }
    Ok(())
}

fn comment(f: &mut Formatter<'_>, mark: &str, text: &str) -> fmt::Result {
    // To gettext, a backslash at the end of any line joins the next one to it.
    let end = if text.ends_with('\\') { " \n" } else { "\n" };
    f.write_str(mark)?;
    f.write_str(&printable(text).replace(['\n', '\u{feff}'], " "))?;
    f.write_str(end)
}

fn key(f: &mut Formatter<'_>, prefix: &str, key: &PoKey) -> fmt::Result {
    if let Some(context) = &key.context {
        field(f, prefix, "msgctxt", context)?;
    }
    field(f, prefix, "msgid", &key.text)?;
    if let Some(plural) = &key.plural {
        field(f, prefix, "msgid_plural", plural)?;
    }
    Ok(())
}

fn field(f: &mut Formatter<'_>, prefix: &str, keyword: &str, text: &str) -> fmt::Result {
    write!(f, "{prefix}{keyword} ")?;
    if !text.trim_end_matches('\n').contains('\n') {
        return string(f, text);
    }
    string(f, "")?;
    for line in text.split_inclusive('\n') {
        f.write_str(prefix)?;
        string(f, line)?;
    }
    Ok(())
}

fn string(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    f.write_char('"')?;
    let mut done = 0;
    for (at, special) in text.match_indices(|c: char| c.is_control() || matches!(c, '"' | '\\' | '\u{feff}'))
    {
        f.write_str(&text[done..at])?;
        match special {
            "\n" => f.write_str("\\n")?,
            "\t" => f.write_str("\\t")?,
            "\r" => f.write_str("\\r")?,
            "\"" | "\\" => write!(f, "\\{special}")?,
            _ => {
                for byte in special.bytes() {
                    write!(f, "\\{byte:03o}")?;
                }
            }
        }
        done = at + special.len();
    }
    f.write_str(&text[done..])?;
    f.write_str("\"\n")
}
