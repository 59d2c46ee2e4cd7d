package draft

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	field     = `<textbox name="Item" field="true" value="{{html .Field}}"/>`
	plainRows = `{{range .Rows}}<listitem tag="li">{{html .Text}}</listitem>{{end}}`
	rows      = `<list id="items" tag="ul" flat="{{not .Rows}}">{{range $row, $own := .Rows}}<listitem tag="li">
		<checkbox name="Done" row="{{$row}}" checked="{{.Done}}"/><generic tag="span" class="title">{{html .Text}}</generic><button name="Remove" row="{{$row}}"/>
		</listitem>{{end}}</list>`
)

func addRow(m *memory)    { m.Rows = append(m.Rows, toyRow{Text: m.Typed}) }
func removeRow(m *memory) { m.Rows = slices.Delete(m.Rows, m.Row, m.Row+1) }
func tickRow(m *memory)   { m.Rows[m.Row].Done = !m.Rows[m.Row].Done }

func tickAll(m *memory) {
	anyOpen := slices.ContainsFunc(m.Rows, func(own toyRow) bool { return !own.Done })
	for index := range m.Rows {
		m.Rows[index].Done = anyOpen
	}
}

// linesOf leaves out the indentation and the empty lines.
func linesOf(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func TestRulesThatStepsTeach(t *testing.T) {
	for _, test := range lessons {
		t.Run(test.name, func(t *testing.T) {
			got := learned(t, test.toy, 1)
			if difference := cmp.Diff(linesOf(test.want), linesOf(got)); difference != "" {
				t.Errorf("the draft differs (-want +got):\n%s", difference)
			}
		})
	}
}

var lessons = []struct {
	name string
	toy  toy
	want string
}{
	{"a constant", toy{
		`<status id="shown">{{or .Text "ready"}}</status><button name="Start"/><button name="Stop"/>`,
		controls{
			"Start": func(m *memory) { m.Text = "running" },
			"Stop":  func(m *memory) { m.Text = "stopped" },
		},
	}, `
		widget shown = id "shown"
		widget start = button "Start"
		widget stop = button "Stop"
		action Start
			do click start
			post shown.text = "running"
		action Stop
			do click stop
			post shown.text = "stopped"
		action Reload
			weight 0.2
			do reload
			post shown.text = "ready"`},
	{"a toggle", toy{
		`<checkbox name="Lamp" checked="{{.On}}"/><status id="shown">{{if .Open}}open{{else}}shut{{end}}</status><button name="Door"/>`,
		controls{
			"Lamp": func(m *memory) { m.On = !m.On },
			"Door": func(m *memory) { m.Open = !m.Open },
		},
	}, `
		widget shown = id "shown"
		widget lamp = checkbox "Lamp"
		widget door = button "Door"
		action ToggleLamp
			do click lamp
			post lamp.checked = !lamp.checked
		action Door
			do click door
			post shown.text = shown.text == "shut" ? "open" : "shut"
		action Reload
			weight 0.2
			do reload
			post shown.text = "shut"
			post lamp.checked = false`},
	{"a counter with its bounds", toy{
		`<status id="shown">{{.Count}}</status><button name="More"/><button name="Fewer"/>`,
		controls{
			"More":  func(m *memory) { m.Count = min(m.Count+1, 4) },
			"Fewer": func(m *memory) { m.Count = max(m.Count-1, 0) },
		},
	}, `
		widget shown = id "shown"
		widget more = button "More"
		widget fewer = button "Fewer"
		action More
			do click more
			post shown.text = string(int(shown.text) + 1) when shown.text != "4"
		action Fewer
			do click fewer
			post shown.text = string(int(shown.text) - 1) when shown.text != "0"
		action Reload
			weight 0.2
			do reload
			post shown.text = "0"`},
	{"a counter among words", toy{
		`<status id="shown">Score: {{.Count}} points</status><button name="Win"/><button name="Lose"/>`,
		controls{
			"Win":  func(m *memory) { m.Count += 5 },
			"Lose": func(m *memory) { m.Count -= 2 },
		},
	}, `
		widget shown = id "shown"
		widget win = button "Win"
		widget lose = button "Lose"
		action Win
			do click win
			post shown.text = "Score: " + string(int(number(shown.text)) + 5) + " points"
		action Lose
			do click lose
			post shown.text = "Score: " + string(int(number(shown.text)) - 2) + " points"
		action Reload
			weight 0.2
			do reload
			post shown.text = "Score: 0 points"`},
	{"a copy of what was typed", toy{
		field + `<status id="shown">Hello, {{html (or .Text "nobody")}}!</status>`,
		controls{
			"Item": func(m *memory) { m.Text = m.Typed },
		},
	}, `
		widget shown = id "shown"
		widget item = textbox "Item"
		action SubmitItem(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			do press "Enter"
			post shown.text = "Hello, " + text + "!"
			post item.value = ""
		action Type(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			post item.value = text
		action Reload
			weight 0.2
			do reload
			post shown.text = "Hello, nobody!"
			post item.value = ""`},
	{"a copy of a field on a click", toy{
		field + `<status id="shown">Saved: {{html .Text}}.</status><button name="Save"/>`,
		controls{
			"Item": func(m *memory) { m.Field = m.Typed },
			"Save": func(m *memory) { m.Text = m.Field },
		},
	}, `
		widget shown = id "shown"
		widget item = textbox "Item"
		widget save = button "Save"
		action FillItem(text in ["milk", "pears", "Zoë & <b>", ""])
			do fill item, text
			post item.value = text
		action Save
			do click save
			post shown.text = "Saved: " + item.value + "."
		action Reload
			weight 0.2
			do reload
			post shown.text = "Saved: ."
			post item.value = ""`},
	{"an append", toy{
		`<status id="shown">#{{.Text}}</status><button name="1"/><button name="2"/><button name="Clear"/>`,
		controls{
			"1":     func(m *memory) { m.Text += "1" },
			"2":     func(m *memory) { m.Text += "2" },
			"Clear": func(m *memory) { m.Text = "" },
		},
	}, `
		widget shown = id "shown"
		widget key(label) = button "{label}"
		widget clear = button "Clear"
		action Digit(digit in 1..2)
			do click key(digit)
			post shown.text = shown.text + string(digit)
		action Clear
			do click clear
			post shown.text = "#"
		action Reload
			weight 0.2
			do reload
			post shown.text = "#"`},
	{"a dialog", toy{
		`<button name="Settings"/>{{if .Open}}<dialog name="Options" modal="true"><button name="Close"/></dialog>{{end}}`,
		controls{
			"Settings": func(m *memory) { m.Open = true },
			"Close":    func(m *memory) { m.Open = false },
			"press":    func(m *memory) { m.Open = false },
		},
	}, `
		widget options = dialog "Options"
		widget settings = button "Settings"
		widget close = button "Close"
		define idle = !options.visible
		action Settings
			pre idle
			do click settings
			post options.visible = true
		action Close
			pre close.visible
			do click close
			post options.visible = false
		action Escape
			pre !idle
			do press "Escape"
			post options.visible = false
		action Reload
			weight 0.2
			do reload
			post options.visible = false`},
	{"rows that are added, removed, ticked and cleared", toy{
		field + rows + `<button name="Sweep"/><button name="Empty"/><status id="shown">{{len .Rows}} to do</status>`,
		controls{
			"Item":   addRow,
			"Remove": removeRow,
			"Done":   tickRow,
			"Sweep":  func(m *memory) { m.Rows = slices.DeleteFunc(m.Rows, func(own toyRow) bool { return own.Done }) },
			"Empty":  func(m *memory) { m.Rows = nil },
		},
	}, `
		widget shown = id "shown"
		widget item = textbox "Item"
		widget sweep = button "Sweep"
		widget empty = button "Empty"
		list rows = listitem
		widget rows.done = checkbox "Done"
		widget rows.title = css "span.title"
		widget rows.remove = button "Remove"
		expect shown.text = string(len(rows)) + " to do"
		action Add(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			do press "Enter"
			post rows.done.checked = append(rows.done.checked, false)
			post rows.title.text = append(rows.title.text, text)
			post item.value = ""
		action Type(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			post item.value = text
		action Sweep
			do click sweep
			post rows.done.checked = filter(rows, !.done.checked).done.checked
			post rows.title.text = filter(rows, !.done.checked).title.text
		action Empty
			do click empty
			post rows.done.checked = []
			post rows.title.text = []
		action Done(row in indices(rows))
			do click rows[row].done
			post rows.done.checked = map(rows.done.checked, #index == row ? !# : #)
		action Remove(row in indices(rows))
			do click rows[row].remove
			post rows.done.checked = without(rows.done.checked, row)
			post rows.title.text = without(rows.title.text, row)
		action Reload
			weight 0.2
			do reload
			post rows.done.checked = []
			post rows.title.text = []
			post item.value = ""`},
	{"rows that are added at the top, ticked together and kept", toy{
		field + rows + `<button name="Flip"/>`,
		controls{
			"Item":   func(m *memory) { m.Rows = slices.Insert(m.Rows, 0, toyRow{Text: m.Typed}) },
			"Remove": removeRow,
			"Done":   tickRow,
			"Flip":   tickAll,
			"reload": func(*memory) {},
		},
	}, `
		widget item = textbox "Item"
		widget flip = button "Flip"
		list rows = listitem
		widget rows.done = checkbox "Done"
		widget rows.title = css "span.title"
		widget rows.remove = button "Remove"
		action Add(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			do press "Enter"
			post rows.done.checked = concat([false], rows.done.checked)
			post rows.title.text = concat([text], rows.title.text)
			post item.value = ""
		action Type(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			post item.value = text
		action Flip
			do click flip
			post rows.done.checked = map(rows.done.checked, false in rows.done.checked)
		action Done(row in indices(rows))
			do click rows[row].done
			post rows.done.checked = map(rows.done.checked, #index == row ? !# : #)
		action Remove(row in indices(rows))
			do click rows[row].remove
			post rows.done.checked = without(rows.done.checked, row)
			post rows.title.text = without(rows.title.text, row)
		action Reload
			weight 0.2
			do reload
			post rows.done.checked = rows.done.checked // the rows stay`},
	{"a text and a control that follow a field", toy{
		field + `<status id="shown">Dear {{html .Field}},</status><button name="Send" enabled="{{ne .Field ""}}"/>`,
		controls{
			"Item": func(m *memory) { m.Field = m.Typed },
			"Send": func(m *memory) { m.Field = "" },
		},
	}, `
		widget shown = id "shown"
		widget item = textbox "Item"
		widget send = button "Send"
		expect shown.text = "Dear " + item.value + ","
		expect send.enabled = item.value != ""
		action FillItem(text in ["milk", "pears", "Zoë & <b>", ""])
			do fill item, text
			post item.value = text
		action Send
			pre item.value != ""
			do click send
			post item.value = ""
		action Reload
			weight 0.2
			do reload
			post item.value = ""`},
	{"a control that a tick shows", toy{
		`<checkbox name="Expert" checked="{{.On}}"/>{{if .On}}<button name="Tune"/>{{end}}`,
		controls{
			"Expert": func(m *memory) { m.On = !m.On },
		},
	}, `
		widget expert = checkbox "Expert"
		widget tune = button "Tune"
		expect tune.visible = expert.checked
		action ToggleExpert
			do click expert
			post expert.checked = !expert.checked
		action Tune
			pre expert.checked
			do click tune
		action Reload
			weight 0.2
			do reload
			post expert.checked = false`},
	{"a rule that holds while a box is ticked", toy{
		`<checkbox name="Armed" checked="{{.On}}"/><status id="shown">{{.Count}}</status><button name="Fire"/>`,
		controls{
			"Armed": func(m *memory) { m.On = !m.On },
			"Fire": func(m *memory) {
				if m.On {
					m.Count++
				}
			},
		},
	}, `
		widget shown = id "shown"
		widget armed = checkbox "Armed"
		widget fire = button "Fire"
		action ToggleArmed
			do click armed
			post armed.checked = !armed.checked
		action Fire
			do click fire
			post shown.text = string(int(shown.text) + 1) when armed.checked
		action Reload
			weight 0.2
			do reload
			post shown.text = "0"
			post armed.checked = false`},
	{"a rule that holds unless a field is empty", toy{
		field + `<status id="shown">{{.Count}}</status><button name="Send"/>`,
		controls{
			"Item": func(m *memory) { m.Field = m.Typed },
			"Send": func(m *memory) {
				if m.Field != "" {
					m.Count++
				}
			},
		},
	}, `
		widget shown = id "shown"
		widget item = textbox "Item"
		widget send = button "Send"
		action FillItem(text in ["milk", "pears", "Zoë & <b>", ""])
			do fill item, text
			post item.value = text
		action Send
			do click send
			post shown.text = string(int(shown.text) + 1) when item.value != ""
		action Reload
			weight 0.2
			do reload
			post shown.text = "0"
			post item.value = ""`},
	{"a rule for each argument", toy{
		`<status id="shown">{{.Count}}</status><button name="Go up"/><button name="Go down"/>`,
		controls{
			"Go up":   func(m *memory) { m.Count++ },
			"Go down": func(m *memory) { m.Count-- },
		},
	}, `
		widget shown = id "shown"
		widget key(label) = button "{label}"
		action Go(name in ["Go up", "Go down"])
			do click key(name)
			post shown.text = string(int(shown.text) + 1) when name == "Go up"
			post shown.text = string(int(shown.text) - 1) when name != "Go up"
		action Reload
			weight 0.2
			do reload
			post shown.text = "0"`},
	{"a rule for the tab last chosen", toy{
		`<tab name="Ones"/><tab name="Tens"/><status id="shown">{{.Count}}</status><button name="Add"/>`,
		controls{
			"Ones":   func(m *memory) { m.On = false },
			"Tens":   func(m *memory) { m.On = true },
			"Add":    func(m *memory) { m.Count += map[bool]int{false: 1, true: 10}[m.On] },
			"reload": func(*memory) {},
		},
	}, `
		widget shown = id "shown"
		widget tab(label) = tab "{label}"
		widget add = button "Add"
		state showing = "Ones"
		action Show(name in ["Ones", "Tens"])
			do click tab(name)
			post showing = name
		action Add
			do click add
			post shown.text = string(int(shown.text) + 1) when showing == "Ones"
			post shown.text = string(int(shown.text) + 10) when showing != "Ones"
		action Reload
			weight 0.2
			do reload`},
	{"a tab that a reload forgets", toy{
		`<tab name="Ones"/><tab name="Tens"/><status id="shown">{{.Count}}</status><button name="Add"/>`,
		controls{
			"Ones": func(m *memory) { m.On = false },
			"Tens": func(m *memory) { m.On = true },
			"Add":  func(m *memory) { m.Count += map[bool]int{false: 1, true: 10}[m.On] },
		},
	}, `
		widget shown = id "shown"
		widget tab(label) = tab "{label}"
		widget add = button "Add"
		state showing = "Ones"
		action Show(name in ["Ones", "Tens"])
			do click tab(name)
			post showing = name
		action Add
			do click add
			post shown.text = string(int(shown.text) + 1) when showing == "Ones"
			post shown.text = any when showing != "Ones" // no rule found
		action Reload
			weight 0.2
			do reload
			post shown.text = "0"`},
	{"a rule that holds unless a list is empty", toy{
		field + `<list id="items" tag="ul">` + plainRows + `</list><status id="shown">{{.Count}}</status><button name="Order"/>`,
		controls{
			"Item":  addRow,
			"Order": func(m *memory) { m.Count, m.Rows = m.Count+min(len(m.Rows), 1), nil },
		},
	}, `
		widget shown = id "shown"
		widget item = textbox "Item"
		widget order = button "Order"
		list rows = listitem
		action Add(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			do press "Enter"
			post rows.text = append(rows.text, text)
			post item.value = ""
		action Type(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			post item.value = text
		action Order
			do click order
			post rows.text = []
			post shown.text = string(int(shown.text) + 1) when len(rows) > 0
		action Reload
			weight 0.2
			do reload
			post rows.text = []
			post shown.text = "0"
			post item.value = ""`},
	{"a control that is covered at times", toy{
		`<checkbox name="Lock" checked="{{.On}}"/><button name="Send" covered="{{.On}}"/>`,
		controls{
			"Lock": func(m *memory) { m.On = !m.On },
		},
	}, `
		widget lock = checkbox "Lock"
		widget send = button "Send"
		action ToggleLock
			do click lock
			post lock.checked = !lock.checked
		action Send
			pre !lock.checked
			do click send
		action Reload
			weight 0.2
			do reload
			post lock.checked = false`},
	{"a native dialog", toy{
		`<status id="shown">{{.Count}}</status><button name="Buy"/>`,
		controls{
			"Buy":     func(m *memory) { m.Question = "Sure?" },
			"accept":  func(m *memory) { m.Question, m.Count = "", m.Count+1 },
			"dismiss": func(m *memory) { m.Question = "" },
		},
	}, `
		widget shown = id "shown"
		widget buy = button "Buy"
		define idle = page.dialog == ""
		action Buy
			pre idle
			do click buy
			post page.dialog = "Sure?"
		action Accept
			pre page.dialog != ""
			do accept
			post page.dialog = ""
			post shown.text = string(int(shown.text) + 1)
		action Dismiss
			pre page.dialog != ""
			do dismiss
			post page.dialog = ""
		action Reload
			weight 0.2
			pre page.dialog == ""
			do reload
			post shown.text = "0"`},
	{"a change that no rule fits", toy{
		`<status id="shown">{{.Count}}</status><button name="Roll"/><button name="Zero"/>`,
		controls{
			"Roll": func(m *memory) { m.Count = m.Dice.IntN(1000) },
			"Zero": func(m *memory) { m.Count = 0 },
		},
	}, `
		widget shown = id "shown"
		widget roll = button "Roll"
		widget zero = button "Zero"
		action Roll
			do click roll
			post shown.text = any // no rule found
		action Zero
			do click zero
			post shown.text = "0"
		action Reload
			weight 0.2
			do reload
			post shown.text = "0"`},
	{"screens", toy{
		`{{if .Open}}<heading name="Desk"/><button name="Leave"/>{{else}}<heading name="Lobby"/><button name="Enter"/>{{end}}`,
		controls{
			"Enter": func(m *memory) { m.Open = true },
			"Leave": func(m *memory) { m.Open = false },
		},
	}, `
		widget enterButton = button "Enter"
		widget leaveButton = button "Leave"
		screen Lobby = heading "Lobby"
		screen Desk = heading "Desk"
		action Enter on Lobby
			do click enterButton
			goto Desk
		action Leave on Desk
			do click leaveButton
			goto Lobby
		action Reload
			weight 0.2
			do reload
			goto Lobby`},
	{"a clock and a toast, which change by themselves", toy{
		`<status id="clock">{{.Count}}</status>{{if .Open}}<alert id="toast"><text>Saved</text><button name="Undo"/></alert>{{end}}<status id="shown">{{or .Text "new"}}</status><button name="Save"/>`,
		controls{
			"Save": func(m *memory) { m.Text, m.Open = "kept", true },
			"Undo": func(m *memory) { m.Open = false },
			"wait": func(m *memory) { m.Count, m.Open = m.Count+1, false },
		},
	}, `
		widget shown = id "shown"
		widget save = button "Save"
		action Save
			do click save
			post shown.text = "kept"
		action Reload
			weight 0.2
			do reload
			post shown.text = "new"`},
	{"a list that is emptied", toy{
		field + `<list id="items" tag="ul" flat="{{not .Rows}}">` + plainRows + `</list><button name="Empty"/>`,
		controls{
			"Item":  addRow,
			"Empty": func(m *memory) { m.Rows = nil },
		},
	}, `
		widget item = textbox "Item"
		widget empty = button "Empty"
		list rows = listitem
		action Add(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			do press "Enter"
			post rows.text = append(rows.text, text)
			post item.value = ""
		action Type(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			post item.value = text
		action Empty
			do click empty
			post rows.text = []
		action Reload
			weight 0.2
			do reload
			post rows.text = []
			post item.value = ""`},
	{"a list that goes out of view with its last row", toy{
		field + `<list id="items" tag="ul" visible="{{gt (len .Rows) 0}}">` + plainRows + `</list><button name="Empty"/>`,
		controls{
			"Item":  addRow,
			"Empty": func(m *memory) { m.Rows = nil },
		},
	}, `
		widget item = textbox "Item"
		widget empty = button "Empty"
		list rows = listitem
		action Add(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			do press "Enter"
			post rows.text = append(rows.text, text)
			post item.value = ""
		action Type(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			post item.value = text
		action Empty
			do click empty
			post rows.text = []
		action Reload
			weight 0.2
			do reload
			post rows.text = []
			post item.value = ""`},
	{"a list that is folded away with its rows", toy{
		`{{if not .Open}}` + field + `<list id="items" tag="ul" flat="{{not .Rows}}">` + plainRows + `</list>{{end}}<button name="Fold"/>`,
		controls{
			"Item": addRow,
			"Fold": func(m *memory) { m.Open = !m.Open },
		},
	}, `
		widget item = textbox "Item"
		widget fold = button "Fold"
		list rows = listitem
		state typed = rows.text
		invariant "rows.text shows only what was typed": all(rows.text, # in typed)
		action Add(text in ["milk", "pears", "Zoë & <b>"])
			pre item.visible
			do fill item, text
			do press "Enter"
			post typed = uniq(concat(typed, [text]))
			post rows.text = append(rows.text, text)
			post item.value = ""
		action Type(text in ["milk", "pears", "Zoë & <b>"])
			pre item.visible
			do fill item, text
			post typed = uniq(concat(typed, [text]))
			post item.value = text
		action Fold
			do click fold
		action Reload
			weight 0.2
			do reload
			post rows.text = []
			post item.value = ""`},
	{"a list that is emptied at times", toy{
		field + `<list id="items" tag="ul" flat="{{not .Rows}}">` + plainRows + `</list><checkbox name="Armed" checked="{{.On}}"/><button name="Empty"/>`,
		controls{
			"Item":  addRow,
			"Armed": func(m *memory) { m.On = !m.On },
			"Empty": func(m *memory) {
				if m.On {
					m.Rows = nil
				}
			},
			"reload": func(*memory) {},
		},
	}, `
		widget item = textbox "Item"
		widget armed = checkbox "Armed"
		widget empty = button "Empty"
		list rows = listitem
		action Add(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			do press "Enter"
			post rows.text = append(rows.text, text)
			post item.value = ""
		action Type(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			post item.value = text
		action ToggleArmed
			do click armed
			post armed.checked = !armed.checked
		action Empty
			do click empty
			post rows.text = [] when armed.checked
		action Reload
			weight 0.2
			do reload
			post rows.text = rows.text // the rows stay`},
	{"a list that goes out of view at times", toy{
		field + `<list id="items" tag="ul" visible="{{gt (len .Rows) 0}}">` + plainRows + `</list><checkbox name="Armed" checked="{{.On}}"/><button name="Empty"/>`,
		controls{
			"Item":  addRow,
			"Armed": func(m *memory) { m.On = !m.On },
			"Empty": func(m *memory) {
				if m.On {
					m.Rows = nil
				}
			},
			"reload": func(*memory) {},
		},
	}, `
		widget item = textbox "Item"
		widget armed = checkbox "Armed"
		widget empty = button "Empty"
		list rows = listitem
		action Add(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			do press "Enter"
			post rows.text = append(rows.text, text)
			post item.value = ""
		action Type(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			post item.value = text
		action ToggleArmed
			do click armed
			post armed.checked = !armed.checked
		action Empty
			do click empty
		action Reload
			weight 0.2
			do reload
			post rows.text = rows.text // the rows stay`},
	{"a text that is emptied and filled", toy{
		`<status id="shown" flat="{{not .Text}}">{{.Text}}</status><button name="Save"/><button name="Send"/><button name="Edit"/>`,
		controls{
			"Save": func(m *memory) { m.Text = "Saved" },
			"Send": func(m *memory) { m.Text = "Sent" },
			"Edit": func(m *memory) { m.Text = "" },
		},
	}, `
		widget shown = id "shown"
		widget save = button "Save"
		widget send = button "Send"
		widget edit = button "Edit"
		action Save
			do click save
			post shown.text = "Saved"
		action Send
			do click send
			post shown.text = "Sent"
		action Edit
			do click edit
			post shown.text = ""
		action Reload
			weight 0.2
			do reload
			post shown.text = ""`},
	{"a text that goes out of view", toy{
		`<status id="shown" visible="{{ne .Text ""}}">{{.Text}}</status><button name="Save"/><button name="Send"/><button name="Edit"/>`,
		controls{
			"Save": func(m *memory) { m.Text = "Saved" },
			"Send": func(m *memory) { m.Text = "Sent" },
			"Edit": func(m *memory) { m.Text = "" },
		},
	}, `
		widget shown = id "shown"
		widget save = button "Save"
		widget send = button "Send"
		widget edit = button "Edit"
		action Save
			do click save
			post shown.text = "Saved"
		action Send
			do click send
			post shown.text = "Sent"
		action Edit
			do click edit
		action Reload
			weight 0.2
			do reload`},
	{"a message that is emptied and filled", toy{
		`<alert id="error" flat="{{not .On}}">{{if .On}}Wrong{{end}}</alert><button name="Send"/><button name="Edit"/>`,
		controls{
			"Send": func(m *memory) { m.On = true },
			"Edit": func(m *memory) { m.On = false },
		},
	}, `
		widget error = id "error"
		widget send = button "Send"
		widget edit = button "Edit"
		action Send
			do click send
			post error.visible = true
		action Edit
			do click edit
			post error.visible = false
		action Reload
			weight 0.2
			do reload
			post error.visible = false`},
	{"a counter that is folded away", toy{
		`{{if not .Open}}<status id="shown">{{.Count}}</status>{{end}}<button name="More"/><button name="Fold"/>`,
		controls{
			"More": func(m *memory) { m.Count++ },
			"Fold": func(m *memory) { m.Open = !m.Open },
		},
	}, `
		widget shown = id "shown"
		widget more = button "More"
		widget fold = button "Fold"
		action More
			do click more
			post shown.text = string(int(shown.text) + 1) when shown.visible
		action Fold
			do click fold
		action Reload
			weight 0.2
			do reload
			post shown.text = "0"`},
	{"a list under a filter", toy{
		field + `<list id="items" tag="ul">{{if not .On}}` + plainRows + `{{end}}</list><checkbox name="Hide" checked="{{.On}}"/>`,
		controls{
			"Item": addRow,
			"Hide": func(m *memory) { m.On = !m.On },
		},
	}, `
		widget item = textbox "Item"
		widget hide = checkbox "Hide"
		list rows = listitem
		state items = []
		define shown = filter(indices(items), !hide.checked)
		expect rows.text = map(shown, items[#].text)
		action Add(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			do press "Enter"
			post items = append(items, {text: text})
			post item.value = ""
		action Type(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			post item.value = text
		action ToggleHide
			do click hide
			post hide.checked = !hide.checked
		action Reload
			weight 0.2
			do reload
			post items = []
			post item.value = ""
			post hide.checked = false`},
	{"a detail that only some rows have", toy{
		field + `<list id="items" tag="ul">{{range $row, $own := .Rows}}<listitem tag="li"><checkbox name="Done" row="{{$row}}" checked="{{.Done}}"/>
		<generic tag="span" class="title">{{html .Text}}</generic><generic tag="i" class="due" flat="{{.Done}}">{{if not .Done}}due{{end}}</generic></listitem>{{end}}</list>`,
		controls{
			"Item": addRow,
			"Done": tickRow,
		},
	}, `
		widget item = textbox "Item"
		list rows = listitem
		widget rows.done = checkbox "Done"
		widget rows.title = css "span.title"
		widget rows.due = css "i.due"
		action Add(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			do press "Enter"
			post rows.done.checked = append(rows.done.checked, false)
			post rows.title.text = append(rows.title.text, text)
			post rows.due.text = append(rows.due.text, "due")
			post item.value = ""
		action Type(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			post item.value = text
		action Done(row in indices(rows))
			do click rows[row].done
			post rows.done.checked = map(rows.done.checked, #index == row ? !# : #)
			post rows.due.text = any // no rule found
		action Reload
			weight 0.2
			do reload
			post rows.done.checked = []
			post rows.title.text = []
			post rows.due.text = []
			post item.value = ""`},
	{"rows under links that filter them, with their count in words", toy{
		field + `<list id="items" tag="ul" flat="{{not .Rows}}">{{range $row, $own := .Rows}}{{if or (not $.On) (not .Done)}}<listitem tag="li">
		<checkbox name="Done" row="{{$row}}" checked="{{.Done}}"/><generic tag="span" class="title">{{html .Text}}</generic></listitem>{{end}}{{end}}</list>
		<link name="All"/><link name="Open"/><status id="total">{{len .Rows}} {{if eq (len .Rows) 1}}thing{{else}}things{{end}}</status>`,
		controls{
			"Item": addRow, "Done": tickRow, "All": func(m *memory) { m.On = false }, "Open": func(m *memory) { m.On = true },
			"reload": func(m *memory) { m.On, m.Field = false, "" },
		},
	}, `
		widget total = id "total"
		widget item = textbox "Item"
		widget link(label) = link "{label}"
		list rows = listitem
		widget rows.done = checkbox "Done"
		widget rows.title = css "span.title"
		state held = []
		state view = "All"
		define shown = filter(indices(held), (view != "Open" || !held[#].checked))
		expect rows.done.checked = map(shown, held[#].checked)
		expect rows.title.text = map(shown, held[#].title)
		expect total.text = len(held) == 1 ? "1 thing" : string(len(held)) + " things"
		action Add(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			do press "Enter"
			post held = append(held, {checked: false, title: text})
			post item.value = ""
		action Type(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			post item.value = text
		action Show(name in ["All", "Open"])
			do click link(name)
			post view = name
		action Done(row in indices(rows))
			do click rows[row].done
			post held[shown[row]].checked = !held[shown[row]].checked
		action Reload
			weight 0.2
			do reload
			post view = "All"
			post item.value = ""`},
	{"rows that a button sorts, and rows that a field searches", toy{
		field + `<searchbox name="Find" field="true" value="{{html .Text}}"/><button name="Sort"/>
		<list id="items" tag="ul" flat="{{not .Rows}}">{{range .Rows}}{{if or (not $.Text) (eq .Text $.Text)}}<listitem tag="li">{{html .Text}}</listitem>{{end}}{{end}}</list>`,
		controls{
			"Item": addRow, "Find": func(m *memory) { m.Text = m.Typed },
			"Sort": func(m *memory) {
				slices.SortFunc(m.Rows, func(a, b toyRow) int { return strings.Compare(strings.ToLower(a.Text), strings.ToLower(b.Text)) })
			},
		},
	}, `
		widget item = textbox "Item"
		widget find = searchbox "Find"
		widget sort = button "Sort"
		list rows = listitem
		state items = []
		define shown = filter(indices(items), lower(items[#].text) contains lower(find.value))
		expect rows.text = map(shown, items[#].text)
		action Add(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			do press "Enter"
			post items = append(items, {text: text})
			post item.value = ""
		action Type(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			post item.value = text
		action FillFind(text in ["milk", "pears", ""])
			do fill find, text
			post find.value = text
		action Sort
			do click sort
			post items = sortBy(items, lower(.text))
		action Reload
			weight 0.2
			do reload
			post items = []
			post item.value = ""
			post find.value = ""`},
	{"a total that grows by a die", toy{
		`<status id="total">{{.Count}}</status><button name="Roll"/>`,
		controls{"Roll": func(m *memory) { m.Count += 1 + m.Dice.IntN(6) }},
	}, `
		widget total = id "total"
		widget roll = button "Roll"
		action Roll
			do click roll
			post total.text = any // no rule found
			check int(total.text) - int(old(total.text)) in 1..6
		action Reload
			weight 0.2
			do reload
			post total.text = "0"`},
	{"the plain cells of a table", toy{
		field + `<table id="people" tag="table" flat="{{not .Rows}}">{{range $row, $own := .Rows}}<row tag="tr"><cell tag="td">{{html .Text}}</cell><cell tag="td">new</cell>
		<cell tag="td"><link name="Drop" row="{{$row}}">Drop</link></cell></row>{{end}}</table>`,
		controls{"Item": addRow, "Drop": removeRow},
	}, `
		widget item = textbox "Item"
		list rows = row
		widget rows.title = css "td:nth-child(1)"
		widget rows.detail = css "td:nth-child(2)"
		widget rows.drop = link "Drop"
		action Add(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			do press "Enter"
			post rows.title.text = append(rows.title.text, text)
			post rows.detail.text = append(rows.detail.text, "new")
			post item.value = ""
		action Type(text in ["milk", "pears", "Zoë & <b>"])
			do fill item, text
			post item.value = text
		action Drop(row in indices(rows))
			do click rows[row].drop
			post rows.title.text = without(rows.title.text, row)
			post rows.detail.text = without(rows.detail.text, row)
		action Reload
			weight 0.2
			do reload
			post rows.title.text = []
			post rows.detail.text = []
			post item.value = ""`},
}
