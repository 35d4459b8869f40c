//! C library and vendor library functions that keep no pointer and know nothing of OpenMP.

use once_cell::sync::Lazy;
use rustc_hash::FxHashSet;

use super::callee::{Pointers, Traits};

/// Math functions under their `double` names. Some write a second result through a pointer.
const MATH: &str = "abs labs llabs acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh cospi erf erfc \
    erfcinv erfinv exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod frexp hypot ilogb j0 j1 jn ldexp lgamma \
    llrint llround log log10 log1p log2 logb lrint lround modf nan nearbyint nextafter pow remainder remquo rint round \
    rsqrt scalbln scalbn sin sincos sincospi sinh sinpi sqrt tan tanh tgamma trunc y0 y1 yn cabs carg cexp clog cpow \
    csqrt csin ccos __mulsc3 __muldc3 __divsc3 __divdc3";

/// The prefixes of NVIDIA's libdevice and of AMD's math library.
const MATH_PREFIXES: [&str; 2] = ["__nv_", "__ocml_"];

fn is_math(name: &str) -> bool {
    static NAMES: Lazy<FxHashSet<&str>> = Lazy::new(|| MATH.split_whitespace().collect());
    NAMES.contains(name) || name.strip_suffix('f').is_some_and(|stem| NAMES.contains(stem))
}

/// Whether the name is reserved to a vendor's library, so that even a definition need not be read.
pub fn is_reserved(name: &str) -> bool {
    MATH_PREFIXES.iter().chain(&["__ockl_get_", "__llvm_omp_vprintf"]).any(|prefix| name.starts_with(prefix))
}

pub fn lookup(name: &str) -> Option<(Pointers, Traits)> {
    Some(match name {
        "printf" | "vprintf" | "__llvm_omp_vprintf" | "puts" | "putchar" | "__assert_fail" | "__assertfail"
        | "abort" => (Pointers::ReadDeeply, Traits::ONCE),
        "malloc" | "calloc" | "_Znwm" | "_Znam" => (Pointers::Ignored, Traits::ONCE),
        "free" | "realloc" | "_ZdlPv" | "_ZdaPv" | "_ZdlPvm" | "_ZdaPvm" => (Pointers::Kept, Traits::ONCE),
        "memcmp" | "strcmp" | "strncmp" | "strlen" => (Pointers::Read, Traits::NONE),
        "__nvvm_reflect" => (Pointers::Ignored, Traits::NONE),
        "__ockl_get_local_size" | "__kmpc_amdgcn_gpu_num_threads" => (Pointers::Ignored, Traits::ASKS_BLOCK_SIZE),
        "__ockl_get_group_id" | "__ockl_get_num_groups" => (Pointers::Ignored, Traits::ASKS_TEAM),
        _ if name.starts_with("__ockl_get_") => {
            (Pointers::Ignored, Traits::PER_THREAD | Traits::ASKS_BLOCK_SIZE | Traits::ASKS_TEAM)
        }
        _ if is_math(name) || MATH_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) => {
            (Pointers::Written, Traits::NONE)
        }
        _ => return None,
    })
}
