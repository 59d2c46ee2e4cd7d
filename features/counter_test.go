package features_test

import (
	"fmt"
	"net/http"
)

// counter serves a page that counts in steps of the given size, and one too far from the number where it slips.
func counter(step, slipsAt *int) http.HandlerFunc {
	return func(response http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(response, `<!doctype html><link rel="icon" href="data:,">
			<output id="total" aria-label="Total">0</output> <output id="step" aria-label="Step">%d</output> <label>Name <input></label>
			<button onclick="total.value = +total.value + +step.value + (total.value == %d)">More</button>`, *step, *slipsAt)
	}
}
