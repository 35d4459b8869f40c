// On AMD a virtual call goes through a global pointer, and returns a large structure through a `writable` argument. Its decoy
// is valid all the same, and the link deletes it.
//
// REQUIRES: llvm-ge-19
// RUN: %clang-device-amd -O2 -fpass-plugin=%plugin %s -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: opt -passes='lto<O2>' -S %t.ll | not grep offload.decoy
// CHECK: call {{.*}}void %{{.*}}sret({{.*}}!offload.decoy
#pragma omp declare target
struct Row {
  int cells[32];
};
struct Source {
  virtual Row next();
};
int first(Source &source, int at) { return source.next().cells[at]; }
#pragma omp end declare target
