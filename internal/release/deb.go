package main

import (
	"bytes"
	"crypto/md5"
	"fmt"
	"strings"
)

const debControl = `Package: settle
Version: %s
Architecture: %s
Maintainer: The settle authors <maintainers@settle.example>
Installed-Size: %d
Section: science
Priority: optional
Description: Bayesian inference by stochastic neural networks
 Settle turns a probabilistic model into the neural network that does Bayesian
 inference on it, and runs that network until its answer can be trusted.
`

// deb packs the contents as deb(5) describes: an ar archive of a format number and
// two tarballs. That is less code than driving a packaging tool, and nothing to build.
func deb(c contents) (file, error) {
	files := debianLayout(c)
	var sums bytes.Buffer
	kibibytes := 0
	for _, f := range files {
		fmt.Fprintf(&sums, "%x  %s\n", md5.Sum(f.data), f.name)
		kibibytes += (len(f.data) + 1023) / 1024
	}
	// To dpkg a hyphen starts a revision, and a tilde marks what comes before a release.
	version := strings.ReplaceAll(strings.TrimPrefix(c.version, "v"), "-", "~")
	control, err := tarball([]file{
		{name: "control", data: fmt.Appendf(nil, debControl, version, c.target.arch, kibibytes)},
		{name: "md5sums", data: sums.Bytes()},
	})
	if err != nil {
		return file{}, err
	}
	data, err := tarball(files)
	if err != nil {
		return file{}, err
	}

	out := []byte("!<arch>\n")
	for _, member := range []file{
		{name: "debian-binary", data: []byte("2.0\n")},
		{name: "control.tar.gz", data: control},
		{name: "data.tar.gz", data: data},
	} {
		out = fmt.Appendf(out, "%-16s%-12d%-6d%-6d%-8s%-10d`\n", member.name, fixedTime.Unix(), 0, 0, "100644", len(member.data))
		if out = append(out, member.data...); len(out)%2 == 1 {
			out = append(out, '\n')
		}
	}
	return file{name: fmt.Sprintf("settle_%s_%s.deb", version, c.target.arch), data: out}, nil
}

// debianLayout puts each file where Debian's tools look for it.
func debianLayout(c contents) []file {
	const docDir = "usr/share/doc/settle"
	files := append(under("usr/bin", c.binary), under(docDir, c.docs...)...)

	// Slim systems drop every document but this one, so it holds all the terms.
	copyright := file{name: docDir + "/copyright"}
	for _, doc := range c.docs {
		if doc.name == "LICENSE" || doc.name == noticesName {
			copyright.data = fmt.Appendf(copyright.data, "%s\n", doc.data)
		}
	}
	files = append(files, copyright)

	for _, page := range c.man {
		files = append(files, file{name: "usr/share/man/man1/" + page.name + ".gz", data: gzipped(page.data)})
	}
	for i, script := range c.completions {
		script.name = strings.TrimSuffix(script.name, ".bash") // Bash looks for the command's own name.
		files = append(files, under(shells[i].debianDir, script)...)
	}
	return files
}
