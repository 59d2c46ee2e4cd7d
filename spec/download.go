package spec

import (
	"errors"
	"fmt"

	"github.com/expr-lang/expr/ast"
	"github.com/guispec/guispec/mapper"
)

var downloadType = &valueType{kind: kindRecord, fields: map[string]*valueType{"name": textType, "text": textType, "size": intType}}

// download returns an app's last one as a record, whose fields are empty if there is none.
func (v *view) download(app string) any {
	record := map[string]any{"name": "", "text": "", "size": 0}
	for _, file := range v.downloads {
		if file.App == "" || file.App == app {
			record = map[string]any{"name": file.Name, "size": file.Size}
			if file.Text != nil {
				record["text"] = *file.Text
			}
		}
	}
	return record
}

// isDownloadsText reports whether a node is one such as page.download.text.
func (l lowering) isDownloadsText(node *ast.MemberNode) bool {
	owner, isMember := node.Node.(*ast.MemberNode)
	return isMember && l.expression.reads.has(downloadProperty) && node.Property.String() == `"text"` && owner.Property.String() == quote(downloadProperty)
}

// downloadedText fails where there is none, since an empty one would pass every check of what a file must not hold.
func downloadedText(arguments []any) (any, error) {
	switch file, _ := asRecord(arguments[0]); {
	case file["name"] == "":
		return nil, errors.New("the event has downloaded no file, so there is no text")
	case file["text"] == nil:
		return nil, fmt.Errorf("the download %s has more than %d MB, and its text is not read", file["name"], mapper.LargestBody>>20)
	default:
		return file["text"], nil
	}
}
