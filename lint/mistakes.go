package lint

// mistakeRules lists the rules for code that compiles but does not do what its author meant.
func mistakeRules() []Rule {
	return []Rule{}
}
