use std::{fmt, ops::Range, str::FromStr};

use crate::Error;

/// One part of a job whose rows are split over several processes. It parses from `2/8`, counted
/// from 1.
///
/// ```
/// use protmetric_pairwise::Shard;
///
/// let work = [6.0, 1.0, 2.0, 3.0];
/// assert_eq!("1/2".parse::<Shard>()?.rows(&work), 0..1);
/// assert_eq!("2/2".parse::<Shard>()?.rows(&work), 1..4);
/// # Ok::<(), protmetric_pairwise::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl Shard {
    /// Shard `number` of `count`.
    ///
    /// # Errors
    ///
    /// Unless `number` lies in `1..=count`.
    pub fn new(number: usize, count: usize) -> Result<Self, Error> {
        let shard = Self { number, count };
        if (1..=count).contains(&number) { Ok(shard) } else { Err(Error::Shard(shard.to_string())) }
    }

    /// Whether this is the first shard, which writes any header.
    pub fn is_first(self) -> bool {
        self.number == 1
    }

    /// Whether this shard is the whole job, `1/1`.
    pub fn is_whole(self) -> bool {
        self.count == 1
    }

    /// This shard's range of rows, balanced by each row's estimated `work`. The shards' ranges
    /// follow each other and cover all rows.
    pub fn rows(self, work: &[f64]) -> Range<usize> {
        let total: f64 = work.iter().sum();
        let boundary = |shards: usize| match shards {
            0 => 0,
            _ if shards == self.count => work.len(),
            _ => {
                let (goal, mut done) = (total * shards as f64 / self.count as f64, 0.0);
                let middles = work.iter().map(|row| {
                    done += row;
                    done - row / 2.0
                });
                middles.take_while(|&middle| middle < goal).count()
            }
        };
        boundary(self.number - 1)..boundary(self.number)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        numbers.map_or_else(|| Err(Error::Shard(text.into())), |(i, n)| Self::new(i, n))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
