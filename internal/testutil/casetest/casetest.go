// Package casetest holds what the tests of several packages share: sample files,
// in testdata, and memory that cannot be overrun unnoticed.
package casetest
