// The calculator's rules on a web page.
// Try the faulty one with: --app "examples/calculator.html?fault"

app "calculator.html"

widget display    = status "Display"
widget key(label) = button "{label}"

use "calculator-rules.spec"
define lastOperatorWins = false
