// Variants prints what each metadirective of a file becomes on a CPU and on a GPU.
package main

import (
	"fmt"
	"io"
	"log"
	"os"

	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/resolve"
)

func main() {
	for _, name := range os.Args[1:] {
		if err := show(os.Stdout, name); err != nil {
			log.Fatal(err)
		}
	}
}

func show(w io.Writer, name string) error {
	content, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	file, err := parser.ParseFile(name, content, parser.Options{})
	if err != nil {
		return err
	}
	var builtIn resolve.Catalog
	for _, site := range resolve.File(file, resolve.Options{}) { // all that the source alone decides
		for _, name := range []string{"x86_64", "sm_80"} {
			target, err := builtIn.Find(name)
			if err != nil {
				return err
			}
			answer := site.For(target) // the later stage: device traits
			fmt.Fprintf(w, "line %d on %s is %s: %q\n", site.Position.Line, target, answer.Status, answer.Candidates)
		}
	}
	return nil
}
