//! Draws ROC curves, charts, heat maps, trees and networks from plain data, as SVG strings.
//!
//! | Figure | Type |
//! |---|---|
//! | ROC curves | [`Chart::roc`] |
//! | How many families pass each ROC score, by method | [`Chart::families_above`] |
//! | A score along a sequence, with regions | [`Chart::profile`] |
//! | Learning curves; binned means with fitted curves | [`Chart::new`] and [`Series`] |
//! | Grouped bars, such as gains in AUC | [`Chart::bars`] |
//! | A sequence logo | [`Chart::logo`], or [`Panels::logo`] in several lines |
//! | Several charts under one legend | [`Panels`] |
//! | A matrix | [`HeatMap`] |
//! | A phylogram or cladogram, straight or round | [`Tree`] |
//! | A graph or a map, with names and captions | [`Network`], and [`layout()`] for its points |
//!
//! ```
//! use protmetric_plot::{Chart, Series};
//!
//! let curve = [(0.0, 0.0), (0.1, 0.7), (1.0, 1.0)];
//! let svg = Chart::roc().series(Series::line("gsm.2 (AUC 0.80)", curve)).to_svg()?;
//! assert!(svg.contains("gsm.2 (AUC 0.80)"));
//! # Ok::<(), protmetric_plot::Error>(())
//! ```
//!
//! A figure grows to hold its contents, so names are never cut. They stay text that can be searched
//! and edited; only control characters, which XML cannot hold, are replaced. The same data give the
//! same figure. Time is linear in the data, except for the [`layout()`] of a [`Network`].

mod axis;
mod canvas;
mod chart;
mod error;
mod heat_map;
mod layout;
mod legend;
mod logo;
mod network;
mod panels;
mod presets;
mod series;
mod text;
mod tree;

pub use axis::Axis;
pub use chart::Chart;
pub use error::Error;
pub use heat_map::HeatMap;
pub use layout::layout;
pub use network::Network;
pub use panels::Panels;
pub use series::Series;
pub use tree::{Tree, TreeNode};
