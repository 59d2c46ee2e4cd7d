// A calculator for whole numbers of up to eight digits, which works from left to right.
// Try the faulty one with: --app "examples/calculator.html?fault"

app "calculator.html"

widget display    = status "Display"
widget key(label) = button "{label}"

state total   = 0
state pending = ""     // the operator that waits for its second number
state typing  = false

define working = display.text != "Error"
define entry   = int(display.text)
define defined = pending != "/" || entry != 0
define result  = pending == "+" ? total + entry
  : pending == "-" ? total - entry
  : pending == "*" ? total * entry
  : pending == "/" ? int(total / entry)
  : entry
define answer  = defined && abs(result) < 100000000 ? string(result) : "Error"

action Digit(d in 0..9)
  say  "I press {d}"
  weight 3
  pre  working && (!typing || len(display.text) < 8)
  do   click key(d)
  post display.text = typing && display.text != "0" ? display.text + string(d) : string(d)
  post typing = true

// Of several operators in a row, the last one counts.
action Operator(sign in ["+", "-", "*", "/"])
  say  "I press {sign}"
  weight 2
  pre  working
  do   click key(sign)
  post total        = result  when typing && defined
  post display.text = answer  when typing
  post pending = sign
  post typing  = false

action Equals
  say  "I press equals"
  pre  working
  do   click key("=")
  post total        = result  when typing && defined
  post display.text = answer  when typing
  post pending = ""
  post typing  = false

action Clear
  say  "I clear it"
  weight 0.5
  do   click key("C")
  post display.text = "0"
  post total   = 0
  post pending = ""
  post typing  = false

invariant "the display is never empty": display.text != ""
