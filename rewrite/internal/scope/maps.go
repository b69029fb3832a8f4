package scope

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/sharing"
)

// Mapping is the narrowest map of one variable that keeps a construct's meaning.
type Mapping struct {
	Type, Item string
	Reason     string // why no more is copied
}

// Clause returns the map clause's text.
func (m Mapping) Clause() string { return "map(" + m.Type + ": " + m.Item + ")" }

// Maps returns the entries that map explicitly what a target construct maps implicitly. Scalars that are firstprivate
// stay so, and variables that are on the device by declare target need no map.
func (c *Construct) Maps() ([]Entry, error) {
	if device := c.Directive.Clause(directives.ClauseDevice); device != nil && len(device.Modifiers) > 0 && device.Modifiers[0].Word == "ancestor" {
		return nil, nil
	}
	return c.mapEach(c.IsMappedImplicitly, "")
}

// IsMappedImplicitly reports whether a target construct maps a variable, or looks up what it points to, and no map
// clause says so.
func (c *Construct) IsMappedImplicitly(v *sharing.Variable) bool {
	device := v.Device
	if device.Attribute == sharing.Unknown || device.How != sharing.Implicit || device.Attribute == sharing.Unset || v.Local {
		return false
	}
	if v.Decl != nil {
		if isDeclared, _ := c.sharing.Declared(v.Decl, sharing.Mapped, c.Region.Stmt.Cond); isDeclared {
			return false
		}
	}
	switch {
	case device.Clause != nil && device.Clause.Kind == directives.ClauseDefaultmap:
		return device.Clause.Keyword() == "tofrom" && !c.isPointer(v.Decl)
	case device.Clause != nil: // compilers mishandle a map beside lastprivate, linear or in_reduction, which imply one
		return device.Clause.Kind == directives.ClauseReduction && c.isListedWhole(device.Clause, v)
	}
	return c.holdsData(v)
}

func (c *Construct) isListedWhole(clause *ast.Clause, v *sharing.Variable) bool {
	for item := range clause.Items() {
		if c.lang.SameName(item.Name, v.Name) {
			return item.IsVariable()
		}
	}
	return false
}

// holdsData reports whether the construct needs more of a variable than a scalar's value.
func (c *Construct) holdsData(v *sharing.Variable) bool {
	access, d := Access(v), v.Decl
	hasParts := slices.ContainsFunc(Accesses(v), func(use sharing.Use) bool { return use.Part })
	switch {
	case access == 0, access == host.Unevaluated && !c.lang.IsFortran():
		return false
	case d == nil || d.Kind == host.Imported || d.Type == host.UnknownType && !d.Has(host.Array|host.Pointer|host.Allocatable):
		return hasParts // without any it may be a constant or a scalar, and is right as it is
	case !d.IsVariable(), v.Associated, access&host.Called != 0:
		return false
	}
	return !isScalar(d) || d.Has(host.Target) || d.Kind == host.Member
}

func (c *Construct) isPointer(d *host.Decl) bool {
	return !c.lang.IsFortran() && d != nil && d.Has(host.Pointer) && (!d.Has(host.Array) || d.Kind == host.Parameter)
}

// mapEach returns the entries for the variables that are wanted. The modifier goes before each map type.
func (c *Construct) mapEach(wanted func(*sharing.Variable) bool, modifier string) ([]Entry, error) {
	if !slices.ContainsFunc(c.Variables, wanted) {
		return nil, nil
	}
	variables, err := c.references()
	if err != nil {
		return nil, err
	}
	byType := map[string][]Entry{}
	for _, v := range variables {
		if !wanted(v) {
			continue
		}
		m, err := c.MappingOf(v)
		if err == nil {
			err = cmp.Or(c.checkOneShape(v), c.checkOneName(v))
		}
		if err != nil {
			return nil, err
		}
		entry, err := c.entry(v, "map("+modifier+m.Type+": ", m.Item, false)
		if err != nil {
			return nil, err
		}
		byType[m.Type] = append(byType[m.Type], entry)
	}
	return slices.Concat(byType["to"], byType["tofrom"], byType["from"], byType["alloc"]), nil
}

// MappingOf returns the map for a variable of the construct.
func (c *Construct) MappingOf(v *sharing.Variable) (Mapping, error) {
	switch isVariable, err := c.isVariable(v); {
	case err != nil:
		return Mapping{}, err
	case !isVariable || v.Decl == nil:
		return Mapping{}, c.undeclared(v.Name)
	case v.Decl.Kind == host.Member:
		return Mapping{}, fmt.Errorf("`%s` is a data member, and is mapped with all of its object", v.Name)
	case c.clashingClause(v) != nil:
		return Mapping{}, fmt.Errorf("gfortran refuses to list `%s` in both `%s` and `map`", v.Name, c.clashingClause(v).Kind)
	case v.Decl.Type == host.Character:
		return Mapping{}, fmt.Errorf("compilers differ on how they map the character variable `%s`", v.Name)
	case v.Decl.Type == host.UnknownType && !v.Decl.Has(host.Array|host.Pointer|host.Allocatable):
		return Mapping{}, fmt.Errorf("the type of `%s` is not known", v.Name)
	case c.isPointer(v.Decl):
		return c.mapPointee(v)
	}
	return c.mapStorage(v)
}

