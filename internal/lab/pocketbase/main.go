// Pocketbase is the lab's build of PocketBase. It has the stock commands serve and superuser, and runs the JavaScript
// in pb_migrations and pb_hooks beside its data folder. The environment variable LAB_FAULT plants a fault of faults.tsv.
package main

import (
	"log"
	"os"

	"github.com/pocketbase/pocketbase"
	"github.com/pocketbase/pocketbase/plugins/jsvm"
)

func main() {
	app := pocketbase.New()
	jsvm.MustRegister(app, jsvm.Config{})
	if err := plant(app, os.Getenv("LAB_FAULT")); err != nil {
		log.Fatal(err)
	}
	if err := app.Start(); err != nil {
		log.Fatal(err)
	}
}
