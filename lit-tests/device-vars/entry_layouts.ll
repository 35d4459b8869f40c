; Every build reads the offload entries of every version. OpenMP's entries and kernels' are not registrations.
; RUN: %opt -passes='offload-device-vars<no-rdc>' -S %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

%old = type { ptr, ptr, i64, i32, i32 }
%new = type { i64, i16, i16, i32, ptr, ptr, i64, i64, ptr }

@name = private constant [2 x i8] c"x\00"

; CHECK: @single18 = internal global
@single18 = global i32 1
@e0 = weak constant %old { ptr @single18, ptr @name, i64 4, i32 1, i32 0 }, section "hip_offloading_entries"

; CHECK: @managed19 = internal global
; CHECK: @managed19.managed = internal global
@managed19 = global ptr null
@managed19.managed = global i32 1
@e1 = weak constant %old { ptr @managed19.managed, ptr @name, i64 4, i32 1, i32 0 }, section "hip_offloading_entries"

; CHECK: @windows19 = internal global
@windows19 = global i32 undef
@e2 = weak constant %old { ptr @windows19, ptr @name, i64 4, i32 0, i32 0 }, section "cuda_offloading_entries$OE"

; CHECK: @device20 = internal global
@device20 = global i32 undef
@e3 = weak constant %new { i64 0, i16 1, i16 3, i32 0, ptr @device20, ptr @name, i64 4, i64 0, ptr null }, section "hip_offloading_entries"

; CHECK: @managed21 = internal global
; CHECK: @managed21.managed = internal global
@managed21 = global ptr null
@managed21.managed = global i32 1
@e4 = weak constant %new { i64 0, i16 1, i16 4, i32 1, ptr @managed21.managed, ptr @name, i64 4, i64 4, ptr @managed21 }, section "llvm_offload_entries"

; CHECK: @cuda21 = internal global
@cuda21 = global i32 undef
@e5 = weak constant %new { i64 0, i16 1, i16 2, i32 0, ptr @cuda21, ptr @name, i64 4, i64 0, ptr null }, section "llvm_offload_entries"

; CHECK: @openmp19 = global
@openmp19 = global i32 0
@e6 = weak constant %old { ptr @openmp19, ptr @name, i64 4, i32 0, i32 0 }, section "omp_offloading_entries"

; CHECK: @openmp21 = global
@openmp21 = global i32 0
@e7 = weak constant %new { i64 0, i16 1, i16 1, i32 0, ptr @openmp21, ptr @name, i64 4, i64 0, ptr null }, section "llvm_offload_entries"

; CHECK: @kernel = constant
@kernel = constant ptr null
@e8 = weak constant %old { ptr @kernel, ptr @name, i64 0, i32 0, i32 0 }, section "hip_offloading_entries"

; Other contents of the section are passed over.
@begin = constant [0 x %old] zeroinitializer, section "hip_offloading_entries"
@blank = constant %new zeroinitializer, section "hip_offloading_entries"
@number = constant i32 7, section "llvm_offload_entries"
