//! The model file: JSON with a format name, a version and a checksum.

use std::{
    collections::BTreeMap,
    io::{BufRead, Write},
    path::Path,
    sync::Arc,
};

use protmetric_dense::{Measure, Vector};
use protmetric_io::{self as io, FileError, Output};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    Class, Classifiable, Classifier, Error, NamedKernel,
    calibration::Calibration,
    machine::{Function, Machine},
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
    /// That of the weights of its language model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    weights_checksum: Option<String>,
    normalised: bool,
    distance_scale: Option<f64>,
    /// Whether every window is scored, and not only those with the best estimates.
    exhaustive: bool,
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
    /// Positions among the items, each with its coefficient.
    support: Vec<(usize, f64)>,
    /// One for each feature of the language model.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    weights: Vec<f64>,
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

impl<T: Classifiable> Classifier<T> {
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
        let stored = |class: &Class<T>| {
            let (name, calibration) = (class.name.clone(), class.calibration.clone());
            let Function { terms: support, weights, bias, window } = class.svm().clone();
            StoredClass { name, window, bias, calibration, support, weights }
        };
        let machine = &self.classes[0].machine;
        let model = Model {
            kernel: self.kernel.to_string(),
            weights_checksum: self.kernel.embedded.as_ref().map(|x| x.model.checksum().into()),
            normalised: self.kernel.string_kernel().is_none_or(|kernel| kernel.is_normalised()),
            distance_scale: self.kernel.scale,
            false_positive_rate: self.false_positive_rate,
            exhaustive: machine.is_exhaustive,
            classes: self.classes.iter().map(stored).collect(),
            kind: T::KIND.into(),
            items: machine.items.iter().map(T::to_text).collect(),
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
    /// If it is no model, is cut off, was edited, is of a newer version, is of other items, or was
    /// trained on a language model with other weights.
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
        let language_model = kernel.embedded.as_ref().map(|embedded| &embedded.model);
        if model.weights_checksum.as_deref() != language_model.map(|x| x.checksum()) {
            let found = language_model.map_or("none", |x| x.checksum()).into();
            let trained = model.weights_checksum.unwrap_or_else(|| "none".into());
            return Err(Error::OtherWeights { trained, found });
        }
        let width = language_model.map_or(0, |x| x.width());
        let items = model.items.iter().map(|text| T::from_text(text).map_err(damaged));
        let items = items.collect::<Result<Arc<[_]>, _>>()?;
        let function = |StoredClass { window, bias, support, weights, .. }: &StoredClass| {
            let has_support = support.iter().all(|term| term.0 < items.len());
            let is_whole = has_support && weights.len() == width && support.len() + width > 0;
            let (terms, weights) = (support.clone(), weights.clone());
            is_whole.then_some(Function { terms, weights, bias: *bias, window: *window })
        };
        let functions = model.classes.iter().map(function).collect::<Option<Vec<_>>>();
        let functions = functions.ok_or_else(|| damaged("it lacks an item or a weight"))?;

        let machines = Machine::all(&kernel, &items, &functions)?.into_iter().flat_map(|machine| {
            let machine = Arc::new(Machine { is_exhaustive: model.exhaustive, ..machine });
            (0..machine.functions.len()).map(move |function| (machine.clone(), function))
        });
        let class = |(StoredClass { name, calibration, .. }, (machine, function))| Class {
            name,
            machine,
            function,
            calibration,
            among: functions.len(),
        };
        let classes = Vec::from_iter(model.classes.into_iter().zip(machines).map(class));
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
            term.as_array_mut()?.reverse();
        }
        let calibration = class.get_mut("calibration")?.as_object_mut()?;
        let points = json!([[calibration.get("threshold")?, rate]]);
        let unrelated = json!({ "points": points, "scale": calibration.remove("tail_scale")? });
        calibration.insert("unrelated".into(), unrelated);
    }
    let added =
        [("kind", "sequences".into()), ("items", items.into()), ("exhaustive", true.into())];
    model.as_object_mut().map(|model| model.extend(added.map(|(key, value)| (key.into(), value))))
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
