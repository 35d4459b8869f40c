//! The pass names and their order.

use crate::{
    llvm::Module,
    options::Options,
    passes::{self, Job},
};

/// The pass that runs everything, which also joins the default pipelines.
pub const EVERYTHING: &str = "openmp-offload";
/// Carries options to `clang`, `flang` and linkers, which have no way to name a pass.
const OPTIONS_VARIABLE: &str = "OFFLOAD_PLUGIN_OPTIONS";

type Step = fn(&mut Job) -> Result<(), String>;

const PASSES: &[(&str, &[Step])] = &[(EVERYTHING, &[])];

/// The steps of `name` or `name<options>`, and the options.
fn find(text: &str) -> Option<(&'static [Step], &str)> {
    PASSES.iter().find_map(|&(name, steps)| match text.trim().strip_prefix(name)? {
        "" => Some((steps, "")),
        rest => Some((steps, rest.strip_prefix('<')?.strip_suffix('>')?)),
    })
}

pub fn knows(text: &str) -> bool {
    find(text).is_some()
}

/// Returns whether the module changed.
pub fn run(text: &str, linking: bool, module: Module) -> Result<bool, String> {
    let (steps, inline_options) = find(text).expect("the host only runs passes that we know");
    let mut options = Options::default();
    let from_environment = std::env::var_os(OPTIONS_VARIABLE).unwrap_or_default();
    options.apply(&from_environment.to_string_lossy()).map_err(|error| format!("{OPTIONS_VARIABLE}: {error}"))?;
    options.apply(inline_options).map_err(|error| error.to_string())?;
    if options.help {
        eprint!("{}", Options::help_text());
    }
    let mut job = passes::Job::new(module, options, linking);
    steps.iter().try_for_each(|step| step(&mut job))?;
    Ok(job.changed)
}
