//! The few terms that explain how a list of genes was drawn, and the clusters that they seed.
//!
//! A list is taken for a mixture. Each gene was drawn either from all annotated entities or, with
//! some share, from those under a *theme*, which is a term. Themes are added, dropped and exchanged
//! while that raises the likelihood by more than they cost. A whole proteome has none.

use std::collections::BTreeMap;

use protmetric_pairwise::Clusters;

use super::Link;

/// What a theme must add to the log-likelihood: about the logarithm of the number to choose from.
const COST: f64 = 8.0;
/// A cluster joins another that takes more than this share of its links.
const ABSORBING: f64 = 0.35;

/// A term that could be a theme.
pub(super) struct Candidate {
    /// The genes of the list that have it.
    pub members: Vec<usize>,
    /// How much likelier each is to be drawn from under the term than from all entities.
    pub lift: f64,
}

/// Some themes, fitted to the list.
struct Mixture {
    /// Each theme among the candidates, and its share of the list.
    themes: Vec<(usize, f64)>,
    /// The share that is drawn from all entities.
    rest: f64,
    /// How likely each gene is, relative to a draw from all entities.
    likelihoods: Vec<f64>,
    merit: f64,
}

impl Mixture {
    /// Finds the shares by expectation-maximisation, and drops the themes that explain no gene.
    fn fit(genes: usize, candidates: &[Candidate], chosen: &[usize]) -> Self {
        let mut rest = 1.0 / (chosen.len() + 1) as f64;
        let mut themes: Vec<_> = chosen.iter().map(|&theme| (theme, rest)).collect();
        let mut likelihoods = vec![1.0; genes];
        for round in 0..=20 {
            if round > 0 {
                for (theme, share) in &mut themes {
                    let Candidate { members, lift } = &candidates[*theme];
                    *share *= members.iter().map(|&gene| lift / likelihoods[gene]).sum::<f64>()
                        / genes as f64;
                }
                rest *= likelihoods.iter().map(|own| 1.0 / own).sum::<f64>() / genes as f64;
            }
            likelihoods.fill(rest);
            for &(theme, share) in &themes {
                let Candidate { members, lift } = &candidates[theme];
                members.iter().for_each(|&gene| likelihoods[gene] += share * lift);
            }
        }
        themes.retain(|theme| theme.1 * genes as f64 > 0.5);
        let merit =
            likelihoods.iter().map(|own| own.ln()).sum::<f64>() - COST * themes.len() as f64;
        Self { themes, rest, likelihoods, merit }
    }

    /// The mixture with the candidate that promises most while the other shares keep their proportions.
    fn extended(&self, candidates: &[Candidate]) -> Option<Self> {
        let genes = self.likelihoods.len() as f64;
        let gain = |Candidate { members, lift }: &Candidate| {
            let ratios = || members.iter().map(|&gene| lift / self.likelihoods[gene]);
            // The log-likelihood is concave in the share, so it must rise at 0 to rise at all.
            if ratios().sum::<f64>() <= genes {
                return 0.0;
            }
            let mut share = members.len() as f64 / genes;
            for _ in 0..3 {
                share = ratios()
                    .map(|ratio| share * ratio / (1.0 - share + share * ratio))
                    .sum::<f64>()
                    / genes;
            }
            let own: f64 = ratios().map(|ratio| (1.0 - share + share * ratio).ln()).sum();
            own + (genes - members.len() as f64) * (1.0 - share).ln()
        };
        let best = candidates.iter().map(gain).enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let chosen: Vec<_> = self.themes.iter().map(|theme| theme.0).chain([best.0]).collect();
        Some(Self::fit(self.likelihoods.len(), candidates, &chosen))
    }

    /// A better mixture with one theme more, one less, or one exchanged.
    fn improved(&self, candidates: &[Candidate], turn: &mut usize) -> Option<Self> {
        let is_better = |other: &Self| other.merit > self.merit + 1e-3;
        let count = self.themes.len();
        self.extended(candidates).filter(is_better).or_else(|| {
            // Each search goes on where the last one stopped.
            (0..count).find_map(|_| {
                *turn = (*turn + 1) % count;
                let mut chosen: Vec<_> = self.themes.iter().map(|theme| theme.0).collect();
                chosen.remove(*turn);
                let fewer = Self::fit(self.likelihoods.len(), candidates, &chosen);
                if is_better(&fewer) {
                    Some(fewer)
                } else {
                    fewer.extended(candidates).filter(is_better)
                }
            })
        })
    }
}

