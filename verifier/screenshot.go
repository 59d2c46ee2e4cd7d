package verifier

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// A report must stay small enough to send, so few failures get a picture, and a large picture becomes a JPEG.
const (
	mostScreenshots = 12
	screenshotBytes = 250 << 10
)

// screenshot pictures a finding. A failure is worth reporting without one, so any error gives nil.
func (d *driver) screenshot(ctx context.Context, found *finding) *Screenshot {
	if len(d.v.result.Failures) >= mostScreenshots {
		return nil
	}
	var widget *snapshot.Node
	for _, check := range found.checks {
		if widget == nil {
			widget = check.Widget
		}
	}
	shot, err := d.shoot(ctx, widget)
	if err != nil {
		return nil
	}
	return encode(shot)
}

// encode returns nil for a picture that cannot be written.
func encode(shot mapper.Screenshot) *Screenshot {
	picture := shot.Image
	size := picture.Bounds().Size()
	result := &Screenshot{Type: "image/png", Width: size.X, Height: size.Y}
	if box := shot.Widget; !box.Empty() {
		result.Widget = []int{box.Min.X, box.Min.Y, box.Dx(), box.Dy()}
	}
	var encoded bytes.Buffer
	err := png.Encode(&encoded, picture)
	for quality := 80; err == nil && encoded.Len() > screenshotBytes && quality > 0; quality -= 30 {
		encoded.Reset()
		result.Type, err = "image/jpeg", jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: quality})
	}
	result.Data = encoded.Bytes()
	if err != nil {
		return nil
	}
	return result
}

// shoot pictures the app, with its secrets painted over.
func (d *driver) shoot(ctx context.Context, widget *snapshot.Node) (shot mapper.Screenshot, err error) {
	ctx, cancel := context.WithTimeout(ctx, deviceSlack)
	defer cancel()
	d.v.crew.aside(func() { shot, err = d.worker.Device.Screenshot(ctx, widget) })
	if err == nil {
		shot.Image = withoutSecrets(shot, d.v.masker)
	}
	return shot, err
}

// withoutSecrets paints over the innermost widgets that show a secret.
func withoutSecrets(shot mapper.Screenshot, masker spec.Masker) image.Image {
	if shot.Tree == nil || masker == (spec.Masker{}) {
		return shot.Image
	}
	picture := image.NewRGBA(shot.Image.Bounds())
	draw.Draw(picture, picture.Bounds(), shot.Image, shot.Image.Bounds().Min, draw.Src)
	var showing []snapshot.Widget
	for _, widget := range shot.Tree.Widgets() {
		if text := widget.Text() + "\n" + widget.Value; masker.Text(text) != text {
			showing = append(showing, widget)
		}
	}
	for index, widget := range showing {
		own := ""
		for _, child := range widget.Children {
			if child.Role == snapshot.RoleText {
				own += child.Value
			}
		}
		if index+1 == len(showing) || !widget.Contains(showing[index+1]) || masker.Text(own) != own {
			// A slot has no box of its own.
			for outer, found := widget.Parent(); found && shot.Place(widget.Node).Empty(); outer, found = outer.Parent() {
				widget = outer
			}
			draw.Draw(picture, shot.Place(widget.Node), image.NewUniform(color.Gray{Y: 0x55}), image.Point{}, draw.Src)
		}
	}
	return picture
}
