use std::fmt::{self, Formatter, Write};

use super::SUPPORT_TAG;
use crate::{Node, Tree};

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (position, node) in self.nodes.iter().enumerate() {
            if node.parent.is_some_and(|parent| parent + 1 != position) {
                f.write_char(',')?;
            }
            if !node.is_leaf() {
                f.write_char('(')?;
                continue;
            }
            write_node(f, node)?;
            let mut above = node.parent;
            while let Some(inner) = above.filter(|&up| up + self.nodes[up].descendants == position)
            {
                f.write_char(')')?;
                write_node(f, &self.nodes[inner])?;
                above = self.nodes[inner].parent;
            }
        }
        f.write_char(';')
    }
}

fn write_node(f: &mut Formatter<'_>, node: &Node) -> fmt::Result {
    if let Some(name) = &node.name {
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || ".-|/".contains(c));
        if is_plain && (node.is_leaf() || name.parse::<f64>().is_err()) {
            f.write_str(name)?;
        } else {
            write!(f, "'{}'", name.replace('\'', "''"))?;
        }
    }
    match node.support.map(|support| rounded(support, f.precision())) {
        Some(support) if node.name.is_some() => write!(f, "[{SUPPORT_TAG}{support}]")?,
        Some(support) => write!(f, "{support}")?,
        None => {}
    }
    match node.length.map(|length| rounded(length, f.precision())) {
        Some(length) if length == 0.0 || (1e-6..1e16).contains(&length.abs()) => {
            write!(f, ":{length}")
        }
        Some(length) => write!(f, ":{length:e}"),
        None => Ok(()),
    }
}

/// The number to so many decimals, which then prints without trailing zeros or a `-0`.
fn rounded(number: f64, decimals: Option<usize>) -> f64 {
    decimals.and_then(|decimals| format!("{number:.decimals$}").parse().ok()).unwrap_or(number)
        + 0.0
}
