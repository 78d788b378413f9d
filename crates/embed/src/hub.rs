//! The published models, and their place in the Hugging Face cache.

use std::{
    env,
    path::{Path, PathBuf},
};

use protmetric_pairwise::{BoxedError, Run};

use crate::Error;

const FILES: [&str; 2] = ["config.json", "model.safetensors"];

/// A model on the hub, at the commit that its projection was fitted to.
pub(crate) struct Published {
    pub name: &'static str,
    repository: &'static str,
    commit: &'static str,
}

const PUBLISHED: [Published; 4] = [
    Published {
        name: "esm.8m",
        repository: "facebook/esm2_t6_8M_UR50D",
        commit: "c731040fcd8d73dceaa04b0a8e6329b345b0f5df",
    },
    Published {
        name: "esm.35m",
        repository: "facebook/esm2_t12_35M_UR50D",
        commit: "6fbf070e65b0b7291e7bbcd451118c216cff79d8",
    },
    Published {
        name: "esm.150m",
        repository: "facebook/esm2_t30_150M_UR50D",
        commit: "a695f6045e2e32885fa60af20c13cb35398ce30c",
    },
    Published {
        name: "esm.650m",
        repository: "facebook/esm2_t33_650M_UR50D",
        commit: "08e4846e537177426273712802403f7ba8261b6c",
    },
];

/// The folder that a model's name stands for.
pub(crate) fn folder(name: &str, run: Run<'_>) -> Result<PathBuf, Error> {
    match (Published::named(name), name.split_once(':')) {
        (Some(model), _) => model.folder(run),
        (_, Some((prefix, folder))) if prefix.eq_ignore_ascii_case("esm") => Ok(folder.into()),
        _ if Path::new(name).is_dir() => Ok(name.into()),
        _ => Err(Error::UnknownName(name.into())),
    }
}

impl Published {
    /// Finds a model by our name for it, or by the hub's.
    pub fn named(name: &str) -> Option<&'static Self> {
        let name = if name.trim().eq_ignore_ascii_case("esm") { "esm.35m" } else { name.trim() };
        PUBLISHED.iter().find(|model| {
            let names = [model.name, model.repository, &model.repository["facebook/".len()..]];
            names.iter().any(|own| own.eq_ignore_ascii_case(name))
        })
    }

    /// Its folder in the cache, with whatever was missing there downloaded.
    fn folder(&self, run: Run<'_>) -> Result<PathBuf, Error> {
        let missing = |cause| Error::NotCached { repository: self.repository.into(), cause };
        let cache = cache().ok_or_else(|| missing("neither HF_HOME nor HOME is set".into()))?;
        let models = cache.join(format!("models--{}", self.repository.replace('/', "--")));
        let folder = models.join("snapshots").join(self.commit);
        for file in FILES.into_iter().filter(|file| !folder.join(file).exists()) {
            let fetched = self.download(file, &folder, run);
            run.check_cancelled()?;
            fetched.map_err(|cause| missing(format!("cannot be downloaded: {cause}")))?;
        }
        Ok(folder)
    }

    #[cfg(not(feature = "download"))]
    fn download(&self, _: &str, _: &Path, _: Run<'_>) -> Result<(), BoxedError> {
        Err("this program was built without the feature `download`".into())
    }

    /// Writes a file whole, or not at all.
    #[cfg(feature = "download")]
    fn download(&self, file: &str, folder: &Path, run: Run<'_>) -> Result<(), BoxedError> {
        use std::{io, io::Read, time::Duration};

        use protmetric_pairwise::Progress;
        use ureq::tls::{RootCerts, TlsConfig};

        let is_on = |value: String| ["1", "on", "true", "yes"].contains(&&*value.to_lowercase());
        if env::var("HF_HUB_OFFLINE").is_ok_and(is_on) {
            return Err("HF_HUB_OFFLINE is set".into());
        }
        let hub = env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
        let Self { repository, commit, .. } = self;
        let address = format!("{}/{repository}/resolve/{commit}/{file}", hub.trim_end_matches('/'));
        #[allow(
            deprecated,
            reason = "public weights need no post-quantum secrecy, and ring builds quickly"
        )]
        let ciphers = rustls::crypto::ring::default_provider();
        // The system's certificates include those of a company's proxy.
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(ciphers.into());
        let request = ureq::get(address).config().tls_config(tls.build());
        let request = request.timeout_connect(Some(Duration::from_secs(30))).build();
        let body = request.call()?.into_body();

        std::fs::create_dir_all(folder)?;
        let mut draft =
            tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        let mut now = Progress { done: 0, total: body.content_length().unwrap_or(0) };
        let mut bytes = body.into_reader();
        while let count @ 1.. = io::copy(&mut bytes.by_ref().take(1 << 20), &mut draft)? {
            now.done += count;
            run.report(now)?;
        }
        draft.persist(folder.join(file))?;
        Ok(())
    }
}

/// The folder that `huggingface_hub` uses, so that Python and we share the weights.
fn cache() -> Option<PathBuf> {
    let path = |variable| env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
    let caches = path("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
    let home = path("HF_HOME").or_else(|| Some(caches?.join("huggingface")));
    path("HF_HUB_CACHE").or_else(|| Some(home?.join("hub")))
}
