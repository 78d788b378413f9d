use protmetric_pairwise::{Compare, Properties};

use crate::Method;

/// A name of each kind, and what it scores.
const KINDS: &[(&str, &str)] = &[
    ("segment", "The best ungapped match, in bits above chance; for finding relatives"),
    ("divergence", "Substitutions per site, from alignment and spaced k-mers"),
    ("soft", "A kernel of spaced k-mers, in which similar amino acids match in part"),
    ("outline", "A kernel of length and helix propensity"),
    ("fold", "soft with some outline; for classifying"),
    ("remote", "soft with the local alignment kernel; the most accurate for classifying domains"),
    ("sw.b62", "Smith-Waterman score; sw.b45.8.1 names another matrix and gap costs"),
    ("nw.b62", "Needleman-Wunsch score"),
    ("identity.b62", "1 - the share of identical residues in the best local alignment"),
    ("la.b62", "The logarithm of the local alignment kernel"),
    ("spectrum.3", "A kernel of exact k-mers"),
    ("mismatch.5.1", "A kernel of k-mers, with up to m mismatches"),
    ("gappy.1.4", "A kernel of pairs of k-mers, up to g residues apart"),
    ("spaced.xx-x,x-xx", "A kernel of spaced k-mers"),
    ("ed.3", "Squared Euclidean distance of the k-mer frequencies"),
    ("cos.3", "Cosine distance of the k-mer counts; cos.3.b62 is in BLOSUM62's sequence space"),
    ("se.3", "ed with each k-mer divided by its variance"),
    ("kld.3", "Kullback-Leibler divergence in bits, with a pseudocount"),
    ("w.1", "The W-metric: ed weighted by a substitution matrix"),
    ("s1.3", "Shared k-mers, over the mean number of k-mers"),
    ("s2.3", "Shared k-mers, over the smaller number of k-mers"),
    ("gre.3", "Generalised relative entropy, in bits"),
    ("js.3", "Jensen-Shannon divergence, in bits"),
    ("gsm.3", "gre over the shared k-mers, plus 1 for each of the others"),
    ("gdis.3", "A metric made of gsm"),
    ("manhattan.3", "The sum of the differences of the k-mer frequencies"),
    ("chebyshev.3", "The largest of those differences"),
    ("canberra.3", "The sum of those differences, each over the sum of its frequencies"),
    ("braycurtis.3", "1 - s1"),
    ("google.3", "1 - shared k-mers over the larger number of k-mers"),
    ("pearson.3", "1 - the correlation of the k-mer frequencies"),
    ("hamming.3", "The number of distinct k-mers that only one sequence has"),
    ("jaccard.3", "Jaccard distance of the sets of k-mers"),
    ("dice.3", "Dice distance of the sets of k-mers"),
];

/// One kind of measure in the [`catalogue`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// A name that parses. Others of its kind have other numbers or matrices.
    pub name: &'static str,
    /// What it scores, in a line.
    pub summary: &'static str,
    /// Whether it is a distance or a similarity, and its range.
    pub properties: Properties,
}

/// Every kind of [`Method`]. It loads no language model.
pub fn catalogue() -> Vec<Entry> {
    let entry = |&(name, summary): &(&'static str, &'static str)| {
        let method: Method = name.parse().expect("these are all names of methods");
        Entry { name, summary, properties: method.properties() }
    };
    let model = cfg!(feature = "embed").then(|| Entry {
        name: "esm",
        summary: "Cosine of ESM-2 embeddings; esm.8m, esm.150m and esm.650m are other sizes",
        properties: Properties::kernel().within(-1.0..=1.0),
    });
    KINDS.iter().map(entry).chain(model).collect()
}

#[cfg(test)]
mod tests {
    use protmetric_distance::Statistic;

    use super::*;

    #[test]
    fn it_lists_every_k_mer_measure_and_kernel() {
        let listed = Vec::from_iter(catalogue().iter().filter_map(|x| x.name.split('.').next()));
        let statistics = Statistic::ALL.iter().map(Statistic::to_string);
        for kind in statistics.chain(protmetric_kernel::FAMILIES.iter().map(|x| x.to_string())) {
            assert!(listed.contains(&&*kind), "{kind}");
        }
    }
}
