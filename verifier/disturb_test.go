package verifier_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// serveShelf is the server of testdata/shelf.html. A second book with the same key is the first again.
func serveShelf(t *testing.T) (url string, reset func(context.Context, spec.Reset) error) {
	var mutex sync.Mutex
	var books []map[string]any
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir("testdata")))
	handle := func(pattern string, answer func(request *http.Request, given map[string]any) any) {
		routes.HandleFunc(pattern, func(response http.ResponseWriter, request *http.Request) {
			mutex.Lock()
			defer mutex.Unlock()
			var given map[string]any
			_ = json.NewDecoder(request.Body).Decode(&given)
			_ = json.NewEncoder(response).Encode(answer(request, given))
		})
	}
	handle("GET /books", func(request *http.Request, _ map[string]any) any {
		return slices.DeleteFunc(slices.Clone(books), func(book map[string]any) bool {
			return !strings.Contains(book["title"].(string), request.FormValue("title"))
		})
	})
	handle("POST /books", func(_ *http.Request, given map[string]any) any {
		if index := slices.IndexFunc(books, func(book map[string]any) bool { return given["key"] != "" && book["key"] == given["key"] }); index >= 0 {
			return books[index]
		}
		given["id"], given["read"], books = len(books), false, append(books, given)
		return given
	})
	handle("PUT /books/{id}", func(request *http.Request, given map[string]any) any {
		id, _ := strconv.Atoi(request.PathValue("id"))
		maps.Copy(books[id], given)
		return books[id]
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL + "/shelf.html?", func(context.Context, spec.Reset) error {
		mutex.Lock()
		defer mutex.Unlock()
		books = []map[string]any{{"id": 0, "title": "Emma", "read": false}, {"id": 1, "title": "Dune", "read": false}}
		return nil
	}
}

func onShelf(t *testing.T, manner, lines string, options verifier.Options, work func(*verifier.Verifier, *spec.Spec) error) *verifier.Result {
	t.Helper()
	text, err := os.ReadFile("testdata/shelf.spec")
	if err != nil {
		t.Fatal(err)
	}
	loaded := parse(t, string(text)+lines)
	url, reset := serveShelf(t)
	options.Address, options.Reset = url+manner, reset
	result, err := inBrowser(t, loaded, mapper.Options{App: options.Address}, options, func(v *verifier.Verifier) error { return work(v, loaded) })
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func searchShelf(t *testing.T, manner string, kinds gen.Disturb, options verifier.Options, cases int) *verifier.Result {
	t.Helper()
	options.Disturb = kinds
	return onShelf(t, manner, "", options, func(v *verifier.Verifier, loaded *spec.Spec) error {
		strategy, err := gen.New("guided", loaded, gen.Options{Seed: *shelfSeed, Length: 30})
		if err != nil {
			return err
		}
		return v.Search(t.Context(), strategy, *shelfSeed, verifier.Limits{Cases: cases})
	})
}

var (
	shelfSeed  = flag.Uint64("shelf.seed", 1, "decides the disturbed strings")
	shelfCases = flag.Int("shelf.cases", 2, "how many strings each right shelf gets")
)

func TestDisturbedStringsGetTheirVerdicts(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ manner, lines, events, sentence, tried string }{
		{"", "", `Find("m") with its reply held until after the next Find("u")`, "", "1 0 0 0"},
		{"bad-stale", "", `Find("m") with its reply held until after the next Find("u")`, `The answer to Find("m") came after the answer to Find("u") and replaced it.`, "1 0 0 0"},
		{"bad-stale", "disturb except Find", `Mark(0) with its reply held until after the next Find("u")`, "", "0 0 0 0"},
		{"bad-stale", `disturb except "GET /books"`, `Find("m") with its reply held until after the next Find("u")`, "", "0 0 0 0"},
		{"bad-order", "", `Mark(0) with its request held until after the next Mark(0) Reload`, "The request of the first Mark(0) reached the server after the second, and Reload shows that the server holds something else than the page did.", "1 0 0 0"},
		{"", "", `Mark(0) with its request held until after the next Reload`, "", "0 0 0 0"},
		{"veil", "", `Type("Kim") Add with its reply held until after the next Mark(0)`, "", "0 0 0 0"},
		{"ignoring", "", `Type("Kim") Add with its last input repeated Reload`, "", "0 1 0 0"},
		{"bad-double", "", `Type("Kim") Add with its last input repeated`, "The last input of Add was repeated before its request was answered, and the outcome is not that of doing it once.", "0 1 0 0"},
		{"bad-hopeful", "", `Mark(1) with its reply lost Reload`, "", "0 0 1 0"},
		{"bad-hopeful&xhr", "", `Mark(1) with its request dropped Reload`, "The request of Mark(1) was dropped, yet the app showed it as done, and Reload shows that it was not.", "0 0 1 0"},
		{"bad-trusting", "", `Type("Kim") Add with its request refused`, "The request of Add was refused with 500, and the app shows it neither as done nor as not done.", "0 0 1 0"},
		{"bad-trusting", "", `Find("m") with its request refused`, `The request of Find("m") was refused with 500, and the app shows it neither as done nor as not done.`, "0 0 1 0"},
		{"asset", "", `Find("m") with its request dropped`, "", "0 0 1 0"},
		{"retry-button", "", `Type("Kim") Add with its request dropped Reload`, "", "0 0 1 0"},
		{"bad-stuck", "", `Type("Kim") Add with its request refused`, "The request of Add was refused with 500, and the app could not be used afterwards.", "0 0 1 0"},
		{"bad-veil", "", `Type("Kim") Add with its request refused Add`, "The request of Add was refused with 500, and the app could not be used afterwards.", "0 0 1 0"},
		{"bad-throwing", "", `Find("m") with its request dropped`, `The request of Find("m") was dropped, and the app crashed.`, "0 0 1 0"},
		{"backoff", `disturb after failure notice.text != ""`, `Type("Kim") Add with its reply lost Reload`, "", "0 0 1 0"},
		{"backoff&bad-keyless", "", `Type("Kim") Add with its reply lost Reload`, "The answer to Add was lost after the server had acted; the app sent the request again, and the outcome is not that of doing it once.", "0 0 1 0"},
		{"", `disturb after failure notice.text != ""`, `Type("Kim") Add with its reply lost Add Reload Rename(0) with its request refused Reload`, "", "0 0 2 0"},
		{"bad-silent", `disturb after failure notice.text != ""`, `Mark(0) with its request refused`, "The request of Mark(0) was refused with 500, and the app does not show what the spec wants after a failure.", "0 0 1 0"},
		{"refetch", "", `Type("Kim") Add with its second request refused Reload`, "", "0 0 1 0"},
		{"", "", `Reload with its request refused Rename(1) with its reply lost Rename(0)`, "", "0 0 2 1"},
	} {
		t.Run(c.manner+" "+c.events, func(t *testing.T) {
			t.Parallel()
			cases, err := gen.Parse("", c.events)
			if err != nil {
				t.Fatal(err)
			}
			result := onShelf(t, c.manner, c.lines, verifier.Options{Timeout: time.Second}, func(v *verifier.Verifier, _ *spec.Spec) error {
				_, err := v.Replay(t.Context(), cases[0], "")
				return err
			})
			sentence := ""
			if result.Verdict != verifier.Pass {
				sentence = result.Failures[0].Sentence
			}
			var total verifier.Disturbed
			for _, own := range result.Disturbed {
				total.Add(own)
			}
			tried := fmt.Sprint(total.Overlaps, total.Repeats, total.Failures, total.Undecided)
			if sentence != c.sentence || tried != c.tried || (result.Verdict == verifier.Fail) != (c.sentence != "") {
				t.Errorf("%s: %q after %s\n%s\n%v", result.Verdict, sentence, tried, describe(result), result.Warnings)
			}
		})
	}
}

func TestARightAppPassesEveryDisturbance(t *testing.T) {
	t.Parallel()
	for _, manner := range []string{"xhr&alert&poll", "modal&refetch&veil", "backoff&ignoring&debounce"} {
		t.Run(manner, func(t *testing.T) {
			t.Parallel()
			result := searchShelf(t, manner, gen.Disturb{Races: true, Failures: true}, verifier.Options{}, *shelfCases)
			if result.Verdict != verifier.Pass || result.Warnings != nil || !slices.ContainsFunc(result.Disturbed, func(own *verifier.Disturbed) bool { return own.Tried() > 0 }) {
				t.Errorf("%s: %s\n%v", result.Verdict, describe(result), result.Warnings)
			}
			for _, own := range result.Disturbed {
				t.Logf("%+v", *own)
			}
		})
	}
}

func TestADisturbedFailureShrinksToOneDisturbance(t *testing.T) {
	t.Parallel()
	result := searchShelf(t, "bad-hopeful", gen.Disturb{Races: true, Failures: true}, verifier.Options{Timeout: time.Second}, 20)
	if got := describe(result); !strings.HasPrefix(got, "Mark(0) with its request refused Reload: ") {
		t.Error(got)
	}
}

func TestAFailureThatNeedsNoDisturbanceIsReportedWithoutIt(t *testing.T) {
	t.Parallel()
	cases, _ := gen.Parse("", `Mark(0) with its reply held until after the next Mark(1)`)
	result := onShelf(t, "", `invariant "one at most": count(rows.mark.checked, #) < 2`, verifier.Options{Timeout: time.Second}, func(v *verifier.Verifier, _ *spec.Spec) error {
		_, err := v.Replay(t.Context(), cases[0], "")
		return err
	})
	if got := describe(result); !strings.HasPrefix(got, "Mark(0) Mark(1): ") || result.Failures[0].Sentence != "" {
		t.Error(got)
	}
}

func TestRawEventsFindAScreenThatStaysUnusable(t *testing.T) {
	t.Parallel()
	for manner, want := range map[string]string{"veil": "", "bad-stuck": "it stays disabled or busy", "bad-veil": "covered by div#veil"} {
		t.Run(manner, func(t *testing.T) {
			t.Parallel()
			cases, _ := gen.Parse("", "do fill textbox \"Title\", \"Kim\"\ndo click button \"Add\" with its request dropped")
			result := onShelf(t, manner, "", verifier.Options{Timeout: time.Second}, func(v *verifier.Verifier, _ *spec.Spec) error {
				_, err := v.Replay(t.Context(), cases[0], "")
				return err
			})
			if got := describe(result); !strings.Contains(got, want) || (got == "") != (want == "") {
				t.Errorf("%s: %s", result.Verdict, got)
			}
		})
	}
}
