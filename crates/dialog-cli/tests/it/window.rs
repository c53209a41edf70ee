//! Plays a story in the real window, with real key and mouse events.
//!
//! It needs an X display and `xdotool`, so it runs only when `DLG_WINDOW_TESTS=1`. Each step waits for what the
//! player says is on screen, never for a fixed time.
#![cfg(test)]
#![cfg(target_os = "linux")]

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    sync::{
        Mutex, MutexGuard, OnceLock, PoisonError,
        mpsc::{Receiver, channel},
    },
    time::{Duration, Instant},
};

use serde::Deserialize;
use x11rb::{
    protocol::xproto::{ConnectionExt, ImageFormat},
    rust_connection::RustConnection,
};

const PATIENCE: Duration = Duration::from_secs(60);

const WHITE_PIXEL: &[u8] =
    b"\x89PNG\x0d\x0a\x1a\x0a\0\0\0\x0dIHDR\0\0\0\x01\0\0\0\x01\x08\0\0\0\0\x3a\x7e\x9bU\0\0\0\x0a\
    IDATx\xdac\xf8\x0f\0\x01\x01\x01\0\x1c\xb0\x8c\x99\0\0\0\0IEND\xaeB\x60\x82";

const STORY: &str = "\
:: Start
<<bg white>>
@Ann Which way?
-> The hill
    <<set $way to \"hill\">>
-> The shore
    <<set $way to \"shore\">>
<<input $name \"Who walks?\" \"Nobody\">>
$name takes the $way.
<<bg black>>
Night falls.
They sleep by the $way.
";

#[derive(Debug, Deserialize)]
struct Shown {
    text: String,
    position: [f32; 2],
}

struct Window {
    dlg: Child,
    id: String,
    screens: Receiver<Vec<Shown>>,
    screen: Vec<Shown>,
}

fn xdotool(arguments: &[&str]) -> String {
    let output = Command::new("xdotool").args(arguments).output().expect("xdotool is installed");
    assert!(output.status.success(), "xdotool {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

impl Window {
    /// Launches the game, and waits for its title screen.
    fn open(folder: &Path) -> Self {
        Self::open_with(folder, &[], "New game")
    }

    /// Launches the game with flags, and waits for a text.
    fn open_with(folder: &Path, flags: &[&str], first: &str) -> Self {
        let mut dlg = Command::new(env!("CARGO_BIN_EXE_dlg"))
            .arg("play")
            .arg(folder.join("game"))
            .args(flags)
            .envs([("DIALOG_DATA_DIR", folder.join("data")), ("DLG_SCREEN_LOG", "1".into())])
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, screens) = channel();
        let lines = BufReader::new(dlg.stdout.take().unwrap()).lines().map_while(Result::ok);
        let parsed = lines.map(|line| serde_json::from_str(&line).unwrap());
        std::thread::spawn(move || {
            for screen in parsed {
                if sender.send(screen).is_err() {
                    break;
                }
            }
        });
        let mut window = Self { dlg, id: String::new(), screens, screen: Vec::new() };
        window.wait_for(first);
        window.id = xdotool(&["search", "--sync", "--name", "^Window test$"]).trim().to_owned();
        xdotool(&["windowfocus", "--sync", &window.id]);
        window
    }

    /// Waits for the next screen that has this text.
    fn wait_for(&mut self, text: &str) {
        loop {
            match self.screens.recv_timeout(PATIENCE) {
                Ok(screen) => self.screen = screen,
                Err(error) => panic!("{error} while waiting for {text:?}; the screen is {:?}", self.screen),
            }
            if self.find(text).is_some() {
                return;
            }
        }
    }

    fn find(&self, text: &str) -> Option<[f32; 2]> {
        self.screen.iter().find(|shown| shown.text == text).map(|shown| shown.position)
    }

    fn key(&mut self, key: &str, then: &str) {
        xdotool(&["key", key]);
        self.wait_for(then);
    }

    fn mouse(&self, text: &str, button: &str) {
        let place = self.find(text).unwrap_or_else(|| panic!("no {text:?} on {:?}", self.screen));
        let [x, y] = place.map(|at| at.round().to_string());
        xdotool(&["mousemove", "--window", &self.id, &x, &y, "click", button]);
    }

    fn click(&mut self, text: &str, then: &str) {
        self.mouse(text, "1");
        self.wait_for(then);
    }

    /// Waits until the X server has this grey near the window's top left corner.
    fn wait_for_stage(&self, server: &impl ConnectionExt, grey: u8) {
        let pixel = || server.get_image(ImageFormat::Z_PIXMAP, self.id.parse().unwrap(), 40, 40, 1, 1, !0);
        wait_until("the background is drawn", || pixel().unwrap().reply().unwrap().data[..3] == [grey; 3]);
    }

    /// Waits until a text has WCAG's contrast of 4.5 to 1, less rounding, with what is behind it.
    fn wait_until_legible(&self, server: &impl ConnectionExt, text: &str) {
        let [x, y] = self.find(text).unwrap().map(|at| at as i16);
        let linear = |channel: u8| ((f32::from(channel) / 255.0 + 0.055) / 1.055).powf(2.4);
        wait_until(&format!("{text:?} is legible"), || {
            let patch =
                server.get_image(ImageFormat::Z_PIXMAP, self.id.parse().unwrap(), x - 24, y - 8, 48, 16, !0);
            let mut darkest = 1.0_f32;
            let mut lightest = 0.0_f32;
            for &[b, g, r, _] in patch.unwrap().reply().unwrap().data.as_chunks().0 {
                let luminance = 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b);
                darkest = darkest.min(luminance);
                lightest = lightest.max(luminance);
            }
            (lightest + 0.05) / (darkest + 0.05) >= 4.4
        });
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        _ = self.dlg.kill();
        _ = self.dlg.wait();
    }
}

fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < PATIENCE, "timed out waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// The display, which has one keyboard and so takes one test at a time, and a folder with a game.
struct Sandbox {
    /// An X server resets when its last client leaves, as the player does half-way through a test.
    server: &'static RustConnection,
    folder: tempfile::TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Sandbox {
    /// `None` where the window's tests are not to run.
    fn new(story: &str) -> Option<Self> {
        static TURN: Mutex<()> = Mutex::new(());
        static KEEP_ALIVE: OnceLock<RustConnection> = OnceLock::new();
        if std::env::var_os("DLG_WINDOW_TESTS").is_none_or(|value| value != "1") {
            eprintln!("skipped: set DLG_WINDOW_TESTS=1 under xvfb-run");
            return None;
        }
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let server = KEEP_ALIVE.get_or_init(|| x11rb::connect(None).unwrap().0);
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("game")).unwrap();
        fs::write(folder.path().join("game/story.twee"), story).unwrap();
        fs::write(folder.path().join("game/dialog.toml"), "title = 'Window test'").unwrap();
        Some(Self { server, folder, _turn: turn })
    }
}

#[test]
fn a_signal_saves_and_closes_the_window() {
    // The second line never comes to rest, so nothing but the signal stores it.
    let slow = "Slowly. ".repeat(20);
    let story = format!(":: Start\n<<bg white>>\nOne.\n<<bg black>>\n[speed=0.1]{slow}[/speed]\nLast.");
    for signal in ["-INT", "-TERM", "-HUP"] {
        let Some(sandbox) = Sandbox::new(&story) else { return };
        let send = |mut window: Window| {
            assert!(
                Command::new("kill").args([signal, &window.dlg.id().to_string()]).status().unwrap().success()
            );
            assert!(window.dlg.wait().unwrap().success(), "{signal}");
        };
        let mut window = Window::open(sandbox.folder.path());
        window.key("Return", "One.");
        window.wait_for_stage(sandbox.server, 255);
        xdotool(&["key", "space"]);
        window.wait_for_stage(sandbox.server, 0);
        send(window);

        let mut window = Window::open(sandbox.folder.path());
        window.click("Continue", "Menu");
        assert!(window.screen[0].text.starts_with("Slowly."), "{signal}: {:?}", window.screen);
        // And one that sleeps is woken.
        send(window);
    }
}

#[test]
fn a_shortcut_with_ctrl_skips_nothing_and_ctrl_alone_does() {
    let Some(sandbox) = Sandbox::new(":: Start\nOne.\nTwo.\nThree.\nFour.") else { return };
    let mut window = Window::open(sandbox.folder.path());
    for line in ["One.", "Two.", "Three.", "Four."] {
        window.key("Return", line);
    }
    for line in ["Three.", "Two.", "One."] {
        window.key("Prior", line);
    }
    xdotool(&["key", "ctrl+r", "ctrl+t", "ctrl+shift", "shift+ctrl"]);
    window.key("Return", "Two.");
    xdotool(&["keydown", "ctrl"]);
    window.wait_for("Four.");
    xdotool(&["keyup", "ctrl"]);
}

