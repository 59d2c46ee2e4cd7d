package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/storagestate"
)

// Sent notes what the page's scripts sign a request with, such as a token from their storage, for Fetch to send too.
func (s *State) Sent(address string, headers []Header) {
	origin := mapper.OriginOf(address)
	for _, header := range headers {
		name := http.CanonicalHeaderKey(header.Name)
		if name != "Cookie" && !strings.HasPrefix(name, "Sec-") && header.Value != "" && (mapper.IsCredential(name) || name == "User-Agent") {
			if s.signatures == nil {
				s.signatures = map[[2]string]string{}
			}
			s.signatures[[2]string{origin, name}] = header.Value
		}
	}
}

// Fetch implements mapper.Fetcher. It asks from outside the page, where no service worker or cache answers, and the app sees nothing.
func (s Scripted) Fetch(ctx context.Context, _, reference string) (mapper.Fetched, error) {
	const mostRedirects = 10
	state := s.device.state
	ctx, cancel := context.WithTimeoutCause(ctx, state.LoadPatience(), fmt.Errorf("it took more than %s", state.LoadPatience()))
	defer cancel()
	address, err := url.Parse(state.Options.App)
	for hops := 0; err == nil && hops < mostRedirects; hops++ {
		if address, err = address.Parse(reference); err != nil || !isWeb(address.Scheme) {
			return mapper.Fetched{}, fmt.Errorf("%w: that is not a web address", mapper.ErrNeed)
		}
		var fetched mapper.Fetched
		if fetched, reference, err = s.fetchOnce(ctx, address); reference == "" {
			return fetched, cmp.Or(context.Cause(ctx), err)
		}
		if next, err := address.Parse(reference); err != nil || mapper.OriginOf(next.String()) != mapper.OriginOf(address.String()) && !state.Origins.Hold(next.String()) {
			return fetched, nil //nolint:nilerr // A redirect that cannot be followed is the answer.
		}
	}
	return mapper.Fetched{}, cmp.Or(err, errors.New("it is redirected in a circle"))
}

// fetchOnce returns the answer, and where it redirects to.
func (s Scripted) fetchOnce(ctx context.Context, address *url.URL) (fetched mapper.Fetched, location string, err error) {
	routed, verdicts := &Request{Method: http.MethodGet, URL: address.String(), IsOwn: true, Stale: true}, make(chan Verdict, 1)
	routed.Finish = func(verdict Verdict) { verdicts <- verdict }
	state := s.device.state
	unlock := state.Lock()
	if routed.Headers, err = s.sessionFor(ctx, address); err == nil {
		state.Route(routed)
	}
	unlock()
	if err != nil {
		return fetched, "", err
	}
	select {
	case <-ctx.Done():
		return fetched, "", context.Cause(ctx)
	case verdict := <-verdicts:
		if verdict.Reply != nil {
			return mapper.Fetched{Status: verdict.Reply.Status, Body: verdict.Reply.Body}, "", nil
		} else if verdict.Fail {
			return fetched, "", fmt.Errorf("%w: %s is not among the allowed origins", mapper.ErrNeed, mapper.OriginOf(routed.URL))
		}
	}
	request, err := http.NewRequestWithContext(ctx, routed.Method, routed.URL, nil)
	if err != nil {
		return fetched, "", err
	}
	for _, header := range routed.Headers {
		request.Header.Set(header.Name, header.Value)
	}
	response, err := state.Options.Send(request)
	if failure, wraps := errors.AsType[*url.Error](err); wraps {
		return fetched, "", failure.Err
	}
	defer response.Body.Close()
	fetched.Status = response.StatusCode
	if fetched.Body, err = io.ReadAll(io.LimitReader(response.Body, mapper.LargestBody+1)); len(fetched.Body) > mapper.LargestBody {
		err = fmt.Errorf("%w: the answer has more than %d MB", mapper.ErrNeed, mapper.LargestBody>>20)
	}
	if err == nil && fetched.Status/100 == 3 {
		location = response.Header.Get("Location")
	}
	return fetched, location, err
}

// sessionFor returns the headers with which the page's user would ask for an address.
func (s Scripted) sessionFor(ctx context.Context, address *url.URL) ([]Header, error) {
	state := s.device.state
	headers := []Header{{"Accept", "application/json, */*;q=0.1"}}
	if state.Options.Locale != "" {
		headers = append(headers, Header{"Accept-Language", state.Options.Locale})
	}
	for key, value := range state.signatures {
		if key[0] == mapper.OriginOf(address.String()) {
			headers = append(headers, Header{key[1], value})
		}
	}
	cookies, err := s.storage.Cookies(ctx)
	var pairs []string
	for _, cookie := range slices.DeleteFunc(cookies, func(cookie Fields) bool { return !goesTo(cookie, address) }) {
		value := cookie["value"]
		if typed, isTyped := value.(map[string]any); isTyped {
			value = typed["value"]
		}
		pairs = append(pairs, fmt.Sprintf("%s=%s", cookie["name"], value))
	}
	if pairs != nil {
		headers = append(headers, Header{"Cookie", strings.Join(pairs, "; ")})
	}
	return headers, err
}

// goesTo reports whether a browser would send a cookie to an address.
func goesTo(cookie Fields, address *url.URL) bool {
	domain, _ := cookie["domain"].(string)
	path, _ := cookie["path"].(string)
	return storagestate.Cookie{Domain: domain, Path: path, Secure: cookie["secure"] == true}.GoesTo(address)
}
