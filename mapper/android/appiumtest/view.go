package appiumtest

import (
	"bytes"
	"fmt"
	"html"
	"image"
	"image/draw"
	"image/png"
	"slices"
	"strings"
)

type view struct {
	// more holds further attributes, as they are written.
	class, id, text, more string
	box                   image.Rectangle
	children              []view
	tap                   func()
	// feel gets every gesture.
	feel func(gesture string)
}

func label(id, text string) view { return view{class: "android.widget.TextView", id: id, text: text} }

func button(text string, tap func()) view {
	return view{class: "android.widget.Button", text: text, tap: tap}
}

// column lays views out one under another.
func column(box image.Rectangle, height int, views []view) view {
	for index := range views {
		row := image.Rect(box.Min.X, box.Min.Y+index*height, box.Max.X, box.Min.Y+(index+1)*height)
		views[index].box = row
		for inner := range views[index].children {
			views[index].children[inner].box = row
		}
	}
	return view{class: "android.widget.LinearLayout", box: box, children: views}
}

// at returns the topmost view at a point that passes the test, or nil.
func (v view) at(point image.Point, test func(view) bool) *view {
	for _, child := range slices.Backward(v.children) {
		if found := child.at(point, test); found != nil {
			return found
		}
	}
	if point.In(v.box) && test(v) {
		return &v
	}
	return nil
}

func (v view) write(source *strings.Builder, owner string, order int) {
	fmt.Fprintf(source, `<%s package=%q class=%[1]q text="%[3]s" clickable="%t" drawing-order="%d" bounds="[%d,%d][%d,%d]" displayed="true" %s`,
		v.class, owner, html.EscapeString(v.text), v.tap != nil, order, v.box.Min.X, v.box.Min.Y, v.box.Max.X, v.box.Max.Y, v.more)
	if v.id != "" {
		fmt.Fprintf(source, ` resource-id="%s:id/%s"`, owner, v.id)
	}
	source.WriteString(">\n")
	for index, child := range v.children {
		child.write(source, owner, index+1)
	}
	fmt.Fprintf(source, "</%s>\n", v.class)
}

var keyboardBox = image.Rect(0, 360, 360, 720)

func (p *phone) screen() image.Rectangle {
	if p.orientation() == "LANDSCAPE" {
		return image.Rect(0, 0, 720, 360)
	}
	return image.Rect(0, 0, 360, 720)
}

func (p *phone) source() string {
	p.reads++
	if p.reads > 2 {
		for _, input := range p.inputs {
			input()
		}
		p.inputs = nil
	}
	allWindows := p.settings["enableMultiWindows"] == true
	var source strings.Builder
	source.WriteString("<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\n<hierarchy index=\"0\" class=\"hierarchy\">\n")
	whole := view{class: "android.widget.FrameLayout", box: p.screen()}
	if allWindows {
		column(image.Rect(0, 0, 360, 8), 8, []view{label("clock", "9:26")}).write(&source, "com.android.systemui", 0)
	}
	if allWindows && p.keyboardShown {
		view{class: whole.class, box: whole.box, children: []view{column(keyboardBox, keyboardBox.Dy(), []view{button("q", func() {})})}}.write(&source, "com.android.inputmethod.latin", 0)
	}
	switch {
	case p.app == nil || p.app.left:
		whole.write(&source, "com.android.launcher3", 0)
	case p.Asks && !p.granted:
		whole.write(&source, "com.google.android.permissioncontroller", 0)
	default:
		for index, window := range p.app.windows() {
			if index == 0 || allWindows {
				window.write(&source, Package, 0)
			}
		}
	}
	p.toastReads--
	if p.toastReads >= 0 {
		fmt.Fprintf(&source, `<android.widget.Toast package="com.android.settings" class="android.widget.Toast" text=%q displayed="true" />`, p.toast)
	}
	return source.String() + "</hierarchy>"
}

// screenshot draws each widget as a black bar.
func (p *phone) screenshot() ([]byte, error) {
	picture := image.NewGray(p.screen())
	draw.Draw(picture, picture.Bounds(), image.White, image.Point{}, draw.Src)
	if p.app != nil {
		for _, widget := range p.app.mainWindow().children {
			draw.Draw(picture, widget.box.Inset(4), image.Black, image.Point{}, draw.Src)
		}
	}
	var encoded bytes.Buffer
	err := png.Encode(&encoded, picture)
	return encoded.Bytes(), err
}
