// Package report turns the results of a study into its analyses, and gives them
// as JSON, as a table for a terminal and as one HTML page with plots. See
// [FamilyStudy.Analyse], and [OfVarieties], whose report is also Markdown.
//
// The page has no script and loads nothing else, and every name and sentence on
// it is escaped. The package opens no files and changes none of its arguments.
package report
