//! Turning the founders' public files into a chain specification.

use crate::{Error, Result, member_name, profile::text_of};
use codec::Encode;
use std::{
    io::{self, Write},
    path::Path,
    process::{Command, Stdio},
};
use tacit_circuits::keys::{VerifyingKey, development};
use tacit_protocol::*;
use tacit_wallet::{Address, files};

const MAX_SPEC_BYTES: u64 = 1 << 26;

/// What the founders agree on. The same founding gives the same specification on every machine.
pub struct Founding {
    /// The network's name.
    pub name: String,
    /// The founders, in any order.
    pub members: Vec<Member<Address>>,
    /// Each statement's verifying key. Those of bundles may be left out.
    pub keys: Vec<VerifyingKey>,
    /// Whether it is a rehearsal, which accepts development keys.
    pub development: bool,
    /// Its runtime, if that is not the node's own.
    pub code: Option<Vec<u8>>,
}

/// A founded network's chain specification.
pub struct Specification {
    /// The file.
    pub text: String,
    /// The hash of its genesis, as it states it. Each connection to a node checks it.
    pub genesis: Hash,
    /// The hash of its first runtime.
    pub runtime: Hash,
}

impl Specification {
    fn parse(text: String) -> Option<Self> {
        let json: serde_json::Value = serde_json::from_str(&text).ok()?;
        let stated = |name: &str| {
            hex::FromHex::from_hex(json["properties"][name].as_str()?.strip_prefix("0x")?).ok()
        };
        Some(Self { genesis: stated("genesis")?, runtime: stated("runtime")?, text })
    }

    /// Reads the file that `tacit network found` wrote.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(text_of(path, MAX_SPEC_BYTES)?).ok_or_else(|| {
            Error::Invalid(format!("{path:?} is not a specification from `tacit network found`"))
        })
    }
}

pub(crate) fn explain(flaw: RosterFlaw, members: &[Member<Address>]) -> String {
    let name = |at: usize| members[at].name.escape_ascii();
    match flaw {
        RosterFlaw::BadName(at) => format!("{} is not a proper name", name(at)),
        RosterFlaw::RepeatedName(at) => format!("two files are of a member named {}", name(at)),
        RosterFlaw::RepeatedKey(at) => format!("a key of {} is listed twice", name(at)),
        RosterFlaw::BadLocation(at) => format!("{} has a malformed host or port", name(at)),
        RosterFlaw::TooFewNodes(at) => format!("{} has fewer nodes than validators", name(at)),
        RosterFlaw::TooManyMembers => format!("a network has at most {MAX_MEMBERS} members"),
        RosterFlaw::ValidatorCount => {
            format!("a network needs from 1 to {MAX_VALIDATORS} validators")
        }
        RosterFlaw::ExecutorCount => format!("a network needs from 1 to {MAX_EXECUTORS} executors"),
    }
}

impl Founding {
    fn into_charter(self) -> Result<Charter<Address>> {
        let Self { name, mut members, keys, development, code } = self;
        member_name(&name)?;
        members.sort_by(|a, b| a.name.cmp(&b.name));
        check_roster(&members).map_err(|flaw| Error::Invalid(explain(flaw, &members)))?;
        let key = |kind: StatementKind| match keys.iter().find(|key| key.kind == kind) {
            None => Err(format!("the {} key is missing", kind.name())),
            Some(key) if !development && development::contains(key) => Err(format!(
                "the {} key is a development key, under which anyone can forge proofs",
                kind.name()
            )),
            Some(key) => Ok(key.encode()),
        };
        let is_wanted =
            |kind: &StatementKind| !kind.is_bundle() || keys.iter().any(|key| key.kind == *kind);
        let keys = StatementKind::ALL
            .into_iter()
            .filter(is_wanted)
            .map(|kind| key(kind).map_err(Error::Invalid));
        let keys = keys.collect::<Result<_>>()?;
        Ok(Charter { version: Version::V1, name, members, keys, development, code })
    }

    /// Builds the specification with `node`, the program `tacit-node`.
    pub fn build(self, node: &Path) -> Result<Specification> {
        let charter = self.into_charter()?.encode();
        let run = || {
            let mut command = Command::new(node);
            command
                .arg("founded-spec")
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
            let mut child = command.spawn()?;
            // If it stops reading, it says why.
            let _ = child.stdin.take().map(|mut input| input.write_all(&charter));
            child.wait_with_output()
        };
        let output = run().map_err(files::at(node))?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            let why = said.lines().next_back().unwrap_or("tacit-node failed");
            return Err(Error::Invalid(why.trim_start_matches("Error: ").into()));
        }
        let specification = String::from_utf8(output.stdout).ok().and_then(Specification::parse);
        specification
            .ok_or_else(|| files::at(node)(io::Error::other("it printed no specification")))
    }
}
