//! Files that are damaged, and writes that fail or are killed.

use std::{fs, io, path::Path, process::Command, time::Duration};

use dialog_core::{Stored, save::StoredError};
use dialog_vn::{FolderStorage, Playthrough, SaveError, SavedGame, Settings, Slot, Storage};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::support::*;

const SLOT: Slot = Slot::Number(1);
const FOLDER: &str = "DIALOG_TEST_FOLDER";

fn open(folder: &Path) -> Playthrough {
    let script = format!(":: Start\n<<set $n += 1>>\nRound $n. {}\n<<goto \"Start\">>", "La. ".repeat(500));
    Playthrough::open(game(&script), FolderStorage::new(folder))
}

/// Writes every kind of file, one line into the story.
fn fill(folder: &Path) -> Playthrough {
    let mut play = open(folder);
    play.set_settings(Settings { fullscreen: true, ..Settings::default() });
    play.start();
    play.move_on();
    play.autosave();
    play.save_over(SLOT).unwrap();
    play
}

/// The bytes of each of the player's files, in the order of their names.
fn contents(folder: &Path) -> Vec<Vec<u8>> {
    let mut names = FolderStorage::new(folder).names();
    names.sort();
    names.iter().filter_map(|name| fs::read(folder.join(name)).ok()).collect()
}

fn hidden_files(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.starts_with('.')).collect()
}

#[test]
fn damaged_truncated_and_newer_files_are_reported_and_left_alone() {
    type Harm = fn(&mut Vec<u8>);
    let harms: [(Harm, &str); 4] = [
        (|bytes| bytes[20] ^= 1, "damaged"),
        (|bytes| bytes.truncate(bytes.len() / 2), "incomplete"),
        (|bytes| bytes.clear(), "incomplete"),
        (|bytes| bytes[4] = 99, "newer version"),
    ];
    for (harm, reason) in harms {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        fill(folder);
        for file in FolderStorage::new(folder).names().iter().map(|name| folder.join(name)) {
            let mut bytes = fs::read(&file).unwrap();
            harm(&mut bytes);
            fs::write(file, bytes).unwrap();
        }
        let harmed = contents(folder);

        let mut play = open(folder);
        assert_eq!((play.latest_slot(), play.profile().settings().fullscreen), (None, false));
        play.start();
        play.move_on();
        assert!(play.load(SLOT).unwrap_err().to_string().contains(reason));
        assert!(matches!(play.save(SLOT), Err(SaveError::Occupied)));
        play.set_settings(Settings { reduced_motion: true, ..Settings::default() });
        play.leave();
        let told = play.take_notices();
        assert_eq!(told.iter().filter(|it| it.is_for_player() && it.to_string().contains(reason)).count(), 3);
        let now = contents(folder);
        assert!(
            harmed.len() == 4 && now.len() == 7 && now.iter().filter(|it| harmed.contains(it)).count() == 4
        );

        // What was played meanwhile has been kept beside them.
        let mut play = open(folder);
        assert!(
            play.profile().settings().reduced_motion
                && play.profile().completion() == 1.0
                && notices(&mut play).is_empty()
        );
        play.load(play.latest_slot().unwrap()).unwrap();
        play.save_over(SLOT).unwrap();
        assert!(play.slot(SLOT).unwrap().unwrap().text.starts_with("Round 2."));
    }
}

#[test]
fn another_kind_of_file_is_not_taken_for_a_save() {
    let folder = tempfile::tempdir().unwrap();
    let mut play = fill(folder.path());
    fs::copy(folder.path().join("settings"), folder.path().join("quick.save")).unwrap();
    assert!(matches!(play.load(Slot::Quick), Err(SaveError::Unreadable(_, StoredError::Foreign(_)))));
    assert!(matches!(play.save(Slot::Quick), Err(SaveError::Occupied)));
}

#[test]
fn a_folder_that_cannot_be_made_is_reported_once_and_play_goes_on() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut play = open(&file.path().join("saves"));
    play.start();
    for _ in 0..3 {
        play.move_on();
        play.autosave();
    }
    assert!(matches!(play.save(SLOT), Err(SaveError::Write(..))) && play.has_unsaved_play());
    assert_eq!(notices(&mut play).iter().filter(|notice| notice.starts_with("cannot write")).count(), 1);
}

/// As a browser's, where a page may store nothing.
struct Blocked;

impl Storage for Blocked {
    fn read(&self, _: &str) -> io::Result<Option<Vec<u8>>> {
        Err(io::Error::other("forbidden"))
    }

    fn write(&mut self, _: &str, _: &[u8]) -> io::Result<()> {
        Err(io::Error::other("forbidden"))
    }

