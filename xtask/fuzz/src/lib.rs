//! The fuzz targets and their first inputs. Under `cfg(fuzzing)` core checks no checksum, so that mutations reach
//! what lies behind one.

use std::sync::{Arc, LazyLock};

use dialog_core::{
    Declarations, Format, Game, GamePath, MemoryFiles, Pack, Project, ScriptLanguage, Source, Stored,
};
use dialog_ink::Ink;
use dialog_vn::{Phase, Playthrough, SavedGame};
use dialog_yarn::Yarn;

const STORY: &str = include_str!("story.twee");
const CATALOG: &str = include_str!("fr.po");

/// Gives one input to a target: a format's name, `ink`, `yarn`, `run`, `catalog`, `save` or `pack`.
pub fn run(target: &str, bytes: &[u8]) {
    static GAME: LazyLock<Game> = LazyLock::new(|| project(b"").compile().unwrap());
    match target {
        // Two drafts of a story, with a NUL between them: play the first, then carry on in the second.
        "run" => {
            let mut drafts = bytes
                .splitn(2, |&byte| byte == 0)
                .filter_map(|draft| compile(Format::Twee.language(), draft));
            let Some(first) = drafts.next() else { return };
            let mut playthrough = Playthrough::new(first);
            playthrough.start();
            play(&mut playthrough, bytes.len() % 16);
            let _ = playthrough.reload(drafts.next().unwrap_or_else(|| playthrough.game().clone()));
            play(&mut playthrough, 16);
        }
        "ink" | "yarn" => {
            let language: &dyn ScriptLanguage = if target == "ink" { &Ink } else { &Yarn };
            if let Some(game) = compile(language, bytes) {
                let mut playthrough = Playthrough::new(game);
                playthrough.start();
                play(&mut playthrough, bytes.len() % 16);
                let _ = playthrough.restore(playthrough.capture());
                play(&mut playthrough, 8);
            }
        }
        "catalog" => {
            if let Ok(game) = project(bytes).compile() {
                play_in_french(game);
            }
        }
        "save" => {
            let mut playthrough = Playthrough::new(GAME.clone());
            if SavedGame::from_bytes(bytes).is_ok_and(|saved| playthrough.restore(saved).is_ok()) {
                play(&mut playthrough, 12);
            }
        }
        "pack" => {
            if let Ok(game) = Pack::from_bytes(bytes.to_vec()).and_then(|pack| pack.game()) {
                play_in_french(game);
            }
        }
        format => drop(compile(format.parse::<Format>().unwrap().language(), bytes)),
    }
}

/// Valid inputs for a target to start from.
pub fn seeds(target: &str) -> Vec<Vec<u8>> {
    macro_rules! cases {
        ($($name:literal),*) => {
            [$(include_str!(concat!("../../../crates/dialog-core/tests/stories/", $name, ".txt"))),*]
                .iter()
                .flat_map(|file| file.split("=== "))
                .filter_map(|case| case.split_once('\n')?.1.split("\n---").next())
                .collect::<Vec<_>>()
        };
    }
    let passage = |script: &str| format!(":: Start\n{}", script.trim_start_matches(":: Start\n"));
    let twee = || {
        cases!("text", "flow", "state", "mistakes", "twine").into_iter().map(passage).chain([STORY.into()])
    };
    let texts: Vec<String> = match target {
        "lines" => cases!("lines").into_iter().map(Into::into).collect(),
        "twee" => twee().collect(),
        "harlowe" => cases!("harlowe").into_iter().map(passage).collect(),
        "ezlang" => vec![include_str!("../../../assets/story/stairs.ez").into()],
        "cutscene" => vec![include_str!("../../../assets/story/credits.cutscene").into()],
        "ink" => include_str!("stories.ink").split("\n\n").map(Into::into).collect(),
        "yarn" => include_str!("stories.yarn").split("\n\n").map(Into::into).collect(),
        "run" => twee().map(|script| format!("{script}\0{script}")).collect(),
        "catalog" => vec![CATALOG.into()],
        "pack" => return vec![project(CATALOG.as_bytes()).pack().unwrap()],
        _ => {
            let mut playthrough = Playthrough::new(project(b"").compile().unwrap());
            playthrough.start();
            let mut next = || {
                play(&mut playthrough, 1);
                playthrough.capture().to_bytes().unwrap()
            };
            return (0..12).map(|_| next()).collect();
        }
    };
    texts.into_iter().map(String::into_bytes).collect()
}

fn compile(language: &dyn ScriptLanguage, bytes: &[u8]) -> Option<Game> {
    let source = Source::decode("script", bytes).map_err(|error| error.render(false)).ok()?;
    language
        .parse(&source)
        .compile(&Declarations::default())
        .map_err(|errors| errors.render(false))
        .ok()
        .map(Into::into)
}

fn project(catalog: &[u8]) -> Project {
    let files = [("story.twee", STORY.as_bytes()), ("locales/fr.po", catalog)];
    let files: MemoryFiles =
        files.into_iter().map(|(path, bytes)| (GamePath::new(path).unwrap(), bytes)).collect();
    Project::from_files(Arc::new(files), "game", None)
}

fn play_in_french(game: Game) {
    let mut playthrough = Playthrough::new(game);
    playthrough.set_language(&"fr".parse().unwrap());
    playthrough.start();
    play(&mut playthrough, 12);
    let _ = playthrough.restore(playthrough.capture());
}

/// Takes some steps, looking at all that a window would.
fn play(playthrough: &mut Playthrough, steps: usize) {
    for step in 0..steps {
        playthrough.update(std::time::Duration::from_millis(40));
        let _ = (
            playthrough.stage(),
            playthrough.reveal(),
            playthrough.backlog().get(0, playthrough.runner()),
            playthrough.upcoming_pictures(),
        );
        match playthrough.phase() {
            Phase::Menu => drop(playthrough.choose(step % playthrough.menu().len().max(1))),
            Phase::Prompt => drop(playthrough.answer("Kit")),
            Phase::Line | Phase::Wait if step % 7 == 6 => drop(playthrough.roll_back()),
            Phase::Line | Phase::Wait => playthrough.move_on(),
            _ => return,
        }
    }
}
