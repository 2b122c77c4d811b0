// Package standard has fuzz targets for parsers of the standard library, with ordinary seeds only.
package standard

import (
	"bufio"
	"bytes"
	"encoding/pem"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"net/textproto"
	"net/url"
	"strings"
	"testing"
)

func FuzzReadResponse(f *testing.F) {
	f.Add("220 mail.example.com ready\r\n")
	f.Add("250-mail.example.com\r\n250-SIZE 1000\r\n250 OK\r\n")
	f.Fuzz(func(t *testing.T, s string) {
		textproto.NewReader(bufio.NewReader(strings.NewReader(s))).ReadResponse(0)
	})
}

func FuzzPEM(f *testing.F) {
	f.Add([]byte("-----BEGIN MESSAGE-----\nAnimal: Gopher\n\naGVsbG8sIHdvcmxk\n-----END MESSAGE-----\n"))
	f.Fuzz(func(t *testing.T, data []byte) { pem.Decode(data) })
}

func FuzzAddress(f *testing.F) {
	f.Add("Alice <alice@example.com>, bob@example.org")
	f.Fuzz(func(t *testing.T, s string) { mail.ParseAddressList(s) })
}

func FuzzDecodeHeader(f *testing.F) {
	f.Add("Re: =?utf-8?q?caf=C3=A9?= tonight")
	f.Fuzz(func(t *testing.T, s string) { new(mime.WordDecoder).DecodeHeader(s) })
}

func FuzzURL(f *testing.F) {
	base, _ := url.Parse("https://example.com/docs/")
	f.Add("https://example.com/a/b?q=go&page=2#top")
	f.Fuzz(func(t *testing.T, s string) {
		if u, err := base.Parse(s); err == nil {
			u.Query()
		}
	})
}

func FuzzMultipart(f *testing.F) {
	f.Add([]byte("--b\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\none\r\n--b--\r\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		parts := multipart.NewReader(bytes.NewReader(data), "b")
		for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
			part.FormName()
			io.Copy(io.Discard, part)
		}
	})
}
