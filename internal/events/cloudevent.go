package events

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/windlass-dev/windlass/internal/eventapi"
	"github.com/windlass-dev/windlass/internal/rules/event/filter"
)

const (
	// maxDepth bounds the recursion of everything that later reads an event.
	maxDepth          = 64
	maxAttributes     = 64
	maxAttributeBytes = 4 << 10
)

// event is a CloudEvent that has been checked. Its strings are parts of text.
type event struct {
	// text is the structured form on one line. It is what is stored, and what subscribers without a filter get.
	text                  string
	id, source, eventType string
	// data is JSON. It is empty if the event has none, or some other kind.
	data string
}

// readEvents takes a request in any of the three modes of CloudEvents over HTTP.
func readEvents(header http.Header, body []byte) ([]event, error) {
	switch media := mediaType(header.Get("Content-Type")); {
	case media == eventapi.BatchType:
		return readBatch(body)
	case media != eventapi.EventType && header.Get("Ce-Specversion")+header.Get("Ce-Id")+header.Get("Ce-Type") != "":
		text, err := structure(header, body)
		if err != nil {
			return nil, err
		}
		e, err := parseEvent(text)
		return []event{e}, err
	case media == eventapi.EventType || media == "application/json":
		text, err := oneLine(body)
		if err != nil {
			return nil, err
		}
		e, err := parseEvent(text)
		return []event{e}, err
	default:
		return nil, refuse(http.StatusUnsupportedMediaType, "the Content-Type %.100q holds no CloudEvent; send %s or %s, or the attributes in ce- headers",
			media, eventapi.EventType, eventapi.BatchType)
	}
}

func readBatch(body []byte) (events []event, _ error) {
	text, err := oneLine(body)
	if err != nil {
		return nil, err
	}
	batch := gjson.Parse(text)
	if !batch.IsArray() {
		return nil, errors.New("a batch is a JSON array of events")
	}
	for _, item := range batch.ForEach {
		if len(events) == eventapi.MaxBatchEvents {
			return nil, refuse(http.StatusRequestEntityTooLarge, "a batch may have at most %d events", eventapi.MaxBatchEvents)
		}
		if len(item.Raw) > eventapi.MaxEventBytes {
			return nil, refuse(http.StatusRequestEntityTooLarge, "event %d of the batch is larger than the limit of %d bytes", len(events)+1, eventapi.MaxEventBytes)
		}
		e, err := parseEvent(item.Raw)
		if err != nil {
			return nil, fmt.Errorf("event %d of the batch: %w", len(events)+1, err)
		}
		events = append(events, e)
	}
	return events, nil
}

// structure turns the binary mode into the structured one.
func structure(header http.Header, body []byte) (string, error) {
	members, contentType := map[string]string{}, header.Get("Content-Type")
	for key, values := range header {
		name, isAttribute := strings.CutPrefix(strings.ToLower(key), "ce-")
		if !isAttribute {
			continue
		}
		if err := filter.CheckAttribute(name); err != nil {
			return "", err
		}
		value, err := url.PathUnescape(values[0])
		if err != nil {
			value = values[0] // Some SDKs do not escape a percent sign.
		}
		if members[name] = value; len(values) > 1 || !utf8.ValidString(value) {
			return "", fmt.Errorf("the header %.64s must be given once, in UTF-8", key)
		}
	}
	if contentType != "" {
		members["datacontenttype"] = contentType
	}
	holdsJSON := isJSON(members["datacontenttype"])
	if len(body) > 0 && !holdsJSON {
		members["data_base64"] = base64.StdEncoding.EncodeToString(body)
	}
	attributes, err := json.Marshal(members)
	if err != nil || len(body) == 0 || !holdsJSON {
		return string(attributes), err
	}
	data, err := oneLine(body)
	return string(attributes[:len(attributes)-1]) + `,"data":` + data + "}", err
}

// parseEvent checks well-formed JSON against CloudEvents 1.0, so that no subscriber's SDK will refuse it.
func parseEvent(text string) (event, error) {
	parsed := gjson.Parse(text)
	if !parsed.IsObject() {
		return event{}, errors.New("an event is a JSON object")
	}
	members := make(map[string]gjson.Result, 8)
	var err error
	parsed.ForEach(func(name, value gjson.Result) bool {
		switch _, repeated := members[name.Str]; {
		case repeated:
			err = fmt.Errorf("%.64s is given twice", name.Raw)
		case len(members) > maxAttributes:
			err = fmt.Errorf("an event may have at most %d attributes", maxAttributes)
		case name.Str != "data" && name.Str != "data_base64":
			err = checkAttribute(name.Str, value)
		}
		members[name.Str] = value
		return err == nil
	})
	if err != nil {
		return event{}, err
	}
	for _, name := range [...]string{"specversion", "id", "source", "type"} {
		if members[name].Str == "" {
			return event{}, fmt.Errorf("the attribute %s is missing", name)
		}
	}
	e := event{text: text, id: members["id"].Str, source: members["source"].Str, eventType: members["type"].Str}
	err = e.takeData(members["data"], members["data_base64"], isJSON(members["datacontenttype"].Str))
	return e, err
}

