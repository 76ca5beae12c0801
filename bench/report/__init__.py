"""From a stored run to standings, tests, and the leaderboard in each of its forms."""
