package spec

import "github.com/guispec/guispec/spec/internal/sample"

// Matching returns what matching() gives a spec: texts that the whole pattern matches, shortest first.
func Matching(pattern string) ([]any, error) { return sample.Matching(pattern) }
