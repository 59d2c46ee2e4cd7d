// A domain that follows the state, a goto with a when, and a screen with no way out.
screen Shelf  = heading "Shelf"
screen Cart   = heading "Cart"
screen Paid   = heading "Paid"
screen Denied = heading "Denied"
state items = []

action Add(price in [1, 2, 3]) on Shelf
  pre  len(items) < 3
  post items = append(items, price)
action Look on Shelf
  pre  len(items) > 0
  goto Cart
action Remove(row in indices(items)) on Cart
  post items = without(items, row)
  goto Shelf when len(items) == 1
action Pay on Cart
  goto Paid   when sum(items) <= 6
  goto Denied when sum(items) > 6
action Again on Paid
  post items = []
  goto Shelf
