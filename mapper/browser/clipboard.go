package browser

import "encoding/json"

// Copied is the content of the clipboard that one start of an app has to itself; clipboard.js explains the fields.
type Copied struct {
	Stamp float64           `json:"stamp"`
	Items map[string]string `json:"items"`
}

// ReportCopy takes in what an agent has told unasked if it is of something copied, and reports whether it is.
func (v *Visit) ReportCopy(text string) bool {
	var told struct{ Copied *Copied }
	if json.Unmarshal([]byte(text), &told) != nil {
		return false
	}
	v.noteCopy(told.Copied)
	return told.Copied != nil
}

// noteCopy takes in what a document says was copied, which may be nothing or old news.
func (v *Visit) noteCopy(copied *Copied) {
	if copied != nil && (v.clipboard == nil || copied.Stamp > v.clipboard.Stamp) {
		v.clipboard = copied
	}
}
