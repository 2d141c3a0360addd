"""Questions of probability: what a network says, given the document's evidence."""
