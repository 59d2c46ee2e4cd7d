// A screen that is entered from two places, one that is entered from that, and a finish.
screen Inbox   = heading "Inbox"
screen Message = heading "Message"
screen Compose = heading "Compose"
screen Attach  = heading "Attach"
state drafts = 0

action Open(row in 0..1) on Inbox
  goto Message
action Close on Message
  goto Inbox
action Write on Inbox, Message
  enter Compose
action Pick on Compose
  enter Attach
action Done on Attach
  leave
action Save on Compose
  pre  drafts < 2
  post drafts = drafts + 1
action Send on Compose
  leave
  finish when drafts == 2
