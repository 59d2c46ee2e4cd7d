// Package gen chooses events: the strategies that search, the shrinker, and the
// .events files that record strings. It works on the model and knows no device.
//
// # Shrinking
//
// The shrinker tries these, in order:
//
//   - with a server, only the last few events, behind a short way to them that the model finds;
//   - the string without detours that return to an earlier state;
//   - a shorter way to a similar state;
//   - the string without a run of events, one event or a pair, with later indexes into a list repaired;
//   - arguments nearer the start of their domains, and other events in an event's place.
//
// A candidate runs only if the model allows it and no earlier run has settled it. It is accepted if it is smaller and fails in the same
// way: it breaks the first rule that the longer string broke, or at least half of them.
//
// # The exhaustive strategy
//
// It runs each string that the model allows and that cannot be extended, because it has --length events, has met a finish, or is at a dead
// end. Shorter strings are their beginnings, and are not run apart. The order is that of the spec, and the seed plays no part.
//
// It prints the count first. Equal states are counted once, so a small model gives an exact count at any length. Where there are too many
// to count, it prints a lower bound. It holds one string at a time. A run that --cases or --time cuts short is listed as untested.
//
// Where a guard reads a value that the model does not predict, the count takes the event as possible. If the app then rules it out, the
// string ends there and those with the same beginning are left out, except in a shard. A domain that reads such a value is taken from the
// first snapshot, so values that appear later are missed, and the search is listed as untested.
//
// # The transitions strategy
//
// A transition is a screen, an action and the screen that it leads to, so a leave has one for each screen that it can return to. In a spec
// with no screens, it is an action with the whens that the model knows it to take.
//
// guispec finds them in up to 100,000 steps on the model, with up to 50 events of an action in each state. For each string it plans 40
// tours that always go to a nearest transition still to be taken, and runs the one that takes the most in the fewest events. Where the app
// decides the outcome, it plans again, and gives a transition up after eight misses. Those it missed, and those that the spec spells out
// and the model never reaches, are listed as untested.
//
// # Disturbed searches
//
// The search learns each action's requests as it runs it undisturbed. It then tries each disturbance and each pair of actions, the least
// tried first, and first those whose requests or widgets meet. After a disturbed write it often tries the event again, and reloads. So the
// strings depend on what the app did, and with several workers on their timing.
package gen
