// This one fails. It says that the last of two operators wins, and in galculator the first does.

app "desktop:galculator"

widget display    = textbox
widget key(label) = button "{label}"

use "calculator-rules.spec"
define lastOperatorWins = true
