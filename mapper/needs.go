package mapper

import (
	"context"
	"errors"
)

// Needs are what a spec's lines ask of a browser, beyond input and snapshots.
type Needs struct {
	// Stubs answer requests in a server's place. The first that matches does.
	Stubs []Stub
	// Fetches says that Fetch will be called, so the credentials that the page sends must be noted.
	Fetches bool
	// Downloads has the files that the app offers read into observations. Otherwise they are refused.
	Downloads bool
}

// Named returns the first need as a spec writes it, or "" if there is none.
func (n Needs) Named() string {
	switch {
	case len(n.Stubs) > 0:
		return "stub"
	case n.Fetches:
		return "fetch()"
	case n.Downloads:
		return "page.download"
	}
	return ""
}

// ErrNeed is the cause of an error that says that a device cannot meet one of the Needs.
var ErrNeed = errors.New("cannot be used")

// Fetcher is a device that can ask the app's server as the page's user.
type Fetcher interface {
	// Fetch sends a GET to an address, which may be relative to the app's. The app is named on a device that stands for several.
	// The error is an ErrNeed for an address that may not be asked.
	Fetch(ctx context.Context, app, reference string) (Fetched, error)
}

// Fetched is a server's answer, after any redirects.
type Fetched struct {
	Status int
	Body   []byte
}

// LargestBody bounds what is read of an answer or of a download.
const LargestBody = 16 << 20

// Download is a file that the app has handed to the user.
type Download struct {
	// App is set where there are several.
	App  string
	Name string
	Size int
	// Text is nil past LargestBody.
	Text *string
}
