"""What every capability shares: corpora, typologies, vectors, language codes and errors."""
