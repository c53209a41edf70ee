//! Splits the text of a command that nothing declares.

use ecow::EcoString;

/// The words of a command. Those between double quotes are one, and there `\"` and `\\` stand for their second
/// character.
///
/// ```
/// use dialog_core::vocabulary::split_words;
///
/// assert_eq!(split_words(r#"walk Ann  "the \"old\" pier" """#), ["walk", "Ann", r#"the "old" pier"#, ""]);
/// ```
pub fn split_words(text: &str) -> Vec<EcoString> {
    let mut words = Vec::new();
    let mut word: Option<EcoString> = None;
    let mut is_in_quotes = false;
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        if letter == '"' {
            word.get_or_insert_default();
            is_in_quotes = !is_in_quotes;
        } else if letter.is_whitespace() && !is_in_quotes {
            words.extend(word.take());
        } else {
            let escaped =
                letters.next_if(|&next| is_in_quotes && letter == '\\' && matches!(next, '"' | '\\'));
            word.get_or_insert_default().push(escaped.unwrap_or(letter));
        }
    }
    words.extend(word);
    words
}
