package syntax

import (
	"errors"
	"io"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/ompfront/ompfront/source"
)

// The grammar of the clauses that choose a variant. The first token decides every choice, so nothing is read twice.
// It takes more than OpenMP does, such as a set with no braces, because an unseen macro may explain that.
type (
	// choiceRule is when(selector: [variant]), match(selector), or otherwise([variant]) and its older name. The
	// clause's name and "(" are one token, and its ")" is the end of the input.
	choiceRule struct {
		Sets    []setRule    `parser:"( Selecting @@ ( ',' @@ )*"`
		Colon   bool         `parser:"  @':'? | Fallback )"`
		Variant *variantRule `parser:"@@?"`
	}

	setRule struct {
		Tokens []lexer.Token
		Traits []traitRule `parser:"Name ( '=' '{' @@ ( ',' @@ )* '}' )?"`
	}

	traitRule struct {
		Tokens     []lexer.Token
		Score      *hostRule  `parser:"Name ( '(' ( Score '(' @@ ')' ':' )?"`
		Properties []hostRule `parser:"  @@ ( ',' @@ )* ')' )?"`
	}
)

// from returns a clause from where a rule that took these tokens starts.
func from(clause run, taken []lexer.Token) run { return clause[taken[0].Pos.Offset:] }

// extent gives the tokens that a terminal took, as indexes.
type extent struct{ start, end int }

func (e extent) of(tokens run) run { return tokens[e.start:e.end] }

// The terminals that take more than one token, or whose text other readers own.
type (
	hostRule    struct{ extent } // an expression, a name or a clause, up to a comma
	variantRule struct{ extent } // a directive, up to the clause's end
)

// Parse implements [participle.Parseable].
func (h *hostRule) Parse(lex *lexer.PeekingLexer) error { return h.take(lex, hostToken) }

// Parse implements [participle.Parseable].
func (v *variantRule) Parse(lex *lexer.PeekingLexer) error { return v.take(lex, variantToken) }

func (e *extent) take(lex *lexer.PeekingLexer, kind lexer.TokenType) error {
	if lex.Peek().Type != kind {
		return participle.NextMatch
	}
	start := lex.Next().Pos.Offset
	*e = extent{start, lex.Peek().Pos.Offset}
	return nil
}

// The grammar's kinds of token.
const (
	signToken lexer.TokenType = -2 - iota
	nameToken                 // for a set, with any arguments of a macro
	selectingToken
	fallbackToken
	scoreToken
	hostToken
	variantToken
)

// symbols names the kinds of token. Text never reaches the grammar, only tokens.
type symbols struct{}

func (symbols) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Name": nameToken, "Selecting": selectingToken, "Fallback": fallbackToken, "Score": scoreToken,
	}
}

func (symbols) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

var grammar = sync.OnceValue(func() *participle.Parser[choiceRule] {
	return participle.MustBuild[choiceRule](participle.Lexer(symbols{}), participle.UseLookahead(0))
})

// choiceLexer gives the grammar a clause's tokens. A stretch of the base language, and a variant, is one token.
// A token's offset is its index.
type choiceLexer struct {
	dialect
	tokens  run
	at      int
	first   lexer.TokenType
	depth   int
	variant bool // the variant is next
}

// The depths of a selector's parts within their clause.
const (
	setDepth = iota + 1
	traitDepth
	propertyDepth
)

// Next implements [lexer.Lexer].
func (l *choiceLexer) Next() (lexer.Token, error) {
	out := lexer.Token{Type: lexer.EOF, Pos: lexer.Position{Offset: l.at}}
	switch {
	case l.at == 0:
		out.Type, l.at, l.depth, l.variant = l.first, 2, setDepth, l.first == fallbackToken
	case l.at < len(l.tokens)-1:
		var n int
		out.Type, n = l.scan(l.tokens[l.at:])
		if out.Type == signToken {
			out.Value = l.tokens[l.at].Text
			l.depth += nesting(&l.tokens[l.at])
			l.variant = l.depth == setDepth && (out.Value == ":" || l.first == fallbackToken)
		}
		l.at += n
	}
	return out, nil
}

// scan returns the kind of the next token, and how many of the directive's it stands for.
func (l *choiceLexer) scan(ts run) (kind lexer.TokenType, n int) {
	switch {
	case l.variant:
		return variantToken, len(ts) - 1
	case l.depth >= propertyDepth:
		return l.property(ts)
	case ts[0].Kind != source.Ident:
		return signToken, 1
	case l.depth == setDepth:
		whole, _, _ := ts.call()
		return nameToken, len(whole)
	}
	return nameToken, 1
}

func (l *choiceLexer) property(ts run) (kind lexer.TokenType, n int) {
	previous := &l.tokens[l.at-1]
	switch {
	case previous.Text == "(" && l.depth == propertyDepth && l.is(&ts[0], "score") && ts[1:].startsWith("("):
		if _, _, rest := ts.call(); rest.startsWith(":") {
			return scoreToken, 1
		}
	case ts[0].Text == ",", ts[0].Text == ":", nesting(&ts[0]) < 0, previous.Kind == source.Ident:
		return signToken, 1
	}
	return hostToken, l.find(ts, ',')
}

// parseChoice runs the grammar over one clause. After an error, it gives the index of the token at fault.
func (r *reader) parseChoice(clause run, first lexer.TokenType) (choice *choiceRule, fault int) {
	lex, err := lexer.Upgrade(&choiceLexer{dialect: r.dialect, tokens: clause.kept(), first: first})
	if err == nil {
		choice, err = grammar().ParseFromLexer(lex)
	}
	var placed participle.Error
	switch {
	case err == nil:
		return choice, 0
	case errors.As(err, &placed):
		return nil, min(max(placed.Position().Offset, 2), len(clause)-1)
	}
	return nil, 2
}
