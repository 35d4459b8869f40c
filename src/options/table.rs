//! The one table of options, from which parsing, help and suggestions all follow.

use std::path::PathBuf;

use super::{Linkage, Options};

type Field<T> = fn(&mut Options) -> &mut T;

pub(super) enum Kind {
    /// `x` turns it on and `no-x` off.
    Switch(Field<bool>),
    /// Written like a switch, but not stored as one `bool`.
    Choice {
        set: fn(&mut Options, bool),
        default: &'static str,
    },
    /// Has no `no-` form.
    Request(Field<bool>),
    Size(Field<Option<u64>>),
    Path {
        field: Field<Option<PathBuf>>,
        placeholder: &'static str,
    },
    Patterns {
        field: Field<Vec<String>>,
        default: &'static str,
    },
}

pub(super) struct Spec {
    pub name: &'static str,
    pub kind: Kind,
    pub meaning: &'static str,
}

pub(super) const OPTIONS: &[Spec] = &[
    Spec {
        name: "shared-limit",
        kind: Kind::Size(|o| &mut o.shared_limit),
        meaning: "Lower the shared memory that a kernel may use",
    },
    Spec {
        name: "stack-limit",
        kind: Kind::Size(|o| &mut o.stack_limit),
        meaning: "Lower the stack that a call path may use",
    },
    Spec {
        name: "globalization",
        kind: Kind::Choice { set: set_globalization, default: "on" },
        meaning: "Set stack, shared, specialize and shield at once",
    },
    Spec {
        name: "stack",
        kind: Kind::Switch(|o| &mut o.stack),
        meaning: "Move variables that stay with one thread to its stack",
    },
    Spec {
        name: "shared",
        kind: Kind::Switch(|o| &mut o.shared),
        meaning: "Move variables that other threads see to shared memory",
    },
    Spec {
        name: "reuse",
        kind: Kind::Switch(|o| &mut o.reuse),
        meaning: "Let variables that are never live together share bytes",
    },
    Spec {
        name: "specialize",
        kind: Kind::Switch(|o| &mut o.specialize),
        meaning: "Copy functions per calling context and kernel",
    },
    Spec {
        name: "shield",
        kind: Kind::Switch(|o| &mut o.shield),
        meaning: "Hide variables from openmp-opt where it would misplace or misread them",
    },
    Spec { name: "spmd", kind: Kind::Switch(|o| &mut o.spmd), meaning: "Convert generic kernels to SPMD mode" },
    Spec {
        name: "keep-generic",
        kind: Kind::Switch(|o| &mut o.keep_generic),
        meaning: "Make generic kernels safe for openmp-opt to convert, or else stop it",
    },
    Spec {
        name: "loops",
        kind: Kind::Switch(|o| &mut o.loops),
        meaning: "Flatten worksharing loops. no-loops also stops grid-stride, collapse, spread and limit-unrolling",
    },
    Spec {
        name: "grid-stride",
        kind: Kind::Switch(|o| &mut o.grid_stride),
        meaning: "Run a combined distribute parallel for as one grid-stride loop",
    },
    Spec {
        name: "collapse",
        kind: Kind::Switch(|o| &mut o.collapse),
        meaning: "Carry the counters of collapsed loops from one iteration to the next",
    },
    Spec {
        name: "spread",
        kind: Kind::Switch(|o| &mut o.spread),
        meaning: "Spread a distribute loop without a region over the threads of each block",
    },
    Spec {
        name: "shared-arrays",
        kind: Kind::Switch(|o| &mut o.shared_arrays),
        meaning: "Reduce a small array of integers in shared memory",
    },
    Spec {
        name: "teams-reductions",
        kind: Kind::Switch(|o| &mut o.teams_reductions),
        meaning: "Replace teams reductions with atomics or a parallel fold",
    },
    Spec {
        name: "schedules",
        kind: Kind::Switch(|o| &mut o.schedules),
        meaning: "Deal the chunks of dynamic schedules, and the iterations of flang's loops, without the runtime",
    },
    Spec {
        name: "tasks",
        kind: Kind::Switch(|o| &mut o.tasks),
        meaning: "Run tasks as direct calls, without the runtime and the heap",
    },
    Spec {
        name: "limit-unrolling",
        kind: Kind::Switch(|o| &mut o.limit_unrolling),
        meaning: "Keep ptxas from unrolling one thread's loops, and those with a captured constant for a bound",
    },
    Spec {
        name: "lower-runtime",
        kind: Kind::Switch(|o| &mut o.lower_runtime),
        meaning: "Replace calls to the OpenMP runtime with direct code",
    },
    Spec {
        name: "mend-runtime",
        kind: Kind::Switch(|o| &mut o.mend_runtime),
        meaning: "Mend the constructs that the front end or the runtime gets wrong",
    },
    Spec {
        name: "barrier-elimination",
        kind: Kind::Switch(|o| &mut o.barrier_elimination),
        meaning: "Drop barriers of the plugin's own that no dependence needs",
    },
    Spec {
        name: "independent-iterations",
        kind: Kind::Switch(|o| &mut o.independent_iterations),
        meaning: "Drop barriers between distribute iterations in a launch of several teams",
    },
    Spec {
        name: "launch-bounds",
        kind: Kind::Switch(|o| &mut o.launch_bounds),
        meaning: "Derive launch bounds from thread_limit and num_threads",
    },
    Spec {
        name: "legacy-globals",
        kind: Kind::Switch(|o| &mut o.legacy_globals),
        meaning: "Mend the shared globals of older compilers, which AMDGPU cannot emit",
    },
    Spec {
        name: "spirv-metadata",
        kind: Kind::Switch(|o| &mut o.spirv_metadata),
        meaning: "Give CUDA and HIP modules for SPIR-V an OpenCL version and spir_kernel",
    },
    Spec {
        name: "descriptors",
        kind: Kind::Switch(|o| &mut o.descriptors),
        meaning: "Emit per-kernel symbols for runtimes that launch an exact size",
    },
    Spec {
        name: "only",
        kind: Kind::Patterns { field: |o| &mut o.only, default: "all" },
        meaning: "Transform only these kernels",
    },
    Spec {
        name: "skip",
        kind: Kind::Patterns { field: |o| &mut o.skip, default: "none" },
        meaning: "Do not transform these kernels",
    },
    Spec {
        name: "report",
        kind: Kind::Path { field: |o| &mut o.report, placeholder: "DIR" },
        meaning: "Write a report on each kernel into this directory",
    },
    Spec { name: "help", kind: Kind::Request(|o| &mut o.help), meaning: "List the options" },
    Spec {
        name: "rdc",
        kind: Kind::Choice { set: set_rdc, default: "unset" },
        meaning: "offload-device-vars: whether device code is relocatable",
    },
    Spec {
        name: "verify",
        kind: Kind::Switch(|o| &mut o.verify),
        meaning: "offload-device-vars: change nothing and report violations as errors",
    },
    Spec {
        name: "host",
        kind: Kind::Path { field: |o| &mut o.host, placeholder: "FILE" },
        meaning: "offload-device-vars: the host IR that registers the variables",
    },
];

