// A date picker whose text field takes a date, and Enter.

expect calendar.value = order.day

action FillDay(iso in ["2023-12-31", "2024-02-29", "2025-01-05"])
  pre  idle
  do   fill calendar, iso
  do   press "Enter"
  post order.day = iso
