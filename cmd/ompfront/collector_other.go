//go:build !linux

package main

func expectLargeHeap() {}
