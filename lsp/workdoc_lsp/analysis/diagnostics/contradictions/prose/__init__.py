"""Two statements that are the same word for word, apart from one amount or a "not". A miss is a model's to catch."""
