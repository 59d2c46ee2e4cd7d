package apk

import (
	"slices"
	"strings"

	"github.com/guispec/guispec/internal/explore/apk/dex"
)

var lifecycleMethods = strings.Fields(`onCreate onPostCreate onStart onRestart onResume onPostResume onPause onStop onDestroy onNewIntent
	onSaveInstanceState onRestoreInstanceState onAttach onCreateView onViewCreated onActivityCreated onDestroyView onDetach
	onStartCommand onHandleIntent onBind onRebind onUnbind onReceive`)

var lifecycleBases = strings.Fields("Activity Fragment FragmentCompat Service BroadcastReceiver ContentProvider Application")

// isLifecycle reports whether Android calls the method as a component or a fragment comes and goes.
func (p *program) isLifecycle(m *method) bool {
	if !m.Virtual || !slices.Contains(lifecycleMethods, m.Name) {
		return false
	}
	return slices.ContainsFunc(p.lineage(m.owner.Name), func(c *class) bool {
		_, declared := p.components[c.Name]
		return declared || slices.ContainsFunc(lifecycleBases, func(base string) bool { return strings.HasSuffix(c.Super, base) })
	})
}

var activityStarters = strings.Fields(`startActivity startActivityForResult startActivities startActivityIfNeeded
	startActivityFromChild startActivityFromFragment startActivityAndCollapse startNextMatchingActivity`)

func opensScreen(called *dex.Reference) bool {
	return slices.Contains(activityStarters, called.Name) || called.Name == "launch" && strings.HasSuffix(called.Class, ".ActivityResultLauncher")
}

func startsComponent(called *dex.Reference) bool {
	return opensScreen(called) || slices.Contains([]string{"startService", "startForegroundService", "bindService", "sendBroadcast"}, called.Name)
}
