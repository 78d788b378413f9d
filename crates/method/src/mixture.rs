//! The weighted mean of any measures, such as `80*esm+segment`.

use std::sync::Arc;

use protmetric_alphabet::Sequence;
use protmetric_kernel as kernel;
use protmetric_pairwise::{BoxedError, Compare, Prepared, Properties, Run, Scorer, adapt};

use crate::{Method, MethodError};

/// Parts with their shares, which sum to 1.
#[derive(Clone)]
struct Mixture<P>(Vec<(f64, P)>);

pub(crate) fn parse(name: &str, run: Run<'static>) -> Result<Method, MethodError> {
    let (mut parts, mut names) = (Vec::new(), Vec::new());
    for term in name.split('+') {
        let (weight, part) = term.rsplit_once('*').unwrap_or(("1", term));
        let weight =
            weight.trim().parse().ok().filter(|&weight: &f64| weight > 0.0 && weight < 1e300);
        let (weight, part) = (weight.ok_or(kernel::Error::Weights)?, Method::watched(part, run)?);
        names.push(if weight == 1.0 { part.to_string() } else { format!("{weight}*{part}") });
        parts.push((weight, part));
    }
    if parts.iter().any(|part| part.1.properties().sense != parts[0].1.properties().sense) {
        return Err(MethodError::MixedSenses(name.into()));
    }
    let total: f64 = parts.iter().map(|part| part.0).sum();
    parts.iter_mut().for_each(|part| part.0 /= total);
    Ok(Method::new(names.join("+"), Mixture(parts)))
}

impl Compare<Sequence> for Mixture<Method> {
    fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, BoxedError> {
        self.0.iter().map(|(share, part)| Ok(share * Compare::between(part, x, y)?)).sum()
    }

    fn properties(&self) -> Properties {
        let mut all = self.0[0].1.properties().reaching(None).within(0.0..=0.0);
        for (share, part) in &self.0 {
            let (part, (low, high)) = (part.properties(), all.range.into_inner());
            all.range = low + share * part.range.start()..=high + share * part.range.end();
            all.is_symmetric &= part.is_symmetric;
            all.is_kernel &= part.is_kernel;
        }
        all
    }

    fn is_usable(&self, sequence: &Sequence) -> bool {
        self.0.iter().all(|part| part.1.is_usable(sequence))
    }

    fn index(&self, references: &[&Sequence]) -> Result<Arc<dyn Prepared<Sequence>>, BoxedError> {
        Ok(Arc::new(Mixture(self.each(|part| part.index(references))?)))
    }
}

impl<P> Mixture<P> {
    fn each<T>(
        &self,
        f: impl Fn(&P) -> Result<T, BoxedError>,
    ) -> Result<Vec<(f64, T)>, BoxedError> {
        self.0.iter().map(|(share, part)| Ok((*share, f(part)?))).collect()
    }
}

impl Prepared<Sequence> for Mixture<Arc<dyn Prepared<Sequence>>> {
    fn scorer(
        self: Arc<Self>,
        queries: Option<&[&Sequence]>,
    ) -> Result<Box<dyn Scorer>, BoxedError> {
        Ok(Box::new(adapt::weighted_sum(self.each(|part| part.clone().scorer(queries))?)?))
    }
}
