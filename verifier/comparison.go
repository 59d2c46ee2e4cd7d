package verifier

import "slices"

// Comparison is what a run of two builds adds to its result.
type Comparison struct {
	Old       string   `json:"old"`
	Looks     bool     `json:"looks"`
	Viewports []string `json:"viewports,omitempty"`
	// Pictured counts the screens whose pixels were compared, and Parted the strings that could not go on.
	Pictured int `json:"pictured"`
	Parted   int `json:"parted,omitempty"`
	// Noise is what is masked. Unrepeated are differences that another run of their string did not show.
	Noise      []string `json:"noise,omitempty"`
	Unrepeated []string `json:"unrepeated,omitempty"`
	// Accepted are the accepted changes that showed, and Stale those that did not. AcceptedFile has them.
	Accepted     []string `json:"accepted,omitempty"`
	Stale        []string `json:"stale,omitempty"`
	AcceptedFile string   `json:"accepted_file,omitempty"`
	// Accept is the command that adds the differences to that.
	Accept string `json:"accept,omitempty"`
	// Recorded is the folder of a run that only recorded its app.
	Recorded string `json:"recorded,omitempty"`
}

func (c *Comparison) noteUnrepeated(message string) {
	const most = 50
	if len(c.Unrepeated) < most && !slices.Contains(c.Unrepeated, message) {
		c.Unrepeated = append(c.Unrepeated, message)
	}
}

func (c *Comparison) add(later *Comparison) {
	c.Old, c.Pictured, c.Parted = listed(c.Old, later.Old), c.Pictured+later.Pictured, c.Parted+later.Parted
	c.Viewports, c.Noise, c.Unrepeated = union(c.Viewports, later.Viewports), union(c.Noise, later.Noise), union(c.Unrepeated, later.Unrepeated)
	c.Accepted = union(c.Accepted, later.Accepted)
	c.Stale = slices.DeleteFunc(union(c.Stale, later.Stale), func(brief string) bool { return slices.Contains(c.Accepted, brief) })
}

// Difference is what a failure of a comparison adds. The failure's own screenshot is of the new build.
type Difference struct {
	// Cause is the same for the same difference in another run.
	Cause    string `json:"cause"`
	Viewport string `json:"viewport,omitempty"`
	// IsLate says that it shows only when some seconds have passed after the last event.
	IsLate  bool        `json:"late,omitempty"`
	Old     *Screenshot `json:"old_screenshot,omitempty"`
	Changes []Change    `json:"changes"`
}

// Change is one way in which the builds differ.
type Change struct {
	Message string `json:"message"`
	// Brief is what accepts it, and Events are the lines of a string that shows it.
	Brief  string   `json:"brief"`
	Events []string `json:"events,omitempty"`
	// Count is how many widgets have it.
	Count int `json:"count"`
	// Follows says that it showed only after the builds had come to differ in the failure's own way.
	Follows bool `json:"follows,omitempty"`
}
