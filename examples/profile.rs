//! Builds a profile HMM from a few members of a family, and finds the family's domains in proteins.
//!
//! ```text
//! cargo run --release --example profile -- build examples/data/rab.fasta --model rab.hmm --logo rab.svg
//! cargo run --release --example profile -- search examples/data/human.fasta --model rab.hmm
//! ```

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::mpsc,
    thread,
};

use anyhow::{Context, Result, ensure};
use clap::{Args, Parser, Subcommand};
use protmetric::{
    Run,
    fasta::Record,
    io::{Output, Sample, read_file, table::escape},
    pairwise::Progress,
    plot::Panels,
    profile::{Alignment, Format, Hit, Iteration, Members, Profile, Search, Settings},
};
use protmetric_examples::{
    Fasta, Program, note, note_dna, output_path, parse_arguments, save, svg_path,
};

/// Finds a protein family from a few members, with profile HMMs in HMMER's format.
#[derive(Parser)]
#[command(after_help = "Example: profile build members.fasta --model family.hmm --logo family.svg")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    program: Program,
}

#[derive(Subcommand)]
enum Command {
    /// Build a profile from a family's members, aligned or not
    #[command(
        after_help = "Example: profile build members.fasta --model family.hmm --database swissprot.fa"
    )]
    Build(Build),
    /// List the domains that profiles find in proteins, the best first
    #[command(
        after_help = "Example: profile search proteome.fasta --model Pfam-A.hmm.gz --gathering"
    )]
    Search(Find),
}

#[derive(Args)]
struct Build {
    /// The members: FASTA, or an alignment as FASTA, A3M or Stockholm, which may hold several families
    members: PathBuf,
    /// Where to write the profile, in HMMER3's text format
    #[arg(long, value_name = "HMM", value_parser = output_path)]
    model: PathBuf,
    /// The profile's name [default: a Stockholm file's ID, or else the name of MEMBERS]
    #[arg(long)]
    name: Option<String>,
    /// Add the homologues that an iterated search finds among these proteins, which must fit in memory
    #[arg(long, value_name = "FASTA")]
    database: Option<PathBuf>,
    /// Search the database at most N times
    #[arg(long, value_name = "N", requires = "database", default_value_t = Iteration::default().rounds)]
    rounds: usize,
    /// The largest E-value of a homologue that is added
    #[arg(long, value_name = "X", requires = "database", default_value_t = Iteration::default().evalue)]
    evalue: f64,
    /// Also write the alignment: Stockholm if named .sto, A3M if named .a3m, and otherwise FASTA
    #[arg(long, value_name = "FILE", value_parser = output_path)]
    alignment: Option<PathBuf>,
    /// Draw the family's sequence logo
    #[arg(long, value_name = "SVG", value_parser = svg_path)]
    logo: Option<PathBuf>,
}

#[derive(Args)]
struct Find {
    #[command(flatten)]
    fasta: Fasta,
    /// One or more profiles in HMMER3's text format, plain or gzipped
    #[arg(long, value_name = "HMM")]
    model: PathBuf,
    /// The largest E-value, for each profile; a protein that passes only as a whole shows its best domain
    #[arg(long, value_name = "X", default_value_t = Settings::default().evalue)]
    evalue: f64,
    /// Use each profile's gathering threshold (its GA line) in place of an E-value, as Pfam does
    #[arg(long, conflicts_with = "evalue")]
    gathering: bool,
    /// Give E-values as for N proteins [default: the number searched]
    #[arg(long, value_name = "N")]
    database_size: Option<std::num::NonZeroUsize>,
    /// Skip the first filter: a few more remote hits, many times more slowly
    #[arg(long)]
    exhaustive: bool,
}

fn main() -> ExitCode {
    let Arguments { command, program } = parse_arguments::<Arguments>();
    program.run(|run, out| match &command {
        Command::Build(arguments) => build(arguments, run, out),
        Command::Search(arguments) => search(arguments, run, out),
    })
}

fn build(arguments: &Build, run: Run<'_>, out: &mut Output) -> Result<()> {
    let mut families = read_families(&arguments.members, run)?;
    let format = arguments.alignment.as_deref().map(alignment_format);
    ensure!(
        families.len() == 1
            || (arguments.name.is_none()
                && arguments.logo.is_none()
                && format.is_none_or(|x| x == Format::Stockholm)),
        "there are {} families, but --name, --logo and an --alignment other than .sto are for one",
        families.len()
    );
    let homologues = match &arguments.database {
        Some(path) => add_homologues(&mut families, path, arguments, run)?,
        None => vec![0; families.len()],
    };

    let path = arguments.members.to_string_lossy();
    let stem = Path::new(path.trim_end_matches(".gz")).file_stem().filter(|&stem| stem != "-");
    let stem = stem.unwrap_or_default().to_string_lossy();
    let profile = |(family, number): (&Alignment, usize)| {
        let unnamed =
            if families.len() == 1 { stem.to_string() } else { format!("{stem}_{number}") };
        Profile::new(arguments.name.as_deref().or(family.name()).unwrap_or(&unnamed), family)
    };
    let profiles: Vec<_> = families.iter().zip(1..).map(profile).collect();
    if let Some((path, format)) = arguments.alignment.as_ref().zip(format) {
        save(path, |file| Ok(families.iter().try_for_each(|x| x.write(format, &mut *file))?))?;
    }
    if let Some(path) = &arguments.logo {
        let figure = Panels::logo(profiles[0].name(), &families[0].logo()).to_svg()?;
        save(path, |file| Ok(file.write_all(figure.as_bytes())?))?;
    }
    let write = |file: &mut Output| Ok(profiles.iter().try_for_each(|x| x.write(&mut *file))?);
    if arguments.model == Path::new("-") {
        return write(out);
    }
    save(&arguments.model, write)?;
    writeln!(out, "model\tstates\tmembers\thomologues")?;
    for ((profile, family), homologues) in profiles.iter().zip(&families).zip(homologues) {
        let (name, members) = (escape(profile.name()), family.members());
        writeln!(out, "{name}\t{}\t{members}\t{homologues}", profile.states())?;
    }
    Ok(())
}

