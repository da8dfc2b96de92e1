"""Text -> commands -> calls, for POSIX shells, PowerShell and cmd. Runs nothing."""
