//! Gives each protein the label, or the ontology terms, of the known proteins that it resembles.
//!
//! ```text
//! cargo run --release --example assign -- examples/data/human.fasta --against examples/data/families.fasta
//! ```

use std::{io::Write, path::PathBuf, process::ExitCode, sync::Arc};

use anyhow::{Result, ensure};
use clap::Parser;
use protmetric::{
    Method, Run,
    assign::{Families, Functions, Match, Prediction, Search, Settings, Transfer},
    embed::Esm,
    fasta::Record,
    go::{Annotations, Export, Ontology, Statement, Writer},
    io::{Output, Sample, table::escape},
    search::Sensitivity,
};
use protmetric_examples::{
    Fasta, Program,
    annotated::{Annotated, Embedder},
    ids, keep_usable,
    labels::LabelSource,
    method, note, note_dna, note_ids, parse_arguments, share,
};

const MATCH_COLUMNS: &str = "hit evalue score start end hit_start hit_end coverage hit_coverage";
/// Below this length, an exact match to part of a reference may not be significant.
const PEPTIDE: usize = 25;

/// Gives each protein the label of the reference that it matches best, or with --ontology its likely
/// GO terms, each with a probability.
///
/// A protein with no match is `unassigned`. With --measure esm, it gets terms all the same.
#[derive(Parser)]
#[command(
    after_help = "Example: assign new.fasta --against known.fasta --ontology go.obo --annotations known.gaf -o new.gaf"
)]
#[command(mut_arg("labels", |flag| flag.conflicts_with("ontology")))]
struct Arguments {
    #[command(flatten)]
    fasta: Fasta,
    /// The known proteins
    #[arg(long, value_name = "FASTA")]
    against: PathBuf,
    #[command(flatten)]
    labels: LabelSource,
    #[command(flatten)]
    annotated: Option<Annotated>,
    /// The largest E-value of a match [default: 1e-5 for labels, 0.01 for terms]
    #[arg(long, value_name = "X")]
    evalue: Option<f64>,
    /// The least share that a match must cover, of one protein or the other, from 0 to 1 [default: 0.5 for labels, 0 for terms]
    #[arg(long, value_name = "X")]
    coverage: Option<f64>,
    /// How hard to look for remote relatives: fast, sensitive, ultra or exhaustive [default: sensitive]
    #[arg(long, value_name = "MODE")]
    sensitivity: Option<Sensitivity>,
    /// For terms, esm adds the evidence of a language model to the search. Otherwise only the references that are nearest by this measure are aligned
    #[arg(long, value_name = "NAME", value_parser = method)]
    measure: Option<Method>,
    /// How many references that measure picks for each protein, and how many matches vote for terms
    #[arg(long, value_name = "N", default_value_t = Settings::default().candidates)]
    candidates: usize,
    /// Stored embeddings, as from `vectorise --model`, with their ids in NPY.ids; --measure esm then embeds only the rest
    #[arg(long, value_name = "NPY", requires = "ontology")]
    vectors: Option<PathBuf>,
    /// Those of the known proteins [default: --vectors]
    #[arg(long, value_name = "NPY", requires = "ontology")]
    against_vectors: Option<PathBuf>,
    /// How to write terms: a table with their matches, GAF 2.2, CAFA's rows of id, term and confidence, or a row of terms for each id [default: gaf for OUTPUT.gaf, or else table]
    #[arg(long, ignore_case = true, value_parser = ["table", "gaf", "cafa", "terms"])]
    format: Option<String>,
    /// List only the terms that are at least this likely, from 0 to 1 [default: 0.05; 0.5 for gaf and terms, which hold no confidence]
    #[arg(long, value_name = "P", value_parser = share, requires = "ontology")]
    min_confidence: Option<f64>,
    /// The NCBI taxon of the proteins, for GAF [default: OX= in each header, or else 32644, unidentified]
    #[arg(long, value_name = "N", requires = "ontology")]
    taxon: Option<u32>,
    #[command(flatten)]
    program: Program,
}

