//! `errand completions`, and the man pages for packages.

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;
use errand_problem::{Problem, Result};

use crate::{Cli, Exit, output};

pub(crate) fn print_completions(shell: Shell) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "errand", &mut script);
    output::print(&String::from_utf8_lossy(&script)).map(|()| Exit::Success)
}

pub(crate) fn write_pages(folder: &Path) -> Result<Exit> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), folder))
        .map(|()| Exit::Success)
        .map_err(|error| Problem::io(format_args!("write to {}", folder.display()), &error))
}
