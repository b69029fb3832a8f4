package resolve_test

import (
	"encoding/json"
	"fmt"
	"math/big"

	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/resolve"
)

const kernel = `void scale(int n, float *x) {
#pragma omp target map(x[:n])
#pragma omp metadirective when(device={kind(gpu)}: teams loop) \
                          when(user={condition(n > 1000)}: parallel for) otherwise(simd)
  for (int i = 0; i < n; i++) x[i] *= 2;
}`

func ExampleFile() {
	f, _ := parser.ParseFile("scale.c", []byte(kernel), parser.Options{})
	var builtin resolve.Catalog
	cpu, _ := builtin.Find("x86_64")
	gpu, _ := builtin.Find("sm_80")

	for _, site := range resolve.File(f, resolve.Options{}) {
		fmt.Println(site.Position, site.Status, site.Needs)
		fmt.Println(gpu, site.For(gpu).Candidates)
		onCPU := site.For(cpu)
		fmt.Println(cpu, onCPU.Status, onCPU.Candidates, onCPU.Candidates[0].Guard)
	}
	// Output:
	// scale.c:3:1 deferred [kind]
	// sm_80 [teams loop]
	// x86_64 dynamic [parallel for simd] n > 1000
}

// Another process can finish a site without the source.
func ExampleSite_Finish() {
	f, _ := parser.ParseFile("scale.c", []byte(kernel), parser.Options{})
	saved, _ := json.Marshal(resolve.File(f, resolve.Options{})[0])

	var site resolve.Site
	if err := json.Unmarshal(saved, &site); err != nil {
		fmt.Println(err)
	}
	cpu, _ := new(resolve.Catalog).Find("aarch64")
	done := site.Finish(resolve.Options{
		Build:  resolve.Build{Targets: []*resolve.Target{cpu}},
		Values: map[string]*big.Int{"n": big.NewInt(4096)},
	})
	for _, e := range done[0].Explain() {
		fmt.Printf("%s: %s\n", e.Variant, e.Reason)
	}
	// Output:
	// teams loop: does not match: kind(gpu) fails, since aarch64 has host and cpu
	// parallel for: chosen: it is the only one that matches
	// simd: not used: another variant matches
}

func ExampleBuild_Launch() {
	var builtin resolve.Catalog
	image, _ := builtin.Find("sm_80")
	build := resolve.Build{Targets: []*resolve.Target{image}}

	for _, name := range []string{"sm_86", "sm_90"} {
		device, _ := builtin.Find(name)
		if launch, err := build.Launch(device, resolve.OffloadMandatory); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println(launch.Reason)
		}
	}
	// Output:
	// target regions run on the device sm_86, which loads the sm_80 image
	// offloading is mandatory, but the device sm_90 can load none of the images built (sm_80)
}
