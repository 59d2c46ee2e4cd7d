package export

import (
	"embed"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The modules' declarations are joined into one scope, so no two may share a name. A blank line stands before each.
//
//go:embed runtime/*.mjs
var modules embed.FS

// helper is one declaration of the modules, or one of their imports from Node.
type helper struct{ name, code string }

var (
	nodeImport  = regexp.MustCompile(`(?m)^import (\w+) from "node:\w+";$`)
	helperStart = regexp.MustCompile(`(?m)^(?:/\*\*.*\n)?(export )?(?:async )?(?:function|const) (\w+)`)
	// mention matches a name that is no field, and what may hold one that is no code.
	mention = regexp.MustCompile(`(?m)^\s*(?://|/\*\*).*|"(?:\\.|[^"\\\n])*"|\.\.\.|\.?[A-Za-z_]\w*`)
)

var allHelpers = sync.OnceValue(func() (all []helper) {
	names, _ := fs.Glob(modules, "runtime/*.mjs") // The pattern is sound, and so are the files.
	for _, name := range names {
		content, _ := modules.ReadFile(name)
		text := strings.ReplaceAll(string(content), "\r\n", "\n")
		for _, match := range nodeImport.FindAllStringSubmatch(text, -1) {
			if imported := (helper{match[1], match[0]}); !slices.Contains(all, imported) {
				all = append(all, imported)
			}
		}
		starts := append(helperStart.FindAllStringSubmatchIndex(text, -1), []int{len(text)})
		for index, start := range starts[:len(starts)-1] {
			code := text[start[0]:starts[index+1][0]]
			if start[2] >= 0 {
				code = text[start[0]:start[2]] + text[start[3]:starts[index+1][0]]
			}
			all = append(all, helper{text[start[4]:start[5]], strings.TrimSpace(code)})
		}
	}
	return all
})

// runtimeFor returns the imports and the helpers that some code needs.
func runtimeFor(code string) (imports, helpers string) {
	byName, needed := map[string]string{}, map[string]bool{}
	for _, one := range allHelpers() {
		byName[one.name] = one.code
	}
	var need func(code string)
	need = func(code string) {
		for _, name := range mention.FindAllString(code, -1) {
			if byName[name] != "" && !needed[name] {
				needed[name] = true
				need(byName[name])
			}
		}
	}
	need(code)
	head, rest := []string{`import { expect, selectors, test } from "@playwright/test";`}, []string(nil)
	for _, one := range allHelpers() {
		if needed[one.name] && nodeImport.MatchString(one.code) {
			head = append(head, one.code)
		} else if needed[one.name] {
			rest = append(rest, one.code)
		}
	}
	return strings.Join(head, "\n"), strings.Join(rest, "\n\n")
}
