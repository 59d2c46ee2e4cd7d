// Material UI, with the grid and the date picker of MUI X.
use "order.spec"

widget shownCountry = combobox "Country"
widget extras       = combobox "Extras"
widget city         = combobox "City"
widget day          = textbox "Day"
widget sections     = css "[role=group]"
widget calendar     = button /^Choose date/
widget date(number) = xpath "//dialog//gridcell[. = {number}]"
widget byAge        = columnheader /Age/
list   rows         = css ".MuiDataGrid-row"
widget rows.name    = css "[data-field=name]"
widget rows.tick    = checkbox

define sortingTurnsBack = true
define written(iso)     = iso[5:7] + "/" + iso[8:] + "/" + iso[:4]

expect city.value = order.city
expect day.value  = written(order.day)

action FillDay(iso in ["2023-12-31", "2024-02-29", "2025-01-05"])
  pre  idle
  do   fill day, written(iso)
  post order.day = iso

action FillSections(iso in ["2023-12-31", "2024-02-29", "2025-01-05"])
  pre  idle
  do   fill sections, written(iso)
  post order.day = iso
