"""What a user can ask of a document: one package for each subject, with its words, tables and pictures."""
