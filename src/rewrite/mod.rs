//! IR edits that carry out a finished decision.

pub mod bounds;
pub mod broadcast;
pub mod functions;
pub mod guards;
mod hardware;
pub mod lower;
pub mod unit_chunks;
pub mod variables;
