package selector

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
)

// noDevice is what a device number that names no device stands for.
var noDevice = &Device{}

// targetDevice returns the device that a target_device set asks about, or else what that waits for.
func (c *Context) targetDevice(set *ast.TraitSet) (device *Device, awaits []string) {
	e := set.Trait(directives.TraitDeviceNum).Expr()
	if e == nil {
		e = c.DefaultDevice
	}
	var number int64
	if e != nil {
		v := c.eval(e)
		switch name := strings.ToLower(e.String()); {
		case name == "omp_initial_device", name == "omp_get_initial_device()":
			number = -1
		case name == "omp_get_default_device()" && c.DefaultDevice == nil:
		case name == "omp_invalid_device", v.Int != nil && !v.Int.IsInt64():
			return noDevice, nil
		case v.Int == nil:
			return nil, v.Needs
		default:
			number = v.Int.Int64()
		}
	}
	awaits = []string{"target_device"}
	switch count := int64(len(c.Devices)); {
	case number == -1, c.Devices != nil && number == count:
		return c.Host, awaits
	case number < 0, c.Devices != nil && number > count:
		return noDevice, nil
	case c.Devices == nil:
		return nil, awaits
	}
	return c.Devices[number], awaits
}

// matchDevice judges a trait of the device or the target_device set. device is nil if it is not known.
func (c *Context) matchDevice(t *TraitMatch, set *ast.TraitSet, device *Device, awaits []string) {
	trait := t.Trait
	if awaits == nil {
		awaits = []string{trait.Kind.String()}
	}
	switch trait.Kind {
	case 0:
		t.add(trait.String(), No)
		return
	case directives.TraitDeviceNum:
		exists := Unknown
		if device != nil {
			exists = truth(device != noDevice)
		}
		t.add(trait.String(), exists, awaits...)
		return
	}
	// One property of two devices is two facts.
	of := ""
	if number := set.Trait(directives.TraitDeviceNum); number != nil {
		of = " of " + number.String()
	}
	sides := map[string]bool{}
	for _, p := range trait.Properties {
		name := propertyName(p)
		isSide := trait.Kind == directives.TraitKind && isSide(name)
		switch {
		case name == "":
			t.addUnread(p)
		case trait.Kind == directives.TraitKind && name == "any":
		case device != nil && device != noDevice && mayBeMacro(trait.Kind, p) && device.has(trait.Kind, name) == No:
			t.add(name+of, Unknown, name)
		case device != nil:
			t.add(name+of, device.has(trait.Kind, name), trait.Kind.String())
		case isSide && c.side != "" && !t.Dynamic:
			t.add(name, truth(name == c.side))
		default:
			t.add(name+of, Unknown, awaits...)
		}
		if isSide && (t.Dynamic || !c.AnyDevice) {
			sides[name] = true
		}
	}
	if len(sides) > 1 {
		t.Truth = No
	}
	weighted := []directives.Trait{directives.TraitKind, directives.TraitArch, directives.TraitISA}
	if rank := slices.Index(weighted, trait.Kind); rank >= 0 {
		t.Score = power(len(c.Constructs) + rank)
	}
}

// requireHost adds a kind(host) trait that counts neither for the score nor for subsets.
func (c *Context) requireHost(m *Match) {
	trait := &ast.Trait{Kind: directives.TraitKind, Name: "kind", Properties: []ast.Node{&ast.Property{Name: "host"}}}
	t := TraitMatch{Set: directives.SetDevice, Trait: trait, Truth: Yes, unwritten: true}
	c.matchDevice(&t, nil, c.Device, nil)
	t.Score = nil
	m.Traits, m.Static = append(m.Traits, t), m.Static.and(t.Truth)
}

// mayBeMacro reports whether a property is a bare name in capitals, and not just a standard one in the wrong case.
func mayBeMacro(trait directives.Trait, n ast.Node) bool {
	p, ok := n.(*ast.Property)
	return ok && !p.Quoted && isCapitals(p.Name) && !slices.Contains(StandardNames(trait), strings.ToLower(p.Name))
}

func isSide(kind string) bool { return kind == "host" || kind == "nohost" }

func (d *Device) has(trait directives.Trait, name string) Truth {
	switch trait {
	case directives.TraitKind:
		return truth(slices.Contains(d.Kind, name))
	case directives.TraitArch:
		return truth(slices.Contains(d.Arch, name))
	case directives.TraitISA:
		return truth(slices.Contains(d.ISA, name))
	}
	if d.UID == "" && d != noDevice {
		return Unknown
	}
	return truth(d.UID == name)
}
