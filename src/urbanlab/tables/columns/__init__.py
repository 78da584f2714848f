"""The part that each column of a user's table plays, in training and in prediction."""
