//! Turns a file's bytes into a source.

use crate::{Diagnostic, Files, GamePath, Source, Span, limits};

impl Source {
    /// Decodes UTF-8, with or without a byte order mark, or UTF-16 with one.
    pub fn decode(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Self, Diagnostic> {
        let bytes = bytes.into();
        if bytes.len() > limits::FILE_BYTES {
            return Err(too_large(name));
        }
        let (text, is_malformed) = match &bytes[..] {
            [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
            [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
            _ => match String::from_utf8(bytes) {
                Ok(text) => (text, false),
                Err(error) => (String::from_utf8_lossy(error.as_bytes()).into(), true),
            },
        };
        let source = Self::new(name, text);
        // No text has a NUL in it, but UTF-16 without its mark has many.
        let fault = if is_malformed {
            source.text().find('\u{fffd}')
        } else {
            memchr::memchr(0, source.text().as_bytes())
        };
        let Some(at) = fault else { return Ok(source) };
        let error = Diagnostic::error("encoding", &source, (at..at).into(), "this file is not UTF-8 text");
        Err(error.help("save it as UTF-8; most editors offer that under \"Save As\""))
    }

    /// Reads and decodes one of a game's files.
    pub fn read(files: &dyn Files, path: &GamePath) -> Result<Self, Diagnostic> {
        let name = files.display(path);
        match files.read_at_most(path, limits::FILE_BYTES + 1) {
            Ok(bytes) => Self::decode(&name, bytes),
            Err(error) => Err(whole_file("unreadable", &name, format!("this file cannot be read: {error}"))),
        }
    }
}

/// The text, with U+FFFD for what is malformed, and whether anything is.
fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, bool) {
    let (pairs, odd) = bytes.as_chunks();
    // A byte that is left over is as wrong as half a surrogate pair.
    let units: Vec<_> = pairs.iter().copied().map(unit).chain(odd.iter().map(|_| 0xd800)).collect();
    String::from_utf16(&units).map_or_else(|_| (String::from_utf16_lossy(&units), true), |text| (text, false))
}

fn too_large(name: &str) -> Diagnostic {
    whole_file("too-large", name, "this file is larger than 64 MiB").help("split it into several files")
}

/// An error about a file as a whole.
pub(crate) fn whole_file(code: &'static str, name: &str, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(code, &Source::new(name, ""), Span::default(), message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf16_is_read_in_both_orders_and_refused_when_cut() {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<_> = "\u{feff}é\r\n🍵".encode_utf16().flat_map(order).collect();
            assert_eq!(Source::decode("a", &bytes[..]).unwrap().text(), "é\n🍵");
            for cut in [1, 2] {
                assert_eq!(Source::decode("a", &bytes[..bytes.len() - cut]).err().unwrap().code, "encoding");
            }
        }
    }
}
