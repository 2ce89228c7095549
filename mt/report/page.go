package report

import (
	"embed"
	"html/template"
	"io"
)

//go:embed page.html chart.html plot.html
var templates embed.FS

// page is the frame of a report: what was studied, what was found, and then the evidence.
type page struct {
	Title, Subject string
	Findings       []string
	Sections       []section
}

type section struct {
	Heading, Text string
	Chart         *chart // optional
	Plots         []plot // optional
	Table         *table // optional; on a page, it is folded away under a chart or plots
	Parts         []section
}

func (p page) writeHTML(w io.Writer) error {
	// Parsing here, not at start-up, spares the commands that write no report.
	t, err := template.New("page.html").Funcs(template.FuncMap{"round": points}).ParseFS(templates, "*.html")
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}
