//! The `dlg` command, run as its users run it.

mod window;
