package draft

import (
	"fmt"
	"strings"
	"testing"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// deedOn returns an input to the first field or button of a page, whose widgets have the handles 1, 2 and so on.
func deedOn(t *testing.T, page, verb, text string) mapper.Deed {
	tree, err := snapshot.Read("the page", strings.NewReader(`<snapshot format="1"><document tag="body">`+page+`</document></snapshot>`))
	if err != nil {
		t.Fatal(err)
	}
	for index, child := range tree.Root.Children {
		child.Handle = int64(index + 1)
	}
	return mapper.Deed{Input: mapper.Input{Verb: verb, Targets: tree.Root.Children[:1], Text: text, HasText: text != ""}, Tree: tree}
}

func TestNoSecretIsInARecording(t *testing.T) {
	t.Setenv("KEY", "k-4711")
	const secretField = `<textbox name="Mot de passe" tag="input" field="true" type="%s"/>`
	deeds := []mapper.Deed{
		deedOn(t, `<button name="Voir"/>`+fmt.Sprintf(secretField, "password"), "click", ""),
		deedOn(t, `<textbox name="Clé" field="true"/>`, "fill", "k-4711"),
		deedOn(t, `<button name="Suite"/>`, "click", ""),
		deedOn(t, `<textbox name="Note" field="true"/>`, "fill", "c'est k-4711"),
		deedOn(t, `<button name="Voir"/>`+fmt.Sprintf(secretField, "text"), "fill", "sesame"),
	}
	last := &deeds[len(deeds)-1]
	last.Targets = last.Tree.Root.Children[1:]
	recording := NewRecording(mapper.Testimony{Deeds: deeds, Last: last.Tree})
	mask := strings.NewReplacer("k-4711", "«KEY»").Replace
	recording.Conceal(mask)
	var secrets []string
	for _, own := range recording.inputs {
		secrets = append(secrets, own.secret)
	}
	if got := strings.Join(secrets, ","); got != ",KEY,,PASSWORD_2,PASSWORD" {
		t.Errorf("the secrets are %s", got)
	}
	if raw := fmt.Sprint(recording.Raw(mask)); strings.Contains(raw, "sesame") || strings.Contains(raw, "4711") {
		t.Errorf("the raw events are %s", raw)
	}
}
