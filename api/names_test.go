package api

import (
	"github.com/ompfront/ompfront/assist"
	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/checker"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/flow"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/inventory"
	"github.com/ompfront/ompfront/lexer"
	"github.com/ompfront/ompfront/lint"
	"github.com/ompfront/ompfront/lint/kit"
	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/project"
	"github.com/ompfront/ompfront/report"
	"github.com/ompfront/ompfront/resolve"
	"github.com/ompfront/ompfront/rewrite"
	"github.com/ompfront/ompfront/selector"
	"github.com/ompfront/ompfront/sharing"
	"github.com/ompfront/ompfront/source"
)

// zeros returns a pointer to the zero value of each exported type but the interfaces.
func zeros() []any {
	return []any{
		new(ast.Allocator), new(ast.Bad), new(ast.Clause), new(ast.Context), new(ast.Directive), new(ast.DirectiveName),
		new(ast.Expansion), new(ast.Origin), new(ast.Expr), new(ast.Extension), new(ast.Feature), new(ast.File), new(ast.Frame), new(ast.Index), new(ast.Item),
		new(ast.Iterator), new(ast.Keyword), new(ast.Levels), new(ast.MapperDecl), new(ast.Member), new(ast.Modifier),
		new(ast.Opaque), new(ast.Operator), new(ast.OperatorDecl), new(ast.Preference), new(ast.Printer), new(ast.Property),
		new(ast.Range), new(ast.Region), new(ast.Selector), new(ast.Spelling), new(ast.Trait), new(ast.TraitSet),
		new(ast.Type), new(ast.Variant), new(ast.VariantDecl),
		new(directives.Association), new(directives.Category), new(directives.ClauseKind), new(directives.Ending),
		new(directives.Group), new(directives.History), new(directives.Kind), new(directives.ModifierKind),
		new(directives.ModifierUse), new(directives.Name), new(directives.Place), new(directives.Property),
		new(directives.Shape), new(directives.Trait), new(directives.TraitSet), new(directives.Usage),
		new(directives.Version), new(directives.Word),
		new(host.Assumption), new(host.AssumptionKind), new(host.Expr), new(host.ExprError), new(host.ExprKind), new(host.Shape),
		new(host.Access), new(host.Attrs), new(host.Call), new(host.Cond), new(host.Decl), new(host.DeclKind),
		new(host.File), new(host.ConstructName), new(host.Func), new(host.FuncKind), new(host.Kind), new(host.Loop), new(host.Miss),
		new(host.MissKind), new(host.Scope), new(host.Stmt), new(host.Stmts), new(host.Type), new(host.Use),
		new(host.Include), new(host.Value), new(host.ValueKind),
		new(host.Cut), new(host.Overview), new(host.Headers), new(host.Arm), new(host.Import), new(host.Place), new(ast.Imported),
		new(flow.Analysis), new(flow.Block), new(flow.Construct), new(flow.Cut), new(flow.Divergence), new(flow.Event), new(flow.EventKind),
		new(flow.Facts), new(flow.Item), new(flow.Location), new(flow.Options), new(flow.Procedure), new(flow.Race),
		new(flow.Reason), new(flow.Site), new(flow.Stale), new(flow.Staleness), new(flow.Variable),
		new(kit.Options), new(kit.Pass), new(kit.Rule), new(kit.Site), new(lint.Options),
		new(parser.Loader), new(parser.Options),
		new(checker.Checker), new(checker.Command),
		new(project.BuildConfig), new(project.Checked), new(project.Config), new(project.ConfigError), new(project.File),
		new(project.FixOptions), new(project.FmtConfig), new(project.Options), new(project.Project),
		new(project.Program), new(project.Definition), new(resolve.Procedures), new(resolve.DeviceType),
		new(report.Batch), new(report.Format), new(report.Rule), new(report.Style), new(report.Tally), new(report.Tool),
		new(report.Writer),
		new(resolve.Builds), new(resolve.Configured), new(resolve.OpenNames),
		new(resolve.Build), new(resolve.Candidate), new(resolve.Catalog), new(resolve.Choice), new(resolve.Explanation),
		new(resolve.Folder), new(resolve.Launch), new(resolve.Offload), new(resolve.Options), new(resolve.Site), new(resolve.Fact),
		new(resolve.Status), new(resolve.Target), new(resolve.TargetFileError), new(resolve.TargetTrait),
		new(rewrite.Case), new(rewrite.Edit), new(rewrite.FormatOptions), new(rewrite.LowerOptions),
		new(selector.Alternative), new(selector.Construct), new(selector.Context), new(selector.Device),
		new(selector.Match), new(selector.Mode), new(selector.SIMDVar), new(selector.Selection), new(selector.Stage),
		new(selector.Status), new(selector.TraitMatch), new(selector.Truth), new(selector.Value), new(selector.Verdict),
		new(sharing.Analysis), new(sharing.Attribute), new(sharing.Determination), new(sharing.Doubt),
		new(sharing.Environment), new(sharing.Status), new(sharing.Use), new(sharing.Variable),
		new(assist.Action), new(assist.Candidate), new(assist.Completion), new(assist.Description), new(assist.Hint),
		new(assist.Kind), new(assist.Location), new(assist.Options), new(assist.Place), new(assist.Section),
		new(assist.Symbol), new(checker.Baseline), new(inventory.Construct), new(inventory.Count),
		new(inventory.Finding), new(inventory.Folder), new(inventory.Inventory), new(inventory.Need),
		new(inventory.Offload), new(inventory.Options), new(inventory.Place), new(inventory.Procedure),
		new(inventory.Rule), new(inventory.Scope), new(inventory.Site), new(inventory.Where), new(report.Line),
		new(report.MinVersion), new(report.Statistics), new(rewrite.Refusal), new(rewrite.Scope),
		new(rewrite.ScopeChange), new(rewrite.ScopeOptions), new(rewrite.ScopedVariable), new(rewrite.Scoper),
		new(rewrite.Verdict), new(source.Group),
		new(source.Diagnostic), new(source.Diagnostics), new(source.Edit), new(source.File), new(source.Fix),
		new(source.Form), new(source.Lang), new(source.MacroUse), new(source.Pos), new(source.Position), new(source.Pragma),
		new(source.Related), new(source.Severity), new(source.Span), new(source.Token), new(source.TokenFlags),
		new(source.TokenKind),
	}
}

