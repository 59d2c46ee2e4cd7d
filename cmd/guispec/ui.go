package main

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/guispec/guispec/internal/authoring/ui"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/verifier"
)

func uiCommand() *cobra.Command {
	options := ui.Options{Flags: settings.New()}
	command := &cobra.Command{
		Use:               "ui [SPEC]",
		Short:             "Serve a local page that leads from an app to a spec, a run and its report",
		Example:           "  guispec ui\n  guispec ui shop.spec --app http://localhost:3000/",
		Args:              takes(0, 1),
		ValidArgsFunction: completeFiles("spec"),
		RunE: func(command *cobra.Command, arguments []string) error {
			if len(arguments) > 0 {
				options.Spec = arguments[0]
			}
			if options.Port < 0 || options.Port > math.MaxUint16 {
				return verifier.Wrongf("--port %d is not a port: it needs a number from 1 to 65535", options.Port)
			}
			server, err := ui.Listen(options)
			if err != nil {
				return err
			}
			fmt.Printf("Open this address in a browser, and keep it to yourself: it can run commands as you.\n\n  %s\n\nCtrl-C ends it.\n", server.URL())
			return server.Serve(command.Context())
		},
	}
	// The page can change the app, so it is kept apart from the flags that every run gets.
	command.Flags().StringVar(&options.App, "app", "", "the `app` to start with: a URL, an HTML file, a folder, desktop:COMMAND or android:PACKAGE")
	command.Flags().IntVar(&options.Port, "port", 0, "the `port` to listen on, on loopback (default: any that is free)")
	offer(command, options.Flags, []string{"out"}, settings.DeviceFlags)
	return command
}
