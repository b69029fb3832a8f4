// One loop that runs well on a CPU and on a GPU.
void saxpy(int n, float a, const float *x, float *y) {
#pragma omp target map(to: x[:n]) map(tofrom: y[:n])
#pragma omp metadirective when(device={kind(gpu)}: teams distribute parallel for) \
                          when(user={condition(n > 4096)}: parallel for simd) \
                          otherwise(simd)
  for (int i = 0; i < n; i++)
    y[i] += a * x[i];
}
