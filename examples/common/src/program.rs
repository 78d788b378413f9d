use std::{
    fmt::Display,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
    sync::{Arc, LazyLock},
};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use protmetric_io::{Output, printable};
use protmetric_pairwise::{Progress, Run};
use signal_hook::{consts::SIGABRT, flag::register_conditional_shutdown};

use crate::save;

/// It draws on standard error, and only if that is a terminal.
static BAR: LazyLock<ProgressBar> = LazyLock::new(|| {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%, {eta} left");
    ProgressBar::no_length().with_style(style.expect("the template is valid"))
});

/// The flags of every example.
#[derive(Clone, Debug, clap::Args)]
pub struct Program {
    /// Threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(..=4096))]
    threads: Option<u16>,
    /// Where results go; a file appears only once it is whole
    #[arg(long, short, global = true, value_name = "PATH", default_value = "-")]
    pub output: PathBuf,
}

impl Program {
    /// Sets up threads, output and progress for `main`, and reports its error.
    pub fn run(&self, main: impl FnOnce(Run<'_>, &mut Output) -> Result<()> + Send) -> ExitCode {
        exit_on_lack_of_address_space();
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .build();
        let mut closed = false;
        let result = pool
            .context("cannot start threads, perhaps for lack of memory; try fewer --threads")
            .and_then(|pool| {
                save(&self.output, |out| {
                    let result =
                        pool.install(|| main(watched(), out)).and_then(|()| Ok(out.flush()?));
                    closed = out.is_closed();
                    result
                })
            });
        BAR.finish_and_clear();
        match result {
            Err(error) if !closed => {
                let _ = writeln!(io::stderr(), "error: {}", printable(&with_causes(&error)));
                ExitCode::FAILURE
            }
            _ => ExitCode::SUCCESS,
        }
    }
}

/// A run that moves the progress bar.
pub(crate) fn watched() -> Run<'static> {
    fn show(now: Progress) {
        BAR.set_length(now.total);
        BAR.set_position(now.done);
    }
    if BAR.is_hidden() { Run::new() } else { Run::new().on_progress(&show) }
}

/// Under `ulimit -v`, an allocation too small to have been checked can be the one that fails. Rust
/// then says so and aborts; this makes that an ordinary failure, with no core dump.
fn exit_on_lack_of_address_space() {
    let limits = std::fs::read_to_string("/proc/self/limits").unwrap_or_default();
    let limit = limits.lines().find_map(|line| line.strip_prefix("Max address space"));
    if limit.is_some_and(|limit| !limit.trim_start().starts_with("unlimited")) {
        let _ = register_conditional_shutdown(SIGABRT, 1, Arc::new(true.into()));
    }
}

/// An error's message, followed by each cause that it does not already give.
fn with_causes(error: &anyhow::Error) -> String {
    error.chain().map(ToString::to_string).fold(error.to_string(), |message, cause| {
        if message.contains(&cause) { message } else { format!("{message}: {cause}") }
    })
}

/// Tells the user something, on standard error.
pub fn note(message: impl Display) {
    let _ = BAR.suspend(|| writeln!(io::stderr(), "note: {}", printable(&message.to_string())));
}
