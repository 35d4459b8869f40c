; A shuffle hands its operand to another thread, also when that is an address.
; RUN: %in-spmd %s | %place -passes=offload-globalization 2>&1 | FileCheck %s
; CHECK: %runtime = call ptr @__kmpc_alloc_shared
; CHECK: %extension = call ptr @__kmpc_alloc_shared
; CHECK: %hardware = call ptr @__kmpc_alloc_shared

declare i64 @__kmpc_shuffle_int64(i64, i16, i16)
declare i64 @ompx_shfl_down_sync_l(i64, i64, i32, i32)
declare i32 @llvm.nvvm.shfl.sync.down.i32(i32, i32, i32, i32)

define internal void @everyone() {
  %runtime = call ptr @__kmpc_alloc_shared(i64 4)
  %extension = call ptr @__kmpc_alloc_shared(i64 4)
  %hardware = call ptr @__kmpc_alloc_shared(i64 4)
  %a = ptrtoint ptr %runtime to i64
  %b = ptrtoint ptr %extension to i64
  %c = ptrtoint ptr %hardware to i32
  call i64 @__kmpc_shuffle_int64(i64 %a, i16 1, i16 32)
  call i64 @ompx_shfl_down_sync_l(i64 -1, i64 %b, i32 1, i32 32)
  call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 %c, i32 1, i32 31)
  call void @__kmpc_free_shared(ptr %hardware, i64 4)
  call void @__kmpc_free_shared(ptr %extension, i64 4)
  call void @__kmpc_free_shared(ptr %runtime, i64 4)
  ret void
}
