package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// fixedTime dates every packed file, so that a package depends on its contents alone.
var fixedTime = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// archive packs the contents under one directory: as a zip for Windows, or else a tar.gz.
func archive(c contents) (file, error) {
	name := fmt.Sprintf("settle_%s_%s_%s", strings.TrimPrefix(c.version, "v"), c.target.os, c.target.arch)
	files := under(name, slices.Concat([]file{c.binary}, c.docs, under("man/man1", c.man...), under("completions", c.completions...))...)
	pack, extension := tarball, ".tar.gz"
	if c.target.os == "windows" {
		pack, extension = zipped, ".zip"
	}
	data, err := pack(files)
	return file{name: name + extension, data: data}, err
}

func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

// tarball returns a tar.gz that lists each directory before its files, as dpkg requires.
func tarball(files []file) ([]byte, error) {
	entries := slices.Clone(files)
	for _, f := range files {
		for dir := path.Dir(f.name); dir != "."; dir = path.Dir(dir) {
			entries = append(entries, file{name: dir + "/", executable: true})
		}
	}
	slices.SortFunc(entries, func(a, b file) int { return strings.Compare(a.name, b.name) })
	entries = slices.CompactFunc(entries, func(a, b file) bool { return a.name == b.name })

	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, f := range entries {
		// A name that ends in a slash makes a directory. Dpkg refuses the PAX format.
		header := tar.Header{
			Name: f.name, Size: int64(len(f.data)), Mode: int64(f.mode()),
			ModTime: fixedTime, Uname: "root", Gname: "root", Format: tar.FormatGNU,
		}
		if err := w.WriteHeader(&header); err != nil {
			return nil, err
		}
		if _, err := w.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return gzipped(out.Bytes()), err
}

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(data) // A buffer takes every write.
	_ = w.Close()
	return out.Bytes()
}

func zipped(files []file) ([]byte, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, f := range files {
		header := zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: fixedTime}
		header.SetMode(f.mode())
		entry, err := w.CreateHeader(&header)
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return out.Bytes(), err
}
