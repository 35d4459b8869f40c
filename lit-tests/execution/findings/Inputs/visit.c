#pragma omp declare target
int descend(int depth);
__attribute__((noinline)) int visit(int *mine, int depth) {
#pragma omp parallel for firstprivate(depth, mine)
  for (int i = 0; i < 8; i++) mine[i] = 10 * depth + i;
  return depth > 0 ? descend(depth - 1) : 0;
}
#pragma omp end declare target
