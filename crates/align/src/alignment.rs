use std::{fmt, iter, ops::Range};

use fearless_simd::Level;
use protmetric_alphabet::Sequence;

use crate::{
    Aligner, Error, Item, Region,
    dp::{self, Operation, Path},
    scoring::{code, is_known},
};

/// The columns in each block of a printed alignment.
const LINE: usize = 60;

/// A best alignment of two sequences, from [`Aligner::align`]. Residues count from 0.
///
/// It prints in blocks of 60 columns, as BLAST's reports do, with residues counted from 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Alignment {
    score: f64,
    sequences: [Sequence; 2],
    path: Path,
}

impl Aligner {
    /// A best alignment of two sequences, with traceback.
    ///
    /// A local alignment is empty if nothing scores above 0. Of equals it is one that ends first in
    /// the reference, then in the query. Under `la` and `identity` it is the Smith-Waterman
    /// alignment, with that score.
    ///
    /// It costs little more than the score up to about 2,000 residues each. Longer pairs take twice
    /// that and memory m·√n, which is 80 MB for titin against itself.
    ///
    /// ```
    /// let aligner: protmetric_align::Aligner = "sw.b62".parse()?;
    /// let alignment = aligner.align(&"PPWCHEWKYCMW".parse()?, &"GWCHDWYCMWG".parse()?)?;
    /// assert_eq!(alignment.rows(), ["WCHEWKYCMW", "WCHDW-YCMW"]);
    /// assert_eq!((alignment.cigar(), alignment.identity()), ("5M1I4M".into(), 0.8));
    /// assert_eq!((alignment.score(), alignment.query(), alignment.reference()), (61.0, 2..12, 1..10));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`score`](Self::score).
    pub fn align(&self, query: &Sequence, reference: &Sequence) -> Result<Alignment, Error> {
        self.align_part(query, 0..query.len(), reference)
    }

    /// As [`align`](Self::align), for some residues of the query. Positions count from the start of
    /// the whole query.
    ///
    /// # Errors
    ///
    /// As for [`score`](Self::score).
    ///
    /// # Panics
    ///
    /// If the part runs past the query's end.
    pub fn align_part(
        &self,
        query: &Sequence,
        part: Range<usize>,
        reference: &Sequence,
    ) -> Result<Alignment, Error> {
        self.align_at(Level::new(), query, part, reference)
    }

    fn align_at(
        &self,
        level: Level,
        query: &Sequence,
        part: Range<usize>,
        reference: &Sequence,
    ) -> Result<Alignment, Error> {
        let a = &self.scoring.encode(query, Item::Query(0))?[part.clone()];
        let b = self.scoring.encode(reference, Item::Reference(0))?;
        let path = dp::path(level, &self.scoring.recurrence, a, &b);
        Ok(Alignment {
            score: self.scoring.finish(path.value, a, &b),
            sequences: [query.clone(), reference.clone()],
            path: Path { start: [part.start + path.start[0], path.start[1]], ..path },
        })
    }
}

impl Alignment {
    /// Its score, as [`Aligner::score`] gives it.
    pub fn score(&self) -> f64 {
        self.score
    }

    /// The residues of the query that it covers.
    pub fn query(&self) -> Range<usize> {
        self.path.start[0]..self.path.start[0] + self.len() - self.count(Operation::Deletion)
    }

    /// The residues of the reference that it covers.
    pub fn reference(&self) -> Range<usize> {
        self.path.start[1]..self.path.start[1] + self.len() - self.count(Operation::Insertion)
    }

    /// Its score and its ends.
    pub fn region(&self) -> Region {
        Region { score: self.score, query: self.query(), reference: self.reference() }
    }

    /// The whole query and the whole reference.
    pub fn sequences(&self) -> &[Sequence; 2] {
        &self.sequences
    }

    /// Its operations, each with the number of columns that it runs for.
    pub fn runs(&self) -> &[(Operation, usize)] {
        &self.path.runs
    }

    /// The number of columns, gaps included.
    pub fn len(&self) -> usize {
        self.path.runs.iter().map(|run| run.1).sum()
    }

    /// Whether it has no column.
    pub fn is_empty(&self) -> bool {
        self.path.runs.is_empty()
    }

    fn count(&self, operation: Operation) -> usize {
        self.path.runs.iter().filter(|run| run.0 == operation).map(|run| run.1).sum()
    }

