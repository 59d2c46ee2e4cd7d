package reports

import (
	"fmt"
	"math"
	"slices"

	"github.com/guispec/guispec/verifier"
)

// screenMap has the screens on an ellipse, so that no arrow runs through one. An action that stays on its screen is listed in the box.
type screenMap struct {
	drawing
	Arrows      []arrow
	Summary     string
	Transitions []*verifier.Transition
	HasFailed   bool
}

type arrow struct{ Class, Path, Head string }

func toneOf(transition *verifier.Transition) verifier.Verdict {
	switch {
	case transition.Failed > 0:
		return verifier.Fail
	case transition.Passed > 0:
		return verifier.Pass
	}
	return verifier.Skipped
}

var marks = map[verifier.Verdict]string{verifier.Pass: "✓", verifier.Fail: "✗", verifier.Flaky: "✗", verifier.Error: "!", verifier.Skipped: "–"}

const lineHeight = 15

func drawScreens(result *verifier.Result) any {
	if len(result.Screens) == 0 {
		return nil
	}
	m, taken := &screenMap{Transitions: result.Transitions}, 0
	ways := map[[2]string][]*verifier.Transition{}
	for _, transition := range result.Transitions {
		ends := [2]string{transition.From, transition.To}
		ways[ends] = append(ways[ends], transition)
		m.HasFailed = m.HasFailed || transition.Failed > 0
		if toneOf(transition) != verifier.Skipped {
			taken++
		}
	}
	m.Summary = fmt.Sprintf("%s of %s taken", grouped(taken), Count(len(result.Transitions), "transition"))
	screens := inRingOrder(result.Screens, ways)
	m.place(screens, ways)
	for from, a := range screens {
		for to, b := range screens {
			if own := ways[[2]string{a.Name, b.Name}]; own != nil && from != to {
				m.connect(m.Boxes[from], m.Boxes[to], own)
			}
		}
	}
	return m
}

// inRingOrder goes depth first from the start, which puts most screens beside one that they are joined to.
func inRingOrder(screens []*verifier.Screen, ways map[[2]string][]*verifier.Transition) (ring []*verifier.Screen) {
	var visit func(*verifier.Screen)
	visit = func(screen *verifier.Screen) {
		if slices.Contains(ring, screen) {
			return
		}
		ring = append(ring, screen)
		for _, next := range screens {
			if ways[[2]string{screen.Name, next.Name}] != nil {
				visit(next)
			}
		}
	}
	visit(screens[max(slices.IndexFunc(screens, func(screen *verifier.Screen) bool { return screen.Start }), 0)])
	for _, screen := range screens {
		visit(screen)
	}
	return ring
}

func (m *screenMap) place(screens []*verifier.Screen, ways map[[2]string][]*verifier.Transition) {
	const margin = 24
	var widest, tallest pixels
	for _, screen := range screens {
		box := shape{Width: max(widthOf(screen.Name)*1.3+44, 110), Height: 38, Class: string(verifier.Skipped), Text: screen.Name + ": " + Count(screen.Visits, "visit")}
		for _, loop := range ways[[2]string{screen.Name, screen.Name}] {
			box.Width, box.Height = max(box.Width, widthOf(loop.Action)+56), box.Height+lineHeight
		}
		if screen.Visits > 0 {
			box.Class = string(verifier.Pass)
		}
		m.Boxes, widest, tallest = append(m.Boxes, box), max(widest, box.Width), max(tallest, box.Height)
	}
	count := float64(len(screens))
	radiusX, radiusY := pixels(max(380, count*float64(widest)/4)), pixels(max(170, count*float64(tallest+40)/4))
	if count < 3 {
		radiusX, radiusY = 220*pixels(count-1), 50*pixels(count-1)
	}
	m.Width, m.Height = 2*(radiusX+margin)+widest, 2*(radiusY+margin)+tallest
	for index, screen := range screens {
		box, angle := &m.Boxes[index], math.Pi+2*math.Pi*float64(index)/count
		middle := m.Width/2 + radiusX*pixels(math.Cos(angle))
		box.X, box.Y = middle-box.Width/2, m.Height/2+radiusY*pixels(math.Sin(angle))-box.Height/2
		name := screen.Name
		if screen.Start {
			name = "▶ " + name
		}
		m.Labels = append(m.Labels, label{X: middle, Y: box.Y + 24, Text: name, Anchor: "middle", Style: "name"})
		for line, loop := range ways[[2]string{screen.Name, screen.Name}] {
			m.Labels = append(m.Labels, actionLabel(loop, middle, box.Y+pixels(41+line*lineHeight), "middle"))
		}
	}
}

func actionLabel(transition *verifier.Transition, x, y pixels, anchor string) label {
	tone, style := toneOf(transition), "halo"
	if transition.From == transition.To {
		style = ""
	}
	return label{X: x, Y: y, Text: marks[tone] + " " + transition.Action, Anchor: anchor, Class: string(tone), Style: style}
}

// connect draws one arrow for all the actions that lead from one box to another. It bends to its left, clear of the arrow back.
func (m *screenMap) connect(from, to shape, transitions []*verifier.Transition) {
	const bend = 0.09
	middle := func(box shape) complex128 { return complex(float64(box.X+box.Width/2), float64(box.Y+box.Height/2)) }
	control := (middle(from)+middle(to))/2 - (middle(to)-middle(from))*bend*1i
	edge := func(box shape) complex128 {
		toward := control - middle(box)
		return middle(box) + toward*complex(min(float64(box.Width/2+3)/math.Abs(real(toward)), float64(box.Height/2+3)/math.Abs(imag(toward))), 0)
	}
	start, end := edge(from), edge(to)
	written := func(at complex128) string { return fmt.Sprint(pixels(real(at)), ",", pixels(imag(at))) }
	back := (control - end) / complex(math.Hypot(real(control-end), imag(control-end)), 0)
	tone := verifier.Skipped
	// The label stands nearer to the start, since the arrows of a ring cross in their middles.
	const share = 0.35
	at := start*(1-share)*(1-share) + control*2*share*(1-share) + end*share*share
	outward := -(end - start) * 1i / complex(math.Hypot(real(end-start), imag(end-start)), 0)
	at += outward * 8
	anchor := map[int]string{-1: "end", 0: "middle", 1: "start"}[int(math.Round(real(outward)*1.4))]
	top := pixels(imag(at)) + 4 + pixels((imag(outward)-1)/2)*pixels((len(transitions)-1)*lineHeight) + pixels(imag(outward)*4)
	for line, transition := range transitions {
		if own := toneOf(transition); own == verifier.Fail || tone == verifier.Skipped {
			tone = own
		}
		m.Labels = append(m.Labels, actionLabel(transition, pixels(real(at)), top+pixels(line*lineHeight), anchor))
	}
	m.Arrows = append(m.Arrows, arrow{
		Class: string(tone), Path: "M" + written(start) + " Q" + written(control) + " " + written(end+back*8),
		Head: written(end) + " " + written(end+back*(11+5i)) + " " + written(end+back*(11-5i)),
	})
}
