package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/reports"
)

const savedLogin = `Saved %s, which only you can read. To use it, give

  --storage-state %s

or put this in a spec beside it:

  option storage-state = %s

Whoever has the file is signed in as you. Keep it out of git:

  echo %s >> .gitignore
`

func loginCommand() *cobra.Command {
	flags, login := settings.New(), job.Login{Opened: func() <-chan struct{} {
		return awaitEnter("Sign in in the window. Then press Enter here, or close the window. Ctrl-C saves nothing.")
	}}
	command := &cobra.Command{
		Use:     "login URL",
		Short:   "Open a window to sign in, and save the login for --storage-state",
		Example: "  guispec login https://staging.example.com/ -o login.json",
		Args:    takes(1, 1),
		RunE: func(command *cobra.Command, arguments []string) error {
			login.URL, login.Options = arguments[0], flags.Device
			warnings, err := login.Save(command.Context())
			for _, warning := range warnings {
				fmt.Fprintln(os.Stderr, "warning: "+reports.Harmless(warning))
			}
			if err == nil {
				name := filepath.Base(login.File)
				fmt.Printf(savedLogin, login.File, settings.Quote(login.File), strconv.Quote(name), settings.Quote(name))
			}
			return err
		},
	}
	command.Flags().StringVarP(&login.File, "output", "o", "login.json", "the `file` to save")
	offer(command, flags, []string{"browser", "browser-flags", "insecure"})
	command.Flags().Lookup("browser").Usage = "the name or `path` of Chromium, Chrome or Edge"
	return command
}

// awaitEnter does not take the end of the input for Enter, so that with no terminal the window stays.
func awaitEnter(request string) <-chan struct{} {
	fmt.Println(request)
	entered := make(chan struct{})
	go func() {
		if _, err := bufio.NewReader(os.Stdin).ReadString('\n'); err == nil {
			close(entered)
		}
	}()
	return entered
}
