// Package study runs settle commands over a grid of values and seeds, on local cores
// or through Slurm. docs/studies.md describes the file and the rules.
//
// [Open] reads a study and names each cell by its content. The only state is a directory
// beside the file, in which every entry appears whole or not at all:
//
//	cells/ID.done, cells/ID.unsettled   a line of JSON, then the command's CSV
//	failed/ID                           the same line, with the reason
//	files/ID/                           what the cell's commands saved
//	work/                               the private directories of cells in progress
//	jobs/NAME/                          a Slurm array: its cells, and a log for each task
//
// [Study.Survey] derives each cell's state from that directory and from Slurm's queue.
package study
