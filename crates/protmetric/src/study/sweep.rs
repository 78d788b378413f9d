use rayon::prelude::*;

use super::{Error, Study, Verdict};
use crate::{
    Method,
    alphabet::StandardMatrix,
    distance::{Comparison, Counted, Statistic},
};

/// Up to so many proteins, each thread has memory for a space of its own.
const FEW: usize = 256;

/// The word lengths of the sweep.
pub(super) const LENGTHS: [usize; 4] = [1, 2, 3, 4];

/// The study of Dai and Wang (2008), from [`Study::sweep`].
///
/// It has every word measure for k = 1 to 4, plain and on the sequence space of ten matrices; `nw`
/// and `sw` under those matrices with linear gaps (8, 8) and affine ones (8, 1); and `identity.b62`.
/// The best of so many on the same proteins is flattered by the choice.
#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    /// The word measures come first, by k, then space, then measure.
    verdicts: Vec<Verdict>,
}

/// Where a word measure stands in the sweep.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Setting {
    pub statistic: Statistic,
    pub k: usize,
    pub matrix: Option<StandardMatrix>,
}

impl Setting {
    pub fn all() -> impl Iterator<Item = Self> {
        let matrices = || [None].into_iter().chain(StandardMatrix::ALL.map(Some));
        let spaces =
            LENGTHS.into_iter().flat_map(move |k| matrices().map(move |matrix| (k, matrix)));
        spaces.flat_map(|(k, matrix)| {
            Statistic::ALL.iter().map(move |&statistic| Self { statistic, k, matrix })
        })
    }

    pub fn name(self) -> String {
        let Self { statistic, k, matrix } = self;
        matrix.map_or_else(
            || format!("{statistic}.{k}"),
            |matrix| format!("{statistic}.{k}.{matrix}"),
        )
    }
}

impl Study<'_> {
    /// Judges all of [`Sweep::methods`], counting the words of each space once.
    ///
    /// # Errors
    ///
    /// As for [`judge`](Self::judge). Every sequence needs four known letters in a row.
    pub fn sweep(&self) -> Result<Sweep, Error> {
        let methods = Sweep::methods();
        let groups = methods.chunks(Statistic::ALL.len());
        // A few proteins cannot keep the threads busy, but several spaces of them can.
        let at_once = if self.items.len() <= FEW { groups.len() } else { 1 };
        let mut verdicts = Vec::new();
        for groups in Vec::from_iter(groups).chunks(at_once) {
            let judged = groups.par_iter().with_max_len(1).map(|group| self.judge_alike(group));
            verdicts.extend(judged.collect::<Result<Vec<_>, _>>()?.concat());
        }
        Ok(Sweep { verdicts })
    }

    /// Evaluates measures that all count the same words, or that count none.
    fn judge_alike(&self, methods: &[Method]) -> Result<Vec<Verdict>, Error> {
        let words: Option<Vec<&Comparison>> = methods.iter().map(Method::downcast_ref).collect();
        let count =
            |words: &[&Comparison]| Counted::new(words[0].vectoriser.clone(), &self.items).ok();
        // If the counts cannot be held, each measure takes its own route, or says why not.
        let Some((mut counted, words)) = words.and_then(|words| Some((count(&words)?, words)))
        else {
            return self.judge(methods);
        };
        let judge = |(method, words): (&Method, &Comparison)| match counted
            .all_pairs(words.measure.clone())
        {
            Ok(scorer) => self.judge_scorer(method.to_string(), &scorer),
            Err(_) => self.judge_measure(method),
        };
        methods.iter().zip(words).map(judge).collect()
    }
}

impl Sweep {
    /// What it judges.
    pub fn methods() -> Vec<Method> {
        let gapped = |matrix| {
            ["nw", "sw"].map(|mode| [8, 1].map(|extend| format!("{mode}.{matrix}.8.{extend}")))
        };
        let aligners = StandardMatrix::ALL.into_iter().flat_map(gapped).flatten();
        let names =
            Setting::all().map(Setting::name).chain(aligners).chain(["identity.b62".into()]);
        names.map(|name| name.parse().expect("these are all names of methods")).collect()
    }

    /// A verdict for each of the [`methods`](Self::methods).
    pub fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }

    /// DAUC, what a sequence space adds: the AUC of a name such as `gsm.3.b40`, less that of `gsm.3`.
    ///
    /// `None` if the name has no sequence space, or the sweep lacks it or the level.
    pub fn dauc(&self, name: &str, level: usize) -> Option<f64> {
        let setting = self.in_space(name)?;
        Some(self.auc(setting, level)? - self.auc(Setting { matrix: None, ..setting }, level)?)
    }

    /// MAUC, the best that a measure does under a matrix: for a name such as `gsm.3.b40`, the
    /// largest AUC from `gsm.1.b40` to `gsm.4.b40`. `None` as for [`dauc`](Self::dauc).
    pub fn mauc(&self, name: &str, level: usize) -> Option<f64> {
        let setting = self.in_space(name)?;
        LENGTHS
            .into_iter()
            .filter_map(|k| self.auc(Setting { k, ..setting }, level))
            .reduce(f64::max)
    }

    fn in_space(&self, name: &str) -> Option<Setting> {
        let position = self.verdicts.iter().position(|verdict| verdict.name == name)?;
        Setting::all().nth(position).filter(|setting| setting.matrix.is_some())
    }

    fn auc(&self, setting: Setting, level: usize) -> Option<f64> {
        let verdict = &self.verdicts[Setting::all().position(|other| other == setting)?];
        Some(verdict.at(level)?.auc)
    }
}
