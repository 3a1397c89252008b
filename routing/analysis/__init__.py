"""Questions about a whole network: reach, access, flows, and what if."""
