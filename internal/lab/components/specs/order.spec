// The rules of the order form, whichever library draws it. A page's own spec names the widgets that differ.

widget stored(field)  = status "Stored {field}"
widget country        = combobox "Country"
widget tip            = slider "Tip"
widget mark(percent)  = text "{percent}%"
widget edit           = button "Edit"
widget editor         = dialog "Edit order"
widget title          = textbox "Title"
widget priority       = combobox "Priority"
widget save           = button "Save"
widget cancel         = button "Cancel"
widget actions        = button "Actions"
widget menu           = menu
widget command(name)  = menuitem "{name}"
widget tab(name)      = tab "{name}"
widget panel          = tabpanel
widget notify         = button "Notify"
widget notice(number) = text "Notice {number} sent"
widget previous       = button /(?i)previous/
widget next           = button /(?i)next/

state order   = {
  country: "France", extras: [], city: "", day: "2024-03-15", title: "Books", priority: "Normal",
  command: "", panel: "Details", tip: 30, couriers: [], notices: 0,
}
state open    = ""                         // or "dialog", "list" or "menu"
state draft   = {title: "", priority: ""}
state sorting = 0                          // not at all, by rising age, by falling age
state leaf    = 0

define idle                 = open == ""
define editing              = open == "dialog"
define panels               = {Details: "Two parcels", Billing: "Paid by card", History: "Sent twice"}
define couriers             = [
  {name: "Mia", age: 41}, {name: "Ada", age: 36}, {name: "Tom", age: 58}, {name: "Eve", age: 23},
  {name: "Bob", age: 47}, {name: "Zoe", age: 19}, {name: "Ian", age: 62},
]
define sorted               = sorting == 0 ? couriers : sortBy(couriers, sorting == 1 ? .age : -.age)
define shown                = map(leaf == 0 ? sorted[:4] : sorted[4:], .name)
define toggled(names, name) = name in names ? filter(names, # != name) : sort(append(names, name))

expect stored("country").text  = order.country
expect stored("extras").text   = join(order.extras, ", ")
expect stored("city").text     = order.city
expect stored("day").text      = order.day
expect stored("title").text    = order.title
expect stored("priority").text = order.priority
expect stored("command").text  = order.command
expect stored("panel").text    = order.panel
expect stored("tip").text      = string(order.tip)
expect stored("couriers").text = join(order.couriers, ", ")
expect stored("notices").text  = string(order.notices)

expect shownCountry.text         = order.country
expect country.expanded          = open == "list"
expect extras.expanded           = false
expect city.expanded             = false
expect menu.visible              = open == "menu"
expect tip.value                 = string(order.tip)
expect editor.visible            = editing
expect title.value               = draft.title  when editing
expect tab(order.panel).selected = true
expect panel.text                = panels[order.panel]
expect rows.name.text            = shown
expect rows.tick.checked         = map(shown, # in order.couriers)
expect previous.enabled          = leaf == 1
expect next.enabled              = leaf == 0

action Country(name in ["Argentina", "Côte d'Ivoire", "France", "Guinea", "Niger", "Zambia"])
  pre  idle || open == "list"
  do   select country, name
  post order.country = name
  post open = ""

action OpenList
  pre  idle
  do   click country
  post open = "list"

action CloseList
  pre  open == "list"
  do   press "Escape"
  post open = ""

action Extras(one in ["Gift wrap", "Insurance"], other in ["Insurance", "Tracking"])
  pre  idle
  do   select extras, one
  do   select extras, other
  do   press "Escape"
  post order.extras = toggled(toggled(order.extras, one), other)

action City(name in ["Bern", "New York", "São Paulo", "York"])
  pre  idle
  do   select city, name
  post order.city = name

// No calendar shows these days for a neighbouring month too.
action PickDay(number in 15..22)
  pre  idle
  do   click calendar
  do   click date(number)
  post order.day = order.day[:8] + string(number)

action DragTip(percent in [0, 50, 100])
  pre  idle
  do   drag tip, mark(percent)
  post order.tip = percent

action NudgeTip(key in ["ArrowLeft", "ArrowRight"])
  pre  idle
  do   click tip
  do   press key
  post order.tip = key == "ArrowLeft" ? max(order.tip - 10, 0) : min(order.tip + 10, 100)

action FillTip(percent in [0, 20, 70, 100])
  pre  idle
  do   fill tip, percent
  post order.tip = percent

action Edit
  pre  idle
  do   click edit
  post open  = "dialog"
  post draft = {title: order.title, priority: order.priority}

action Title(text in ["Lamps", "Tea & <cups>", ""])
  pre  editing
  do   fill title, text
  post draft.title = text

action Priority(name in ["Low", "Normal", "High"])
  pre  editing
  do   select priority, name
  post draft.priority = name

action Save
  pre  editing
  do   click save
  post order = with(order, draft)
  post open  = ""

action Cancel
  pre  editing
  do   click cancel
  post open = ""

action Escape
  pre  editing
  do   click title
  do   press "Escape"
  post open = ""

action OpenMenu
  pre  idle
  do   click actions
  post open = "menu"

action ClickCommand(name in ["Duplicate", "Print"])
  pre  open == "menu"
  do   click command(name)
  post open = ""
  post order.command = name

action SelectCommand(name in ["Archive", "Print"])
  pre  idle
  do   select actions, name
  post order.command = name

action Show(name in keys(panels))
  pre  idle
  do   click tab(name)
  post order.panel = name

action Sort
  pre  idle
  do   click byAge
  post sorting = (sorting + 1) % 3
  post leaf    = 0  when sortingTurnsBack

action Turn
  pre  idle
  do   click leaf == 0 ? next : previous
  post leaf = 1 - leaf

action Tick(row in indices(shown))
  pre  idle
  do   click rows[row].tick
  post order.couriers = toggled(order.couriers, shown[row])

action Notify
  pre   idle
  do    click notify
  post  order.notices = order.notices + 1
  check notice(order.notices).visible

action Wait
  pre   order.notices > 0
  do    wait 7s
  check !notice(order.notices).visible
