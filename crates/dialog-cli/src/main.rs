//! The `dlg` command: plays, checks, translates and ships a story.

mod canvases;
mod commands;
mod failure;
mod languages;
mod measure;
mod media;
mod output;
mod sheet;
mod target;

use std::process::ExitCode;

use clap::Parser;

/// Plays, checks, translates and ships stories written in plain text.
#[derive(Parser)]
#[command(name = "dlg", version, max_term_width = 100)]
enum Command {
    /// Play a story in a window or in the terminal
    Play(Box<commands::play::Args>),
    /// Make a small project that plays at once
    New(commands::new::Args),
    /// Report every error and warning, and how old saves would fit
    Check(commands::check::Args),
    /// Play-test the story, and report endings, errors, traps and lines that no play reaches
    Explore(commands::explore::Args),
    /// Print the texts to translate, or update a language's catalog
    Extract(commands::extract::Args),
    /// Draw the story's nodes and the ways between them
    Graph(commands::graph::Args),
    /// Write the game as one pack, a program or a web page
    Build(commands::build::Args),
    /// Print the parsed script as JSON
    Dump(commands::dump::Args),
    /// Run a language server on stdio, for an editor
    Lsp(commands::lsp::Args),
    /// Print a script that completes commands and flags in a shell
    Completions(commands::completions::Args),
}

fn main() -> ExitCode {
    let result = match Command::parse_from(commands::build::arguments()) {
        Command::Play(args) => commands::play::run(*args),
        Command::New(args) => commands::new::run(args),
        Command::Check(args) => commands::check::run(args),
        Command::Explore(args) => commands::explore::run(&args),
        Command::Extract(args) => commands::extract::run(args),
        Command::Graph(args) => commands::graph::run(args),
        Command::Build(args) => commands::build::run(&args),
        Command::Dump(args) => commands::dump::run(args),
        Command::Lsp(args) => commands::lsp::run(args),
        Command::Completions(args) => commands::completions::run(args),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
