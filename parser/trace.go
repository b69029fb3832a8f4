package parser

import (
	"context"
	"log/slog"

	"github.com/ompfront/ompfront/ast"
)

// traceLevel is below that of package resolve's decisions, so that those can be had alone.
const traceLevel = slog.LevelDebug - 4

func trace(ctx context.Context, log *slog.Logger, f *ast.File) {
	if !log.Enabled(ctx, traceLevel) {
		return
	}
	log.Log(ctx, traceLevel, "parsed file", "file", f.Source.Name(), "lang", f.Source.Lang(), "diagnostics", len(f.Diagnostics))
	for r := range f.All() {
		log.Log(ctx, traceLevel, "parsed directive", "at", f.Source.Position(r.Stmt.Span.Start).String(),
			"text", r.Directive.String(), "statements", len(r.Body), "contexts", len(r.Contexts()))
	}
}
