package mapper

import "time"

// Recorder is a device that sees the app's requests.
type Recorder interface {
	// Requests returns those since the last Start as they stand now, or false if this device cannot tell after all.
	// The list is the device's own: the caller leaves it unchanged, and the next call may bring it up to date.
	Requests() ([]Request, bool)
}

// Logger is a device that can read the app's log, such as a browser's console.
type Logger interface {
	// Listen makes it keep the lines from now on, and reports whether it can.
	Listen() bool
	// Lines returns those since the last Start.
	Lines() []Line
}

// Line is a line of the app's log, with the time at which it reached guispec.
type Line struct {
	At   time.Time
	Text string
	// IsError marks an error on a browser's console.
	IsError bool
}

// Request is one HTTP exchange, or a WebSocket. Its times are those at which guispec heard of each part.
type Request struct {
	// App is set where there are several.
	App    string `json:"app,omitempty"`
	Method string `json:"method"`
	URL    string `json:"url"`
	// Kind is what asked for it, such as Document, Fetch or Media.
	Kind     string `json:"kind,omitempty"`
	Protocol string `json:"protocol,omitempty"`
	// Answered is when the reply's headers came. It and End are zero until then.
	Start    time.Time `json:"start"`
	Answered time.Time `json:"answered,omitzero"`
	End      time.Time `json:"end,omitzero"`
	Status   int       `json:"status,omitempty"`
	// Error is why it ended without a whole reply.
	Error string `json:"error,omitempty"`
	// Cached says that the reply did not come over the network. It then has no bytes.
	Cached       bool              `json:"cached,omitempty"`
	Headers      map[string]string `json:"headers,omitempty"`
	ReplyHeaders map[string]string `json:"reply_headers,omitempty"`
	// Sent and Received are the bodies as they were transferred, without headers.
	Sent     []Chunk `json:"sent,omitempty"`
	Received []Chunk `json:"received,omitempty"`
	// DecodedBytes is the size of the reply's body once unpacked, or 0 if that is not known.
	DecodedBytes int `json:"decoded_bytes,omitempty"`
}

// Chunk is a piece of a body.
type Chunk struct {
	At    time.Time `json:"at"`
	Bytes int       `json:"bytes"`
}

// FailedAt returns when the request was answered with an error status or broke off, or false if it has done neither.
func (r Request) FailedAt() (time.Time, bool) {
	const firstErrorStatus = 400
	if r.Status >= firstErrorStatus {
		return r.Answered, true
	}
	return r.End, r.Error != ""
}

// Total returns the bytes of a body.
func Total(chunks []Chunk) (bytes int) {
	for _, chunk := range chunks {
		bytes += chunk.Bytes
	}
	return bytes
}
