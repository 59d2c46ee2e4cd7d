// The wizard, started in the folder work. ui.events takes it from the first step to the last.
// The counter that it tests there goes wrong at the third Add in a row.

option clock   = "real"
option timeout = 20s

widget tab(name)  = tab "{name}"
widget push(name) = button "{name}"
widget trouble    = id "trouble"
widget news       = id "news"
widget saved      = id "saved"
widget injected   = id "injected"

widget path    = combobox "Spec file"
widget address = combobox "App"
widget heading = id "app-name"

widget finder   = searchbox "Search the widgets"
widget matched  = id "matches"
list   rows     = treeitem
widget chosen   = css "[role=treeitem][aria-selected=true]"
widget picture  = id "picture"
widget shot     = id "screenshot"
widget outline  = id "chosen"
widget selector = textbox "Selector"
widget compare  = combobox "Compare it"
widget called   = textbox "Name in the spec"
widget grid     = table "Properties"

widget editor   = textbox "Text of the spec"
widget health   = id "health"
widget conflict = dialog
widget copyName = id "other-path"
widget badName  = id "conflict-error"
widget unread   = id "unread"
widget drafted  = id "draft-text"
widget seconds  = spinbutton "Seconds to explore"
list   problems = css "#problems button"

widget mode(name) = radio "{name}"
widget tick(name) = checkbox "{name}"
widget only       = id "only-note"
widget cases      = spinbutton "Number of strings"
widget length     = spinbutton "Events in a string"
list   offers     = css "#offers button"
list   made       = css "#string code"

widget verdict  = id "verdict"
widget headline = id "headline"
widget passed   = id "passed"
widget failed   = id "failed"
list   greens   = css "#steps > .good"
list   reds     = css "#steps > .bad"
widget expected = css ".expected dd"
widget actual   = css ".actual dd"
widget report   = link "Open the report"

screen App      = tabpanel "App"
screen Snapshot = tabpanel "Snapshot"
screen Spec     = tabpanel "Spec"
screen Strings  = tabpanel "Strings"
screen Run      = tabpanel "Run"
screen Report   = css ".card.failure#failure-1"

state taken   = false
state query   = ""
state broken  = false
state byHand  = false
state events  = []
state endless = false
state running = false
state refused = false

