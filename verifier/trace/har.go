package trace

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
)

type object = map[string]any

// WriteHAR writes the strings' requests as a HAR 1.2 file, with a page for each string. It holds no bodies.
func WriteHAR(output io.Writer, version string, strings iter.Seq2[String, error]) error {
	var err error
	write := func(before string, value any) {
		encoded, failure := json.Marshal(value)
		if err = cmp.Or(err, failure); err == nil {
			_, err = fmt.Fprintf(output, "%s%s", before, encoded)
		}
	}
	write(`{"log":{"version":"1.2","creator":`, object{"name": "guispec", "version": version})
	pages, before := []object{}, ",\"entries\":[\n"
	for traced, failure := range strings {
		if failure != nil {
			return failure
		}
		id := fmt.Sprint("string-", len(pages)+1)
		pages = append(pages, object{"id": id, "title": traced.Title, "startedDateTime": traced.Steps[0].Start, "pageTimings": object{}})
		for _, step := range traced.Steps {
			for _, request := range step.Requests {
				write(before, harEntry(request, id, cmp.Or(step.Event, "launch")))
				before = ",\n"
			}
		}
	}
	if before == ",\n" {
		before = ""
	}
	write(before+"],\n\"pages\":", pages)
	if err == nil {
		_, err = io.WriteString(output, "}}\n")
	}
	return err
}

func harEntry(request mapper.Request, page, event string) object {
	answered := cmp.Or(request.Answered, request.End, request.Start)
	wait, receive := float64(answered.Sub(request.Start))/float64(time.Millisecond), float64(cmp.Or(request.End, answered).Sub(answered))/float64(time.Millisecond)
	query := []object{}
	if address, err := url.Parse(request.URL); err == nil {
		values := address.Query()
		for _, name := range slices.Sorted(maps.Keys(values)) {
			for _, value := range values[name] {
				query = append(query, object{"name": name, "value": value})
			}
		}
	}
	sent, _ := harHeaders(request.Headers)
	replied, named := harHeaders(request.ReplyHeaders)
	protocol := strings.ToUpper(request.Protocol)
	response := object{
		"status": request.Status, "statusText": http.StatusText(request.Status), "httpVersion": protocol, "cookies": []object{}, "headers": replied,
		"content": harContent(request, named), "redirectURL": named["location"], "headersSize": -1, "bodySize": mapper.Total(request.Received),
	}
	if request.Error != "" {
		response["_error"] = request.Error
	}
	return object{
		"pageref": page, "comment": strings.TrimPrefix(request.App+": "+event, ": "), "startedDateTime": request.Start, "time": wait + receive, "cache": object{},
		"timings": object{"send": 0, "wait": wait, "receive": receive}, "response": response,
		"request": object{
			"method": request.Method, "url": request.URL, "httpVersion": protocol, "cookies": []object{}, "headers": sent,
			"queryString": query, "headersSize": -1, "bodySize": mapper.Total(request.Sent),
		},
	}
}

// harContent gives the size of the body once unpacked. Where that is not known, the size as transferred stands in.
func harContent(request mapper.Request, headers map[string]string) object {
	transferred := mapper.Total(request.Received)
	content := object{"size": cmp.Or(request.DecodedBytes, transferred), "mimeType": cmp.Or(headers["content-type"], "x-unknown")}
	if headers["content-encoding"] != "" && request.DecodedBytes > 0 && !request.Cached {
		content["compression"] = request.DecodedBytes - transferred
	}
	return content
}

func harHeaders(headers map[string]string) (list []object, byLowerName map[string]string) {
	list, byLowerName = []object{}, map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		list, byLowerName[strings.ToLower(name)] = append(list, object{"name": name, "value": headers[name]}), headers[name]
	}
	return list, byLowerName
}
