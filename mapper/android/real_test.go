//go:build devices

package android

import (
	"os"
	"path/filepath"
	"testing"
)

// TestDevicesRealDumps reads dumps of real phones. They are not part of the repository, so it needs a folder beside it.
func TestDevicesRealDumps(t *testing.T) {
	const folder = "../../../shared/android"
	if _, err := os.Stat(folder); err != nil {
		t.Skip("there is no folder ../shared/android beside the repository")
	}
	for file, selectors := range map[string][]string{
		"appium_theapp_login.xml": {`xpath "//textbox[@name='username'][@value='alice']"`, `textbox "password"`, `group "loginBtn"`, `id "action_bar_root"`},
		"appium_offline_maps.xml": {`button "Navigate up"`, `text "OFFLINE MAPS"`, `id "toolbar_title"`, "switch", "list"},
		"uia_launcher_aosp.xml":   {`button "Phone"`, `button "Apps"`, `button "Search"`, `button "11:33"`},
		"uia_launcher_huawei.xml": {`group "第 1 屏，共 4 屏"`, `id "workspace_screen"`},
		"uia_avc_api27.xml":       {`text "Sunday, May 19"`, `id "drag_layer"`},
	} {
		t.Run(file, func(t *testing.T) {
			content := readFile(t, filepath.Join(folder, file))
			tree := readTree(t, content)
			for _, selector := range selectors {
				one(t, tree, selector)
			}
			s, err := readScreen(string(content), "")
			if err != nil || selectIn(t, tree, "dialog") != nil {
				t.Fatalf("it has a dialog, or gives %v", err)
			}
			for _, v := range s.views {
				if _, err := s.aim(v); err != nil && v.node.IsControl() {
					t.Errorf("%s cannot be tapped: %v", v.node, err)
				}
			}
		})
	}
}
