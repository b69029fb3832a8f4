package lint

import (
	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/source"
)

func dropIgnored(_ *ast.File, found source.Diagnostics) source.Diagnostics { return found }
