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

// screenshot pictures the walk's finding. A failure is worth reporting without one, so any error gives nil.
func (w *walk) screenshot(ctx context.Context) *Screenshot {
	if len(w.result.Failures) >= mostScreenshots {
		return nil
	}
	var widget *snapshot.Node
	for _, check := range w.finding.checks {
		if widget == nil {
			widget = check.Widget
		}
	}
	ctx, cancel := context.WithTimeout(ctx, deviceSlack)
	defer cancel()
	var shot mapper.Screenshot
	var err error
	w.aside(func() { shot, err = w.device.Screenshot(ctx, widget) })
	if err != nil {
		return nil
	}
	picture := w.withoutSecrets(shot)
	size := picture.Bounds().Size()
	result := &Screenshot{Type: "image/png", Width: size.X, Height: size.Y}
	if box := shot.Widget; !box.Empty() {
		result.Widget = []int{box.Min.X, box.Min.Y, box.Dx(), box.Dy()}
	}
	var encoded bytes.Buffer
	err = png.Encode(&encoded, picture)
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

// withoutSecrets paints over the innermost widgets that show a secret.
func (w *walk) withoutSecrets(shot mapper.Screenshot) image.Image {
	if shot.Tree == nil || w.masker == (spec.Masker{}) {
		return shot.Image
	}
	picture := image.NewRGBA(shot.Image.Bounds())
	draw.Draw(picture, picture.Bounds(), shot.Image, shot.Image.Bounds().Min, draw.Src)
	var showing []snapshot.Widget
	for _, widget := range shot.Tree.Widgets() {
		if text := widget.Text() + "\n" + widget.Value; w.masker.Text(text) != text {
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
		if index+1 == len(showing) || !widget.Contains(showing[index+1]) || w.masker.Text(own) != own {
			// A slot has no box of its own.
			for outer, found := widget.Parent(); found && shot.Place(widget.Node).Empty(); outer, found = outer.Parent() {
				widget = outer
			}
			draw.Draw(picture, shot.Place(widget.Node), image.NewUniform(color.Gray{Y: 0x55}), image.Point{}, draw.Src)
		}
	}
	return picture
}
