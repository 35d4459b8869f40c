//! Kernels, their execution mode and their environment.

use rustc_hash::{FxHashMap, FxHashSet};

use super::abi::Abi;
use super::conformance::{Conformance, MODE_FIELD, Mismatch, abi_of, fields_of};
use super::marks::CONVERTED_ATTRIBUTE;
use super::runtime;
use crate::gpu::annotations::annotations;
use crate::gpu::target::{Target, Vendor};
use crate::llvm;
use crate::llvm::{Linkage, Module, Opcode, Predicate, Value};

/// The calling conventions `ptx_kernel`, `spir_kernel` and `amdgpu_kernel`.
const KERNEL_CONVENTIONS: [u32; 3] = [71, 76, 91];

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Mode {
    /// One main thread runs the sequential code and hands parallel regions to the others.
    Generic,
    /// All threads run everything.
    Spmd,
    /// Launched like a generic kernel, run like an SPMD one.
    GenericSpmd,
    /// Not started through the OpenMP runtime: `ompx_bare`, CUDA, HIP.
    Bare,
}

impl Mode {
    pub const GENERIC_CODE: i64 = 1;
    pub const GENERIC_SPMD_CODE: i64 = 3;

    fn from_code(code: i64) -> Self {
        match code {
            Self::GENERIC_CODE => Mode::Generic,
            Self::GENERIC_SPMD_CODE => Mode::GenericSpmd,
            _ if code & 2 != 0 => Mode::Spmd,
            _ => Mode::Bare,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Mode::Generic => "generic",
            Mode::Spmd => "spmd",
            Mode::GenericSpmd => "generic-spmd",
            Mode::Bare => "bare",
        }
    }
}

/// The fields of a kernel's configuration that we use. The first three are bytes, so their numbers are also offsets.
#[derive(Clone, Copy)]
pub enum Field {
    UsesStateMachine = 0,
    MayNest = 1,
    Mode = MODE_FIELD as isize,
    MinThreads = 3,
    MaxThreads = 4,
    MinTeams = 5,
    MaxTeams = 6,
    /// The host gives each launch a buffer of records of this size for its teams reduction, unless this is 0.
    RecordBytes = 7,
    /// How many, if the ABI does not give each team one. With none there is no buffer either.
    Records = 8,
}

/// A `<kernel>_kernel_environment` variable of a layout that the table of ABIs has.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Environment(Value);

impl Environment {
    fn new(variable: Value) -> Option<Self> {
        abi_of(variable).map(|_| Self(variable))
    }

