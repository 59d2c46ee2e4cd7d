package trace

import (
	"fmt"
	"testing"

	"github.com/guispec/guispec/mapper"
)

func TestHARHasTheDecodedSize(t *testing.T) {
	packed, body := map[string]string{"Content-Encoding": "gzip"}, []mapper.Chunk{{Bytes: 30}}
	for name, c := range map[string]struct {
		request mapper.Request
		want    string
	}{
		"plain":         {mapper.Request{Received: body, DecodedBytes: 30}, "30 30 <nil>"},
		"packed":        {mapper.Request{Received: body, DecodedBytes: 100, ReplyHeaders: packed}, "100 30 70"},
		"cached":        {mapper.Request{Cached: true, DecodedBytes: 100, ReplyHeaders: packed}, "100 0 <nil>"},
		"never decoded": {mapper.Request{Received: body, ReplyHeaders: packed}, "30 30 <nil>"},
	} {
		response, _ := harEntry(c.request, "", "")["response"].(object)
		content, _ := response["content"].(object)
		if got := fmt.Sprint(content["size"], response["bodySize"], content["compression"]); got != c.want {
			t.Errorf("%s: size, bodySize and compression are %s, want %s", name, got, c.want)
		}
	}
}
