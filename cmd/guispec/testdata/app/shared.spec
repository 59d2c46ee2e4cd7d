// For a counter whose number is kept on its server.
widget total = status "Count"
widget add   = button "Add"

state n = 0

expect total.text = string(n)

action Add
  do   click add
  post n = n + 1
