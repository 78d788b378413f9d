//! Searches proteins with profiles.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use protmetric_alphabet::Sequence;
use protmetric_pairwise::{Progress, Run};
use rayon::prelude::*;

use crate::{
    Domain, Error, Profile,
    scan::{Filters, Scanned, Scanner},
};

/// From this E-value on, all proteins pass the first filter.
const UNFILTERED: f64 = 500.0;
/// The p-value with which a protein passes the last filter in a search of any size.
const FORWARD: f64 = 1e-5;
/// The proteins in one thread's task.
const CHUNK: usize = 128;

/// Which hits a [`Search`] reports.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The largest E-value of a hit, for each profile; 0.01 by default.
    pub evalue: f64,
    /// Whether each profile's gathering threshold decides in its place, as in Pfam.
    pub gathering: bool,
    /// The number of proteins that E-values are for; by default, of those searched.
    pub database_size: Option<usize>,
    /// Whether to skip the first filter. That finds a few more remote hits, many times more slowly.
    pub exhaustive: bool,
    /// The share of unrelated proteins that pass the first filter.
    pub(crate) passing: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            evalue: 0.01,
            gathering: false,
            database_size: None,
            exhaustive: false,
            passing: 0.02,
        }
    }
}

/// A protein that matches a profile.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<T> {
    /// The protein, as it was given.
    pub protein: T,
    /// The profile's position among those of the search.
    pub profile: usize,
    /// The bit score of the whole protein, to which all its domains add.
    pub bits: f64,
    /// The number of proteins that would score as high by chance.
    pub evalue: f64,
    /// The domains that pass the threshold alone, in order; if there is none, the best.
    pub domains: Vec<Domain>,
}

/// A search with some profiles, which takes the proteins in batches and keeps only the hits.
///
/// The result does not depend on the batches or the threads.
#[derive(Debug)]
pub struct Search<'a, T> {
    profiles: &'a [Profile],
    settings: Settings,
    searched: usize,
    found: Vec<(usize, T, Scanned)>,
}

impl<'a, T: AsRef<Sequence> + Clone + Send + Sync> Search<'a, T> {
    /// Starts a search.
    ///
    /// # Errors
    ///
    /// If the E-value is not above 0, or a gathering threshold is asked for and missing.
    pub fn new(profiles: &'a [Profile], settings: &Settings) -> Result<Self, Error> {
        if settings.evalue.is_nan() || settings.evalue <= 0.0 {
            return Err(Error::Evalue(settings.evalue));
        }
        match profiles.iter().find(|p| settings.gathering && p.about.cutoffs[0].is_none()) {
            Some(profile) => Err(Error::NoGathering(profile.name().into())),
            None => {
                Ok(Self { profiles, settings: settings.clone(), searched: 0, found: Vec::new() })
            }
        }
    }

    /// Searches some more proteins, on the threads of the current pool.
    ///
    /// # Errors
    ///
    /// If the run is cancelled, or a domain's table does not fit in memory.
    pub fn push(&mut self, proteins: &[T], run: Run<'_>) -> Result<(), Error> {
        self.searched += proteins.len();
        let (done, total) = (AtomicU64::new(0), (proteins.len() * self.profiles.len()) as u64);
        let with_profile = |(at, profile)| {
            let (scanner, filters) = (Scanner::new(profile), self.filters(profile));
            let scan = |proteins: &[T]| {
                let mut found = Vec::new();
                for protein in proteins {
                    let scanned = scanner.scan(protein.as_ref().as_bytes(), filters)?;
                    found.extend(scanned.map(|scanned| (at, protein.clone(), scanned)));
                }
                let count = proteins.len() as u64;
                run.report(Progress { done: done.fetch_add(count, Relaxed) + count, total })?;
                Ok(found)
            };
            proteins.par_chunks(CHUNK).map(scan).collect::<Result<Vec<_>, Error>>()
        };
        let found: Result<Vec<_>, _> =
            self.profiles.par_iter().enumerate().map(with_profile).collect();
        let mut found: Vec<_> = found?.into_iter().flatten().flatten().collect();
        self.found.append(&mut found);
        Ok(())
    }

    /// The hits, profile by profile, the best first.
    pub fn finish(mut self) -> Vec<Hit<T>> {
        let found = std::mem::take(&mut self.found);
        let hit = |(at, protein, scanned): (usize, T, Scanned)| {
            let (profile, Scanned { bits, filtered, mut domains }) = (&self.profiles[at], scanned);
            let evalue = |bits| self.size() * profile.statistics.forward.p_value(bits);
            let [for_protein, for_domain] = self.thresholds(profile);
            let best = domains.iter().map(|domain| domain.bits).reduce(f64::max)?;
            domains.retain(|domain| domain.bits >= for_domain.min(best));
            domains.iter_mut().for_each(|domain| domain.evalue = evalue(domain.bits));
            (bits >= for_protein && filtered >= self.filters(profile).forward).then(|| Hit {
                protein,
                profile: at,
                bits,
                evalue: evalue(bits),
                domains,
            })
        };
        let mut hits: Vec<_> = found.into_iter().filter_map(hit).collect();
        hits.sort_by(|a, b| a.profile.cmp(&b.profile).then(b.bits.total_cmp(&a.bits)));
        hits
    }

    fn size(&self) -> f64 {
        self.settings.database_size.unwrap_or(self.searched).max(1) as f64
    }

    /// The least bit scores of a protein and of a domain. They only rise as the search goes on.
    fn thresholds(&self, profile: &Profile) -> [f64; 2] {
        match profile.about.cutoffs[0].filter(|_| self.settings.gathering) {
            Some(cutoffs) => cutoffs.map(f64::from),
            None => [profile.statistics.forward.bits(self.settings.evalue / self.size()); 2],
        }
    }

    fn filters(&self, profile: &Profile) -> Filters {
        let (Settings { evalue, exhaustive, .. }, statistics) =
            (&self.settings, profile.statistics);
        let passing =
            if *exhaustive { 1.0 } else { self.settings.passing.max(evalue / UNFILTERED) };
        let forward = statistics.forward.bits(FORWARD).min(self.thresholds(profile)[0]);
        Filters { ungapped: statistics.ungapped.bits(passing), forward }
    }
}

impl Profile {
    /// Its hits among some proteins, the best first.
    ///
    /// # Errors
    ///
    /// As for [`Search::new`] and [`Search::push`].
    pub fn search<'a, T: AsRef<Sequence> + Sync>(
        &self,
        proteins: &'a [T],
        settings: &Settings,
        run: Run<'_>,
    ) -> Result<Vec<Hit<&'a T>>, Error> {
        let mut search = Search::new(std::slice::from_ref(self), settings)?;
        search.push(&Vec::from_iter(proteins), run)?;
        Ok(search.finish())
    }

    /// The bit score of every sequence, with no filter. That of an empty one is −∞.
    ///
    /// # Errors
    ///
    /// If a domain's table does not fit in memory.
    pub fn scores(&self, sequences: &[impl AsRef<Sequence> + Sync]) -> Result<Vec<f64>, Error> {
        let scanner = Scanner::new(self);
        let scanned =
            sequences.par_iter().map(|x| scanner.scan(x.as_ref().as_bytes(), Filters::NONE));
        scanned.map(|scanned| Ok(scanned?.map_or(f64::NEG_INFINITY, |x| x.bits))).collect()
    }
}
