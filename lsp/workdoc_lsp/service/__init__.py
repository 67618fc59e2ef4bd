"""Each use case, once. A front end parses a request, calls one of these, and presents the result."""
