app "counter.html"
option timeout = 300ms

widget shown = status
widget plus  = button "Add one"

state count = 0
expect shown.text = string(count)

action Add
  pre  count < 3
  do   click plus
  post count = count + 1

action Reset
  pre  count > 0
  do   click clear
  post count = 0

widget clear = button "Clear"
