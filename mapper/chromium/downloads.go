package chromium

import (
	cdpbrowser "github.com/chromedp/cdproto/browser"
)

// directDownloads has them saved under their ids if the spec reads them. Otherwise one counts as started, with nothing written to the disk.
func (d *Device) directDownloads() error {
	folder, err := d.DownloadFolder()
	behavior := cdpbrowser.SetDownloadBehaviorBehaviorDeny
	if folder != "" {
		behavior = cdpbrowser.SetDownloadBehaviorBehaviorAllowAndName
	}
	send(d.root, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: behavior, DownloadPath: folder, BrowserContextID: d.context, EventsEnabled: new(true),
	})
	return err
}

// downloadBegan ends the frame's navigation, which will bring no document.
func (d *Device) downloadBegan(e *event) {
	if d.WasEmptyTab(e.FrameID) {
		d.DownloadBegan(e.GUID, e.SuggestedFilename)
	}
	for _, open := range d.Tabs {
		if f := tabOf(open).frame(e.FrameID); f != nil {
			f.requested, f.Parsing = false, false
			d.DownloadBegan(e.GUID, e.SuggestedFilename)
		}
	}
}

func (d *Device) downloadProgressed(e *event) {
	switch e.State {
	case "completed":
		d.DownloadEnded(e.GUID, e.GUID)
	case "canceled":
		d.DownloadEnded(e.GUID, "")
	}
}
