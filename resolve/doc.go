// Package resolve says which variant each metadirective becomes, and which function each call of a base function
// reaches.
//
// Selection has three stages, and each gives all that it can:
//
//	source   enclosing constructs, declare target, requires, constant conditions
//	target   kind, arch, isa and vendor
//	values   run-time conditions and target_device
//
// Call [File] first. With the zero [Options] it gives the source stage. Pass it a [Build] and values to get the
// later stages at once, or go on from a [Site] with [Site.For] and [Site.Finish]; the answers are the same. A
// site can be saved as JSON and finished by another process, without the source.
//
// Only the directives of the file itself count, not those of its headers or of other files' modules. The package
// reads neither the disk nor the environment.
package resolve
