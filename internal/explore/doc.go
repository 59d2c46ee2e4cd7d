// Package explore tests an app with no spec: it works through the controls, measures what it reaches, and has each crash shrunk.
//
// # Moves
//
//   - Controls are the enabled widgets with a control's role, a pointer listener of their own, tabindex="0", or on Android clickable or
//     scrollable. Those behind a modal dialog are left out. One that turns out to be covered is skipped, and is neither an event nor a
//     failure. If it lies under a backdrop, the others under that are left out too.
//   - Fields get a value that fits their type, autocomplete, inputmode, label, name, placeholder, pattern, length, min, max and step. A
//     search field gets a word from the screen, and an address is under example.invalid. Files are not uploaded.
//   - It stays inside. It does not use a link, a form or a frame of another origin, unless --origins lists it. In Chromium, a script's
//     attempt to leave is stopped too, with a warning. On other devices it comes back with closetab or back. An app that goes on to another
//     origin as it starts, to log in say, is refused.
//   - avoid keeps it off the matching widgets, what is in them or around them, and their labels. It then presses Enter in no field of their
//     form. This holds while a crash is shrunk, too.
//   - At a dead end it closes the tab, goes back, presses Escape and waits, in that order. If none helps, the app starts anew.
//
// # The guided strategy
//
// guided gives each possible move a first estimate: high for a menu, an Add button or a form, low for Cancel, and higher near the first
// screen and where the control's listeners have unvisited code close by in the graph. It then goes by what the moves of the same role,
// class and build have reached.
//
//   - Ways. It remembers which moves each move brought on screen, also across clean starts, and takes the shortest known way to the best
//     that is left. It expects Back, Close and an emptied filter to bring back what was lost. Controls that differ only in a number, or in
//     their screen's heading, are each tried once the rest has been.
//   - Pages. It prefers a link to a kind of address that it has not seen: /issues/7 is like /issues/3, and /ada/wiki partly like
//     /grace/wiki. A control of the navigation, the header or the footer is tried once for the whole app. After a control changes the
//     page's language, the app starts anew.
//   - Forms. It fills the empty fields, repeats what is to be confirmed, makes names unique, ticks what is required, and sends the form. If
//     the app refuses, it reads which field is meant and what is wanted, such as a length, a range or an example, and tries up to four
//     times more. It reads complaints in English; in other languages it goes by the fields that are marked as wrong. Later it sends the
//     form empty, and with an odd value in one field.
//   - Guesses. It also tries what no control calls for, for as long as the app rewards it: double clicks and hovering on text, dragging,
//     keys, empty and odd values, reloading.
//
// # Staying signed in
//
// An app is signed in if a spec's setup, a storage state or --cookies starts it on a page that does not offer to sign in. This holds for
// every strategy, and for drafts.
//
//   - The app shows its sign-in form, or a link to it in place of a part of its bar: Starts anew, runs the setup again, avoids the control
//     that did it from then on, and warns.
//   - A control is named as signing out, and there is no setup: Leaves it alone, and warns.
//   - A control would delete the account, or change its password or the name that the setup typed: Leaves it alone, and warns.
//   - The setup or the given login no longer signs in: Exits 2, and names the likely control.
//   - The first start shows only the sign-in form: Exits 3 after a setup that typed a password, and 2 with a storage state or a session's
//     cookie.
//
// # Crashes
//
//   - Web. Fails the run: An uncaught exception, an unhandled rejection, a hang, a crashed tab, a 5xx reply of the app's site. Is a
//     warning: A console error, an exception whose whole stack is on another site.
//   - Android. Fails the run: A Java crash, an ANR or a native crash in the app's own processes.
//   - Desktop. Fails the run: A signal, a failing exit code, a hang, Python's uncaught exception.
//
// Each crash counts once by its fingerprint. On the web that is its kind, its message without numbers and quoted text, and the place that
// threw it. On Android it is the root cause with the app's top frames; an ANR's process, component and kind of reason; or the signal, the
// abort message without addresses, and the top frames. A new crash is shrunk and confirmed. Later strings go on past a known exception, and
// do not repeat a move that hung or ended the app.
//
// # Coverage
//
//   - controls. Counts: Those that were used. Out of: Those that were on screen. The like controls of a list's rows are one, as is a
//     control of the navigation on all pages, and numbers and typed text do not make a new one.
//   - events. Counts: Those that went to a control. Out of: All events.
//   - screens. Counts: Routes, each with its dialog or its first two headings. On Android, activities. Out of: Not known, but for Android
//     with --graph APK.
//   - functions, statements. Counts: Those that V8 saw run. Chromium only. Out of: Those of the scripts that were loaded.
//   - classes, methods, statements, services, receivers, providers. Counts: Those in AndroLog's lines. Out of: Those of the instrumented
//     APK given to --graph.
//
// Statements are counted as Istanbul counts them. V8 counts blocks, so the statements after one that throws count as run. Workers, and code
// that has no address, such as a compiled template, are left out. So is a script that cannot be parsed, with a warning. The paths in
// coverage.lcov are relative to the root of the site, or are those of the source map.
//
// Code is given with libraries and without. A library is a script of another site, a file under node_modules, bower_components, vendor or
// the like, one with a well-known name such as jquery.min.js, or a source in a source map's ignoreList. A bundle is split by its source
// map. Without one, all of it counts as the app's.
//
// On the web, the flow graph grows during the run. Each script of the app adds its functions and statements as it loads. A call is linked
// to the function that its variable stands for, or to the functions of its name if there are at most three. A control is linked to its own
// listeners, and after each use to the functions that ran with no known caller, which finds delegated handlers too. Listeners inside frames
// are found only in that second way.
package explore
