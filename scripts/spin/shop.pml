#define SHELF 0
#define CART 1
#define PAID 2
#define DENIED 3
byte count, first, second, third;
#define FORGET count = 0; first = 0; second = 0; third = 0
#define ADD(price) first = (count == 0 -> price : first); second = (count == 1 -> price : second); third = (count == 2 -> price : third); count++
#define SHORTEN third = 0; count--; screen = (count == 0 -> SHELF : CART)
#define EVENTS \
  EVENT(1, 0, screen == SHELF && count < 3, ADD(1)) \
  EVENT(1, 1, screen == SHELF && count < 3, ADD(2)) \
  EVENT(1, 2, screen == SHELF && count < 3, ADD(3)) \
  EVENT(2, 0, screen == SHELF && count > 0, screen = CART) \
  EVENT(3, 0, screen == CART && count > 0, first = second; second = third; SHORTEN) \
  EVENT(3, 1, screen == CART && count > 1, second = third; SHORTEN) \
  EVENT(3, 2, screen == CART && count > 2, SHORTEN) \
  EVENT(4, 0, screen == CART, screen = (first + second + third <= 6 -> PAID : DENIED)) \
  EVENT(5, 0, screen == PAID, FORGET; screen = SHELF)
#include "count.pml"
