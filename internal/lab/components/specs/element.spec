// Element Plus.
use "order.spec"
use "typed-day.spec"

widget shownCountry = css "section > form > :first-child .el-select"
widget extras       = combobox "Extras"
widget city         = textbox "City"
widget calendar     = combobox "Day"
widget date(number) = xpath "//dialog//*[@tag = 'td'][. = {number}]"
widget byAge        = columnheader /^Age/
list   rows         = css ".el-table__row"
widget rows.name    = css "td:nth-child(2)"
widget rows.tick    = checkbox

define sortingTurnsBack = false

expect city.value = order.city
