package snapshot

import "testing"

func TestMendedPutsOneSlipRight(t *testing.T) {
	tree := treeOfBody(t, `<paragraph id="err" visible="false"><text visible="false">Wrong card</text></paragraph><button name="Pay" class="big primary"/>
		<tab name="Step 2"/><tab name="Plan A"/><link name="Deselect all"/><list id="items" data-testid="basket"/><button name="保存する"/>`)
	for written, want := range map[string]string{
		`id "eror"`: `id "err"`, `id "errr"`: `id "err"`, `id "erro"`: `id "err"`, `button "Pya"`: `button "Pay"`, `button "pay"`: `button "Pay"`, `text "Wrong crad"`: `text "Wrong card"`,
		`css ".big.primry"`: `css ".big.primary"`, `css "[data-testid=baskit]"`: `css "[data-testid=basket]"`, `xpath "//button[@name='Pau']"`: `xpath "//button[@name='Pay']"`,
		`link "x" or button "Payy"`: `button "Pay"`, `tab "Setp 2"`: `tab "Step 2"`,
		`tab "Step 3"`: ``, `tab "Step 22"`: ``, `tab "Plan B"`: ``, `link "Pya"`: ``, `link "Select all"`: ``, `id "item"`: ``, `css ".small.primry"`: ``, `button "保管する"`: ``,
	} {
		selector, _ := ParseSelector(written)
		got := ""
		if mended := tree.Mended(selector, func(*Node) bool { return true }); mended != nil {
			got = mended.String()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
}

func TestABareNameIsAMatchAndSoNoSlip(t *testing.T) {
	button := &Node{Role: "button", Name: "CANCEL", BareName: "Cancel"}
	selector, _ := ParseSelector(`button "Cancel"`)
	if found := (&Tree{Root: button}).Matches(selector); len(found) != 1 {
		t.Errorf("%s matches %v", selector, found)
	}
}
