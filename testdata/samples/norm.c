double norm(int n, const double *v, int chunk) {
  double sum = 0;
  int i;
#pragma omp parallel for reduction(+: sum) schedule(static, chunk) // hot
  for (i = 0; i < n; i++) {
    double square = v[i] * v[i];
    sum += square;
  }
  return sum;
}
