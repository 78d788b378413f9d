//! Writes annotations in the formats that other tools read.

use std::{fmt, io::Write, str::FromStr, time::SystemTime};

use protmetric_io::{accession, printable, table::escape};

use crate::{Error, Ontology, Term};

/// NCBI's taxon for an organism that is not identified.
const UNIDENTIFIED: u32 = 32644;
const PROTEIN_COMPLEX: &str = "GO:0032991";

/// A format in which a [`Writer`] writes annotations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Export {
    /// `gaf`: GAF 2.2, with the evidence code `IEA`. It needs the Gene Ontology.
    Gaf,
    /// `cafa`: rows of an id, a term and its confidence, as CAFA 5 and cafaeval take them.
    Cafa,
    /// `terms`: a row for each id, with `;` between its terms, as goatools takes them.
    Terms,
}

const NAMES: [(Export, &str); 3] =
    [(Export::Gaf, "gaf"), (Export::Cafa, "cafa"), (Export::Terms, "terms")];

impl FromStr for Export {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let found = NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(text.trim()));
        found.map(|(format, _)| *format).ok_or_else(|| Error::UnknownExport(text.into()))
    }
}

impl fmt::Display for Export {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(NAMES[*self as usize].1)
    }
}

/// A term of an entity, for a [`Writer`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Statement<'a> {
    /// The term.
    pub term: Term,
    /// The probability that the entity has it.
    pub confidence: f64,
    /// The id of the protein that it was inferred from, if any.
    pub source: Option<&'a str>,
}

/// Writes predicted or mapped annotations, an entity at a time.
///
/// ```
/// use protmetric_go::{Export, Ontology, Statement, Writer};
///
/// let ontology = Ontology::read("[Term]\nid: X:1\n[Term]\nid: X:2\nis_a: X:1\n".as_bytes())?;
/// let statement = Statement { term: ontology.term("X:2")?, confidence: 0.75, source: None };
/// let mut text = Vec::new();
/// Writer::new(&mut text, &ontology, Export::Cafa)?.write("P69905", &[statement])?;
/// assert_eq!(text, b"P69905\tX:2\t0.750\n");
/// # Ok::<(), protmetric_go::Error>(())
/// ```
#[derive(Debug)]
pub struct Writer<W> {
    out: W,
    ontology: Ontology,
    format: Export,
    taxon: u32,
    /// Today, as `20270102`.
    date: String,
}

impl<W: Write> Writer<W> {
    /// Writes the format's header, if it has one.
    ///
    /// # Errors
    ///
    /// If writing fails, or GAF is asked for with another ontology than GO.
    pub fn new(mut out: W, ontology: &Ontology, format: Export) -> Result<Self, Error> {
        let now = humantime::format_rfc3339(SystemTime::now()).to_string();
        let today = &now[.."2027-01-02".len()];
        if format == Export::Gaf {
            if let Some(name) = ontology.namespaces().iter().find(|name| aspect(name).is_none()) {
                return Err(Error::NotGo(name.clone()));
            }
            writeln!(
                out,
                "!gaf-version: 2.2\n!generated-by: protmetric\n!date-generated: {today}"
            )?;
        }
        let (ontology, date) = (ontology.clone(), today.replace('-', ""));
        Ok(Self { out, ontology, format, taxon: UNIDENTIFIED, date })
    }

    /// Sets the NCBI taxon that GAF gives the next entities. With `None` it is 32644, unidentified.
    pub fn set_taxon(&mut self, taxon: Option<u32>) {
        self.taxon = taxon.unwrap_or(UNIDENTIFIED);
    }

    /// Writes an entity's terms. One that has none gets no row.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn write(&mut self, id: &str, statements: &[Statement<'_>]) -> Result<(), Error> {
        let term = |statement: &Statement<'_>| self.ontology.id(statement.term);
        match self.format {
            _ if statements.is_empty() => {}
            Export::Gaf => statements.iter().try_for_each(|statement| self.gaf(id, statement))?,
            Export::Cafa => statements.iter().try_for_each(|found| {
                // The format forbids a confidence of 0.
                let confidence = found.confidence.max(0.001);
                writeln!(self.out, "{}\t{}\t{confidence:.3}", escape(id), term(found))
            })?,
            Export::Terms => {
                let terms: Vec<_> = statements.iter().map(term).collect();
                writeln!(self.out, "{}\t{}", escape(id), terms.join(";"))?;
            }
        }
        Ok(())
    }

    fn gaf(&mut self, id: &str, statement: &Statement<'_>) -> std::io::Result<()> {
        let Self { out, ontology, taxon, date, .. } = self;
        let is_complex = |&term: &Term| ontology.id(term) == PROTEIN_COMPLEX;
        let aspect = aspect(ontology.namespace(statement.term)).unwrap_or('C');
        let relation = match aspect {
            'F' => "enables",
            'P' => "involved_in",
            _ if ontology.subgraph([statement.term]).iter().any(is_complex) => "part_of",
            _ => "located_in",
        };
        let ((database, id), term) = (reference(id), ontology.id(statement.term));
        let source = statement.source.map(reference);
        let source = source.map_or(String::new(), |(database, id)| format!("{database}:{id}"));
        writeln!(
            out,
            "{database}\t{id}\t{id}\t{relation}\t{term}\tprotmetric:assign\tIEA\t{source}\t{aspect}\t\t\t\
             protein\ttaxon:{taxon}\t{date}\tprotmetric\t\t"
        )
    }
}

fn aspect(namespace: &str) -> Option<char> {
    match namespace {
        "molecular_function" => Some('F'),
        "biological_process" => Some('P'),
        "cellular_component" => Some('C'),
        _ => None,
    }
}

/// An id's database and its accession there, as GAF's cells can hold them.
fn reference(id: &str) -> (&'static str, String) {
    let is_uniprot = ["sp|", "tr|", "UniProtKB:"].iter().any(|start| id.starts_with(start));
    let own = printable(accession(id)).replace(['\t', '\n', '\r'], " ");
    (if is_uniprot { "UniProtKB" } else { "local" }, own)
}
