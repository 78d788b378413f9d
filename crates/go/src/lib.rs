//! Semantic similarity of proteins, domains or terms, on the Gene Ontology (GO) or any OBO ontology.
//!
//! An *entity* is anything that is annotated with terms, and its *subgraph* is those terms with all
//! their ancestors. A *namespace* is one of GO's three aspects: function, process or component.
//!
//! ```
//! use protmetric_go::{Annotations, Aspect, Model, Ontology};
//! use protmetric_pairwise::Run;
//!
//! let obo = "[Term]\nid: X:1\n[Term]\nid: X:2\nis_a: X:1\n[Term]\nid: X:3\nis_a: X:2\n\
//!            [Term]\nid: X:4\nis_a: X:1\n";
//! let ontology = Ontology::read(obo.as_bytes())?;
//! let annotations = Annotations::read("a X:3\nb X:4\nc X:2\n".as_bytes(), &ontology)?;
//!
//! let model = Model::fit(&annotations, &Aspect::All, "blend".parse()?)?;
//! let scorer = model.matrix_scorer(annotations.entities())?;
//! let nearest = Run::new().nearest(&scorer, 1)?;
//! let entities = scorer.rows().pick(annotations.entities());
//! assert_eq!(entities[nearest[0][0].column].id(), "c");
//! # Ok::<(), protmetric_go::Error>(())
//! ```
//!
//! | Step | Type |
//! |---|---|
//! | Read an ontology | [`Ontology`] |
//! | Read, filter or pool annotations | [`Annotations`], [`Builder`], [`Report`], [`Domain`] |
//! | Count how often terms are used, for information content (IC) and edge weights | [`UnifiedGraph`] |
//! | Choose a measure by name | [`Measure`] |
//! | Compare terms, entities or new entities | [`Model`], [`Comparison`], [`References`](protmetric_pairwise::References) |
//! | Compare any number of entities in bounded memory | [`Batches`] |
//! | See which term matched which | [`Explanation`] |
//! | Build, cluster and export a similarity network | [`Universe`] |
//! | Turn a gene list into a labelled map | [`Map`] |
//! | Find a list's enriched terms, and group the redundant ones | [`Background`], [`TermGroups`], [`Slim`] |
//! | Write annotations for other tools | [`Writer`] |
//!
//! # Which measure
//!
//! Take the default, `blend`: on yeast and human it agrees best with sequence similarity, shared
//! domains and interactions.
//! The kernels (`diffusion.7`, `laplacian`, `lle`) give distances, on a graph in which rarely
//! used edges are short. Expect them to follow sequence similarity and interactions better than
//! `geodesic` does, and no better than the classic similarities such as `lin` and `simgic`.
//! [`Measure`] lists every name.
//!
//! # Cost
//!
//! A scorer precomputes tables for the entities that it is given, in the current rayon pool. For n
//! entities with t terms among them it holds 8nt bytes, and a kernel is applied to t vectors, and takes another 4t²
//! bytes meanwhile: about 2 GB and 1 GB for biological process in human. [`Batches`] bounds the first. A pair then costs one addition
//! for each of its terms. One pair alone costs only the columns of its own terms.
//!
//! # Sources
//!
//! The kernels, the unified graph and the universe are from Lerman and Shakhnovich (2007), "Defining
//! functional distance using manifold embeddings of gene ontology annotations", PNAS 104:11334. The
//! copy that we worked from lacks its equations, so the kernels follow its prose. Taking the mean of
//! the two directed means between entities is our choice.

mod annotations;
mod enrichment;
mod error;
mod explain;
mod graph;
mod lists;
mod measure;
mod model;
mod ontology;
mod score;
mod universe;

pub use annotations::{
    Annotation, Annotations, Builder, Domain, Entity, Evidence, EvidenceFilter, Export, Format,
    Key, Qualifier, Report, Statement, Tally, Writer,
};
pub use enrichment::{
    Background, Enriched, Enrichment, EnrichmentSettings, Slim, TermGroups, TermList,
};
pub use error::Error;
pub use explain::{Explanation, Match, Matching};
pub use graph::{Namespace, UnifiedGraph};
pub use measure::{Base, Combine, Measure, Terms, Weights};
pub use model::Model;
pub use ontology::{Aspect, Omitted, Ontology, Resolved, Term};
pub use protmetric_diffusion::MetricKind;
pub use score::{Batches, Comparison};
pub use universe::{Bridge, Cluster, Convergence, Link, Map, Threshold, Universe};
