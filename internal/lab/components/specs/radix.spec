// Radix, with what shadcn adds to it: cmdk, react-day-picker and TanStack Table.
use "order.spec"

widget shownCountry = css "#Country > :first-child"
widget extras       = button "Extras"
widget city         = combobox "City"
widget calendar     = button "Day"
widget date(number) = css "[data-day$='-{number}'] button"
widget byAge        = button "Age"
list   rows         = css "[aria-label=Couriers] tbody tr"
widget rows.name    = css "td:nth-child(2)"
widget rows.tick    = checkbox

define sortingTurnsBack = false

expect city.text     = order.city
expect calendar.text = order.day
