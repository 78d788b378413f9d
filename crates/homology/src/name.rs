use std::sync::Arc;

use protmetric_kernel::{Error, Kernel, KernelSum, by_name};

use crate::{Outline, Remote, Soft, fold};

/// Parses `fold`, `soft`, `outline`, `remote`, a [k-mer kernel](by_name), or a weighted sum of them.
///
/// # Errors
///
/// If a name is no kernel's, or a weight is not a number above 0.
pub fn kernel_by_name(name: &str) -> Result<KernelSum, Error> {
    let name = name.trim().to_ascii_lowercase();
    if name == "fold" {
        return Ok(fold());
    }
    // `fold` is a sum itself, so its parts share its weight.
    let spell_out = |term: &str| {
        let (weight, name) = term.split_once('*').unwrap_or(("1", term));
        match (weight.trim().parse::<f64>(), name.trim()) {
            (Ok(weight), "fold") => (fold().parts())
                .map(|(share, kernel)| format!("{}*{}", weight * share, kernel.name()))
                .collect(),
            _ => vec![term.to_owned()],
        }
    };
    let terms: Vec<_> = name.split('+').flat_map(spell_out).collect();
    KernelSum::parse_with(&terms.join("+"), |name| match name {
        "soft" => Ok(Arc::new(Soft) as Arc<dyn Kernel>),
        "outline" => Ok(Arc::new(Outline)),
        "remote" => Ok(Arc::new(Remote::default())),
        _ => by_name(name),
    })
}
