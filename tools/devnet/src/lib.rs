//! A development network on loopback: real validators and executors, in the background.
//!
//! Its data lies under `devnet/` in a home, and it resumes from there.

#![warn(missing_docs)]

mod launch;
mod populate;
mod process;
mod upgrade;
mod wallets;

pub use launch::Programs;
pub use process::Process;

use serde::{Deserialize, Serialize};
use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};
use tacit_executor::backend::{Choice, Device};
use tacit_wallet::{Home, files};

/// The most validators: each needs one of the node's well-known keys.
pub const MAX_VALIDATORS: u8 = 6;
/// The most executors.
pub const MAX_EXECUTORS: u8 = tacit_protocol::MAX_EXECUTORS as u8;

const STATE_VERSION: u32 = 1;

/// Why a network did not start or stop.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The options do not fit the network that the home already has.
    #[error(
        "this home's development network has {0}; for another shape, use another home, or stop it and delete {1:?}"
    )]
    Shape(String, PathBuf),
    /// Without a relay chain, nothing could choose among several collators' blocks.
    #[error("a development parachain has one node")]
    Collators,
    /// The parachain's node is not installed.
    #[error(
        "a parachain needs polkadot-omni-node, beside tacit or on the PATH; `make omni-node` builds it"
    )]
    NoOmniNode,
    /// A program could not be run.
    #[error("cannot run {0:?}: {1}")]
    Program(PathBuf, #[source] io::Error),
    /// A program ended, or did not get ready.
    #[error("{name} did not start: {why}")]
    NotStarted {
        /// Which.
        name: String,
        /// Its last words, and where its log is.
        why: String,
    },
    /// Setting up wallets, assets or files failed.
    #[error(transparent)]
    Wallet(#[from] tacit_wallet::Error),
}

/// What to start. An option left out is the existing network's, or else its default.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// One by default.
    pub validators: Option<u8>,
    /// Three by default.
    pub executors: Option<u8>,
    /// `auto` by default.
    pub backend: Option<Choice>,
    /// Whether a new network is a parachain. It then has one node, and no relay chain.
    pub parachain: bool,
    /// Whether a new network's nodes prune, as members' do. Otherwise they are archives.
    pub prunes: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Shape {
    validators: u8,
    executors: u8,
    backend: Choice,
    parachain: bool,
    is_archive: bool,
}

impl Shape {
    /// What genesis fixes. The backend may change at any start.
    fn genesis(self) -> String {
        match self {
            Self { parachain: true, executors, .. } => {
                format!("a parachain's collator and {executors} executors")
            }
            Self { validators, executors, .. } => {
                format!("{validators} validators and {executors} executors")
            }
        }
    }
}

/// A validator or an executor.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    /// Such as `validator-0`.
    pub name: String,
    /// Its process.
    #[serde(flatten)]
    pub process: Process,
    /// Where it answers.
    pub url: String,
    /// Its log.
    pub log: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct State {
    version: u32,
    shape: Shape,
    validators: Vec<Member>,
    executors: Vec<Member>,
}

impl State {
    fn members(&self) -> impl Iterator<Item = &Member> {
        self.executors.iter().chain(&self.validators)
    }

    fn is_whole(&self) -> bool {
        let running = self.members().filter(|member| member.process.is_running()).count();
        running == usize::from(self.shape.validators) + usize::from(self.shape.executors)
    }
}

/// A network that is ready.
#[derive(Clone, Debug)]
pub struct Network {
    /// Its validators.
    pub validators: Vec<Member>,
    /// Its executors, each with what it computes on.
    pub executors: Vec<(Member, Device)>,
}

/// The development network of one home.
pub struct Devnet {
    home: Home,
    folder: PathBuf,
}

impl Devnet {
    /// The network of `home`, running or not.
    pub fn of(home: &Home) -> Self {
        let folder = home.path().join("devnet");
        Self { home: home.clone(), folder: std::path::absolute(&folder).unwrap_or(folder) }
    }

    /// Starts or resumes the network, points the home at it, and returns once it is ready. If only
    /// a part of it is running, all of it restarts. A chain that older programs made gets their runtime
    /// replaced.
    pub async fn up(
        &self,
        programs: &Programs,
        options: Options,
        report: impl Fn(&str),
    ) -> Result<Network, Error> {
        let _one_at_a_time = self.lock()?;
        let old = self.load()?;
        let shape = self.shape(options, old.as_ref().map(|old| old.shape))?;
        if let Some(running) = old.filter(|old| old.shape == shape && old.is_whole()) {
            return self.make_ready(programs, &running, &report).await;
        }
        let node = match shape.parachain {
            true => programs.omni_node.as_ref().ok_or(Error::NoOmniNode)?,
            false => &programs.node,
        };
        self.stop().await?;
        let started = async {
            let state = self.launch(programs, node, shape, &report).await?;
            self.make_ready(programs, &state, &report).await
        };
        let outcome = started.await;
        if outcome.is_err() {
            self.stop().await?;
        }
        outcome
    }

    /// Stops the network, and keeps its data. Returns how many processes were running.
    pub async fn down(&self) -> Result<usize, Error> {
        if !self.folder.exists() {
            return Ok(0);
        }
        let _one_at_a_time = self.lock()?;
        self.stop().await
    }

    async fn stop(&self) -> Result<usize, Error> {
        let Some(state) = self.load()? else { return Ok(0) };
        let stopped =
            futures::future::join_all(state.members().map(|member| member.process.stop())).await;
        self.save(&State { validators: Vec::new(), executors: Vec::new(), ..state })?;
        Ok(stopped.into_iter().filter(|&was_running| was_running).count())
    }

    fn shape(&self, options: Options, old: Option<Shape>) -> Result<Shape, Error> {
        let old = old.filter(|_| self.spec_path().exists());
        let base = old.unwrap_or(Shape {
            validators: 1,
            executors: 3,
            backend: Choice::Auto,
            parachain: false,
            is_archive: !options.prunes,
        });
        let shape = Shape {
            validators: options.validators.unwrap_or(base.validators),
            executors: options.executors.unwrap_or(base.executors),
            backend: options.backend.unwrap_or(base.backend),
            parachain: options.parachain || base.parachain,
            is_archive: base.is_archive,
        };
        match old {
            Some(old) if old.genesis() != shape.genesis() || old.validators != shape.validators => {
                Err(Error::Shape(old.genesis(), self.folder.clone()))
            }
            None if shape.parachain && shape.validators != 1 => Err(Error::Collators),
            _ => Ok(shape),
        }
    }

    fn lock(&self) -> Result<File, Error> {
        files::create_folder(&self.folder)?;
        let path = self.folder.join("lock");
        Ok(File::create(&path)
            .and_then(|file| file.lock().map(|()| file))
            .map_err(files::at(&path))?)
    }

    fn spec_path(&self) -> PathBuf {
        self.folder.join("chain-spec.json")
    }

    fn state_path(&self) -> PathBuf {
        self.folder.join("devnet.json")
    }

    fn load(&self) -> Result<Option<State>, Error> {
        Ok(files::read_json(&self.state_path(), STATE_VERSION)?)
    }

    fn save(&self, state: &State) -> Result<(), Error> {
        Ok(files::write_json(&self.state_path(), state)?)
    }
}

/// The last line of the log at `path`, and where to read the rest.
fn last_log_line(path: &Path) -> String {
    let log = std::fs::read(path).unwrap_or_default();
    let log = String::from_utf8_lossy(&log);
    format!(
        "{} (see {})",
        log.lines().next_back().unwrap_or("it logged nothing").trim(),
        path.display()
    )
}
