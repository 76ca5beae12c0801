"""The regression gate: a stored leaderboard, and what has moved since."""
