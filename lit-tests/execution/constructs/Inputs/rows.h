#pragma omp declare target
struct Row {
  long cells[20];
};
struct Span {
  long *first, spare[20];
};
// Its pointer is only right where the constructor ran.
struct Buffer {
  long cells[20], *end;
  Buffer(long x) : cells{x}, end(cells + 1) {}
  Buffer(const Buffer &) = delete;
};
Row make_row(long x);
Span make_span(long *first);
Buffer make_buffer(long x);
#pragma omp end declare target
