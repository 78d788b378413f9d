//! Distances between rows of an alignment, in which a missing region counts for nothing.

use std::{array::from_fn, sync::LazyLock};

use protmetric_pairwise::{Block, Filler, Matrix, Run, Scorer, Sense, Shape, Tile};
use rayon::prelude::*;

use super::{
    Column, MISSING, columns,
    model::{LG, STATES},
};
use crate::{Error, joining::check_size};

/// The mean cost of two random amino acids. Costs are whole, so that sums are exact in any order.
const UNRELATED: f64 = 100.0;
/// Substitutions per site for each unit of cost, among close relatives under the model.
const SCALE: f64 = 1.3;
/// Greater distances are all noise.
const FARTHEST: f64 = 3.0;
/// This is added to each site's mean cost, since one that has not varied yet still can.
const DOUBT: f64 = 10.0;
/// Two rows are compared directly if they share this much of the shorter.
const LEAST_OVERLAP: f64 = 0.25;
/// How many longer relatives may stand between two rows that hardly overlap.
const GO_BETWEENS: usize = 16;

/// How far the log-odds of two amino acids, half a substitution per site apart, fall short of the
/// mean of their own.
static COSTS: LazyLock<[[u32; STATES]; STATES]> = LazyLock::new(|| {
    let odds = |a: usize, b: usize| {
        let term =
            |k: usize| LG.from_eigen[a][k] * LG.from_eigen[b][k] * (0.5 * LG.eigenvalues[k]).exp();
        f64::from((0..STATES).map(term).sum::<f32>()).ln()
    };
    let cost = |a, b| (odds(a, a) + odds(b, b)) / 2.0 - odds(a, b);
    let weighted =
        |(a, b): (usize, usize)| f64::from(LG.frequencies[a] * LG.frequencies[b]) * cost(a, b);
    let random: f64 = (0..STATES * STATES).map(|i| weighted((i / STATES, i % STATES))).sum();
    from_fn(|a| from_fn(|b| (UNRELATED * cost(a, b) / random).round() as u32))
});

/// The distances between the rows of a protein alignment, in substitutions per site.
///
/// Two rows are compared on the columns in which both have a standard amino acid, so a missing
/// region is no difference. With c the mean cost of their pairs under LG, as a share of that of
/// random pairs, the distance is −1.3·ln(1 − c), and at most 3. Rows that hardly overlap get the
/// shortest path through a longer row.
///
/// ```
/// use protmetric_pairwise::{Run, Scorer};
/// use protmetric_phylo::AlignedDistances;
///
/// let rows = ["MVLSPADKTNVKAAW", "MVLSPAD--------", "--------TNVKAAW"];
/// assert_eq!(AlignedDistances::new(&rows, Run::new())?.score(1, 2), 0.0);
/// # Ok::<(), protmetric_phylo::Error>(())
/// ```
#[derive(Debug)]
pub struct AlignedDistances {
    /// Negative where two rows overlap too little to be compared directly.
    direct: Matrix<f32>,
    /// For each row that has such a pair, its nearest rows among the longer.
    go_betweens: Vec<Vec<usize>>,
    /// The weight of each row's sites.
    pub(super) sizes: Vec<u64>,
}

impl AlignedDistances {
    /// Compares all rows, in time n²·w for n rows and w columns.
    ///
    /// # Errors
    ///
    /// If the rows differ in length, memory is short, or the run is cancelled.
    pub fn new(rows: &[impl AsRef<[u8]>], run: Run<'_>) -> Result<Self, Error> {
        check_size(rows.len())?;
        let (overlaps, rows) = (Overlaps::new(columns(rows)?, rows.len()), rows.len());
        let direct: Matrix<f32> = run.matrix(&overlaps)?;
        let mut is_partial = vec![false; rows];
        for row in 0..rows {
            for (column, _) in
                direct.stored_row(row).iter().enumerate().filter(|cell| cell.1.is_sign_negative())
            {
                (is_partial[row], is_partial[column]) = (true, true);
            }
        }
        let go_betweens = |(row, is_partial): (usize, bool)| {
            let others = (0..rows).filter(|_| is_partial);
            let longer = others.filter(|&other| overlaps.sizes[other] > overlaps.sizes[row]);
            let mut longer: Vec<_> =
                longer.map(|other| (direct.score(row, other), other)).collect();
            longer.retain(|near| near.0.is_sign_positive());
            longer.sort_by(|a, b| a.0.total_cmp(&b.0));
            longer.iter().take(GO_BETWEENS).map(|near| near.1).collect()
        };
        let go_betweens = is_partial.into_par_iter().enumerate().map(go_betweens).collect();
        Ok(Self { direct, go_betweens, sizes: overlaps.sizes })
    }
}

impl Scorer for AlignedDistances {
    fn shape(&self) -> Shape {
        self.direct.shape()
    }

