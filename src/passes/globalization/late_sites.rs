//! Aligns a site by hand, in a way that vanishes if the link gives it an aligned place.
//!
//! ```text
//! %p = alloc(16)    =>    %q = alloc(31); %p = %q + (%q is known to have 31 bytes ? 0 : padding(%q))
//! ```
//!
//! A variable that takes the site's place has just that size. The allocator asks `malloc` for a multiple of 16.

use super::variables::{set_size, unseen_padding};
use crate::analysis::site::RUNTIME_ALIGNMENT;
use crate::decide::constructs::Editable;
use crate::decide::globalization::late_sites::{LateSite, find};
use crate::gpu::target::Vendor;
use crate::llvm::{Builder, Value};
use crate::openmp::kernel::Kernel;
use crate::openmp::marks::PADDED_MARK;
use crate::openmp::runtime;
use crate::passes::Job;
use crate::passes::functions::helper;

/// Comes when no pass of the compile step is left to answer the question.
pub fn run(job: &mut Job) -> Result<(), String> {
    let module = job.module;
    if job.options.shield && Vendor::of(module) == Vendor::Nvidia && !runtime::is_linked(module) {
        let sites = find(&Editable::new(job, &Kernel::all(module)));
        sites.iter().for_each(pad);
        (!sites.is_empty()).then(|| job.edited());
    }
    Ok(())
}

fn pad(&LateSite { site, size, ref frees }: &LateSite) {
    let uses: Vec<(Value, usize)> = site.uses().filter(|at| !frees.contains(&at.0)).collect();
    let builder = Builder::after(site.function().module(), site);
    let (padded, padding) = ((size + RUNTIME_ALIGNMENT - 1) | 1, unseen_padding(&builder, site, RUNTIME_ALIGNMENT));
    let is_aligned = builder.equal(known_size(&builder, site), padding.ty().constant(padded as i64));
    let aligned = builder.offset(site, builder.select(is_aligned, padding.ty().null(), padding));
    uses.into_iter().for_each(|(user, operand)| user.set_operand(operand, aligned));
    frees.iter().chain([&site]).for_each(|&call| set_size(call, padded));
    site.set_string_attribute(PADDED_MARK, "");
}

/// The question stands in a function, so that it is not put until the inliner has run.
fn known_size(builder: &Builder, pointer: Value) -> Value {
    let (long, no) = (builder.module.int(64), builder.module.int(1).null());
    let function = helper(builder.function(), "__offload_known_size", long.function(&[pointer.ty()]), |body| {
        let pointer = body.function().parameter(0).expect("it has one");
        let size = body.call_named("llvm.objectsize.i64.p0", long, &[pointer, no, no, no]);
        [body.function(), size].into_iter().for_each(|it| it.promise_no_capture(0));
        Some(size)
    });
    builder.call(function, &[pointer])
}
