//! Parses a command line, and holds its outputs to what their names say.

use std::{
    collections::BTreeSet,
    io::Write,
    path::{Path, PathBuf},
};

use clap::{Arg, ArgAction, ArgMatches, Command, Parser, error::ErrorKind};
use protmetric_io::vectors;

use crate::{
    Listing,
    files::{self, check_is_text, format_ending},
    pairs::in_words,
};

/// Parses the command line, or exits with its fault.
///
/// An output that would overwrite an input or another output is refused before any work is done.
/// `--format`, where there is one, defaults to what the name of `--output` says.
pub fn parse_arguments<A: Parser>() -> A {
    let command = A::command();
    complete(command.clone().get_matches(), command)
}

/// As [`parse_arguments`], with the flag `--list-measures`, which prints `list` and exits.
pub fn parse_arguments_or_list<A: Parser>(list: fn() -> Listing) -> A {
    let flag = Arg::new("list-measures").long("list-measures").action(ArgAction::SetTrue);
    let command = A::command().arg(flag.help("List the measures, each with a line and its range"));
    // Parsing would ask for a required group of flags first.
    if std::env::args_os().any(|argument| argument == "--list-measures") {
        let mut out = std::io::stdout().lock();
        // A reader that has gone, as `head` does, is no fault.
        let _ = list().into_iter().try_for_each(|(name, summary, properties)| {
            let sense = format!("{:?}", properties.sense).to_lowercase();
            writeln!(out, "{name:18}{sense:12}{:14}{summary}", in_words(&properties.range))
        });
        std::process::exit(0);
    }
    complete(command.clone().get_matches(), command)
}

fn complete<A: Parser>(mut matches: ArgMatches, mut command: Command) -> A {
    if let Some(output) = matches.get_one::<PathBuf>("output").cloned() {
        match named_format(&command, &output) {
            Some(format) => {
                command = command.mut_arg("format", |flag| flag.default_value(format));
                matches = command.clone().get_matches();
            }
            None => check_is_text(&output).unwrap_or_else(|error| {
                let message = format!("cannot write {}: {error}", output.display());
                command.error(ErrorKind::InvalidValue, message).exit()
            }),
        }
    }
    if let Err(clash) = files::register(paths(&command, &matches)) {
        command.error(ErrorKind::ArgumentConflict, clash).exit();
    }
    A::from_arg_matches(&matches).unwrap_or_else(|error| error.format(&mut command).exit())
}

/// The value of `--format` that a file's name asks for, if the program has that value.
fn named_format(command: &Command, output: &Path) -> Option<&'static str> {
    let format = match &*format_ending(output) {
        "npy" => "npy",
        "npz" => "npz",
        "phy" | "phylip" => "phylip",
        "gaf" => "gaf",
        "mtx" => "mtx",
        "svm" | "libsvm" | "svmlight" => "libsvm",
        _ => return None,
    };
    let flag = command.get_arguments().find(|flag| flag.get_id() == "format")?;
    flag.get_possible_values().iter().any(|value| value.matches(format, true)).then_some(format)
}

/// Each path on the command line, behind its flag.
fn paths(command: &Command, matches: &ArgMatches) -> BTreeSet<(String, PathBuf)> {
    let inner = matches.subcommand().and_then(|(name, inner)| {
        command.find_subcommand(name).map(|command| paths(command, inner))
    });
    let mut found = inner.unwrap_or_default();
    for flag in command.get_arguments() {
        let name = flag.get_long().map_or("the input".into(), |long| format!("--{long}"));
        let values = matches.try_get_many::<PathBuf>(flag.get_id().as_str()).ok().flatten();
        for path in values.into_iter().flatten() {
            found.insert((name.clone(), path.clone()));
            if name != "--output" && format_ending(path) == "npy" {
                found.insert((format!("the ids of {name}"), vectors::ids_path(path)));
            }
        }
    }
    found
}
