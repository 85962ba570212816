// Package browser holds the workbench's end-to-end tests, which drive it in headless Chromium.
//
// They look for chromium or google-chrome on the PATH, or take the program that SETTLE_BROWSER
// names. With SETTLE_SCREENSHOTS set to a directory, they leave pictures of the views there.
package browser
