"""Every side effect: git, processes, the sandbox, the store and the log."""
