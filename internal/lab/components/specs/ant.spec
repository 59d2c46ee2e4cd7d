// Ant Design.
use "order.spec"
use "typed-day.spec"

widget shownCountry = css ".ant-select:has(#country)"
widget extras       = combobox "Extras"
widget city         = combobox "City"
widget calendar     = textbox "Day"
widget date(number) = css "td[title$='-{number}']"
widget byAge        = columnheader "Age"
list   rows         = css ".ant-table-row"
widget rows.name    = css "td:nth-child(2)"
widget rows.tick    = checkbox

define sortingTurnsBack = false

expect city.value = order.city
