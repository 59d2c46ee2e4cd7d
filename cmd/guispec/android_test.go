package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/guispec/guispec/mapper/android/appiumtest"
)

// TestAndroid runs scripts with a fake Appium server at $PHONE, one with a faulty app at $FAULTY, and one with a phone and an emulator at $SEVERAL.
func TestAndroid(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/android",
		Setup: func(env *testscript.Env) error {
			for name, options := range map[string]appiumtest.Options{"PHONE": {}, "FAULTY": {Faulty: true}, "SEVERAL": {Phones: []string{"R58M12ABCDE", "emulator-5554"}}} {
				server, stop := appiumtest.Start(options, t.Errorf)
				env.Defer(stop)
				env.Setenv(name, server.URL)
			}
			return setUp(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "repeat": repeat, "result": result},
	})
}
