// Package stress holds only tests. They put all eight formats beside protected
// pages, under a busy collector, and to inputs of ten times the usual size.
package stress
