//! The model file: JSON with a format name, a version and a checksum.

use std::{
    collections::{BTreeMap, HashMap},
    io::{BufRead, Write},
    path::Path,
};

use protmetric_dense::{Measure, Vector};
use protmetric_io::{self as io, FileError, Output};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    Class, Classifier, Error, Item, NamedKernel,
    calibration::Calibration,
    item::{CACHE_BYTES, Machine},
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
    distance_scale: Option<f64>,
    false_positive_rate: f64,
    classes: Vec<StoredClass>,
    /// Sequences or vectors.
    kind: String,
    /// Each that supports any class, once. Tables of k-mer weights would be far larger.
    items: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredClass {
    name: String,
    window: Option<usize>,
    bias: f64,
    calibration: Calibration,
    /// Coefficients, each with the position of its item.
    support: Vec<(f64, usize)>,
}

impl Classifier {
    /// Reads a model of sequences, plain or gzipped. It gives the scores that it gave when saved.
    /// For a model of vectors, call [`load_vectors`](Classifier::load_vectors).
    ///
    /// # Errors
    ///
    /// As for [`read_with`](Self::read_with), or if its kernel is your own.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError<Error>> {
        io::read_file(path, Self::read)
    }

    /// As [`load`](Self::load), from the text of a model file.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load).
    pub fn read(text: impl BufRead) -> Result<Self, Error> {
        Self::read_with(text, str::parse)
    }
}

impl Classifier<Vector> {
    /// Reads a model of vectors, plain or gzipped. It gives the scores that it gave when saved.
    ///
    /// # Errors
    ///
    /// As for [`read_with`](Self::read_with), or if its measure is your own.
    pub fn load_vectors(path: impl AsRef<Path>) -> Result<Self, FileError<Error>> {
        let kernel = |name: &str| match name.parse::<Measure>() {
            Ok(measure) => Ok(NamedKernel::new(measure)),
            Err(cause) => Err(Error::Measure(cause.into())),
        };
        io::read_file(path, |text| Self::read_with(text, kernel))
    }
}

impl<T: Item> Classifier<T> {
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

    /// Writes the text of a model file.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn write(&self, mut out: impl Write) -> Result<(), Error> {
        let (mut items, mut positions, mut classes) = (Vec::new(), HashMap::new(), Vec::new());
        for class in &self.classes {
            let support = class.support().map(|(item, coefficient)| {
                let add = || {
                    items.push(item.to_text());
                    items.len() - 1
                };
                (coefficient, *positions.entry(item.key()).or_insert_with(add))
            });
            classes.push(StoredClass {
                name: class.name.clone(),
                window: class.window(),
                bias: class.bias(),
                calibration: class.calibration.clone(),
                support: support.collect(),
            });
        }
        let model = Model {
            kernel: self.kernel.to_string(),
            normalised: self.kernel.string_kernel().is_none_or(|kernel| kernel.is_normalised()),
            distance_scale: self.kernel.scale,
            false_positive_rate: self.false_positive_rate,
            classes,
            kind: T::KIND.into(),
            items,
        };
        let checksum = checksum(&serde_json::to_value(&model).map_err(std::io::Error::from)?);
        let file = File { format: FORMAT.into(), version: VERSION, checksum, model };
        serde_json::to_writer_pretty(&mut out, &file).map_err(std::io::Error::from)?;
        Ok(writeln!(out)?)
    }

    /// Reads a model whose measure is your own: `kernel` makes it from the name that the file holds,
    /// as in `|_| Ok(NamedKernel::new(MyMeasure))`. What training fitted to it is restored.
    ///
    /// # Errors
    ///
    /// If it is no model, is cut off, was edited, is of a newer version, or is of other items.
    pub fn read_with(
        text: impl BufRead,
        kernel: impl FnOnce(&str) -> Result<NamedKernel<T>, Error>,
    ) -> Result<Self, Error> {
        let model = parse(text)?;
        if model.kind != T::KIND {
            return Err(Error::OtherItems { found: model.kind, wanted: T::KIND });
        }
        let kernel = kernel(&model.kernel)?;
        let mut kernel = if model.normalised { kernel } else { T::raw(kernel) };
        kernel.scale = model.distance_scale;
        let items = model.items.iter().map(|text| T::from_text(text).map_err(damaged));
        let items = items.collect::<Result<Vec<_>, _>>()?;

        let (among, mut budget) = (model.classes.len(), CACHE_BYTES);
        let class = |StoredClass { name, window, bias, calibration, support }| {
            let terms = support.iter().map(|&(weight, at)| Some((items.get(at)?.clone(), weight)));
            let terms = terms.collect::<Option<_>>().ok_or_else(|| damaged("it lacks an item"))?;
            let machine = Machine::new(&kernel, terms, bias, window, &mut budget)?;
            Ok(Class { name, machine, calibration, among })
        };
        let classes = model.classes.into_iter().map(class).collect::<Result<Vec<_>, Error>>()?;
        let lacks_scores = |class: &Class<T>| class.calibration.unrelated.is_empty();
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

/// Version 1 has sequences within each class. Of the scores of unrelated ones it knows one point:
/// the threshold, which the model's rate of them passes.
fn upgrade(model: &mut Value) -> Option<()> {
    let (rate, mut items) = (model.get("false_positive_rate")?.clone(), Vec::new());
    for class in model.get_mut("classes")?.as_array_mut()? {
        for term in class.get_mut("support")?.as_array_mut()? {
            items.push(std::mem::replace(term.get_mut(1)?, items.len().into()));
        }
        let calibration = class.get_mut("calibration")?.as_object_mut()?;
        let points = json!([[calibration.get("threshold")?, rate]]);
        let unrelated = json!({ "points": points, "scale": calibration.remove("tail_scale")? });
        calibration.insert("unrelated".into(), unrelated);
    }
    let added = [("kind".into(), "sequences".into()), ("items".into(), items.into())];
    model.as_object_mut().map(|model| model.extend(added))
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