define count = reduce(events, # == "Add" ? #acc + 1 : 0, 0)
define wrong = join(events, " ") contains "Add Add Add"

expect made.text   = events  when byHand && tab("Strings").selected
expect offers.text = concat(count < 3 ? ["Add"] : [], count > 0 ? ["Reset"] : [])  when byHand && tab("Strings").selected

invariant "nothing goes wrong": trouble.visible == refused
invariant "the app's text stays text": !injected.visible
invariant "only a run that has ended has a report": !(running && report.visible)

action Open on App
  do    fill path, "counter.spec"
  do    press "Enter"
  check saved.text == "saved" && tab("Snapshot").focused
  goto  Snapshot

action Go(name in ["Snapshot", "Spec", "Strings"]) on Snapshot, Spec, Strings, Run
  do    click tab(name)
  check tab(name).selected
  goto  Snapshot  when name == "Snapshot"
  goto  Spec      when name == "Spec"
  goto  Strings   when name == "Strings"

action NextTab on Snapshot
  do    click tab("Snapshot")
  do    press "ArrowRight"
  check tab("Spec").focused
  goto  Spec

action Take on Snapshot
  do    click push("Take a snapshot")
  post  taken = true
  check shot.visible && "heading <b id=\"injected\">Count</b>" in rows.text && !any(rows.text, # contains "Unseen")

action Search(words in ["add one", "button", "button \"Clear\"", "nothing like it"]) on Snapshot
  pre   taken
  do    fill finder, words
  post  query = words
  check matched.text == (words == "button" ? "2 matches" : words == "nothing like it" ? "0 matches" : "1 match")
  check ("button Clear #clear" in rows.text) == (words startsWith "button")

action EnterTree on Snapshot
  pre   query == "button" && finder.focused
  do    press "ArrowDown"
  check chosen.focused && selector.value == "button \"Add one\"" && outline.visible && grid.text contains "attr(\"id\") \"plus\""

action Down on Snapshot
  pre   chosen.focused && chosen.text == "button Add one #plus"
  do    press "ArrowDown"
  check chosen.focused && selector.value == "button \"Clear\""

action FoldRoot on Snapshot
  pre   chosen.focused && rows[0].expanded
  do    press "Home"
  do    press "ArrowLeft"
  check len(rows) == 1 && !chosen.expanded

action Point on Snapshot
  pre   taken
  do    click picture
  check chosen.text == "button Add one #plus" && chosen.focused && matched.text endsWith "widgets"

action Insert on Snapshot
  pre   chosen.text == "button Add one #plus"
  do    click push("Add to the spec")
  check news.text matches "^Added to the spec: widget \\w+ = button \"Add one\"$" && saved.text == "not saved"

action Mistype on Spec
  pre   !broken
  do    type editor, "widgit x = link"
  post  broken = true
  check health.text == "✗ 1 error" && problems[0].text startsWith "Error at line 22, column 1 " && problems[0].text contains "did you mean widget?"

// The click on the problem puts the caret at the start of its line.
action Mend on Spec
  pre   broken
  do    click problems[0]
  do    press "Shift+End"
  do    press "Backspace"
  do    type editor, "widget   away=link"
  post  broken = false
  check health.text == "✓ No errors in 5 widgets and 2 actions; 1 warning" && problems[0].text startsWith "Warning at line 22"
  check unread.text contains "away"

action Format on Spec
  pre   !broken
  do    click push("Format")
  check editor.value matches "widget away += link\n$"

action Unformat on Spec
  pre   editor.value matches "widget away += link\n$"
  do    click editor
  do    press "Control+z"
  check editor.value endsWith "widget   away=link"

// The test changes the file just before.
action SaveOverTheirs on Spec
  do    press "Control+s"
  check conflict.name == "counter.spec has changed on disk" && conflict.text contains "// theirs" && saved.text == "not saved"

action SaveUnderBadName on Spec
  pre   conflict.visible
  do    fill copyName, "notes.txt"
  do    press "Enter"
  check conflict.visible && badName.text contains "must end in .spec"

action Overwrite on Spec
  pre   conflict.visible
  do    click push("Overwrite the file")
  check saved.text == "saved" && !conflict.visible

action ByHand on Strings
  do   click mode("Make one by hand")
  post byHand = true

action Append(event in ["Add", "Reset"]) on Strings
  pre  byHand && (event == "Add" ? count < 3 : count > 0)
  do   click push(event)
  post events = append(events, event)

action Undo on Strings
  pre  byHand && len(events) > 0
  do   click push("Remove the last")
  post events = without(events, len(events) - 1)

action RunMine on Strings
  pre   byHand && len(events) > 0 && !running
  do    click push("Save and run")
  check verdict.text == (wrong ? "✗ FAIL" : "✓ PASS") && report.visible
  check len(reds) == (wrong ? 1 : 0) && len(greens) == len(events) - len(reds) && failed.text == string(len(reds)) + " failed"
  check wrong ? expected.text == "\"3\"" && actual.text == "\"4\"" : !actual.visible
  goto  Run

// The hand-made string is expected to be there still.
action ReloadString on Strings
  pre   byHand
  do    reload
  check mode("Make one by hand").checked

action Edit on Spec
  do    click editor
  do    press "Control+End"
  do    type editor, "s"
  check saved.text == "not saved"

action Unedit on Spec
  pre   saved.text == "not saved"
  do    click editor
  do    press "Control+End"
  do    press "Backspace"
  check saved.text == "saved"

action SeeVerdict(word in ["– OUTDATED", "✓ PASS", "NOT RUN"]) on Snapshot, Spec, Strings
  do    click tab("Run")
  check verdict.text == word && report.visible == (word != "NOT RUN") && !(news.text contains "PASS")
  goto  Run

action RunNothing on Strings
  pre   byHand
  do    click push("Remove all")
  do    click push("Save and run")
  post  events  = []
  post  refused = true

action Dismiss on Strings
  pre  refused
  do   click push("Dismiss")
  post refused = false

action OpenReport on Run
  pre   verdict.text == "✗ FAIL"
  do    click report
  check page.title startsWith "FAIL counter.spec"
  enter Report

action CloseReport on Report
  do closetab
  leave

// Strings of two events never reach the fault.
action PlanEndless on Strings
  pre   !endless
  do    click mode("Generate them")
  do    fill cases, 1000000
  do    fill length, 2
  do    click tick("plus")
  post  byHand  = false
  post  endless = true
  check only.text == "Only these are tested: plus."

action RunEndless on Strings
  pre   endless && !byHand && !running
  do    click push("Save and run")
  post  running = true
  check verdict.text == "RUNNING" && number(passed.text) > 0 && len(greens) > 0 && len(reds) == 0
  goto  Run

action Reload on Run
  pre   running
  do    reload
  check verdict.text == "RUNNING"

// The test drops the server's connections just before, and mends them after.
action LoseConnection on Run
  pre   running
  do    click headline
  check headline.text contains "does not answer" && verdict.text == "RUNNING" && push("Stop").visible

action Stop on Run
  pre   running
  do    click push("Stop")
  post  running = false
  check verdict.text == "■ STOPPED" && report.visible && !push("Stop").visible

action SeePlan on Run
  pre   endless
  do    click tab("Strings")
  check cases.value == "1000000" && length.value == "2" && tick("plus").checked
  goto  Strings

action OpenWith(site in ["list.html", "form.html?dialog"]) on Snapshot, Strings
  do    click tab("App")
  do    fill address, site
  do    fill path, "form.spec"
  do    press "Enter"
  check heading.text == site && !picture.visible
  goto  Snapshot

// A link lies behind the middle of the dialog.
action PointAtDialog on Snapshot
  do    click push("Take a snapshot")
  do    click picture
  check selector.value == "dialog \"Notice\""

action InsertCompared on Snapshot
  do    select compare, "Always: text = \"Welcome\""
  do    click push("Add to the spec")
  check news.text matches "; expect \\w+\\.text = \"Welcome\"$"

action Draft on Spec
  do     click push("Save")
  do     fill seconds, 1
  do     press "Enter"
  within 2m
  check  drafted.text contains "form.html"

action ReloadDraft on Spec
  pre   drafted.visible
  do    reload
  check drafted.text == old(drafted.text) && push("Put it in place of my text").visible

// The test uses the app in its window just after.
action Record on Spec
  pre   drafted.visible
  do    click push("Close")
  do    click push("Record")
  check push("Done").visible && push("Stop").visible

action Done on Spec
  pre    push("Done").visible
  do     click push("Done")
  within 2m
  check  drafted.text contains "expect notice.text" && drafted.text contains "checkbox \"Seen\"" && !push("Done").visible

action AddWithAction on Snapshot
  do    fill finder, "checkbox Seen"
  do    press "Enter"
  do    click tick("With an action that uses it")
  do    click push("Add to the spec")
  check news.text contains "checkbox \"Seen\""

action SeeAction on Snapshot
  do    click tab("Spec")
  check editor.value matches "action Click\\w+\n  pre .*\n  do +click \\w+\n  post after.*\n$" && health.text startsWith "✓"
  goto  Spec

action AddPost on Snapshot
  do    fill finder, "dialog"
  do    press "Enter"
  do    fill called, "after"
  do    select compare, "After ClickSeen: text = \"Welcome\""
  do    click push("Add to the spec")
  check news.text endsWith "; post after.text = \"Welcome\""
