package lint

// restrictionRules lists the rules for the specification's restrictions and versions.
func restrictionRules() []Rule {
	return []Rule{}
}
