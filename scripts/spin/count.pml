/*
 * Makes spin count, as failed assertions, the distinct ends of a model that defines EVENTS and FORGET.
 * With LENGTH an end is a whole string, which the state remembers. Without, it is the last transition alone.
 */
byte screen, from, action;
bool finished;

#ifdef LENGTH
byte length, string[LENGTH];
#define EVENT(number, argument, guard, effect) \
  :: d_step { (guard) && !finished && length < LENGTH; string[length] = 8 * number + argument; length++; effect }
#define END :: else -> break
#define KEEP skip
#else
#define EVENT(number, argument, guard, effect) :: d_step { (guard) && !finished; from = screen; action = number; effect }
#define END :: action > 0 -> break
#define KEEP d_step { FORGET; finished = false }
#endif

init {
  do
  EVENTS
  END
  od;
  skip;
  KEEP;
  assert(false)
}
