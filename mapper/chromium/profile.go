package chromium

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/web"
)

// profiling is what the device knows of the page's scripts.
type profiling struct {
	// byContent lasts as long as the device, and byID as long as a session's scripts can run.
	byContent map[string]*script
	byID      map[scriptID]*script
	// fresh are those that Profile has not handed out yet.
	fresh []*script
	// own are guispec's scripts, whose listeners are not the app's.
	own map[scriptID]bool
}

// scriptID is a script's number, with the session that told of it or with its address.
type scriptID struct{ within, id string }

type script struct {
	mapper.Script
	// text is the request for its source, which is made at once since a page that is left takes its scripts along.
	text *call
}

// startProfiling must come before the page's first script, since V8 counts blocks only in what it compiles afterwards.
// A pop-up that can reach its opener runs in the same V8 and is counted with it; counting it again would reset the counts.
func (d *Device) startProfiling(send func(method string, parameters fields), counts bool) {
	send("Debugger.enable", fields{"maxScriptsCacheSize": 0})
	send("Debugger.setSkipAllPauses", fields{"skip": true})
	if counts {
		send("Profiler.enable", nil)
		send("Profiler.startPreciseCoverage", fields{"callCount": true, "detailed": true})
	}
}

func (d *Device) scriptParsed(session string, parameters []byte) {
	var parsed struct {
		ScriptID, URL, Hash, SourceMapURL string
		StartLine, StartColumn            int
		HasSourceURL                      bool
		ExecutionContextAuxData           struct{ IsDefault bool }
	}
	_ = json.Unmarshal(parameters, &parsed) // What cannot be read has no address, and is left out.
	p, id := &d.profiling, scriptID{session, parsed.ScriptID}
	if p.byContent == nil {
		p.byContent, p.byID, p.own = map[string]*script{}, map[scriptID]*script{}, map[scriptID]bool{}
	}
	if parsed.URL == web.ScriptURL {
		p.own[id] = true
	}
	// Code with no address is made as the app runs, as compiled templates are.
	if p.own[id] || !d.options.Coverage || parsed.URL == "" || !parsed.ExecutionContextAuxData.IsDefault {
		return
	}
	address, _, _ := strings.Cut(parsed.URL, "#")
	key := fmt.Sprint(address, parsed.StartLine, ":", parsed.StartColumn, parsed.Hash)
	if p.byContent[key] == nil {
		p.byContent[key] = &script{
			Script: mapper.Script{
				URL: address, Line: parsed.StartLine, Column: parsed.StartColumn, SourceMapURL: parsed.SourceMapURL,
				Embedded: !parsed.HasSourceURL && parsed.StartLine+parsed.StartColumn > 0,
			},
		}
	}
	known := p.byContent[key]
	p.byID[id], p.byID[scriptID{parsed.URL, parsed.ScriptID}] = known, known
	if known.Text == "" && known.text == nil {
		known.text, p.fresh = d.connection.send(session, "Debugger.getScriptSource", fields{"scriptId": parsed.ScriptID}), append(p.fresh, known)
	}
}

// forgetRuns drops what an earlier start has counted in a tab that is used again.
func (d *Device) forgetRuns(page *tab) {
	if d.options.Coverage {
		d.connection.send(page.session, "Profiler.takePreciseCoverage", nil)
		clear(d.profiling.byID)
	}
}

// Profile implements mapper.Profiler, where the options ask for coverage. While a dialog is open it has nothing to tell.
func (d *Device) Profile(ctx context.Context) (profile mapper.Profile, err error) {
	defer d.lock()()
	if !d.options.Coverage && !d.options.Listeners {
		return profile, errors.ErrUnsupported
	}
	page := d.page()
	if page == nil || page.isHalted() || page.stuck {
		return profile, nil
	}
	var taken []*call
	for _, open := range d.tabs {
		if !open.isHalted() && d.options.Coverage {
			taken = append(taken, d.connection.send(open.session, "Profiler.takePreciseCoverage", nil))
		}
	}
	listeners, err := d.listeners(ctx, page)
	if err == nil {
		err = d.awaitPage(ctx, page, d.timeout, taken...)
	}
	if err == nil {
		profile.Loaded, err = d.freshScripts(ctx, page)
	}
	if _, crashed := errors.AsType[*mapper.Crash](err); crashed || errors.Is(err, web.ErrInterrupted) {
		err = nil // The next input meets the same state, and reports it.
	}
	for _, sent := range taken {
		profile.Calls = append(profile.Calls, d.callsOf(sent)...)
	}
	for _, listener := range listeners {
		profile.Listeners = append(profile.Listeners, listener.public(d.readScript(listener.id)))
	}
	return profile, err
}

