use sprs::{
    CsVec,
    vec::{NnzEither, SparseIterTools},
};

use crate::{Error, Space};

/// The k-mer counts of one sequence, as a sparse vector that knows its [`Space`].
#[derive(Clone, Debug, PartialEq)]
pub struct Counts {
    space: Space,
    vector: CsVec<u32>,
}

impl Counts {
    /// Wraps a sparse vector of counts in a space, and drops any zeros that it stores.
    ///
    /// # Errors
    ///
    /// If the vector has another dimension.
    pub fn new(space: Space, mut vector: CsVec<u32>) -> Result<Self, Error> {
        let (expected, found) = (space.dimension(), vector.dim());
        if found != expected {
            return Err(Error::Dimension { space: space.to_string(), expected, found });
        }
        if vector.data().contains(&0) {
            let present = vector.iter().filter(|word| *word.1 > 0);
            let (codes, counts) = present.map(|(code, &count)| (code, count)).unzip();
            vector = CsVec::new(found, codes, counts);
        }
        Ok(Self { space, vector })
    }

    /// What the vector's dimensions stand for.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// The sparse vector, indexed by [k-mer code](crate::Words::decode).
    pub fn vector(&self) -> &CsVec<u32> {
        &self.vector
    }

    /// Takes the sparse vector out.
    pub fn into_vector(self) -> CsVec<u32> {
        self.vector
    }

    /// The sum of the counts.
    pub fn total(&self) -> u64 {
        self.vector.data().iter().map(|&count| u64::from(count)).sum()
    }

    /// The relative frequencies: each count divided by the total.
    pub fn frequencies(&self) -> CsVec<f64> {
        let total = self.total() as f64;
        let frequencies = self.vector.data().iter().map(|&count| f64::from(count) / total);
        CsVec::new(self.vector.dim(), self.vector.indices().to_vec(), frequencies.collect())
    }

    /// Each k-mer that two sequences share, as its code and both counts, in order of code.
    ///
    /// # Errors
    ///
    /// If their spaces differ.
    pub fn shared<'a>(
        &'a self,
        other: &'a Self,
    ) -> Result<impl Iterator<Item = (usize, u32, u32)>, Error> {
        self.space.check_same(&other.space)?;
        Ok(self.vector.iter().nnz_or_zip(other.vector.iter()).filter_map(|word| match word {
            NnzEither::Both((code, &x, &y)) => Some((code, x, y)),
            _ => None,
        }))
    }
}
