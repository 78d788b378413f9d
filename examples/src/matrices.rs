use std::{
    io::Write,
    ops::Range,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use protmetric::{
    Run, Scorer,
    io::{
        Output,
        matrix::{self, Format, Writer},
        table::escape,
    },
};

use crate::{output_path, remove_stale, save};

/// Up to this size a symmetric matrix is held, in 400 MB at most, to score each pair only once.
const HELD: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Name {
    Tsv,
    Phylip,
    Npy,
}

/// The flags that say how a matrix is written.
#[derive(Clone, Debug, clap::Args)]
pub struct MatrixFormat {
    /// How to write the matrix [default: what the name of OUTPUT says, or else tsv]; npy puts the ids in OUTPUT.ids
    #[arg(long, ignore_case = true)]
    format: Option<Name>,
    /// Give PHYLIP names of 10 characters, as its own programs need, and list them in this file
    #[arg(long, value_name = "TABLE", requires = "format", value_parser = output_path)]
    strict_names: Option<PathBuf>,
}

impl MatrixFormat {
    /// Whether the format holds only symmetric distances.
    pub fn needs_distances(&self) -> bool {
        self.format == Some(Name::Phylip)
    }

    /// Refuses a format that only a matrix can have, for a result that is a list.
    pub fn check_is_tsv(&self) -> Result<()> {
        ensure!(
            matches!(self.format, None | Some(Name::Tsv)),
            "only a matrix can be npy or phylip; a list is tsv"
        );
        Ok(())
    }

    /// Writes some rows of a matrix, with the header if `first`, to `out`, which leads to `path`.
    pub fn write(
        &self,
        run: Run<'_>,
        scorer: &dyn Scorer,
        [row_ids, column_ids]: [&[&str]; 2],
        (rows, first): (Range<usize>, bool),
        (out, path): (&mut Output, &Path),
    ) -> Result<()> {
        let format = match self.format {
            None | Some(Name::Tsv) => Format::Tsv,
            Some(Name::Phylip) => Format::Phylip,
            Some(Name::Npy) => Format::Npy,
        };
        ensure!(
            self.strict_names.is_none() || format == Format::Phylip,
            "strict names are for phylip"
        );
        protmetric::io::Ids::new(row_ids.iter().copied())?;
        let strict = self.strict_names.as_ref().map(|table| (table, matrix::strict_names(row_ids)));
        let writer = match &strict {
            Some((_, names)) => Writer::new(format, names, names),
            None => Writer::new(format, row_ids, column_ids),
        };

        let hold =
            scorer.shape().is_symmetric() && rows.len() == row_ids.len() && rows.len() <= HELD;
        let held = hold.then(|| run.matrix::<f64>(scorer)).transpose()?;
        let scorer = held.as_ref().map_or(scorer, |matrix| matrix);
        writer.part(rows, first).with_run(run).write(scorer, &mut *out)?;

        if let Some((table, names)) = strict {
            let rows = names
                .iter()
                .zip(row_ids)
                .map(|(name, id)| format!("{}\t{}", escape(name), escape(id)));
            save_lines(table, &["name\tid".into()].into_iter().chain(rows).collect::<Vec<_>>())?;
        }
        if format == Format::Npy && out.is_file() {
            save_lines(&path.with_added_extension("ids"), row_ids)?;
            let columns = path.with_added_extension("column-ids");
            if scorer.shape().is_one_collection() {
                remove_stale(&columns)?;
            } else {
                save_lines(&columns, column_ids)?;
            }
        }
        Ok(())
    }
}

fn save_lines(path: &Path, lines: &[impl AsRef<str>]) -> Result<()> {
    save(path, |out| Ok(lines.iter().try_for_each(|line| writeln!(out, "{}", line.as_ref()))?))
}