    fn names(&self) -> Vec<String> {
        Vec::new()
    }

    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

#[test]
fn blocked_storage_says_so_once_and_has_empty_slots() {
    let script = ":: Start\n<<if $won>>Again.<</if>>\nOne.\n<<set $won to true>>\nTwo.";
    let mut play = Playthrough::open(game_with(script, &[("dialog.toml", "persistent = ['won']")]), Blocked);
    assert_eq!(notices(&mut play), ["nothing will be kept: forbidden"]);
    play.start();
    play.move_on();
    play.set_settings(Settings { fullscreen: true, ..Settings::default() });
    assert!(matches!(play.slot(SLOT), Ok(None)) && matches!(play.save(SLOT), Err(SaveError::Write(..))));
    play.leave();
    play.start();
    assert_eq!((text(&play).to_owned(), notices(&mut play)), ("Again.".into(), vec![]));
}

#[test]
fn opening_clears_the_temporary_files_of_killed_writes_and_no_others() {
    let folder = tempfile::tempdir().unwrap();
    fill(folder.path());
    for name in
        [".1.save.aB3xYz", ".auto.save.000000", ".auto-77.save.Qwerty", ".progress.2.abcdef", ".notes.backup"]
    {
        fs::write(folder.path().join(name), "half").unwrap();
    }
    open(folder.path());
    assert_eq!(hidden_files(folder.path()), [".notes.backup"]);
}

#[test]
fn a_save_can_be_deleted_even_if_it_is_unreadable() {
    let folder = tempfile::tempdir().unwrap();
    let mut play = fill(folder.path());
    fs::write(folder.path().join("quick.save"), "torn").unwrap();
    for slot in [SLOT, Slot::Quick, Slot::Auto] {
        play.saves_mut().delete(slot).unwrap();
        assert!(matches!(play.saves_mut().delete(slot), Err(SaveError::Empty)));
    }
    play.leave();
    assert_eq!(open(folder.path()).saves().used_slots(), []);
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_keeps_its_saves() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let mut play = fill(folder.path());
    play.move_on();
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o555)).unwrap();
    // Permissions do not bind root.
    let is_bound = fs::write(folder.path().join("probe"), "").is_err();
    let saved = play.save_over(SLOT);
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!(matches!(saved, Err(SaveError::Write(..))), is_bound);
    assert!(play.slot(SLOT).unwrap().unwrap().text.starts_with(if is_bound {
        "Round 2."
    } else {
        "Round 3."
    }));
}

/// The tests below run this in a process of its own.
#[test]
#[ignore = "it saves until it fails or is killed"]
fn saver() {
    let Some(folder) = std::env::var_os(FOLDER) else { return };
    let mut play = open(folder.as_ref());
    play.start();
    let error = loop {
        play.move_on();
        play.autosave();
        if let Err(error) = play.save_over(SLOT) {
            break error;
        }
    };
    assert!(matches!(error, SaveError::Write(..)));
}

fn saver_arguments(command: &mut Command, folder: &Path) {
    command
        .args(["--ignored", "--exact", "storage::saver"])
        .env(FOLDER, folder)
        .stdout(std::process::Stdio::null());
}

#[test]
fn a_killed_write_leaves_whole_files() {
    let folder = tempfile::tempdir().unwrap();
    fill(folder.path());
    for round in 0..15 {
        let before = contents(folder.path());
        let mut command = Command::new(std::env::current_exe().unwrap());
        saver_arguments(&mut command, folder.path());
        let mut child = command.spawn().unwrap();
        while contents(folder.path()) == before {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::yield_now();
        }
        std::thread::sleep(Duration::from_micros(round * 700));
        child.kill().unwrap();
        child.wait().unwrap();
        let mut play = open(folder.path());
        assert!(play.load(SLOT).is_ok() && play.load(Slot::Auto).is_ok() && notices(&mut play).is_empty());
        assert_eq!(hidden_files(folder.path()), [""; 0]);
    }
}

/// A limit on the size of files cuts a write short as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_leaves_the_earlier_save_and_no_litter() {
    let folder = tempfile::tempdir().unwrap();
    fill(folder.path());
    let before = contents(folder.path());
    let mut command = Command::new("sh");
    command
        .args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$0\" \"$@\""])
        .arg(std::env::current_exe().unwrap());
    saver_arguments(&mut command, folder.path());
    assert!(command.status().unwrap().success());
    assert_eq!((contents(folder.path()), hidden_files(folder.path())), (before, vec![]));
}

/// A forged save has a true checksum, so the length of each list in it is met before its items are.
#[test]
fn a_save_that_claims_a_huge_list_is_refused() {
    const CHECKSUM: std::ops::Range<usize> = 6..14;
    const SHORT_LIST: std::ops::RangeInclusive<u8> = 0x90..=0x9f;
    const LONGEST_LIST: [u8; 5] = [0xdd, 0xff, 0xff, 0xff, 0xff];
    let script = ":: Start\n<<show ann smile>>\n<<set $n to 1>>\nRound $n.\n-> Pay $n\n-> Leave\n";
    let mut play = Playthrough::new(game(script));
    play.start();
    let at_line = play.capture().to_bytes().unwrap();
    play.move_on();
    let at_menu = play.capture().to_bytes().unwrap();

    for save in [at_line, at_menu] {
        let lists: Vec<_> = (CHECKSUM.end..save.len()).filter(|&at| SHORT_LIST.contains(&save[at])).collect();
        assert!(lists.len() > 3);
        for at in lists {
            let mut forged = [&save[..at], &LONGEST_LIST].concat();
            let checksum = xxh3_64_with_seed(&forged[CHECKSUM.end..], SavedGame::VERSION.into());
            forged[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
            assert!(matches!(SavedGame::from_bytes(&forged), Err(StoredError::Damaged(_))), "at byte {at}");
        }
    }
}
