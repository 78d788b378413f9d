mod lettering;
mod room;

use self::lettering::{Lettering, central};
use crate::canvas::{Canvas, Pen, Point};
use crate::error::{Error, count, drawable};
use crate::legend::{Legend, Style};
use crate::text::Font;

/// Up to this many nodes, the figure is large enough for most of their names.
const FEW: usize = 600;

/// A drawing of a network or a map, with its nodes coloured by label or by group.
///
/// Captions and then names are written wherever they hide no other text, the earlier ones first.
///
/// ```
/// use protmetric_plot::Network;
///
/// let svg = Network::new(["ligase", "ligase", "kinase", ""], [(0, 1), (1, 2)])
///     .names(["PF09334", "PF01409", "", ""])
///     .group("tRNA aminoacylation", [0, 1])
///     .to_svg()?;
/// # Ok::<(), protmetric_plot::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Network {
    labels: Vec<String>,
    edges: Vec<(usize, usize)>,
    names: Option<Vec<String>>,
    positions: Option<Vec<[f64; 2]>>,
    sizes: Option<Vec<f64>>,
    groups: Vec<(String, Vec<usize>)>,
    title: String,
}

impl Network {
    /// A node for each label (an empty one is grey), and edges between positions in that list.
    pub fn new(
        labels: impl IntoIterator<Item = impl Into<String>>,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Self {
        Self { edges: edges.into_iter().collect(), ..Self::default() }.labels(labels)
    }

    /// Gives the nodes other labels.
    #[must_use]
    pub fn labels(self, labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { labels: labels.into_iter().map(Into::into).collect(), ..self }
    }

    /// Gives each node a name, which is written beside it if it fits.
    #[must_use]
    pub fn names(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { names: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// Puts the nodes at these points, with y running up, and not where [`layout`](crate::layout())
    /// would.
    #[must_use]
    pub fn positions(self, positions: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self { positions: Some(positions.into_iter().collect()), ..self }
    }

    /// Makes each node's area grow with a value of 0 or more.
    #[must_use]
    pub fn sizes(self, sizes: impl IntoIterator<Item = f64>) -> Self {
        Self { sizes: Some(sizes.into_iter().collect()), ..self }
    }

    /// Adds a group of nodes with its caption. If no node has a label, each group has a colour.
    #[must_use]
    pub fn group(
        mut self,
        caption: impl Into<String>,
        nodes: impl IntoIterator<Item = usize>,
    ) -> Self {
        self.groups.push((caption.into(), nodes.into_iter().collect()));
        self
    }

    /// Sets the title.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Draws the figure.
    ///
    /// # Errors
    /// If there is no node, an edge or a group leads to none, a position or a size is not finite,
    /// or the names, positions or sizes are not one for each node.
    pub fn to_svg(&self) -> Result<String, Error> {
        self.check()?;
        let (nodes, mut canvas) = (self.labels.len(), Canvas::default());
        let (points, radii) = self.markers()?;
        let width = if self.edges.len() > 2000 { 0.2 } else { 0.5 };
        let edges = self.edges.iter().map(|&(a, b)| [points[a], points[b]]);
        canvas.lines(edges, Pen { colour: "#ccc", width, dashes: None });

        let legend = Legend::of_labels(self.labels.iter().map(String::as_str));
        let mut styles: Vec<_> = self.labels.iter().map(|label| legend.style(label)).collect();
        let is_by_group = styles.iter().all(Option::is_none);
        let places = |members: &[usize]| Vec::from_iter(members.iter().map(|&node| points[node]));
        let centres =
            self.groups.iter().map(|group| central(&places(&group.1)).unwrap_or_default());
        let group_styles = Style::apart(centres);
        for ((_, members), &style) in self.groups.iter().zip(&group_styles).filter(|_| is_by_group)
        {
            members.iter().for_each(|&node| styles[node] = Some(style));
        }
        // Grey nodes first, so that they hide no other.
        let mut order: Vec<usize> = (0..nodes).collect();
        order.sort_by_key(|&node| styles[node].is_some());
        for node in order {
            styles[node].unwrap_or(Style::FAINT).marker(&mut canvas, points[node], radii[node]);
        }

        let mut lettering = Lettering::new(&points, &radii, nodes > FEW);
        // Captions keep clear of the names, where there is room for both.
        let (early, late) = if nodes > FEW { (0, nodes) } else { (nodes, 0) };
        let names = || self.names.iter().flatten().zip(&points).zip(&radii);
        for ((name, &point), &radius) in names().take(early) {
            lettering.name(&mut canvas, name, point, radius);
        }
        let largest = radii.iter().copied().fold(0.0, f64::max);
        for ((caption, members), style) in self.groups.iter().zip(group_styles) {
            let colour = if is_by_group && nodes <= FEW { style.colour } else { "#000" };
            // Where nodes differ in size, the large ones have the prominent captions.
            let bold = members.iter().any(|&node| 2.0 * radii[node] > largest);
            let font = Font { colour, size: if bold { 12.0 } else { 10.0 }, bold, ..Font::LABEL };
            lettering.caption(&mut canvas, caption, &places(members), font);
        }
        for ((name, &point), &radius) in names().take(late) {
            lettering.name(&mut canvas, name, point, radius);
        }
        canvas.title(canvas.bounds.left.midpoint(canvas.bounds.right), &self.title);
        let has_grey = self.labels.iter().any(String::is_empty);
        if has_grey { legend.with_rest("others") } else { legend }.draw(&mut canvas, 0.0);
        Ok(canvas.into_svg())
    }

    fn check(&self) -> Result<(), Error> {
        let nodes = self.labels.len();
        let ends = self.edges.iter().map(|&(a, b)| a.max(b));
        let members = self.groups.iter().flat_map(|group| group.1.iter().copied());
        if let Some(node) = ends.chain(members).find(|&node| node >= nodes) {
            return Err(Error::NoSuchNode { node, nodes });
        } else if nodes == 0 {
            return Err(Error::Empty);
        }
        count("names", nodes, self.names.as_ref().map_or(nodes, Vec::len))?;
        count("positions", nodes, self.positions.as_ref().map_or(nodes, Vec::len))?;
        count("sizes", nodes, self.sizes.as_ref().map_or(nodes, Vec::len))?;
        let values = self.positions.iter().flatten().flatten().chain(self.sizes.iter().flatten());
        values.copied().try_for_each(|value| drawable(value, || "a node".into()).map(drop))
    }

    /// Each node's centre and radius, in pixels.
    fn markers(&self) -> Result<(Vec<Point>, Vec<f64>), Error> {
        let nodes = self.labels.len();
        let links = || Vec::from_iter(self.edges.iter().map(|&(a, b)| (a, b, 1.0)));
        let positions =
            self.positions.clone().map_or_else(|| crate::layout(nodes, &links()), Ok)?;
        let along = |axis: usize| positions.iter().map(move |point| point[axis]);
        let low = [0, 1].map(|axis| along(axis).fold(f64::MAX, f64::min));
        let high = [0, 1].map(|axis| along(axis).fold(f64::MIN, f64::max));
        let extent = (high[0] - low[0]).max(high[1] - low[1]).max(1e-100);

        let root = (nodes as f64).sqrt();
        let for_names = if self.names.is_some() { 72.0 } else { 40.0 } * root;
        let for_captions = 130.0 * (self.groups.len() as f64).sqrt();
        let side = for_names.max(for_captions).min(1400.0_f64.max(13.0 * root));
        let place =
            |[x, y]: &[f64; 2]| ((x - low[0]) / extent * side, (high[1] - y) / extent * side);

        let spacing = side / root / 2.4;
        let largest = self.sizes.iter().flatten().fold(f64::MIN_POSITIVE, |a, &b| a.max(b));
        let radius = |node: usize| match &self.sizes {
            Some(sizes) => {
                2.0 + (0.4 * spacing).min(11.0) * (sizes[node].max(0.0) / largest).sqrt()
            }
            None => (0.36 * spacing).min(4.0),
        };
        Ok((positions.iter().map(place).collect(), (0..nodes).map(radius).collect()))
    }
}
