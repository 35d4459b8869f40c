; An address stays one as an integer, a float, a vector lane, an aggregate's member or an atomic operand.
; RUN: %in-spmd %s | %place -passes=offload-globalization 2>&1 | FileCheck %s --implicit-check-not='addrspace(3) global'
; CHECK-LABEL: define internal void @everyone()
; CHECK-NEXT: %compared = alloca
; CHECK-NEXT: %integer = call
; CHECK-NEXT: %float = call
; CHECK-NEXT: %lane = call
; CHECK-NEXT: %member = call
; CHECK-NEXT: %exchanged = call

define internal void @everyone() {
  %compared = call ptr @__kmpc_alloc_shared(i64 4)
  %integer = call ptr @__kmpc_alloc_shared(i64 4)
  %float = call ptr @__kmpc_alloc_shared(i64 4)
  %lane = call ptr @__kmpc_alloc_shared(i64 4)
  %member = call ptr @__kmpc_alloc_shared(i64 4)
  %exchanged = call ptr @__kmpc_alloc_shared(i64 4)
  %is_null = icmp eq ptr %compared, null
  store i1 %is_null, ptr @mailbox
  %bits = ptrtoint ptr %integer to i64
  %scrambled = xor i64 %bits, 85
  store i64 %scrambled, ptr @mailbox
  %float_bits = ptrtoint ptr %float to i64
  %double = bitcast i64 %float_bits to double
  store double %double, ptr @mailbox
  %vector = insertelement <1 x ptr> poison, ptr %lane, i32 0
  store <1 x ptr> %vector, ptr @mailbox
  %structure = insertvalue { ptr } poison, ptr %member, 0
  store { ptr } %structure, ptr @mailbox
  cmpxchg ptr @mailbox, ptr null, ptr %exchanged monotonic monotonic
  call void @__kmpc_free_shared(ptr %exchanged, i64 4)
  call void @__kmpc_free_shared(ptr %member, i64 4)
  call void @__kmpc_free_shared(ptr %lane, i64 4)
  call void @__kmpc_free_shared(ptr %float, i64 4)
  call void @__kmpc_free_shared(ptr %integer, i64 4)
  call void @__kmpc_free_shared(ptr %compared, i64 4)
  ret void
}
