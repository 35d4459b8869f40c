//! Read-only facts about a module. `program` is the base; `Facts` adds what every decision needs.

pub mod access;
pub mod actions;
pub mod barriers;
pub mod behaviour;
pub mod casts;
pub mod cfg;
pub mod effects;
pub mod escape;
pub mod graph;
mod integers;
pub mod iterations;
pub mod lifetime;
pub mod names;
mod overwrite;
mod patterns;
pub mod places;
pub mod program;
pub mod range;
pub mod sequential;
pub mod site;
pub mod slots;
pub mod threads;
pub mod usage;

use std::cell::OnceCell;

use crate::llvm::Module;

pub struct Facts {
    pub program: program::Program,
    pub actions: actions::Actions,
    /// Of each instance.
    pub behaviour: Vec<behaviour::Behaviour>,
    usages: OnceCell<usage::Usages>,
    escape: OnceCell<escape::Escape>,
}

impl Facts {
    pub fn analyse(module: Module) -> Result<Self, program::TooComplex> {
        let program = program::Program::analyse(module)?;
        let actions = actions::Actions::new(&program);
        let behaviour = behaviour::summarize(&program, &actions);
        Ok(Self { program, actions, behaviour, usages: OnceCell::new(), escape: OnceCell::new() })
    }

    /// The first call reads the module, so it must come before any edit.
    pub fn usage(&self, object: program::ObjectId) -> &usage::Usage {
        &self.usages.get_or_init(|| usage::Usages::new(&self.program))[object]
    }

    /// Likewise.
    pub fn escape(&self) -> &escape::Escape {
        self.escape.get_or_init(|| escape::Escape::new(&self.program))
    }
}
