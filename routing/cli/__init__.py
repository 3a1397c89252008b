"""The `routing` command. It parses, calls the library and prints; heavy imports wait until then."""
