package desktop

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/guispec/guispec/mapper"
)

// fixedVariables turn accessibility on, choose X11, and keep the toolkits away from the user's own services.
var fixedVariables = []string{
	"GDK_BACKEND=x11", "QT_QPA_PLATFORM=xcb", "XDG_SESSION_TYPE=x11", "GDK_SCALE=1", "QT_ENABLE_HIGHDPI_SCALING=0",
	"QT_ACCESSIBILITY=1", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1", "ACCESSIBILITY_ENABLED=1", "GNOME_ACCESSIBILITY=1",
	"GSETTINGS_BACKEND=keyfile", "GIO_USE_VFS=local", "GTK_USE_PORTAL=0", "ADW_DISABLE_PORTAL=1",
	"GTK_IM_MODULE=gtk-im-context-simple", "QT_IM_MODULE=compose", "XMODIFIERS=@im=none",
	// An overlaid scroll bar fades in and out with time, and the tree would change with it.
	"GTK_OVERLAY_SCROLLING=0",
}

// droppedPrefixes start the variables that would hide the program, or tie it to the user's session.
var droppedPrefixes = []string{
	"NO_AT_BRIDGE=", "GTK_A11Y=", "WAYLAND_DISPLAY=", "SESSION_MANAGER=", "DESKTOP_STARTUP_ID=", "XDG_CURRENT_DESKTOP=",
	"QT_SCALE_FACTOR=", "QT_SCREEN_SCALE_FACTORS=", "DBUS_STARTER_", "LC_", "LANGUAGE=",
}

// gtkSettings stop what moves by itself.
const gtkSettings = "[Settings]\ngtk-enable-animations=false\ngtk-cursor-blink=false\n"

// environment returns the variables that every start shares. Of two with one name, the later counts.
func environment(ctx context.Context, options mapper.Options, folder string) ([]string, error) {
	variables := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return slices.ContainsFunc(droppedPrefixes, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	variables = append(append(variables, fixedVariables...), "LANG=C.UTF-8")
	if options.Timezone != "" {
		variables = append(variables, "TZ="+options.Timezone)
	}
	if options.Locale == "" {
		return variables, nil
	}
	locale, err := localeVariables(ctx, language.Make(options.Locale), folder)
	return append(variables, locale...), err
}

// localeVariables compiles a locale that the system lacks into the folder, because a program would silently do without it.
func localeVariables(ctx context.Context, tag language.Tag, folder string) ([]string, error) {
	base, _ := tag.Base()
	region, _ := tag.Region()
	name := base.String() + "_" + region.String()
	variables := []string{"LANG=" + name + ".UTF-8"}
	installed, _ := exec.CommandContext(ctx, "locale", "-a").Output()
	if list := strings.Fields(string(installed)); slices.Contains(list, name+".utf8") || slices.Contains(list, name+".UTF-8") {
		return variables, nil
	}
	if exec.CommandContext(ctx, "localedef", "-i", name, "-f", "UTF-8", filepath.Join(folder, name+".UTF-8")).Run() != nil {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, fmt.Errorf("this system has no locale %s.UTF-8: install it (on Debian, the package locales), or choose another", name)
	}
	return append(variables, "LOCPATH="+folder), nil
}

// makeHome fills a folder with an empty home, and returns the variables that lead there.
func makeHome(folder string) ([]string, error) {
	var variables []string
	for name, path := range map[string]string{
		"HOME": "home", "XDG_CONFIG_HOME": "home/.config", "XDG_CACHE_HOME": "home/.cache", "XDG_DATA_HOME": "home/.local/share",
		"XDG_STATE_HOME": "home/.local/state", "XDG_RUNTIME_DIR": "run", "TMPDIR": "tmp",
	} {
		path = filepath.Join(folder, path)
		if err := os.MkdirAll(path, 0o700); err != nil {
			return nil, err
		}
		variables = append(variables, name+"="+path)
	}
	for _, toolkit := range []string{"gtk-3.0", "gtk-4.0"} {
		path := filepath.Join(folder, "home/.config", toolkit)
		if err := os.Mkdir(path, 0o700); err != nil {
			return nil, err
		}
		if err := os.WriteFile(filepath.Join(path, "settings.ini"), []byte(gtkSettings), 0o600); err != nil {
			return nil, err
		}
	}
	return variables, nil
}