fn main() -> ExitCode {
    let arguments = parse_arguments::<Arguments>();
    arguments.program.run(|run, out| {
        let mut settings =
            arguments.annotated.as_ref().map_or_else(Settings::default, |_| Functions::settings());
        settings.sensitivity = arguments.sensitivity.unwrap_or_default();
        settings.candidates = arguments.candidates;
        settings.evalue = arguments.evalue.unwrap_or(settings.evalue);
        settings.coverage = arguments.coverage.unwrap_or(settings.coverage);
        let mut known = Fasta::whole(&arguments.against).read()?;
        if let Some(measure) = arguments.picker() {
            ensure!(
                arguments.sensitivity.is_none(),
                "{measure} takes the search's place; leave out --sensitivity"
            );
            settings.method = Some(Arc::new(measure.clone()));
            known = keep_usable(measure, known);
        } else {
            note_dna("assign", &known, |_| true);
        }
        ensure!(!known.is_empty(), "{}: no sequence is left", arguments.against.display());
        match &arguments.annotated {
            None => by_label(&arguments, known, settings, run, out),
            Some(annotated) => by_terms(&arguments, known, &annotated.read()?, settings, run, out),
        }
    })
}

impl Arguments {
    /// The language model whose vectors help to predict terms.
    fn model(&self) -> Option<&Esm> {
        self.annotated.as_ref().and(self.measure.as_ref()?.downcast_ref())
    }

    /// The measure that picks the references to align.
    fn picker(&self) -> Option<&Method> {
        self.measure.as_ref().filter(|_| self.model().is_none())
    }

    /// The format, unless it is the table.
    fn export(&self) -> Option<Export> {
        self.format.as_ref()?.parse().ok()
    }

    /// Streams the queries through `assign`, which says of each whether it got anything.
    fn for_each_batch(&self, mut assign: impl FnMut(&[Record]) -> Result<Vec<bool>>) -> Result<()> {
        let (mut assigned, mut total, mut dna, mut short) = (0, 0, 0, Vec::new());
        self.fasta.for_each_batch(|batch| {
            if let Some(measure) = self.picker() {
                let blank = measure.usable(&batch);
                let blank: Vec<_> = blank.left_out().iter().map(|&at| &*batch[at].id).collect();
                if !blank.is_empty() {
                    note(format!("too few known letters for {measure}: {}", blank.join(", ")));
                }
            }
            for (record, is_assigned) in batch.iter().zip(assign(&batch)?) {
                assigned += usize::from(is_assigned);
                short.extend(
                    (!is_assigned && record.sequence.len() < PEPTIDE).then(|| record.id.clone()),
                );
                dna += usize::from(record.sequence.looks_like_dna());
            }
            total += batch.len();
            Ok(())
        })?;
        if dna > 0 {
            note(format!("assign is for proteins, but {dna} queries look like DNA or RNA"));
        }
        note_ids("are so short that even an exact match may need a larger --evalue", &short);
        note(format!("assigned {assigned} of {total}"));
        Ok(())
    }
}

fn by_label(
    arguments: &Arguments,
    known: Vec<Record>,
    settings: Settings,
    run: Run<'_>,
    out: &mut Output,
) -> Result<()> {
    ensure!(
        arguments.export().is_none(),
        "that format is for terms; give --ontology and --annotations"
    );
    let (known, labels) = arguments.labels.keep_labelled(known)?;
    let families = Families::new(Search::new(&known, settings)?, labels)?;
    let mut header = Some(format!("id label {MATCH_COLUMNS} margin next"));
    arguments.for_each_batch(|batch| {
        let found = families.assign(run, batch)?;
        write_header(out, &mut header)?;
        for (id, found) in ids(batch).into_iter().map(escape).zip(&found) {
            let matched = cells(found.as_ref().map(|found| &found.best), &known);
            match found {
                None => writeln!(out, "{id}\tunassigned\t{matched}\tNA\tNA")?,
                Some(found) => {
                    let [label, next] =
                        [found.label.as_str(), found.next.map_or("NA", |next| next)].map(escape);
                    writeln!(out, "{id}\t{label}\t{matched}\t{:.3}\t{next}", found.margin)?;
                }
            }
        }
        Ok(found.iter().map(Option::is_some).collect())
    })
}

