//! Why a command stops, and the exit status that says so.

use std::{io, process::ExitCode};

use dialog_core::{Diagnostics, OpenError, RunError};

use crate::{languages, output};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    /// Faults in the user's scripts. Exit 1.
    #[error(transparent)]
    Diagnostics(#[from] Diagnostics),
    /// Any other fault in the user's files. Exit 1.
    #[error("{0}")]
    Files(String),
    /// A wrong call. Exit 2.
    #[error("{0}")]
    Usage(String),
    /// Results could not be written. A closed pipe is no failure.
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl Failure {
    pub(crate) fn print(&self) {
        match self {
            Self::Diagnostics(diagnostics) => output::diagnostics(diagnostics),
            other => output::error(other),
        }
    }

    pub(crate) fn report(self) -> ExitCode {
        if matches!(&self, Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        self.print();
        ExitCode::from(if matches!(self, Self::Usage(_)) { 2 } else { 1 })
    }
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        Self::Diagnostics(error.diagnostic().into())
    }
}

impl From<OpenError> for Failure {
    fn from(error: OpenError) -> Self {
        match error {
            OpenError::Invalid(diagnostics) => Self::Diagnostics(diagnostics),
            OpenError::UnknownFormat(path) if path.to_string_lossy().ends_with(".ink.json") => Self::Usage(
                format!("{} is compiled ink; give the `.ink` file that it was made from", path.display()),
            ),
            OpenError::UnknownFormat(_) => {
                Self::Usage(format!("{error}; name one with `--format {}`", languages::names().join("|")))
            }
            other => Self::Files(other.to_string()),
        }
    }
}
