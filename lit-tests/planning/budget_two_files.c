// Each file's array fits alone, and both do not. The program must link whether or not the link loads the plugin.
//
// REQUIRES: link-amd
// RUN: %clang-link-amd -O2 -fpass-plugin=%plugin -c %s -o %t.main.o
// RUN: %clang-link-amd -O2 -fpass-plugin=%plugin -c %s -DLIBRARY -o %t.library.o
// RUN: %clang-link-amd -O2 %t.main.o %t.library.o -Wl,--offload-opt=-load-pass-plugin=%plugin -o %t
// RUN: %clang-link-amd -O2 %t.main.o %t.library.o -o %t
#pragma omp declare target
int lookup(int at);
#pragma omp end declare target

#ifdef LIBRARY
int lookup(int at) {
  int inner[10000];
#pragma omp parallel for
  for (int i = 0; i < 10000; i++) inner[i] = i;
  return inner[at];
}
#else
int main(int at, char **argv) {
#pragma omp target teams map(at)
  {
    int outer[10000];
#pragma omp parallel for
    for (int i = 0; i < 10000; i++) outer[i] = i;
    at = outer[lookup(at)];
  }
  return at;
}
#endif
