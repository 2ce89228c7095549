// Package bench times the engine on the shapes that the drivers in peers give
// to other systems. It runs the same products and the same training step as
// the commands do.
package bench
