package appiumtest

import (
	"errors"
	"fmt"
	"image"
)

type action struct {
	Type, Origin, Value    string
	X, Y, Duration, Button int
}

func (p *phone) act(body []byte) error {
	var asked struct {
		Actions []struct {
			Type, ID   string
			Parameters struct{ PointerType string }
			Actions    []action
		}
	}
	if err := decode(body, &asked); err != nil || len(asked.Actions) != 1 || asked.Actions[0].ID == "" {
		return errors.Join(err, errors.New("there must be one source, with an id"))
	}
	switch source := asked.Actions[0]; {
	case source.Type == "key":
		return p.keys(source.Actions)
	case source.Type == "pointer" && source.Parameters.PointerType == "touch":
		return p.finger(source.Actions)
	}
	return errors.New("the source is neither keys nor a finger")
}

func (p *phone) keys(actions []action) error {
	for index := 0; index < len(actions); index += 2 {
		key := actions[index].Value
		if actions[index].Type != "keyDown" || index+1 == len(actions) || actions[index+1] != (action{Type: "keyUp", Value: key}) {
			return errors.New("each key must go down and up")
		}
		if len(key) != 1 {
			return fmt.Errorf("the key map has no %q", key)
		}
		p.send(func(a *app) { a.write(key) })
	}
	return nil
}

// stroke is a finger's time on the screen.
type stroke struct {
	from, to image.Point
	// held is how long it stayed before it moved, and rested how long after, in milliseconds.
	held, rested int
}

func (p *phone) finger(actions []action) error {
	var strokes []stroke
	var current *stroke
	var at image.Point
	gap := 0
	for index, step := range actions {
		switch {
		case step.Type == "pointerMove" && step.Origin == "viewport":
			if at = image.Pt(step.X, step.Y); !at.In(p.screen()) {
				return fmt.Errorf("%v is off the screen", at)
			}
		case index == 0:
			return errors.New("a finger must first move somewhere")
		case step.Type == "pointerDown" && current == nil:
			current = &stroke{from: at}
		case step.Type == "pointerUp" && current != nil:
			current.to = at
			strokes, current = append(strokes, *current), nil
		case step.Type != "pause":
			return fmt.Errorf("%s is not possible here", step.Type)
		case current == nil:
			gap += step.Duration
		case at == current.from:
			current.held += step.Duration
		default:
			current.rested += step.Duration
		}
	}
	if current != nil || len(strokes) == 0 {
		return errors.New("the finger must go down and up")
	}
	if p.keyboardShown && strokes[0].from.In(keyboardBox) {
		return errors.New("the finger lands on the keyboard")
	}
	p.send(func(a *app) { a.touch(strokes[0], len(strokes) == 2 && gap >= 40 && gap <= 300) })
	return nil
}

// gesture names a stroke as Android's detectors would.
func (s stroke) gesture(twice bool) string {
	way := s.to.Sub(s.from)
	direction := map[bool]string{true: "up", false: "down"}[way.Y < 0]
	if way.X*way.X > way.Y*way.Y {
		direction = map[bool]string{true: "left", false: "right"}[way.X < 0]
	}
	switch still := way == (image.Point{}); {
	case twice:
		return "double tap"
	case still && s.held >= 500:
		return "long press"
	case still:
		return "tap"
	case s.held >= 500:
		return "drag"
	case s.rested > 0:
		return "pull " + direction
	}
	return "fling " + direction
}
