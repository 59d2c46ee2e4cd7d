package explore_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/guispec/guispec/snapshot"
)

// rule is a field, and what an app wants of it. It says the complaint, if it has one, when the field is refused.
type rule struct {
	name       string
	attributes []string
	accepts    func(value string, all map[string]string) bool
	complaint  string
}

func matching(pattern string) func(string, map[string]string) bool {
	compiled := regexp.MustCompile("^(?:" + pattern + ")$")
	return func(value string, _ map[string]string) bool { return compiled.MatchString(value) }
}

func between(low, high, step int) func(string, map[string]string) bool {
	return func(value string, _ map[string]string) bool {
		number, err := strconv.Atoi(value)
		return err == nil && number >= low && number <= high && (number-low)%step == 0
	}
}

func repeating(name string) func(string, map[string]string) bool {
	return func(value string, all map[string]string) bool { return value != "" && value == all[name] }
}

// gate is a form that lets through only what its rules accept. It calls sent with each set of values.
func gate(rules []rule, sent func(values map[string]string, isAccepted bool)) *simulated {
	complaints, isBehind := map[string]string{}, false
	return &simulated{start: func() { complaints, isBehind = map[string]string{}, false }, draw: func(page *simulated) (string, []*snapshot.Node) {
		if isBehind {
			return "/welcome", []*snapshot.Node{heading("Welcome"), page.button("Again", func() { isBehind, page.values = false, map[string]string{} })}
		}
		form := element("form", "form", "")
		for _, own := range rules {
			form.Children = append(form.Children, element("div", "generic", "", page.field(own.name, own.attributes...), paragraph(complaints[own.name])))
		}
		form.Children = append(form.Children, page.button("Register", func() {
			complaints, isBehind = map[string]string{}, true
			for _, own := range rules {
				if !own.accepts(page.values[own.name], page.values) {
					complaints[own.name], isBehind = own.complaint, false
				}
			}
			sent(page.values, isBehind)
		}))
		return "/", []*snapshot.Node{heading("Join"), form}
	}}
}

func TestGuidedGetsBehindAForm(t *testing.T) {
	t.Parallel()
	for name, rules := range map[string][]rule{
		"what the fields say": {
			{"Contact", []string{"type=email", "minlength=24"}, matching(`\w{12,}@[a-z.]+`), ""},
			{"Voucher", []string{`pattern=[A-Z]{3}-\d{4}`}, matching(`[A-Z]{3}-\d{4}`), ""},
			{"Seats", []string{"type=number", "min=15", "max=40", "step=5"}, between(15, 40, 5), ""},
			{"Motto", []string{"minlength=3", "maxlength=4"}, matching(`.{3,4}`), ""},
			{"Where", []string{"autocomplete=postal-code"}, matching(`\d{5}`), ""},
			{"How many", []string{"inputmode=numeric"}, matching(`\d+`), ""},
			{"When", []string{"placeholder=DD.MM.YYYY"}, matching(`\d\d\.\d\d\.\d{4}`), ""},
			{"Day", []string{"type=date", "min=2040-01-05"}, matching(`204.*`), ""},
		},
		"fields that must match": {
			{"Email", nil, matching(`\w+@[a-z.]+`), ""},
			{"Repeat email", nil, repeating("Email"), ""},
			{"Password", []string{"type=password", "minlength=20"}, matching(`.{20,}`), ""},
			{"Once more", []string{"type=password"}, repeating("Password"), ""},
		},
		"what the app says": {
			{"Password", []string{"type=password"}, matching(`.{16,}`), "It must have at least 16 characters."},
			{"Confirm password", []string{"type=password"}, repeating("Password"), "These do not match."},
			{"Guests", nil, between(70, 80, 1), "Guests must be between 70 and 80"},
			{"Ticket", nil, matching(`T-\d\d`), "That is not valid. It should look like T-42."},
			{"Reply to", nil, matching(`\w+@[a-z.]+`), "Please enter a valid email"},
			{"Locker", nil, matching(`\d{7}`), "Locker must be 7 digits"},
			{"Team", nil, matching(`[A-Za-z]+`), "Only letters are allowed"},
		},
	} {
		for seed := range uint64(5) {
			isBehind := false
			page := gate(rules, func(_ map[string]string, isAccepted bool) { isBehind = isBehind || isAccepted })
			result, err := exploring{strategy: "guided", seed: seed, strings: 1, until: func() bool { return isBehind }}.on(t, page)
			if err != nil || !isBehind || result.Steps > 3*len(rules) {
				t.Errorf("%s, seed %d: %v after\n%s", name, seed, err, strings.Join(events(result), "\n"))
			}
		}
	}
}

func TestNamesAreUniqueAndOddValuesGetBehindTheOtherFields(t *testing.T) {
	t.Parallel()
	taken, odd := map[string]bool{"ada": true, "grace": true}, 0
	isFree := func(value string, _ map[string]string) bool { return matching(`[a-z]+`)(value, nil) && !taken[value] }
	page := gate([]rule{{"Username", nil, isFree, "That is taken."}, {"Note", nil, matching(`.+`), "Required"}}, func(values map[string]string, isAccepted bool) {
		if isAccepted {
			taken[values["Username"]] = true
		}
		if isAccepted && !matching(`[A-Za-z]+( [A-Za-z]+){0,2}`)(values["Note"], nil) {
			odd++
		}
	})
	result, err := exploring{strategy: "guided", seed: 1, strings: 2}.on(t, page)
	if err != nil || len(taken) < 5 || odd == 0 {
		t.Errorf("the names are %v, and %d odd notes were accepted; %v after\n%s", taken, odd, err, strings.Join(events(result), "\n"))
	}
}
