#pragma omp declare target
int visit(int *mine, int depth);
__attribute__((noinline)) int descend(int depth) {
  int mine[8];
  int below = visit(mine, depth);
  return below + mine[depth];
}
#pragma omp end declare target
