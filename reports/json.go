package reports

import (
	"encoding/json"
	"io"

	"github.com/guispec/guispec/verifier"
)

// JSON writes the whole result, as result.json holds it.
func JSON(output io.Writer, result *verifier.Result) error {
	encoder := json.NewEncoder(output)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return encoder.Encode(result)
}
