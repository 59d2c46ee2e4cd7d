package browser

import (
	"strings"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/web"
)

// Look is the argument of the agent's observe; agent.js explains the fields.
type Look struct {
	After    int    `json:"after"`
	Timeout  int64  `json:"timeout"`
	Skip     bool   `json:"skip"`
	Wait     int64  `json:"wait"`
	Polls    string `json:"polls"`
	Again    bool   `json:"again"`
	Boxes    bool   `json:"boxes"`
	Scrolled bool   `json:"scrolled"`
	Hurry    bool   `json:"hurry"`
	Drawn    bool   `json:"drawn,omitempty"`
	Chance   string `json:"chance,omitempty"`
	Watch    int    `json:"watch,omitempty"`
	Parked   string `json:"parked,omitempty"`
	Outlast  bool   `json:"outlast,omitempty"`
	Resume   bool   `json:"resume,omitempty"`

	Clipboard *Copied `json:"clipboard,omitempty"`
}

// Sight is its answer.
type Sight struct {
	web.Patch
	Skipped          float64
	Overdue, Polls   string
	Missed, Messaged bool
	Copied           *Copied
	// Told are requests for the gate. A sight that has some has nothing else, and its observation is still under way.
	Told []mapper.Passage
}

// Fields are a JSON object, such as the options of one of the agent's methods.
type Fields = map[string]any

// polls are the requests that loading does not wait for, learnt over all starts of an app.
type polls struct {
	// Repeating requests restart when they end; overdue ones merely outlasted a load. Each ends in a line break.
	repeating, overdue string
}

// keys returns the Polls of a Look. A request that was only slow once is not left out on the real clock, which confirms failures.
func (p *polls) keys(skip bool) string {
	if skip {
		return "\n" + p.repeating + p.overdue
	}
	return "\n" + p.repeating
}

// learn takes in the requests that an observation found.
func (p *polls) learn(seen *Sight) {
	p.repeating, p.overdue = remember(p.repeating, seen.Polls), remember(p.overdue, seen.Overdue)
}

func remember(known, lines string) string {
	for line := range strings.Lines(lines) {
		if len(known) < 1<<14 && !strings.Contains("\n"+known, "\n"+line) {
			known += line
		}
	}
	return known
}
