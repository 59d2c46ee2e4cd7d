package snapshot

// Look is where and how a node is drawn. Only a browser tells it, and only when asked. A snapshot's XML leaves it out.
type Look struct {
	// Box is where the node would be in its frame if nothing were scrolled.
	Box Rectangle
	// ScrollX and ScrollY say how far what it holds is scrolled.
	ScrollX, ScrollY int
	Traits           Traits
	// Style has a line "name:value" for each way in which it is painted, such as "colour:rgb(0, 0, 0)".
	Style string
}

// Traits is a set of a look's yes-or-no facts.
type Traits uint16

// The traits of a look. Stored recordings hold these numbers.
const (
	// Paints says that the node itself draws something.
	Paints Traits = 1 << iota
	// ClipsAcross and ClipsDown say that what sticks out of it is cut off. Where it Scrolls, that can be brought into view.
	ClipsAcross
	ClipsDown
	Scrolls
	// Positioned marks what an Absolute node inside it is placed by.
	Positioned
	Absolute
	Fixed
	Sticky
	// Moves says that an animation or a video is running.
	Moves
	// Wraps marks a run of several lines.
	Wraps
	// Transparent says that it, or something around it, has no opacity at all.
	Transparent
)

// Has reports whether any of the given traits is set.
func (t Traits) Has(traits Traits) bool { return t&traits != 0 }
