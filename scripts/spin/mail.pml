#define INBOX 0
#define MESSAGE 1
#define COMPOSE 2
#define ATTACH 3
byte drafts, depth, stack[4];
#define FORGET drafts = 0; depth = 0; stack[0] = 0; stack[1] = 0
#define ENTER(to) stack[depth] = screen; depth++; screen = to
#define LEAVE depth--; screen = stack[depth]; stack[depth] = 0
#define EVENTS \
  EVENT(1, 0, screen == INBOX, screen = MESSAGE) \
  EVENT(1, 1, screen == INBOX, screen = MESSAGE) \
  EVENT(2, 0, screen == MESSAGE, screen = INBOX) \
  EVENT(3, 0, screen == INBOX || screen == MESSAGE, ENTER(COMPOSE)) \
  EVENT(4, 0, screen == COMPOSE, ENTER(ATTACH)) \
  EVENT(5, 0, screen == ATTACH, LEAVE) \
  EVENT(6, 0, screen == COMPOSE && drafts < 2, drafts++) \
  EVENT(7, 0, screen == COMPOSE, LEAVE; finished = (drafts == 2))
#include "count.pml"