// readScript returns a script whose text has come, or nil.
func (d *Device) readScript(id scriptID) *mapper.Script {
	if known := d.profiling.byID[id]; known != nil && known.Text != "" {
		return &known.Script
	}
	return nil
}

func (d *Device) callsOf(taken *call) (calls []mapper.Call) {
	var coverage struct {
		Result []struct {
			ScriptID, URL string
			Functions     []struct {
				FunctionName    string
				IsBlockCoverage bool
				Ranges          []struct{ StartOffset, EndOffset, Count int }
			}
		}
	}
	if !taken.done || taken.decode(&coverage) != nil {
		return nil
	}
	for _, counted := range coverage.Result {
		known := cmp.Or(d.readScript(scriptID{taken.session, counted.ScriptID}), d.readScript(scriptID{counted.URL, counted.ScriptID}))
		for _, function := range counted.Functions {
			// V8 makes up functions such as <static_initializer>, which the source does not have.
			if known == nil || strings.HasPrefix(function.FunctionName, "<") || len(function.Ranges) == 1 && function.Ranges[0].Count == 0 {
				continue
			}
			ran := mapper.Call{Script: known, Name: function.FunctionName, Coarse: !function.IsBlockCoverage}
			for _, block := range function.Ranges {
				ran.Blocks = append(ran.Blocks, mapper.Block{From: block.StartOffset, To: block.EndOffset, Count: block.Count})
			}
			calls = append(calls, ran)
		}
	}
	return calls
}

func (d *Device) freshScripts(ctx context.Context, page *tab) (loaded []*mapper.Script, err error) {
	for p := &d.profiling; len(p.fresh) > 0; p.fresh = p.fresh[1:] {
		next := p.fresh[0]
		if err := d.awaitPage(ctx, page, d.timeout, next.text); err != nil {
			return loaded, err
		}
		var source struct{ ScriptSource string }
		_ = next.text.decode(&source) // One that went too soon is asked for again when it is next loaded.
		next.Text, next.text = source.ScriptSource, nil
		if next.Text != "" {
			d.fetchSourceMap(ctx, page, &next.Script)
			loaded = append(loaded, &next.Script)
		}
	}
	return loaded, nil
}

// fetchSourceMap asks with the page's cookies, and only the server that the script came from.
func (d *Device) fetchSourceMap(ctx context.Context, page *tab, s *mapper.Script) {
	const mostBytes = 128 << 20
	if data, isInline := strings.CutPrefix(s.SourceMapURL, "data:"); isInline {
		_, encoded, _ := strings.Cut(data, "base64,")
		s.SourceMap, _ = base64.StdEncoding.DecodeString(encoded)
		s.SourceMapURL = s.URL
		return
	}
	base, err := url.Parse(s.URL)
	if err != nil || s.SourceMapURL == "" {
		return
	}
	address, err := base.Parse(s.SourceMapURL)
	if err != nil || mapper.OriginOf(address.String()) != mapper.OriginOf(s.URL) || len(d.options.Origins) > 0 && !d.origins.Hold(s.URL) {
		return
	}
	s.SourceMapURL = address.String()
	var loaded struct{ Resource struct{ Stream string } }
	asked := fields{"frameId": page.id, "url": s.SourceMapURL, "options": fields{"disableCache": false, "includeCredentials": true}}
	if d.connection.ask(ctx, page.session, "Network.loadNetworkResource", asked, &loaded) != nil || loaded.Resource.Stream == "" {
		return
	}
	defer d.connection.send(page.session, "IO.close", fields{"handle": loaded.Resource.Stream})
	var content []byte
	for len(content) < mostBytes {
		var chunk struct {
			Data               string
			Base64Encoded, EOF bool
		}
		if d.connection.ask(ctx, page.session, "IO.read", fields{"handle": loaded.Resource.Stream, "size": 4 << 20}, &chunk) != nil {
			return
		}
		if chunk.Base64Encoded {
			content, _ = base64.StdEncoding.AppendDecode(content, []byte(chunk.Data))
		} else {
			content = append(content, chunk.Data...)
		}
		if chunk.EOF {
			s.SourceMap = content
			return
		}
	}
}
