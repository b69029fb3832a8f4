package selector

import (
	"maps"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/directives"
)

// StandardNames returns the properties that the OpenMP Additional Definitions give the kind and vendor traits, and
// Clang's for the extension trait. It returns nil for any other trait.
func StandardNames(t directives.Trait) []string {
	switch t {
	case directives.TraitKind:
		return strings.Fields("any host nohost cpu gpu fpga")
	case directives.TraitVendor:
		return strings.Fields("amd arm bsc cray fujitsu gnu hpe ibm intel llvm nec nvidia pgi ti unknown")
	case directives.TraitExtension:
		return slices.Sorted(maps.Keys(extensions))
	}
	return nil
}
