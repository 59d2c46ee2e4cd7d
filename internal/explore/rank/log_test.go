package rank

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/guispec/guispec/internal/explore/reach"
)

const notes = "org.example.notes"

const mixedLog = `--------- beginning of main
12-31 23:59:00.000   600   610 I ActivityManager: Start proc 11:org.example.mail/u0a2 for activity
12-31 23:59:01.000    11    11 D ANDROLOG: METHOD=<org.example.mail.Main: void started()>
12-31 23:59:02.000    12    12 D ANDROLOG: METHOD=<org.example.mail.Main: void died()>
12-31 23:59:03.000   600   610 I ActivityManager: Process org.example.mail (pid 12) has died
12-31 23:59:04.000    13    13 D ANDROLOG: METHOD=<org.example.mail.Main: void crashed()>
12-31 23:59:05.000    13    13 E AndroidRuntime: FATAL EXCEPTION: main
12-31 23:59:05.000    13    13 E AndroidRuntime: Process: org.example.mail, PID: 13
12-31 23:59:05.000    13    13 E AndroidRuntime: java.lang.OutOfMemoryError
12-31 23:59:06.000   600   610 I ActivityManager: Start proc org.example.mail for activity org.example.mail/.Main: pid=15 uid=10002
12-31 23:59:07.000    15    15 D ANDROLOG: METHOD=<org.example.mail.Main: void old()>
12-31 23:59:08.000   600   610 I am_proc_start: [0,16,10002,org.example.mail,activity,org.example.mail/.Main]
12-31 23:59:09.000    16    16 D ANDROLOG: METHOD=<org.example.mail.Main: void event()>
12-31 23:59:50.000    12    12 D ANDROLOG: METHOD=<org.example.notes.Main: void unnamed()>
12-31 23:59:51.000    12    12 D ANDROLOG: METHOD=<androidx.Tool: void library()>
12-31 23:59:52.000   600   610 I ActivityManager: Start proc 11:org.example.notes:sync/u0a1 for service
01-01 00:00:00.000    11    11 D ANDROLOG: METHOD=<org.example.notes.Main: void reused()>
01-01 00:00:01.000    11    11 E AndroidRuntime: FATAL EXCEPTION: main
01-01 00:00:01.000    11    11 E AndroidRuntime: Process: org.example.notes, PID: 11
01-01 00:00:01.000    11    11 E AndroidRuntime: java.lang.IllegalStateException: no row 1
01-01 00:00:10.000    14    14 E AndroidRuntime: FATAL EXCEPTION: main
01-01 00:00:10.000    14    14 E AndroidRuntime: Process: org.example.notes, PID: 14
01-01 00:00:10.000    14    14 E AndroidRuntime: java.lang.IllegalStateException: no row 2
`

var functions = Measure{Kind: reach.Functions}

func TestALogCountsOnlyTheAppsOwn(t *testing.T) {
	folder := t.TempDir()
	put(t, folder, "monkey/"+notes+"/first.txt", mixedLog)
	put(t, folder, "README.txt", "What these logs are.")
	r := load(t, Options{}, folder)
	same(t, slices.Sorted(maps.Keys(r.apps[notes].groups[groupKey{side: functions}].numbers)),
		[]string{"<org.example.notes.Main: void reused()>", "<org.example.notes.Main: void unnamed()>"})
	same(t, r.apps[notes].total(Measure{reach.Functions, true}), 3)
	same(t, standing(r, crashes, End), "monkey 1.00#1, all combined 1.00")
	same(t, fmt.Sprintf("%s %s %v", r.headline, r.runs(notes)[0].seed, r.runs(notes)[0].seconds), "functions first 20")
	same(t, r.curves(functions, overTime, r.Apps)[0].values[49:51], []float64{50, 100})
	warns(t, r)
}

func TestLogsBesideRecords(t *testing.T) {
	explored := &reach.Record{App: notes, Strategy: "guided", Events: 2, Hits: 2, Seconds: 2}
	explored.Group(reach.Controls, "", false).Reach(reach.Moment{Event: 1}, "Add")
	for event, item := range []string{"a", "b"} {
		explored.ReachAndroLog(reach.Moment{Event: event, Seconds: float64(event)}, reach.Statements, item, notes)
	}
	folder := stored(t, explored)
	put(t, folder, "0/device.log", mixedLog)
	put(t, folder, "ape/"+notes+".logcat", "D/ANDROLOG( 5): STATEMENT=a\nD/ANDROLOG( 5): STATEMENT=b\nD/ANDROLOG( 5): STATEMENT=c\n")
	put(t, folder, "idle/"+notes+".logcat", "")
	put(t, folder, "other/"+notes+".txt", "words")
	r := load(t, Options{}, folder)
	same(t, standing(r, beyond, End), "ape 100.0%#1, guided 50.0%#2, idle 0.0%#3, all combined 100.0%")
	same(t, standing(r, beyond, 1), "ape –, guided 50.0%#1, idle –, all combined –")
	same(t, standing(r, Measure{Kind: reach.Controls}, End), "ape –, guided 100.0%#1, idle –, all combined 100.0%")
	same(t, standing(r, Measure{Kind: Hits}, End), "ape –, guided 100.0%#1, idle –, all combined 100.0%")
	same(t, r.curves(beyond, overTime, r.Apps)[0].strategy, "guided")
	warns(t, r, "holds no AndroLog line of "+notes, "holds no logcat line")
}
