package report

import (
	"embed"
	"html/template"
	"io"
)

//go:embed page.html chart.html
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
	Table         *table // folded away under a chart
}

// palette is Okabe and Ito's, which the colour-blind can tell apart. Grey, for the baseline, stands in for
// its black, so that every colour shows on both light and dark.
var palette = [...]string{"#999999", "#e69f00", "#56b4e9", "#d55e00", "#0072b2", "#009e73", "#cc79a7", "#f0e442"}

func (p page) writeHTML(w io.Writer) error {
	// Parsing here, not at start-up, spares the commands that write no report.
	t, err := template.New("page.html").Funcs(template.FuncMap{
		"colour": func(series int) string { return palette[series%len(palette)] },
		"round":  points,
	}).ParseFS(templates, "*.html")
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}
