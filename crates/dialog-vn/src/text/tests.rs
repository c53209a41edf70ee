//! Layout with the built-in font. Nothing here depends on which fonts the machine has.

use std::sync::Arc;

use dialog_core::{Game, GamePath, MemoryFiles, Project, Ruby, Run, Style, StyledText};

use super::*;
use crate::Theme;

pub(crate) fn game(files: &[(&str, &[u8])]) -> Game {
    let files: MemoryFiles =
        files.iter().map(|(path, bytes)| (GamePath::new(path).unwrap(), *bytes)).collect();
    Project::from_files(Arc::new(files), "test", None).compile().unwrap()
}

fn themed(theme: &str) -> Game {
    game(&[("a.dlg", b"Hello."), ("dialog.toml", format!("[theme]\n{theme}").as_bytes())])
}

fn typesetter(locale: &str) -> Typesetter {
    let mut typesetter = Typesetter::new(&themed(""), &Theme::default());
    typesetter.set_locale(&locale.parse().unwrap());
    typesetter
}

#[test]
fn any_text_stays_within_its_width_and_every_page_within_its_height() {
    let pieces = [
        "word ",
        "a",
        "Donaudampfschifffahrt",
        " ",
        "\n",
        "ffi",
        "e\u{301}",
        "時計",
        "。",
        "ساعة ",
        "घड़ी",
        "😀",
    ];
    let (mut typesetter, mut random) = (typesetter("en"), fastrand::Rng::with_seed(4));
    for _ in 0..150 {
        let text: String = (0..random.usize(1..40)).map(|_| random.choice(pieces).unwrap()).collect();
        let width = f32::from(random.u16(80..600));
        let paragraph = typesetter.set(&StyledText::plain(&text), Format::new(25.0).wrap(width));
        let words = |line: &paragraph::Line| (&text[line.range.clone()], line.extent(&line.range));
        assert!(
            paragraph.width < width + 0.1,
            "{:?} in {width}",
            Vec::from_iter(paragraph.lines.iter().map(words))
        );
        let edges = [vec![0], paragraph.page_breaks(120.0), vec![text.len()]].concat();
        let pages: Vec<_> = edges.windows(2).map(|page| paragraph.lines_in(&(page[0]..page[1]))).collect();
        assert!(pages.iter().all(|lines| (1..=3).contains(&lines.len())), "{text:?} in {width}");
        let glyphs =
            |lines: &[_]| lines.iter().map(|line: &paragraph::Line| line.glyphs.len()).sum::<usize>();
        assert_eq!(pages.into_iter().map(glyphs).sum::<usize>(), glyphs(&paragraph.lines));
    }
}

#[test]
fn bold_and_italic_are_real_faces() {
    let mut typesetter = typesetter("en");
    let run = |at: usize, bold, italic| Run {
        range: at..at + 1,
        style: Style { bold, italic, ..Style::default() },
    };
    let text =
        StyledText { runs: vec![run(1, true, false), run(2, false, true)], ..StyledText::plain("aaa") };
    let paragraph = typesetter.set(&text, Format::new(25.0));
    let faces: Vec<_> =
        paragraph.lines[0].glyphs.iter().map(|glyph| typesetter.face(glyph.face).unwrap()).collect();
    assert!(faces[0] != faces[1] && faces[1] != faces[2] && faces[0] != faces[2]);
    assert!(faces.iter().all(|face| !face.embolden && face.skew.is_none()));
}

#[test]
fn a_reading_sits_centred_above_its_base_and_shows_with_it() {
    let rubies = vec![Ruby { range: 4..8, text: "oo".into() }];
    let paragraph =
        typesetter("en").set(&StyledText { rubies, ..StyledText::plain("the WIDE one") }, Format::new(24.0));
    let line = &paragraph.lines[0];
    let (left, right) = line.extent(&(4..8)).unwrap();
    let reading: Vec<_> = line.glyphs.iter().filter(|glyph| glyph.size == 12.0).collect();
    assert_eq!(reading.iter().map(|glyph| glyph.at).collect::<Vec<_>>(), [4, 4]);
    assert!((reading[1].x - (left + right) / 2.0).abs() < 0.5);
    assert!(reading[0].y < -20.0);
}

#[test]
fn direction_follows_the_language_unless_the_line_is_untranslated() {
    let is_rtl = |locale, text| typesetter(locale).set(&StyledText::plain(text), Format::new(25.0)).rtl;
    assert!(is_rtl("ar", "Pim قال"));
    assert!(!is_rtl("ar", "Hello."));
    assert!(!is_rtl("en", "Pim قال"));
    assert!(is_rtl("en", "قال Pim"));
}

#[test]
fn measuring_uses_the_games_box_and_names_missing_characters() {
    let text = StyledText::plain("The clock is slow. ".repeat(8) + "\u{378}");
    let fit = |theme| TextMeasure::new(&themed(theme)).unwrap().fit(&text, &"en".parse().unwrap());
    assert_eq!(fit(""), TextFit { missing: vec!['\u{378}'], lines: 2, box_lines: 3, pages: 1 });
    let narrow = fit("box_width = 500\nbox_lines = 2");
    assert_eq!((narrow.lines, narrow.box_lines, narrow.pages), (4, 2, 2));
}

#[test]
fn a_broken_font_and_an_unknown_family_are_reported() {
    let game = game(&[
        ("a.dlg", b"Hello."),
        ("fonts/a.ttf", b"not a font"),
        ("dialog.toml", b"theme.font = 'Nonesuch'"),
    ]);
    let measure = TextMeasure::new(&game).unwrap();
    let [file, family] = measure.font_problems() else { panic!("{:?}", measure.font_problems()) };
    assert!(file.contains("fonts/a.ttf") && family.contains("`Nonesuch`"));
}

#[test]
fn a_wrong_theme_is_an_error_with_its_place() {
    for (theme, words) in
        [("text_size = 500", "from 12 to 64"), ("acent = 'red'", "acent"), ("panel = 'x'", "not a colour")]
    {
        let error = Theme::of(&themed(theme)).unwrap_err().to_string();
        assert!(error.contains(words) && error.contains("dialog.toml:2"), "{error}");
    }
}
