app "counter.html"
option timeout = 300ms

widget total = status "Count"
widget add   = button "Add"
widget zero  = button "Zero"

state n = 0

action Add
  pre  n < 5
  do   click add
  post n = n + 1
  post total.text = string(n + 1)

action Zero
  pre  n > 0
  do   click zero
  post n = 0
  post total.text = "0"
