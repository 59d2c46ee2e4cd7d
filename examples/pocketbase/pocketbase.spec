// The admin pages of PocketBase: the records of two collections.

use "server.spec"

// The list of records

screen List = css "body:not(.overlay-active) .table-wrapper"

widget collection(name) = css ".sidebar-list-item[title='{name}']"
widget heading          = css ".breadcrumb-item:last-child"
widget newRecord        = css ".page-header .btn-expanded"
widget search           = css ".searchbar .cm-content"
widget clearSearch      = button "Clear"
widget byName           = css "th.col-field-name"
widget tickAll          = css "thead .bulk-select-col label"
widget tickedCount      = css ".bulkbar strong"
widget deleteTicked     = button "Delete selected"
widget yes              = button "Yes"

list   rows           = css "tr.row-handle"
widget rows.box       = checkbox
widget rows.boxLabel  = css ".bulk-select-col label"
widget rows.title     = css ".col-field-name"
widget rows.price     = css ".col-field-price"
widget rows.size      = css ".col-field-size"
widget rows.available = css ".col-field-available"

state menu    = {
  drinks: [
    {name: "Café noir", price: 2, size: "small", available: true},
    {name: "Tea", price: 4.5, size: "large", available: false}],
  snacks: [{name: "Scone", price: 4.5, size: "small", available: true}]}
state current = "drinks"
state query   = ""
state order   = "newest"
state ticked  = []  // names

define records = menu[current]
define found   = filter(records, query == "" || (query == "price > 3" ? .price > 3 : lower(.name) contains query))
define shown   = order == "newest" ? reverse(found) : sortBy(found, .name, order)

// What the server holds, whatever the page shows or hides.
define stored = map(fetch("/api/collections/" + current + "/records?sort=@rowid").items,
  ({name: .name, price: .price, size: .size, available: .available}))

expect heading.text        = current
expect total.text          = "Total found: " + string(len(shown))
expect rows.title.text     = map(shown, .name)
expect rows.price.text     = map(shown, string(.price))
expect rows.size.text      = map(shown, .size == "" ? "N/A" : .size)
expect rows.available.text = map(shown, .available ? "True" : "False")
expect rows.box.checked    = map(shown, .name in ticked)
expect tickedCount.text    = len(ticked) > 0 ? string(len(ticked)) : ""

action Show(name in keys(menu)) on List
  pre  name != current
  do   click collection(name)
  post current = name
  post query   = ""
  post order   = "newest"
  post ticked  = []

// A word is also looked for in the random ids, which never hold an é.
action Search(text in ["café", "price > 3"]) on List
  pre  text != query
  do   fill search, text
  do   press "Enter"
  post query  = text
  post ticked = []

action ClearSearch on List
  pre  query != ""
  do   click clearSearch
  post query  = ""
  post ticked = []

action Sort on List
  do   click byName
  post order  = order == "desc" ? "asc" : "desc"
  post ticked = []

action Reload on List
  do   reload
  post ticked = []

action Tick(row in indices(shown)) on List
  do   click rows[row].boxLabel
  post ticked = shown[row].name in ticked ? filter(ticked, # != shown[row].name) : append(ticked, shown[row].name)

action TickAll on List
  pre  len(shown) > 0
  do   click tickAll
  post ticked = len(ticked) == len(shown) ? [] : map(shown, .name)

action DeleteTicked on List
  pre   len(ticked) > 0
  do    click deleteTicked
  do    click yes
  post  menu[current] = filter(records, .name not in ticked)
  post  ticked = []
  check stored == records

// The form of one record

screen Form = css ".record-panel"

widget nameField    = css ".record-panel textarea"
widget priceField   = css ".record-panel input[type=number]"
widget sizeField    = css ".record-panel .selected-container"
widget choice(name) = menuitem "{name}"
widget toggle       = css ".record-panel input[type=checkbox]"
widget toggleLabel  = css ".record-panel .form-field-toggle label"
widget error        = css ".help-block-error"
widget save         = css ".record-panel [type=submit]"
widget cancel       = button "Cancel"
widget more         = button "More record options"

define blank = {name: "", price: 0, size: "", available: false}

state form    = blank
state editing = -1  // index into records, or -1 for a new one
state refused = false

define changed = form != (editing < 0 ? blank : records[editing])
define taken   = any(indices(records), # != editing && records[#].name == form.name)
define filled  = form.name != "" && form.price >= 0
define valid   = filled && !taken

expect nameField.value  = form.name           on Form
expect priceField.value = string(form.price)  on Form when form.price != 0
expect sizeField.text   = form.size == "" ? "- Select -" : form.size  on Form
expect toggle.checked   = form.available                              on Form
expect save.enabled     = editing < 0 || changed                      on Form
expect error.text       = refused ? "Value must be unique." : ""      on Form

action New on List
  do   click newRecord
  post form    = blank
  post editing = -1
  post refused = false
  goto Form

action Open(row in indices(shown)) on List
  do   click rows[row].title
  post form    = shown[row]
  post editing = findIndex(records, .name == shown[row].name)
  post refused = false
  goto Form

action Name(text in ["Tea", "Café noir", "Café <b>crème</b>", ""]) on Form
  pre  text != form.name
  do   fill nameField, text
  post form.name = text
  post refused = false

action Price(amount in [3, 12.5, -1]) on Form
  do   fill priceField, amount
  post form.price = amount

action Size(name in ["small", "large"]) on Form
  do   click sizeField
  do   click choice(name)
  post form.size = name

action Toggle on Form
  do   click toggleLabel
  post form.available = !form.available

action Save on Form
  pre   editing < 0 || changed
  do    click save
  post  menu[current]          = append(records, form)  when valid && editing < 0
  post  menu[current][editing] = form                   when valid && editing >= 0
  post  ticked  = []     when valid
  post  refused = taken  when filled
  check stored == records
  goto  List  when valid

// A new record counts as changed once a field was touched, also if that was put back.
action Cancel on Form
  do    click cancel
  do    click yes  when changed || editing < 0 && yes.visible
  check stored == records
  goto  List

action Delete on Form
  pre   editing >= 0
  do    click more
  do    click choice("Delete")
  do    click yes
  post  menu[current] = without(records, editing)
  post  ticked = []
  check stored == records
  goto  List
