package mapper

import (
	"context"

	"github.com/guispec/guispec/snapshot"
)

// Witness is a device that can tell what a person does to the app. It must be opened with Options.Witnessed.
type Witness interface {
	// Witness follows the person until done or the app is closed. After an error it still returns what it saw.
	Witness(ctx context.Context, done <-chan struct{}) (Testimony, error)
}

// Testimony is what a person did, in order, and what the app showed at the end.
type Testimony struct {
	Deeds []Deed
	Last  *snapshot.Tree
}

// Deed is one input of a person's. Its targets are nodes of Tree, which the app showed just before. Typing into one field is one fill.
type Deed struct {
	Input
	Tree *snapshot.Tree
}
