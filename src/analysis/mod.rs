//! Read-only facts about a module. `program` is the base; `Facts` adds what every decision needs.

pub mod access;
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

use crate::llvm::Module;

pub struct Facts {
    pub program: program::Program,
    /// Of each instance.
    pub behaviour: Vec<behaviour::Behaviour>,
    pub usage: usage::Usages,
    pub escape: escape::Escape,
}

impl Facts {
    pub fn analyse(module: Module) -> Result<Self, program::TooComplex> {
        let program = program::Program::analyse(module)?;
        let (behaviour, usage) = (behaviour::summarize(&program), usage::Usages::new(&program));
        let escape = escape::Escape::new(&program);
        Ok(Self { program, behaviour, usage, escape })
    }
}
