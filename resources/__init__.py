"""The files that ship with the program: examples, lessons, fonts, icons and the style sheet."""
