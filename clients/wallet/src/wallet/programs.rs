//! The wallet's methods for programs.

use super::Wallet;
use crate::{ProgramInfo, RunRecord, RunResult, error::Result, programs::Programs};
use tacit_programs::{Plan, RunId};

impl Wallet {
    pub(super) fn programs(&self) -> Programs<'_> {
        Programs { view: &self.view, outbox: &self.outbox }
    }

    /// The program `name`, unless it is retired. It is pinned at first use, so that no node can later
    /// make a confidential input public.
    pub async fn program(&self, name: &str) -> Result<ProgramInfo> {
        self.programs().program(name).await
    }

    /// Registers a program, unless the same one has this name already, and returns once that is
    /// final.
    pub async fn register_program(&self, name: &str, plan: &Plan) -> Result<ProgramInfo> {
        self.programs().register_program(name, plan).await
    }

    /// Retires a program that this wallet registered, and returns once that is final. It takes no new
    /// runs, and its name is never used again.
    pub async fn retire_program(&self, name: &str) -> Result<ProgramInfo> {
        self.programs().retire_program(name).await
    }

    /// The inputs that a run of `program` would send without encryption, unless the user has agreed
    /// to that or has registered this very program.
    pub fn public_inputs_to_confirm(&self, program: &ProgramInfo) -> Result<Vec<String>> {
        self.programs().public_inputs_to_confirm(program)
    }

    /// Notes for good that the user agrees to send those inputs of this very program.
    pub fn allow_public_inputs(&self, program: &ProgramInfo) -> Result<()> {
        self.programs().allow_public_inputs(program)
    }

    /// Runs `program` on `columns`, one for each input. Nothing is sent unless they are sound, and
    /// [`Self::public_inputs_to_confirm`] is empty.
    pub async fn run(&self, program: &ProgramInfo, columns: Vec<Vec<f64>>) -> Result<RunResult> {
        self.programs().run(program, columns).await
    }

    /// The result of one of the wallet's runs, from any device. It waits for one that is queued.
    pub async fn run_result(&self, id: RunId) -> Result<RunResult> {
        self.programs().run_result(id).await
    }

    /// The latest runs that were submitted, proposed or joined from this journal, newest first.
    pub fn runs(&self) -> Result<Vec<RunRecord>> {
        self.programs().runs()
    }

    /// Checks that a run, anyone's, has ended with results. A payment cites one by having its ID as
    /// the reference.
    pub async fn check_citable(&self, id: RunId) -> Result<()> {
        self.programs().check_citable(id).await
    }
}
