#pragma omp declare target
void add_element(unsigned *sum, const unsigned *elements, unsigned at) {
  *sum += elements[at % 3];
}
#pragma omp end declare target