fn by_terms(
    arguments: &Arguments,
    known: Vec<Record>,
    annotations: &Annotations,
    settings: Settings,
    run: Run<'_>,
    out: &mut Output,
) -> Result<()> {
    let entity = |record: &Record| {
        annotations.get(&record.id).filter(|e| !(e.terms().is_empty() && e.denied().is_empty()))
    };
    let (known, bare): (Vec<_>, Vec<_>) = known.into_iter().partition(|r| entity(r).is_some());
    ensure!(
        !known.is_empty(),
        "the annotations name none of the references: {}",
        Sample(&ids(&bare))
    );
    note_ids("references have no term", &ids(&bare));
    // They are searched apart, lest they crowd out the references that have terms.
    let others = (!bare.is_empty()).then(|| Search::new(&bare, settings.clone())).transpose()?;
    let entities = known.iter().filter_map(entity).cloned().collect();
    let mut functions = Functions::new(Search::new(&known, settings)?, entities)?;

    let Arguments { vectors, against_vectors, .. } = arguments;
    let embedder = Embedder::open(vectors.as_deref(), arguments.model())?;
    let own = against_vectors.as_ref().map(|path| Embedder::open(Some(path), arguments.model()));
    if let Some(source) = own.transpose()?.flatten().as_ref().or(embedder.as_ref()) {
        ensure!(
            embedder.is_some(),
            "the queries need vectors too: give --vectors or --measure esm"
        );
        let vectors = source.vectors(run, &known)?;
        ensure!(
            vectors.iter().any(Option::is_some),
            "no reference has a vector; give --against-vectors"
        );
        functions = functions.with_vectors(&vectors)?;
    }

    let (ontology, export) = (annotations.ontology(), arguments.export());
    let is_crisp = matches!(export, Some(Export::Gaf | Export::Terms));
    let least = arguments.min_confidence.unwrap_or(if is_crisp { 0.5 } else { 0.05 });
    let mut sink = match export {
        Some(format) => Sink::Export(Writer::new(out, ontology, format)?),
        None => {
            Sink::Table(out, Some(format!("id label confidence namespace name {MATCH_COLUMNS}")))
        }
    };
    let mut termless = OUTCOMES.map(|_| Vec::new());
    arguments.for_each_batch(|batch| {
        let vectors =
            embedder.as_ref().map_or(Ok(Vec::new()), |source| source.vectors(run, batch))?;
        let found = functions.transfer(run, batch, &vectors)?;
        let unmatched = batch
            .iter()
            .zip(&found)
            .filter(|(_, found)| found.best.is_none() && found.terms.is_empty());
        let unmatched: Vec<_> = unmatched.map(|pair| pair.0).collect();
        let mut bare_matches = others
            .as_ref()
            .map_or(Ok(Vec::new()), |others| others.matches(run, &unmatched))?
            .into_iter();

        let mut assigned = Vec::new();
        for (record, Transfer { terms, best, .. }) in batch.iter().zip(found) {
            let listed = listed(&terms, least, export, ontology);
            assigned.push(!listed.is_empty());
            if !listed.is_empty() {
                sink.terms(record, &listed, (ontology, &known), arguments.taxon)?;
                continue;
            }
            let (outcome, matched) = match (terms.is_empty(), best) {
                (false, best) => (2, cells(best.as_deref(), &known)),
                (true, Some(best)) => (1, cells(Some(&best), &known)),
                (true, None) => {
                    let matches = bare_matches.next().unwrap_or_default();
                    (usize::from(!matches.is_empty()), cells(matches.first(), &bare))
                }
            };
            termless[outcome].push(record.id.clone());
            sink.row(&record.id, &format!("{}\tNA\tNA\tNA\t{matched}", OUTCOMES[outcome].0))?;
        }
        Ok(assigned)
    })?;
    OUTCOMES.iter().zip(&termless).for_each(|(outcome, ids)| note_ids(outcome.1, ids));
    Ok(())
}

