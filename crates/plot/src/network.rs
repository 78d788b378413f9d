use crate::canvas::{Canvas, Pen};
use crate::error::{Error, count};
use crate::legend::{Legend, Style};
use crate::springs;
use crate::text::Font;

/// A drawing of a network, with its nodes coloured by label.
///
/// A force-directed layout places each connected component, in time linear in nodes plus edges with
/// a large constant: about 50,000 steps for each node.
///
/// ```
/// use protmetric_plot::Network;
///
/// let svg = Network::new(["ligase", "ligase", "kinase", ""], [(0, 1), (1, 2)])
///     .names(["PF09334", "PF01409", "", ""])
///     .to_svg()?;
/// # Ok::<(), protmetric_plot::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    labels: Vec<String>,
    edges: Vec<(usize, usize)>,
    names: Option<Vec<String>>,
    title: String,
}

impl Network {
    /// A node for each label (an empty one is grey), and edges between positions in that list.
    pub fn new(
        labels: impl IntoIterator<Item = impl Into<String>>,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Self {
        let labels = labels.into_iter().map(Into::into).collect();
        Self { labels, edges: edges.into_iter().collect(), names: None, title: String::new() }
    }

    /// Writes a name beside each node. In a crowded graph, leave all but a few empty.
    #[must_use]
    pub fn names(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { names: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// Sets the title.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Lays the graph out and draws it.
    ///
    /// # Errors
    /// If there is no node, an edge leads to none, or the names are not one for each node.
    pub fn to_svg(&self) -> Result<String, Error> {
        let nodes = self.labels.len();
        if let Some(node) = self.edges.iter().map(|&(a, b)| a.max(b)).find(|&end| end >= nodes) {
            return Err(Error::NoSuchNode { node, nodes });
        }
        if nodes == 0 {
            return Err(Error::Empty);
        }
        count("names", nodes, self.names.as_ref().map_or(nodes, Vec::len))?;

        let mut points = springs::positions(nodes, &self.edges);
        let side = points.iter().map(|&(x, y)| x.max(y)).fold(1.0, f64::max);
        let zoom = (360.0 / side).clamp(1.0, 5.0);
        points.iter_mut().for_each(|point| *point = (point.0 * zoom, point.1 * zoom));

        let mut canvas = Canvas::default();
        let width = if self.edges.len() > 5 * nodes { 0.25 } else { 0.7 };
        let edges = self.edges.iter().map(|&(a, b)| [points[a], points[b]]);
        canvas.lines(edges, Pen { colour: "#bbb", width, dashes: None });
        let legend = Legend::of_labels(self.labels.iter().map(String::as_str));
        // Grey nodes first, so that they hide no labelled one.
        let mut markers: Vec<_> =
            self.labels.iter().map(|l| legend.style(l)).zip(&points).collect();
        markers.sort_by_key(|(style, _)| style.is_some());
        for (style, &point) in markers {
            style.unwrap_or(Style::UNNAMED).marker(&mut canvas, point, 3.0);
        }
        for (name, &(x, y)) in self.names.iter().flatten().zip(&points) {
            canvas.text((x + 5.0, y), name, Font::SMALL);
        }
        canvas.title(canvas.bounds.right / 2.0, &self.title);
        let has_grey = self.labels.iter().any(String::is_empty);
        if has_grey { legend.with_rest("others") } else { legend }.draw(&mut canvas, 0.0);
        Ok(canvas.into_svg())
    }
}
