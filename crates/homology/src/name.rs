use std::sync::Arc;

use protmetric_kernel::{Error, Kernel, KernelSum, by_name};

use crate::{Outline, Remote, Soft, fold};

/// Parses `fold`, `soft`, `outline`, `remote`, a [k-mer kernel](by_name), or a weighted sum of them.
///
/// # Errors
///
/// If a name is no kernel's, or a weight is not a number above 0.
pub fn kernel_by_name(name: &str) -> Result<KernelSum, Error> {
    kernel_by_name_or(name, by_name)
}

/// As [`kernel_by_name`], with `other` in the place of [`by_name`].
///
/// # Errors
///
/// If `other` fails, or a weight is not a number above 0.
#[doc(hidden)]
pub fn kernel_by_name_or(
    name: &str,
    other: impl Fn(&str) -> Result<Arc<dyn Kernel>, Error>,
) -> Result<KernelSum, Error> {
    if name.trim().eq_ignore_ascii_case("fold") {
        return Ok(fold());
    }
    // `fold` is a sum itself, so its parts share its weight.
    let spell_out = |term: &str| {
        let (weight, name) = term.split_once('*').unwrap_or(("1", term));
        match (weight.trim().parse::<f64>(), &*name.trim().to_ascii_lowercase()) {
            (Ok(weight), "fold") => (fold().parts())
                .map(|(share, kernel)| format!("{}*{}", weight * share, kernel.name()))
                .collect(),
            _ => vec![term.to_owned()],
        }
    };
    let terms: Vec<_> = name.split('+').flat_map(spell_out).collect();
    KernelSum::parse_with(&terms.join("+"), |name| match &*name.to_ascii_lowercase() {
        "soft" => Ok(Arc::new(Soft) as Arc<dyn Kernel>),
        "outline" => Ok(Arc::new(Outline)),
        "remote" => Ok(Arc::new(Remote::default())),
        _ => other(name),
    })
}