/// For each gene, the theme that it was most likely drawn from, if any. No candidate has all genes.
pub(super) fn find(genes: usize, candidates: &[Candidate], links: &[Link]) -> Vec<Option<usize>> {
    let settle = |start: &[usize]| {
        let (mut mixture, mut turn) = (Mixture::fit(genes, candidates, start), 0);
        while let Some(better) = mixture.improved(candidates, &mut turn) {
            mixture = better;
        }
        mixture
    };
    let mut mixture = settle(&[]);
    // A broad theme that was taken early gives way only to several narrow ones at once.
    if !mixture.themes.is_empty() {
        let other = settle(&themes_of_communities(genes, candidates, links));
        mixture = if other.merit > mixture.merit { other } else { mixture };
    }
    let mut likeliest = vec![(mixture.rest, None); genes];
    for (number, &(theme, share)) in mixture.themes.iter().enumerate() {
        let Candidate { members, lift } = &candidates[theme];
        for &gene in members {
            if share * lift > likeliest[gene].0 {
                likeliest[gene] = (share * lift, Some(number));
            }
        }
    }
    likeliest.into_iter().map(|best| best.1).collect()
}

/// For each community of the links, the candidate that its genes have most in excess.
fn themes_of_communities(genes: usize, candidates: &[Candidate], links: &[Link]) -> Vec<usize> {
    let communities = Clusters::communities(genes, links.iter().map(|link| (link.x, link.y)));
    let mut best = vec![(COST, None); genes];
    for (at, Candidate { members, lift }) in candidates.iter().enumerate() {
        let mut evidence = BTreeMap::<usize, f64>::new();
        members
            .iter()
            .for_each(|&gene| *evidence.entry(communities[gene]).or_default() += lift.ln());
        for (community, evidence) in evidence {
            if evidence > best[community].0 {
                best[community] = (evidence, Some(at));
            }
        }
    }
    best.into_iter().filter_map(|best| best.1).collect()
}

/// Each gene's cluster. The genes of a theme stay together, and the Louvain method places the
/// others. Then clusters that share many links merge, as two themes may split one pathway.
pub(super) fn clusters(themes: &[Option<usize>], links: &[Link]) -> Vec<usize> {
    let mut firsts = BTreeMap::new();
    let node = |(gene, theme): (usize, &Option<usize>)| {
        theme.map_or(gene, |theme| *firsts.entry(theme).or_insert(gene))
    };
    let nodes: Vec<usize> = themes.iter().enumerate().map(node).collect();
    let joins_themes =
        |link: &Link| themes[link.x].zip(themes[link.y]).is_some_and(|(x, y)| x != y);
    let open = links.iter().filter(|link| !joins_themes(link));
    let communities =
        Clusters::communities(nodes.len(), open.map(|link| (nodes[link.x], nodes[link.y])));
    let mut clusters: Vec<usize> = nodes.iter().map(|&node| communities[node]).collect();
    while let Some((from, to)) = most_absorbed(&clusters, links) {
        clusters.iter_mut().filter(|cluster| **cluster == from).for_each(|cluster| *cluster = to);
    }
    clusters
}

/// The cluster that has the largest share of its links in one other, and that one, if it is enough.
fn most_absorbed(clusters: &[usize], links: &[Link]) -> Option<(usize, usize)> {
    let (mut ends, mut between) = (vec![0_u32; clusters.len()], BTreeMap::<_, u32>::new());
    for (from, to) in links.iter().flat_map(|link| [(link.x, link.y), (link.y, link.x)]) {
        ends[clusters[from]] += 1;
        if clusters[from] != clusters[to] {
            *between.entry((clusters[from], clusters[to])).or_default() += 1;
        }
    }
    let shares =
        between.into_iter().map(|(pair, count)| (pair, f64::from(count) / f64::from(ends[pair.0])));
    let best = shares.filter(|share| share.1 > ABSORBING).max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(best.0)
}
