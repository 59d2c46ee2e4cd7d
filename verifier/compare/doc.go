// Package compare tells how two builds of an app differ, given what each shows at one moment. It knows no device and no spec.
//
// A View keeps of a tree what a person meets. Compare pairs the widgets of two views and lists their changes.
// Noise learns what varies between two runs of one build, and takes that out of a change.
//
// # What is compared
//
// After every event, and 5 s after the last on a skipped clock:
//
//   - Roles, names, texts, values, a select's options, placeholders, tooltips and heading levels.
//   - Disabled, checked, selected, expanded, required, read-only, invalid, current, and the focus.
//   - Which widgets there are, and their order.
//   - The title, dialogs, the address and links' targets.
//   - A crash or a 5xx reply that only one build has, and a widget that only one lets you use.
//   - The names and contents of downloads, in Chromium.
//
// Not compared:
//
//   - Wrappers, classes, ids, how a text is cut into elements, and what is hidden.
//   - The value that a checkbox or an option would send.
//   - Paragraphs and emphasis, which are a matter of looks; a landmark, list or table role that a wrapper has gained; where a dialog stands
//     in the page.
//   - The app's own origin, folder and query, hashes in file names, and links to an id.
//   - A crash's words. One that both have is a warning.
//   - Requests, storage, the console, and what a closed shadow root holds.
//
// With looks, it also finds a widget that moved, changed size, is cut off, overlaps another or is scrolled, and a change of colour, font,
// decoration, background, border, shadow, opacity or picture. A text is placed by its letters and a box counts only if it is painted, so
// another way to the same layout is no difference. What a change has pushed or stretched is not reported. A change of looks counts only if
// pixels differ where it is.
//
// The pixels in view are compared on each *new screen*: one with a page, a picture or a kind of widget in a state that was not seen before.
// Smoothing, a shift by one pixel, the caret and running animations do not count. Of a widget that is animated or has other words, only
// colours, font sizes and the place are compared. A desktop program or a phone has boxes and pixels, and no styles.
//
// Changes with one cause are one difference: the same words or the same style anywhere, and all that one event did to the data. What shows
// only after that is listed under it.
//
// # Noise
//
// Both builds get the same Math.random numbers, drawn anew for each input, and the same date. crypto is left alone, since what it makes may
// be a key or a visitor's id.
//
// Before a difference is reported, its string runs at least five more times on both builds: on servers that were prepared anew, with each
// build going first, with other random numbers, and on the real clock, where a build that is only late has --timeout to catch up. Then:
//
//   - It is the same each time: A difference.
//   - Part of a text varies between two runs of one build: Noise. That part is masked from then on, as in Saved 3 notes at 09:34:▒, and the
//     rest is still compared.
//   - Some run does not show it: Listed as not repeated. After three such strings it is masked. If the builds stay apart after it, that
//     part of the string is untested.
//   - It goes with the random numbers, and is gone when all of them are nearly equal: Noise: one build only draws more of them.
//
// # Against a recording
//
// The folder holds each string twice, so that its noise can be told, with a tree and a screenshot for every event; secrets are masked. It
// also names the spec, the viewports, --device, --locale and --timezone, which the later run takes over. A new recording replaces the
// folder's only once it is whole. Its recording.json has "format": 1.
//
//   - Only the recorded strings run, so a new control is reported and not used, and a string is cut at its difference and not shrunk.
//   - The page is given the recording's date. A server's own dates and ages are masked where each tells the time of its run; those that are
//     spelt out must be English.
//   - Whatever goes with random numbers is masked.
//   - Looks are left out, with a warning, under another major version of the browser. Record and compare with the same fonts.
package compare
