package api

import (
	"reflect"
	"testing"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/lint"
	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/resolve"
	"github.com/ompfront/ompfront/selector"
	"github.com/ompfront/ompfront/sharing"
	"github.com/ompfront/ompfront/source"
)

// TestZeroValuesDoNotPanic calls each method that needs no argument on the zero value of its type.
// Regions and statements are left out: they exist only in a file, and only the parser makes them.
func TestZeroValuesDoNotPanic(t *testing.T) {
	for _, zero := range []any{
		new(ast.Allocator), new(ast.Bad), new(ast.Clause), new(ast.Context), new(ast.Directive), new(ast.DirectiveName),
		new(ast.Expr), new(ast.Extension), new(ast.File), new(ast.Index), new(ast.Item), new(ast.Iterator),
		new(ast.Keyword), new(ast.MapperDecl), new(ast.Member), new(ast.Modifier), new(ast.Opaque), new(ast.Operator),
		new(ast.OperatorDecl), new(ast.Preference), new(ast.Printer), new(ast.Property), new(ast.Range),
		new(ast.Selector), new(ast.Trait), new(ast.TraitSet), new(ast.Type), new(ast.Variant),
		new(ast.VariantDecl),
		new(directives.Association), new(directives.Category), new(directives.ClauseKind), new(directives.Group),
		new(directives.Kind), new(directives.ModifierKind), new(directives.Name), new(directives.Trait),
		new(directives.TraitSet), new(directives.Usage), new(directives.Version), new(directives.Word),
		new(host.Cond), new(host.Decl), new(host.File), new(host.Kind), new(host.Scope),
		new(host.Stmts), new(host.Value),
		new(lint.Options), new(lint.Pass), new(lint.Site),
		new(parser.Loader),
		new(resolve.Build), new(resolve.Candidate), new(resolve.Catalog), new(resolve.Choice), new(resolve.Offload),
		new(resolve.Options), new(resolve.Site), new(resolve.Status), new(resolve.Target), new(resolve.TargetFileError),
		new(resolve.TargetTrait),
		new(selector.Context), new(selector.Status), new(selector.Truth), new(selector.Verdict),
		new(sharing.Analysis), new(sharing.Attribute), new(sharing.Determination), new(sharing.Doubt),
		new(source.Diagnostic), new(source.Diagnostics), new(source.File), new(source.Lang), new(source.Position),
		new(source.Severity), new(source.Span),
	} {
		for method, value := range reflect.ValueOf(zero).Methods() {
			if value.Type().NumIn() > 0 {
				continue
			}
			func() {
				defer func() {
					if cause := recover(); cause != nil {
						t.Errorf("%T.%s: %v", zero, method.Name, cause)
					}
				}()
				for _, result := range value.Call(nil) {
					if result.Kind() == reflect.Func && result.Type().CanSeq() {
						for range result.Seq() {
							continue
						}
					}
				}
			}()
		}
	}
}
