//! JSON with comments and trailing commas, as the settings of other tools have them.

use serde::de::DeserializeOwned;

use crate::{diagnostic::Diagnostic, source::Source};

impl Source {
    /// Reads the text as JSON that may have comments and trailing commas, with any error placed in it. A file with
    /// nothing else in it is an empty object.
    pub fn parse_json<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        let json = strict_json(self)?;
        let json = if json.trim_ascii().is_empty() { b"{}" } else { json.as_slice() };
        serde_json::from_slice(json).map_err(|error| {
            let message = error.to_string();
            let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
            let message =
                if error.is_data() { message.into() } else { format!("this is not JSON: {message}") };
            Diagnostic::error("config", self, self.line_span(error.line()), message)
        })
    }
}

/// The file with spaces in place of its comments and trailing commas, so that places in it stay as they were.
pub(crate) fn strict_json(source: &Source) -> Result<Vec<u8>, Diagnostic> {
    let text = source.text().as_bytes();
    let mut json = text.to_vec();
    // The latest comma, while only space and comments have come after it.
    let mut last_comma = None;
    let mut at = 0;
    while at < text.len() {
        let rest = &text[at..];
        let mut length = 1;
        match rest {
            [b'/', b'/', ..] => {
                length = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
                blank(&mut json[at..at + length]);
            }
            [b'/', b'*', inside @ ..] => {
                let Some(inside_length) = memchr::memmem::find(inside, b"*/") else {
                    let error = Diagnostic::error(
                        "config",
                        source,
                        (at..at + 2).into(),
                        "this comment is never closed",
                    );
                    return Err(error.help("end it with `*/`"));
                };
                length = "/*".len() + inside_length + "*/".len();
                blank(&mut json[at..at + length]);
            }
            [b'"', ..] => {
                length = string_length(rest);
                last_comma = None;
            }
            [b',', ..] => last_comma = Some(at),
            [b'}' | b']', ..] => {
                if let Some(comma) = last_comma.take() {
                    json[comma] = b' ';
                }
            }
            [first, ..] if first.is_ascii_whitespace() => {}
            _ => last_comma = None,
        }
        at += length;
    }
    Ok(json)
}

/// Line ends stay, so that an error is placed on the right line.
fn blank(comment: &mut [u8]) {
    for byte in comment {
        if *byte != b'\n' {
            *byte = b' ';
        }
    }
}

/// The length of the string that starts `text`, with its quotes. One that is never closed runs to the end.
fn string_length(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(byte) = text.get(at) {
        match byte {
            b'"' => return at + 1,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn strict(text: &str) -> Option<String> {
        String::from_utf8(strict_json(&text.into()).ok()?).ok()
    }

    #[test]
    fn comments_and_trailing_commas_are_blanked_outside_strings() {
        assert_eq!(strict("[1, /* a\nb */ ] // c").unwrap(), "[1      \n     ]     ");
        for kept in [r#"["a,]//", "\"/*", "\\", 2]"#, r#"["open, ] \"#] {
            assert_eq!(strict(kept).unwrap(), kept);
        }
        assert_eq!(strict("[1] /*/"), None);
    }
}
