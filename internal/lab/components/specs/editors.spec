// Monaco holds the script, and CodeMirror the helper.

widget stored(name) = status "Stored {name}"
widget script       = textbox "Script"
widget monaco       = id "monaco"
widget scriptLines  = css ".view-lines"
widget helper       = textbox "Helper"

state sources = {script: "start = 0", helper: "limit = 9"}

// Both editors close brackets and quotes, indent, and offer words, as they are typed.
define samples = ["", "x", "print(\"hi\", [1, 2])", "total = 1\ntotal = total\nsum", "if x:\n    y = 'é'\nz = (", "a  =  1"]

expect stored("script").text = toJSON(sources.script)
expect stored("helper").text = toJSON(sources.helper)
expect helper.value          = sources.helper

action FillScript(source in samples)
  do   fill script, source
  post sources.script = source

action FillMonaco(source in samples)
  do    fill monaco, source
  post  sources.script = source
  check (scriptLines.text == "") == (source == "")

action FillHelper(source in samples)
  do   fill helper, source
  post sources.helper = source

action TypeScript
  pre  len(sources.script) < 20
  do   type script, " + 1"
  post sources.script = sources.script + " + 1"

action TypeHelper
  pre  len(sources.helper) < 20
  do   type helper, " + 1"
  post sources.helper = sources.helper + " + 1"

action Clear(name in keys(sources))
  do   click name == "script" ? scriptLines : helper
  do   press "Control+A"
  do   press "Backspace"
  post sources[name] = ""