// mapPointee maps what a pointer of C or C++ points to.
func (c *Construct) mapPointee(v *sharing.Variable) (Mapping, error) {
	if word := c.deviceData().ownAddresses; word != "" {
		return Mapping{}, fmt.Errorf("the program uses `%s`, so `%s` may be valid on the device without a map", word, v.Name)
	}
	// Two items of one directive may not overlap in part, so a pointer into other data gets no section of its own.
	switch other, isShown := c.pointsInto(v); {
	case other == nil:
	case isShown && other.Device.Attribute == sharing.Mapped:
		return Mapping{"alloc", v.Name + "[:0]", "it points into `" + other.Name + "`"}, nil
	case c.keeper(other.Decl, false) == nil || !c.Directive.Name.Has(directives.Target):
		return Mapping{}, fmt.Errorf("`%s` may point into `%s`, which the construct maps too", v.Name, other.Name)
	}
	if s := c.sectionOf(v); s != nil {
		return c.mapping(v, c.itemOf(v, s), s.isFilled), nil
	}
	if k := c.keeper(v.Decl, false); k != nil && k.decl == v.Decl && c.Directive.Name.Has(directives.Target) {
		reason := fmt.Sprintf("it finds the data that line %d maps", k.file.Source.Line(k.Span.Start))
		return Mapping{"alloc", v.Name + "[:0]", reason}, nil
	}
	return Mapping{}, fmt.Errorf("the bounds of what `%s` points to are not known", v.Name)
}

// mapStorage maps an array, a structure or a scalar.
func (c *Construct) mapStorage(v *sharing.Variable) (Mapping, error) {
	d := v.Decl
	isAliased, isWrittenByAlias := c.aliases(v)
	part := c.keeper(d, true)
	var s *section
	if d.Has(host.Array) && !isAliased && !d.Has(host.Pointer|host.Optional|host.Reference) {
		s = c.sectionOf(v)
	}
	isFilled := !isAliased && c.isContiguous(d) && (s != nil && s.isFilled || c.isAssignedWhole(v))
	// A section is worth its words if it saves a copy. One of an array that may have gaps does not.
	isPlain := s != nil && c.isContiguous(d) && (isFilled || c.lang.IsFortran() || !c.needsTest(s))
	switch {
	case s != nil && c.isWhole(s, d):
	case s != nil && (isPlain || part != nil || d.Has(host.AssumedSize)):
		return c.mapping(v, c.itemOf(v, s), isFilled), nil
	case d.Has(host.AssumedSize):
		return Mapping{}, fmt.Errorf("the bounds of the assumed-size array `%s` are not known", v.Name)
	case part != nil && !isScalar(d):
		return Mapping{}, fmt.Errorf("%s may have mapped only a part of `%s`, and a map of all of it would then fail",
			part.file.Source.Position(part.Span.Start), v.Name)
	}
	if isWrittenByAlias {
		return Mapping{"tofrom", v.Name, "a pointer may lead to it"}, nil
	}
	return c.mapping(v, v.Name, isFilled), nil
}

// isContiguous reports whether a variable has no gaps, which a copy from the device would overwrite.
func (c *Construct) isContiguous(d *host.Decl) bool {
	if !c.lang.IsFortran() || d.Has(host.Allocatable) {
		return true
	}
	return !d.Has(host.Pointer) && !slices.ContainsFunc(d.Bounds(), func(e *host.Expr) bool { return e.Is(host.SectionExpr) && e.Y == nil })
}

// isAssignedWhole reports whether the construct surely starts a variable's uses with an assignment to all of it.
func (c *Construct) isAssignedWhole(v *sharing.Variable) bool {
	if len(Accesses(v)) == 0 || !isArithmetic(v.Decl.Type) || v.Decl.Has(host.Allocatable|host.Optional) {
		return false
	}
	first := Accesses(v)[0]
	if first.Access != host.Write || first.Clause != nil || first.Unsure || first.Expr == nil || !first.Stmt.Expr().Is(host.AssignExpr, "=") {
		return false
	}
	isBounded := func(e *host.Expr) bool { return !e.Is(host.SectionExpr) || e.X != nil || e.Y != nil || e.Z != nil }
	loops, isSure := c.loopNest().around(first)
	isAll := !first.Part || c.lang.IsFortran() && first.Expr.Is(host.IndexExpr, "(") && !slices.ContainsFunc(first.Expr.Args, isBounded)
	return isAll && isSure && len(loops) == 0
}

// mapping chooses the map type of an item. Where the data is on the device already no type copies anything, so the
// choice holds then too.
func (c *Construct) mapping(v *sharing.Variable, item string, isFilled bool) Mapping {
	switch {
	case v.Attribute == sharing.Reduction:
		return Mapping{"tofrom", item, "its result is copied back"}
	case !c.MayChange(v):
		return Mapping{"to", item, "it is only read"}
	case isFilled && c.isDeadAfter(v.Decl):
		return Mapping{"alloc", item, "it is set before it is read, and not used afterwards"}
	case isFilled:
		return Mapping{"from", item, "all of it is set before it is read"}
	case c.isDeadAfter(v.Decl):
		return Mapping{"to", item, "it is not used afterwards"}
	}
	return Mapping{"tofrom", item, "it may be both read and written, or written only in part"}
}
