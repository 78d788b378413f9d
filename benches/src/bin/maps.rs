//! Measures how well the clusters of a `Map` recover the groups that a gene list was drawn from.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result};
use protmetric::{
    Run,
    go::{Annotations, Aspect, Map, Measure, Model, Ontology, Term, Threshold},
    io::read_file,
};
use protmetric_benches::data;
use rand::{
    SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;

/// Genes that were named for one pathway or complex, which no GO term defines.
const YEAST_STEMS: &str = "ADE ALG APC ARG ATG ATP COQ COX ERG GPI HIS HXT MET MRP NUP PEX PMT PRP RAD RPL RPN \
                           SEC SPO TAF THI TIM UTP VMA";
const HUMAN_STEMS: &str = "ALG ANAPC ATG ATP6V CENP COX COG EIF3 EXOSC FANC IFT MCM MED NDUF NUP PEX PIG POLR \
                           PSM RPL SNRP TAF TIMM TLR UTP WNT";

/// Positions among the annotated entities.
type Group = Vec<usize>;

struct Organism {
    annotations: Annotations,
    processes: Vec<Group>,
    families: Vec<Group>,
}

impl Organism {
    fn read(name: &str, stems: &str) -> Result<Self> {
        let ontology = read_file(data("go/go-basic.2019-10-07.obo.gz")?, Ontology::read)?;
        let path = data(&format!("go/goa_{name}.gaf.gz"))?;
        let annotations = read_file(path, |text| Annotations::read(text, &ontology))?;
        let (mut processes, mut families) =
            (BTreeMap::<Term, Group>::new(), BTreeMap::<_, Group>::new());
        for (gene, entity) in annotations.entities().iter().enumerate() {
            let terms = entity.subgraph(0.0);
            for &term in
                terms.iter().filter(|&&term| ontology.namespace(term) == "biological_process")
            {
                processes.entry(term).or_default().push(gene);
            }
            let is_stem = |stem: &&str| entity.symbol().is_some_and(|name| name.starts_with(stem));
            if let Some(stem) = stems.split(' ').find(is_stem).filter(|_| !terms.is_empty()) {
                families.entry(stem).or_default().push(gene);
            }
        }
        let (mut processes, families) =
            (Vec::from_iter(processes.into_values()), families.into_values().collect());
        processes.retain(|genes| (20..=150).contains(&genes.len()));
        Ok(Self { annotations, processes, families })
    }

    /// The mean adjusted Rand index of lists of up to `size` genes from each of `count` groups.
    fn recovery(
        &self,
        design: Design,
        (model, threshold): (&Model, Option<Threshold>),
        lists: usize,
    ) -> Result<f64> {
        let (mut random, mut sum) = (ChaCha8Rng::seed_from_u64(0), 0.0);
        for _ in 0..lists {
            let groups = if design.by_name { &self.families } else { &self.processes };
            let (genes, truth) = draw(groups, design, &mut random)?;
            let entities = genes.iter().map(|&gene| &self.annotations.entities()[gene]);
            let map = Map::new(Run::new(), model, entities, threshold)?;
            sum += adjusted_rand_index(&map.selection().pick(truth), map.universe().clusters());
        }
        Ok(sum / lists as f64)
    }
}

#[derive(Clone, Copy)]
struct Design {
    by_name: bool,
    groups: usize,
    size: usize,
}

/// Genes from groups that overlap by at most a tenth, each with the one group that holds it.
fn draw(
    all: &[Group],
    design: Design,
    random: &mut ChaCha8Rng,
) -> Result<(Vec<usize>, Vec<usize>)> {
    let mut chosen: Vec<&Group> = Vec::new();
    for group in all.sample(random, all.len()) {
        let shared =
            |other: &Group| group.iter().filter(|gene| other.binary_search(gene).is_ok()).count();
        if chosen.len() < design.groups
            && chosen.iter().all(|other| 10 * shared(other) <= group.len().min(other.len()))
        {
            chosen.push(group);
        }
    }
    chosen.get(design.groups - 1).context("too few groups are apart")?;
    let mut list = Vec::new();
    for (label, group) in chosen.iter().enumerate() {
        let is_own = |gene: &usize| chosen.iter().filter(|other| other.contains(gene)).count() == 1;
        let own: Vec<usize> = group.iter().copied().filter(is_own).collect();
        list.extend(own.sample(random, design.size).map(|&gene| (gene, label)));
    }
    list.shuffle(random);
    Ok(list.into_iter().unzip())
}

fn adjusted_rand_index(first: &[usize], second: &[usize]) -> f64 {
    let together = |key: fn(usize, usize) -> (usize, usize)| {
        let mut sizes = HashMap::<_, f64>::new();
        first.iter().zip(second).for_each(|(&a, &b)| *sizes.entry(key(a, b)).or_default() += 1.0);
        sizes.values().map(|size| size * (size - 1.0)).sum::<f64>()
    };
    let (in_first, in_second) = (together(|a, _| (a, 0)), together(|_, b| (0, b)));
    let by_chance = in_first * in_second / together(|_, _| (0, 0));
    (together(|a, b| (a, b)) - by_chance) / (in_first.midpoint(in_second) - by_chance)
}

const DESIGNS: [Design; 5] = [
    Design { by_name: false, groups: 3, size: 10 },
    Design { by_name: false, groups: 5, size: 18 },
    Design { by_name: false, groups: 2, size: 40 },
    Design { by_name: false, groups: 10, size: 30 },
    Design { by_name: true, groups: 5, size: 25 },
];

fn main() -> Result<()> {
    println!("| Organism | List | Default | The paper's graph |\n|---|---|--:|--:|");
    for (name, stems) in [("yeast", YEAST_STEMS), ("human", HUMAN_STEMS)] {
        let organism = Organism::read(name, stems)?;
        let usual = Model::fit(&organism.annotations, &Aspect::All, Measure::default())?;
        let paper = Model::fit(&organism.annotations, &"F".into(), "diffusion.7".parse()?)?;
        for design in DESIGNS {
            let ours = organism.recovery(design, (&usual, None), 25)?;
            let theirs = organism.recovery(design, (&paper, Some(Threshold::default())), 25)?;
            let kind = if design.by_name { "name stems" } else { "processes" };
            println!(
                "| {name} | {} genes of {} {kind} | {ours:.2} | {theirs:.2} |",
                design.size, design.groups
            );
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs PROTMETRIC_DATA"]
fn clusters_recover_the_groups_of_a_list() -> Result<()> {
    let yeast = Organism::read("yeast", YEAST_STEMS)?;
    let model = Model::fit(&yeast.annotations, &Aspect::All, Measure::default())?;
    for design in DESIGNS {
        let index = yeast.recovery(design, (&model, None), if design.by_name { 25 } else { 4 })?;
        assert!(
            index > if design.by_name { 0.8 } else { 0.9 },
            "{} groups: {index}",
            design.groups
        );
    }
    Ok(())
}
