#define LOCKED 0
#define OPEN 1
#define ALARM 2
byte dial, wrong;
#define FORGET dial = 0; wrong = 0
#define EVENTS \
  EVENT(1, 0, screen == LOCKED, dial = (dial + 1) % 7) \
  EVENT(1, 1, screen == LOCKED, dial = (dial + 2) % 7) \
  EVENT(1, 2, screen == LOCKED, dial = (dial + 4) % 7) \
  EVENT(2, 0, screen == LOCKED, screen = (dial == 6 -> OPEN : (wrong == 2 -> ALARM : LOCKED)); wrong = (dial == 6 -> wrong : wrong + 1)) \
  EVENT(3, 0, screen == OPEN, dial = 0; screen = LOCKED) \
  EVENT(4, 0, screen == OPEN && dial != 6, screen = ALARM) \
  EVENT(5, 0, screen == ALARM, finished = true)
#include "count.pml"
