//! Programs: finding and registering them, and running them.

mod joint;
mod runs;
mod tables;
mod transport;

pub use joint::{
    JoinOptions, JointProgramInfo, JointResult, JointRunInfo, OwedStatus, PartyInfo, RunStatus,
};
pub use runs::{RunRecord, RunResult};
pub use tables::Headings;

use crate::{Address, Error, error::Result, journal::Fact, outbox::Outbox, view::View};
use tacit_client::{Call, Chain, Snapshot};
use tacit_programs::{KeySalt, Listing, MAX_NAME, Name, Plan, Reader, is_name, joint::Rows};
use tacit_protocol::Hash;

/// A program on the wallet's chain.
#[derive(Clone, Debug)]
pub struct ProgramInfo {
    /// Its name.
    pub name: String,
    /// Who registered it, unless the chain started with it.
    pub author: Option<Address>,
    /// What it takes, computes and gives.
    pub plan: Plan,
}

/// `text` as the chain spells a name, whatever its letter case.
fn spelt(text: &str) -> Result<Name> {
    let name = Name::try_from(text.trim().to_ascii_lowercase().into_bytes());
    name.ok().filter(|name| is_name(name)).ok_or_else(|| {
        Error::Invalid(format!(
            "a program's name is up to {MAX_NAME} letters, digits and underscores, and starts with a letter"
        ))
    })
}

fn text(name: &Name) -> String {
    name.escape_ascii().to_string()
}

/// Whether a program of either kind has `name`.
async fn is_taken(at: &Snapshot<'_>, name: &Name) -> Result<bool> {
    Ok(at.program(name).await?.is_some() || at.joint_program(name).await?.is_some())
}

impl ProgramInfo {
    fn new(name: &Name, Listing { author, program }: Listing<Address>) -> Result<Self> {
        let unreadable = |_| tacit_client::Error::Incompatible("program".into());
        Ok(Self { name: text(name), author, plan: Plan::new(program).map_err(unreadable)? })
    }

    /// Every program that is not retired, by name.
    pub async fn all(chain: &dyn Chain) -> Result<Vec<Self>> {
        let listings = chain.finalized().await?.programs().await?;
        listings.into_iter().map(|(name, listing)| Self::new(&name, listing)).collect()
    }

    async fn find(chain: &dyn Chain, name: &str) -> Result<Self> {
        let name = spelt(name)?;
        let at = chain.finalized().await?;
        match at.program(&name).await? {
            Some(listing) => Self::new(&name, listing),
            None if at.joint_program(&name).await?.is_some() => {
                Err(Error::JointProgram(text(&name)))
            }
            None => Err(Error::UnknownProgram(text(&name))),
        }
    }

    /// The names of its inputs, in order.
    pub fn inputs(&self) -> Vec<String> {
        self.plan.program().inputs.iter().map(|input| text(&input.name)).collect()
    }

    /// Its inputs in the file with these `bytes`, and what the user should be told of that file.
    pub fn read_table(&self, bytes: &[u8], headings: &Headings) -> Result<(Rows, Vec<String>)> {
        let inputs = self.inputs();
        let names = Vec::from_iter(inputs.iter().map(String::as_str));
        tables::read(bytes, [&[], &names], self.plan.program().max_rows, headings)
    }

    /// The names of those that are sent without encryption.
    pub fn public_inputs(&self) -> Vec<String> {
        let public = self.plan.program().inputs.iter().filter(|input| !input.is_confidential);
        public.map(|input| text(&input.name)).collect()
    }

    fn digest(&self) -> Hash {
        self.plan.program().digest()
    }

    async fn check_live(&self, chain: &dyn Chain) -> Result<()> {
        if chain.finalized().await?.is_retired(&spelt(&self.name)?).await? {
            return Err(Error::ProgramRetired(self.name.clone()));
        }
        Ok(())
    }

    /// Fails if there are any `inputs` that the user has yet to agree to.
    fn check_confirmed(&self, inputs: Vec<String>) -> Result<()> {
        if inputs.is_empty() {
            return Ok(());
        }
        Err(Error::PublicInputs { program: self.name.clone(), inputs })
    }
}