#[test]
fn a_reader_chooses_saves_quits_loads_rolls_back_and_reaches_the_end() {
    let Some(sandbox) = Sandbox::new(STORY) else { return };
    let server = sandbox.server;
    let folder = &sandbox.folder;

    let mut window = Window::open(folder.path());
    window.key("Return", "Which way?");
    window.wait_for_stage(server, 255);
    window.key("space", "The shore");
    window.click("The shore", "Who walks?");
    xdotool(&["type", "Sal"]);
    window.key("Return", "Sal takes the shore.");
    window.click("Save", "Empty");
    window.click("2", "Sal takes the shore.");
    window.click("Sal takes the shore.", "Night falls.");
    window.wait_for_stage(server, 0);
    window.mouse("Night falls.", "3");
    window.wait_for("Resume");
    window.click("Quit", "Cancel");
    window.mouse("Quit", "1");
    wait_until("the player exits", || window.dlg.try_wait().unwrap().is_some());
    assert!(window.dlg.wait().unwrap().success());

    let mut window = Window::open(folder.path());
    window.click("Load", "Autosave");
    window.click("2", "Sal takes the shore.");
    window.wait_for_stage(server, 255);
    window.key("Return", "Night falls.");
    window.mouse("Night falls.", "4");
    window.wait_for("Sal takes the shore.");
    window.wait_for_stage(server, 255);
    window.key("l", "Which way?");
    assert!(window.find("The shore").is_some() && window.find("Night falls.").is_none());
    window.key("Escape", "Menu");
    window.key("space", "Night falls.");
    window.key("space", "They sleep by the shore.");
    window.key("space", "The End");
    window.key("Return", "New game");
}

#[test]
fn text_reads_on_black_and_on_white_in_a_dark_theme_and_a_light_one() {
    let story = ":: Start\n<<mode page>><<scene black>>\nOn black.\n<<scene white>>\nOn white.\n\
                 <<cg black>>\n[url=term]A term.[/url]";
    for colors in ["", "text = '#222233'\npanel = '#fbf7eeee'\naccent = '#801000'"] {
        let Some(sandbox) = Sandbox::new(story) else { return };
        let config = format!("title = 'Window test'\n[theme]\ntitle_image = 'day'\n{colors}");
        fs::write(sandbox.folder.path().join("game/dialog.toml"), config).unwrap();
        fs::write(sandbox.folder.path().join("game/day.png"), WHITE_PIXEL).unwrap();
        let mut window = Window::open(sandbox.folder.path());
        window.wait_until_legible(sandbox.server, "Window test");
        window.wait_until_legible(sandbox.server, "Settings");
        for (line, grey) in [("On black.", 0), ("On white.", 255), ("A term.", 0)] {
            window.key("Return", line);
            window.wait_for_stage(sandbox.server, grey);
            window.wait_until_legible(sandbox.server, line);
        }
    }
}

#[test]
fn a_later_scene_opens_from_a_save_and_rolls_back_no_further() {
    let story =
        ":: Start\n<<set $gold to 5, $day to 1>>\nOne.\nTwo.\n:: Shop [entry]\nDay $day, gold $gold.\nBye.";
    let Some(sandbox) = Sandbox::new(story) else { return };
    let folder = sandbox.folder.path();
    let mut saving = Command::new(env!("CARGO_BIN_EXE_dlg"));
    saving.current_dir(folder).args(["play", "game", "--json", "--stop-after", "2", "--save", "place"]);
    assert!(saving.output().unwrap().status.success());

    let place = folder.join("place");
    let flags = ["--load", place.to_str().unwrap(), "--start", "Shop", "--set", "day=9"];
    let mut window = Window::open_with(folder, &flags, "Day 9, gold 5.");
    xdotool(&["key", "Prior"]);
    window.key("Return", "Bye.");
    window.key("Prior", "Day 9, gold 5.");
}

#[test]
fn a_hidden_option_is_not_drawn_and_has_no_key() {
    let Some(sandbox) = Sandbox::new(":: Start\n<<goto \"Pier\">>") else { return };
    let script = "title: Pier\n---\n-> Pay <<if false>>\n-> Swim\n    Brr.\n-> Wait\n    Hm.\n===";
    std::fs::write(sandbox.folder.path().join("game/b.yarn"), script).unwrap();
    let mut window = Window::open(sandbox.folder.path());
    window.key("Return", "Swim");
    assert_eq!(window.find("Pay"), None);
    window.key("2", "Hm.");
}
