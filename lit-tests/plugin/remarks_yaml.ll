; Every site gets a record with a stable name, its location and its function.
; RUN: %in-both %s | %opt -passes=offload-globalization -pass-remarks-output=%t.yaml -disable-output 2>&1 | count 0
; RUN: FileCheck %s < %t.yaml
; CHECK:      --- !Passed
; CHECK-NEXT: Pass: openmp-offload
; CHECK-NEXT: Name: MovedToShared
; CHECK-NEXT: DebugLoc: { File: 'a "b".c', Line: 3, Column: 7 }
; CHECK-NEXT: Function: sequential
; CHECK:      Replaced globalized variable with 8 bytes of shared memory
; CHECK:      --- !Passed
; CHECK:      Name: MovedToStack
; CHECK:      --- !Missed
; CHECK-NEXT: Pass: openmp-offload
; CHECK-NEXT: Name: Escapes
; CHECK-NEXT: Function: everyone

define internal void @sequential() !dbg !3 {
  %team = call ptr @__kmpc_alloc_shared(i64 8), !dbg !4
  store ptr %team, ptr @mailbox
  call void @__kmpc_free_shared(ptr %team, i64 8)
  ret void
}

define internal void @everyone() {
  %own = call ptr @__kmpc_alloc_shared(i64 4)
  %each = call ptr @__kmpc_alloc_shared(i64 4)
  store ptr %each, ptr @mailbox
  call void @__kmpc_free_shared(ptr %each, i64 4)
  call void @__kmpc_free_shared(ptr %own, i64 4)
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "a \22b\22.c", directory: "")
!3 = distinct !DISubprogram(name: "sequential", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocation(line: 3, column: 7, scope: !3)
