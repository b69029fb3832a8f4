package source

import (
	"encoding/binary"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

// utf16Text maps a UTF-16 file's decoded text back to its bytes, for positions and edits.
type utf16Text struct {
	order interface {
		binary.ByteOrder
		binary.AppendByteOrder
	}
	marks []mark // about one in every markEvery bytes, so that an offset needs only a short walk
}

// mark is one place, as an offset in the decoded text and in the file.
type mark struct{ text, raw int }

const markEvery = 256

// detectUTF16 knows UTF-16 by its byte order mark, or by two ASCII characters at its start.
func detectUTF16(content string) *utf16Text {
	ascii := func(low, high int) bool { return content[low]-1 < utf8.RuneSelf-1 && content[high] == 0 }
	switch {
	case len(content) < 2:
		return nil
	case content[:2] == "\xff\xfe", len(content) >= 4 && ascii(0, 1) && ascii(2, 3):
		return &utf16Text{order: binary.LittleEndian}
	case content[:2] == "\xfe\xff", len(content) >= 4 && ascii(1, 0) && ascii(3, 2):
		return &utf16Text{order: binary.BigEndian}
	}
	return nil
}

func (u *utf16Text) decode(content string) string {
	raw := []byte(content)
	units := make([]uint16, len(raw)/2)
	for i := range units {
		units[i] = u.order.Uint16(raw[2*i:])
	}
	text := string(utf16.Decode(units))
	u.marks = []mark{{}}
	offset := 0
	for i, r := range text {
		if i >= len(u.marks)*markEvery {
			u.marks = append(u.marks, mark{i, offset})
		}
		offset += 2 * utf16.RuneLen(r)
	}
	return text
}

func (u *utf16Text) offset(text string, p int) int {
	i, exact := slices.BinarySearchFunc(u.marks, p, func(m mark, p int) int { return m.text - p })
	if !exact {
		i--
	}
	from := u.marks[i]
	offset := from.raw
	for at, r := range text[from.text:] {
		if from.text+at >= p {
			break
		}
		offset += 2 * utf16.RuneLen(r)
	}
	return offset
}

func (u *utf16Text) appendEncoded(out []byte, text string) []byte {
	for _, unit := range utf16.Encode([]rune(text)) {
		out = u.order.AppendUint16(out, unit)
	}
	return out
}
