package lint

// selectorRules lists the rules for context selectors and for what compilers make of them.
func selectorRules() []Rule {
	return []Rule{}
}
