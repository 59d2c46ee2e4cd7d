package main

import (
	_ "embed"

	"github.com/spf13/cobra"
)

//go:embed topic_spec.txt
var specPage string

// specTopic has nothing to run, which makes it a topic of `guispec help`.
func specTopic() *cobra.Command {
	return &cobra.Command{Use: "spec", Short: "The spec language, on one page", Long: specPage}
}
