package main

import (
	"runtime"
	"syscall"
)

// expectLargeHeap asks for huge pages where the heap will grow, since faulting small ones in takes a tenth of the
// time for a large tree. The range is claimed and freed again, so that the runtime uses it next. That
// is quick only while the heap is small and no worker runs.
func expectLargeHeap() {
	_ = syscall.Madvise(make([]byte, heapFloor*3/4), syscall.MADV_HUGEPAGE) // it is only advice
	runtime.GC()
}
