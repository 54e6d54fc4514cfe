// Package textfile reads text however an editor saved it.
package textfile

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Plain returns UTF-8 with Unix line ends. As in YAML, UTF-16 without a mark is known by its zero bytes.
func Plain(data []byte) ([]byte, error) {
	var err error
	switch head := string(data[:min(len(data), 4)]) + "    "; {
	case head[:4] == "\xff\xfe\x00\x00" || head[:4] == "\x00\x00\xfe\xff":
		data, err = utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewDecoder().Bytes(data)
	case head[:2] == "\xfe\xff" || head[0] == 0:
		data, err = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Bytes(data)
	case head[:2] == "\xff\xfe" || head[1] == 0:
		data, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(data)
	}
	if err != nil {
		return nil, err
	}
	text := make([]byte, 0, len(data))
	number := 0
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))) {
		if number++; !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return nil, fmt.Errorf("line %d is not UTF-8 or UTF-16 text; save the file as UTF-8", number)
		}
		// Files that were joined have a byte order mark at each seam.
		text = append(text, strings.TrimLeft(line, "\ufeff")...)
	}
	return bytes.TrimSuffix(text, []byte{0x1a}), nil
}
