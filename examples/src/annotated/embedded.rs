use std::path::Path;

use anyhow::{Context, Result, ensure};
use protmetric::{
    Compare, Run,
    dense::Vector,
    embed::Esm,
    fasta::Record,
    io::{Ids, vectors},
};

use crate::note_ids;

/// Where proteins get their vectors: from a file if it has them, and else from a language model.
#[derive(Debug)]
pub struct Embedder<'a> {
    stored: Option<(Ids, Vec<Vector>)>,
    model: Option<&'a Esm>,
}

impl<'a> Embedder<'a> {
    /// Reads the file, if there is one. With neither source, there is no embedder.
    pub fn open(path: Option<&Path>, model: Option<&'a Esm>) -> Result<Option<Self>> {
        let read = |path| {
            let vectors::Vectors { ids, vectors } = vectors::read_file(path)?;
            let ids =
                Ids::new(&ids).with_context(|| vectors::ids_path(path).display().to_string())?;
            if let Some(model) = model {
                let (file, found, width) = (Path::display(path), vectors[0].len(), model.width());
                ensure!(
                    found == width,
                    "{file} has vectors of {found} numbers, but {} gives {width}",
                    model.name()
                );
            }
            Ok((ids, vectors))
        };
        let stored = path.map(read).transpose()?;
        Ok((stored.is_some() || model.is_some()).then_some(Self { stored, model }))
    }

    /// The vector of each record. Those that get none are named in a note.
    pub fn vectors(&self, run: Run<'_>, records: &[Record]) -> Result<Vec<Option<Vector>>> {
        let stored = |record: &Record| {
            let (ids, vectors) = self.stored.as_ref()?;
            Some(vectors[ids.find_same(&record.id)?].clone())
        };
        let mut found: Vec<_> = records.iter().map(stored).collect();
        if let Some(model) = self.model {
            let wanted = found
                .iter_mut()
                .zip(records)
                .filter(|pair| pair.0.is_none() && model.is_usable(&pair.1.sequence));
            let (places, wanted): (Vec<_>, Vec<_>) = wanted.unzip();
            let fresh = Vector::rows(model.vectors(&wanted, run)?.view())?;
            places.into_iter().zip(fresh).for_each(|(place, vector)| *place = Some(vector));
        }
        let lacking = records.iter().zip(&found).filter(|pair| pair.1.is_none());
        note_ids(
            "have no vector, and count by their matches alone",
            &Vec::from_iter(lacking.map(|pair| &pair.0.id)),
        );
        Ok(found)
    }
}