#[derive(Clone, Copy)]
pub struct Programs<'a> {
    pub view: &'a View,
    pub outbox: &'a Outbox,
}

impl Programs<'_> {
    pub async fn program(&self, name: &str) -> Result<ProgramInfo> {
        let program = self.pinned(name).await?;
        program.check_live(&*self.view.chain).await?;
        Ok(program)
    }

    /// The program `name`, even if it is retired.
    async fn pinned(&self, name: &str) -> Result<ProgramInfo> {
        let program = ProgramInfo::find(&*self.view.chain, name).await?;
        let fact = Fact::Program(program.name.clone());
        match self.outbox.journal.fact::<Hash>(&fact)? {
            None => self.outbox.journal.set_fact(&fact, &program.digest())?,
            Some(pinned) if pinned == program.digest() => {}
            Some(_) => {
                return Err(Error::Untrusted(format!("another {} than before", program.name)));
            }
        }
        Ok(program)
    }

    /// Sends `call` unless `name` is taken, and returns once a final block `is_listed` with its program.
    async fn register(
        &self,
        name: &Name,
        is_listed: impl AsyncFn(&Snapshot<'_>) -> Result<bool>,
        call: Call,
    ) -> Result<()> {
        let next = async |at: &Snapshot<'_>| match is_listed(at).await? {
            true => Ok(None),
            false if is_taken(at, name).await? => Err(Error::ProgramExists(text(name))),
            false => Ok(Some(call.clone())),
        };
        let at = self.view.chain.finalized().await?;
        if next(&at).await?.is_some() {
            self.view.own_reader(&at).await?;
        }
        self.outbox.submit_until_final(next).await
    }

    pub async fn register_program(&self, name: &str, plan: &Plan) -> Result<ProgramInfo> {
        let (name, program) = (spelt(name)?, plan.program());
        let is_listed = async |at: &Snapshot<'_>| {
            Ok(at.program(&name).await?.is_some_and(|it| it.program == *program))
        };
        self.register(
            &name,
            is_listed,
            Call::RegisterProgram { name: name.clone(), program: program.clone() },
        )
        .await?;
        let program = self.program(&text(&name)).await?;
        // Whoever wrote a program knows which of its inputs are public.
        self.outbox.journal.set_fact(&Fact::PublicInputs(plan.program().digest()), &())?;
        Ok(program)
    }

    async fn retire(&self, name: &Name, author: Option<Address>) -> Result<()> {
        if author != Some(self.view.address()) {
            return Err(Error::NotAuthor(text(name)));
        }
        let call = || Call::RetireProgram { name: name.clone() };
        self.outbox
            .submit_until_final(async |at| Ok((!at.is_retired(name).await?).then(call)))
            .await
    }

    pub async fn retire_program(&self, name: &str) -> Result<ProgramInfo> {
        let program = self.pinned(name).await?;
        self.retire(&spelt(name)?, program.author).await.map(|()| program)
    }

    pub async fn retire_joint_program(&self, name: &str) -> Result<JointProgramInfo> {
        let name = spelt(name)?;
        let program = JointProgramInfo::find(&*self.view.chain.finalized().await?, &name).await?;
        self.retire(&name, program.author).await.map(|()| program)
    }

    pub fn public_inputs_to_confirm(&self, program: &ProgramInfo) -> Result<Vec<String>> {
        let word = self.outbox.journal.fact::<()>(&Fact::PublicInputs(program.digest()))?;
        Ok(if word.is_some() { Vec::new() } else { program.public_inputs() })
    }

    pub fn allow_public_inputs(&self, program: &ProgramInfo) -> Result<()> {
        self.outbox.journal.set_fact(&Fact::PublicInputs(program.digest()), &())
    }

    fn run_reader(&self, program: &ProgramInfo, salt: &KeySalt) -> Result<Reader> {
        Ok(Reader::new(
            &program.plan,
            &*self.view.keys().compute(&self.view.chain.genesis(), salt)?,
        ))
    }
}
