use crate::residues::{LETTERS, Shares, information, mixture};

/// A profile HMM of a protein family, with the statistics that give its E-values.
///
/// It has a match state for each conserved column of the family, with the probabilities of each
/// amino acid there, and of an insertion or a deletion after it.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    pub(crate) about: About,
    /// The transitions before the first match state.
    pub(crate) start: Transitions,
    /// There is at least one.
    pub(crate) nodes: Vec<Node>,
    pub(crate) statistics: Statistics,
}

/// What a file says about a family.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct About {
    pub name: String,
    pub accession: Option<String>,
    pub description: Option<String>,
    pub members: Option<usize>,
    /// Pfam's gathering, trusted and noise [cutoffs](CUTOFFS), in bits, for a protein and a domain.
    pub cutoffs: [Option<[f32; 2]>; 3],
}

pub(crate) const CUTOFFS: [&str; 3] = ["GA", "TC", "NC"];

impl About {
    /// Takes the words after one of the [`CUTOFFS`], if they are scores. Pfam ends them with `;`.
    pub fn set_cutoff(&mut self, tag: &str, words: &[&str]) -> Option<()> {
        let bits =
            |word: &str| word.trim_end_matches(';').parse().ok().filter(|x: &f32| x.is_finite());
        let at = CUTOFFS.iter().position(|&known| known == tag)?;
        self.cutoffs[at] = Some([bits(words.first()?)?, bits(words.last()?)?]);
        Some(())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Node {
    pub emissions: Shares,
    pub next: Transitions,
}

/// The probabilities of leaving a node's match, insert and delete states.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Transitions {
    /// To the next match state, the insert state and the next delete state.
    pub matched: [f32; 3],
    /// To the next match state, and to itself.
    pub inserted: [f32; 2],
    /// To the next match state and the next delete state.
    pub deleted: [f32; 2],
}

/// How random sequences score: by the best ungapped segment, the best path and all paths.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Statistics {
    pub ungapped: Tail,
    pub viterbi: Tail,
    pub forward: Tail,
}

/// The upper tail of a distribution of bit scores, which is exponential.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tail {
    pub location: f64,
    pub lambda: f64,
}

impl Tail {
    pub fn p_value(self, bits: f64) -> f64 {
        (-self.lambda * (bits - self.location)).exp().min(1.0)
    }

    /// The least score that has so small a p-value.
    pub fn bits(self, p_value: f64) -> f64 {
        if p_value < 1.0 { self.location - p_value.ln() / self.lambda } else { f64::NEG_INFINITY }
    }
}

impl Profile {
    /// The family's name, which is one word.
    pub fn name(&self) -> &str {
        &self.about.name
    }

    /// Its accession, such as `PF00069.17`.
    pub fn accession(&self) -> Option<&str> {
        self.about.accession.as_deref()
    }

    /// Its description.
    pub fn description(&self) -> Option<&str> {
        self.about.description.as_deref()
    }

    /// The number of match states.
    pub fn states(&self) -> usize {
        self.nodes.len()
    }

    /// The likeliest amino acid of each match state; a capital where it has half the probability.
    pub fn consensus(&self) -> String {
        let likeliest = |node: &Node| {
            let pairs = LETTERS.iter().zip(node.emissions);
            let (&letter, share) = pairs.max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are 20");
            char::from(if share >= 0.5 { letter } else { letter.to_ascii_lowercase() })
        };
        self.nodes.iter().map(likeliest).collect()
    }

    /// The probability that a path through the whole profile takes each match state.
    pub(crate) fn occupancy(&self) -> Vec<f32> {
        let before = [&self.start].into_iter().chain(self.nodes.iter().map(|node| &node.next));
        let step = |taken: &mut f32, from: &Transitions| {
            *taken = *taken * (1.0 - from.matched[2]) + (1.0 - *taken) * from.deleted[0];
            Some(taken.max(1e-4))
        };
        before.take(self.states()).scan(1.0, step).collect()
    }

    /// The share of each amino acid in the sequences that it emits.
    pub(crate) fn composition(&self) -> Shares {
        mixture(self.occupancy().into_iter().zip(self.nodes.iter().map(|node| &node.emissions)))
    }

    /// The relative entropy of all match states, in bits.
    pub(crate) fn information(&self) -> f32 {
        self.nodes.iter().map(|node| information(&node.emissions)).sum()
    }
}
