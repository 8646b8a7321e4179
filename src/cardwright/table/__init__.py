"""The server behind `cardwright serve`. docs/protocol.md is its contract."""
