use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use protmetric_io::{
    Ids, Output,
    matrix::{self, Format, Writer},
    vectors::ids_path,
};
use protmetric_pairwise::{Run, Scorer, Shape};

use crate::{output_path, remove_stale, save, save_lines};

/// The flags that say how a matrix is written.
#[derive(Clone, Debug, clap::Args)]
pub struct MatrixFormat {
    /// How to write the matrix [default: what the name of OUTPUT says, or else tsv]; npy puts the ids in OUTPUT.ids
    #[arg(long, ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(["tsv", "phylip", "npy"]).map(format_named))]
    format: Option<Format>,
    /// Write the matrix in single precision, about 7 digits: half the size, and faster
    #[arg(long)]
    f32: bool,
    /// Give PHYLIP names of 10 characters, as its own programs need, and list them in this file
    #[arg(long, value_name = "TABLE", requires = "format", value_parser = output_path)]
    strict_names: Option<PathBuf>,
}

impl MatrixFormat {
    /// Whether the format holds only symmetric distances.
    pub fn needs_distances(&self) -> bool {
        self.format == Some(Format::Phylip)
    }

    /// Refuses a format that only a matrix can have, for a result that is a list.
    pub fn check_is_tsv(&self) -> Result<()> {
        ensure!(
            matches!(self.format, None | Some(Format::Tsv)),
            "only a matrix can be npy or phylip; a list is tsv"
        );
        ensure!(!self.f32, "--f32 is for a matrix, not a list");
        Ok(())
    }

    /// Writes some rows of a matrix, with the header if `first`, to `out`, which leads to `path`.
    pub fn write(
        &self,
        run: Run<'_>,
        scorer: &dyn Scorer,
        ids: [&[&str]; 2],
        (rows, first): (Range<usize>, bool),
        output: (&mut Output, &Path),
    ) -> Result<()> {
        self.write_strips(run, scorer.shape(), ids, first, output, |write| write(rows, scorer))
    }

    /// The same for a matrix that `strips` passes on in parts, each as its rows and their scorer.
    pub fn write_strips(
        &self,
        run: Run<'_>,
        shape: Shape,
        [row_ids, column_ids]: [&[&str]; 2],
        mut first: bool,
        (out, path): (&mut Output, &Path),
        strips: impl FnOnce(&mut dyn FnMut(Range<usize>, &dyn Scorer) -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        let format = self.format.unwrap_or_default();
        let strict = self.strict_names.as_ref().map(|_| matrix::strict_names(row_ids));
        ensure!(strict.is_none() || format == Format::Phylip, "strict names are for phylip");
        Ids::new(row_ids)?;
        let writer = match &strict {
            Some(names) => Writer::new(format, names, names),
            None => Writer::new(format, row_ids, column_ids),
        };
        strips(&mut |rows, scorer| {
            let part = writer.clone().in_f32(self.f32).part(rows, std::mem::take(&mut first));
            Ok(part.with_run(run).write(scorer, &mut *out)?)
        })?;

        if let Some(table) = &self.strict_names {
            save(table, |out| Ok(matrix::write_strict_names(out, row_ids)?))?;
        }
        if format == Format::Npy && out.is_file() {
            save_lines(&ids_path(path), row_ids)?;
            let columns = path.with_added_extension("column-ids");
            match shape.is_one_collection() {
                true => remove_stale(&columns)?,
                false => save_lines(&columns, column_ids)?,
            }
        }
        Ok(())
    }
}

fn format_named(name: String) -> Format {
    match &*name.to_lowercase() {
        "phylip" => Format::Phylip,
        "npy" => Format::Npy,
        _ => Format::Tsv,
    }
}