fn set_globalization(options: &mut Options, on: bool) {
    options.stack = on;
    options.shared = on;
    options.specialize = on;
    options.shield = on;
}

fn set_rdc(options: &mut Options, on: bool) {
    options.device_vars = Some(if on { Linkage::Rdc } else { Linkage::NoRdc });
}

/// The option with this canonical name, and whether the name turns it on.
pub(super) fn find(name: &str) -> Option<(&'static Spec, bool)> {
    let (name, on) = name.strip_prefix("no-").map_or((name, true), |rest| (rest, false));
    let option = OPTIONS.iter().find(|option| option.name == name)?;
    (on || option.is_negatable()).then_some((option, on))
}

/// Every name that [`find`] knows.
pub(super) fn valid_names() -> impl Iterator<Item = String> {
    OPTIONS.iter().flat_map(|option| {
        let negated = option.is_negatable().then(|| format!("no-{}", option.name));
        std::iter::once(option.name.to_owned()).chain(negated)
    })
}

impl Spec {
    fn is_negatable(&self) -> bool {
        matches!(self.kind, Kind::Switch(_) | Kind::Choice { .. })
    }

    pub fn usage(&self) -> String {
        let name = self.name;
        match self.kind {
            Kind::Switch(_) | Kind::Choice { .. } => format!("[no-]{name}"),
            Kind::Request(_) => name.to_owned(),
            Kind::Size(_) => format!("{name}=SIZE"),
            Kind::Path { placeholder, .. } => format!("{name}={placeholder}"),
            Kind::Patterns { .. } => format!("{name}=NAMES"),
        }
    }

    pub fn default_text(&self) -> &'static str {
        match self.kind {
            Kind::Switch(field) | Kind::Request(field) => {
                if *field(&mut Options::default()) {
                    "on"
                } else {
                    "off"
                }
            }
            Kind::Choice { default, .. } | Kind::Patterns { default, .. } => default,
            Kind::Size(_) => "the target's",
            Kind::Path { .. } => "none",
        }
    }
}
