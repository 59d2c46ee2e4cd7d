//go:build realapps

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/guispec/guispec/internal/lab"
)

// throughPlaywright opens the app with one file, prints what it shows, and saves another.
const throughPlaywright = `
const [folder, executablePath, app, from, to] = process.argv.slice(1);
(async () => {
  const browser = await require(folder).chromium.launch({ executablePath });
  const context = await browser.newContext({ storageState: from });
  const page = await context.newPage();
  await page.goto(app);
  console.log(await page.locator("#stored:not(:empty)").textContent());
  await context.storageState({ path: to, indexedDB: true });
  await browser.close();
})();`

func TestRealAppsPlaywrightAndGuispecReadEachOthersLogins(t *testing.T) {
	playwright, err := lab.Install("playwright-core@1.66.1")
	if err != nil {
		t.Fatal(err)
	}
	browser, err := exec.LookPath("chromium-headless-shell")
	if err != nil {
		t.Fatal(err)
	}
	s, ours, theirs := newSignIn(t), filepath.Join(t.TempDir(), "ours.json"), filepath.Join(t.TempDir(), "theirs.json")
	p := s.open(t, ours)
	p.signIn(s)
	fmt.Fprintln(p.terminal)
	p.wantEnd(exitConforms, "Saved")
	said, err := exec.Command("node", "-e", throughPlaywright, playwright, browser, s.app, ours, theirs).CombinedOutput()
	if want := fmt.Sprintf("%d 5000 admin\n", len(tokenValue)); err != nil || string(said) != want {
		t.Fatalf("Playwright says %q, %v; want %q", said, err, want)
	}
	s.replay(t, theirs, "--workers", "2")
}

func TestRealAppsLoginSavesNothingUnlessThePersonSignedInAndSaidSo(t *testing.T) {
	file := filepath.Join(t.TempDir(), "login.json")
	p := newSignIn(t).open(t, file)
	fmt.Fprintln(p.terminal)
	p.wantEnd(exitUnfinished, "the app set no cookie")
	s := newSignIn(t)
	p = s.open(t, file)
	p.signIn(s)
	if err := p.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	p.wantEnd(exitUnfinished, "interrupted; nothing is saved")
	if left, _ := os.ReadDir(filepath.Dir(file)); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}
