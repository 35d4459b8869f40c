; Each rule for device variables, with its remark and its error. The module has no code, and the path a space.
; RUN: rm -rf %t && split-file %s %t && cd %t && cp host.ll 'the host.ll'
; RUN: %opt -passes='offload-device-vars<host=the host.ll>' -pass-remarks=openmp-offload \
; RUN:   -pass-remarks-missed=openmp-offload -S device.ll -o once.ll 2> remarks
; RUN: FileCheck %s --match-full-lines < once.ll
; RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not=remark: < remarks
; RUN: %opt -passes='offload-device-vars<host=host.ll>,offload-device-vars<host=host.ll>' -S device.ll | diff once.ll -
; RUN: not %opt -passes='offload-device-vars<verify;host=host.ll>' -disable-output device.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=ERROR --implicit-check-not=error:

; Only AMDGPU's loader minds hidden symbols.
; RUN: sed s/amdgcn-amd-amdhsa/spirv64/ device.ll | %opt -passes='offload-device-vars<host=host.ll>' -S \
; RUN:   | FileCheck %s --check-prefix=SPIRV
; SPIRV: @hidden = hidden addrspace(4) externally_initialized global i32 2

;--- device.ll
target triple = "amdgcn-amd-amdhsa"

; CHECK: @_ZL4file = addrspace(1) externally_initialized global i32 1
; REMARK: remark: {{.*}} made '_ZL4file' external and externally_initialized, because the host registers it
; ERROR: error: {{.*}} '_ZL4file' is internal, but must be external and externally_initialized, because the host registers it
@_ZL4file = internal addrspace(1) global i32 1

; CHECK: @hidden = protected addrspace(4) externally_initialized global i32 2
; REMARK: remark: {{.*}} made 'hidden' external protected and externally_initialized
; ERROR: error: {{.*}} 'hidden' is external hidden, but must be external protected, because
@hidden = hidden addrspace(4) externally_initialized global i32 2

; CHECK: @foldable = weak addrspace(4) externally_initialized constant i32 3
; REMARK: remark: {{.*}} made 'foldable' weak and externally_initialized
; ERROR: error: {{.*}} 'foldable' must be externally_initialized, because
@foldable = weak addrspace(4) constant i32 3

; CHECK: @single = external addrspace(1) externally_initialized global i32
; REMARK: remark: {{.*}} made managed variable 'single' a declaration
; ERROR: error: {{.*}} managed variable 'single' has no '.managed' companion
@single = internal addrspace(1) global i32 4

; CHECK: @pair = protected addrspace(1) externally_initialized global ptr addrspace(1) null
; CHECK: @pair.managed = protected addrspace(1) externally_initialized global i32 5
; REMARK: remark: {{.*}} made 'pair.managed' external protected and externally_initialized
; ERROR: error: {{.*}} 'pair.managed' is internal, but must be external protected and externally_initialized
@pair = protected addrspace(1) externally_initialized global ptr addrspace(1) null
@pair.managed = internal addrspace(1) global i32 5

; CHECK: @_ZL3one = addrspace(1) externally_initialized global i32 6
; REMARK: remark: {{.*}} renamed '_ZL3one.static.0123abcd' to '_ZL3one' for the host to find it
; ERROR: error: {{.*}} '_ZL3one.static.0123abcd' must be named '_ZL3one'
@_ZL3one.static.0123abcd = addrspace(1) externally_initialized global i32 6

; Either of two files' statics could be meant.
; CHECK: @_ZL3two.static.0123abcd = internal addrspace(1) global i32 7
; CHECK: @_ZL3two.static.4567abcd = internal addrspace(1) global i32 8
; REMARK: remark: {{.*}} the host registers '_ZL3two', but this module does not define it
; ERROR: error: {{.*}} the host registers '_ZL3two', but this module does not define it
@_ZL3two.static.0123abcd = internal addrspace(1) global i32 7
@_ZL3two.static.4567abcd = internal addrspace(1) global i32 8

; CHECK: @"line\0Abreak" = external addrspace(1) global i32
; REMARK: remark: {{.*}} the host registers 'line\nbreak', but
; ERROR: error: {{.*}} the host registers 'line\nbreak', but
@"line\0Abreak" = external addrspace(1) global i32

; CHECK: @_ZL12unregistered = internal addrspace(1) global i32 9
@_ZL12unregistered = internal addrspace(1) global i32 9

; CHECK: @llvm.compiler.used = appending {{.*}}[4 x ptr] {{.*}}@_ZL4file{{.*}}

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"PIC Level", i32 2}

;--- host.ll
target triple = "x86_64-unknown-linux-gnu"

@file = internal global i32 undef
@hidden = internal global i32 undef
@foldable = internal global i32 undef
@single = internal global i32 4
@single.managed = internal global ptr null
@pair = internal global ptr null
@pair.managed = internal global i32 5
@one = internal global i32 undef
@two = internal global i32 undef
@odd = internal global i32 undef

@0 = private constant [9 x i8] c"_ZL4file\00"
@1 = private constant [7 x i8] c"hidden\00"
@2 = private constant [9 x i8] c"foldable\00"
@3 = private constant [7 x i8] c"single\00"
@4 = private constant [5 x i8] c"pair\00"
@5 = private constant [8 x i8] c"_ZL3one\00"
@6 = private constant [8 x i8] c"_ZL3two\00"
@7 = private constant [11 x i8] c"line\0Abreak\00"

define void @register(ptr %handle) {
  call void @__hipRegisterVar(ptr %handle, ptr @file, ptr @0, ptr @0, i32 0, i64 4, i32 0, i32 0)
  call void @__hipRegisterVar(ptr %handle, ptr @hidden, ptr @1, ptr @1, i32 0, i64 4, i32 1, i32 0)
  call void @__hipRegisterVar(ptr %handle, ptr @foldable, ptr @2, ptr @2, i32 0, i64 4, i32 1, i32 0)
  call void @__hipRegisterManagedVar(ptr %handle, ptr @single.managed, ptr @single, ptr @3, i64 4, i32 4)
  call void @__hipRegisterManagedVar(ptr %handle, ptr @pair, ptr @pair.managed, ptr @4, i64 4, i32 4)
  call void @__hipRegisterVar(ptr %handle, ptr @one, ptr @5, ptr @5, i32 0, i64 4, i32 0, i32 0)
  call void @__hipRegisterVar(ptr %handle, ptr @two, ptr @6, ptr @6, i32 0, i64 4, i32 0, i32 0)
  call void @__hipRegisterVar(ptr %handle, ptr @odd, ptr @7, ptr @7, i32 0, i64 4, i32 0, i32 0)
  ret void
}

declare void @__hipRegisterVar(ptr, ptr, ptr, ptr, i32, i64, i32, i32)
declare void @__hipRegisterManagedVar(ptr, ptr, ptr, ptr, i64, i32)
