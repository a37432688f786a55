// Gitvow-hook is "gitvow hook" built small, so that it starts fast.
package main

func main() {}
