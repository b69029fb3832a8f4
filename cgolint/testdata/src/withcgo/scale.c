void scale(int n, int x, int *v) {
#pragma omp parallel for privat(x) // want "did you mean `private`"
    for (int i = 0; i < n; i++) v[i] *= 2;
}
