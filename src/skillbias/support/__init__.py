"""Small tools that know nothing of games: words, arrays, limits, progress and safe writes."""
