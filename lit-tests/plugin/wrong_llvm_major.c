// Another LLVM major is an error of one line. Preloading this file makes the host claim to be LLVM 99.
// REQUIRES: clang
// RUN: clang -shared -fPIC -nostdlib %s -o %t.so
// RUN: echo | not env LD_PRELOAD=%t.so %opt -passes=openmp-offload -disable-output 2>&1 \
// RUN:   | FileCheck %s --match-full-lines --implicit-check-not='{{.}}'
// CHECK: error: {{.*}}built for LLVM {{[0-9]+}}, but LLVM 99 loaded it{{.*}}
void LLVMGetVersion(unsigned *major, unsigned *minor, unsigned *patch) {
  if (major) *major = 99;
  if (minor) *minor = 0;
  if (patch) *patch = 0;
}
