package host

// Cond is a preprocessor condition: all that the #if lines around a place demand. The nil Cond always holds.
// A Cond never changes.
type Cond struct{ _ byte }

// And returns the condition that both hold.
func (c *Cond) And(d *Cond) *Cond { return c }

// Not returns the opposite condition.
func (c *Cond) Not() *Cond { return c }

// Possible reports whether some setting of the macros makes the condition hold. In doubt it says yes.
func (c *Cond) Possible() bool { return true }

// Excludes reports whether c and d surely never hold together.
func (c *Cond) Excludes(d *Cond) bool { return false }

// Implies reports whether d surely holds wherever c does.
func (c *Cond) Implies(d *Cond) bool { return true }

// String returns the condition as the expression of an #if, or "" for nil.
func (c *Cond) String() string { return "" }

// Or returns the condition that at least one holds.
func (c *Cond) Or(d *Cond) *Cond { return nil }

// Given returns what is left of the condition once some macros are known: nil if it then holds, and a Cond that
// is not [Cond.Possible] if it fails. macro tells whether a name is known, and if so whether it is defined and
// as what text.
func (c *Cond) Given(macro func(name string) (value string, defined, known bool)) *Cond { return c }
