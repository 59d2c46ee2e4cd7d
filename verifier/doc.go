// Package verifier steps a spec's model and a device together, and records where they part.
//
// # A walk
//
//   - judge: Holds the model. It admits the event and works out its inputs, and afterwards compares the snapshot with the prediction.
//   - driver: Holds the device. It gives the inputs and lets the app settle. Its sieve tells the app's own crashes from others.
//   - disturber: Takes the turn through those two, and works the device's Gate. While a request is held, turns join a spec.Race, which is
//     judged once all is at rest. After a failed one the judge holds a spec.Possible, a set of states.
//   - Observers: See the judged turn: traffic properties, which may fail it, then screens and coverage.
//   - recorder: Writes it down as a step, with its secrets masked.
//
// What looks wrong is read again, for as long as the walk's patience says: until the timeout in a search and in the replay that confirms,
// and only until the app is at rest in a candidate.
//
// Strings that run side by side are coroutines, which give way only while a device is awaited, so nothing in the verifier needs a lock.
// gen.Dealer chooses each string on the model before the next begins, and strings end in the order they began. That is why workers change
// neither the strings nor the failure that is reported.
//
// Under diff the same walk drives the new build, and has one more part, the twin. It gives each input to the old build's counterpart of the
// widget, and as the first observer it compares the two in the judge's place. The old build is a second driver, or the playback of a
// recording. A string does not end at a difference: the twin keeps those moments, and the review then runs the string again, learns the
// noise, shrinks what is left through the same gate as any failure, and has a confirmation try every other explanation. The ledger holds
// what the run knows: noise, causes that are reported, and accepted ones.
//
// # Confirming
//
// A failure is replayed five times before it is reported: on the real clock until it has failed there once, and then as the search ran. A
// slow one that repeats every time gets as few as two replays. Where the run has sent only GET requests, and the spec has no reset or
// setup, the first of them runs in a second browser while the string is still being shrunk.
//
//   - All fail: fail.
//   - Some fail: flaky, with the count: "failed in 3 of 5 replays". It is shrunk too, with up to ten tries of each candidate. The exit code
//     is 1.
//   - None fails, and the search was skipping time: A warning. The run continues on the real clock.
//   - None fails in that way, and one fails in another: That other failure is investigated, on the real clock.
//   - None fails, and skipping cannot be the reason: flaky: "failed in 0 of 5 replays".
//
// With --keep-going, failures that break the same rule in the same action count as one, and so do exceptions with the same message and
// origin. Each is reported once, with the number of strings that met it, and later strings avoid the events that lead to it. A failure at
// launch still ends the run, since every string would meet it.
//
// # Disturbed requests
//
// Each is about the event's first request. with its second reply lost is about another, up to the ninth. If no such request comes, the
// event runs undisturbed, and a replay warns of that. Requests that are due together are released newest first. Nothing sleeps, so a run
// repeats exactly.
//
// The requests that count are the fetch and XMLHttpRequest calls that follow from the event's inputs, to the app's own site or one in
// --origins. These pass untouched:
//
//   - scripts, style sheets, fonts and pictures, also when fetch gets them;
//   - documents, beacons, WebSockets, stubs, and all of reset and setup;
//   - polls, a worker's requests, and those that start more than 500 ms after the input, unless the event has a do wait;
//   - those that a service worker answers.
//
// What a new page asks as it loads may fail, and is never held.
//
// The next event waits, and the request is released first, where a person could not make it or might mean something else by it:
//
//   - its widget is absent, disabled, covered or inside aria-busy="true";
//   - it reloads, visits, goes back, waits or is a check;
//   - its screen does not show yet, or it picks a list's item that is about to move;
//   - it reads a value that the app does not show yet and that it does not set itself, as Delete does after Open;
//   - its pre, post or do reads something that only the app could tell.
//
// An overlapped event may count as not done if it started no request and changed nothing that the spec compares, or if it is the same as an
// event that does not show yet. A repeated input must have the outcome of the event once or, where the model allows it twice, twice. Of
// events that overlap, only the last has its check lines judged.
//
// After a failed request the model holds a set of states, which each snapshot narrows. The app may show the event as done or as not done,
// and may keep or clear what was typed. guispec closes a dialog that came with the failure, and lets timers of up to 10 s run, so that the
// app can try again by itself. These fail:
//
//   - An uncaught exception or an unhandled rejection: At once.
//   - A compared widget shows what belongs neither to the event done nor to it not done, such as "undefined" or a spinner: At once. An
//     error message counts only in a widget that the spec compares. A blank does not count, nor does a page that failed to load.
//   - The button stays disabled or busy: At once.
//   - The same event again, or another, does not work or is covered: At that event.
//   - What showed as done is gone, or is there twice: After a reload.
//
// An event has stopped halfway if it shows in part, or shows as not done after earlier inputs other than fill, as with an editor that stays
// open. guispec then gives its last input again, or presses a Retry button that came with the failure, and expects it done. It also presses
// that button if the first one stays disabled.
//
// Some outcomes prove nothing. After a lost reply that showed as not done, the server and the screen differ until a reload, and later
// events act on a mixture. The same holds of an event that shows in part, of data that a failed read never brought, and of a page that was
// left while its request was held. A mismatch there ends the string as *undecided*. That fails nothing, and the report counts it. A crash
// always fails.
//
// A replay warns if its last event is undecided, and exits 2 if more were to follow, or if the spec does not allow the next one after what
// the app made of the failure.
//
// # Properties of the traffic
//
//   - requests. Counts: HTTP requests, each redirect, and WebSockets. Comes from: DevTools.
//   - failed. Counts: Those that got a status of 400 or more, broke off, or were cancelled. Comes from: DevTools.
//   - sentBytes, receivedBytes. Counts: Bodies as transferred and WebSocket messages, without headers. A reply from the cache has none,
//     even if it was revalidated. Comes from: DevTools.
//   - The same, of net() in a run with a capture. Counts: TCP and UDP payload, with headers and encryption. Comes from: The capture.
//   - sentPackets, receivedPackets. Counts: Packets, of net() only. Comes from: The capture.
//
// DevTools means Chromium without --webdriver. It sees the requests of pages, frames and workers. One that a service worker passes on
// counts once, and one that it answers itself counts as from the cache. A counter or a probe that the run cannot supply is an error before
// the first string, with exit code 2.
//
// A packet is sent if it comes from the side that opened its connection, or, where the capture missed that, from the higher port. A run
// ends with exit code 3 if tcpdump loses packets. A string from whose time a file has no packet is not judged, and gets a warning. A
// capture from another machine needs that machine's clock to agree with this one's.
//
// The rate is that of Student's t, since the two figures are estimates, and it assumes that the values are normal. guispec warns when the
// Shapiro-Wilk test rejects that at 5%. Times often have a long tail, and false alarms are then more frequent: raise the threshold, or
// state the property in bytes or requests.
//
// check --trace judges the spec's properties, as they are now, on a saved trace, and exits as a run would. It judges every interval,
// shrinks nothing, and writes reports only with --out. --pcap and a csv: probe add what was recorded beside the run, and --calibrate works
// too. For conditions, a trace holds the model's state and the widgets that properties read, if the spec had a property then. One that
// reads anything else, or secret(), unique() or worker(), exits 2. A run judges URLs as they were, and check as the trace has masked them.
//
// Properties are not judged after a string's first disturbance.
package verifier
