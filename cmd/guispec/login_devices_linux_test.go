//go:build devices

package main

import (
	"fmt"
	"path/filepath"
	"testing"
)

func TestDevicesFirefoxSignsInWithASavedLogin(t *testing.T) {
	s, file := newSignIn(t), filepath.Join(t.TempDir(), "login.json")
	p := s.open(t, file)
	p.signIn(s)
	fmt.Fprintln(p.terminal)
	p.wantEnd(exitConforms, "Saved")
	s.replay(t, file, "--browser", "firefox")
}
