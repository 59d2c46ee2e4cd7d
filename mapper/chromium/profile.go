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

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/debugger"
	cdpio "github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/profiler"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/browser"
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
type scriptID struct {
	within string
	id     cdp.ScriptID
}

type script struct {
	mapper.Script
	// text is the request for its source, which is made at once since a page that is left takes its scripts along.
	text *browser.Call
}

// startProfiling must come before the page's first script, since V8 counts blocks only in what it compiles afterwards.
// A pop-up that can reach its opener runs in the same V8 and is counted with it; counting it again would reset the counts.
func startProfiling(at endpoint, counts bool) []*browser.Call {
	calls := []*browser.Call{
		// cdproto would leave out a size of 0, and scripts that are gone would then be kept.
		at.Send(at.session, debugger.CommandEnable, browser.Fields{"maxScriptsCacheSize": 0}),
		send(at, debugger.SetSkipAllPauses, debugger.SetSkipAllPausesParams{Skip: true}),
	}
	if !counts {
		return calls
	}
	return append(calls, send(at, profiler.Enable, cdp.Empty{}),
		send(at, profiler.StartPreciseCoverage, profiler.StartPreciseCoverageParams{CallCount: new(true), Detailed: new(true)}))
}

func (d *Device) scriptParsed(from endpoint, parameters []byte) {
	var parsed struct {
		ScriptID                cdp.ScriptID
		URL, Hash, SourceMapURL string
		StartLine, StartColumn  int
		HasSourceURL            bool
		ExecutionContextAuxData struct{ IsDefault bool }
	}
	_ = json.Unmarshal(parameters, &parsed) // What cannot be read has no address, and is left out.
	p, id := &d.profiling, scriptID{from.session, parsed.ScriptID}
	if p.byContent == nil {
		p.byContent, p.byID, p.own = map[string]*script{}, map[scriptID]*script{}, map[scriptID]bool{}
	}
	if parsed.URL == web.ScriptURL {
		p.own[id] = true
	}
	// Code with no address is made as the app runs, as compiled templates are.
	if p.own[id] || !d.Options.Coverage || parsed.URL == "" || !parsed.ExecutionContextAuxData.IsDefault {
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
		known.text, p.fresh = send(from, debugger.GetScriptSource, debugger.GetScriptSourceParams{ScriptID: parsed.ScriptID}), append(p.fresh, known)
	}
}

// forgetRuns drops what an earlier start has counted in a tab that is used again.
func (d *Device) forgetRuns(page *tab) {
	if d.Options.Coverage {
		send(page.endpoint, profiler.TakePreciseCoverage, cdp.Empty{})
		clear(d.profiling.byID)
	}
}

// Profile implements mapper.Profiler, where the options ask for coverage. While a dialog is open it has nothing to tell.
func (d *Device) Profile(ctx context.Context) (profile mapper.Profile, err error) {
	defer d.Lock()()
	if !d.Options.Coverage && !d.Options.Listeners {
		return profile, errors.ErrUnsupported
	}
	page := d.Page()
	if page == nil || page.IsHalted() || page.Stuck {
		return profile, nil
	}
	var taken []*browser.Call
	for _, open := range d.Tabs {
		if !open.IsHalted() && d.Options.Coverage {
			taken = append(taken, send(tabOf(open).endpoint, profiler.TakePreciseCoverage, cdp.Empty{}))
		}
	}
	listeners, err := d.listeners(ctx, frameOf(page.Main()))
	if err == nil {
		err = d.await(ctx, page, d.Timeout, taken...)
	}
	if err == nil {
		profile.Loaded, err = d.freshScripts(ctx, page)
	}
	if browser.IsCrash(err) || errors.Is(err, browser.ErrInterrupted) {
		err = nil // The next input meets the same state, and reports it.
	}
	for _, sent := range taken {
		profile.Calls = append(profile.Calls, d.callsOf(sent)...)
	}
	for _, found := range listeners {
		profile.Listeners = append(profile.Listeners, mapper.Listener{
			Handle: found.handle, Event: found.Type, Script: d.readScript(found.script), Line: int(found.LineNumber), Column: int(found.ColumnNumber),
		})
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

func (d *Device) callsOf(taken *browser.Call) (calls []mapper.Call) {
	var coverage profiler.TakePreciseCoverageResult
	if !taken.Done || taken.Decode(&coverage) != nil {
		return nil
	}
	for _, counted := range coverage.Result {
		known := cmp.Or(d.readScript(scriptID{taken.Session, counted.ScriptID}), d.readScript(scriptID{counted.URL, counted.ScriptID}))
		for _, function := range counted.Functions {
			// V8 makes up functions such as <static_initializer>, which the source does not have.
			if known == nil || strings.HasPrefix(function.FunctionName, "<") || len(function.Ranges) == 1 && function.Ranges[0].Count == 0 {
				continue
			}
			ran := mapper.Call{Script: known, Name: function.FunctionName, Coarse: !function.IsBlockCoverage}
			for _, block := range function.Ranges {
				ran.Blocks = append(ran.Blocks, mapper.Block{From: int(block.StartOffset), To: int(block.EndOffset), Count: int(block.Count)})
			}
			calls = append(calls, ran)
		}
	}
	return calls
}

func (d *Device) freshScripts(ctx context.Context, page *browser.Tab) (loaded []*mapper.Script, err error) {
	for p := &d.profiling; len(p.fresh) > 0; p.fresh = p.fresh[1:] {
		next := p.fresh[0]
		if err := d.await(ctx, page, d.Timeout, next.text); err != nil {
			return loaded, err
		}
		var source debugger.GetScriptSourceResult
		_ = next.text.Decode(&source) // One that went too soon is asked for again when it is next loaded.
		next.Text, next.text = source.ScriptSource, nil
		if next.Text != "" {
			d.fetchSourceMap(ctx, tabOf(page), &next.Script)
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
	if err != nil || mapper.OriginOf(address.String()) != mapper.OriginOf(s.URL) || len(d.Options.Origins) > 0 && !d.Origins.Hold(s.URL) {
		return
	}
	s.SourceMapURL = address.String()
	asked := network.LoadNetworkResourceParams{FrameID: cdp.FrameID(page.ID), URL: s.SourceMapURL, Options: &network.LoadNetworkResourceOptions{IncludeCredentials: true}}
	loaded, err := ask(ctx, page.endpoint, network.LoadNetworkResource, asked)
	if err != nil || loaded.Resource == nil || loaded.Resource.Stream == "" {
		return
	}
	defer send(page.endpoint, cdpio.Close, cdpio.CloseParams{Handle: loaded.Resource.Stream})
	for content := []byte(nil); len(content) < mostBytes; {
		chunk, err := ask(ctx, page.endpoint, cdpio.Read, cdpio.ReadParams{Handle: loaded.Resource.Stream, Size: 4 << 20})
		if err != nil {
			return
		}
		content = append(content, chunk.Data...)
		if chunk.EOF {
			s.SourceMap = content
			return
		}
	}
}
