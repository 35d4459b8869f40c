// A call returns a structure into a team's variable and into mapped memory. Stock LLVM 21 and 22 write AMD's stack at
// that address. An object on the stack that points into itself must not be copied.
//
// REQUIRES: executor
// RUN: %run %s --cflag=-DONE_FILE --expect spmd,lowered,no-heap | FileCheck %s
// RUN: %run %s %S/Inputs/rows.cpp --without early-runtime --expect in_place:spmd | FileCheck %s
// CHECK: {{^ok$}}
#include "Inputs/check.h"
#ifdef ONE_FILE
#include "Inputs/rows.cpp"
#else
#include "Inputs/rows.h"
#endif
enum { N = 40 };

#pragma omp declare target
void *operator new(unsigned long, void *at, int) { return at; }
static void build(Span *at, long *first) { new (at, 0) Span(make_span(first)); }
#pragma omp end declare target

static void captured(long start) {
  long sums[N], values[2] = {5, 7};
#pragma omp target teams num_teams(1) thread_limit(128) map(from : sums) map(to : values)
  {
    Row row = make_row(start);
    Span span = make_span(values);
#pragma omp parallel for
    for (int i = 0; i < N; i++) sums[i] = row.cells[i % 2] + span.first[i % 2];
  }
  for (int i = 0; i < N; i++) EXPECT(sums[i], i % 2 ? 2 * start + 7 : start + 5);
}

static void in_place(void) {
  long values[N], seen[N];
  Span spans[N];
  for (int i = 0; i < N; i++) values[i] = 3 * i;
#pragma omp target parallel for map(to : values) map(from : seen) map(alloc : spans)
  for (int i = 0; i < N; i++) {
    Span own;
    build(&spans[i], &values[i]);
    build(&own, &values[1]);
    seen[i] = *spans[i].first + *own.first;
  }
  for (int i = 0; i < N; i++) EXPECT(seen[i], 3 * i + 3);
}

static void in_sequential_code(void) {
  long seen[N], values[2] = {5, 7};
  Span spans[1];
#pragma omp target teams num_teams(1) thread_limit(128) map(to : values) map(from : seen) map(alloc : spans)
  {
    build(spans, values);
#pragma omp parallel for
    for (int i = 0; i < N; i++) seen[i] = spans[0].first[i % 2];
  }
  for (int i = 0; i < N; i++) EXPECT(seen[i], values[i % 2]);
}

static void self_pointer(void) {
  long lengths[N];
#pragma omp target parallel for map(from : lengths)
  for (int i = 0; i < N; i++) {
    alignas(Buffer) char bytes[sizeof(Buffer)];
    Buffer *buffer = new (bytes, 0) Buffer(make_buffer(i));
    lengths[i] = buffer->end - buffer->cells + buffer->cells[0];
  }
  for (int i = 0; i < N; i++) EXPECT(lengths[i], i + 1);
}

int main(int argc, char **argv) {
  captured(argc + 2);
  in_place();
  in_sequential_code();
  self_pointer();
  return VERDICT();
}
