package reach

import (
	"slices"
	"strings"
)

// AndroLogTag is the logcat tag under which an instrumented app says what runs.
const AndroLogTag = "ANDROLOG"

var androLogKeys = map[string]Measure{
	"METHOD": Functions, "CLASS": Classes, "STATEMENT": Statements,
	"ACTIVITY": Screens, "SERVICE": Services, "BROADCASTRECEIVER": Receivers, "CONTENTPROVIDER": Providers,
}

// ParseAndroLog reads the message of an AndroLog line, such as METHOD=<com.example.Main: void onCreate(android.os.Bundle)>.
func ParseAndroLog(message string) (measure Measure, item string, ok bool) {
	key, item, _ := strings.Cut(strings.TrimSpace(message), "=")
	measure, ok = androLogKeys[key]
	return measure, item, ok && item != ""
}

// ClassOf returns the class that an AndroLog item is, or belongs to.
func ClassOf(item string) string {
	class, _, _ := strings.Cut(strings.TrimPrefix(item, "<"), ":")
	return class
}

var libraryPackages = strings.Fields(`android. androidx. java. javax. kotlin. kotlinx. dalvik. j$. org.jetbrains. org.intellij.
	com.android. com.google. com.squareup. com.facebook. com.bumptech. com.fasterxml. com.jakewharton. okhttp3. okio. retrofit2.
	dagger. butterknife. timber. rx. io.reactivex. io.flutter. org.apache. org.json. org.slf4j. org.reactivestreams. org.greenrobot. junit. org.junit. org.hamcrest.`)

// IsLibraryClass reports whether a class is in a well-known library's package, and not in the app's own, which may be empty.
func IsLibraryClass(class, appPackage string) bool {
	isOwn := appPackage != "" && strings.HasPrefix(class, appPackage+".")
	return !isOwn && slices.ContainsFunc(libraryPackages, func(prefix string) bool { return strings.HasPrefix(class, prefix) })
}

// ReachAndroLog notes an AndroLog item of an app, and reports whether it is new.
func (r *Record) ReachAndroLog(at Moment, measure Measure, item, appPackage string) bool {
	return r.Group(measure, "", IsLibraryClass(ClassOf(item), appPackage)).Reach(at, item)
}