    pub fn abi(self) -> &'static Abi {
        abi_of(self.0).expect("checked in new")
    }

    fn whole(self) -> Value {
        self.0.initializer().expect("checked in new")
    }

    pub fn get(self, field: Field) -> i64 {
        let field = self.whole().element(0).and_then(|configuration| configuration.element(field as usize)?.as_int());
        field.expect("checked in new")
    }

    pub fn set(self, field: Field, value: i64) {
        let mut outer = fields_of(self.whole());
        let mut configuration = fields_of(outer[0]);
        configuration[field as usize] = configuration[field as usize].ty().constant(value);
        outer[0] = outer[0].ty().structure(&configuration);
        self.0.set_initializer(self.whole().ty().structure(&outer));
    }

    /// Takes back all that `openmp-opt` may have concluded.
    pub fn make_generic(self) {
        self.set(Field::Mode, Mode::GENERIC_CODE);
        self.set(Field::MayNest, 1);
    }

    /// A local variable that starts the kernel in generic mode.
    pub fn generic_copy(self, name: &str) -> Value {
        let space = self.0.ty().address_space().expect("a variable");
        let copy = self.0.module().add_variable(name, self.whole(), space, Linkage::LLVMInternalLinkage);
        copy.make_read_only();
        Self(copy).make_generic();
        copy
    }

    /// Asks the host for a buffer of so many records at each launch, where the ABI lets us choose, or for none.
    pub fn set_records(self, count: u32) {
        match self.abi().launch.has_record_for_each_team {
            true if count == 0 => self.set(Field::RecordBytes, 0),
            true => {}
            false => self.set(Field::Records, count.into()),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Kernel {
    /// The function that the host launches.
    pub function: Value,
    /// The call of `__kmpc_target_init`. LLVM 18 and older put it in a callee when there is debug information.
    pub init: Option<Value>,
    /// Absent in bare kernels and in IR from LLVM 17 and older.
    pub environment: Option<Environment>,
    pub mode: Mode,
    pub target: Target,
    pub is_from_flang: bool,
    /// Why it seems to be compiled for a runtime that we do not know.
    pub mismatch: Option<Mismatch>,
}

/// The mode that a call of `__kmpc_target_init` selects, and the environment that holds it.
pub fn mode_of_init(init: Value) -> (Option<Mode>, Option<Environment>) {
    let second = init.operand(1);
    match second.ty().int_width() {
        Some(1) => (second.as_int().map(|spmd| if spmd == 0 { Mode::Generic } else { Mode::Spmd }), None),
        Some(_) => (second.as_int().map(Mode::from_code), None),
        None => {
            let environment = Environment::new(init.operand(0).strip_casts());
            (environment.map(|environment| Mode::from_code(environment.get(Field::Mode))), environment)
        }
    }
}

fn has_no_limits(environment: Option<Environment>) -> bool {
    environment
        .is_some_and(|environment| environment.get(Field::MinThreads) == 0 && environment.get(Field::MaxThreads) == 0)
}

/// Whether flang wrote any of the module. flang 19 leaves no `llvm.ident`.
pub fn has_fortran(module: Module) -> bool {
    let mut producers = module.named_metadata("llvm.ident").into_iter().flat_map(Value::node_operands).flatten();
    module.source_name() == "FIRModule"
        || producers.any(|name| name.as_metadata_string().is_some_and(|name| name.contains("flang")))
}

/// A link mixes both front ends. Only clang records these options.
fn has_clang_options(function: Value) -> bool {
    ["stack-protector-buffer-size", "no-trapping-math"].iter().any(|option| function.string_attribute(option).is_some())
}

impl Kernel {
    /// The module's kernels, in the order of its functions.
    pub fn all(module: Module) -> Vec<Kernel> {
        let (vendor, has_fortran) = (Vendor::of(module), has_fortran(module));
        let annotated: FxHashSet<Value> =
            annotations(module).into_iter().filter(|note| note.key == "kernel").map(|note| note.function).collect();
        let is_marked = |function: Value| {
            annotated.contains(&function)
                || KERNEL_CONVENTIONS.contains(&function.calling_convention())
                || function.string_attribute("kernel").is_some()
        };
        let mut inits: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
        for init in runtime::calls(module, "__kmpc_target_init") {
            let body = init.function();
            let launcher = match body.users().collect::<Vec<_>>()[..] {
                [call] if body.is_local() && call.direct_callee() == Some(body) && is_marked(call.function()) => {
                    call.function()
                }
                _ => body,
            };
            inits.entry(launcher).or_default().push(init);
        }

        let conformance = Conformance::new(module);
        let is_kernel =
            |function: &Value| !function.is_declaration() && (is_marked(*function) || inits.contains_key(function));
        let mut kernels: Vec<Kernel> = (module.functions().filter(is_kernel))
            .map(|function| {
                let named = || Environment::new(module.global(&format!("{}_kernel_environment", function.name()))?);
                let (init, (mode, environment)) = match inits.get(&function).map(Vec::as_slice) {
                    Some(&[init]) => (Some(init), mode_of_init(init)),
                    Some(_) => (None, (None, None)),
                    // Without initialization all threads run the code, whatever the environment says.
                    None => {
                        let mode = named().map(|environment| Mode::from_code(environment.get(Field::Mode)));
                        (None, (mode.filter(|&mode| mode != Mode::Generic), named()))
                    }
                };
                let mode = mode.unwrap_or(Mode::Bare);
                let environment = environment.filter(|_| mode != Mode::Bare);
                let is_from_flang = (has_fortran || has_no_limits(environment)) && !has_clang_options(function);
                let (target, mismatch) = (Target::of(vendor, function), conformance.mismatch(function, init));
                Kernel { function, init, environment, mode, target, is_from_flang, mismatch }
            })
            .collect();

        // An environment that serves several kernels cannot be edited for one of them.
        let mut users: FxHashMap<Environment, usize> = FxHashMap::default();
        kernels
            .iter()
            .filter_map(|kernel| kernel.environment)
            .for_each(|shared| *users.entry(shared).or_default() += 1);
        for kernel in &mut kernels {
            kernel.environment = kernel.environment.filter(|environment| users[environment] == 1);
        }
        kernels
    }

    pub fn abi(&self) -> &'static Abi {
        self.environment.map_or(Abi::current(), Environment::abi)
    }

    /// Whether the code outside parallel regions is meant for one thread. flang marks such kernels generic-SPMD
    /// without guarding anything.
    pub fn has_sequential_code(&self) -> bool {
        let is_ours = self.function.string_attribute(CONVERTED_ATTRIBUTE).is_some();
        match self.mode {
            Mode::Generic => true,
            Mode::GenericSpmd => self.init.is_some() && (self.is_from_flang || !self.is_marked_openmp()) && !is_ours,
            Mode::Spmd | Mode::Bare => false,
        }
    }

    /// The comparison of what `__kmpc_target_init` returned with -1, and the first instruction behind it.
    pub fn init_test(&self) -> Option<(Value, Value)> {
        let init = self.init?;
        let [test] = init.users().collect::<Vec<_>>()[..] else { return None };
        let (condition, yes, no) = init.block().terminator().conditional_branch()?;
        let is_usual = condition == test && test.operands().any(|operand| operand.as_int() == Some(-1));
        let start = match test.predicate().filter(|_| is_usual && init.block() == init.function().entry_block())? {
            Predicate::LLVMIntEQ => yes,
            Predicate::LLVMIntNE => no,
            _ => return None,
        };
        Some((test, start.instructions().find(|at| !at.is(Opcode::LLVMPHI))?))
    }

    /// Whether it has no one call of `__kmpc_target_init`, and yet names that function or the runtime's state.
    pub fn starts_runtime_unusually(&self) -> bool {
        let is_runtime = |it: Value| {
            it.is_global()
                && (it.name() == "__kmpc_target_init" || (!it.is_function() && runtime::owns_variable(&it.name())))
        };
        self.init.is_none()
            && self.function.instructions().flat_map(Value::operands).map(Value::strip_casts).any(is_runtime)
    }

    /// Whether `openmp-opt` takes it for an OpenMP kernel. Without an environment, such a kernel is `ompx_bare`.
    pub fn is_marked_openmp(&self) -> bool {
        self.function.string_attribute("kernel").is_some()
    }

    /// flang 19 and older write no limits, and their host code ignores the clauses and launches the default block.
    pub fn lacks_limits(&self) -> bool {
        self.is_from_flang && has_no_limits(self.environment)
    }

    /// The largest block that the host will launch, if the environment limits it.
    pub fn max_threads(&self) -> Option<u32> {
        u32::try_from(self.environment?.get(Field::MaxThreads)).ok().filter(|&threads| threads > 0)
    }

    /// `parent:line` for an OpenMP target region, and otherwise the demangled symbol.
    pub fn readable_name(&self) -> String {
        readable_name(&self.function.name())
    }
}

/// Splits `__omp_offloading_<device>_<file>_<parent>_l<line>[_<count>]` into the parent's symbol and the line.
pub fn parse_region_symbol(symbol: &str) -> Option<(&str, u32)> {
    let rest = symbol.strip_prefix("__omp_offloading_")?.splitn(3, '_').nth(2)?;
    let (parent, position) = rest.rsplit_once("_l")?;
    Some((parent, position.split('_').next()?.parse().ok()?))
}

fn readable_name(symbol: &str) -> String {
    match parse_region_symbol(symbol) {
        Some((parent, line)) => format!("{}:{line}", llvm::demangle(parent)),
        None => llvm::demangle(symbol),
    }
}

#[cfg(test)]
mod tests {
    use super::parse_region_symbol;

    #[test]
    fn region_symbols_give_parent_and_line() {
        assert_eq!(parse_region_symbol("__omp_offloading_fe00_98c0d1_my_loop_l14"), Some(("my_loop", 14)));
        assert_eq!(parse_region_symbol("__omp_offloading_1_2__Z1fv_l3_1"), Some(("_Z1fv", 3)));
        assert_eq!(parse_region_symbol("saxpy_l3"), None);
    }
}
