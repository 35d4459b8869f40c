void reverse(int *out) {
#pragma omp target teams map(out[:16])
  {
    int row[16];
#pragma omp parallel for
    for (int i = 0; i < 16; i++) row[i] = out[i];
#pragma omp parallel for
    for (int i = 0; i < 16; i++) out[i] = row[15 - i];
  }
}
