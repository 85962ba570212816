package render

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Safe spells out the characters that would command a terminal or break a line.
func Safe(text string) string { return escape(text, "", spell) }

// SafeLines is like [Safe], but keeps line breaks.
func SafeLines(text string) string { return escape(text, "\n", spell) }

func spell(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") }

// escape replaces control characters other than those in keep, and mends invalid UTF-8.
func escape(text, keep string, replacement func(rune) string) string {
	isControl := func(r rune) bool {
		control := unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
		return control && !strings.ContainsRune(keep, r)
	}
	if utf8.ValidString(text) && !strings.ContainsFunc(text, isControl) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if isControl(r) {
			b.WriteString(replacement(r))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Count writes a number of things, such as "1 chain" or "4,096 chains".
func Count(n int, thing string) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	if n != 1 {
		thing += "s"
	}
	return digits + " " + thing
}

// Words spells a Go name in lower case, with a separator between its words: max-block for MaxBlock.
func Words(name, separator string) string {
	var words strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			words.WriteString(separator)
		}
		words.WriteRune(unicode.ToLower(r))
	}
	return words.String()
}
