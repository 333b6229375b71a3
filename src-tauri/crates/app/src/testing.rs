//! A scratch home, for testing one owner without an `App`.

use std::sync::Arc;

use async_trait::async_trait;
use errand_platform::Env;
use errand_problem::Result;
use tempfile::TempDir;

use crate::*;

struct Agreeing;

#[async_trait]
impl Host for Agreeing {
    async fn confirm(&self, _confirmation: Confirmation) -> bool {
        true
    }

    fn open_url(&self, _url: &str) -> Result<()> {
        Ok(())
    }
}

pub(crate) fn scratch() -> (TempDir, Config) {
    scratch_with(&[])
}

pub(crate) fn scratch_with(variables: &[(&str, &str)]) -> (TempDir, Config) {
    let home = tempfile::tempdir().unwrap();
    let usual = [("ERRAND_HOME", home.path().to_str().unwrap()), ("ERRAND_OFFLINE", "1")];
    let variables = usual.iter().chain(variables);
    let env =
        Env::from_iter(variables.map(|(name, value)| ((*name).to_owned(), (*value).to_owned())));
    let program = Some(home.path().join("no-such-program"));
    let options = Options { env: Some(env), program, ..Options::default() };
    (home, Config::new(options, Arc::new(Agreeing)).unwrap())
}

pub(crate) fn turns(config: &Config) -> Turns {
    let (keys, history) = (Keys::new(config), History::new(config));
    let (providers, servers) =
        (Providers::new(config, &keys), Servers::new(config, &keys, &history));
    let (library, web) = (Library::new(config, &history), WebServices::new(config, &keys));
    Turns::new(
        config,
        &history,
        &providers,
        &servers,
        &library,
        &web,
        &Files::new(config, &history, &servers),
    )
}
