package main

import (
	"fmt"
	"os"
)

func Example() {
	fmt.Println(show(os.Stdout, "../../testdata/samples/saxpy.c"))
	// Output:
	// line 4 on x86_64 is dynamic: ["parallel for simd" "simd"]
	// line 4 on sm_80 is resolved: ["teams distribute parallel for"]
	// <nil>
}
