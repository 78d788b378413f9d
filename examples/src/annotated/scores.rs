use std::path::PathBuf;

use anyhow::Result;
use protmetric::io::{
    scores::{self, Options, Scores},
    table::Column,
};

use crate::{PairColumns, read_joined};

/// The flags that name a table of scores from another program.
#[derive(Clone, Debug, clap::Args)]
pub struct ScoreFile {
    /// Rows of two ids and a score; a matrix; BLAST, MMseqs2 or Foldseek tabular output; or DALI's summary
    #[arg(long, value_name = "TABLE")]
    pub scores: Option<PathBuf>,
    /// The column of the score, by number or heading [default: a search's bit score, or the one headed score]
    #[arg(long, value_name = "COLUMN", requires = "scores")]
    score_column: Option<Column>,
    #[command(flatten)]
    columns: PairColumns,
    /// Smaller scores mean more similar, as with E-values
    #[arg(long, requires = "scores")]
    scores_are_distances: bool,
}

impl ScoreFile {
    /// Reads the table, if one is named. Ids that `find` lacks are counted in a note.
    pub fn read(&self, find: impl Fn(&str) -> Option<usize>) -> Result<Option<Scores>> {
        let Some(path) = &self.scores else { return Ok(None) };
        let mut options = Options::default();
        options.id_columns = self.columns.pair_columns.clone();
        options.column = self.score_column.clone();
        options.are_distances = self.scores_are_distances;
        read_joined(path, "--score-column", |text| scores::read(text, &options, find)).map(Some)
    }
}
