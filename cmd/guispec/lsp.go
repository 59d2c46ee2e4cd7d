package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/guispec/guispec/internal/authoring/lsp"
	"github.com/guispec/guispec/internal/command/job"
)

func lspCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "lsp",
		Short:             "Serve an editor as the language server of .spec and .events files",
		Long:              "Serve an editor as the language server of .spec and .events files, over standard input and output.\nIt only reads files: it runs no command and starts no app.",
		Args:              takes(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			return lsp.Serve(command.Context(), struct {
				io.ReadCloser
				io.Writer
			}{os.Stdin, os.Stdout}, job.Version())
		},
	}
	command.Flags().Bool("stdio", true, "use standard input and output, as it always does; some editors pass this")
	return command
}
