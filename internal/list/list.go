// Package list names things in messages.
package list

import (
	"cmp"
	"fmt"
	"strings"
)

// Some names at most so many items, and counts the rest.
func Some(items []string, most int) string {
	if len(items) > most {
		return fmt.Sprintf("%s, and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return cmp.Or(strings.Join(items, ", "), "nothing")
}
