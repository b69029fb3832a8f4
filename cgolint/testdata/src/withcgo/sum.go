package withcgo

// #cgo CFLAGS: -DTEAM=num_threads
// static int sum(int n) {
//     int s = 0;
//     #pragma omp parallel for TEAM(2) num_threads(4) reduction(+: s) // want "num_threads"
//     for (int i = 0; i < n; i++) s += i;
//     return s;
// }
import "C"

func Sum(n int) int { return int(C.sum(C.int(n))) }
