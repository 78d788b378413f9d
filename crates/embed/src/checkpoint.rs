//! A model's folder: `config.json`, and its tensors in one safetensors file or several.

use std::{
    fs::{self, File},
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use half::{bf16, f16};
use protmetric_pairwise::BoxedError;
use safetensors::{
    Dtype,
    tensor::{Metadata, TensorInfo},
};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::Error;

/// What we need of `config.json`, under the names that `transformers` gives it.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Config {
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_attention_heads: usize,
    pub num_hidden_layers: usize,
    pub layer_norm_eps: f32,
    pub token_dropout: bool,
    position_embedding_type: String,
}

impl Config {
    fn read(path: &Path) -> Result<Self, BoxedError> {
        let config: Self = serde_json::from_slice(&fs::read(path)?)
            .map_err(|error| format!("this does not describe an ESM-2 model: {error}"))?;
        let divides = |part: usize, whole: usize| whole > 0 && whole.is_multiple_of(part);
        if config.position_embedding_type != "rotary" {
            Err("its positions are not rotary, so this is another model than ESM-2".into())
        } else if !divides(32, config.hidden_size)
            || !divides(32, config.intermediate_size)
            || !divides(config.num_attention_heads.saturating_mul(8), config.hidden_size)
        {
            Err("widths must be multiples of 32, and a head's of 8, as they are in ESM-2".into())
        } else {
            Ok(config)
        }
    }
}

/// Reads tensors one at a time, so that a model never lies in memory as floats.
pub(crate) struct Checkpoint {
    pub config: Config,
    folder: PathBuf,
    shards: Vec<Shard>,
    hash: Sha256,
}

impl Checkpoint {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let path = folder.join("config.json");
        let config = Config::read(&path).map_err(Error::in_file(path))?;
        let mut shards = Vec::new();
        for entry in fs::read_dir(folder).map_err(Error::in_file(folder))? {
            let path = entry.map_err(Error::in_file(folder))?.path();
            let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'.');
            if path.extension().is_some_and(|ending| ending == "safetensors") && !is_hidden {
                shards.push(Shard::open(&path).map_err(Error::in_file(path))?);
            }
        }
        shards.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(Self { config, folder: folder.into(), shards, hash: Sha256::new() })
    }

    /// The values of a tensor, row by row.
    pub fn tensor(&mut self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        // `EsmForMaskedLM` saves its encoder under a prefix, and `EsmModel` without.
        let names = [format!("esm.{name}"), name.into()];
        let found = self
            .shards
            .iter()
            .find_map(|shard| Some((shard, names.iter().find_map(|name| shard.index.info(name))?)));
        let Some((shard, info)) = found else {
            return Err(Error::MissingTensor { folder: self.folder.clone(), tensor: name.into() });
        };
        if info.shape != shape {
            let (found, expected) = (info.shape.clone(), shape.into());
            return Err(Error::Shape { tensor: name.into(), found, expected });
        }
        let values = shard.read(info).map_err(|cause| format!("{name}: {cause}"));
        let values = values.map_err(Error::in_file(&shard.path))?;
        self.hash.update(bytemuck::cast_slice(&values));
        Ok(values)
    }

    /// The SHA-256 of the values read, which does not depend on how the files hold them.
    pub fn checksum(self) -> String {
        self.hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

struct Shard {
    path: PathBuf,
    index: Metadata,
    /// Where the tensors start, behind the index.
    start: u64,
}

impl Shard {
    fn open(path: &Path) -> Result<Self, BoxedError> {
        const NOT_WHOLE: &str = "this is no whole safetensors file, as when a download is cut off \
                                 or Git LFS leaves a pointer";
        let (mut file, mut length) = (File::open(path)?, [0; 8]);
        let size = file.metadata()?.len();
        file.read_exact(&mut length).map_err(|_| NOT_WHOLE)?;
        let length = u64::from_le_bytes(length);
        let text = std::io::BufReader::new(file.take(length));
        let index: Metadata = serde_json::from_reader(text).map_err(|_| NOT_WHOLE)?;
        let start = length.saturating_add(8);
        match start.checked_add(index.data_len() as u64) == Some(size) {
            true => Ok(Self { path: path.into(), index, start }),
            false => Err(NOT_WHOLE.into()),
        }
    }

    fn read(&self, info: &TensorInfo) -> Result<Vec<f32>, BoxedError> {
        let (first, end) = info.data_offsets;
        let (mut file, mut bytes) = (File::open(&self.path)?, vec![0; end - first]);
        file.seek(SeekFrom::Start(self.start + first as u64))?;
        file.read_exact(&mut bytes)?;
        let values = decode(info.dtype, &bytes)
            .ok_or_else(|| format!("its type is {}, not F32, F16 or BF16", info.dtype))?;
        // Within this bound, no layer overflows.
        match values.iter().fold(true, |all, value| all & (value.abs() < 1e4)) {
            true => Ok(values),
            false => Err("it holds NaN, or a number too large for a weight".into()),
        }
    }
}

/// A tensor's values, if they are floats of 16 or 32 bits.
pub(crate) fn decode(dtype: Dtype, bytes: &[u8]) -> Option<Vec<f32>> {
    fn each<const N: usize>(bytes: &[u8], number: impl Fn([u8; N]) -> f32) -> Option<Vec<f32>> {
        Some(bytes.as_chunks().0.iter().map(|&bytes| number(bytes)).collect())
    }
    match dtype {
        Dtype::F32 => each(bytes, f32::from_le_bytes),
        Dtype::F16 => each(bytes, |bytes| f16::from_le_bytes(bytes).into()),
        Dtype::BF16 => each(bytes, |bytes| bf16::from_le_bytes(bytes).into()),
        _ => None,
    }
}
