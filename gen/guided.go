package gen

import (
	"cmp"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/guispec/guispec/spec"
)

// guided takes, of the events that are possible, the one that leads to the most
// that has not been tried: where the model can tell, it looks one step past each of them.
//
// What has been tried is counted in features, from coarse to fine. An event is worth
// more the rarer its features are, so the coarse ones are used up first.
type guided struct {
	*chooser
	tried *tally
	// usual are the traits of the first state.
	usual     []uint64
	described map[uint64]description
}

// Bounds of the look ahead for one event.
const (
	candidatesPerAction = 6
	lookedPast          = 5
)

func newGuided(c *chooser) Strategy {
	return &guided{chooser: c, tried: new(tally), described: map[uint64]description{}}
}

func (g *guided) Begin() Source {
	g.strings++
	numbers := stream(g.options.Seed, g.strings)
	favour := g.favour(numbers)
	var history []spec.Event
	var at position
	return func(state *spec.State) (spec.Event, error) {
		if len(history) == g.options.Length || state.Finished() {
			return spec.Event{}, ErrEnd
		}
		// Where no guard needs the app, the choice rests on the model's own course, and so is the same on any device.
		if at.state == nil || g.guarded {
			at.state = state
			g.describe(&at)
			if g.usual == nil {
				g.usual = at.traits
				g.describe(&at)
			}
		}
		moves, err := g.moves(&at, history, favour, numbers, candidatesPerAction)
		if err != nil {
			at.state = nil
			return spec.Event{}, err
		}
		// Every event that was sampled may be a known failure.
		if len(moves) == 0 {
			at.state = nil
			return g.appendRandom(&history, state, numbers)
		}
		best := g.best(&at, moves, history, favour, numbers)
		g.count(&at, &best, 1)
		history, at = append(history, best.event), best.to
		return best.event, nil
	}
}

// favour gives each action its weight for one string. Every third string leans on
// some actions and neglects others, which is how a list gets long or a counter high.
func (g *guided) favour(numbers *rand.Rand) map[*spec.Action]float64 {
	favour := map[*spec.Action]float64{}
	for _, action := range g.actions {
		favour[action] = math.Sqrt(weightOf(action))
		if g.strings%3 == 0 {
			favour[action] *= [...]float64{0.5, 1, 1, 2}[numbers.IntN(4)]
		}
	}
	return favour
}

func (g *guided) best(at *position, moves []move, history []spec.Event, favour map[*spec.Action]float64, numbers *rand.Rand) move {
	slices.SortStableFunc(moves, func(a, b move) int { return cmp.Compare(b.worth, a.worth) })
	// Where guards ask the app, the model can only guess what comes next. Moves that never come would stay new, and lure it for good.
	if g.guarded {
		return moves[0]
	}
	moves = moves[:min(len(moves), lookedPast)]
	for index := range moves {
		first := &moves[index]
		if first.to.state == nil {
			return *first
		}
		g.count(at, first, 1)
		// A guard that fails on the model alone is for the verifier to meet, if this move is taken.
		onward, _ := g.moves(&first.to, append(slices.Clip(history), first.event), favour, numbers, 2)
		g.count(at, first, -1)
		most := 0.0
		for _, second := range onward {
			most = max(most, second.worth)
		}
		first.worth += most
	}
	return slices.MaxFunc(moves, func(a, b move) int { return cmp.Compare(a.worth, b.worth) })
}

// moves samples the possible events, and weighs each.
func (g *guided) moves(at *position, history []spec.Event, favour map[*spec.Action]float64, numbers *rand.Rand, perAction int) ([]move, error) {
	at.settle()
	moves := make([]move, 0, 2*len(g.actions))
	for _, action := range g.actions {
		events, err := g.samples(at.state, action, numbers, perAction)
		if err != nil {
			return nil, err
		}
		for _, event := range events {
			if g.isHazard(at.state, history, event) {
				continue
			}
			next := move{event: event, worth: math.MaxFloat32}
			// An event that the model cannot follow is taken at once, so that the verifier reports why.
			if step, state, err := follow(at.state, event); err == nil {
				next = g.move(at, step, state)
				next.worth = g.rarity(at, &next) * favour[action] * (1 + 0.2*numbers.Float64())
			}
			moves = append(moves, next)
		}
	}
	return moves, nil
}

func (g *guided) samples(state *spec.State, action *spec.Action, numbers *rand.Rand, most int) ([]spec.Event, error) {
	var events []spec.Event
	for range most {
		event, found, err := g.sample(state, action, numbers)
		if err != nil || !found {
			return events, err
		}
		if !slices.ContainsFunc(events, event.Equal) {
			events = append(events, event)
		}
		if len(action.Parameters) == 0 {
			break
		}
	}
	return events, nil
}

// count adds a move's features to the tally, or takes them off again.
func (g *guided) count(at *position, made *move, change int) {
	made.features(at, func(feature uint64, _ float64) {
		if cell := g.tried.cell(feature); *cell < math.MaxUint8 {
			*cell = uint8(int(*cell) + change)
		}
	})
}

func (g *guided) rarity(at *position, candidate *move) float64 {
	total := 0.0
	candidate.features(at, func(feature uint64, weight float64) {
		count := float64(*g.tried.cell(feature))
		total += weight / (1 + 3*count*count)
	})
	return total
}

// key hashes the same way in every process, so that a seed always gives the same events.
func key(text string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(text))
	return hash.Sum64()
}

func combine(keys ...uint64) uint64 {
	var combined uint64
	for _, own := range keys {
		combined = (combined ^ own ^ combined>>29) * 0x9E3779B97F4A7C15
		combined += 0x632BE59BD9B4E019
	}
	return combined
}

// fewValues is the size up to which each value of a domain is a kind of its own.
const fewValues = 3

// argumentKeys gives each argument's value, and its kind: a large range or a list that grows would otherwise always be new.
func argumentKeys(state *spec.State, step *spec.Step) (values []uint64, kind uint64) {
	for index, parameter := range step.Action.Parameters {
		argument := step.Event.Arguments[index]
		domain, _ := state.Domain(step.Action, step.Event.Arguments[:index])
		place, last := domain.Index(argument), domain.Len()-1
		value, coarse := spec.Format(argument), ""
		switch _, isIndex := argument.(int); {
		case parameter.Guards() && isIndex:
			value = strconv.Itoa(min(place, 3)) + "/" + strconv.Itoa(min(last-place, 1))
			coarse = strconv.FormatBool(place == last)
		case domain.IsRange() && domain.Len() > largeRange && !slices.Contains(edgesOf(domain), place):
			value = "part " + strconv.Itoa(place/(domain.Len()/16))
		case domain.Len() <= fewValues:
			coarse = value
		}
		values, kind = append(values, combine(uint64(index), key(value))), combine(kind, key(coarse))
	}
	return values, kind
}
