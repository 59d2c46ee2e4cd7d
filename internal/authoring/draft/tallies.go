package draft

import (
	"slices"
	"strings"

	"github.com/guispec/guispec/spec"
)

// tallies returns the rules by which a text tells counts in words, such as "2 of 3 done". It may have other words for one, and for none.
func tallies(p *property, moments []*step, sources []term) (all []term) {
	counts := slices.DeleteFunc(slices.Clone(sources), func(source term) bool { return !strings.HasPrefix(source.text, "string(") })
	if rule, found := tally(p, moments, counts); found {
		return []term{rule}
	}
	for _, pivot := range counts {
		rest := slices.DeleteFunc(slices.Clone(moments), func(s *step) bool { return pivot.of(s) == "0" || pivot.of(s) == "1" })
		rule, found := tally(p, rest, counts)
		for _, few := range []string{"1", "0"} {
			own := slices.DeleteFunc(slices.Clone(moments), func(s *step) bool { return pivot.of(s) != few })
			if !found || !slices.ContainsFunc(own, func(s *step) bool { return rule.of(s) != s.before.of(p) }) {
				continue
			}
			usual := rule
			var special term
			special, found = tally(p, own, counts)
			found = found && len(own) >= forRule
			rule = term{text: pivot.text[len("string("):len(pivot.text)-1] + " == " + few + " ? " + special.text + " : " + usual.text, of: func(s *step) any {
				if pivot.of(s) == few {
					return special.of(s)
				}
				return usual.of(s)
			}}
		}
		if found && strings.Contains(rule.text, pivot.text) {
			all = append(all, rule)
		}
	}
	return all
}

// tally returns the one wording of a text in all the moments, each of whose numbers is fixed or is one of the counts.
func tally(p *property, moments []*step, counts []term) (term, bool) {
	if len(moments) == 0 {
		return term{}, false
	}
	words := numberPattern.Split(moments[0].before.of(p).(string), -1)
	numbers := make([][]string, len(moments))
	for index, s := range moments {
		text := s.before.of(p).(string)
		if numbers[index] = numberPattern.FindAllString(text, -1); !slices.Equal(numberPattern.Split(text, -1), words) {
			return term{}, false
		}
	}
	var pieces []term
	fixed := words[0]
	for slot, word := range words[1:] {
		fits := func(count term) bool {
			for index, s := range moments {
				if count.of(s) != numbers[index][slot] {
					return false
				}
			}
			return true
		}
		if fits(constant(numbers[0][slot])) {
			fixed += numbers[0][slot] + word
		} else if index := slices.IndexFunc(counts, fits); index >= 0 {
			pieces, fixed = append(pieces, constant(fixed), counts[index]), word
		} else {
			return term{}, false
		}
	}
	if pieces == nil {
		return constant(fixed), true
	}
	pieces = slices.DeleteFunc(append(pieces, constant(fixed)), func(piece term) bool { return piece.text == spec.Format("") })
	var texts []string
	for _, piece := range pieces {
		texts = append(texts, piece.text)
	}
	return term{text: strings.Join(texts, " + "), of: func(s *step) any {
		var text strings.Builder
		for _, piece := range pieces {
			own, _ := piece.of(s).(string)
			text.WriteString(own)
		}
		return text.String()
	}}, true
}