    /// For each column, the position in the query and in the reference; `None` is a gap.
    pub fn columns(&self) -> impl Iterator<Item = [Option<usize>; 2]> + '_ {
        let operations =
            self.path.runs.iter().flat_map(|&(operation, n)| iter::repeat_n(operation, n));
        operations.scan(self.path.start, |next, operation| {
            let moves = [operation != Operation::Deletion, operation != Operation::Insertion];
            let column = [0, 1].map(|side| moves[side].then_some(next[side]));
            *next = [0, 1].map(|side| next[side] + usize::from(moves[side]));
            Some(column)
        })
    }

    /// The positions in the query and in the reference of each column that has no gap.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.path.pairs()
    }

    /// The number of pairs of the same letter.
    pub fn identities(&self) -> usize {
        let [a, b] = self.sequences.each_ref().map(Sequence::as_bytes);
        self.pairs().filter(|&(i, j)| a[i] == b[j]).count()
    }

    /// As [`identities`](Self::identities), but a letter such as X or B matches nothing.
    pub fn known_identities(&self) -> usize {
        let [a, b] = self.sequences.each_ref().map(Sequence::as_bytes);
        self.pairs().filter(|&(i, j)| a[i] == b[j] && is_known(code(a[i]))).count()
    }

    /// The share of its columns, gaps included, that are identities; 0 if it is empty.
    pub fn identity(&self) -> f64 {
        self.identities() as f64 / self.len().max(1) as f64
    }

    /// The number of pairs of different letters.
    pub fn mismatches(&self) -> usize {
        self.count(Operation::Pair) - self.identities()
    }

    /// The number of columns that have a gap.
    pub fn gaps(&self) -> usize {
        self.len() - self.count(Operation::Pair)
    }

    /// The number of runs of gaps.
    pub fn gap_openings(&self) -> usize {
        self.path.runs.iter().filter(|run| run.0 != Operation::Pair).count()
    }

    /// Its [operations](Operation) as a CIGAR string, such as `5M1I4M`.
    pub fn cigar(&self) -> String {
        let letter = |operation| match operation {
            Operation::Pair => 'M',
            Operation::Insertion => 'I',
            Operation::Deletion => 'D',
        };
        self.path.runs.iter().map(|&(operation, n)| format!("{n}{}", letter(operation))).collect()
    }

    /// The aligned residues of the query and of the reference, with `-` for a gap.
    pub fn rows(&self) -> [String; 2] {
        [0, 1].map(|side| {
            let letter = |at: usize| char::from(self.sequences[side].as_bytes()[at]);
            self.columns().map(|column| column[side].map_or('-', letter)).collect()
        })
    }
}

impl fmt::Display for Alignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rows, mut done) = (self.rows(), self.path.start);
        let width = self.query().end.max(self.reference().end).to_string().len();
        for first in (0..self.len()).step_by(LINE) {
            let [a, b] = rows.each_ref().map(|row| &row[first..row.len().min(first + LINE)]);
            let [query, reference] = [(0, a), (1, b)].map(|(side, row)| {
                let start = done[side] + 1;
                done[side] += row.bytes().filter(|&letter| letter != b'-').count();
                format!("{start:<width$}  {row}  {}", done[side])
            });
            let same: String =
                a.chars().zip(b.chars()).map(|(x, y)| if x == y { x } else { ' ' }).collect();
            let between = if first > 0 { "\n" } else { "" };
            writeln!(
                f,
                "{between}Query  {query}\n{:width$}         {same}\nSbjct  {reference}",
                ""
            )?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use protmetric_alphabet::StandardMatrix::Blosum62;

    use super::*;
    use crate::{Gaps, Mode};

    fn rescored(alignment: &Alignment, gaps: Gaps) -> f64 {
        let [a, b] = alignment.sequences().each_ref().map(Sequence::as_bytes);
        let pairs = alignment.pairs().map(|(i, j)| Blosum62.matrix().score(a[i], b[j]).unwrap());
        let openings = alignment.gap_openings() as f64;
        let extensions = alignment.gaps() as f64 - openings;
        pairs.sum::<f64>() - gaps.open() * openings - gaps.extend() * extensions
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 150, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default()
        })]

        /// The two share pieces, with others between, so gaps are long and cross checkpoints.
        #[test]
        fn every_alignment_has_the_exact_score(
            pieces in prop::collection::vec(("[ACDEKLWX]{0,40}", 0..4), 0..9),
            (extend, more) in (0..3_u8, 0..12_u8),
        ) {
            let gaps = Gaps::affine((extend + more).into(), extend.into()).unwrap();
            let [a, b] = [0, 1].map(|side| {
                let own = pieces.iter().filter(|piece| piece.1 != side);
                Sequence::new(own.map(|piece| &*piece.0).collect::<String>()).unwrap()
            });
            for mode in [Mode::Local, Mode::Global] {
                let aligner = Aligner::new(mode, Blosum62.matrix(), gaps).unwrap();
                let alignment = aligner.align(&a, &b).unwrap();
                let score = aligner.score(&a, &b).unwrap();
                prop_assert_eq!(alignment.score(), score);
                prop_assert_eq!(rescored(&alignment, gaps), score);
                if mode != Mode::Local {
                    let rows = alignment.rows().map(|row| row.replace('-', ""));
                    prop_assert_eq!(rows, [a.as_str(), b.as_str()]);
                }
                for level in protmetric_pairwise::simd_levels() {
                    prop_assert_eq!(&aligner.align_at(level, &a, 0..a.len(), &b).unwrap(), &alignment);
                }
            }
        }
    }

    #[test]
    fn scores_past_sixteen_bits_are_traced() {
        let run = "W".repeat(3100);
        let [a, b] = ["", "PPP"].map(|middle| format!("{run}{middle}{run}").parse().unwrap());
        let alignment = "sw.b62".parse::<Aligner>().unwrap().align(&a, &b).unwrap();
        assert_eq!((alignment.score(), &*alignment.cigar()), (68_186.0, "3100M3D3100M"));
    }

    #[test]
    fn it_prints_as_blast_does() {
        let [a, b] = ["PPWCHEWKYCMW", "GWCHDWYCMWG"].map(|text| text.parse().unwrap());
        let alignment = "sw.b62".parse::<Aligner>().unwrap().align(&a, &b).unwrap();
        let lines = "Query  3   WCHEWKYCMW  12\n           WCH W YCMW\nSbjct  2   WCHDW-YCMW  10\n";
        assert_eq!(alignment.to_string(), lines);
    }
}
