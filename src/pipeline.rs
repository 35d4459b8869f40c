//! The pass names and their steps, the options, and the printers of the report.

use std::cell::RefCell;
use std::ffi::CStr;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::decide::{Scope, Task};
use crate::gpu::target::Vendor;
use crate::llvm::{Module, Phase};
use crate::options::Options;
use crate::passes::loops::fusion;
use crate::passes::module::{device_vars, legacy_globals, spirv_metadata};
use crate::passes::{Job, callees, constructs, decoys, entries, kernels, print, timeouts};
use crate::report::remarks::Remarks;
use crate::report::{Report, files, identity, text};

/// The pass that runs everything, which also joins the default pipelines.
pub const EVERYTHING: &str = "openmp-offload";
/// What the default pipelines run after `openmp-opt`, and at their end.
pub const LATE: [&CStr; 2] = [c"offload-after-openmp-opt", c"offload-before-link"];
/// Carries options to `clang`, `flang` and linkers, which have no way to name a pass.
const OPTIONS_VARIABLE: &str = "OFFLOAD_PLUGIN_OPTIONS";

type Step = fn(&mut Job) -> Result<(), String>;

const PRINT_REPORT: &str = "print<offload-report>";
const PRINT_PLAN: &str = "print<offload-plan>";

/// Each step before `kernels` is right by itself, and lets the plan see more.
const ALL_STEPS: &[Step] = &[
    legacy_globals::run,
    spirv_metadata::run,
    constructs::mend_first,
    constructs::mend_results,
    fusion::run,
    constructs::run,
    entries::add,
    callees::run,
    kernels::run,
    constructs::mend_stack_accesses,
    entries::drop_idle,
    constructs::pin_queries,
    constructs::hide_lent_variables,
    decoys::prepare,
    timeouts::prepare,
];

/// A name, what the pass may decide on, and its steps.
type Pass = (&'static str, Scope, &'static [Step]);

const PASSES: &[Pass] = &[
    (EVERYTHING, Scope::all(), ALL_STEPS),
    ("offload-globalization", Scope::PLACE, &[callees::run, kernels::run]),
    ("offload-spmd", Scope::CONVERT, &[callees::run, kernels::run]),
    ("offload-kernel-metadata", Scope::METADATA, &[legacy_globals::run, spirv_metadata::run, kernels::run]),
    ("offload-loops", Scope::LOOPS, &[fusion::run, kernels::run]),
    ("offload-lower-runtime", Scope::LOWER, &[kernels::run]),
    ("offload-device-vars", Scope::empty(), &[device_vars::run]),
    ("offload-after-openmp-opt", Scope::empty(), &[timeouts::take_back]),
    ("offload-before-link", Scope::empty(), &[constructs::before_link, decoys::before_link, timeouts::before_link]),
    ("print<offload-threads>", Scope::empty(), &[print::threads]),
    ("print<offload-loops>", Scope::empty(), &[print::loops]),
    (PRINT_PLAN, Scope::all(), ALL_STEPS),
    (PRINT_REPORT, Scope::all(), ALL_STEPS),
];

/// Hosts parse a whole pipeline before they run it, so a pass can know that a printer will follow.
static HAS_PRINTER: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// The report of the last run, and the fingerprint of the module that it left.
    static LAST_RUN: RefCell<Option<(Report, u64)>> = const { RefCell::new(None) };
}

/// The pass and the options of `name`, `name<options>` or `print<what;options>`.
fn find(text: &str) -> Option<(Pass, &str)> {
    PASSES.iter().find_map(|&pass @ (name, ..)| {
        let options = match text.trim().strip_prefix(name) {
            Some("") => "",
            Some(rest) => rest.strip_prefix('<')?.strip_suffix('>')?,
            None => text.trim().strip_prefix(name.strip_suffix('>')?)?.strip_prefix(';')?.strip_suffix('>')?,
        };
        Some((pass, options))
    })
}

pub fn knows(text: &str) -> bool {
    find(text)
        .inspect(|it| _ = HAS_PRINTER.fetch_or(matches!(it.0.0, PRINT_REPORT | PRINT_PLAN), Ordering::Relaxed))
        .is_some()
}

/// Returns whether the module changed.
pub fn run(text: &str, phase: Phase, module: Module) -> Result<bool, String> {
    let (pass @ (name, ..), inline_options) = find(text).expect("the host only runs passes that we know");
    let mut options = Options::default();
    let from_environment = std::env::var_os(OPTIONS_VARIABLE).unwrap_or_default();
    options.apply(&from_environment.to_string_lossy()).map_err(|error| format!("{OPTIONS_VARIABLE}: {error}"))?;
    options.apply(inline_options).map_err(|error| error.to_string())?;
    if options.help && (phase != Phase::Compile || name == EVERYTHING) {
        eprint!("{}", Options::help_text());
    }
    let (has_printer, fingerprint) = (HAS_PRINTER.load(Ordering::Relaxed), || identity::hash(module.text()));
    let task = Task { module, wants_report: has_printer || options.report.is_some(), options, phase, scope: pass.1 };
    if !matches!(name, PRINT_REPORT | PRINT_PLAN) {
        let job = run_steps(task, pass, Remarks::of(module, phase))?;
        job.report.filter(|_| has_printer).into_iter().for_each(|report| LAST_RUN.set(Some((report, fingerprint()))));
        return Ok(job.changed);
    }
    // A printer shows the run just before it, or else runs all steps on a copy of the module.
    let report =
        match LAST_RUN.with_borrow(Clone::clone).filter(|last| inline_options.is_empty() && last.1 == fingerprint()) {
            Some((report, _)) => report,
            None => module
                .with_copy(|module| run_steps(Task { module, ..task }, pass, Remarks::NONE))?
                .report
                .expect("a printer wants one"),
        };
    eprint!("{}", if name == PRINT_PLAN { text::plan(&report) } else { text::report(&report) });
    Ok(false)
}

fn run_steps(task: Task, (name, _, steps): Pass, remarks: Remarks) -> Result<Job, String> {
    let mut job = Job::new(task, name, remarks);
    timeouts::remove_checks(&mut job);
    decoys::remove(&mut job);
    steps.iter().try_for_each(|step| step(&mut job))?;
    if let (Some(report), Some(folder)) = (&job.report, &job.options.report)
        && (Vendor::of(job.module) != Vendor::Other || !report.kernels.is_empty())
    {
        files::write(report, folder, identity::key(&job, report))?;
    }
    Ok(job)
}
