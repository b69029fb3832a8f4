// Package dataflow holds the rules that warn of races, of lost or unset values, and of work that is repeated. What
// the code does comes from package flow; the rules only choose the words and the advice.
package dataflow

import "github.com/ompfront/ompfront/lint/kit"

// Rules lists the rules of this package.
var Rules = []kit.Rule{
	missingReductionRule, sharedCounterRule, sharedWriteRule, sharedFlagRule, sharedElementRule,
	wrongReductionOperatorRule, missingBarrierRule, missingTaskwaitRule, missingDependRule, divergentBarrierRule,
	privateReadFirstRule, lostResultRule, mapFromReadFirstRule, mapToResultLostRule, staleDeviceDataRule,
	mapPointerOnlyRule, mapSectionShortRule, missingWorksharingRule, missingDistributeRule, missingParallelRule,
	parallelTwiceRule, nestedParallelOnDeviceRule, throwLeavesRegionRule, unusedOrderedRule, lateSetNumThreadsRule,
	callNotFollowedRule, partlyReadRule, analysisCutShortRule, // last, since they tell of the others' work
}
