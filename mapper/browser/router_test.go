package browser

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/guispec/guispec/mapper"
)

// routed returns what becomes of a request, which is "held" until it is finished.
func routed(s *State, request *Request) *string {
	outcome := "held"
	request.Finish = func(verdict Verdict) {
		switch {
		case verdict.Reply != nil:
			outcome = fmt.Sprint("answered ", verdict.Reply.Status)
		case verdict.Fail:
			outcome = "failed"
		case request.Changed:
			outcome = fmt.Sprint("sent with ", request.Headers)
		default:
			outcome = "sent"
		}
	}
	s.Route(request)
	return &outcome
}

func TestTheRoutersOwnHandlers(t *testing.T) {
	token := mapper.Options{Headers: http.Header{"X-Token": {"a", "b"}}}
	origins := mapper.Options{Origins: []string{"https://*.allowed.test"}}
	own := func() []Header { return []Header{{"x-token", "old"}, {"Accept", "*"}} }
	for name, c := range map[string]struct {
		options       mapper.Options
		fence         string
		request       Request
		want, warning string
	}{
		"no options":          {request: Request{URL: "http://other.test/"}, want: "sent"},
		"the blank page":      {options: origins, request: Request{URL: "http://other.test" + BlankPath}, want: "answered 200"},
		"an allowed origin":   {options: origins, request: Request{URL: "https://a.allowed.test/"}, want: "sent"},
		"another origin":      {options: origins, request: Request{URL: "http://other.test/a"}, want: "failed", warning: "blocked http://other.test,"},
		"of an earlier start": {options: origins, request: Request{URL: "http://other.test/a", Stale: true}, want: "failed"},
		"over the fence":      {fence: "http://login.test", request: Request{URL: "http://other.test/", OfPage: true}, want: "failed", warning: "kept from going to"},
		"inside the fence":    {fence: "http://login.test", request: Request{URL: "http://login.test/", OfPage: true}, want: "sent"},
		"a fenced page's own": {fence: "http://login.test", request: Request{URL: "http://other.test/"}, want: "sent"},
		"headers to the app":  {options: token, request: Request{URL: "http://app.test/", Headers: own()}, want: "sent with [{Accept *} {X-Token a, b}]"},
		"headers elsewhere":   {options: token, request: Request{URL: "http://other.test/", Headers: own()}, want: "sent"},
		"headers redirected":  {options: token, request: Request{URL: "http://other.test/", Headers: own(), Redirected: true}, want: "sent with [{Accept *}]"},
	} {
		c.options.App = "http://app.test/"
		s := NewState(c.options, new(sync.Mutex))
		s.Fence = c.fence
		got, warned := *routed(s, &c.request), strings.Join(s.warnings, "")
		if got != c.want || !strings.Contains(warned, c.warning) || c.warning == "" && warned != "" {
			t.Errorf("%s: %s, with the warning %q", name, got, warned)
		}
	}
}
