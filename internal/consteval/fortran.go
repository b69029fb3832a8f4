package consteval

import (
	"math/big"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/source"
)

func (p *parser) fortranOperand() Value {
	t, text := p.tokens[0], p.peek(0)
	if t.Kind == source.Ident {
		return p.fortranName()
	}
	if text == "(" {
		return p.parenthesized()
	}
	p.skip(1)
	switch {
	case text == "+":
		return p.expression(precPower)
	case text == "-":
		return negate(p.expression(precPower))
	case text == ".not.":
		return not(p.expression(precNot))
	case strings.HasPrefix(text, ".true."), strings.HasPrefix(text, ".false."):
		if strings.HasPrefix(p.peek(0), "_") { // its kind
			p.skip(1)
		}
		return truth(text[1] == 't')
	case t.Kind == source.Number:
		return fortranNumber(text)
	case t.Kind == source.String:
		return Value{Kind: OtherLiteral}
	}
	return p.fail()
}

func (p *parser) fortranName() Value {
	name := p.path()
	if !p.accept("(") {
		return p.name(name)
	}
	v := p.call(name, p.arguments(")"))
	for p.peek(0) == "%" && p.isName(1) || p.peek(0) == "(" { // components and substrings
		if v = inexact(v, v); p.accept("(") {
			v = mergeAll(v, p.arguments(")"))
		} else {
			p.skip(2)
		}
	}
	return v
}

// inquiries are the intrinsic functions that may be constant though their argument is a variable.
var inquiries = strings.Fields(`bit_size c_sizeof digits epsilon huge kind lbound len maxexponent minexponent
	new_line precision radix range rank shape size sizeof storage_size tiny ubound`)

// intrinsics are the functions that are computed, each with its number of arguments, or 0 for any.
var intrinsics = map[string]struct {
	arity int
	apply func([]Value) Value
}{
	"min": {0, extreme(-1)}, "min0": {0, extreme(-1)}, "max": {0, extreme(1)}, "max0": {0, extreme(1)},
	"abs": {1, absolute}, "iabs": {1, absolute},
	"int": {0, first}, "logical": {0, first},
	"not":    {1, func(args []Value) Value { return complement(args[0]) }},
	"merge":  {3, func(args []Value) Value { return choose(args[2], args[0], args[1]) }},
	"mod":    {2, binary(cOperators["%"].apply)},
	"modulo": {2, binary(arithmetic(division(modulo)))},
	"iand":   {2, binary(cOperators["&"].apply)},
	"ior":    {2, binary(cOperators["|"].apply)},
	"ieor":   {2, binary(cOperators["^"].apply)},
	"ishft":  {2, binary(cOperators["<<"].apply)},
	"shiftl": {2, binary(cOperators["<<"].apply)},
	"shifta": {2, binary(cOperators[">>"].apply)},
}

func intrinsic(name string, args []Value) (v Value, ok bool) {
	if slices.Contains(inquiries, name) {
		return Needing(Unknown, name), true
	}
	f, ok := intrinsics[name]
	if !ok || len(args) == 0 || f.arity != 0 && f.arity != len(args) {
		return Value{}, false
	}
	return f.apply(args), true
}

func binary(op func(a, b Value) Value) func([]Value) Value {
	return func(args []Value) Value { return op(args[0], args[1]) }
}

// first converts to another kind, which changes no integer that fits.
func first(args []Value) Value {
	if args[0].Kind == Constant {
		return args[0]
	}
	return inexact(args[0], args[0])
}

func absolute(args []Value) Value { return extreme(1)([]Value{args[0], negate(args[0])}) }

// extreme returns min for the order -1, and max for 1.
func extreme(order int) func([]Value) Value {
	return func(args []Value) Value {
		v := args[0]
		for _, arg := range args[1:] {
			if !bothConstant(v, arg) {
				v = Merge(v, arg)
			} else if arg.Int.Cmp(v.Int) == order {
				v = arg
			}
		}
		return v
	}
}

// modulo is the remainder that has the divisor's sign.
func modulo(z, x, y *big.Int) *big.Int {
	if z.Mod(x, y); z.Sign() != 0 && y.Sign() < 0 {
		z.Add(z, y)
	}
	return z
}
