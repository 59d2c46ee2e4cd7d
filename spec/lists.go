package spec

import "slices"

// mapped returns what change makes of each item, or nil if there are none.
func mapped[From, To any](items []From, change func(From) To) []To {
	changed := slices.Grow([]To(nil), len(items))
	for _, item := range items {
		changed = append(changed, change(item))
	}
	return changed
}

// union adds the items that the list lacks, in their order.
func union[Item comparable](list []Item, more ...Item) []Item {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
