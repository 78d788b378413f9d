/// The number of codes: A to Z, and `*`.
pub(crate) const LETTERS: usize = 27;

/// The code that fills unused cells. It scores 0, so it never raises a best value.
pub(super) const PADDING: u8 = LETTERS as u8;

/// The score of each two codes.
pub(crate) type Table = [[i64; LETTERS]; LETTERS];

/// The integer type of a cell. Each holds half as many to a vector as the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Width {
    I8,
    I16,
    I32,
    I64,
}

impl Width {
    pub fn wider(self) -> Self {
        match self {
            Self::I8 => Self::I16,
            Self::I16 => Self::I32,
            Self::I32 | Self::I64 => Self::I64,
        }
    }

    /// The difference between the type's extremes, as far as an `i64` can say.
    fn span(self) -> i64 {
        [u8::MAX.into(), u16::MAX.into(), u32::MAX.into(), i64::MAX][self as usize]
    }
}

/// An alignment problem in integers, and the range of the values that it reaches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Recurrence {
    local: bool,
    table: Table,
    open: i64,
    extend: i64,
    /// The most that one pair adds to a value, and the most that one takes away.
    gain: i64,
    loss: i64,
}

impl Recurrence {
    pub fn local(table: Table, open: i64, extend: i64) -> Self {
        let extremes = |(gain, loss): (i64, i64), &score: &i64| (gain.max(score), loss.max(-score));
        let (gain, loss) = table.as_flattened().iter().fold((0, 0), extremes);
        Self { local: true, table, open, extend, gain, loss }
    }

    /// A global problem whose value is the score plus `extend` for each residue of both sequences.
    ///
    /// That makes extending free, which saves two operations a cell, and keeps values from
    /// sinking as the sequences grow.
    pub fn global(table: Table, open: i64, extend: i64) -> Self {
        let table = table.map(|row| row.map(|score| score + 2 * extend));
        Self { local: false, ..Self::local(table, open - extend, 0) }
    }

    pub fn is_local(&self) -> bool {
        self.local
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    pub fn open(&self) -> i64 {
        self.open
    }

    pub fn extend(&self) -> i64 {
        self.extend
    }

    pub fn gain(&self) -> i64 {
        self.gain
    }

    /// The value of some residues against none.
    pub fn border(&self) -> i64 {
        if self.local { 0 } else { -self.open }
    }

    /// How far below 0 any value, kept or discarded, can lie.
    pub fn depth(&self) -> i64 {
        -2 * self.border() + self.loss.max(self.open + self.extend)
    }

    /// A bound on how far the range of values grows with each pair.
    pub fn largest_step(&self) -> i64 {
        self.gain + self.depth()
    }

    /// The first width from `width` on that is worth trying for alignments of `most_pairs` pairs.
    ///
    /// Global values are sure to fit in it. Local ones are mostly far below their bound, so they
    /// are tried in a narrow type and checked afterwards.
    pub fn narrowest(&self, mut width: Width, most_pairs: usize) -> Width {
        let pairs = if self.local { most_pairs.min(8) } else { most_pairs };
        while !self.is_exact(self.gain * pairs as i64, width) {
            width = width.wider();
        }
        width
    }

    /// Whether a cell of this value leaves room for one more pair.
    ///
    /// A local value can only wrap after the best cell has failed this test, and the best never
    /// falls. Sequences that could overflow the widest type are refused when they are encoded.
    pub fn is_exact(&self, value: i64, width: Width) -> bool {
        width == Width::I64 || value <= width.span() - self.largest_step()
    }
}
