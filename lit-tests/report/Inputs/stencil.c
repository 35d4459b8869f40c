// Two kernels: one whose arrays share bytes, and one that a call into another file keeps generic.
void log_value(int *value);

static void smooth(float *row) {
  float padded[1026];
#pragma omp parallel for firstprivate(row)
  for (int i = 0; i < 1026; i++) padded[i] = row[(i + 1023) % 1024];
#pragma omp parallel for firstprivate(row)
  for (int i = 0; i < 1024; i++) row[i] = padded[i] + padded[i + 2];
}

static void transpose(float *row) {
  float tile[32][32];
#pragma omp parallel for firstprivate(row)
  for (int i = 0; i < 1024; i++) tile[i % 32][i / 32] = row[i];
#pragma omp parallel for firstprivate(row)
  for (int i = 0; i < 1024; i++) row[i] = tile[i / 32][i % 32];
}

void filter(float *image, int rows) {
#pragma omp target teams distribute map(image[0 : rows * 1024])
  for (int r = 0; r < rows; r++) {
    float row[1024], peaks[64];
    float gain = 1.0f / (r + 1);
#pragma omp parallel for
    for (int i = 0; i < 1024; i++) row[i] = gain * image[r * 1024 + i];
    smooth(row);
    transpose(row);
#pragma omp parallel for
    for (int i = 0; i < 64; i++) peaks[i] = row[16 * i];
#pragma omp parallel for
    for (int i = 0; i < 1024; i++) image[r * 1024 + i] = row[i] - peaks[i / 16];
  }
}

static void visit(int index) {
  int copy = index;
  log_value(&copy);
}

void count(int *out) {
#pragma omp target teams map(out[0 : 1])
  {
    int total = 0;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) {
      visit(i);
#pragma omp atomic
      total += i;
    }
    log_value(&total);
  }
}
