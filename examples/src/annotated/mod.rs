//! What the examples on function share: their flags and their notes.

mod embedded;
mod groups;
mod listed;
mod measured;
mod scores;

use std::path::PathBuf;

use anyhow::Result;
use protmetric::{
    go::{Annotations, Aspect, Evidence, EvidenceFilter, Format, Key, Ontology, Qualifier},
    io::{read_file, table::Column},
};

pub use self::{
    embedded::Embedder,
    groups::{Grouped, Groups},
    listed::{Listed, kept_names, read_names},
    measured::{Measured, Sampling},
    scores::ScoreFile,
};
use crate::{advise, note};

/// An ontology, annotations, and which of them to take. It can be flattened as an `Option`.
#[derive(Clone, Debug, clap::Args)]
pub struct Annotated {
    /// The Gene Ontology, or any other, in OBO format
    #[arg(long, value_name = "OBO", required = false, requires = "annotations")]
    pub ontology: PathBuf,
    /// GAF, GPAD, InterProScan or eggNOG-mapper output, pfam2go, or a table of id, terms and any confidence; may be repeated
    #[arg(long, value_name = "FILE", requires = "ontology")]
    pub annotations: Vec<PathBuf>,
    /// gaf, gpad, interproscan, eggnog, pfam2go or table [default: detected from the content]
    #[arg(long, value_name = "NAME", requires = "ontology")]
    annotation_format: Option<Format>,
    /// The column of the ids in a table of annotations, by number or heading [default: found from the header]
    #[arg(long, value_name = "COLUMN", requires = "ontology")]
    id_column: Option<Column>,
    /// GO aspects to use: F (function), P (process), C (component), all, or namespaces separated by commas [default: all, or F for the studies of Lerman and Shakhnovich]
    #[arg(long, value_name = "F|P|C|all", requires = "ontology")]
    pub aspect: Option<Aspect>,
    /// The ontology relations that lead from a term to its parents [default: is_a,part_of]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', requires = "ontology")]
    relations: Vec<String>,
    /// Keep only these evidence codes, as in EXP,IDA,IMP
    #[arg(long, value_name = "CODES", value_delimiter = ',', requires = "ontology")]
    evidence: Vec<Evidence>,
    /// Drop these evidence codes, as in IEA
    #[arg(long, value_name = "CODES", value_delimiter = ',', requires = "ontology")]
    #[arg(conflicts_with = "evidence")]
    exclude_evidence: Vec<Evidence>,
    /// Drop the annotations with these qualifiers, as in contributes_to,colocalizes_with
    #[arg(long, value_name = "NAMES", value_delimiter = ',', requires = "ontology")]
    exclude_qualifier: Vec<Qualifier>,
    /// Merge the proteins that share a gene symbol
    #[arg(long, requires = "ontology")]
    by_symbol: bool,
}

impl Annotated {
    /// Reads the files, by default in every namespace, and notes what was mapped or dropped.
    pub fn read(&self) -> Result<Annotations> {
        self.read_or(|_| Aspect::All)
    }

    /// The same, by default in molecular function if the ontology has it, as the paper's studies are.
    pub fn read_molecular_function(&self) -> Result<Annotations> {
        self.read_or(|ontology| {
            let has_it = ontology.namespaces().iter().any(|name| name == "molecular_function");
            if has_it { "F".into() } else { Aspect::All }
        })
    }

    /// Reads more annotations under the same filters, as entities of their own.
    pub fn read_others(&self, paths: &[PathBuf], ontology: &Ontology) -> Result<Annotations> {
        self.gather(paths, ontology, Aspect::All)
    }

    fn read_or(&self, default: impl FnOnce(&Ontology) -> Aspect) -> Result<Annotations> {
        let ontology = read_file(&self.ontology, |obo| match &self.relations[..] {
            [] => Ontology::read(obo),
            relations => Ontology::read_with(obo, relations),
        })?;
        ontology.omitted().edges().into_iter().for_each(note);
        self.gather(&self.annotations, &ontology, default(&ontology))
    }

    fn gather(
        &self,
        paths: &[PathBuf],
        ontology: &Ontology,
        aspect: Aspect,
    ) -> Result<Annotations> {
        let mut builder = Annotations::builder(ontology)
            .key(if self.by_symbol { Key::Symbol } else { Key::Accession })
            .id_column(self.id_column.clone())
            .evidence(self.evidence_filter())
            .without_qualifiers(self.exclude_qualifier.iter().copied())
            .aspect(self.aspect.as_ref().unwrap_or(&aspect))?;
        for path in paths {
            builder = read_file(path, |text| {
                let read = builder.read_as(text, self.annotation_format);
                read.map_err(|error| match error {
                    protmetric::go::Error::Table(table) => advise(table.into(), "--id-column"),
                    other => other.into(),
                })
            })?;
        }
        let annotations = builder.finish();
        if !paths.is_empty() {
            note(annotations.report());
        }
        Ok(annotations)
    }

    fn evidence_filter(&self) -> EvidenceFilter {
        match (&self.evidence[..], &self.exclude_evidence[..]) {
            ([], []) => EvidenceFilter::All,
            ([], codes) => EvidenceFilter::Except(codes.into()),
            (codes, _) => EvidenceFilter::Only(codes.into()),
        }
    }
}
