"""Window statistics of tag sequences, and the hand-engineered features made from them."""
