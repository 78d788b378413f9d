//! Aligns members to each other by the probabilities of their pairs of residues, as ProbCons does
//! (Do et al. 2005). Remote members fare better so than by the best path of each merge.

use protmetric_pairwise::Run;
use rayon::prelude::*;

use super::{Alignment, GAP, Row};
use crate::{
    Error, Profile,
    chain::{self, Link},
    scan::Scanner,
};

/// Pairs of residues that are less likely than this are not kept.
const POSSIBLE: f32 = 0.005;

/// Members that are aligned already: each one's position, and the column of each of its residues.
struct Group {
    members: Vec<(usize, Vec<u32>)>,
    width: usize,
}

/// Puts gaps into rows that have none, and at least a residue each.
pub(super) fn align(mut rows: Vec<Row>, run: Run<'_>) -> Result<Vec<Row>, Error> {
    // Each member's links to the members before it: their residue, then its own.
    let with_earlier = |(at, row): (usize, &Row)| {
        let profile = Profile::uncalibrated(&Alignment::unchecked(vec![row.clone()]));
        let scanner = Scanner::for_members(&profile);
        let links = |other: &Row| {
            run.check_cancelled()?;
            Ok(scanner.decode(&other.text)?.links(POSSIBLE))
        };
        rows[..at].iter().map(links).collect::<Result<Vec<_>, Error>>()
    };
    let links = rows.par_iter().enumerate().map(with_earlier).collect::<Result<Vec<_>, _>>()?;
    let certainty = |a: usize, b: usize| {
        let sure: f32 = links[a][b].iter().map(|link| link.1 * link.1).sum();
        sure / rows[a].text.len().min(rows[b].text.len()) as f32
    };
    let mut likeness: Vec<Vec<_>> =
        (0..rows.len()).map(|a| (0..a).map(|b| certainty(a, b)).collect()).collect();

    let alone = |(at, row): (usize, &Row)| Group {
        members: vec![(at, (0..row.text.len() as u32).collect())],
        width: row.text.len(),
    };
    let mut groups: Vec<_> = rows.iter().enumerate().map(alone).collect();
    while groups.len() > 1 {
        let pairs = (0..groups.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let (a, b) = pairs
            .max_by(|x, y| likeness[x.0][x.1].total_cmp(&likeness[y.0][y.1]))
            .expect("there are two");
        // The merged group is as like another as its two parts are on average.
        for other in (0..groups.len()).filter(|&other| other != a && other != b) {
            let of_a = likeness[a.max(other)][a.min(other)];
            let of_b = &mut likeness[b.max(other)][b.min(other)];
            *of_b = (*of_b + of_a) / 2.0;
        }
        likeness.remove(a);
        likeness[a..].iter_mut().for_each(|row| _ = row.remove(a));
        let other = groups.remove(a);
        groups[b].merge(other, &links);
    }

    for Group { members, width } in groups {
        for (at, columns) in members {
            let letters = std::mem::replace(&mut rows[at].text, vec![GAP; width]);
            columns
                .into_iter()
                .zip(letters)
                .for_each(|(column, x)| rows[at].text[column as usize] = x);
        }
    }
    Ok(rows)
}

impl Group {
    fn merge(&mut self, mut other: Self, links: &[Vec<Vec<Link>>]) {
        let mut between = Vec::new();
        for (a, own) in &self.members {
            for (b, others) in &other.members {
                between.extend(links[*a.max(b)][*a.min(b)].iter().map(|&([x, y], weight)| {
                    let [x, y] = if a < b { [x, y] } else { [y, x] };
                    ([own[x as usize], others[y as usize]], weight)
                }));
            }
        }
        // Where each side's columns go. A last pair past both ends places those after the chain.
        let (mut places, mut width) = ([Vec::new(), Vec::new()], 0);
        for pair in chain::heaviest(between).into_iter().chain([[self.width, other.width]]) {
            for (places, column) in places.iter_mut().zip(pair) {
                let unpaired = (column - places.len()) as u32;
                places.extend(width..width + unpaired);
                width += unpaired;
            }
            places.iter_mut().for_each(|places| places.push(width));
            width += 1;
        }
        for (group, places) in [&mut *self, &mut other].into_iter().zip(places) {
            let columns = group.members.iter_mut().flat_map(|member| &mut member.1);
            columns.for_each(|column| *column = places[*column as usize]);
        }
        self.members.append(&mut other.members);
        self.width = width as usize - 1;
    }
}
