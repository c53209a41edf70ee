//! Lines from stdin, read on a thread so that a cutscene's timer can run meanwhile.

use std::{
    io::{self, BufRead, IsTerminal, Read},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::Duration,
};

use dialog_core::limits;

pub(super) struct Keyboard {
    lines: Receiver<String>,
    /// Whether a person types, as opposed to a pipe or a file.
    pub is_live: bool,
}

impl Keyboard {
    pub(super) fn new() -> Self {
        let (sender, lines) = mpsc::sync_channel(0);
        std::thread::spawn(move || {
            let mut stdin = io::stdin().lock();
            loop {
                let mut line = Vec::new();
                let read = stdin.by_ref().take(2 * limits::STRING_BYTES as u64).read_until(b'\n', &mut line);
                let text = String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned();
                if !read.is_ok_and(|count| count > 0) || sender.send(text).is_err() {
                    break;
                }
            }
        });
        Self { lines, is_live: io::stdin().is_terminal() }
    }

    /// The next line, or an empty one if a person lets `seconds` pass. `None` is the end of the input.
    pub(super) fn read(&self, seconds: Option<f32>) -> Option<String> {
        match seconds.filter(|_| self.is_live).and_then(|seconds| Duration::try_from_secs_f32(seconds).ok()) {
            Some(timeout) => match self.lines.recv_timeout(timeout) {
                Err(RecvTimeoutError::Timeout) => Some(String::new()),
                other => other.ok(),
            },
            None => self.lines.recv().ok(),
        }
    }
}
