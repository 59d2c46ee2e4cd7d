package android

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/snapshot"
)

// notice is a toast or a notification of any app. The page source gives them all
// as toasts and with no sender, which only a debug line of the driver's names. A phone logs that once log.tag.appium is DEBUG.
type notice struct {
	sender, class string
	// texts are joined by commas, and end at the first line break.
	texts string
}

var noticePattern = regexp.MustCompile(`^Catch toast message: .*?PackageName: ([^;]*);.*?ClassName: ([^;]*); Text: \[(.*)`)

// takeNotice keeps the notice in a line of the driver's, if it holds one.
func (d *Device) takeNotice(message string) {
	const most = 20
	if part := noticePattern.FindStringSubmatch(message); part != nil {
		texts, _, _ := strings.Cut(part[3], "]; ContentDescription: ")
		d.notices = append(d.notices[max(len(d.notices)-most, 0):], notice{part[1], part[2], texts})
	}
}

// isForeign reports whether the log shows that a toast of the page source is none of the app's.
func (d *Device) isForeign(toast *view) bool {
	text, _, _ := strings.Cut(toast.text(), "\n")
	for _, notice := range slices.Backward(d.notices) {
		if strings.Contains(", "+notice.texts+", ", ", "+text+", ") {
			return notice.sender != d.options.App || notice.class == "android.app.Notification"
		}
	}
	return false
}

// root returns the latest screen's tree without the toasts that are not the app's.
func (d *Device) root() *snapshot.Node {
	root := *d.screen.root
	root.Children = slices.DeleteFunc(slices.Clone(root.Children), func(child *snapshot.Node) bool {
		return slices.ContainsFunc(d.screen.toasts, func(toast *view) bool { return toast.node == child && d.isForeign(toast) })
	})
	return &root
}

// outlastToasts waits while the driver still reports a toast from before the launch, whoever sent it.
func (d *Device) outlastToasts(ctx context.Context) error {
	const longestToast = 8 * time.Second
	_, err := poll(ctx, longestToast, func() (bool, error) {
		err := d.read(ctx)
		return err == nil && len(d.screen.toasts) == 0, err
	})
	return err
}
