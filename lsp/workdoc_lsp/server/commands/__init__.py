"""The handlers of `workspace/executeCommand`."""
