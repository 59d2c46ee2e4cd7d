option timeout = 300ms

widget total = status "Total"
widget step  = status "Step"
widget more  = button "More"
widget name  = textbox "Name"

action More
  say  "I ask for more"
  say  "ich will mehr"
  do   click more
  post total.text = string(int(total.text) + int(step.text))

action Sign(text in ["Ann", "Bo"])
  say  "I sign as {text}"
  do   fill name, text
  post name.value = text
