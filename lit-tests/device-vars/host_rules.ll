; Each rule for shadows, with its remark and its error. The module follows neither mode.
; RUN: %opt -passes='offload-device-vars<rdc>' -pass-remarks=openmp-offload -S %s -o %t.rdc.ll 2> %t.remarks
; RUN: FileCheck %s --check-prefixes=BOTH,RDC --implicit-check-not='<module>' < %t.rdc.ll
; RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not=remark: < %t.remarks
; RUN: %opt -passes='offload-device-vars<no-rdc>' -S %s -o %t.whole.ll
; RUN: FileCheck %s --check-prefixes=BOTH,WHOLE < %t.whole.ll

; A second run changes nothing, and the pass runs only on request.
; RUN: %opt -passes='offload-device-vars<rdc>,offload-device-vars<rdc>' -S %s | diff %t.rdc.ll -
; RUN: %opt -passes='offload-device-vars<no-rdc>,offload-device-vars<no-rdc>' -S %s | diff %t.whole.ll -
; RUN: opt -S %s -o %t.same.ll
; RUN: %opt -passes='openmp-offload<no-rdc>' -S %s | diff %t.same.ll -

; RUN: not %opt -passes='offload-device-vars<verify>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=ERROR --implicit-check-not=error:

target triple = "x86_64-unknown-linux-gnu"

$group = comdat any

; RDC:   @local = dso_local global i32 undef
; WHOLE: @local = internal global i32 undef
; REMARK: remark: {{.*}} made shadow 'local' external dso_local, as it must be with relocatable device code
; ERROR: error: offload-plugin: offload-device-vars: shadow 'local' is internal, but must be external dso_local with relocatable device code, which other shadows here assume
@local = internal global i32 undef

; RDC:   @pointer = weak hidden global ptr null
; RDC:   @pointer.managed = weak hidden global i32 1
; WHOLE: @pointer = internal global ptr null
; WHOLE: @pointer.managed = internal global i32 1
; REMARK: remark: {{.*}} made 'pointer.managed' weak hidden to follow 'pointer'
; ERROR: error: offload-plugin: offload-device-vars: 'pointer.managed' is external, but must be weak hidden to follow 'pointer'
@pointer = weak hidden global ptr null
@pointer.managed = global i32 1

; In the oldest form the companion is the pointer.
; RDC:   @old = dso_local global i32 2
; RDC:   @old.managed = dso_local global ptr null
; WHOLE: @old = internal global i32 2
; WHOLE: @old.managed = internal global ptr null
; REMARK: remark: {{.*}} made 'old.managed' external dso_local to follow 'old'
; ERROR: error: {{.*}} 'old.managed' is external, but must be external dso_local to follow 'old'
@old = dso_local global i32 2
@old.managed = global ptr null

; BOTH: @_ZL4file = internal global i32 undef
; REMARK: remark: {{.*}} made shadow '_ZL4file' internal, as it must be for a static variable
; ERROR: error: {{.*}} shadow '_ZL4file' is external, but must be internal for a static variable
@_ZL4file = global i32 undef

; The comdat goes on merging for its other member.
; RDC:   @texture = linkonce_odr global i8 0, comdat($group)
; WHOLE: @texture = internal global i8 0{{$}}
; BOTH:  @group = linkonce_odr global i8 0, comdat
@texture = linkonce_odr global i8 0, comdat($group)
@group = linkonce_odr global i8 0, comdat

; BOTH: @elsewhere = external global i32
; BOTH: @host = global i32 undef
; BOTH: @host.managed = internal global i32 0
@elsewhere = external global i32
@host = global i32 undef
@host.managed = internal global i32 0

@name = private constant [2 x i8] c"x\00"
@file_name = private constant [9 x i8] c"_ZL4file\00"

define void @register(ptr %handle, ptr %unknown) {
  call void @__cudaRegisterVar(ptr %handle, ptr @local, ptr @name, ptr @name, i32 0, i64 4, i32 0, i32 0)
  call void @__cudaRegisterVar(ptr %handle, ptr @local, ptr @name, ptr @name, i32 0, i64 4, i32 0, i32 0)
  call void @__hipRegisterManagedVar(ptr %handle, ptr @pointer, ptr @pointer.managed, ptr @name, i64 4, i32 4)
  call void @__hipRegisterManagedVar(ptr %handle, ptr @old.managed, ptr @old, ptr @name, i64 4, i32 4)
  call void @__cudaRegisterVar(ptr %handle, ptr @_ZL4file, ptr @file_name, ptr @file_name, i32 0, i64 4, i32 0, i32 0)
  call void @__cudaRegisterTexture(ptr %handle, ptr @texture, ptr @name, ptr @name, i32 1, i32 0, i32 0)
  call void @__cudaRegisterVar(ptr %handle, ptr @elsewhere, ptr @name, ptr @name, i32 1, i64 4, i32 0, i32 0)
  ; None of these registers a known variable.
  call void @__cudaRegisterVar(ptr %handle, ptr %unknown, ptr @name, ptr @name, i32 0, i64 4, i32 0, i32 0)
  call void @__cudaRegisterVar(ptr %handle, ptr @host)
  call void @other(ptr %handle, ptr @host, ptr @name)
  ret void
}

declare void @__cudaRegisterVar(ptr, ptr, ptr, ptr, i32, i64, i32, i32)
declare void @__cudaRegisterTexture(ptr, ptr, ptr, ptr, i32, i32, i32)
declare void @__hipRegisterManagedVar(ptr, ptr, ptr, ptr, i64, i32)
declare void @other(ptr, ptr, ptr)
