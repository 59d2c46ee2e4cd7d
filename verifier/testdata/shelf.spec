reset url "/reset"

widget title      = textbox "Title"
widget add        = button "Add"
widget find       = searchbox "Find"
widget name       = textbox "Name"
widget notice     = alert
list   rows       = listitem
widget rows.mark  = checkbox
widget rows.title = css "span"
widget rows.edit  = button "Edit"

ready len(rows) == 2

state books = [{title: "Emma", read: false}, {title: "Dune", read: false}]
state query = ""
define found = filter(indices(books), books[#].title contains query)

expect rows.title.text   = map(found, books[#].title)
expect rows.mark.checked = map(found, books[#].read)

action Type(text in ["Kim", "Ulysses"])
  do   fill title, text
  post title.value = text

action Add
  say  "I add it"
  pre  title.value != "" && len(books) < 6
  do   click add
  post books = append(books, {title: title.value, read: false})
  post title.value = ""

action Find(text in ["m", "u", ""])
  pre  text != query
  do   fill find, text
  post query = text

action Mark(row in indices(found))
  do   click rows[row].mark
  post books[found[row]].read = !books[found[row]].read

action Rename(row in indices(found))
  pre  query == ""
  do   click rows[row].edit
  do   fill name, "Momo"
  do   press "Enter"
  post books[row].title = "Momo"

action Reload
  do   reload
  post title.value = ""
  post query = ""
