; Alone, neither file can place its variable. The link can, when it loads the plugin.
; RUN: %in-both %s | %place -passes=offload-globalization -o %t.main.ll 2>&1 | FileCheck %s --check-prefix=MAIN
; RUN: %with-runtime %S/Inputs/library.ll | %place -passes=offload-globalization -o %t.library.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=LIBRARY
; MAIN: escapes through the call of 'fill'{{.*}}link time{{.*}}'lent'
; LIBRARY: may be called from other files{{.*}}link time{{.*}}'inner'
;
; They stay visible to openmp-opt, which may place them rightly too.
; RUN: cat %t.main.ll %t.library.ll | FileCheck %s --check-prefix=VISIBLE
; VISIBLE: %lent = {{.*}}call ptr @__kmpc_alloc_shared(i64 4){{$}}
; VISIBLE: %inner = {{.*}}call ptr @__kmpc_alloc_shared(i64 256){{$}}
;
; RUN: llvm-link %t.main.ll %t.library.ll | opt -passes=internalize -internalize-public-api-list='*_kernel' \
; RUN:   | %place -passes='lto<O0>' 2>&1 | FileCheck %s --check-prefix=LINKED --implicit-check-not='call {{.*}}_shared('
; LINKED: @inner = internal addrspace(3) global [256 x i8] undef
; LINKED: %lent = alloca [4 x i8]

declare void @library()
declare void @fill(ptr)

define internal void @sequential() {
  call void @library()
  ret void
}

define internal void @everyone() {
  %lent = call ptr @__kmpc_alloc_shared(i64 4)
  call void @fill(ptr %lent)
  call void @__kmpc_free_shared(ptr %lent, i64 4)
  ret void
}
