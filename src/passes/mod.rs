//! The edits. `kernels` drives those that carry out a plan, and the others stand alone.

mod barrier_shield;
pub mod callees;
pub mod constructs;
pub mod decoys;
mod dispatch;
mod division;
pub mod entries;
mod functions;
mod globalization;
mod kernel_metadata;
pub mod kernels;
mod local;
pub mod loops;
mod lower_runtime;
mod mend;
pub mod module;
pub mod print;
mod spmd;
mod static_schedule;
mod teams_reduction;
pub mod timeouts;
mod variable;

use std::rc::Rc;

use crate::analysis::Facts;
use crate::analysis::points_to::TooComplex;
use crate::decide::Task;
use crate::report::Report;
use crate::report::remarks::Remarks;

/// A task, and what its steps have done so far.
pub struct Job {
    pub task: Task,
    pub pass: &'static str,
    pub changed: bool,
    /// Present once the kernels are planned, if the task wants it.
    pub report: Option<Report>,
    pub remarks: Remarks,
    /// The analysis of the module as it is now, once a step has asked for it.
    facts: Option<Result<Rc<Facts>, TooComplex>>,
}

impl std::ops::Deref for Job {
    type Target = Task;
    fn deref(&self) -> &Task {
        &self.task
    }
}

impl Job {
    pub fn new(task: Task, pass: &'static str, remarks: Remarks) -> Self {
        Self { task, pass, changed: false, report: None, remarks, facts: None }
    }

    fn facts(&mut self) -> Result<Rc<Facts>, TooComplex> {
        self.facts.get_or_insert_with(|| Facts::analyse(self.task.module).map(Rc::new)).clone()
    }

    /// Must follow every edit of instructions or functions.
    fn edited(&mut self) {
        (self.changed, self.facts) = (true, None);
    }
}
