use protmetric_pairwise::{Run, Scorer};
use protmetric_plot::{Network, layout};

use crate::{Error, Model, Ontology, Term, TermList};

/// The nearest terms that hold each in its place on the map.
const NEIGHBOURS: usize = 6;

/// Redundant terms, gathered under one representative each, as REVIGO does.
///
/// Terms are taken in their order. Each joins the representative that is most like it, if that is
/// within a threshold, or else the first that is its descendant. Otherwise it becomes one. So no two
/// representatives are within the threshold, and each is the first term of its group.
///
/// ```
/// use protmetric_go::{Annotations, Aspect, Model, Ontology, TermGroups, TermList};
///
/// let obo = "[Term]\nid: X:1\n[Term]\nid: X:2\nis_a: X:1\n[Term]\nid: X:3\nis_a: X:2\n\
///            [Term]\nid: X:4\nis_a: X:1\n";
/// let ontology = Ontology::read(obo.as_bytes())?;
/// let model = Model::fit(&Annotations::builder(&ontology).finish(), &Aspect::All, "wang".parse()?)?;
/// let list = TermList::read("X:3\nX:4\nX:2\n".as_bytes(), &ontology)?;
/// let groups = TermGroups::new(&model, &list, 0.5)?;
/// assert_eq!(groups.representatives(), [0, 1, 0]);
/// assert!(groups.figure()?.to_svg()?.contains("X:4"));
/// # Ok::<(), protmetric_go::Error>(())
/// ```
#[derive(Debug)]
pub struct TermGroups {
    ontology: Ontology,
    list: TermList,
    scorer: crate::Comparison,
    representatives: Vec<usize>,
}

impl TermGroups {
    /// Groups terms whose score is `within` a threshold. One that nothing is annotated to is scored as
    /// its first [stand-in](crate::UnifiedGraph::stand_ins).
    ///
    /// # Errors
    ///
    /// If the threshold is NaN, or as for [`Model::term_scorer`].
    pub fn new(model: &Model, list: &TermList, within: f64) -> Result<Self, Error> {
        if within.is_nan() {
            return Err(protmetric_pairwise::Error::Threshold.into());
        }
        let (graph, terms) = (model.graph(), &list.terms);
        let stand_in = |&term: &Term| graph.stand_ins(term).first().copied().unwrap_or(term);
        let (scorer, ontology) = (model.term_scorer(terms.iter().map(stand_in))?, graph.ontology());
        let (sense, row) = (scorer.sense(), |term| scorer.rows().position_of(term));

        // Each representative, with its ancestors.
        let mut chosen: Vec<(usize, Vec<Term>)> = Vec::new();
        let mut representatives = Vec::new();
        for (own, term) in terms.iter().enumerate() {
            let scored = chosen
                .iter()
                .filter_map(|&(other, _)| Some((other, scorer.value(row(own)?, row(other)?)?)));
            let nearest = scored.min_by(|a, b| sense.order(a.1, b.1));
            let near =
                nearest.filter(|best| sense.order(best.1, within).is_le()).map(|best| best.0);
            let below = || Some(chosen.iter().find(|other| other.1.binary_search(term).is_ok())?.0);
            let found = near.or_else(below);
            chosen.extend(found.is_none().then(|| (own, ontology.subgraph([*term]))));
            representatives.push(found.unwrap_or(own));
        }
        Ok(Self { ontology: ontology.clone(), list: list.clone(), scorer, representatives })
    }

    /// For each term, the position of its representative in the list.
    pub fn representatives(&self) -> &[usize] {
        &self.representatives
    }

    /// A point for each term, near its group and the terms that are most like it.
    ///
    /// # Errors
    ///
    /// If a kernel of your own gives no number.
    pub fn coordinates(&self) -> Result<Vec<[f64; 2]>, Error> {
        let (kept, groups) = (self.scorer.rows().kept(), &self.representatives);
        let mut links =
            Vec::from_iter(groups.iter().enumerate().map(|(term, &to)| (term, to, 1.0)));
        for (&term, hits) in kept.iter().zip(Run::new().nearest(&self.scorer, NEIGHBOURS)?) {
            for (rank, hit) in hits.iter().filter(|hit| hit.score.is_finite()).enumerate() {
                let pull = if groups[term] == groups[kept[hit.column]] { 1.0 } else { 0.15 };
                links.push((term, kept[hit.column], pull / (1 + rank) as f64));
            }
        }
        Ok(layout(groups.len(), &links)?)
    }

    /// A map of the terms, coloured by namespace and sized by [weight](TermList::weights). Each is
    /// joined to its representative, which names the group.
    ///
    /// # Errors
    ///
    /// As for [`coordinates`](Self::coordinates).
    pub fn figure(&self) -> Result<Network, Error> {
        let (ontology, terms, groups) = (&self.ontology, &self.list.terms, &self.representatives);
        let namespaces = terms.iter().map(|&term| ontology.namespace(term).replace('_', " "));
        let mut figure = Network::new(namespaces, groups.iter().copied().enumerate())
            .positions(self.coordinates()?)
            .sizes(self.list.weights());
        for first in (0..terms.len()).filter(|&term| groups[term] == term) {
            figure = figure.group(ontology.title(terms[first]), [first]);
        }
        Ok(figure)
    }
}
