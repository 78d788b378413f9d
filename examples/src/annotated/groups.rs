use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use protmetric::{
    go::{Annotations, Domain},
    io::{labels, read_file},
};

use super::Annotated;
use crate::{note, note_ids, read_joined};

/// The flags that compare domains, or other groups, in place of proteins.
#[derive(Clone, Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("by_domain").args(["families", "instances"]))]
pub struct Groups {
    /// Compare groups of proteins, each with all its members' terms; the table has a protein and its group on each row
    #[arg(long, value_name = "TABLE", conflicts_with = "by_domain")]
    pool: Option<PathBuf>,
    /// Compare the families of a database such as Pfam, each with the terms of all its proteins
    #[arg(long, value_name = "DATABASE")]
    families: Option<String>,
    /// Compare single domains of such a database, each with the terms of its protein
    #[arg(long, value_name = "DATABASE")]
    instances: Option<String>,
    /// InterProScan's TSV output, which says where the families are [default: the annotations]
    #[arg(long, value_name = "FILE", requires = "by_domain")]
    domains: Option<PathBuf>,
}

/// The entities that the flags ask for.
#[derive(Clone, Debug)]
pub struct Grouped {
    /// The entities and their terms.
    pub annotations: Annotations,
    /// Where they lie in their proteins, if they are instances of domains.
    pub instances: Option<Vec<Domain>>,
}

impl Groups {
    /// Pools the proteins that `source` gave, if a flag says so.
    pub fn apply(&self, proteins: Annotations, source: &Annotated) -> Result<Grouped> {
        let scan =
            || self.domains.as_ref().or(source.annotations.first()).context("give --domains");
        let (groups, instances) = match (&self.pool, &self.families, &self.instances) {
            (Some(table), ..) => {
                let is_known = |id: &str| proteins.position(id).is_some();
                let members =
                    read_joined(table, "", |text| labels::read_members(text, is_known, None))?;
                (proteins.pool(members), None)
            }
            (_, Some(database), _) => {
                let domains = read_domains(scan()?, database)?;
                (proteins.pool(domains.iter().map(|d| (&d.protein, &d.signature))), None)
            }
            (.., Some(database)) => {
                let domains = read_domains(scan()?, database)?;
                (proteins.pool(domains.iter().map(|d| (&d.protein, d.id()))), Some(domains))
            }
            _ => return Ok(Grouped { annotations: proteins, instances: None }),
        };
        let (count, missing) = (groups.entities().len(), &groups.report().missing_members);
        note(format!("pooled into {count}, {} with no term", groups.report().unannotated.len()));
        note_ids("members have no annotations", missing);
        Ok(Grouped { annotations: groups, instances })
    }
}

fn read_domains(path: &Path, database: &str) -> Result<Vec<Domain>> {
    let mut domains = read_file(path, Domain::read)
        .context("domains come from InterProScan's TSV output; name it with --domains")?;
    let known: BTreeSet<_> = domains.iter().map(|domain| domain.analysis.clone()).collect();
    domains.retain(|domain| domain.analysis.eq_ignore_ascii_case(database));
    let known = Vec::from_iter(known).join(", ");
    ensure!(!domains.is_empty(), "{}: no match is from {database}, only {known}", path.display());
    Ok(domains)
}
