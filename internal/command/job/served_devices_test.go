//go:build devices

package job_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/guispec/guispec/internal/lab"
)

func TestDevicesFirefoxWithStubsAndDownloads(t *testing.T) { tryOutside(t, "--browser", "firefox") }

func TestDevicesTheManualsRecipeForPostgreSQL(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/servers.md")
	if err != nil {
		t.Fatal(err)
	}
	recipe := regexp.MustCompile("(?s)### PostgreSQL.*?```spec\n(.*?)```").FindSubmatch(manual)[1]
	lab.PostgreSQL(t, "CREATE DATABASE shop_template", `\connect shop_template`, "CREATE TABLE items (name text); CREATE TABLE sessions (name text)")
	result, journal := runShop(t, "", string(recipe)+strings.Replace(shopRules, "setup once", "setup", 1), "--workers", "2", "--cases", "4", "--timeout", "5s")
	if got := describeRun(result); got != "pass" || result.Steps != 12 || strings.Count(journal, "start") != 2 || len(result.Warnings) > 0 {
		t.Errorf("%s after %d events, with the journal %q and the warnings %v", got, result.Steps, journal, result.Warnings)
	}
}
