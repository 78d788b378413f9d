mod layout;
mod page;

use self::{layout::Layout, page::Page};
use crate::Error;
use crate::axis::{number, round_step};
use crate::canvas::{Canvas, Pen};
use crate::legend::Legend;
use crate::text::Font;

const SUPPORT: Font = Font { size: 7.5, colour: "#555", backed: true, ..Font::SMALL };

/// A node of a [`Tree`], with the branch that leads to it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TreeNode {
    /// The position of its parent; `None` for the root.
    pub parent: Option<usize>,
    /// The branch's length. A negative one is drawn as 0.
    pub length: f64,
    /// The branch's support, in percent. It is shown for inner branches.
    pub support: Option<f64>,
    /// The name, shown for leaves.
    pub name: String,
    /// The group that colours a leaf, and any clade that holds no other. Empty for none.
    pub label: String,
}

/// A drawing of a rooted phylogenetic tree, of any depth. Siblings keep their order.
///
/// ```
/// use protmetric_plot::{Tree, TreeNode};
///
/// let leaf = |parent, name: &str, label: &str| TreeNode {
///     parent: Some(parent),
///     length: 0.2,
///     name: name.into(),
///     label: label.into(),
///     support: None,
/// };
/// let nodes = [
///     TreeNode::default(),
///     TreeNode { parent: Some(0), length: 0.1, support: Some(97.0), ..TreeNode::default() },
///     leaf(1, "SMC1_YEAST", "SMC1"),
///     leaf(1, "SMC1A_HUMAN", "SMC1"),
///     leaf(0, "SMC2_YEAST", "SMC2"),
/// ];
/// assert!(Tree::new(nodes).cladogram().to_svg()?.contains(">97<"));
/// # Ok::<(), protmetric_plot::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    nodes: Vec<TreeNode>,
    cladogram: bool,
    circular: bool,
    least_support: f64,
    title: String,
}

impl Tree {
    /// A phylogram of nodes in any order. Without any branch length it is drawn as a cladogram.
    pub fn new(nodes: impl IntoIterator<Item = TreeNode>) -> Self {
        let nodes: Vec<_> = nodes.into_iter().collect();
        let cladogram = nodes
            .iter()
            .all(|node| node.parent.is_none() || (f64::MIN..=0.0).contains(&node.length));
        Self { nodes, cladogram, circular: false, least_support: 50.0, title: String::new() }
    }

    /// Ignores branch lengths and lines the leaves up, which opens a tree that looks like a star.
    #[must_use]
    pub fn cladogram(self) -> Self {
        Self { cladogram: true, ..self }
    }

    /// Sets the leaves round a circle, which fits hundreds of them on a page.
    #[must_use]
    pub fn circular(self) -> Self {
        Self { circular: true, ..self }
    }

    /// Hides supports under this percentage; 50 by default.
    #[must_use]
    pub fn least_support(self, least_support: f64) -> Self {
        Self { least_support, ..self }
    }

    /// Sets the title.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Draws the tree.
    ///
    /// # Errors
    /// If the nodes are not one tree, or a length or support is not a finite number.
    pub fn to_svg(&self) -> Result<String, Error> {
        let layout = Layout::of(self)?;
        let spots = &layout.spots;
        let legend = Legend::of_labels(spots.iter().map(|spot| spot.label));
        let page = Page::new(&layout, self.circular);
        let mut canvas = Canvas::default();

        for (node, spot) in self.nodes.iter().zip(spots) {
            let style = legend.style(spot.label);
            let colour = style.map_or(Pen::INK.colour, |style| style.colour);
            if let Some(parent) = node.parent {
                canvas.line(
                    page.branch(&spots[parent], spot),
                    Pen { colour, width: 1.0, dashes: None },
                );
            }
            if spot.height == 0 {
                if let Some(style) = style {
                    style.marker(&mut canvas, page.point(page.reach(spot), spot.row), 2.5);
                }
                page.write(
                    &mut canvas,
                    spot,
                    (6.0, 0.0),
                    &node.name,
                    Font { colour, ..Font::SMALL },
                );
            }
        }
        for (node, spot) in self.nodes.iter().zip(spots) {
            let shown = spot.height > 0 && node.parent.is_some();
            if let Some(support) = node.support.filter(|&s| shown && s >= self.least_support) {
                page.write(&mut canvas, spot, (-1.5, -4.5), &format!("{support:.0}"), SUPPORT);
            }
        }

        if !self.cladogram {
            let step = round_step(layout.span / 12.0);
            let (x, y) = (canvas.bounds.left, canvas.bounds.bottom + 14.0);
            let end = x + step / layout.span * page.length;
            canvas.line([(x, y), (end, y)], Pen::INK);
            canvas.text((end + 5.0, y), &number(step, step, step), Font::SMALL);
        }
        let top = canvas.bounds.top;
        canvas.title(canvas.bounds.left.midpoint(canvas.bounds.right), &self.title);
        legend.draw(&mut canvas, top);
        Ok(canvas.into_svg())
    }
}
