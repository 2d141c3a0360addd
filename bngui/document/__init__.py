"""What is saved beside the network: the drawing, the scenes, the source of the rows and the analyses."""
