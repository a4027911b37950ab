package main

import (
	_ "embed"
	"html/template"
	"io"
)

//go:embed page.html
var pageFrame string

// writePage writes one page that needs no other file. Its parts define the frame's "title", "style" and "body".
func writePage(w io.Writer, parts string, content any, functions template.FuncMap) error {
	page, err := template.New("page").Funcs(functions).Parse(pageFrame)
	if err != nil {
		return err
	}
	if _, err := page.New("parts").Parse(parts); err != nil {
		return err
	}
	return page.Execute(w, content)
}