// functions holds each exported function.
var functions = []any{
	ast.Inspect, ast.Preorder,
	directives.Categorize, directives.Clauses, directives.Kinds, directives.LookupClause, directives.Modifiers,
	directives.NameOf, directives.TraitSets, directives.Traits,
	flow.New, flow.Of,
	host.AddAssumptions, host.InspectExpr, host.IsIntrinsic, host.ParseExpr,
	lexer.Comments, lexer.Directives, lexer.Tokens,
	kit.Memo[int], kit.NewPass,
	lint.Check, lint.Memo[int], lint.MinVersion, lint.Rules,
	parser.ParseDirective, parser.ParseFile,
	project.Map[int], project.Open, project.OpenFS,
	report.Directives, report.Graph, report.NewWriter, report.Outline, report.Paragraph, report.Printable,
	report.Target, report.Targets, report.WriteJSON,
	resolve.ParseValues,
	resolve.File, resolve.FileContext, resolve.NewCatalog, resolve.ProceduresOf,
	rewrite.AddClauses, rewrite.Apply, rewrite.Delete, rewrite.Format, rewrite.FormatContext,
	rewrite.CheckLines, rewrite.Diff, rewrite.InsertAfter, rewrite.InsertBefore,
	rewrite.Join, rewrite.Leaves, rewrite.Lower, rewrite.Message, rewrite.ParseClauses, rewrite.RemoveClause,
	rewrite.Replace, rewrite.ReplaceClause, rewrite.Split, rewrite.TextEdits, rewrite.Wrap,
	selector.Alternatives, selector.CertainEvalAt, selector.EvalAt, selector.IsDeclarative, selector.SIMD, selector.StandardNames,
	ast.Clone[ast.Node], assist.Format, assist.Actions, assist.Complete, assist.Describe, assist.Hints,
	assist.Definitions, assist.At, assist.Outline, checker.ReadBaseline, inventory.Take, lint.IgnoreFix,
	report.ScopeRemarks, report.Trees, rewrite.When, rewrite.AddVariantClauses, rewrite.AddVariants, rewrite.Group,
	rewrite.InsertCodeAfter, rewrite.InsertCodeAtEnd, rewrite.InsertCodeAtStart, rewrite.InsertCodeBefore,
	rewrite.ApplyPossible, rewrite.NewScoper,
	sharing.New,
	source.IsHeader, source.LangOf, source.NewFile, source.SpanOf,
}