/// Why a protein gets no term: its label in the table, and the note.
const OUTCOMES: [(&str, &str); 3] = [
    ("unassigned", "have no match"),
    ("unannotated", "match only references that have no term"),
    ("uncertain", "have only terms below --min-confidence"),
];

/// The terms that a format lists. Those without confidences leave out every ancestor.
fn listed<'a>(
    terms: &'a [Prediction],
    least: f64,
    format: Option<Export>,
    ontology: &Ontology,
) -> Vec<&'a Prediction> {
    let mut likely: Vec<_> = terms.iter().filter(|found| found.confidence >= least).collect();
    match format {
        None => likely.retain(|found| !found.implied),
        Some(Export::Cafa) => {}
        Some(_) => {
            let specific = ontology.most_specific(likely.iter().map(|found| found.term));
            likely.retain(|found| specific.contains(&found.term));
        }
    }
    likely
}

/// Where terms go.
enum Sink<'a> {
    /// With its header, until that is written.
    Table(&'a mut Output, Option<String>),
    Export(Writer<&'a mut Output>),
}

impl Sink<'_> {
    fn terms(
        &mut self,
        record: &Record,
        terms: &[&Prediction],
        (ontology, known): (&Ontology, &[Record]),
        taxon: Option<u32>,
    ) -> Result<()> {
        if let Self::Export(writer) = self {
            let stated = || {
                record
                    .description
                    .split(' ')
                    .find_map(|word| word.strip_prefix("OX=")?.parse().ok())
            };
            writer.set_taxon(taxon.or_else(stated));
            let statement = |found: &&Prediction| {
                let source = found.best.as_ref().map(|best| &*known[best.reference].id);
                Statement { term: found.term, confidence: found.confidence, source }
            };
            return Ok(writer.write(&record.id, &Vec::from_iter(terms.iter().map(statement)))?);
        }
        terms.iter().try_for_each(|&&Prediction { term, confidence, ref best, .. }| {
            let [id, namespace, name] =
                [ontology.id(term), ontology.namespace(term), ontology.name(term)].map(escape);
            let matched = cells(best.as_deref(), known);
            self.row(&record.id, &format!("{id}\t{confidence:.3}\t{namespace}\t{name}\t{matched}"))
        })
    }

    /// Writes a row, if this is the table.
    fn row(&mut self, id: &str, cells: &str) -> Result<()> {
        let Self::Table(out, header) = self else { return Ok(()) };
        write_header(out, header)?;
        Ok(writeln!(out, "{}\t{cells}", escape(id))?)
    }
}

/// Writes the header with the first row, so that a refused input leaves no output.
fn write_header(out: &mut Output, header: &mut Option<String>) -> Result<()> {
    Ok(header.take().map_or(Ok(()), |header| writeln!(out, "{}", header.replace(' ', "\t")))?)
}

/// The [`MATCH_COLUMNS`]. Residues count from 1.
fn cells(found: Option<&Match>, known: &[Record]) -> String {
    let Some(found) = found else {
        return Vec::from_iter(MATCH_COLUMNS.split(' ').map(|_| "NA")).join("\t");
    };
    let (region, hit) = (&found.region, escape(&known[found.reference].id));
    let [own, other] =
        [&region.query, &region.reference].map(|at| format!("{}\t{}", at.start + 1, at.end));
    let Match { evalue, query_coverage, reference_coverage, .. } = found;
    format!(
        "{hit}\t{evalue:.1e}\t{}\t{own}\t{other}\t{query_coverage:.3}\t{reference_coverage:.3}",
        region.score
    )
}
