// Package web is the page's side of the browser device: the scripts that run in the
// page, and the mirror that turns their patches into a widget tree with roles and names.
package web

import (
	"embed"
	"fmt"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

//go:embed script/*.js
var scripts embed.FS

// ScriptURL is the address that the scripts have in stack traces.
const ScriptURL = "guispec://script"

// ClockScript must run among the page's own scripts, before any of them.
func ClockScript() string {
	return bundle("installClock();", "channel", "editing", "clipboard", "picker", "work", "chance", "gate", "clock")
}

// AgentScript defines the global `guispec`, best in a world that the page cannot
// reach. It delivers unrequested patches to the global function that report names.
func AgentScript(report string) string {
	start := fmt.Sprintf("globalThis.guispec ??= createAgent({ nodes: %d, depth: %d }, (patch) => globalThis.%s?.(patch));",
		snapshot.MaxNodes, snapshot.MaxDepth, report)
	return bundle(start, "channel", "styles", "looks", "reader", "aim", "editing", "fields", "lists", "storage", "witness", "agent")
}

// ReportPrefix starts the console messages in which WatchScript and RemoteScript report unasked.
const ReportPrefix = "guispec:"

// WatchScript is ClockScript for a device that learns from the page itself what DevTools would tell.
func WatchScript(reports bool) string {
	return bundle(fmt.Sprintf("if (installClock(true)) watchPage(%t);", reports), "channel", "editing", "clipboard", "picker", "work", "chance", "gate", "clock", "watch")
}

// RemoteScript is AgentScript for such a device. It defines `window.guispec`.
func RemoteScript(reports bool) string {
	start := fmt.Sprintf("installRemote({ nodes: %d, depth: %d }, %t);", snapshot.MaxNodes, snapshot.MaxDepth, reports)
	return bundle(start, "channel", "styles", "looks", "reader", "aim", "editing", "fields", "lists", "storage", "witness", "agent", "remote")
}

func bundle(start string, names ...string) string {
	var source strings.Builder
	source.WriteString("(() => {\n\"use strict\";\n")
	for _, name := range names {
		content, err := scripts.ReadFile("script/" + name + ".js")
		if err != nil {
			panic(err)
		}
		source.Write(content)
	}
	fmt.Fprintf(&source, "%s\n})();\n//# sourceURL=%s\n", start, ScriptURL)
	return source.String()
}

// ReplyScript follows RemoteScript for a device that has no network events. It adds the server errors that the page can see to each answer.
func ReplyScript() string {
	return bundle("watchReplies();", "replies")
}