    fn sense(&self) -> Sense {
        Sense::Distance
    }

    fn score(&self, a: usize, b: usize) -> f64 {
        let direct = self.direct.score(a, b);
        if direct.is_sign_positive() {
            return direct;
        }
        let others = self.go_betweens[a].iter().chain(&self.go_betweens[b]);
        let legs = others.map(|&other| [a, b].map(|row| self.direct.score(row, other)));
        let paths = legs.filter(|legs| legs.iter().all(|leg| leg.is_sign_positive()));
        paths
            .map(|[first, second]| first + second)
            .reduce(f64::min)
            .unwrap_or(-direct)
            .min(FARTHEST)
    }
}

/// Scores two rows on the sites that both have.
struct Overlaps {
    columns: Vec<Column>,
    /// Each site's weight: about 100 if it varies as much as most do. A fragment of a conserved
    /// region would otherwise look close to everything.
    weights: Vec<u32>,
    /// The weight of each row's sites.
    sizes: Vec<u64>,
}

impl Overlaps {
    fn new(columns: Vec<Column>, rows: usize) -> Self {
        // Each site's cost over its pairs of rows, and their number.
        let variation = |column: &Column| {
            let mut counts = [0.0; STATES + 1];
            column.iter().for_each(|&code| counts[usize::from(code)] += 1.0);
            let seen = || counts[..STATES].iter().zip(&*COSTS).filter(|letter| *letter.0 > 0.0);
            let against = |costs: &[u32; STATES]| {
                costs.iter().zip(counts).map(|(&cost, count)| f64::from(cost) * count).sum::<f64>()
            };
            let cost: f64 = seen().map(|(count, costs)| count * against(costs)).sum();
            let present = rows as f64 - counts[STATES];
            (cost, present * (present - 1.0))
        };
        let variations: Vec<_> = columns.iter().map(variation).collect();
        let (cost, pairs) = variations.iter().fold((0.0, 0.0), |sum, v| (sum.0 + v.0, sum.1 + v.1));
        let usual = (cost / f64::max(pairs, 1.0)).max(1e-9);
        let weight = |&(cost, pairs): &(f64, f64)| {
            let own = if pairs > 0.0 { cost / pairs } else { usual };
            (UNRELATED * (own + DOUBT) / (usual + DOUBT)).round().max(1.0) as u32
        };
        let weights: Vec<_> = variations.iter().map(weight).collect();

        let mut sizes = vec![0; rows];
        for (column, &weight) in columns.iter().zip(&weights) {
            for (size, &code) in sizes.iter_mut().zip(column) {
                *size += if code == MISSING { 0 } else { u64::from(weight) };
            }
        }
        Self { columns, weights, sizes }
    }

    fn fill_row(&self, row: usize, others: std::ops::Range<usize>, out: &mut [f64]) {
        // The cost is in the low half, and the weight in the high one.
        let mut sums = vec![0_u64; others.len()];
        let mut terms = [0; 32];
        for (column, &weight) in self.columns.iter().zip(&self.weights) {
            let Some(costs) = COSTS.get(usize::from(column[row])) else { continue };
            for (term, &cost) in terms.iter_mut().zip(costs) {
                *term = u64::from(weight) << 32 | u64::from(cost);
            }
            for (sum, &code) in sums.iter_mut().zip(&column[others.clone()]) {
                *sum = sum.wrapping_add(terms[usize::from(code) % 32]);
            }
        }
        for ((other, sum), out) in others.zip(sums).zip(out) {
            let (cost, shared) = (f64::from(sum as u32), (sum >> 32) as f64);
            let distance = match shared > cost {
                true => (0.0 - SCALE * (1.0 - cost / shared).ln()).min(FARTHEST),
                false => FARTHEST,
            };
            let shorter = self.sizes[row].min(self.sizes[other]) as f64;
            *out = match (row == other, shared > LEAST_OVERLAP * shorter) {
                (true, _) => 0.0,
                (_, true) => distance,
                (_, false) => -if shared < 10.0 * UNRELATED { FARTHEST } else { distance },
            };
        }
    }
}

impl Scorer for Overlaps {
    fn shape(&self) -> Shape {
        Shape::Symmetric(self.sizes.len())
    }

    fn sense(&self) -> Sense {
        Sense::Distance
    }

    fn score(&self, row: usize, other: usize) -> f64 {
        let mut score = [0.0];
        self.fill_row(row, other..other + 1, &mut score);
        score[0]
    }

    fn tile(&self) -> Tile {
        Tile { rows: 16, columns: 1024 }
    }

    fn filler(&self) -> Box<dyn Filler + '_> {
        Box::new(move |block: &Block, out: &mut [f64]| {
            for (row, out) in block.rows.clone().zip(out.chunks_exact_mut(block.columns.len())) {
                self.fill_row(row, block.columns.clone(), out);
            }
        })
    }
}
