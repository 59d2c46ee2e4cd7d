// The calculator's rules on galculator, a GTK 3 program.

app "desktop:galculator"

widget display    = textbox
widget key(label) = button "{label}"

use "calculator-rules.spec"
define lastOperatorWins = false
