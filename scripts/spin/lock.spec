// A parameter that depends on the one before, a transition that lies deep, and one that can never be taken.
screen Locked = heading "Locked"
screen Open   = heading "Open"
screen Alarm  = heading "Alarm"
state dial  = 0
state wrong = 0

action Turn(low in 1..2, high in low..2) on Locked
  post dial = (dial + low * high) % 7
action Try on Locked
  post wrong = wrong + 1  when dial != 6
  goto Open   when dial == 6
  goto Alarm  when dial != 6 && wrong == 2
action Shut on Open
  post dial = 0
  goto Locked
action Force on Open
  pre  dial != 6
  goto Alarm
action Call on Alarm
  finish
