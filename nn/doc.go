// Package nn holds layers, the encoder-decoder [Network] with its output heads,
// and optimisers. It runs on any [tensor.Device].
//
// A layer declares its weights in a [Group] of a [Params], which later gives
// them memory: fresh for training, or borrowed from a file for inference. Token
// ids are the only data that cross from the host. Nothing here is safe for
// concurrent use, but networks that are only read may run on several devices at once.
package nn
