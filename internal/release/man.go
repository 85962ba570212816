package main

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// manPages returns a page for a command and for each below it. Help is plain text, so
// they are written as roff directly: cobra's generator would read it as Markdown, and
// take the likes of _ and * for emphasis.
func manPages(cmd *cobra.Command, version string) []file {
	pages := []file{{name: pageName(cmd) + ".1", data: []byte(manPage(cmd, version))}}
	for _, sub := range subcommands(cmd) {
		pages = append(pages, manPages(sub, version)...)
	}
	return pages
}

func pageName(cmd *cobra.Command) string { return strings.ReplaceAll(cmd.CommandPath(), " ", "-") }

func subcommands(cmd *cobra.Command) (subs []*cobra.Command) {
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			subs = append(subs, sub)
		}
	}
	return subs
}

func manPage(cmd *cobra.Command, version string) string {
	cmd.InitDefaultHelpFlag()
	var w strings.Builder
	fmt.Fprintf(&w, ".TH %s 1 \"\" \"settle %s\" \"User Commands\"\n.nh\n.ad l\n", roff(strings.ToUpper(pageName(cmd))), roff(version))
	fmt.Fprintf(&w, ".SH NAME\n%s \\- %s\n", roff(pageName(cmd)), roff(cmd.Short))

	usage := cmd.UseLine()
	if cmd.HasAvailableSubCommands() {
		usage = cmd.CommandPath() + " COMMAND [flags]"
	}
	fmt.Fprintf(&w, ".SH SYNOPSIS\n\\fB%s\\fR%s\n", roff(cmd.CommandPath()), roff(strings.TrimPrefix(usage, cmd.CommandPath())))
	if cmd.Long != "" {
		fmt.Fprintf(&w, ".SH DESCRIPTION\n%s", prose(cmd.Long))
	}
	if cmd.HasAvailableSubCommands() {
		w.WriteString(".SH COMMANDS\n")
		for _, sub := range subcommands(cmd) {
			fmt.Fprintf(&w, ".TP\n.BR %s (1)\n%s\n", roff(pageName(sub)), roff(sub.Short))
		}
	}
	w.WriteString(".SH OPTIONS\n")
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) { w.WriteString(option(f)) })
	cmd.InheritedFlags().VisitAll(func(f *pflag.Flag) { w.WriteString(option(f)) })
	if cmd.Example != "" {
		w.WriteString(".SH EXAMPLES\n.nf\n")
		for line := range strings.SplitSeq(cmd.Example, "\n") {
			fmt.Fprintln(&w, roff(strings.TrimPrefix(line, "  ")))
		}
		w.WriteString(".fi\n")
	}
	w.WriteString(".SH SEE ALSO\n")
	if cmd.HasParent() {
		fmt.Fprintf(&w, ".BR %s (1)\n", roff(pageName(cmd.Parent())))
	} else {
		w.WriteString("The manual starts at README.md: in /usr/share/doc/settle, or at the top of the archive.\n")
	}
	return w.String()
}

// option describes a flag in the very words of --help, default included.
func option(f *pflag.Flag) string {
	if f.Hidden {
		return ""
	}
	var alone pflag.FlagSet
	alone.AddFlag(f)
	form, meaning, _ := strings.Cut(strings.TrimSpace(alone.FlagUsages()), "  ")
	return fmt.Sprintf(".TP\n\\fB%s\\fR\n%s\n", roff(form), roff(strings.Join(strings.Fields(meaning), " ")))
}

// prose fills paragraphs, and leaves indented lines as they are.
func prose(text string) string {
	var w strings.Builder
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		w.WriteString(".PP\n")
		for line := range strings.SplitSeq(paragraph, "\n") {
			if line = strings.ReplaceAll(line, "\t", "  "); strings.HasPrefix(line, " ") {
				fmt.Fprintf(&w, ".nf\n%s\n.fi\n", roff(line))
			} else {
				fmt.Fprintln(&w, roff(line))
			}
		}
	}
	return strings.TrimPrefix(w.String(), ".PP\n")
}

// roffEscapes keeps the characters that roff would obey or prettify, so that what is
// pasted from a page still runs.
var roffEscapes = map[rune]string{'\\': `\e`, '-': `\-`, '\'': `\(aq`, '"': `\(dq`, '`': `\(ga`, '~': `\(ti`, '^': `\(ha`}

// roff escapes a line of text.
func roff(line string) string {
	var w strings.Builder
	if strings.HasPrefix(line, ".") {
		w.WriteString(`\&`)
	}
	for _, r := range line {
		switch escape, special := roffEscapes[r]; {
		case special:
			w.WriteString(escape)
		case r > unicode.MaxASCII:
			fmt.Fprintf(&w, `\[u%04X]`, r)
		default:
			w.WriteRune(r)
		}
	}
	return w.String()
}
