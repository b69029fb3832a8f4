package sharing_test

import (
	"fmt"
	"log"

	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/sharing"
)

func Example() {
	file, err := parser.ParseFile("dot.c", []byte(`
double dot(int n, const double *x) {
  double sum = 0;
  int i;
#pragma omp parallel for reduction(+: sum)
  for (i = 0; i < n; i++)
    sum += x[i] * weight;
  return sum;
}`), parser.Options{})
	if err != nil {
		log.Fatal(err)
	}
	analysis := sharing.New(file)
	for r := range file.Regions() {
		for _, v := range analysis.Region(r).Variables {
			if v.Doubt != sharing.Sure {
				fmt.Printf("%s: perhaps %s, but %s\n", v.Name, v.Attribute, v.Doubt)
			} else {
				fmt.Printf("%s: %s (%s: %s)\n", v.Name, v.Attribute, v.How, v.Reason)
			}
		}
	}
	// Output:
	// i: private (predetermined: it is the counter of an affected loop)
	// n: shared (implicit: no clause says otherwise)
	// x: shared (implicit: no clause says otherwise)
	// weight: perhaps shared, but its declaration is not seen
	// sum: reduction (explicit: a clause lists it)
}
