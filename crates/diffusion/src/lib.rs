//! Distances between the nodes of a weighted graph, such as an ontology or an interaction network.
//!
//! Build a [`Graph`], and choose a [`MetricKind`]: a diffusion or other graph kernel, or the shortest
//! path. The resulting [`Metric`] gives distances, kernel values, and [`Coordinates`] that embed the
//! nodes in a few dimensions.
//!
//! ```
//! use protmetric_diffusion::{Graph, MetricKind, Metric};
//!
//! // A path whose edges have resistances 1, 1 and 2.
//! let graph = Graph::new(4, [(0, 1, 1.0), (1, 2, 1.0), (2, 3, 0.5)])?;
//! let metric = Metric::new(&graph, MetricKind::Laplacian)?;
//! assert!((metric.distance(0, 3)? - 2.0).abs() < 1e-12);
//!
//! let all = metric.distances(0..4)?.to_array()?;
//! assert_eq!(all[[3, 0]], metric.distance(0, 3)?);
//! # Ok::<(), protmetric_diffusion::Error>(())
//! ```
//!
//! # Which metric
//!
//! W holds the weights and D their row sums; P = D⁻¹W, S = D^-½ W D^-½ and L = D − W. A kernel K
//! gives the distance d(s, t) = √(Kss + Ktt − 2Kst).
//!
//! | [`MetricKind`] | Kernel | Paths that count | Cost of a column, for e edges |
//! |---|---|---|---|
//! | `lle` | λI − (I−P)ᵀ(I−P), centred | two steps | e |
//! | `diffusion.M` | S^(2M) | walks of exactly M steps | 2M·e |
//! | `lazy.M` | ((I+S)/2)^(2M) | walks of up to M steps | 2M·e |
//! | `heat.T` | exp(−T·L) | diffusion for a time T | about 6√(T·largest degree)·e |
//! | `laplacian` | L⁺ | all paths: d² is the effective resistance | the size of L's sparse factor |
//! | `geodesic` | none | the shortest path, an edge being 1/weight long | the same |
//!
//! On a tree or another nearly bipartite graph, `diffusion.M` puts neighbours far apart, and `lazy.M`
//! does not. Implement [`GraphKernel`], or call [`kernel_from_fn`], for a kernel of your own.
//!
//! No kernel is held as a matrix. A [`Table`] of m nodes takes m columns of the kernel and 4m² bytes,
//! one pair costs two columns, and a value has the same bits in every table, on any processor and any
//! number of threads. `laplacian` suits graphs that are close to trees or to planar; on a large random
//! graph its factor is dense.
//!
//! # Disconnected graphs
//!
//! The formulas hold as they stand, so kernel distances between components are finite, while
//! geodesics are infinite. A walk stays on a node that has no edge: P and S are 1 there.
//!
//! # Sources
//!
//! Lerman and Shakhnovich (2007), "Defining functional distance using manifold embeddings of gene
//! ontology annotations", PNAS 104:11334, apply the diffusion, Laplacian and LLE kernels to an ontology.

mod coordinates;
mod eigen;
mod elimination;
mod error;
mod geodesic;
mod graph;
mod kernel;
mod kind;
#[doc(hidden)]
pub mod lanes;
mod means;
mod metric;
mod table;

pub use coordinates::Coordinates;
pub use error::Error;
pub use graph::Graph;
pub use kernel::{GraphKernel, kernel_from_fn};
pub use kind::MetricKind;
pub use metric::Metric;
pub use table::Table;
