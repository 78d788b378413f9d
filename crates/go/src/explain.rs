use protmetric_pairwise::Scorer;

use crate::{Entity, Error, Model, Term, score::Side};

/// The term matches behind the score of two entities, from [`Model::explain`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// Their score, or `None` if either has no usable term.
    pub score: Option<f64>,
    /// The matches in each namespace that they share.
    pub namespaces: Vec<Matching>,
    /// Their terms that the graph lacks, each with the terms that stood in for it, if any.
    pub stand_ins: Vec<(Term, Vec<Term>)>,
}

/// Which term matched which in one namespace, the most specific first.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Matching {
    /// The namespace's name.
    pub namespace: String,
    /// The first entity's terms, each with its best match in the second.
    pub forward: Vec<Match>,
    /// The second entity's terms, each with its best match in the first.
    pub backward: Vec<Match>,
}

/// A term and the other entity's term that is most like it.
///
/// Of equally good ones, that is the term itself or else the most specific. `simgic` and `simui` count
/// only the terms that match themselves; the other matches show where the subgraphs come closest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Match {
    /// The term.
    pub term: Term,
    /// Whether the entity is annotated to it, and not only to a descendant.
    pub direct: bool,
    /// Its best match.
    pub best: Term,
    /// The score between the two.
    pub score: f64,
}

impl Model {
    /// Lists each term of two entities with its best match in the other.
    ///
    /// ```
    /// use protmetric_go::{Annotations, Aspect, Model, Ontology};
    ///
    /// let obo = "[Term]\nid: X:1\n[Term]\nid: X:2\nis_a: X:1\n[Term]\nid: X:3\nis_a: X:2\n\
    ///            [Term]\nid: X:4\nis_a: X:1\n";
    /// let ontology = Ontology::read(obo.as_bytes())?;
    /// let annotations = Annotations::read("a X:3\nb X:2 X:4\nc X:4\n".as_bytes(), &ontology)?;
    /// let model = Model::fit(&annotations, &Aspect::All, "lin".parse()?)?;
    /// let why = model.explain(&annotations.entities()[0], &annotations.entities()[1])?;
    /// let first = why.namespaces[0].forward[0];
    /// assert_eq!([first.term, first.best].map(|term| ontology.id(term)), ["X:3", "X:2"]);
    /// # Ok::<(), protmetric_go::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`score`](Self::score).
    pub fn explain(&self, x: &Entity, y: &Entity) -> Result<Explanation, Error> {
        let (graph, side) = (self.graph(), Side::of_entities(self, [x, y])?);
        let mut namespaces = Vec::new();
        for (space, sets) in graph.namespaces().iter().zip(&side.spaces) {
            if sets.annotated() != [true; 2] {
                continue;
            }
            let nodes = sets.matched.items();
            let term = |at: usize| space.terms()[nodes[at] as usize];
            let scorer = self.term_scorer((0..nodes.len()).map(term))?;
            let ranges = [0..sets.matched[0].len(), sets.matched[0].len()..nodes.len()];
            let [forward, backward] = [0, 1].map(|own| {
                let matched = |at: usize| {
                    let best = ranges[1 - own].clone().rev().min_by(|&a, &b| {
                        let by_score =
                            scorer.sense().order(scorer.score(at, a), scorer.score(at, b));
                        by_score.then((nodes[b] == nodes[at]).cmp(&(nodes[a] == nodes[at])))
                    })?;
                    let direct = sets.direct[own].contains(&nodes[at]);
                    Some(Match {
                        term: term(at),
                        direct,
                        best: term(best),
                        score: scorer.score(at, best),
                    })
                };
                ranges[own].clone().rev().filter_map(matched).collect()
            });
            namespaces.push(Matching { namespace: space.name().into(), forward, backward });
        }
        let mut lacking: Vec<Term> = [x.terms(), y.terms()].concat();
        lacking.retain(|&term| graph.locate(term).is_none() && graph.covers(term));
        lacking.sort_unstable();
        lacking.dedup();
        let stand_ins = lacking.into_iter().map(|term| (term, graph.stand_ins(term))).collect();
        Ok(Explanation { score: self.score(x, y)?, namespaces, stand_ins })
    }
}
