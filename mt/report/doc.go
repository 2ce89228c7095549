// Package report turns the scores of a study into its analyses, and gives them
// as JSON, as a table for a terminal and as one HTML page with plots.
//
// The page has no script and loads nothing else, and every name on it is
// escaped. The package opens no files and changes none of its arguments.
package report
