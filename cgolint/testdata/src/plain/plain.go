// Package plain has no C, so a comment is only a comment.
package plain

// #pragma omp paralel
import "unsafe"

const Size = unsafe.Sizeof(0)
