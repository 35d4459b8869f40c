//! Reading a second module from a file.

use std::{fs, path::Path};

use inkwell::{context::Context, memory_buffer::MemoryBuffer};

use super::Module;

/// LLVM gives the line and column of an error only in a buffer that has a name.
const BUFFER_NAME: &str = "<file>";

impl Module {
    /// Runs `inspect` on the IR text or bitcode in a file. The module lives in a context of its own, so it cannot
    /// rename the types of another, and no handle into it may outlive `inspect`. An error is one line.
    pub fn with_file<T>(path: &Path, inspect: impl FnOnce(Module) -> T) -> Result<T, String> {
        let bytes = fs::read(path).map_err(|error| error.to_string())?;
        let context = Context::create();
        let module = context.create_module_from_ir(MemoryBuffer::create_from_memory_range_copy(&bytes, BUFFER_NAME));
        let module = module.map_err(|error| {
            let error = String::from_utf8_lossy(error.to_bytes());
            let cause = error.lines().next().unwrap_or_default().trim_start_matches(BUFFER_NAME);
            let cause = cause.trim_start_matches([':', ' ']).replacen("error: ", "", 1);
            format!("not IR that LLVM {} can read ({cause})", super::MAJOR)
        })?;
        Ok(inspect(Module(module.as_mut_ptr())))
    }
}
