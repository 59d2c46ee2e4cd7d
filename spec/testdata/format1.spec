// Every statement of format 1. This file must keep loading.
app env("SHOP_URL", "shop.html")
option viewport = {width: 400, height: 800}
option timeout  = 5s
option headers  = {"X-Team": "qa"}
reset url "/reset"
reset command "clean --name 'a b'"
ready total.text != ""
avoid link /Log ?out/
ignore "Resize.*loop"

widget name       = textbox "Name" or id "name"
widget total      = status
widget add(item)  = button "Add {item}"
list   lines      = listitem
widget lines.drop = button

setup once
  do fill name, "Ann"
  do press "Enter"

state cart = []
define price = sum(cart,
	.price)

expect total.text = "$" + fixed(price, 2)
	when len(cart) > 0
invariant "a line for each item":
	len(lines) == len(cart)

action Add(item in ["tea", "milk"], cents in 1..500)
	weight 2.5
	within 3s
	pre  len(cart) < 3
	     && total.visible // a comment
	do   click add(item)
	do   scroll page, down
	do   wait 1s
	post cart = append(cart, {item: item, price: cents / 100})

action Drop(i in indices(cart))
	do    click lines[i].drop
	post  cart = without(cart, i)
	check len(lines) == old(len(lines)) - 1
