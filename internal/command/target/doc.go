// Package target opens what a spec or the command line calls the app, as a device.
//
// What follows is how each device behaves, beyond what docs/devices.md says.
//
// # Browsers
//
// It looks on PATH for the headless shell, then for a full browser, then in the usual folders of macOS and Windows. --browser names one,
// and --headed passes over the shell. As root it adds --no-sandbox, without which Chromium does not start.
//
// The browser gets a temporary profile and talks over a pipe, so it ends even if guispec is killed. Only then is the profile left behind; a
// later run removes it after a day. The apps of one spec share a browser, each in contexts of its own.
//
// Each string starts with no cookies, storage, service workers, history or window name, and with an empty clipboard. While the clock is
// skipped, guispec clears and reuses the tab, which keeps compiled scripts and so loads about twice as fast. It takes a new browser context
// instead after a string that opened a second tab or origin, sent a beacon, ran a service worker, or got data that the HTTP cache may keep,
// and always on the real clock. Unless the browser is headed or attached, the next context is then made while the string runs.
//
// setup once keeps all cookies, and the page origin's local, session and IndexedDB storage. If IndexedDB holds a value that cannot be
// copied, such as a CryptoKey, nothing is kept and setup runs for every string.
//
// # Input in a browser
//
// Clicks and keys are trusted events at the widget's place. First the widget is scrolled into view and hit-tested, through every frame
// around it. One that is covered, disabled, read-only or out of reach is tried again until --timeout, and then fails the step with the
// reason, such as covered by div#veil.
//
// A target may move or be rebuilt between the hit test and the click. The page's background timers stand still for that moment, and a click
// that would still land elsewhere is stopped before the page sees it, and aimed again. The app never gets an input twice.
//
//   - A text of more than 64 characters: The last 64 are keystrokes, and the rest is inserted as by pasting. So is a control or private-use
//     character.
//   - Date, time, colour and range fields; <select> as a list box, with appearance: base-select or on macOS: The value is set and announced
//     with untrusted input and change events.
//   - A question before leaving the page: Accepted, unless the next do is accept or dismiss, or the action's outcome reads page.dialog,
//     which is then Leave site?.
//   - Typing: Between two keys the page's timers of up to 50 ms run, and after the click into a field those of up to 150 ms. On the real
//     clock, WebDriver only leaves a frame between keys.
//   - A masked field: Keys go where the page has put the caret, if only the mask's pattern or a number's unit follows it. fill selects a
//     value that was entered before.
//   - An editor with an EditContext or a hidden text area, such as Monaco: fill first presses Control+A, and type Control+End; on macOS,
//     Meta+A and Meta+ArrowDown.
//   - A code editor: one of those, or a multi-line contenteditable with spell-checking off, such as CodeMirror: fill offers the text in an
//     untrusted paste event, so that no bracket is closed and no line indented. An editor that leaves the event alone gets keys, and type
//     always gives keys.
//   - A date or time field with a spinbutton for each part: fill on the group types each number or word into its part, in the order shown:
//     "3/5/2024".
//   - A group of three or more text boxes, as for a one-time code: fill on the group gives each box its character, number or word, and type
//     begins in the first empty box.
//   - A slider that the page draws: fill presses ArrowUp or ArrowDown until aria-valuenow is the number, or ArrowRight and ArrowLeft if
//     those do nothing. Another thumb may cover it.
//   - An open item of a tree or a menu: The pointer goes to its own row, above the items inside it.
//   - An input that is kept out of sight behind what the page draws for it: The pointer goes to the element around it, or to the label of a
//     checkbox, radio button or file input.
//   - A frame or a box around one field or editor: If the click on it focuses no field, fill and type go to the one inside.
//   - A click in a popup that the pointer is not in yet: The pointer moves in, and rests for the timers of up to 300 ms that this sets.
//   - A widget under a toast: The pointer leaves the toast, and up to 10 s pass on the page's clock. A toast is a floating box of at most
//     half the view that is a live region, or has toast, snackbar or notification in its class.
//   - drag: If the press sets a timer of up to 1 s, the pointer rests until that has fired. So a drag that starts after a hold works, and a
//     long-press menu on the same widget opens. The goal is found again after a fifth of the way, and the pointer rests on it for a frame
//     and for timers of up to 60 ms. Between items of one list it ends 2 px past the goal's middle.
//   - Keys held during a click or a drag: They go down before it and up after it. Firefox refuses doubleclick with Control, which its
//     driver cannot give.
//   - upload: Also answers showOpenFilePicker, with the handle of a copy in the origin's private file system. It does not drop the file, so
//     a drop zone must also open a chooser.
//   - A download: Starts, and is not saved. A tab that was opened for it closes.
//   - swipe: A touch gesture on any screen. Clicks are mouse clicks, also with --device phone.
//
// select clicks the widget unless its list is open. The list is what the widget holds or names in aria-controls or aria-owns, or else what
// the click made appear, fade in or unfold. If the click closed it instead, a second follows. The option is an option, menu item or
// treeitem of that name, or else a row that shows just that text, apart from icons, badges and text-transform. A widget that is itself a
// scrolling box of rows counts as open. The option of a datalist is typed.
//
// If it is not there, guispec scrolls through the whole list, by its vertical or horizontal scroll bar or else by the wheel in both
// directions. Where the widget or its list has a text field, it types the option's name there after eight pages. Options that come late get
// --timeout, and that again each time the list grows, up to 20 times.
//
// Each app of each string has a clipboard of its own, which its tabs and frames share. navigator.clipboard reads and writes it with no
// prompt, and so do Control+C, Control+X, Control+V and execCommand("copy"). It holds text, HTML and pictures.
//
// The machine's clipboard is never read, though a copy by keys in a headed browser also lands there. The paste event is trusted. The
// beforeinput that follows is not. Without WebDriver BiDi, what a page copies as it leaves is lost.
//
// # What a browser awaits
//
// After an input, each of these is awaited up to a limit:
//
//   - A navigation, until its document is parsed: --startup, after which the page counts as hung.
//   - fetch, XMLHttpRequest, scripts, style sheets, frames, IndexedDB, file reads, a WebSocket's opening: --timeout.
//   - The status of a beacon, an image, a font, media, an EventSource or a worker's request, at the app's origin or one of --origins:
//     --timeout. An address that stays silent is not awaited again.
//   - One-shot timers and animation frames: 500 ms of them, skipped.
//   - CSS transitions and animations that do more than change a colour: 1 s each, skipped.
//   - A view transition, within a document or between two: --timeout, skipped.
//   - The answer to a message to a worker or a WebSocket: 250 ms. A peer that stays silent is not awaited again until it speaks.
//
// Work that starts in an interval, or in a callback of an earlier input, is background. A request that is still open when loading ends
// costs --timeout once, and is not awaited in later strings. So a long poll holds up only the first load.
//
// Skipping moves Date, performance.now() and event times, and fires every timer that falls due on the way. It does not move a worker's
// clock or a server's. For that reason a failure that skipping could have caused is reported only if it repeats on the real clock, in a new
// context. An app that does not become ready on the skipped clock is started on the real one from then on.
//
// An uncaught exception or unhandled rejection in the page, a frame or a worker fails the step, except the browser's own for a view
// transition that it left out. So does a tab that crashes, or that does not answer for --timeout and four more seconds. If nothing listens
// at the app's address any more, the run ends with exit code 3.
//
// A reply with a status from 500 to 599 from the app's own site, to a page, a frame or a worker, fails the step too. What the browser asks
// for by itself, such as an icon or a manifest, does not count, and a beacon that is answered after its page has gone is not seen. If the
// app's first page has such a status, the app cannot be reached, which is exit code 3.
//
// # A browser's tree
//
// A script in an isolated world reads the page, so pages that replace Promise, JSON or DOM methods do not disturb it. It sees through open
// shadow roots and into frames of any origin, sandboxed or not. Shadow trees appear as they are drawn: a slotted element is inside its
// <slot>, which matters for > in CSS selectors. Closed shadow roots and canvases are opaque.
//
// Roles and names follow Chromium's accessibility tree; make test-apps compares them on TodoMVC, JSONEditor, Swagger UI, SurveyJS and
// TiddlyWiki. It follows that a table's row has no name outside a grid, and that contenteditable alone does not make a textbox. Unlike in
// that tree, a visible widget under aria-hidden keeps its role and name, <summary> is a button, and date fields are textboxes. A name
// includes the text of ::before and ::after, and follows text-transform. A selector that matches nothing is tried on the names without
// those, so "Username" finds Username *, and "Save" finds SAVE.
//
// --origins holds for pages, frames, pop-ups and every kind of worker, and for WebSockets and WebTransport, which fail as if refused. ws://
// counts as http://, and wss:// as https://. Speculation rules in a page are turned off. It is no firewall: WebRTC, and what the browser
// loads for a Speculation-Rules or reporting header, are not filtered.
//
// # WebDriver
//
// A Grid may queue a request for five minutes, and guispec waits that long for each session. Sessions are closed at the end, also after an
// interrupt. If one is lost, its string runs again in a new one. Messages leave out the URL's user, password and query, and the values of
// capabilities whose names hold key, token, secret, passw, credential or auth.
//
// guispec uses WebDriver BiDi where the server offers it, as geckodriver, chromedriver and Grid do. Otherwise it warns once and injects its
// scripts after each load. {"webSocketUrl": false} in the capabilities forces that, for a proxy that passes no WebSocket. A server that
// refuses guispec's own capabilities is asked again with older ones: geckodriver 0.36 keeps BiDi that way.
//
//   - A clean app for each string. With BiDi: A new user context. Classic: A new session.
//   - Clock. With BiDi: Skipped. Classic: Real.
//   - Errors, requests and timers while a page loads. With BiDi: Seen. Classic: Not seen.
//   - Replies with a status of 500 to 599. With BiDi: All, except a page's icon. Classic: Those that the page can see: none to a worker,
//     and none from another origin without CORS. A form, and a fetch that began during loading, are named GET.
//   - Downloads. With BiDi: Not saved. Classic: Not saved by Chrome, Edge and --browser firefox.
//   - The tree while a dialog is open. With BiDi: As it was when the dialog opened. Classic: As it was before the input.
//   - A question before leaving the page. With BiDi: As in Chromium. Classic: The server accepts it. A spec that answers it ends the run
//     with exit code 3.
//   - setup once. With BiDi: Keeps cookies and storage. Classic: Runs before every string.
//   - --locale, --timezone, --headers, --cookies, --origins. With BiDi: Honoured. Classic: Refused.
//   - --viewport. With BiDi: Any size. Classic: The sizes that the window takes; others are refused.
//   - --insecure, --headed. With BiDi: Honoured. Classic: Honoured.
//
// BiDi intercepts no WebSocket and not every worker's requests, so guispec stops those in another way.
//
//   - Firefox: A temporary extension cancels them. --origins is refused where the server cannot install one.
//   - Chrome, Edge: All but the origins goes to a proxy that does not exist. The origins are then reached directly, past the system's
//     proxy, and --origins is refused beside a proxy in --capabilities or --browser-flags.
//
// These differ from Chromium over DevTools:
//
//   - upload: The click is real. The file's content then goes to the page itself, with untrusted input and change events, so a remote
//     browser needs no copy of the file.
//   - drag of a draggable element: The press is real, and the drag events are untrusted. From one frame into another, the run ends with
//     exit code 3.
//   - press "ContextMenu": The protocol has no such key, so the run ends with exit code 3.
//   - reload: Firefox keeps what was typed into a form, as it does for a person.
//   - A server error for a picture, a font or a beacon: The step waits a second for the reply. A later one counts in a later step.
//   - A server error that a service worker or a shared worker gets and does not pass to the page: Not seen in Firefox.
//   - swipe: Ends at the edge of the viewport.
//   - Unhandled rejections in a worker, or in a script from another origin that is loaded without CORS: Not seen.
//   - An exception just as the page is left: Seen in Firefox. chromedriver may drop it.
//   - A page that hangs: The next string gets a new session.
//   - Several apps: Each has a session of its own.
//
// # Desktop
//
//   - Command: It is split into words, with quotes, and no shell expands it. The program runs in the spec's folder, so relative paths start
//     there. For a variable, write desktop:env NAME=value program.
//   - Display: Each worker gets its own Xvfb. Only with --headed does guispec use DISPLAY: it takes over its pointer and keyboard, and
//     refuses a second worker or run there.
//   - Each string: A new process, with a new D-Bus session, HOME, XDG folders and TMPDIR. GSettings go to a key file in that home, and
//     GTK's animations are off.
//   - First settings: A wrapper script can write them into the new home and then exec the program, as gnome-calculator.sh does to stop a
//     download.
//   - viewport: The size of the private screen, 1280x800 by default.
//   - locale, timezone: LANG and TZ. The default locale is C.UTF-8. One that is not installed is compiled for the run with localedef.
//   - startup: How long the first window may take.
//   - Afterwards: The processes and folders are removed, also when guispec is killed.
//
// The root is an application, and its children are the windows from back to front. page.title is the front window's title. page.url and
// page.dialog are empty, because a dialog is a widget like any other.
//
//   - A window; a dialog: document; dialog or alertdialog, named by its title.
//   - A label or a container: generic. Select a label by text or id.
//   - An entry or a text view: textbox, with readonly="true" if it cannot be edited.
//   - A toggle button: button, with checked.
//   - A menu: A menuitem, followed by a menu while it is open.
//   - A combo box: combobox, whose value is its choice, and options while it is open.
//   - A slider or a progress bar: Its number is its value.
//   - The AT-SPI role: The tag, such as css "toggle-button".
//   - The accessible id, description and attributes: id "x", attr("description") and attr("placeholder-text"). GTK 4.8 gives no ids.
//
// A control's name is its accessible name, its label, its text or its description, whichever comes first. What is scrolled out of sight
// counts as visible. A hidden widget is kept without its children. Of a GTK 3 table, the first 2,000 cells are read, with a warning if
// there are more.
//
//   - guispec scrolls a widget into view, raises its window, and moves a window that has it off the screen. It cannot use a widget that is
//     disabled, behind a modal dialog, or covered by a menu or another control, and the step says which.
//   - A click outside an open menu closes the menu and does nothing else, as a person's would.
//   - Two clicks never make a double click: the second lands a few pixels away on a button, and waits about half a second on other widgets.
//     A toggle button that the last click pushed down gets up to 250 ms to come back up by itself.
//   - type and fill take any Unicode text. A line break presses Enter. A tab or another control character is inserted without a key.
//   - scroll turns the wheel five notches, and swipe drags the pointer.
//
// After each input, guispec waits until the program has handled it, all its threads sleep, and its layout stands still. There is no clock
// to skip, and the program's timers and child processes are not awaited. A mismatch is read again for up to --timeout; to check that
// something does not happen later, add a wait.
//
//   - Ends by a signal, or with a status other than 0: A crash, with the last lines of its stderr.
//   - Ends so after a launcher left it in the background: The same.
//   - Is in Python 3.8 or later, and survives an exception that nothing caught, in a callback or a thread: An uncaught exception, with its
//     stack. One that it catches and prints is none.
//   - Does not answer for --timeout and 2 s more, or 5 s more while it computes: A hang.
//   - Exits with 0, as after Quit: No failure. The tree is empty from then on.
//   - Shows no window, or a window with no accessibility tree: Exit code 3.
//
// guispec hears of Python's exceptions through a sitecustomize module that it puts first on PYTHONPATH, and which then runs yours. It does
// not under python -I, or if the command replaces PYTHONPATH. In other languages, an exception that the program survives is not noticed. A
// launcher that stays must pass on the program's status, as exec does.
//
// GTK gives no tooltips to the tree, and GTK 4.8 no rows of a GtkTreeView and no choices of a GtkComboBox.
//
// # Android
//
//   - "appium:noReset": false, appium:app or appium:fullReset: Is deleted before each string.
//   - "appium:noReset": true, whatever else is given: Is kept, and Appium does not replace an installed app.
//   - None of these: Is deleted on an emulator (emulator-5554 and so on). On any other phone the run is refused, with exit code 2.
//
// With kept data, a string starts from what the earlier ones left, and so does each candidate of shrinking. Predict from what the screen
// shows, or restore the data with a reset line. The run warns that a failure may not repeat on a fresh app.
//
//   - The session empties the phone's log, and turns off window animations and the soft keyboard until it ends. If Appium is killed first,
//     adb shell ime reset brings the keyboard back.
//   - appium:language and appium:locale change the whole phone, and it stays so.
//   - Typed secrets reach the phone's log and Appium's, since the driver logs its requests. guispec keeps none of the driver's lines. Use
//     test accounts, and run adb logcat -c afterwards.
//   - From Android 14, each launch waits 1.25 s, because the system kills an app that starts within a second of being cleared. Shrinking
//     launches the app for each candidate, so raise --shrink-time.
//
// The tree holds the app's windows and recent toasts, without the system's bars or other apps. When the app is left, it is empty, and that
// is no crash. Android reports only what is on the screen: a widget that is scrolled away is absent, and so, as a rule, is what lies behind
// a dialog.
//
//   - Role: The end of the class's name, so MaterialButton is a button and RecyclerView a list. A Compose control has the role that it
//     declares. Any other view is a checkbox if it is checkable, and a button if it is clickable and holds no control.
//   - dialog, menu, listbox, alert: A dialog's window, which is modal; a pop-up menu; a drop-down or a list of choices; a toast.
//   - heading, status: The heading flag and a polite live region.
//   - name: The content description, else the text, else the hint. A control with none has those of its labels. A field's text is never its
//     name.
//   - value: A field's text, which is "" while it shows its hint and bullets for a password; a slider's position; a spinner's choice.
//   - id: The resource id without its package. css "[resource-id='android:id/title']" matches the whole one.
//   - attr(…): resource-id, content-desc, hint, error, pane-title, tooltip-text, input-type, max-text-length, and where true checkable,
//     clickable, long-clickable, focusable, scrollable and password.
//   - page.url, page.title: The activity: android:com.example.notes/.MainActivity and MainActivity.
//
// The driver reports any app's toast, and a notification's ticker, with no sender. guispec waits out those from before the launch. It can
// leave out later ones only after adb shell setprop log.tag.appium DEBUG, which makes the driver log their senders.
//
// A dump with no hint attribute, as from Android 7 or an older uiautomator, gives an empty field's hint as its value.
//
//   - click, doubleclick, longpress: Taps once, taps twice, or holds for 1.1 s.
//   - drag: Holds, then moves to the other widget.
//   - swipe, scroll: Moves a finger across 70% of the widget: swipe flings in the direction, and scroll pulls slowly against it.
//   - type, fill: Taps the field unless it has the focus, goes to its end or clears it, and sends keys. Characters outside ASCII go through
//     Appium's input method.
//   - press: Sends a key, with any modifiers.
//   - select: Opens a spinner, scrolls its list to the option, and taps it.
//   - back, rotate, wait: The back key; portrait to landscape and back, unless the app locks its orientation; real time.
//
// After an input, guispec waits up to 300 ms for the screen to change, then reads until two page sources in a row are the same. It does not
// see the app's requests, so give a slow action a within.
//
// guispec reads logcat after each event, and reports what it says of the app's own processes.
//
//   - FATAL EXCEPTION: An uncaught exception, with the root cause and the app's top frames.
//   - ANR in: A hang, with the component and the kind of reason. So is an app in front with no window that answers for --startup.
//   - Fatal signal: A crash, with the signal, the abort message and the top frames.
//   - exited due to signal, alone: A crash, if the signal is a fault's, such as SIGSEGV.
//
// A process that ends with none of these gives a warning, since it may have quit or been ended for memory. After each event, guispec checks
// that the log still flows and that the server, which keeps 10,000 lines between reads, dropped none. Otherwise the string is run again, in
// a new session if logcat has died. A run that cannot read logcat, or fails this check again and again, exits 3. The Go package
// mapper/android/logcat reads saved logs too.
package target
