//! Wakes a sleeping window at a set time, which miniquad has no call for. Only X11 has a way to.

use std::{
    sync::{Arc, Mutex, OnceLock, PoisonError},
    time::{Duration, Instant},
};

/// When the window is to draw next, if not before.
type Due = Mutex<Option<Instant>>;

/// Clones share one alarm, which does nothing until a thread attends to it.
#[derive(Clone, Debug, Default)]
pub(super) struct Alarm(Arc<OnceLock<Due>>);

impl Alarm {
    pub(super) fn works(&self) -> bool {
        self.0.get().is_some()
    }

    /// Asks for a frame after `delay`, or keeps an earlier time.
    pub(super) fn ring_in(&self, delay: Duration) {
        if let Some(due) = self.0.get() {
            let mut due = due.lock().unwrap_or_else(PoisonError::into_inner);
            *due = due.iter().copied().chain(Instant::now().checked_add(delay)).min();
        }
    }

    /// Starts the thread that attends to this alarm, for the X11 window that this process has open.
    pub(super) fn start(&self) {
        #[cfg(target_os = "linux")]
        {
            let alarm = self.clone();
            std::thread::spawn(move || x11::attend(&alarm.0));
        }
    }
}

#[cfg(target_os = "linux")]
mod x11 {
    use x11rb::{
        connection::Connection,
        protocol::{
            res::{ClientIdMask, ClientIdSpec, ConnectionExt as _},
            xproto::{
                self, AtomEnum, ClientMessageEvent, ConnectionExt as _, EnterNotifyEvent, EventMask, Window,
            },
        },
    };

    use super::*;

    const TICK: Duration = Duration::from_millis(30);

    /// Runs until the window or the server is gone.
    pub(super) fn attend(alarm: &OnceLock<Due>) -> Option<()> {
        let (server, screen) = crate::window::platform::x_server().as_ref().ok()?;
        let window = own_window(server, server.setup().roots.get(*screen)?.root)?;
        // miniquad ignores these, so a window that was uncovered would stay blank.
        let exposures = xproto::ChangeWindowAttributesAux::new().event_mask(EventMask::EXPOSURE);
        server.change_window_attributes(window, &exposures).ok()?;
        let due = alarm.get_or_init(Due::default);
        loop {
            std::thread::sleep(TICK);
            let mut draw = due.lock().ok()?.take_if(|due| *due <= Instant::now()).is_some();
            while let Some(event) = server.poll_for_event().ok()? {
                if matches!(event, x11rb::protocol::Event::Error(_)) {
                    return None;
                }
                draw = true;
            }
            if draw {
                // The one event that makes macroquad draw without counting as input.
                let response_type = xproto::ENTER_NOTIFY_EVENT;
                let enter = EnterNotifyEvent { response_type, event: window, ..Default::default() };
                server.send_event(false, window, EventMask::NO_EVENT, enter).ok()?;
            } else {
                // If events are queued when miniquad goes to sleep, it acts on them only after one more
                // has come. A quick tap would hang until the mouse moved; this empty message frees it.
                let nothing = ClientMessageEvent::new(32, window, AtomEnum::NONE, [0_u32; 5]);
                server.send_event(false, window, EventMask::NO_EVENT, nothing).ok()?;
            }
            server.flush().ok()?;
        }
    }

    /// miniquad does not say which window is its own, so look for the titled one that this process made.
    fn own_window(server: &impl Connection, root: Window) -> Option<Window> {
        let process = |client| {
            let asked = [ClientIdSpec { client, mask: ClientIdMask::LOCAL_CLIENT_PID }];
            server.res_query_client_ids(&asked).ok()?.reply().ok()?.ids.first()?.value.first().copied()
        };
        let has_class = |window| {
            let class = server.get_property(false, window, AtomEnum::WM_CLASS, AtomEnum::ANY, 0, 1).ok();
            class.and_then(|class| class.reply().ok()).is_some_and(|class| !class.value.is_empty())
        };
        // The server is asked for this process's number too, since it may count in another namespace.
        let own = process(server.setup().resource_id_base)?;
        let mut windows = std::collections::VecDeque::from([root]);
        while let Some(window) = windows.pop_front() {
            if !has_class(window) {
                windows.extend(
                    server.query_tree(window).ok()?.reply().map(|tree| tree.children).unwrap_or_default(),
                );
            } else if process(window) == Some(own) {
                return Some(window);
            }
        }
        None
    }
}
