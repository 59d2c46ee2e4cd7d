package webdriver

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/w3c"
	"github.com/guispec/guispec/mapper/internal/web"
)

//go:embed guard.js
var guardScript string

const guardManifest = `{
	"manifest_version": 2, "name": "guispec", "version": "1",
	"permissions": ["webRequest", "webRequestBlocking", "<all_urls>"], "background": {"scripts": ["guard.js"]}
}`

// socketEvent is chromedriver's own, since BiDi has none for a WebSocket.
const socketEvent = "goog:cdp.Network.webSocketCreated"

// guard keeps to the origins what BiDi does not intercept: WebSockets, and the requests of some workers.
// Firefox gets an extension for it, and any other browser the proxy of guardedContext.
func (b *bidi) guard(ctx context.Context) error {
	if b.firefox {
		return b.installExtension(ctx)
	}
	if namesProxy(b.capabilities()) {
		return &mapper.OptionError{Option: "origins", Reason: "in " + b.name + " it takes the place of the proxy that the capabilities or --browser-flags name; leave one of the two out"}
	}
	b.send("session.subscribe", fields{"events": []string{socketEvent}})
	return nil
}

var proxyPattern = regexp.MustCompile(`(?i)"proxyType":"(manual|pac|autodetect|system)"|"-*proxy-(server|pac-url|auto-detect)`)

func namesProxy(capabilities w3c.Capabilities) bool {
	encoded, _ := json.Marshal(capabilities) // They were sent as JSON before.
	return proxyPattern.Match(encoded)
}

// guardedContext returns the parameters of a user context in which all but the origins goes to a port on which nothing can listen.
func (b *bidi) guardedContext() fields {
	const nowhere = "127.0.0.1:0"
	if b.firefox || len(b.Options.Origins) == 0 {
		return fields{}
	}
	// Without the first rule, Chromium uses no proxy for loopback.
	direct := append([]string{"<-loopback>"}, bypassRules(mapper.OriginOf(b.Options.App))...)
	for _, origin := range b.Options.Origins {
		direct = append(direct, bypassRules(origin)...)
	}
	return fields{"proxy": fields{"proxyType": "manual", "httpProxy": nowhere, "sslProxy": nowhere, "noProxy": direct}}
}

var originPattern = regexp.MustCompile(`^(?:(https?)://)?(.*?)(:[0-9*]+)?/?$`)

// bypassRules writes an origin of --origins, and its WebSockets, as Chromium's rules for going past a proxy.
func bypassRules(origin string) (rules []string) {
	parts := originPattern.FindStringSubmatch(strings.ToLower(origin))
	for _, scheme := range []struct{ web, socket, port string }{{"http", "ws", ":80"}, {"https", "wss", ":443"}} {
		if parts[1] != "" && parts[1] != scheme.web {
			continue
		}
		place := "://" + parts[2]
		if !strings.Contains(parts[3], "*") {
			place += cmp.Or(parts[3], scheme.port)
		}
		rules = append(rules, scheme.web+place, scheme.socket+place)
	}
	return rules
}

func (b *bidi) socketCreated(address string) {
	address = strings.Replace(address, "ws", "http", 1)
	if !b.Origins.Hold(address) {
		b.Blocked(address, true)
	}
}

func (b *bidi) installExtension(ctx context.Context) error {
	patterns, _ := json.Marshal(b.Origins) // A pattern is written as its text.
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range map[string]string{
		"manifest.json": guardManifest,
		"guard.js":      fmt.Sprintf("%sguardOrigins(%s, %q);\n", guardScript, patterns, web.ReportPrefix),
	} {
		file, err := archive.Create(name)
		if err != nil {
			return err
		}
		if _, err := file.Write([]byte(content)); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return b.honour(ctx, "origins", "webExtension.install", fields{"extensionData": fields{"type": "base64", "value": packed.Bytes()}})
}
