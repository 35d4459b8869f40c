//! The table of device runtimes. A new LLVM release is a new row, and nothing else tests a runtime's version.

use std::ops::RangeInclusive;

use super::runtime;
use crate::gpu::target::Vendor;
use crate::llvm;
use crate::llvm::{Module, Value};

/// What we rely on in one runtime. The table in `runtime` lists the functions, each with the signatures of all versions.
#[derive(Debug)]
pub struct Abi {
    majors: RangeInclusive<u32>,
    /// Whether we have read this runtime and run code for it, so that direct code may take its place.
    pub can_be_lowered: bool,
    /// The symbol of the pointers through which a generic kernel hands captures to its workers, if we may borrow them.
    pub sharing_space: Option<&'static str>,
    /// The function that opens a region, and whether it takes the flag for `strict`.
    pub fork: (&'static str, bool),
    /// Whether it has `omp_alloc` and `omp_free`.
    pub has_allocators: bool,
    pub state: State,
    /// How many fields a kernel's configuration has.
    pub fields: usize,
    /// The codes of the execution modes.
    pub modes: &'static [i64],
    pub launch: Launch,
}

/// The environment that the host makes for each launch of a kernel with a teams reduction.
#[derive(Debug)]
pub struct Launch {
    /// Whether it is the kernel's last parameter, and not its first.
    pub comes_last: bool,
    /// The offsets of a 32-bit counter that starts as 0, and of the address of the records.
    pub counter: i64,
    pub buffer: i64,
    /// Whether each team gets a record. Otherwise the configuration says how many there are.
    pub has_record_for_each_team: bool,
}

/// The symbols of the runtime's state, and the offsets in the team's. A thread's own state starts as the team's does.
#[derive(Debug)]
pub struct State {
    pub team: &'static str,
    pub threads: &'static str,
    pub is_spmd: &'static str,
    pub asked_threads: i64,
    pub level: i64,
    pub active_level: i64,
    /// The kind of the run-time schedule, and its chunk size.
    pub schedule: [i64; 2],
    pub team_size: i64,
    pub has_thread_state: i64,
    pub team_bytes: u64,
}

const STATE: State = State {
    team: "_ZN4ompx5state9TeamStateE",
    threads: "_ZN4ompx5state12ThreadStatesE",
    is_spmd: "IsSPMDMode",
    asked_threads: 0,
    level: 4,
    active_level: 8,
    schedule: [20, 24],
    team_size: 28,
    has_thread_state: 32,
    team_bytes: 48,
};

const LLVM_19: Abi = Abi {
    majors: 19..=20,
    can_be_lowered: true,
    fork: ("__kmpc_parallel_51", false),
    has_allocators: false,
    sharing_space: Some("_ZL29SharedMemVariableSharingSpace"),
    state: STATE,
    fields: 9,
    modes: &[0, 1, 2, 3],
    launch: Launch { comes_last: false, counter: 0, buffer: 8, has_record_for_each_team: false },
};
const LLVM_21: Abi = Abi { majors: 21..=21, has_allocators: true, ..LLVM_19 };
const LLVM_22: Abi = Abi { majors: 22..=22, modes: &[0, 1, 2, 3, 6], fork: ("__kmpc_parallel_60", true), ..LLVM_21 };

static TABLE: &[Abi] = &[
    Abi { majors: 18..=18, can_be_lowered: false, sharing_space: None, ..LLVM_19 },
    LLVM_19,
    LLVM_21,
    LLVM_22,
    Abi {
        majors: 23..=23,
        fields: 8,
        launch: Launch { comes_last: true, counter: 16, buffer: 0, has_record_for_each_team: true },
        ..LLVM_22
    },
];

/// The variables of a runtime that is linked in.
#[derive(Clone, Copy)]
pub struct LinkedState {
    pub team: Value,
    pub threads: Value,
    pub is_spmd: Value,
}

impl LinkedState {
    /// `None` if the module holds no runtime, or one that does not match the table.
    pub fn of(module: Module) -> Option<Self> {
        let (state, variable) =
            (&Abi::current().state, |name| module.global(name).filter(|global| global.is_global_variable()));
        let team = variable(state.team).filter(|team| {
            module.size_of(team.value_type()) == Some(state.team_bytes) && Vendor::of(module).has_intrinsics()
        })?;
        Some(Self { team, threads: variable(state.threads)?, is_spmd: variable(state.is_spmd)? })
    }
}

/// Whether new code can ask the runtime about the running thread.
pub fn can_query(module: Module) -> bool {
    !runtime::is_linked(module) || LinkedState::of(module).is_some()
}

impl Abi {
    /// The runtime that comes with the LLVM that has loaded us.
    pub fn current() -> &'static Self {
        TABLE.iter().find(|row| row.majors.contains(&llvm::MAJOR)).expect("each LLVM that we build for has a row")
    }

    /// The latest runtime whose configuration has so many fields, among those whose IR this LLVM can read.
    pub fn with_fields(fields: usize) -> Option<&'static Self> {
        TABLE.iter().rfind(|row| *row.majors.start() <= llvm::MAJOR && row.fields == fields)
    }
}
