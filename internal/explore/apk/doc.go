// Package apk reads an Android app's flow graph from its APK, and how much there is of it to cover.
//
// It refuses: an app bundle (.aab), a split APK without classes.dex, a DEX version after 040, an entry of more than 256 MB, and entries
// that together unpack to more than 1 GB, or to more than 4 MB plus 100 times the APK's size.
//
// # Vertices and edges
//
//   - control. Is: A view or a menu item that takes input. Name: id/save, or layout/main#11 for element 11 of a layout if it has no id. Has
//     edges to: Its listeners.
//   - listener. Is: A method that is set as a listener. Name: <com.example.Main: void onClick(android.view.View)>, as in Soot. Has edges
//     to: Its first statement.
//   - lifecycle. Is: onCreate, onResume and the like, of a component or a fragment. Name: The same. Has edges to: Its first statement.
//   - method. Is: Any other method with code. Name: The same. Has edges to: Its first statement.
//   - statement. Is: A Dalvik instruction, other than nop, move-result and AndroLog's probes. Name: The method's name, @, and the address
//     that dexdump shows. Has edges to: The next statement, targets of branches and switches, catch handlers if it can throw, and callees.
//
// Classes in the packages of well-known libraries (androidx., kotlin., com.google. and others) are left out, unless they are under the
// app's own package. So are layouts that the app's own code never names. A library that a shrinker has renamed counts as the app's own code
// and makes the graph much larger, so prefer a debug build.
//
// A virtual or interface call leads to every method of the app that the class hierarchy allows. Where that is more than 32, it leads only
// to those of the objects that were traced to the receiver.
//
// # What is linked
//
// guispec traces ids, views, objects and intents through registers, fields, arrays, parameters and results.
//
//   - android:onClick in a layout or a menu, in any configuration, through <include> and <ViewStub>: The method of that name in the
//     activities that use the layout, or in any activity if none is known to.
//   - A view from findViewById, findItem or a view binding, given to setOn…Listener or add…Listener: The listener's methods. It may be
//     this, a named or anonymous class, or a desugared lambda.
//   - Any other menu item with an id: onOptionsItemSelected and the like, in the class that uses the menu.
//   - startActivity, its variants, and ActivityResultLauncher.launch, which are marked as opening a screen: The lifecycle methods of the
//     activity, if the intent was given a constant class or class name.
//   - startService, bindService, sendBroadcast: The same, for a service or a receiver.
//
// These are not linked:
//
//   - Jetpack Compose, Flutter, React Native and web views, which have no layouts or ids.
//   - Views made in code, dialogs' buttons, preferences, and data binding's expressions.
//   - Implicit intents, navigation graphs, fragment transactions and reflection.
//   - Calls that come back from Android or a library, such as a posted Runnable.
//
// Some links are too wide. Views that share an id are one control, with the listeners of all, and its screen is set only if they are in one
// activity. A listener that several controls share leads to all of its branches. A helper that is given several views and several listeners
// links each view to each listener.
//
// # AndroLog
//
// Keep the tag ANDROLOG. AndroLog signs with its own key, so uninstall the original app first. -n leaves libraries out, and -pkg
// com.example keeps to one package. Each line is logged once in the life of a process.
//
//   - -m. Line: METHOD=<signature>. Marks in the graph: The method, and those of its statements that have no probe: without -s, all.
//   - -s. Line: STATEMENT=<signature>|jimple|number. Marks in the graph: The same, and the instructions in a straight line before and after
//     the probe, up to the next probes.
//   - -c. Line: CLASS=name. Marks in the graph: Nothing.
//   - -cp. Line: ACTIVITY=, SERVICE=, BROADCASTRECEIVER=, CONTENTPROVIDER= and a class. Marks in the graph: Nothing.
//
// Give guispec the instrumented APK. Its totals are then the distinct lines that the app can log, so a class with no constructor does not
// count, and a measure with no probes has no total. From a plain APK, components are counted in the manifest, and classes and methods in
// the DEX files. It gives no total of statements, because AndroLog counts those of Jimple.
//
// These formats are taken from AndroLog's README and source. The tests imitate its probes, and do not run it.
package apk