func (e *event) takeData(data, encoded gjson.Result, holdsJSON bool) error {
	switch {
	case encoded.Type == gjson.Null && holdsJSON:
		e.data = data.Raw
		return nil
	case encoded.Type == gjson.Null && data.Type != gjson.Null && data.Type != gjson.String:
		return errors.New("data must be a string, since datacontenttype is not JSON")
	case encoded.Type == gjson.Null:
		return nil
	case data.Exists():
		return errors.New("an event has data or data_base64, not both")
	}
	decoded, err := base64.StdEncoding.DecodeString(encoded.Str)
	if err != nil || encoded.Type != gjson.String {
		return errors.New("data_base64 is not a string in Base64")
	}
	if !holdsJSON {
		return nil
	}
	// SDKs encode JSON that they are given as bytes. Schemas and filters must see it all the same.
	if data, err := oneLine(decoded); err == nil {
		e.data = data
		e.text = filter.WithData(e.text, data)
	}
	return nil
}

func checkAttribute(name string, value gjson.Result) error {
	if err := filter.CheckAttribute(name); err != nil || value.Type == gjson.Null {
		return err
	}
	if len(name)+len(value.Raw) > maxAttributeBytes || strings.ContainsFunc(value.Str, unicode.IsControl) {
		return fmt.Errorf("the attribute %.64s may have at most %d bytes, and no control characters", name, maxAttributeBytes)
	}
	valid, expected := strings.TrimSpace(value.Str) != "", "a string that is not empty"
	switch name {
	case "id", "type", "subject":
	case "specversion":
		valid, expected = value.Str == "1.0", `the string "1.0"`
	case "time":
		_, err := time.Parse(time.RFC3339Nano, value.Str)
		valid, expected = err == nil, "a time such as 2026-01-31T12:00:00Z"
	case "source", "dataschema":
		link, err := url.Parse(value.Str)
		valid, expected = valid && err == nil && (name == "source" || link.IsAbs()), "a URI"
	case "datacontenttype":
		valid, expected = isMediaType(value.Str), "a media type such as application/json"
	default:
		valid, expected = value.Type != gjson.JSON, "a string, a boolean or a whole number of 32 bits"
		if value.Type == gjson.Number {
			_, err := strconv.ParseInt(value.Raw, 10, 32)
			valid = err == nil
		}
	}
	if !valid {
		return fmt.Errorf("the attribute %.64s must be %s", name, expected)
	}
	return nil
}

func isMediaType(text string) bool {
	if text == "application/json" {
		return true
	}
	media, _, err := mime.ParseMediaType(text)
	return err == nil && strings.Contains(media, "/")
}

func mediaType(contentType string) string {
	media, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(media))
}

func isJSON(contentType string) bool {
	media := mediaType(contentType)
	return media == "" || strings.HasSuffix(media, "/json") || strings.HasSuffix(media, "+json")
}

// oneLine checks JSON, and returns it without the spaces and line ends between its tokens.
func oneLine(text []byte) (string, error) {
	text = bytes.Trim(bytes.TrimPrefix(text, []byte("\ufeff")), " \t\r\n")
	depth, spaced := 0, false
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = endOfString(text, i)
		case '{', '[':
			if depth++; depth > maxDepth {
				return "", fmt.Errorf("the JSON is nested more than %d deep", maxDepth)
			}
		case '}', ']':
			depth--
		case ' ', '\t', '\r', '\n':
			spaced = true
		}
	}
	if !utf8.Valid(text) {
		return "", errors.New("the JSON is not in UTF-8")
	}
	if !spaced && gjson.ValidBytes(text) {
		return string(text), nil
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, text); err != nil {
		return "", fmt.Errorf("the body is not JSON: %w", err)
	}
	return compact.String(), nil
}

// endOfString returns where the JSON string that opens at start closes, or else the length of text.
func endOfString(text []byte, start int) int {
	for end := start; ; {
		next := bytes.IndexByte(text[end+1:], '"')
		if next < 0 {
			return len(text)
		}
		end += 1 + next
		if backslashes := end - len(bytes.TrimRight(text[:end], `\`)); backslashes%2 == 0 {
			return end
		}
	}
}
