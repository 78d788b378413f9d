//! The model file: JSON with a format name, a version and a checksum.

use std::{
    collections::BTreeMap,
    io::{BufRead, Write},
    path::Path,
};

use protmetric_alphabet::{InvalidResidue, Sequence};
use protmetric_io::{self as io, FileError, Output};
use protmetric_kernel::Blend;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    Class, Classifier, Error,
    calibration::Calibration,
    class::{CACHE_BYTES, Machine},
};

const FORMAT: &str = "protmetric classifier";
const VERSION: u64 = 2;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File<M> {
    format: String,
    version: u64,
    checksum: String,
    model: M,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Model {
    /// Its name, which includes the alphabet.
    kernel: String,
    normalised: bool,
    false_positive_rate: f64,
    classes: Vec<StoredClass>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredClass {
    name: String,
    window: Option<usize>,
    bias: f64,
    calibration: Calibration,
    /// The tables of word weights follow from these, and would be far larger.
    support: Vec<(f64, String)>,
}

impl Classifier {
    /// Writes a model file, which appears under its name only once it is whole.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError<Error>> {
        let save = || {
            let mut output = Output::create(&path)?;
            self.write(&mut output)?;
            Ok(output.finish()?)
        };
        save().map_err(|cause| FileError::new(&path, cause))
    }

    /// Reads a model file, plain or gzipped. It gives the scores that the model gave when saved.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError<Error>> {
        io::read_file(path, Self::read)
    }

    /// Writes the text of a model file.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn write(&self, mut out: impl Write) -> Result<(), Error> {
        let stored = |class: &Class| StoredClass {
            name: class.name.clone(),
            window: class.window(),
            bias: class.bias(),
            calibration: class.calibration.clone(),
            support: class.support().map(|(x, coefficient)| (coefficient, x.to_string())).collect(),
        };
        let model = Model {
            kernel: self.kernel.to_string(),
            normalised: self.kernel.is_normalised(),
            false_positive_rate: self.false_positive_rate,
            classes: self.classes.iter().map(stored).collect(),
        };
        let checksum = checksum(&serde_json::to_value(&model).map_err(std::io::Error::from)?);
        let file = File { format: FORMAT.into(), version: VERSION, checksum, model };
        serde_json::to_writer_pretty(&mut out, &file).map_err(std::io::Error::from)?;
        Ok(writeln!(out)?)
    }

    /// Reads the text of a model file.
    ///
    /// # Errors
    ///
    /// If it is no model, is cut off, was edited, is of a newer version, or has an unknown kernel.
    pub fn read(text: impl BufRead) -> Result<Self, Error> {
        Self::read_with(text, |name| Ok(protmetric_homology::kernel_by_name(name)?))
    }

    /// Reads a model whose kernel is your own: `kernel` makes it from its name.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn read_with(
        text: impl BufRead,
        kernel: impl FnOnce(&str) -> Result<Blend, Error>,
    ) -> Result<Self, Error> {
        let model = parse(text)?;
        let kernel = kernel(&model.kernel)?;
        let kernel = if model.normalised { kernel } else { kernel.raw() };
        let (among, mut budget) = (model.classes.len(), CACHE_BYTES);
        let class = |StoredClass { name, window, bias, calibration, support }| {
            let support = support.into_iter().map(|(weight, x)| Ok((Sequence::new(x)?, weight)));
            let support = support.collect::<Result<_, InvalidResidue>>().map_err(damaged)?;
            let machine = Machine::new(&kernel, support, bias, window, &mut budget)?;
            Ok(Class { name, machine, calibration, among })
        };
        let classes = model.classes.into_iter().map(class).collect::<Result<Vec<_>, Error>>()?;
        let lacks_scores = |class: &Class| class.calibration.unrelated.is_empty();
        if !classes.iter().any(Class::is_learned) || classes.iter().any(lacks_scores) {
            return Err(damaged("it has no calibrated class"));
        }
        Ok(Self { kernel, false_positive_rate: model.false_positive_rate, classes })
    }
}

fn damaged(cause: impl ToString) -> Error {
    Error::Damaged(cause.to_string())
}

fn parse(mut text: impl BufRead) -> Result<Model, Error> {
    let mut bytes = Vec::new();
    text.read_to_end(&mut bytes)?;
    let is_ours = || bytes.windows(FORMAT.len()).any(|part| part == FORMAT.as_bytes());
    let value: Value = serde_json::from_slice(&bytes).map_err(|error| match error {
        _ if error.is_eof() && !bytes.trim_ascii().is_empty() => Error::CutOff,
        _ if is_ours() => damaged(error),
        _ => Error::NotModel,
    })?;
    match value["version"].as_u64() {
        _ if value["format"] != FORMAT => return Err(Error::NotModel),
        Some(1..=VERSION) => {}
        Some(found) if found > VERSION => return Err(Error::Newer { found, newest: VERSION }),
        _ => return Err(damaged("it has no version")),
    }
    let mut file: File<Value> = serde_json::from_value(value).map_err(damaged)?;
    if file.checksum != checksum(&file.model) {
        return Err(damaged("its checksum does not match"));
    }
    if file.version == 1 {
        upgrade(&mut file.model).ok_or_else(|| damaged("it is not of version 1"))?;
    }
    serde_json::from_value(file.model).map_err(damaged)
}

/// Version 1 knows one point of the scores of unrelated sequences: each class's threshold, which the
/// model's rate of them passes.
fn upgrade(model: &mut Value) -> Option<()> {
    let rate = model.get("false_positive_rate")?.clone();
    for class in model.get_mut("classes")?.as_array_mut()? {
        let calibration = class.get_mut("calibration")?.as_object_mut()?;
        let points = json!([[calibration.get("threshold")?, rate]]);
        let unrelated = json!({ "points": points, "scale": calibration.remove("tail_scale")? });
        calibration.insert("unrelated".into(), unrelated);
    }
    Some(())
}

/// FNV-1a of the values, not of their text, so that layout and line ends do not matter.
fn checksum(value: &Value) -> String {
    fn add(hash: u64, bytes: &[u8]) -> u64 {
        let bytes = bytes.iter().chain(&[0xff]);
        bytes.fold(hash, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
    }
    fn add_value(hash: u64, value: &Value) -> u64 {
        match value {
            Value::Null => add(hash, b""),
            Value::Bool(flag) => add(hash, &[u8::from(*flag)]),
            Value::Number(number) => add(hash, &number.as_f64().unwrap_or(0.0).to_le_bytes()),
            Value::String(text) => add(hash, text.as_bytes()),
            Value::Array(items) => add(items.iter().fold(hash, add_value), b""),
            Value::Object(fields) => {
                let sorted: BTreeMap<_, _> = fields.iter().collect();
                sorted
                    .iter()
                    .fold(hash, |hash, (key, value)| add_value(add(hash, key.as_bytes()), value))
            }
        }
    }
    format!("{:016x}", add_value(0xcbf2_9ce4_8422_2325, value))
}
