define void @library() {
  %inner = call ptr @__kmpc_alloc_shared(i64 256)
  call void @in_parallel(ptr %inner)
  call void @__kmpc_free_shared(ptr %inner, i64 256)
  ret void
}

define void @fill(ptr %to) {
  store i32 1, ptr %to
  ret void
}