fn read_families(path: &Path, run: Run<'_>) -> Result<Vec<Alignment>> {
    let records = match read_file(path, Members::read)? {
        Members::Aligned(families) => return Ok(families),
        Members::Unaligned(records) => records,
        Members::Ragged(records) => {
            note(
                "the members have gaps but differ in their numbers of columns, so they are aligned afresh",
            );
            records
        }
    };
    let (empty, records): (Vec<_>, Vec<_>) =
        records.into_iter().partition(|x| x.sequence.is_empty());
    if !empty.is_empty() {
        let ids: Vec<_> = empty.iter().map(|record| &record.id).collect();
        note(format!("left out {} that have no residues: {}", ids.len(), Sample(&ids)));
    }
    Ok(vec![Alignment::new(&records, run).with_context(|| path.display().to_string())?])
}

fn alignment_format(path: &Path) -> Format {
    let name = path.to_string_lossy().to_lowercase();
    match name.trim_end_matches(".gz").rsplit('.').next() {
        Some("sto" | "stk" | "sth" | "stockholm") => Format::Stockholm,
        Some("a3m") => Format::A3m,
        _ => Format::Fasta,
    }
}

/// Gives the number that each family gained.
fn add_homologues(
    families: &mut [Alignment],
    database: &Path,
    arguments: &Build,
    run: Run<'_>,
) -> Result<Vec<usize>> {
    // Freeing each record would add a tenth to the time.
    let database = &*Fasta::whole(database).read()?.leak();
    note_if_dna(database);
    let mut iteration = Iteration::default();
    (iteration.rounds, iteration.evalue) = (arguments.rounds, arguments.evalue);
    let mut counts = Vec::new();
    for family in families {
        let rounds = family.add_homologues(database, &iteration, run)?;
        note(format!("homologues after each round: {:?}", rounds.homologues));
        if rounds.drifted {
            note("one more round was undone, since its profile no longer found the members");
        }
        counts.push(rounds.homologues.last().copied().unwrap_or(0));
    }
    Ok(counts)
}

fn search(arguments: &Find, run: Run<'_>, out: &mut Output) -> Result<()> {
    let Find { fasta, model, .. } = arguments;
    ensure!(
        [&fasta.path, model] != [Path::new("-"); 2],
        "standard input cannot be both proteins and profiles"
    );
    let profiles = read_file(model, Profile::read)?;
    let mut settings = Settings::default();
    settings.evalue = arguments.evalue;
    settings.gathering = arguments.gathering;
    settings.database_size = arguments.database_size.map(Into::into);
    settings.exhaustive = arguments.exhaustive;

    let mut search = Search::new(&profiles, &settings)?;
    let (mut searched, mut done, total) =
        (0, 0, fasta.path.metadata().map_or(0, |file| file.len()));
    let mut take = |batch: Vec<Record>| {
        if searched == 0 {
            note_if_dna(&batch);
        }
        searched += batch.len();
        done += batch.iter().map(|record| record.sequence.len() as u64).sum::<u64>();
        search.push(&batch, Run::new())?;
        Ok(run.report(Progress { done, total: total.max(done) })?)
    };
    if rayon::current_num_threads() == 1 {
        fasta.for_each_batch(take)?;
    } else {
        // Reading takes as long as searching with one profile, so another thread reads ahead.
        thread::scope(|scope| {
            let (sender, batches) = mpsc::sync_channel(2);
            let reader = scope.spawn(move || fasta.for_each_batch(|batch| Ok(sender.send(batch)?)));
            batches.into_iter().try_for_each(&mut take)?;
            reader.join().expect("reading does not panic")
        })?;
    }
    let hits = search.finish();
    write_domains(&hits, &profiles, out)?;
    note(format!("{} hits among {searched} proteins", hits.len()));
    Ok(())
}

/// The first few records tell.
fn note_if_dna(records: &[Record]) {
    note_dna("profile", &records[..records.len().min(100)], |_| true);
}

fn write_domains(hits: &[Hit<Record>], profiles: &[Profile], out: &mut Output) -> Result<()> {
    writeln!(
        out,
        "id\tmodel\tevalue\tbits\tstart\tend\tmodel_start\tmodel_end\tprotein_evalue\tprotein_bits\taccession"
    )?;
    for hit in hits {
        let profile = &profiles[hit.profile];
        let (id, name) = (escape(&hit.protein.id), escape(profile.name()));
        let accession = escape(profile.accession().unwrap_or_default());
        for domain in &hit.domains {
            write!(out, "{id}\t{name}\t{:.2e}\t{:.1}", domain.evalue, domain.bits)?;
            for range in [&domain.residues, &domain.states] {
                write!(out, "\t{}\t{}", range.start + 1, range.end)?;
            }
            writeln!(out, "\t{:.2e}\t{:.1}\t{accession}", hit.evalue, hit.bits)?;
        }
    }
    Ok(())
}
